//! Checks HashLife against the reference engine, across changes of step and collections.

use proptest::prelude::*;

use super::leaves::{BinaryLeaves, MultistateLeaves};
use super::*;
use crate::engine::reference::Reference;
use crate::engine::testing::{
    binary_rule, config, conway, history, levels, reference, rules_with_b0, soup, soup_for,
};

use crate::{Cells, Grid, Point, Rule};

/// The cells after each step, and the number of collections.
fn run_steps<L: LeafKernel>(
    leaves: L,
    cells: &Cells,
    mut generation: u64,
    log2_steps: &[u32],
    nodes: u64,
) -> (Vec<Cells>, u64) {
    let tree = Quadtree::from_cells(cells).unwrap();
    let mut engine = HashLife::new(leaves, &tree, nodes.saturating_mul(BYTES_PER_NODE), Arc::default());
    let after = log2_steps.iter().map(|&log2_step| {
        assert_eq!(engine.step_pow2(log2_step, generation % 2), Ok(true));
        generation += 1 << log2_step;
        engine.to_quadtree().unwrap().cells().unwrap().clone()
    });
    (after.collect(), engine.collections)
}

fn life_leaves() -> BinaryLeaves {
    let level = levels()[0];
    BinaryLeaves { rule: binary_rule(conway(), level), level }
}

fn steps(log2_steps: &[u32]) -> Vec<u64> {
    log2_steps.iter().map(|log2_step| 1 << log2_step).collect()
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn two_states_agree_with_the_reference_at_every_simd_level(
        rule in rules_with_b0(),
        (width, height, seed) in (1_u64..50, 1_u64..30, any::<u64>()),
        log2_steps in prop::collection::vec(0_u32..5, 1..4),
    ) {
        let cells = soup(width, height, 0.4, seed, Point::new(-17, 9));
        let want = reference(rule, Grid::Infinite, &cells, &steps(&log2_steps));
        for level in levels() {
            let leaves = BinaryLeaves { rule: binary_rule(rule, level), level };
            prop_assert!(run_steps(leaves, &cells, 0, &log2_steps, u64::MAX).0 == want);
        }
    }

    #[test]
    fn other_rules_agree_with_the_reference(
        rule in prop::sample::select(&["345/2/4", "B346/S23P", "B03/S23", "BBM", "Sand", "WireWorld", "LifeSuper", "B2/S34HHistory", "313", "Hodge"]),
        (seed, generation) in (any::<u64>(), 0_u64..2),
        log2_steps in prop::collection::vec(0_u32..4, 1..4),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let cells = soup_for(&rule, 0.4, seed).cropped(&[-5..14, -9..4, 0..1]).unwrap();
        let want = history(&mut Reference::new(&rule, generation, &cells).unwrap(), &steps(&log2_steps));
        prop_assert!(run_steps(MultistateLeaves::new(&rule), &cells, generation, &log2_steps, u64::MAX).0 == want);
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn collecting_in_the_middle_of_a_step_changes_nothing(seed in any::<u64>(), nodes in 450_u64..600) {
        let cells = soup(40, 40, 0.4, seed, Point::default());
        let log2_steps = [8, 0, 7];
        let (got, collections) = run_steps(life_leaves(), &cells, 0, &log2_steps, nodes);
        // With more collections than steps, some came in the middle of a step.
        prop_assume!(collections > 3);
        prop_assert!(got == reference(conway(), Grid::Infinite, &cells, &steps(&log2_steps)));
    }
}

#[test]
fn a_step_that_is_stopped_or_has_no_room_leaves_the_pattern_as_it_was() {
    let cells = soup(200, 200, 0.4, 1, Point::default());
    let tree = Quadtree::from_cells(&cells).unwrap();
    for (memory, stop, want) in [(u64::MAX, true, Ok(false)), (10_000, false, Err(LimitError::Memory))] {
        let mut engine = HashLife::new(life_leaves(), &tree, memory, Arc::new(AtomicBool::new(stop)));
        assert_eq!((engine.step_pow2(6, 0), engine.to_quadtree().unwrap().cells()), (want, Ok(&cells)));
    }
}

#[test]
fn a_step_that_was_stopped_can_be_taken_again() {
    let cells = soup(40, 40, 0.4, 1, Point::default());
    let stop = Arc::new(AtomicBool::new(true));
    let leaves = life_leaves();
    let mut engine = HashLife::new(leaves, &Quadtree::from_cells(&cells).unwrap(), u64::MAX, stop.clone());
    assert_eq!(engine.step_pow2(5, 0), Ok(false));
    stop.store(false, Ordering::Relaxed);
    assert_eq!(engine.step_pow2(5, 0), Ok(true));
    assert_eq!(
        engine.to_quadtree().unwrap().cells(),
        Ok(&reference(conway(), Grid::Infinite, &cells, &[32])[0])
    );
}

#[test]
fn collecting_among_large_batches_changes_nothing() {
    let cells = soup(300, 300, 0.4, 1, Point::default());
    let log2_steps = [8, 0, 8];
    let run = |nodes| run_steps(life_leaves(), &cells, 0, &log2_steps, nodes);
    let (got, collections) = run(10_000);
    assert!(collections > 3 && got == run(u64::MAX).0, "{collections} collections");
}
