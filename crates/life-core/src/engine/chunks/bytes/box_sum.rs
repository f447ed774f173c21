//! The byte kernel's step for Larger than Life rules on a square neighbourhood, such as Bosco's Rule.
//!
//! One loop counts the live cells in each column of the square, as a running sum down the window. A second adds
//! adjacent columns and applies the rule while the sums are still in registers. That takes about a third of the
//! time of the [general method](super::weighted_sum).
//!
//! Sums are bytes that saturate at 255. A square may have more cells than that, provided that the rule treats all
//! sums from 255 up alike.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x32, u8x64};
use fearless_simd_macros::simd;

use super::batch::{BATCH, LANES};
use crate::engine::chunks::kernel::Window;
use crate::rule::transition::{CountSet, WeightedSum};

/// The greatest range, in cells. Each column costs one addition, so wider squares are left to prefix sums.
const MAX_RANGE: i64 = 20;

/// The sums `start..=start + span`.
#[derive(Clone, Copy)]
struct SumRange {
    start: u8,
    span: u8,
}

impl SumRange {
    /// Returns `None` unless `counts` is a single range that saturated sums up to `max_sum` can be tested against.
    fn new(counts: &CountSet, max_sum: i64) -> Option<Self> {
        let counts = counts.within(0..=max_sum);
        let [range] = counts.ranges() else { return None };
        let start = u8::try_from(*range.start()).ok()?;
        let end = if *range.end() == max_sum {
            u8::MAX
        } else {
            u8::try_from(*range.end()).ok().filter(|&end| end < u8::MAX)?
        };
        Some(Self { start, span: end - start })
    }

    #[inline(always)]
    fn contains<S: Simd>(self, sums: u8x64<S>) -> mask8x64<S> {
        (sums - self.start).simd_le(self.span)
    }
}

/// A rule that counts the cells in state 1 in a square, centre included.
#[derive(Clone, Copy)]
pub(super) struct BoxSum {
    /// The side of the square, in cells.
    side: usize,
    birth: SumRange,
    survival: SumRange,
    last_state: u8,
}

impl BoxSum {
    /// Returns `None` unless the rule counts a whole square, with one range of sums each for birth and survival.
    pub(super) fn new(rule: &WeightedSum) -> Option<Self> {
        let conditions = rule.state_one_conditions()?;
        let neighbourhood = &rule.neighbourhood;
        let [range, range_y, _] = neighbourhood.radii();
        let side = 2 * range + 1;
        let is_square = range == range_y
            && neighbourhood.classes() == 1
            && neighbourhood.size() == side * side
            && neighbourhood.of_class(0).iter().all(|&(_, weight)| weight == 1);
        if !is_square || range > MAX_RANGE {
            return None;
        }
        Some(Self {
            side: side as usize,
            birth: SumRange::new(&conditions.birth, side * side)?,
            survival: SumRange::new(&conditions.survival, side * side)?,
            last_state: (conditions.states - 1) as u8,
        })
    }

    /// Fills `next` with the next states of the window's cells, from the first cell inside the halo.
    #[inline(always)]
    pub(super) fn step<S: Simd>(
        self,
        simd: S,
        window: &Window<u8>,
        column_sums: &mut Vec<u8>,
        next: &mut [u8],
    ) {
        let [stride, height, _] = window.size;
        // The last batch reads past the last sum. What it reads there affects only results that are discarded.
        column_sums.resize(column_sums.len().max(height * stride + BATCH), 0);
        sum_columns(simd, &window.units[..height * stride], stride, self.side, column_sums);
        let first_cell = self.side / 2 * (stride + 1);
        apply_rule(simd, self, &window.units[first_cell..], column_sums, next);
    }

    /// The next states as in Generations rules: a cell that is neither born nor survives decays towards state 0.
    #[inline(always)]
    fn next_states<S: Simd>(self, simd: S, states: u8x64<S>, sums: u8x64<S>) -> u8x64<S> {
        let is_dead = states.simd_eq(0);
        let lives = is_dead & self.birth.contains(sums) | states.simd_eq(1) & self.survival.contains(sums);
        let decayed = (is_dead | states.simd_eq(self.last_state)).select(u8x64::splat(simd, 0), states + 1);
        lives.select(u8x64::splat(simd, 1), decayed)
    }
}

/// For each cell with `side - 1` rows below it, counts the live ones among itself and the cells below it in those rows.
#[simd]
fn sum_columns<S: Simd>(simd: S, states: &[u8], stride: usize, side: usize, sums: &mut [u8]) {
    let states = states.as_chunks::<LANES>().0;
    let sums = &mut sums.as_chunks_mut::<LANES>().0[..states.len()];
    let vectors_per_row = stride / LANES;
    let top_to_bottom = (side - 1) * vectors_per_row;
    for column in 0..vectors_per_row {
        let mut sum = u8x32::splat(simd, 0);
        for row in 0..side - 1 {
            sum += is_live(simd, &states[row * vectors_per_row + column]);
        }
        let mut top = column;
        while let Some(bottom) = states.get(top + top_to_bottom) {
            sum += is_live(simd, bottom);
            sum.store_array(&mut sums[top]);
            sum -= is_live(simd, &states[top]);
            top += vectors_per_row;
        }
    }
}

/// 1 for each cell in state 1, and otherwise 0.
#[inline(always)]
fn is_live<S: Simd>(simd: S, states: &[u8; LANES]) -> u8x32<S> {
    let states = u8x32::load_array_ref(simd, states);
    states.simd_eq(1).select(states, u8x32::splat(simd, 0))
}

/// Fills `next` from each cell's state, and from the sums of the columns of its square, which start at the same index.
#[simd]
fn apply_rule<S: Simd>(simd: S, rule: BoxSum, states: &[u8], column_sums: &[u8], next: &mut [u8]) {
    const HALF: usize = BATCH / 2;
    for (index, next) in next.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
        let start = index * BATCH;
        let mut first_sums = u8x64::splat(simd, 0);
        let mut second_sums = first_sums;
        for columns in column_sums[start..][..BATCH + rule.side - 1].windows(BATCH) {
            first_sums = first_sums.saturating_add(u8x64::from_slice(simd, &columns[..HALF]));
            second_sums = second_sums.saturating_add(u8x64::from_slice(simd, &columns[HALF..]));
        }
        let states = &states[start..][..BATCH];
        let first_states = u8x64::from_slice(simd, &states[..HALF]);
        let second_states = u8x64::from_slice(simd, &states[HALF..]);
        rule.next_states(simd, first_states, first_sums).store_slice(&mut next[..HALF]);
        rule.next_states(simd, second_states, second_sums).store_slice(&mut next[HALF..]);
    }
}
