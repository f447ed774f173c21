use proptest::prelude::*;

use super::*;
use crate::engine::testing::{config, soup_for};
use crate::{Rect, Size, UniverseBuilder};

fn after(pattern: Pattern, generations: u64) -> Pattern {
    let mut universe = UniverseBuilder::default().start(pattern).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

fn sample(rule: &str, seed: u64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    Pattern::new(soup_for(&rule, 0.4, seed), rule).unwrap()
}

fn by(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Edit {
    Edit::Move([x.into(), y.into(), BigInt::ZERO])
}

const EDITS: [Edit; 9] = [
    Edit::Turn(Axis::Z, 60),
    Edit::Turn(Axis::Z, 90),
    Edit::Turn(Axis::Z, -180),
    Edit::Turn(Axis::X, 90),
    Edit::Turn(Axis::Y, 270),
    Edit::Flip(Axis::X),
    Edit::Flip(Axis::Y),
    Edit::Flip(Axis::Z),
    Edit::Transpose,
];

#[test]
fn an_edit_is_allowed_exactly_where_it_commutes_with_a_step() {
    // In the order of the list above, and then the moves 1,0 and 1,1 and 2,0.
    for (rule, want) in [
        ("B3/S23", "-yy--yy-yyyy"),
        ("B3/S23:T9,8", "--y--yy--yyy"),
        ("B2/S34H", "y-y--yy-yyyy"),
        ("B4/S456L", "y-y--yy-y-yy"),
        ("B346/S23P", "-yy-----y--y"),
        ("3D4555", "-yyyyyyyyyyy"),
        ("W90", "-----y---yyy"),
        ("BBM", "-yy--yy-y--y"),
        ("Sand", "-----y-----y"),
        ("Class 4 a", "--y--y---y-y"),
        ("WireWorld", "-yy--yy-yyyy"),
        ("B3/S23:K9*,8", "--y--yy-----"),
        ("B3/S23:S9", "--y-----y---"),
    ] {
        let pattern = sample(rule, 1);
        let allowed = EDITS.into_iter().chain([by(1, 0), by(1, 1), by(2, 0)]).map(|edit| {
            let Ok(edited) = pattern.clone().edited(&edit) else { return '-' };
            assert!(after(edited, 3) == after(pattern.clone(), 3).edited(&edit).unwrap(), "{rule}: {edit:?}");
            'y'
        });
        assert_eq!(allowed.collect::<String>(), want, "{rule}");
    }
}

#[test]
fn a_turn_is_clockwise_as_it_is_drawn() {
    for (rule, degrees, want) in [("Life", 90, (0, 10)), ("B2/S34H", 60, (10, 10)), ("B4/S456L", 60, (5, 4))]
    {
        let pattern: Pattern = format!("x=0,y=0,rule={rule}\n10bo!").parse().unwrap();
        assert_eq!(
            pattern.edited(&Edit::Turn(Axis::Z, degrees)).unwrap().cells().unwrap().corner(),
            Point::new(want.0, want.1)
        );
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_tree_is_edited_as_a_list_is(seed in any::<u64>(), (x, y) in (-99_i64..99, -99_i64..99), edit in 0_usize..5) {
        let (pattern, far) = (sample("345/2/40", seed), (BigInt::from(3) << 90_u32) + x);
        let there = pattern.clone().edited(&by(far.clone(), y)).unwrap();
        prop_assert!(there.prefers_quadtree() && there.population() == pattern.population());
        let back = |tree: Pattern| tree.edited(&by(-far.clone(), -y)).unwrap();

        let edit = &EDITS[[1, 2, 5, 6, 8][edit]];
        let turned = there.clone().edited(edit).unwrap();
        let undone = (0..3).fold(turned.clone(), |pattern, _| pattern.edited(edit).unwrap());
        prop_assert!(turned != there && back(undone) == pattern);
        let as_tree = Pattern { storage: CellStorage::Quadtree(pattern.storage.to_quadtree().unwrap()), ..pattern.clone() };
        prop_assert!(as_tree.clone().edited(edit) == pattern.clone().edited(edit));

        let window = Edit::Crop(Rect::new(Point::new(x / 9, y / 9), Size::new(21, 9).unwrap()).unwrap().into());
        prop_assert!(as_tree.clone().edited(&window) == pattern.clone().edited(&window));

        let merged = |first: Pattern, second: Pattern| {
            let mut merger = Merger::new(first).unwrap();
            merger.add(second).unwrap();
            merger.finish().unwrap()
        };
        let other = sample("345/2/40", !seed);
        prop_assert!(merged(other.clone(), as_tree.clone()) == merged(other.clone(), pattern.clone()));
        prop_assert!(merged(as_tree, other.clone()) == merged(pattern, other));
    }
}
