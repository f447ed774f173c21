//! Holds every path of the engine to the reference engine.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::*;
use crate::engine::kernel::circuit::Conway;
use crate::engine::testing::{config, conway, history, levels, life_like, reference, rules, soup, traffic};
use crate::rule::transition::MooreTable;
use crate::{Point, Size};

/// Tiny lengths, and those within a margin of a multiple of a tile or a strip.
fn sides() -> impl Strategy<Value = u64> {
    prop_oneof![1_u64..=9, 20_u64..=29, 44_u64..=61, 68_u64..=77, 108_u64..=117]
}

fn boards() -> impl Strategy<Value = (Grid, Cells)> {
    let fill = (prop_oneof![Just(0.08), Just(0.4), Just(0.9)], any::<u64>());
    (0..3, sides(), sides(), fill, (-70_i64..70, -70_i64..70)).prop_map(
        |(kind, width, height, (density, seed), (x, y))| {
            let size = Size::new(width, height).unwrap();
            let grid = [Grid::Infinite, Grid::Plane(size), Grid::Torus(size)][kind as usize];
            let corner = grid.bounds().map_or(Point::new(x, y), |rect| rect.top_left());
            (grid, soup(width, height, density, seed, corner))
        },
    )
}

fn engine(rule: MooreTable, grid: Grid, cells: &Cells, threads: usize) -> Tiles {
    let resources = Resources::new(NonZeroUsize::new(threads).unwrap());
    Tiles { worth_threads: 0, ..Tiles::new(AnyCircuit::new(&rule), grid, cells, resources).unwrap() }
}

/// An engine that starts in the store asked for, and stays there for a burst.
fn engine_in(
    dense: bool,
    level: Level,
    rule: MooreTable,
    grid: Grid,
    cells: &Cells,
    threads: usize,
) -> Tiles {
    let store = Store::new(dense, level, grid, cells).unwrap();
    Tiles { level, store, until_review: BURST, ..engine(rule, grid, cells, threads) }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn both_stores_agree_with_the_reference_at_every_simd_level(
        rule in rules(),
        (grid, cells) in boards(),
        steps in prop::collection::vec(0_u64..16, 1..4),
        threads in 1_usize..=3,
    ) {
        let want = reference(rule, grid, &cells, &steps);
        for level in levels() {
            for dense in [false, true] {
                let mut engine = engine_in(dense, level, rule, grid, &cells, threads);
let got = history(&mut engine, &steps);
prop_assert_eq!(Some(engine.population()), want.last().map(Cells::population));
                prop_assert!(got == want, "dense: {dense}, {level:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn long_runs_that_change_store_agree_with_the_reference(
        rule in rules(),
        (grid, cells) in boards(),
        steps in prop::collection::vec(30_u64..90, 3),
        dense in any::<bool>(),
        threads in 1_usize..=3,
    ) {
        let got = history(&mut engine_in(dense, Level::new(), rule, grid, &cells, threads), &steps);
        prop_assert!(got == reference(rule, grid, &cells, &steps));
    }
}

fn is_dense(engine: &Tiles) -> bool {
    matches!(engine.store, Store::Dense(_))
}

fn glider(x: i64, y: i64) -> impl Iterator<Item = Point> {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().map(move |(dx, dy)| Point::new(x + dx, y + dy))
}

#[test]
fn a_board_grows_at_the_speed_of_light_and_loses_nothing() {
    let (rule, cells) = (life_like(0b1010_1010, 0b11), soup(100, 90, 0.1, 1, Point::default()));
    let mut engine = engine(rule, Grid::Infinite, &cells, 3);
    assert!(!is_dense(&engine));
    let steps = [200, 1, 199];
    assert!(history(&mut engine, &steps) == reference(rule, Grid::Infinite, &cells, &steps));
    assert!(is_dense(&engine));
}

#[test]
fn a_soup_starts_dense_and_its_ash_falls_asleep() {
    let size = Size::new(150, 130).unwrap();
    let (grid, cells) = (Grid::Plane(size), soup(150, 130, 0.5, 2, size.centred().top_left()));
    let mut engine = engine(conway(), grid, &cells, 1);
    assert!(is_dense(&engine));
    let want = reference(conway(), grid, &cells, &[5000]);
    assert!(history(&mut engine, &[5000]) == want);
    assert_eq!(engine.store.cost(), 0);
    assert!(history(&mut engine, &[10_u64.pow(18)]) == want);
}

#[test]
fn threads_share_many_tiles() {
    let cells = soup(500, 400, 0.3, 3, Point::new(-7, 9));
    let mut engine = engine_in(false, Level::new(), conway(), Grid::Infinite, &cells, 4);
    assert!(history(&mut engine, &[14]) == reference(conway(), Grid::Infinite, &cells, &[14]));
}

#[test]
fn far_gliders_cost_a_few_tiles_however_far_they_fly() {
    const FAR: i64 = 10_i64.pow(12);
    let at =
        |moved| Cells::from_points(glider(moved, moved).chain(glider(FAR + moved, moved - FAR))).unwrap();
    let mut engine = engine(conway(), Grid::Infinite, &at(0), 1);
    // Steps this short are run cell by cell.
    assert_eq!(history(&mut engine, &[200; 1000]).pop(), Some(at(50_000)));
    assert!(matches!(&engine.store, Store::Sparse(sparse) if sparse.len() < 1100));
}

#[test]
fn a_glider_crosses_the_corner_of_a_vast_torus() {
    const HALF: i64 = 10_i64.pow(15) + 1;
    let grid = Grid::Torus(Size::new(2 * HALF as u64, 2 * HALF as u64).unwrap());
    let at = |place| Cells::from_points(glider(place, place)).unwrap();
    let mut engine = engine(conway(), grid, &at(HALF - 50), 1);
    assert_eq!(history(&mut engine, &[400]), [at(50 - HALF)]);
}

proptest! {
    #![proptest_config(config(80))]

    /// These runs are too wide for the reference engine. The oracle is the sparse store with no ship
    /// lifted, which the tests above hold to the reference.
    #[test]
    fn lifting_ships_changes_nothing(cells in traffic(400), passes in 64_u64..1500, extra in 0_u64..4) {
        let pass = Pass { circuit: Conway, level: Level::new(), generations: HALO, threaded: false };
        let mut plain = Store::new(false, pass.level, Grid::Infinite, &cells).unwrap();
        plain.advance(pass, 4 * passes + extra);
        let want = Tiles { store: plain, ..engine(conway(), Grid::Infinite, &cells, 1) }.cells();
        let got = history(&mut engine(conway(), Grid::Infinite, &cells, 1), &[4 * passes + extra]);
        prop_assert!(got == [want.unwrap()]);
    }
}

#[test]
fn a_lifted_glider_lands_in_time_to_hit_a_block() {
    let block = [(330, 330), (331, 330), (330, 331), (331, 331)].map(|(x, y)| Point::new(x, y));
    let cells = Cells::from_points(glider(0, 0).chain(block)).unwrap();
    let want = reference(conway(), Grid::Infinite, &cells, &[1400]);
    assert_ne!(want[0].population(), 9);
    assert_eq!(history(&mut engine(conway(), Grid::Infinite, &cells, 1), &[1400]), want);
}

#[test]
fn a_lone_ship_flies_any_distance_at_once_but_not_past_the_limit() {
    let at = |place| Cells::from_points(glider(place, place)).unwrap();
    let mut engine = engine(conway(), Grid::Infinite, &at(0), 1);
    assert_eq!(history(&mut engine, &[10_u64.pow(18)]), [at(10_i64.pow(18) / 4)]);
    assert_eq!(engine.step(10_u64.pow(19)), Err(LimitError::Coordinate));
}
