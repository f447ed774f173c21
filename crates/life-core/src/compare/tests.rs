use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::engine::testing::{config, soup_for};
use crate::{Axis, Edit, EngineKind, Size, UniverseBuilder};

const MOVES: Ignore = Ignore { position: true, orientation: false };
const TURNS: Ignore = Ignore { position: false, orientation: true };
const BOTH: Ignore = Ignore { position: true, orientation: true };

const RULES: [&str; 11] = [
    "B3/S23",
    "B3/S23:T12,8",
    "B3/S23:P9,9",
    "345/2/4",
    "B2/S34H",
    "B4/S456L",
    "B346/S23P",
    "B026/S1",
    "1d-binary:R1,W1E",
    "3D4,5/5",
    "B3/S23:K10*,8",
];

fn soup(rule: &str, seed: u64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    Pattern::try_new(soup_for(&rule, 0.3, seed), rule).unwrap()
}

fn moved(pattern: &Pattern, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Pattern {
    pattern.clone().force_edit(&Edit::Move([x.into(), y.into(), BigInt::ZERO])).unwrap()
}

fn count(expected: &Pattern, found: &Pattern, ignore: Ignore) -> u64 {
    compare(expected, found, ignore).unwrap().map_or(0, |difference| difference.count().try_into().unwrap())
}

/// `pattern` with its last live cell dead.
fn damaged(pattern: &Pattern) -> Pattern {
    let mut cells = pattern.cells().unwrap().clone();
    cells.set_state(cells.points().last().unwrap(), 0).unwrap();
    Pattern { storage: CellStorage::List(cells), ..pattern.clone() }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn lists_and_quadtrees_find_the_cells_that_a_map_finds(seeds: [u64; 2], has_states: bool) {
        let [a, b] = seeds.map(|seed| soup(if has_states { "345/2/4" } else { "B3/S23" }, seed));
        let mut states = BTreeMap::new();
        for (point, state) in a.cells().unwrap().states().chain(b.cells().unwrap().states()) {
            *states.entry((point.y, point.x)).or_insert(0) ^= state;
        }
        states.retain(|_, state| *state != 0);
        for shift in [BigInt::ZERO, BigInt::from(1) << 100] {
            let [a, b] = [&a, &b].map(|pattern| moved(pattern, shift.clone(), 0));
            let Some(difference) = compare(&a, &b, Ignore::default()).unwrap() else { continue };
            let &(y, x) = states.keys().next().unwrap();
            prop_assert_eq!(difference.count(), states.len().into());
            prop_assert_eq!(difference.first_cell().unwrap(), [&shift + x, y.into(), BigInt::ZERO]);
            let excerpt = difference.excerpt(Size::square(100)).unwrap();
            prop_assert_eq!(excerpt.wrong.population(), states.len().into());
            prop_assert!(difference.excerpt(Size::square(1)).unwrap().wrong.population() == 1_u8.into());
        }
    }
}

#[test]
fn what_is_ignored_is_no_difference_on_any_tiling() {
    for rule in RULES {
        let pattern = soup(rule, 1);
        let angle = pattern.rule.tiling().smallest_turn();
        for edit in
            [Edit::Turn(Axis::Z, angle), Edit::Turn(Axis::X, 90), Edit::Transpose, Edit::Flip(Axis::X)]
        {
            let Ok(turned) = pattern.clone().force_edit(&edit) else { continue };
            assert!(count(&pattern, &turned, MOVES) > 0, "{rule} {edit:?}");
            assert_eq!(count(&pattern, &turned, TURNS), 0, "{rule} {edit:?}");
            if pattern.rule.grid() == Grid::Infinite
                || pattern.rule.grid().wraps() && edit == Edit::Flip(Axis::X)
            {
                let away = moved(&turned, 6, 0);
                assert!(count(&pattern, &away, TURNS) > 0, "{rule} {edit:?}");
                assert_eq!(count(&pattern, &away, BOTH), 0, "{rule} {edit:?}");
            }
            assert_eq!(count(&pattern, &damaged(&turned), BOTH), 1, "{rule} {edit:?}");
        }
    }
}

#[test]
fn a_move_that_turns_triangles_over_is_a_difference() {
    let triangles = soup("B4/S456L", 1);
    assert_eq!(count(&triangles, &moved(&triangles, 3, 1), MOVES), 0);
    assert!(count(&triangles, &moved(&triangles, 3, 0), MOVES) > 0);
}

#[test]
fn a_run_of_the_reference_engine_passes_and_one_wrong_cell_fails() {
    for rule in RULES {
        for is_numbered in [true, false] {
            let reference = UniverseBuilder::default().engine(EngineKind::Reference);
            let mut universe = reference.start(soup(rule, 2)).unwrap();
            let mut checker = RunChecker::new(UniverseBuilder::default(), Ignore::default());
            assert!(matches!(checker.check(universe.pattern().unwrap()), Ok(Verdict::Starts)));
            let mut next = || {
                universe.step(1 + u64::from(is_numbered)).unwrap();
                let pattern = universe.pattern().unwrap();
                if is_numbered { pattern } else { Pattern { generation: 0_u8.into(), ..pattern } }
            };
            assert!(matches!(checker.check(next()), Ok(Verdict::Follows)), "{rule}");
            let Ok(Verdict::Differs(difference)) = checker.check(damaged(&next())) else { panic!("{rule}") };
            assert_eq!(difference.count(), 1_u8.into(), "{rule}");
            assert_eq!(*difference.expected().generation(), (2 + 2 * u8::from(is_numbered)).into());
        }
    }
}

#[test]
fn generations_and_names_say_where_a_run_starts() {
    let mut checker = RunChecker::new(UniverseBuilder::default(), Ignore::default());
    let mut check = |generation: u8, name: &str| {
        let block = format!("#CXRLE Pos=0,0 Gen={generation}\n#N {name}\n2o$2o!");
        checker.check(block.parse().unwrap()).map(|verdict| matches!(verdict, Verdict::Starts))
    };
    let records = [(5, "a"), (9, "a"), (9, "a"), (0, "a"), (0, "b"), (4, "c"), (4, "d"), (2, "e")];
    let starts = records.map(|(generation, name)| check(generation, name).unwrap());
    assert_eq!(starts, [true, false, false, true, false, false, true, true]);
    assert!(matches!(check(1, "e"), Err(RunError::GoesBack { .. })));
}
