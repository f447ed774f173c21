//! Compares the tile engine with the reference engine, for both stores and every SIMD level.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::sparse::SparseStore;
use super::*;
use crate::engine::simd;
use crate::engine::testing::{
    as_rule, binary_rule, config, conway, history, levels, life_like, reference, rules_with_b0, soup, traffic,
};
use crate::rule::transition::{MooreTable, Transition};
use crate::{Grid, Point, Size};

const PULSAR: &str =
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";

/// Side lengths that are tiny, or close to a multiple of the width of a tile (24) or a strip (56).
fn sides() -> impl Strategy<Value = u64> {
    prop_oneof![1_u64..=9, 20_u64..=29, 44_u64..=61, 68_u64..=77, 108_u64..=117]
}

/// The infinite plane, or a bounded grid with its edges joined in any way.
fn grids(width: u64, height: u64) -> impl Strategy<Value = Grid> {
    let plain = ["".into(), format!("P{width},{height}"), format!("T{width},{height}")];
    let twisted = [
        format!("T{width}+3,{height}"),
        format!("T{width},{height}-30"),
        format!("K{width}*,{height}"),
        format!("K{width}*+1,{height}"),
        format!("K{width},{height}*"),
        format!("K{width},{height}*+1"),
        format!("C{width},{height}"),
        format!("S{width}"),
    ];
    prop_oneof![prop::sample::select(plain.to_vec()), prop::sample::select(twisted.to_vec())]
        .prop_map(|suffix| Grid::from_suffix(&suffix).unwrap())
}

/// A grid of any kind with a soup on it. The soup covers the whole of a bounded grid.
fn boards() -> impl Strategy<Value = (Grid, Cells)> {
    let densities = prop_oneof![Just(0.08), Just(0.4), Just(0.9)];
    let positions = (-70_i64..70, -70_i64..70).prop_map(|(x, y)| Point::new(x, y));
    let sized_grids =
        (sides(), sides()).prop_flat_map(|(width, height)| (grids(width, height), Just([width, height])));
    (sized_grids, densities, any::<u64>(), positions).prop_map(|((grid, sides), density, seed, position)| {
        let [width, height] = grid.size().map_or(sides, |size| [size.width(), size.height()]);
        let top_left = grid.bounds().map_or(position, |rect| rect.top_left());
        (grid, soup(width, height, density, seed, top_left))
    })
}

/// An engine that uses its threads however small the pattern is.
fn engine(rule: MooreTable, grid: Grid, cells: &Cells, threads: usize) -> Tiles {
    let resources = Resources::new(NonZeroUsize::new(threads).unwrap());
    let topology = Topology::new(&as_rule(rule, grid)).unwrap();
    let engine = Tiles::new(binary_rule(rule, simd::level()), topology, 0, cells, resources).unwrap();
    Tiles { min_threaded_cost: 0, ..engine }
}

/// An engine that starts in the given kind of store, and stays there until its first review.
fn engine_in(
    kind: StoreKind,
    level: Level,
    rule: MooreTable,
    grid: Grid,
    cells: &Cells,
    threads: usize,
) -> Tiles {
    let engine = engine(rule, grid, cells, threads);
    let rule = binary_rule(rule, level);
    let store = Store::new(kind, level, engine.topology, engine.tuning, cells).unwrap();
    Tiles { rule, level, store, generations_until_review: engine.tuning.review_interval, ..engine }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn both_stores_agree_with_the_reference_at_every_simd_level(
        rule in rules_with_b0(),
        (grid, cells) in boards(),
        steps in prop::collection::vec(0_u64..16, 1..4),
        threads in 1_usize..=3,
    ) {
        let expected = reference(rule, grid, &cells, &steps);
        for level in levels() {
            for kind in [StoreKind::Sparse, StoreKind::Dense] {
                let mut engine = engine_in(kind, level, rule, grid, &cells, threads);
                let actual = history(&mut engine, &steps);
                prop_assert_eq!(Some(engine.population()), expected.last().map(Cells::population));
                prop_assert!(actual == expected, "{kind:?}, {level:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn long_runs_that_change_store_agree_with_the_reference(
        rule in rules_with_b0(),
        (grid, cells) in boards(),
        steps in prop::collection::vec(30_u64..90, 3),
        kind in prop_oneof![Just(StoreKind::Sparse), Just(StoreKind::Dense)],
        threads in 1_usize..=3,
    ) {
        let actual = history(&mut engine_in(kind, simd::level(), rule, grid, &cells, threads), &steps);
        prop_assert!(actual == reference(rule, grid, &cells, &steps));
    }
}

fn is_dense(engine: &Tiles) -> bool {
    matches!(engine.store, Store::Dense(_))
}

/// A glider that moves south-east, with the top-left corner of its bounding box at `(x, y)`.
fn glider(x: i64, y: i64) -> impl Iterator<Item = Point> {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().map(move |(dx, dy)| Point::new(x + dx, y + dy))
}

#[test]
fn a_board_grows_at_the_speed_of_light_and_loses_nothing() {
    // B1357/S01.
    let rule = life_like(0b1010_1010, 0b11);
    let cells = soup(100, 90, 0.1, 1, Point::default());
    let mut engine = engine(rule, Grid::Infinite, &cells, 3);
    assert!(!is_dense(&engine));
    let steps = [200, 1, 199];
    assert!(history(&mut engine, &steps) == reference(rule, Grid::Infinite, &cells, &steps));
    assert!(is_dense(&engine));
}

#[test]
fn a_soup_starts_dense_and_its_ash_has_no_active_tiles() {
    let size = Size::new(150, 130).unwrap();
    let grid = Grid::Plane(size);
    let cells = soup(150, 130, 0.5, 2, size.centred().top_left());
    let mut engine = engine(conway(), grid, &cells, 1);
    assert!(is_dense(&engine));
    let expected = reference(conway(), grid, &cells, &[5000]);
    assert!(history(&mut engine, &[5000]) == expected);
    assert_eq!(engine.store.cost(engine.tuning), 0);
    assert!(history(&mut engine, &[10_u64.pow(18)]) == expected);
}

fn table_of(rulestring: &str) -> MooreTable {
    match rulestring.parse::<crate::Rule>().unwrap().schedule().at(0) {
        &Transition::MooreTable(table) => table,
        _ => panic!("{rulestring} is not a 3x3 rule"),
    }
}

#[test]
fn isotropic_ash_of_many_periods_agrees_with_the_reference() {
    let grid = Grid::Torus(Size::new(130, 110).unwrap());
    let cells = soup(130, 110, 0.3, 4, grid.bounds().unwrap().top_left());
    let steps = [120, 1, 44, 6, 13, 64];
    for rulestring in ["B2-a/S12", "B2-a3-i/S01c", "B2n3/S23-q", "B2e3/S23-a"] {
        let rule = table_of(rulestring);
        let actual = history(&mut engine_in(StoreKind::Sparse, simd::level(), rule, grid, &cells, 1), &steps);
        assert!(actual == reference(rule, grid, &cells, &steps), "{rulestring}");
    }
}

#[test]
fn a_pulsar_sleeps_under_an_isotropic_rule() {
    let rule = table_of("B3/S236n");
    let pulsar: crate::Pattern = PULSAR.parse().unwrap();
    let cells = pulsar.cells().unwrap();
    let mut engine = engine(rule, Grid::Infinite, cells, 1);
    // 10^18 + 4 is 2 modulo 3.
    assert_eq!(history(&mut engine, &[10_u64.pow(18) + 4]), reference(rule, Grid::Infinite, cells, &[2]));
    assert_eq!(history(&mut engine, &[1]).pop().as_ref(), Some(cells));
}

#[test]
fn threads_share_many_tiles() {
    let cells = soup(500, 400, 0.3, 3, Point::new(-7, 9));
    let mut engine = engine_in(StoreKind::Sparse, simd::level(), conway(), Grid::Infinite, &cells, 4);
    assert!(history(&mut engine, &[14]) == reference(conway(), Grid::Infinite, &cells, &[14]));
}

#[test]
fn tiles_behind_distant_gliders_are_freed() {
    const FAR: i64 = 10_i64.pow(12);
    let gliders_at = |offset| {
        Cells::from_points(glider(offset, offset).chain(glider(FAR + offset, offset - FAR))).unwrap()
    };
    let mut engine = engine(conway(), Grid::Infinite, &gliders_at(0), 1);
    // Spaceships are not removed during steps this short.
    assert_eq!(history(&mut engine, &[200; 1000]).pop(), Some(gliders_at(50_000)));
    assert!(matches!(&engine.store, Store::Sparse(sparse) if sparse.tile_count() < 1100));
}

#[test]
fn a_glider_crosses_the_corner_of_a_huge_torus() {
    const HALF: i64 = 10_i64.pow(15) + 1;
    let grid = Grid::Torus(Size::new(2 * HALF as u64, 2 * HALF as u64).unwrap());
    let gliders_at = |offset| Cells::from_points(glider(offset, offset)).unwrap();
    let mut engine = engine(conway(), grid, &gliders_at(HALF - 50), 1);
    assert_eq!(history(&mut engine, &[400]), [gliders_at(50 - HALF)]);
}

proptest! {
    #![proptest_config(config(100))]

    /// Most tiles are missing or inactive, so a change must wake the tiles on the other side of an edge.
    #[test]
    fn spaceships_cross_every_kind_of_edge(
        grid in (50_u64..80, 50_u64..80).prop_flat_map(|(width, height)| grids(width, height)),
        cells in traffic(7),
    ) {
        let mut engine = engine(conway(), grid, &cells, 1);
        let Store::Sparse(_) = engine.store else { panic!("a few objects should be sparse") };
        let pass = Pass::full(&engine.rule, 0, engine.level);
        engine.store.advance(pass, 150);
        prop_assert!(engine.cells().unwrap() == reference(conway(), grid, &cells, &[150])[0]);
    }
}

#[test]
fn a_glider_is_mirrored_by_the_edge_of_a_huge_klein_bottle() {
    const HALF: i64 = 10_i64.pow(15);
    let grid = Grid::from_suffix(&format!("K{}*,{}", 2 * HALF, 2 * HALF)).unwrap();
    let mut engine = engine(conway(), grid, &Cells::from_points(glider(0, HALF - 50)).unwrap(), 1);
    let mirrored = glider(100, 50 - HALF).map(|cell| Point::new(-1 - cell.x, cell.y));
    assert_eq!(history(&mut engine, &[400]), [Cells::from_points(mirrored).unwrap()]);
}

#[test]
fn only_a_rule_that_lacks_the_symmetry_of_the_edges_has_short_passes() {
    let pass_length = |rule: &str| Topology::new(&rule.parse().unwrap()).unwrap().max_pass_length();
    assert_eq!(
        ["B3/S23:K30*,20", "B2-a/S12:C30,20", "B03/S23:S30", "B2/S34H:T30+1,20"].map(pass_length),
        [4; 4]
    );
    assert_eq!(["B2/S34H:K30*,20", "B3/S23:K30*,3"].map(pass_length), [1; 2]);
}

proptest! {
    #![proptest_config(config(80))]

    /// These patterns spread too far for the reference engine. The oracle is the sparse store without
    /// spaceship removal, which the tests above compare with the reference engine.
    #[test]
    fn removing_spaceships_changes_nothing(
        objects in traffic(400),
        passes in 64_u64..1500,
        extra in 0_u64..4,
        sleep_period in prop_oneof![Just(1), Just(3)],
    ) {
        // The pulsar sleeps only with the longer sleep period.
        let pulsar: crate::Pattern = PULSAR.parse().unwrap();
        let pulsar = pulsar.cells().unwrap().points().map(|cell| cell.plus(Point::new(190, 205)));
        let cells = Cells::from_points(objects.points().chain(pulsar)).unwrap();
        let rule = binary_rule(conway(), simd::level());
        let pass = Pass::full(&rule, 0, simd::level());
        let mut plain = Store::new(StoreKind::Sparse, pass.level, Topology::INFINITE, Tuning::of(&rule), &cells).unwrap();
        plain.advance(pass, 4 * passes + extra);
        let expected = Tiles { store: plain, ..engine(conway(), Grid::Infinite, &cells, 1) }.cells();
        let store = Store::Sparse(Box::new(SparseStore::new(Topology::INFINITE, sleep_period, &cells).unwrap()));
        let mut engine = Tiles { store, ..engine(conway(), Grid::Infinite, &cells, 1) };
        let actual = history(&mut engine, &[4 * passes + extra]);
        prop_assert!(actual == [expected.unwrap()]);
    }
}

#[test]
fn a_removed_glider_is_reinserted_in_time_to_hit_a_block() {
    let block = [(330, 330), (331, 330), (330, 331), (331, 331)].map(|(x, y)| Point::new(x, y));
    let cells = Cells::from_points(glider(0, 0).chain(block)).unwrap();
    let expected = reference(conway(), Grid::Infinite, &cells, &[1400]);
    assert_ne!(expected[0].population(), 9);
    assert_eq!(history(&mut engine(conway(), Grid::Infinite, &cells, 1), &[1400]), expected);
}

#[test]
fn a_lone_spaceship_moves_any_distance_up_to_the_coordinate_limit() {
    let gliders_at = |offset| Cells::from_points(glider(offset, offset)).unwrap();
    let mut engine = engine(conway(), Grid::Infinite, &gliders_at(0), 1);
    assert_eq!(history(&mut engine, &[10_u64.pow(18)]), [gliders_at(10_i64.pow(18) / 4)]);
    assert_eq!(engine.step(10_u64.pow(19)), Err(LimitError::Coordinate));
}
