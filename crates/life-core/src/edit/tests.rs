use proptest::prelude::*;

use super::*;
use crate::engine::testing::{config, soup_for};
use crate::{Cells, Point, Rect, Rule, Size, UniverseBuilder};

fn after(pattern: Pattern, generations: u64) -> Pattern {
    let mut universe = UniverseBuilder::default().start(pattern).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

fn sample(rule: &str, seed: u64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    Pattern::try_new(soup_for(&rule, 0.4, seed), rule).unwrap()
}

fn move_by(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Edit {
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
    // Each string has a `y` for each allowed edit: those of `EDITS`, and then moves by (1, 0), (1, 1) and (2, 0).
    for (rule, want) in [
        ("B3/S23", "-yy--yy-yyyy"),
        ("B3/S23:T9,8", "-yy--yy-yyyy"),
        ("B3/S23:T9+2,8", "-yy-----y---"),
        ("B2/S34H:T9,8", "--y-----yyyy"),
        ("BBM:T12,8", "-yy--yy-y--y"),
        ("B2/S34H", "y-y--yy-yyyy"),
        ("B4/S456L", "y-y--yy-y-yy"),
        ("B346/S23P", "-yy-----y--y"),
        ("3D4555", "-yyyyyyyyyyy"),
        ("W90", "-----y---yyy"),
        ("BBM", "-yy--yy-y--y"),
        ("Sand", "-----y-----y"),
        ("Class 4 a", "--y--y---y-y"),
        ("WireWorld", "-yy--yy-yyyy"),
        ("B3/S23:K9*,8", "-yy--yy-y---"),
        ("B3/S23:S9", "--y-----y---"),
    ] {
        let pattern = sample(rule, 1);
        let allowed = EDITS.into_iter().chain([move_by(1, 0), move_by(1, 1), move_by(2, 0)]).map(|edit| {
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

#[test]
fn a_quarter_turn_turns_the_grid() {
    for (before, after) in
        [("P5,2", "P2,5"), ("T0,7", "T7,0"), ("T9+2,8", "T8,9-2"), ("K9*,8", "K8,9*"), ("C6,5", "C5,6")]
    {
        let pattern: Pattern = format!("x=0,y=0,rule=B3/S23:{before}\no!").parse().unwrap();
        let turn = |pattern: Pattern| pattern.edited(&Edit::Turn(Axis::Z, 90)).unwrap();
        let turned = turn(pattern.clone());
        assert_eq!(turned.rule().to_string(), format!("B3/S23:{after}"));
        assert_eq!(turn(turn(turn(turned))), pattern);
    }
}

#[test]
fn on_every_tiling_a_pattern_is_transformed_as_its_single_cells_are() {
    let half_turns = [Edit::Turn(Axis::X, 180), Edit::Turn(Axis::Y, 180)];
    for (rule, possible_edits) in [
        ("345/2/40", 5),
        ("B3/S23:T70,70", 5),
        ("B2/S34H", 5),
        ("B4/S456L", 5),
        ("B346/S23P", 3),
        ("3D4555:T9", 10),
        ("1d-binary:R1,W1E", 2),
        ("BBM", 5),
    ] {
        let pattern = sample(rule, 1);
        let edits = EDITS.iter().chain(&half_turns);
        let possible =
            Vec::from_iter(edits.filter_map(|edit| Some((edit, Isometry::new(edit, pattern.rule()).ok()?))));
        assert_eq!(possible.len(), possible_edits, "{rule}");
        for (edit, isometry) in possible {
            let images =
                pattern.cells().unwrap().states().map(|(point, state)| (isometry.apply(point), state));
            let edited = pattern.clone().force_edit(edit).unwrap();
            assert!(*edited.cells().unwrap() == Cells::from_states(images).unwrap(), "{rule}: {edit:?}");
        }
    }
}

fn merged(first: Pattern, second: Pattern) -> Pattern {
    let mut merger = Merger::new(first).unwrap();
    merger.add(second).unwrap();
    merger.finish().unwrap()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_quadtree_is_edited_as_a_list_is(
        seed in any::<u64>(),
        x in -99_i64..99,
        y in -99_i64..99,
        edit in prop::sample::select(vec![
            Edit::Turn(Axis::Z, 90),
            Edit::Turn(Axis::Z, 180),
            Edit::Turn(Axis::Z, 270),
            Edit::Flip(Axis::X),
            Edit::Flip(Axis::Y),
            Edit::Transpose,
        ]),
    ) {
        let pattern = sample("345/2/40", seed);
        let far_x = (BigInt::from(3) << 90_u32) + x;
        let distant = pattern.clone().edited(&move_by(far_x.clone(), y)).unwrap();
        prop_assert!(distant.prefers_quadtree() && distant.population() == pattern.population());

        // Each of these edits, applied four times, is the identity.
        let once = distant.clone().edited(&edit).unwrap();
        prop_assert!(once != distant);
        let four_times = (0..3).fold(once, |pattern, _| pattern.edited(&edit).unwrap());
        prop_assert!(four_times.edited(&move_by(-far_x, -y)).unwrap() == pattern);

        let storage = CellStorage::Quadtree(pattern.storage.to_quadtree().unwrap());
        let as_quadtree = Pattern { storage, ..pattern.clone() };
        prop_assert!(as_quadtree.clone().edited(&edit) == pattern.clone().edited(&edit));

        let crop = Edit::Crop(Rect::new(Point::new(x / 9, y / 9), Size::new(21, 9).unwrap()).unwrap().into());
        prop_assert!(as_quadtree.clone().edited(&crop) == pattern.clone().edited(&crop));

        let other = sample("345/2/40", !seed);
        prop_assert!(merged(other.clone(), as_quadtree.clone()) == merged(other.clone(), pattern.clone()));
        prop_assert!(merged(as_quadtree, other.clone()) == merged(pattern, other));
    }
}
