//! Compares the small engine with the reference engine, or with the tile engine where a pattern spreads
//! too far for the reference engine.

use proptest::prelude::*;

use super::*;
use crate::engine::simd;
use crate::engine::testing::{
    binary_rule, config, conway, history, levels, reference, rules_with_b0, soup, traffic,
};
use crate::rule::transition::{MooreTable, TransitionSchedule};
use crate::{Grid, Point};

/// Runs the small engine and returns the cells after each step. Also checks its running population count.
fn run_small(rule: MooreTable, level: Level, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    let mut engine = SmallEngine::new(&binary_rule(rule, level), 0, cells).unwrap();
    if let SmallEngine::Board(on_board) = &mut engine {
        on_board.level = level;
    }
    let mut states = Vec::new();
    for &step in steps {
        let cells = history(&mut engine, &[step]).remove(0);
        assert_eq!(engine.population(), cells.population());
        states.push(cells);
    }
    states
}

fn run_tiles(rule: MooreTable, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    history(&mut SmallEngine::on_tiles(&binary_rule(rule, simd::level()), 0, cells).unwrap(), steps)
}

/// Step sizes in generations: a mix of single passes and longer steps.
fn steps(longest: u64) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1_u64..=4, 1..longest], 1..10)
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn agrees_with_the_reference_at_every_simd_level(
        rule in rules_with_b0(),
        (width, height, seed) in (1_u64..130, 1_u64..40, any::<u64>()),
        steps in steps(20),
    ) {
        let cells = soup(width, height, 0.4, seed, Point::new(-70, 9));
        let expected = reference(rule, Grid::Infinite, &cells, &steps);
        for level in levels() {
            prop_assert!(run_small(rule, level, &cells, &steps) == expected, "{level:?}");
        }
    }

    #[test]
    fn soups_that_emit_spaceships_or_explode_agree_with_tiles(rule in rules_with_b0(), seed in any::<u64>(), steps in steps(500)) {
        let cells = soup(16, 16, 0.5, seed, Point::default());
        prop_assert!(run_small(rule, simd::level(), &cells, &steps) == run_tiles(rule, &cells, &steps));
    }

    #[test]
    fn spaceships_are_reinserted_before_they_collide(cells in prop_oneof![traffic(15), traffic(40), traffic(400)], steps in steps(900)) {
        let rule = conway();
        prop_assert!(run_small(rule, simd::level(), &cells, &steps) == run_tiles(rule, &cells, &steps));
    }
}

#[test]
fn a_spaceship_of_an_alternating_rule_is_removed_from_either_parity() {
    // A glider needs neither B8 nor S8, so it survives under both transitions.
    let life = conway();
    let variant = MooreTable::new(2, |index| life.lives(index) || index == 511);
    let schedule = TransitionSchedule::alternating(life.into(), variant.into());
    let rule = BinaryRule::new(&schedule, simd::level()).unwrap();
    let glider: crate::Pattern = "bo$2bo$3o!".parse().unwrap();
    let cells = glider.cells().unwrap();
    for generation in 0..2 {
        let mut engine = SmallEngine::new(&rule, generation, cells).unwrap();
        assert_eq!(history(&mut engine, &[201, 2]), reference(life, Grid::Infinite, cells, &[201, 2]));
        assert!(matches!(&engine, SmallEngine::Board(on_board) if on_board.ships.len() == 1));
    }
}

#[test]
fn the_r_pentomino_emits_six_gliders_and_stays_on_a_small_board() {
    let pattern: crate::Pattern = "b2o$2o$bo!".parse().unwrap();
    let mut engine =
        SmallEngine::new(&binary_rule(conway(), simd::level()), 0, pattern.cells().unwrap()).unwrap();
    engine.step(20_000).unwrap();
    assert!(matches!(&engine, SmallEngine::Board(on_board) if on_board.ships.len() == 6));
    assert_eq!(engine.population(), 116);
}
