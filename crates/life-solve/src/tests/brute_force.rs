//! Compares both methods with running every fill of a tiny box.

use std::collections::{BTreeMap, BTreeSet};

use life_core::geometry::Cuboid;
use life_core::{Cells, Pattern, Point, Rule, Tiling};

use super::{
    Phase, canonical, collect_into, cycle, find_parents, find_periodic, on_lattice, random_rule, run,
    searchers, shape, sorted_shapes,
};
use crate::position::{Position, add, scale};
use crate::verify::moved;
use crate::{Known, Parents, Periodic, SearchError};

const MAX_PERIOD: usize = 4;
const RULES_PER_TEMPLATE: u64 = 4;

/// Life with two more births and two more survivals, which leave it no symmetry.
const SKEWED_MAP: &str =
    "MAPARYXfhZo/ugWaH7oaIDogBZo/uhogOiAaIDogIAAgAA26H7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn every_fill(rule: &Rule, bounds: Cuboid) -> impl Iterator<Item = Pattern> {
    let states = u64::from(rule.states());
    (0..states.pow(bounds.volume() as u32)).map(move |number| {
        let digits = (0..).map(|index| (number / states.pow(index) % states) as u8);
        let cells = bounds.positions().map(Point::from).zip(digits).filter(|&(_, state)| state != 0);
        Pattern::try_new(Cells::from_states(cells).unwrap(), rule.clone()).unwrap()
    })
}

/// The least period and the displacement, if the phases repeat.
fn motion(rule: &Rule, phases: &[Phase]) -> Option<(usize, Position)> {
    let (first, _) = phases[0].first()?;
    (cycle(rule)..phases.len()).step_by(cycle(rule)).find_map(|period| {
        let shift = on_lattice(rule.tiling(), add(phases[period].first()?.0, scale(*first, -1)));
        (moved(&phases[0], shift) == phases[period]).then_some((period, shift))
    })
}

/// For each period and displacement: each answer, with the least population of a phase from which it fits the box.
type Census = BTreeMap<(usize, Position), BTreeMap<Phase, usize>>;

fn census(rule: &Rule, bounds: Cuboid) -> Census {
    let mut census: Census = [2, 4].map(|period| ((period, [0; 3]), BTreeMap::new())).into();
    census.insert((4, [2, 0, 0]), BTreeMap::new());
    for fill in every_fill(rule, bounds) {
        let phases = run(&fill, MAX_PERIOD);
        let Some((period, shift)) = motion(rule, &phases) else { continue };
        let answers = census.entry((period, shift)).or_default();
        if phases[..period].iter().flatten().all(|&(position, _)| bounds.contains(position)) {
            let least = answers.entry(canonical(rule, &phases[..period])).or_insert(usize::MAX);
            *least = phases[0].len().min(*least);
        }
    }
    census
}

/// Checks every kind of periodic pattern in the box, and returns how many answers there were.
fn check_periodic(rule: &Rule, sides: Position) -> usize {
    const MAX_CELLS: usize = 4;
    let census = census(rule, Cuboid::at_origin(sides));
    for (&(period, shift), expected) in &census {
        let periodic = Periodic::new(rule.clone(), sides.map(|side| side as u64));
        let periodic = periodic.period(period as u64).displacement(shift.into());
        for searcher in searchers() {
            let limited = searcher.clone().max_cells(MAX_CELLS as u64);
            for (searcher, most) in [(searcher.clone(), usize::MAX), (limited, MAX_CELLS)] {
                let answers = find_periodic(&searcher.clone().all(true), &periodic);
                let mut found =
                    Vec::from_iter(answers.iter().map(|own| canonical(rule, &run(own, period - 1))));
                found.sort();
                let wanted = expected.iter().filter(|&(_, &cells)| cells <= most).map(|(own, _)| own.clone());
                assert_eq!(found, Vec::from_iter(wanted), "{searcher:?} {periodic:?}");
            }
            assert_eq!(find_periodic(&searcher, &periodic).len(), expected.len().min(1), "{periodic:?}");
            let fewest = find_periodic(&searcher.fewest(true), &periodic);
            assert_eq!(
                fewest.first().map(|own| shape(own).len()),
                expected.values().copied().min(),
                "{periodic:?}"
            );
        }
    }
    census.values().map(BTreeMap::len).sum()
}

fn check_template(template: &str, sides: Position) {
    let rules: BTreeSet<_> = (0..RULES_PER_TEMPLATE).map(|seed| random_rule(template, seed)).collect();
    let answers: usize = rules.iter().map(|rule| check_periodic(&rule.parse().unwrap(), sides)).sum();
    assert!(answers > 0, "no rule like {template} has an answer");
}

#[test]
fn periodic_patterns_on_squares() {
    check_template("B[2345]/S[01234]", [3, 3, 1]);
    check_template("B2/S[0]", [4, 3, 1]);
    check_template("B2-a[3]/S1[02]", [3, 3, 1]);
    check_template("B2[3]/S[0123]V", [3, 3, 1]);
    check_template(SKEWED_MAP, [3, 3, 1]);
}

#[test]
fn periodic_patterns_on_a_flashing_background() {
    check_template("B01[2345]/S[0123]", [3, 3, 1]);
}

#[test]
fn periodic_patterns_with_decay() {
    check_template("[0123]/2[34]/3", [3, 2, 1]);
    check_template("[12]/2/4", [2, 3, 1]);
}

#[test]
fn periodic_patterns_on_other_tilings() {
    check_template("B2[345]/S[01234]H", [3, 3, 1]);
    check_template("B2o[3]/S2m[134]H", [3, 3, 1]);
    check_template("B[3456]/S[12345]L", [5, 2, 1]);
    check_template("B2[3]/S[012]LE", [3, 3, 1]);
    check_template("B[2346]/S[0123]P", [3, 3, 1]);
}

#[test]
fn periodic_patterns_in_three_dimensions() {
    check_template("3D2,3/4", [2, 2, 2]);
    check_template("3D1,2/2F", [2, 2, 2]);
}

#[test]
fn periodic_patterns_with_a_longer_range() {
    check_template("R2,C0,S2-4,B4,NM", [3, 3, 1]);
}

/// Two generations of a pattern in `bounds`, of which only some cells are known.
fn picture(phases: &[Phase], bounds: Cuboid, is_known: impl Fn(usize) -> bool) -> String {
    let mut text = String::new();
    let cells =
        phases[..2].iter().flat_map(|phase| bounds.positions().map(move |position| (phase, position)));
    for (index, (phase, position)) in cells.enumerate() {
        text += match position {
            [0, 0, 0] => "\n\n",
            [0, 0, _] => "\n!z=\n",
            [0, ..] => "\n",
            _ => "",
        };
        let state = phase.iter().find(|cell| cell.0 == position).map_or(0, |cell| cell.1);
        text.push(if is_known(index) { char::from(b'0' + state) } else { '?' });
    }
    text
}

#[test]
fn known_cells_select_among_the_fills() {
    for (rule, sides, period, shift) in [
        ("B3/S23", [4, 3, 1], 1, [0; 3]),
        ("B2/S0", [3, 3, 1], 2, [0; 3]),
        ("B2/S", [4, 3, 1], 1, [0, -1, 0]),
        ("B013/S2", [3, 3, 1], 2, [0; 3]),
        ("012/2/3", [3, 2, 1], 1, [0; 3]),
        ("B2/S34H", [3, 3, 1], 2, [0; 3]),
        ("B4/S234L", [5, 2, 1], 1, [0; 3]),
        ("B346/S23P", [3, 3, 1], 1, [0; 3]),
        ("3D2,3/4", [2, 2, 2], 1, [0; 3]),
    ] {
        let (rule, bounds) = (rule.parse::<Rule>().unwrap(), Cuboid::at_origin(sides));
        let runs = Vec::from_iter(every_fill(&rule, bounds).map(|fill| run(&fill, period)));
        let answers = Vec::from_iter(runs.iter().filter(|phases| {
            motion(&rule, phases) == Some((period, shift))
                && phases[..period].iter().flatten().all(|&(position, _)| bounds.contains(position))
        }));
        assert!(!answers.is_empty(), "{rule}");
        // The fills that are no answers give contradictions.
        let samples = answers.iter().copied().step_by(answers.len().div_ceil(4));
        for (seed, sample) in samples.chain(runs.iter().step_by(runs.len() / 3)).enumerate() {
            let hide = |phases: &[Phase]| picture(phases, bounds, |index| (index * index + seed) % 5 < 2);
            let known: Known = hide(sample).parse().unwrap();
            let matching = answers.iter().filter(|phases| hide(phases) == hide(sample));
            let expected = BTreeSet::from_iter(matching.map(|phases| phases[0].clone()));
            let periodic = Periodic::new(rule.clone(), known.sides()).known(known);
            let periodic = periodic.period(period as u64).displacement(shift.into());
            for searcher in searchers() {
                let mut found = Vec::new();
                let outcome = searcher.all(true).find_periodic(&periodic, collect_into(&mut found));
                assert!(matches!(outcome, Ok(_) | Err(SearchError::Contradiction { .. })), "{outcome:?}");
                assert_eq!(sorted_shapes(&found), Vec::from_iter(expected.clone()), "{periodic:?}");
            }
        }
    }
}

/// Checks the parents of some of the patterns that the fills of `bounds` become.
fn check_parents(rule: &Rule, bounds: Cuboid, steps: usize) {
    const CHILDREN: usize = 6;
    let mut families = BTreeMap::<Phase, Vec<Pattern>>::new();
    for fill in every_fill(rule, bounds) {
        families.entry(run(&fill, steps).remove(steps)).or_default().push(fill);
    }
    for (child, fills) in families.iter().step_by(families.len().div_ceil(CHILDREN)) {
        let cells =
            Cells::from_states(child.iter().map(|&(position, state)| (position.into(), state))).unwrap();
        let mut pattern = Pattern::try_new(cells, rule.clone()).unwrap();
        pattern.set_generation(steps).unwrap();
        let parents = Parents::new(pattern).generations(steps as u64).margin(0);
        // On the infinite grid, the search and the fills cover different boxes, and must agree where those overlap.
        let own_box = Cuboid::around(child.iter().map(|&(position, _)| position)).unwrap_or_default();
        let searched = if rule.grid().size().is_some() { bounds } else { own_box };
        let within = |patterns: &[Pattern], bounds: Cuboid| {
            let mut shapes = sorted_shapes(patterns);
            shapes.retain(|shape| shape.iter().all(|&(position, _)| bounds.contains(position)));
            shapes
        };
        for searcher in searchers().map(|searcher| searcher.all(true)) {
            let found = find_parents(&searcher, &parents);
            assert_eq!(within(&found, bounds), within(fills, searched), "{searcher:?} {parents:?}");
            let small: Vec<_> = found.iter().filter(|parent| shape(parent).len() <= 3).cloned().collect();
            assert_eq!(
                sorted_shapes(&find_parents(&searcher.clone().max_cells(3), &parents)),
                sorted_shapes(&small)
            );
            let mut fewest = sorted_shapes(&found);
            let least = fewest.iter().map(Vec::len).min();
            fewest.retain(|own| Some(own.len()) == least);
            assert_eq!(sorted_shapes(&find_parents(&searcher.fewest(true), &parents)), fewest);
        }
    }
}

#[test]
fn parents_on_bounded_grids() {
    let rules = [
        "B3/S23:P3,3",
        "B3/S23:T3,3",
        "B36/S23:K3*,3",
        "B3/S23:S3",
        "B013/S23:P3,3",
        "B2-a/S12:T4,2",
        "B2/S34H:T3,3",
        "B45/S34L:T4,2",
        "B346/S23P:P3,3",
        "12/2/3:P3,2",
        "1/12/5:T2,2",
        "3D4,8/4,6:T2,2,2",
    ];
    for rule in rules {
        let rule: Rule = rule.parse().unwrap();
        let rectangle = rule.grid().bounds().unwrap();
        let start = Position::from(rectangle.top_left());
        let depth = if rule.tiling() == Tiling::Cubic { 2 } else { 1 };
        let sides = [rectangle.size().width() as i64, rectangle.size().height() as i64, depth];
        for steps in [1, 2] {
            check_parents(&rule, Cuboid { start, end: add(start, sides) }, steps);
        }
    }
}

#[test]
fn parents_on_the_infinite_grid() {
    let rules =
        [("B3/S23", [3, 3, 1]), ("B4/S34L", [4, 2, 1]), ("B3/S23P", [3, 3, 1]), ("23/3/3", [3, 2, 1])];
    for (rule, sides) in rules {
        for steps in [1, 2] {
            check_parents(&rule.parse().unwrap(), Cuboid::at_origin(sides), steps);
        }
    }
}
