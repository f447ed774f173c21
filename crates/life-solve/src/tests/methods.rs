//! Compares the ways of making one search, in boxes that are too large for brute force.

use std::num::NonZeroUsize;

use life_core::geometry::Cuboid;

use super::{Phase, find_periodic, periodic, random_rule, searchers, shape, sorted_shapes};
use crate::symmetry::Symmetry;
use crate::{Method, Searcher};

#[test]
fn the_methods_agree_with_and_without_their_shortcuts() {
    let searches = [
        ("B3[678]/S23[78]", [5, 5], 2, [0, 0]),
        // The SAT solver takes many seconds to rule out period 4 in a box of 5x5.
        ("B3[5678]/S23[678]", [4, 4], 4, [0, 0]),
        ("B34[78]/S34[78]", [4, 4], 4, [0, 0]),
        ("B3[678]/S23[78]", [5, 7], 4, [0, 2]),
        ("B3[678]/S23[78]", [5, 5], 4, [-1, 1]),
        ("B34[78]/S34[78]", [6, 6], 3, [0, -1]),
        ("B2[5678]/S[78]", [5, 5], 1, [1, 0]),
        ("B2-a3[678]/S12[78]", [4, 5], 3, [0, 1]),
        ("[345]/2/3", [4, 6], 2, [0, -2]),
        ("B4/S456[78]L", [8, 3], 3, [2, 0]),
    ];
    let mut answers = 0;
    for (template, sides, period, shift) in searches {
        for seed in 0..2 {
            let periodic = periodic(&random_rule(template, seed), sides, period, shift);
            // A limit on the population turns off the shortcuts that rely on a change of phase.
            let plain = Searcher::default().method(Method::Rows).all(true).max_cells(u64::MAX);
            let expected = sorted_shapes(&find_periodic(&plain, &periodic));
            for searcher in searchers() {
                assert_eq!(find_periodic(&searcher, &periodic).len(), expected.len().min(1), "{periodic:?}");
                let all = find_periodic(&searcher.all(true), &periodic);
                assert_eq!(sorted_shapes(&all), expected, "{periodic:?}");
            }
            answers += expected.len();
        }
    }
    assert!(answers > 50, "only {answers} answers");
}

#[test]
fn a_sat_search_that_is_split_into_parts_finds_every_answer() {
    // Every pattern is still under this rule, which gives enough solutions for the search to be split.
    let still_lifes = periodic("B/S012345678", [4, 3], 1, [0, 0]);
    let [rows, sat] = searchers().map(|searcher| find_periodic(&searcher.all(true), &still_lifes));
    assert!(rows.len() > 3000 && sorted_shapes(&rows) == sorted_shapes(&sat));
}

#[test]
fn the_order_of_answers_depends_on_neither_threads_nor_memory() {
    let oscillators = periodic("B3/S23", [6, 6], 2, [0, 0]);
    for searcher in searchers().map(|searcher| searcher.all(true)) {
        let order = |threads, bytes| {
            let searcher = searcher.clone().threads(NonZeroUsize::new(threads).unwrap()).max_memory(bytes);
            Vec::from_iter(find_periodic(&searcher, &oscillators).iter().map(shape))
        };
        let expected = order(1, 1 << 30);
        assert!(expected.len() > 50);
        assert_eq!(order(5, 16 << 20), expected);
    }
}

/// Whether a still life has the symmetry about the middle of its bounding box, with the parity that it needs.
fn has_symmetry(shape: &Phase, symmetry: Symmetry) -> bool {
    let tiling = life_core::Tiling::Square;
    let sides = Cuboid::around(shape.iter().map(|&(position, _)| position)).unwrap().sides();
    symmetry.fit(sides, tiling, 0) == sides
        && symmetry.transforms(sides, tiling, 0).into_iter().all(|transform| {
            shape.iter().all(|&(position, state)| shape.contains(&(transform.apply(position), state)))
        })
}

#[test]
fn a_symmetry_selects_the_symmetric_answers() {
    let names = "C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";
    let still_lifes = periodic("B3/S23", [6, 6], 1, [0, 0]);
    let every = sorted_shapes(&find_periodic(&Searcher::default().all(true), &still_lifes));
    for symmetry in names.split(' ').map(|name| name.parse().unwrap()) {
        let expected = every.iter().filter(|shape| has_symmetry(shape, symmetry)).count();
        assert!(expected > 0, "{symmetry}");
        for searcher in searchers().map(|searcher| searcher.all(true)) {
            let found = find_periodic(&searcher, &still_lifes.clone().symmetry(symmetry));
            assert_eq!(found.len(), expected, "{symmetry}");
        }
    }
}

#[test]
fn mirror_reflects_each_tiling_as_it_is_drawn() {
    // Twice the horizontal position of a cell in the drawing.
    let square: fn(i64, i64) -> i64 = |x, _| 2 * x;
    for (rule, across) in [("B3/S23", square), ("B45/S34L", square), ("B3/S23H", |x, y| 2 * x - y)] {
        let mirrored = periodic(rule, [6, 4], 1, [0, 0]).symmetry("mirror".parse().unwrap());
        let answers = find_periodic(&Searcher::default().all(true), &mirrored);
        assert!(!answers.is_empty(), "{rule}");
        for answer in answers {
            let drawn: Vec<_> = shape(&answer).iter().map(|&([x, y, _], _)| (across(x, y), y)).collect();
            let sum = drawn.iter().min().unwrap().0 + drawn.iter().max().unwrap().0;
            assert!(drawn.iter().all(|&(x, y)| drawn.contains(&(sum - x, y))), "{answer}");
        }
    }
}
