//! One transition as a function from a bit plane to the next, by the fastest method that its neighbourhood allows.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::counting::CountingRule;
use super::program::{Program, Registers};
use super::rows::{Shape, load_three};
use super::synthesis;
use crate::engine::kernel::binary_rule::Logic;
use crate::engine::kernel::circuit::{Circuit, Scratch, with_circuit};
use crate::engine::kernel::table::Shuffle;
use crate::engine::simd;
use crate::rule::transition::{MooreTable, Transition};

/// If a rule reads no more neighbours than this, its decision tree is faster than a table or a patched circuit.
const MAX_NEIGHBOURS_FOR_DECISION_TREE: u32 = 4;

pub(super) enum Step {
    /// A function of the 3x3 block, computed as for two states. Those circuits give a dead cell for an empty block,
    /// so a rule that does not is stored complemented, and `inversion` is all ones.
    Block {
        logic: Logic,
        inversion: u64,
    },
    Counting(CountingRule),
    /// Any other neighbourhood, and Margolus rules.
    Interpreted(Program),
}

impl Step {
    /// Returns `None` if the transition suits the byte kernel better.
    pub(super) fn new(transition: &Transition, has_walls: bool) -> Option<Self> {
        Some(match transition {
            Transition::MooreTable(table)
                if table.mask().count_ones() <= MAX_NEIGHBOURS_FOR_DECISION_TREE
                    && table.totalistic(MooreTable::VON_NEUMANN).is_none() =>
            {
                Self::Interpreted(synthesis::moore_table(table))
            }
            Transition::MooreTable(table) => {
                let is_inverted = table.lives(0);
                let table = MooreTable::new(2, |index| table.lives(index) != is_inverted);
                let logic = Logic::new(&table, Shuffle::of(simd::level()));
                Self::Block { logic, inversion: if is_inverted { u64::MAX } else { 0 } }
            }
            Transition::WeightedSum(rule) if synthesis::suits_adders(rule) => match CountingRule::new(rule) {
                Some(counting) => Self::Counting(counting),
                None => Self::Interpreted(synthesis::weighted_sum(rule)?),
            },
            Transition::Margolus(margolus) => Self::Interpreted(synthesis::margolus(margolus, has_walls)),
            Transition::WeightedSum(_) | Transition::Cyclic(_) | Transition::MultistateTable(_) => {
                return None;
            }
        })
    }

    /// Sets `next` to the cells that meet the birth or the survival condition, given the `cells` in state 1.
    /// Under a Margolus rule both are the low bit of the state, and `walls` has the cells in higher states.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &self,
        simd: S,
        shape: &Shape,
        [cells, walls]: [&[u64]; 2],
        next: &mut [u64],
        registers: &mut Registers,
    ) {
        match self {
            Self::Block { logic, inversion } => step_block(simd, logic, *inversion, shape, cells, next),
            Self::Counting(rule) => rule.step(simd, shape, cells, next),
            Self::Interpreted(program) => program.run(simd, shape, [cells, walls], next, registers),
        }
    }
}

#[simd]
fn step_block<S: Simd>(
    simd: S,
    logic: &Logic,
    inversion: u64,
    shape: &Shape,
    cells: &[u64],
    next: &mut [u64],
) {
    match logic {
        Logic::Circuit { transposed, .. } => with_circuit!(transposed, circuit => {
            let mut scratch = Scratch::new(simd);
            shape.fill::<S>(
                next,
                #[inline(always)]
                |at| circuit.next_transposed(load_three(simd, cells, at), &mut scratch) ^ inversion,
            );
        }),
        Logic::Table(table) => shape.fill::<S>(
            next,
            #[inline(always)]
            |at| table.next_row(simd, load_three(simd, cells, at)) ^ inversion,
        ),
    }
}
