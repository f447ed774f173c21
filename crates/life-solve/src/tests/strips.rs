//! Compares the search with no limit on length with searches in boxes, and with itself when it is split or stopped.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use life_core::geometry::Cuboid;
use life_core::{Pattern, Point, Rule};

use super::{Phase, canonical, collect_into, cycle, find_periodic, random_rule, run, shape, sorted_shapes};
use crate::position::{AXES, Position};
use crate::{Event, Known, Outcome, Periodic, SearchError, SearchState, Searcher, StateError};

fn ships(rule: &str, width: u64, period: u64, dy: i64, symmetry: &str) -> Periodic {
    let periodic = Periodic::of_width(rule.parse().unwrap(), width).period(period);
    periodic.displacement(Point::new(0, dy)).symmetry(symmetry.parse().unwrap())
}

/// Checks that the strip has each ship of a box that has no empty row, and returns their number. Where the background
/// flashes, nearly every ship has one, which is allowed.
fn compare(rule: &str, sides: [u64; 3], period: usize, shift: Position, symmetry: &str) -> usize {
    let rule: Rule = rule.parse().unwrap();
    let axis = AXES.into_iter().find(|&axis| shift[axis] != 0).unwrap();
    let [in_box, in_strip] =
        [Periodic::new(rule.clone(), sides), Periodic::of_width(rule.clone(), sides[usize::from(axis == 0)])]
            .map(|own| {
                own.period(period as u64).displacement(shift.into()).symmetry(symmetry.parse().unwrap())
            });
    let mut missing = BTreeSet::new();
    for ship in find_periodic(&Searcher::default().all(true), &in_box) {
        let phases = run(&ship, period - 1);
        let rows = Vec::from_iter(BTreeSet::from_iter(phases[0].iter().map(|cell| cell.0[axis])));
        if rows.windows(2).all(|pair| pair[1] - pair[0] <= cycle(&rule) as i64) {
            missing.insert(canonical(&rule, &phases));
        }
    }
    let count = missing.len();
    if count > 0 {
        assert_eq!(find_periodic(&Searcher::default(), &in_strip).len(), 1, "{in_strip:?}");
        let mut seen = BTreeSet::new();
        let outcome = Searcher::default().all(true).find_periodic(&in_strip, |event| {
            if let Event::Answer(ship) = event {
                let ship = canonical(&rule, &run(&ship, period - 1));
                missing.remove(&ship);
                assert!(seen.insert(ship), "a repeat in {in_strip:?}");
            }
            if missing.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(outcome.is_ok() && missing.is_empty(), "{outcome:?} {missing:?} in {in_strip:?}");
    }
    count
}

#[test]
fn tables_find_the_ships_of_a_box() {
    for (template, sides, period, shift, symmetry) in [
        ("B3[78]/S23[78]", [5, 9, 1], 4, [0, 2, 0], "C1"),
        ("B3[78]/S23[78]", [9, 6, 1], 4, [-2, 0, 0], "C1"),
        ("B3[78]/S23[78]", [5, 9, 1], 4, [0, -2, 0], "glide"),
        ("B3[78]/S23[78]", [8, 5, 1], 4, [2, 0, 0], "glide"),
        ("B3[78]/S23[78]", [11, 7, 1], 4, [0, -2, 0], "gutter"),
        ("B35/S236[8]", [13, 8, 1], 5, [0, -2, 0], "mirror"),
        ("B3[7]/S2-i34q", [9, 6, 1], 5, [0, -1, 0], "mirror"),
        ("B2e3iceqy[8]/S02acekn3aneqk[8]", [7, 6, 1], 2, [1, 0, 0], "D2_+2"),
        ("B246/S02456H", [6, 9, 1], 2, [0, -1, 0], "C1"),
        (LEFTWARD_MAP, [8, 6, 1], 3, [-2, 0, 0], "C1"),
    ] {
        let count = |seed| compare(&random_rule(template, seed), sides, period, shift, symmetry);
        assert!((0..2).map(count).sum::<usize>() > 0, "no ship for {template} in {sides:?}");
    }
}

/// A rule with no symmetry, under which a ship moves two cells in three generations.
const LEFTWARD_MAP: &str =
    "MAPAGqoAQJAIMxpgEAARAgIA0GAVAAlGJBwABAAAACAAAAQoAGQAIYAQYABAgAAEGIQAAyCAQKAEAAAIEYAEKQChA";

#[test]
fn cells_find_the_ships_of_a_box_under_every_family() {
    for (rule, sides, period, shift, symmetry) in [
        ("B2/S", [4, 3, 1], 1, [0, -1, 0], "C1"),
        ("/2/3", [4, 4, 1], 1, [0, 1, 0], "C1"),
        ("345/2/4", [4, 4, 1], 1, [-1, 0, 0], "D2_+2"),
        ("/2/3", [9, 4, 1], 1, [0, -1, 0], "gutter"),
        ("24/24/4", [4, 10, 1], 2, [0, 2, 0], "C1"),
        ("B0157/S014", [5, 5, 1], 2, [0, -1, 0], "C1"),
        ("B4/S456L", [10, 5, 1], 3, [2, 0, 0], "C1"),
        ("3D/4", [4, 4, 2], 1, [0, 0, 1], "C1"),
    ] {
        assert!(compare(rule, sides, period, shift, symmetry) > 0, "no ship for {rule}");
    }
}

#[test]
fn a_width_that_is_too_small_is_ruled_out() {
    for (period, width) in [(2, 21), (3, 12), (4, 13)] {
        let count =
            |width| find_periodic(&Searcher::default(), &ships("B3/S23", width, period, -1, "mirror")).len();
        assert_eq!([width - 2, width].map(count), [0, 1], "c/{period} of width {width}");
    }
}

#[test]
fn threads_change_nothing_and_little_memory_changes_no_verdict() {
    for (search, count) in
        [(ships("B34/S34", 11, 7, -1, "mirror"), 1), (ships("B3/S23", 10, 7, -1, "mirror"), 0)]
    {
        let with_threads = |count| {
            sorted_shapes(&find_periodic(
                &Searcher::default().threads(NonZeroUsize::new(count).unwrap()),
                &search,
            ))
        };
        assert_eq!(with_threads(1), with_threads(3));
        assert_eq!(find_periodic(&Searcher::default().max_memory(3 << 20), &search).len(), count);
    }
}

#[test]
fn shards_share_out_the_ships() {
    let first = |searcher: Searcher, count: usize| {
        let mut shapes = Vec::new();
        let outcome = searcher.all(true).find_periodic(&ships("B3/S2-i34q", 7, 5, -1, "mirror"), |event| {
            if let Event::Answer(ship) = event {
                shapes.push(shape(&ship));
            }
            if shapes.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert_eq!(outcome.unwrap(), Outcome::Satisfied);
        shapes
    };
    let shared =
        BTreeSet::from_iter((1..=3).flat_map(|index| first(Searcher::default().shard(index, 3), 200)));
    assert_eq!(shared.len(), 600);
    assert!(first(Searcher::default(), 50).iter().all(|ship| shared.contains(ship)));
}

/// Goes on from `state` until the next pause.
fn run_a_little(
    search: &Periodic,
    state: &mut SearchState,
    found: &mut Vec<Pattern>,
) -> Result<Outcome, SearchError> {
    let (mut collect, mut ticks) = (collect_into(found), 0);
    let report = |event: Event| {
        ticks += u32::from(matches!(event, Event::Progress(_)));
        if ticks > 1 { ControlFlow::Break(()) } else { collect(event) }
    };
    Searcher::default().resume(search, state, report, |_| {})
}

#[test]
fn a_saved_search_goes_on_as_if_it_had_not_stopped() {
    let search = ships("B3/S23", 13, 4, -1, "mirror");
    let (mut state, mut found, mut bytes) = (SearchState::default(), Vec::new(), Vec::new());
    while found.is_empty() {
        run_a_little(&search, &mut state, &mut found).unwrap();
        assert!(state.partial().is_some());
        bytes.clear();
        state.write(&mut bytes).unwrap();
        state = SearchState::read(&bytes[..], u64::MAX).unwrap();
    }
    assert_eq!(sorted_shapes(&found), sorted_shapes(&find_periodic(&Searcher::default(), &search)));

    let no_room = run_a_little(&ships("B3/S23", 1, 4, -1, "gutter"), &mut state, &mut found);
    assert!(matches!(no_room, Err(SearchError::State(StateError::OtherSearch))));
    let other = run_a_little(&search.period(5), &mut state, &mut found);
    assert!(matches!(other, Err(SearchError::State(StateError::OtherSearch))));
    assert!(matches!(SearchState::read(&bytes[..], 1000), Err(StateError::TooLarge)));
    assert!(matches!(SearchState::read(&bytes[..bytes.len() - 1], u64::MAX), Err(StateError::Damaged)));
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    assert!(matches!(SearchState::read(&bytes[..], u64::MAX), Err(StateError::Damaged)));
}

#[test]
fn a_known_front_is_completed_in_place() {
    for (search, width, dy) in [
        (ships("B3/S23", 13, 4, -1, "mirror"), 13, -1),
        (ships("B3/S23", 12, 3, 1, "mirror"), 12, 1),
        (ships("B3/S23", 11, 4, -2, "C1"), 5, -2),
        (ships("/2/3", 8, 1, 1, "C1"), 4, 1),
    ] {
        let ship = shape(&find_periodic(&Searcher::default(), &search)[0]);
        let Cuboid { start, end } = Cuboid::around(ship.iter().map(|cell| cell.0)).unwrap();
        let length = (end[1] - start[1] + 1) / 2;
        let rows = if dy < 0 { start[1]..start[1] + length } else { end[1] - length..end[1] };
        let state =
            |cells: &Phase, position| cells.iter().find(|cell| cell.0 == position).map_or(0, |cell| cell.1);
        let row = |y| String::from_iter((0..width).map(|x| state(&ship, [x, y, 0]).to_string())) + "\n";
        let known: Known = String::from_iter(rows.map(row)).parse().unwrap();
        let found = shape(&find_periodic(&Searcher::default(), &search.known(known.clone()))[0]);
        assert!(known.cells().all(|(position, _, own)| state(&found, position) == own));
        assert!(found.iter().all(|cell| if dy < 0 { cell.0[1] >= 0 } else { cell.0[1] < length }));
    }
}
