//! Holds the engine to the reference engine, and to `tiles` where a run is too wide for that.

use proptest::prelude::*;

use super::*;
use crate::Point;
use crate::engine::testing::{config, conway, history, levels, reference, rules, soup, traffic};
use crate::rule::transition::MooreTable;

fn logics(rule: MooreTable) -> [AnyCircuit; 2] {
    [rule, rule.moved(|[x, y, z]| [y, x, z]).unwrap()].map(|rule| AnyCircuit::new(&rule))
}

/// The cells after each step, checking the population on the way.
fn watch(rule: MooreTable, level: Level, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    let mut yard = SmallEngine::new(logics(rule), cells).unwrap();
    if let SmallEngine::Small(small) = &mut yard {
        small.level = level;
    }
    let look = |&step: &u64| {
        let cells = history(&mut yard, &[step]).remove(0);
        assert_eq!(yard.population(), cells.population());
        cells
    };
    steps.iter().map(look).collect()
}

fn on_tiles(rule: MooreTable, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    history(&mut SmallEngine::large(&AnyCircuit::new(&rule), cells).unwrap(), steps)
}

fn steps(longest: u64) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1_u64..=4, 1..longest], 1..10)
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn agrees_with_the_reference_at_every_simd_level(
        rule in rules(),
        (width, height, seed) in (1_u64..130, 1_u64..40, any::<u64>()),
        steps in steps(20),
    ) {
        let cells = soup(width, height, 0.4, seed, Point::new(-70, 9));
        let want = reference(rule, Grid::Infinite, &cells, &steps);
        for level in levels() {
            prop_assert!(watch(rule, level, &cells, &steps) == want, "{level:?}");
        }
    }

    #[test]
    fn soups_that_lose_ships_or_explode_agree_with_tiles(rule in rules(), seed in any::<u64>(), steps in steps(500)) {
        let cells = soup(16, 16, 0.5, seed, Point::default());
        prop_assert!(watch(rule, Level::new(), &cells, &steps) == on_tiles(rule, &cells, &steps));
    }

    #[test]
    fn ships_are_put_back_before_they_are_hit(cells in prop_oneof![traffic(15), traffic(40), traffic(400)], steps in steps(900)) {
        let rule = conway();
        prop_assert!(watch(rule, Level::new(), &cells, &steps) == on_tiles(rule, &cells, &steps));
    }
}

#[test]
fn the_r_pentomino_loses_six_gliders_and_stays_on_a_small_board() {
    let pattern: crate::Pattern = "b2o$2o$bo!".parse().unwrap();
    let mut yard = SmallEngine::new(logics(conway()), pattern.cells().unwrap()).unwrap();
    yard.step(20_000).unwrap();
    assert!(matches!(&yard, SmallEngine::Small(small) if small.ships.len() == 6));
    assert_eq!(yard.population(), 116);
}
