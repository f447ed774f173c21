//! Compares `gutter` and `glide` with picking such answers from a search that requires no symmetry.

use std::collections::BTreeSet;

use life_core::geometry::Cuboid;
use life_core::{Pattern, Rule};

use super::{Phase, canonical, find_periodic, periodic, run, searchers};
use crate::Searcher;

/// The cells reflected in the upright line at `doubled_axis / 2`, and moved down by `dy`.
fn reflected(phase: &Phase, doubled_axis: i64, dy: i64) -> BTreeSet<([i64; 3], u8)> {
    phase.iter().map(|&([x, y, z], state)| ([doubled_axis - x, y + dy, z], state)).collect()
}

/// `has_symmetry` is given the phases and twice the x of their middle.
fn check(
    (rule, sides, period, dy): (&str, [u64; 2], usize, i64),
    symmetry: &str,
    has_symmetry: impl Fn(&[Phase], i64) -> bool,
) {
    let plain = periodic(rule, sides, period as u64, [0, dy]);
    let rule: Rule = rule.parse().unwrap();
    let shapes = |answers: &[Pattern]| {
        BTreeSet::from_iter(answers.iter().map(|own| canonical(&rule, &run(own, period - 1))))
    };
    let mut expected = find_periodic(&Searcher::default().all(true), &plain);
    expected.retain(|answer| {
        let phases = run(answer, period - 1);
        let used = Cuboid::around(phases.iter().flatten().map(|cell| cell.0)).unwrap();
        used.sides()[0] as u64 % 2 == sides[0] % 2 && has_symmetry(&phases, used.start[0] + used.end[0] - 1)
    });
    assert!(!expected.is_empty(), "{plain:?}");
    for searcher in searchers() {
        let found = find_periodic(&searcher.all(true), &plain.clone().symmetry(symmetry.parse().unwrap()));
        assert_eq!((found.len(), shapes(&found)), (expected.len(), shapes(&expected)), "{plain:?}");
    }
}

#[test]
fn a_gutter_is_an_empty_mirror_line() {
    for search in [("B3/S23", [7, 4], 1, 0), ("B3/S23", [7, 3], 2, 0), ("B3/S23", [11, 6], 4, -2)] {
        check(search, "gutter", |phases, axis| {
            phases.iter().all(|phase| {
                reflected(phase, axis, 0).iter().eq(&BTreeSet::from_iter(phase.clone()))
                    && phase.iter().all(|cell| 2 * cell.0[0] != axis)
            })
        });
    }
}

#[test]
fn a_glide_is_a_mirror_image_after_half_the_period() {
    for search @ (_, _, period, dy) in [("B3/S23", [5, 9], 4, -2), ("B2/S", [4, 4], 2, 0)] {
        check(search, "glide", |phases, axis| {
            reflected(&phases[0], axis, dy / 2) == BTreeSet::from_iter(phases[period / 2].clone())
        });
    }
}

#[test]
fn the_glider_glides_in_every_direction() {
    for shift in [[1, 1], [1, -1], [-1, 1], [-1, -1]] {
        let gliders = periodic("B3/S23", [5, 5], 4, shift).symmetry("glide".parse().unwrap());
        assert!(searchers().into_iter().all(|own| find_periodic(&own.all(true), &gliders).len() == 1));
    }
}
