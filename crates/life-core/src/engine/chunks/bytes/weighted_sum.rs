//! The byte kernel's step for rules that depend on a weighted sum of neighbours, such as Larger than Life.

use std::ops::Range;

use super::batch::{BATCH, Sum};
use super::prefix_sums::PrefixSumPlan;
use crate::engine::chunks::kernel::Window;
use crate::geometry::Point;
use crate::rule::transition::{BirthSurvival, SumRule, Values, WeightedSum};

/// Up to this many ranges of birth and survival counts are tested by comparison. For more, a table is faster.
const MAX_COMPARED_RANGES: usize = 8;
/// The most entries in a table of sums (64 KiB). A rule with more sums is always tested by comparison.
const MAX_TABLE_LEN: i64 = 1 << 16;

// The flags of a sum. The flag that applies to a cell in state 0 or 1 is its state plus 1.
const BIRTH: u8 = 1;
const SURVIVAL: u8 = 2;

/// A range of biased sums, `start..=start + span`, that has a flag.
#[derive(Clone, Copy)]
struct FlagRange<T> {
    start: T,
    span: T,
    flag: u8,
}

/// A [`WeightedSum`] transition, prepared for the byte kernel.
pub(super) struct CompiledSum<T> {
    rule: WeightedSum,
    /// One plan for all cells or, on triangular and pentagonal tilings, one for each class `x % 2 + 2 * (y % 2)`.
    plans: Vec<PrefixSumPlan>,
    /// Added to every sum, so that no sum is negative.
    bias: i64,
    /// The birth and survival conditions. Empty if `flag_table` holds them.
    flag_ranges: Vec<FlagRange<T>>,
    /// The [`BIRTH`] and [`SURVIVAL`] flags of each biased sum.
    flag_table: Option<Vec<u8>>,
}

/// Buffers that are reused from one window to the next.
#[derive(Default)]
pub(super) struct SumBuffers<T> {
    /// What each cell contributes to a sum before weighting, with zeros as padding at both ends.
    values: Vec<T>,
    /// The biased sum of each cell that is being updated.
    sums: Vec<T>,
    /// The sums under the plan of class 1, 2 or 3, before they are merged into `sums`.
    class_sums: Vec<T>,
    /// Scratch space for [`PrefixSumPlan::sum`].
    column_sums: Vec<T>,
}

impl<T: Sum> CompiledSum<T> {
    pub(super) fn new(rule: WeightedSum) -> Self {
        let plans = (0..rule.neighbourhood.classes())
            .map(|class| PrefixSumPlan::new(&rule.neighbourhood, class))
            .collect();
        let sums = rule.sums();
        let bias = -sums.start();
        let mut flag_ranges = Vec::new();
        let mut flag_table = None;
        if let SumRule::BirthSurvival(BirthSurvival { birth, survival, .. }) = &rule.outcome {
            let range_count = birth.ranges().len() + survival.ranges().len();
            if range_count > MAX_COMPARED_RANGES && sums.end() + bias < MAX_TABLE_LEN {
                let flags = |sum| {
                    (u8::from(birth.contains(sum)) * BIRTH) | (u8::from(survival.contains(sum)) * SURVIVAL)
                };
                flag_table = Some(sums.map(flags).collect());
            } else {
                for (counts, flag) in [(birth, BIRTH), (survival, SURVIVAL)] {
                    let biased = counts.within(sums.clone()).plus(bias);
                    for range in biased.ranges() {
                        let start = T::truncate(*range.start());
                        let span = T::truncate(range.end() - range.start());
                        flag_ranges.push(FlagRange { start, span, flag });
                    }
                }
            }
        }
        Self { rule, plans, bias, flag_ranges, flag_table }
    }

    /// Writes the next states of the window's cells at `indices` to `next`, from index 0.
    #[inline(always)]
    pub(super) fn step(
        &self,
        window: &Window<u8>,
        indices: Range<usize>,
        buffers: &mut SumBuffers<T>,
        next: &mut [u8],
    ) {
        self.compute_sums(window, &indices, buffers);
        let states = &window.units[indices.start..];
        let sums = &buffers.sums[..];
        match &self.rule.outcome {
            SumRule::Table(table) => {
                let entries = &table.entries[..];
                let row_starts = &*table.rows;
                for ((next, &state), sum) in next.iter_mut().zip(states).zip(sums) {
                    // The sums computed for halo cells are meaningless, and may be out of range.
                    let index = row_starts[usize::from(state)] as usize + sum.to_usize();
                    *next = entries.get(index).copied().unwrap_or(0);
                }
            }
            SumRule::BirthSurvival(decay) => {
                self.apply_birth_and_survival(states, sums, (decay.states - 1) as u8, next)
            }
        }
    }

    /// Fills `buffers.sums` with the biased sums of the window's cells at `indices`.
    #[inline(always)]
    fn compute_sums(&self, window: &Window<u8>, indices: &Range<usize>, buffers: &mut SumBuffers<T>) {
        let stride = window.size[0];
        for (class, plan) in self.plans.iter().enumerate() {
            let padding = plan.padding(stride);
            self.load_values(&window.units, padding, &mut buffers.values);
            let padded_indices = indices.start + padding..indices.end + padding;
            let output = if class == 0 { &mut buffers.sums } else { &mut buffers.class_sums };
            let bias = T::truncate(self.bias);
            plan.sum(&mut buffers.values, stride, padded_indices, bias, output, &mut buffers.column_sums);
            if class > 0 {
                let offset = Point::new((indices.start % stride) as i64, (indices.start / stride) as i64);
                copy_class(class, window.origin.plus(offset), stride, &buffers.class_sums, &mut buffers.sums);
            }
        }
    }

    /// Fills `values` with what each state contributes to a sum, between two runs of `padding` zeros.
    #[inline(always)]
    fn load_values(&self, states: &[u8], padding: usize, values: &mut Vec<T>) {
        values.clear();
        values.resize(padding, T::default());
        // Matching outside the loops lets each of the common cases compile to SIMD.
        match &self.rule.values {
            Values::StateOne => values.extend(states.iter().map(|&state| T::from((state == 1).into()))),
            Values::State => values.extend(states.iter().map(|&state| T::from(state))),
            &Values::LowBits(mask) => {
                values.extend(states.iter().map(|&state| T::from((state & mask == 1).into())))
            }
            listed => values.extend(states.iter().map(|&state| T::from(listed.of(state)))),
        }
        values.resize(states.len() + 2 * padding, T::default());
    }

    /// Computes `next` as in Generations rules: a cell that is neither born nor survives decays towards state 0.
    #[inline(always)]
    fn apply_birth_and_survival(&self, states: &[u8], sums: &[T], last_state: u8, next: &mut [u8]) {
        let next_batches = next.as_chunks_mut::<BATCH>().0;
        let state_batches = states.as_chunks::<BATCH>().0;
        let sum_batches = sums.as_chunks::<BATCH>().0;
        for ((next, states), sums) in next_batches.iter_mut().zip(state_batches).zip(sum_batches) {
            let mut flags = [0; BATCH];
            if let Some(table) = &self.flag_table {
                flags
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(flags, sum)| *flags = table.get(sum.to_usize()).copied().unwrap_or(0));
            }
            for &FlagRange { start, span, flag } in &self.flag_ranges {
                flags.iter_mut().zip(sums).for_each(|(flags, sum)| {
                    *flags |= if sum.wrapping_sub(start) <= span { flag } else { 0 }
                });
            }
            // `&` and `|` in place of `&&` and `||` keep this loop free of branches.
            for ((next, &state), flags) in next.iter_mut().zip(states).zip(flags) {
                let successor = state.wrapping_add(1);
                let lives = (state <= 1) & (flags & successor != 0);
                *next = if lives {
                    1
                } else if (state == 0) | (state == last_state) {
                    0
                } else {
                    successor
                };
            }
        }
    }
}

/// Copies the sums of the cells in one class. `first_cell` is the grid position of index 0 in both slices.
#[inline(always)]
fn copy_class<T: Sum>(class: usize, first_cell: Point, stride: usize, source: &[T], target: &mut [T]) {
    let first_column = (first_cell.x as usize ^ class) & 1;
    let first_row = (first_cell.y as usize ^ (class >> 1)) & 1;
    for (target, source) in target.chunks_mut(stride).zip(source.chunks(stride)).skip(first_row).step_by(2) {
        target
            .iter_mut()
            .zip(source)
            .skip(first_column)
            .step_by(2)
            .for_each(|(target, &source)| *target = source);
    }
}
