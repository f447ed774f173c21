use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::*;
use crate::{Cells, Size};

fn soup(spec: &SoupSpec, number: u128) -> Pattern {
    SoupGenerator::new(Rule::default(), spec.clone()).unwrap().soup(number).unwrap()
}

fn random(side: u64, symmetry: &str, density: f64, seed: u64) -> SoupSpec {
    SoupSpec::random(Size::square(side), symmetry.parse().unwrap(), density, seed).unwrap()
}

#[test]
fn the_share_of_live_cells_is_the_density() {
    for density in [0.0, 0.001, 0.3, 0.5, 0.875, 1.0] {
        let five_sigma = 5.0 * (1e6_f64 * density * (1.0 - density)).sqrt();
        let population = soup(&random(1000, "C1", density, 1), 0).cells().unwrap().population();
        let error = (population as f64 - density * 1e6).abs();
        assert!(error <= five_sigma, "density {density} is off by {error} cells");
    }
}

#[test]
fn neighbouring_seeds_share_no_soup() {
    let soups = (0..20).flat_map(|seed| {
        (0..20).map(move |number| soup(&random(8, "C1", 0.5, seed), number).cells().unwrap().clone())
    });
    assert_eq!(soups.collect::<HashSet<_>>().len(), 400);
}

#[test]
fn a_soup_has_its_symmetry_and_no_more() {
    // The columns are: mirror left to right, top to bottom, half turn, quarter turn, the two diagonals.
    for (name, width, height, want) in [
        ("C1", 16, 16, "------"),
        ("C2_1", 15, 15, "--y---"),
        ("C2_2", 15, 16, "--y---"),
        ("C2_4", 16, 16, "--y---"),
        ("C4_1", 15, 15, "--yy--"),
        ("C4_4", 16, 16, "--yy--"),
        ("D2_+1", 16, 15, "-y----"),
        ("D2_+2", 16, 16, "-y----"),
        ("D2_x", 16, 16, "----y-"),
        ("D4_+1", 15, 15, "yyy---"),
        ("D4_+2", 15, 16, "yyy---"),
        ("D4_+4", 16, 16, "yyy---"),
        ("D4_x1", 15, 15, "--y-yy"),
        ("D4_x4", 16, 16, "--y-yy"),
        ("D8_1", 15, 15, "yyyyyy"),
        ("D8_4", 16, 16, "yyyyyy"),
        ("8x32", 32, 8, "------"),
    ] {
        let spec = random(16, name, 0.5, 1);
        assert_eq!(Some(spec.size()), Size::new(width as u64, height as u64), "{name}");
        let cells = soup(&spec, 0).cells().unwrap().clone();
        let symmetry_flag = |transform: usize| {
            let moved = cells.points().map(|Point { x, y, .. }| {
                let far_x = width - 1 - x;
                let far_y = height - 1 - y;
                let (x, y) =
                    [(far_x, y), (x, far_y), (far_x, far_y), (far_y, x), (y, x), (far_y, far_x)][transform];
                Point::new(x, y)
            });
            if Cells::from_points(moved).unwrap() == cells { 'y' } else { '-' }
        };
        assert_eq!((0..6).map(symmetry_flag).collect::<String>(), want, "{name}");
    }
}

#[test]
fn all_fills_differ() {
    for (side, symmetry, count) in [(3, "C1", 512), (5, "D8_1", 64), (4, "C2_4", 256)] {
        let spec = SoupSpec::all(Size::square(side), symmetry.parse().unwrap()).unwrap();
        assert_eq!(spec.count(), Some(count));
        let distinct: HashSet<_> =
            (0..count).map(|number| soup(&spec, number).cells().unwrap().clone()).collect();
        assert_eq!(distinct.len() as u128, count);
    }
}

#[test]
fn a_catagolue_soup_is_a_hash_row_by_row() {
    // The SHA-256 of "abc0" is read here with the most significant bit on the left.
    let hash = Sha256::digest("abc0");
    let is_set = |point: &Point| hash[(2 * point.y + point.x / 8) as usize] >> (7 - point.x % 8) & 1 == 1;
    let points = (0..256).map(|bit| Point::new(bit % 16, bit / 16)).filter(is_set);
    assert_eq!(
        soup(&SoupSpec::catagolue("abc", Symmetry::default()).unwrap(), 0).cells().unwrap().clone(),
        Cells::from_points(points).unwrap()
    );
}

#[test]
fn only_a_rule_without_left_right_symmetry_changes_a_catagolue_soup() {
    let make = |rule: &str, spec| SoupGenerator::new(rule.parse().unwrap(), spec).unwrap().soup(0).unwrap();
    let named = |name| SoupSpec::of_soup(name).unwrap().0;
    let unturned = soup(&SoupSpec::catagolue("k", Symmetry::default()).unwrap(), 0);
    let mirrored = unturned.cells().unwrap().points().map(|point| Point::new(15 - point.x, point.y));
    let mirrored = Cells::from_points(mirrored).unwrap();
    for rule in
        ["B36/S23", "B2-a/S12", "B2/S013V", "345/2/4", "B017/S1", "B45/S34L", "R5,C0,M1,S34..58,B34..45,NM"]
    {
        let soup = make(rule, SoupSpec::catagolue("k", Symmetry::default()).unwrap());
        assert_eq!((soup.name(), soup.cells()), (Some("catagolue-k-0"), unturned.cells()), "{rule}");
        assert_eq!(make(rule, named("apgsearch-k-0")).cells().unwrap(), &mirrored, "{rule}");
    }
    for rule in ["B2/S34H", "B2o/S2m34H", "B2/S34H:T40,40"] {
        let soup = make(rule, SoupSpec::catagolue("k", Symmetry::default()).unwrap());
        assert_eq!(soup, make(rule, named("apgsearch-k-0")), "{rule}");
        assert_eq!(soup.name(), Some("apgsearch-k-0"));
    }
    assert_eq!(make("B2/S34H", named("apgsearch-k-0")).cells().unwrap(), &mirrored);
    assert_eq!(make("B2/S34H", named("catagolue-k-0")).cells(), unturned.cells());
}

#[test]
fn a_name_is_enough_to_make_a_soup_again() {
    for (spec, name) in [
        (random(16, "C1", 0.5, 42), "soup-42-7"),
        (random(16, "D2_x", 0.5, 42), "soup-D2_x-42-7"),
        (random(32, "D4_+1", 0.3, 42), "soup-31x31-d0.3-D4_+1-42-7"),
        (SoupSpec::all(Size::square(4), "D2_+2".parse().unwrap()).unwrap(), "all-4x4-D2_+2-7"),
        (SoupSpec::catagolue("k_a-1", Symmetry::default()).unwrap(), "catagolue-k_a-1-7"),
    ] {
        assert_eq!(soup(&spec, 7).name(), Some(name));
        let (again, number) = SoupSpec::of_soup(name).unwrap();
        assert_eq!(soup(&again, number), soup(&spec, 7));
    }
    assert!(
        ["glider", "soup-7", "soup-x-7", "all-99x99-1"].iter().all(|name| SoupSpec::of_soup(name).is_none())
    );
}

#[test]
fn every_soup_is_in_exactly_one_shard() {
    for (count, total) in [(1, 5), (4, 10), (5, 5), (7, 3)] {
        let shards = (1..=count).map(|index| Shard::new(index, count, total).unwrap());
        assert!(shards.clone().flat_map(Shard::numbers).eq(0..total));
        assert!(
            shards.into_iter().all(|shard| shard.numbers().all(|number| shard.containing(number) == shard))
        );
    }
}

#[test]
fn soups_of_many_states_and_layers_are_uniform_and_can_be_made_again() {
    let make = |rule: &str, spec: SoupSpec| {
        SoupGenerator::new(rule.parse().unwrap(), spec).unwrap().soup(7).unwrap()
    };
    let uniform = |side| SoupSpec::random(Size::square(side), Symmetry::default(), None, 1).unwrap();
    let cyclic = make("CCA", uniform(140).with_depth_and_states(1, 14).unwrap());
    for state in 1..14 {
        // 140 x 140 / 14 = 1400 cells are expected, and 180 is five standard deviations.
        let count = cyclic.cells().unwrap().states().filter(|&(_, other)| other == state).count();
        assert!(count.abs_diff(1400) < 180, "{count} cells are in state {state}");
    }
    let cube = make("3D4555:T12", uniform(8).with_depth_and_states(4, 2).unwrap());
    assert_eq!(cube.cells().unwrap().bounds_3d(), Some([2..10, 2..10, 4..8]));
    let counted = make(
        "313",
        SoupSpec::all(Size::square(2), Symmetry::default()).unwrap().with_depth_and_states(1, 3).unwrap(),
    );
    assert_eq!(counted.cells().unwrap().states().map(|cell| cell.1).collect::<Vec<_>>(), [1, 2]);
    for (pattern, name) in
        [(cyclic, "soup-140x140-s14-1-7"), (cube, "soup-8x8x4-1-7"), (counted, "all-2x2-s3-7")]
    {
        assert_eq!(make(&pattern.rule().to_string(), SoupSpec::of_soup(name).unwrap().0), pattern);
    }
}

#[test]
fn a_symmetry_must_be_one_of_the_tiling() {
    let suits = |rule: &str, symmetry| {
        SoupGenerator::new(rule.parse().unwrap(), random(16, symmetry, 0.5, 1)).is_ok()
    };
    assert!(suits("B2/S34H", "D4_x4") && suits("B346/S23P", "C4_4") && suits("B4/S456L", "D2_+2"));
    assert!(!suits("B2/S34H", "D2_+2") && !suits("B346/S23P", "D8_4") && !suits("B4/S456L", "D2_x"));
}
