//! The byte kernel: each cell is one byte that holds its state, stored row after row.
//!
//! Most steps are plain loops that the compiler turns into SIMD code. To make the loops long, a window is treated
//! as one flat array, from the first cell to update to the last. The halo cells at the ends of the rows in between
//! are computed too, and their results are discarded.

mod batch;
mod box_sum;
mod cyclic;
mod prefix_sums;
mod weighted_sum;

use std::hint::select_unpredictable;
use std::mem;

use batch::{BATCH, LANES, Sum};
use box_sum::BoxSum;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use fearless_simd_macros::simd;
use weighted_sum::{CompiledSum, SumBuffers};

use super::kernel::{Kernel, Window};
use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::Builder;
use crate::engine::kernel::transition_cache::TransitionCache;
use crate::geometry::{Box3, Point};
use crate::rule::transition::{Cyclic, Transition, TransitionSchedule};

/// The least width of a chunk for a 1D rule, in cells.
const MIN_CHUNK_WIDTH_1D: usize = 4096;
/// The least width and height of a chunk for a 2D rule, in cells (10 KiB in all).
const MIN_CHUNK_WIDTH_2D: usize = 256;
const MIN_CHUNK_HEIGHT_2D: usize = 40;
/// Live cells are counted in groups of this many, so that each group's count fits in a byte.
const POPULATION_GROUP: usize = 128;

/// The byte kernel. `T` must be wide enough for the rule's [`span_of_sums`].
pub(crate) struct ByteKernel<T> {
    /// One transition, or for an alternating rule one for even generations and one for odd generations.
    transitions: Vec<CompiledTransition<T>>,
    /// The rule's range along each axis, in cells.
    halo: Dim3,
}

enum CompiledTransition<T> {
    BoxSum(BoxSum),
    WeightedSum(Box<CompiledSum<T>>),
    Cyclic(Cyclic),
    MultistateTable(TransitionCache),
}

/// Buffers that are reused from one window to the next.
#[derive(Default)]
pub(crate) struct Scratch<T> {
    sums: SumBuffers<T>,
    /// The next states, from the first cell to update, in rows as long as the window's.
    next: Vec<u8>,
    /// Scratch space for [`BoxSum::step`].
    column_sums: Vec<u8>,
}

/// The difference between the greatest and the least neighbourhood sum that a rule can produce.
pub(crate) fn span_of_sums(schedule: &TransitionSchedule) -> i64 {
    match schedule.at(0) {
        Transition::WeightedSum(rule) => rule.sums().end() - rule.sums().start(),
        other => other.neighbourhood().size(),
    }
}

impl<T: Sum> ByteKernel<T> {
    /// Returns `None` for 3x3 and Margolus rules, which always use the [bit-sliced kernel](super::bitsliced).
    pub(crate) fn new(schedule: &TransitionSchedule) -> Option<Self> {
        let mut transitions = Vec::new();
        for parity in 0..schedule.period() {
            transitions.push(match schedule.at(parity) {
                Transition::WeightedSum(rule) => {
                    let rule = rule.with_centre_counted();
                    match BoxSum::new(&rule) {
                        Some(box_sum) => CompiledTransition::BoxSum(box_sum),
                        None => CompiledTransition::WeightedSum(Box::new(CompiledSum::new(rule))),
                    }
                }
                Transition::Cyclic(rule) => CompiledTransition::Cyclic(rule.clone()),
                Transition::MultistateTable(table) => {
                    CompiledTransition::MultistateTable(TransitionCache::new(table.clone()))
                }
                Transition::MooreTable(_) | Transition::Margolus(_) => return None,
            });
        }
        Some(Self { transitions, halo: schedule.radii().map(|radius| radius as usize) })
    }
}

impl<T: Sum> Kernel for ByteKernel<T> {
    type Unit = u8;
    type Scratch = Scratch<T>;

    /// Bytes take so much longer to compute than to copy that a wider halo would not pay.
    fn max_pass_length(&self) -> usize {
        1
    }

    /// Chunks grow with the rule's range, so that the halo does not dominate a window.
    fn preferred_chunk_size(&self) -> Dim3 {
        match self.halo {
            [halo_x, 0, _] => [(2 * halo_x).max(MIN_CHUNK_WIDTH_1D), 1, 1],
            [halo_x, halo_y, _] => {
                [(4 * halo_x).max(MIN_CHUNK_WIDTH_2D), (4 * halo_y).max(MIN_CHUNK_HEIGHT_2D), 1]
            }
        }
    }

    fn unit_count(&self, [width, height, _]: Dim3) -> usize {
        width * height
    }

    fn set_bits(&self, chunk: &mut [u8], [width, ..]: Dim3, [x, y, _]: Dim3, plane: u8, bits: u64) {
        let row = &mut chunk[y * width + x..][..=bits.ilog2() as usize];
        for (column, state) in row.iter_mut().enumerate() {
            *state |= ((bits >> column) as u8 & 1) << plane;
        }
    }

    fn export_row(
        &self,
        chunk: &[u8],
        [width, ..]: Dim3,
        [y, _]: [usize; 2],
        start: Point,
        cells: &mut Builder,
    ) {
        let row = &chunk[y * width..][..width];
        // Unlike `any`, a fold has no early exit, so it compiles to SIMD.
        if row.iter().fold(0, |any, state| any | state) != 0 {
            cells.put_states(start, row);
        }
    }

    #[inline(always)]
    fn population(&self, chunk: &[u8], [width, ..]: Dim3, Region { start, end }: Region) -> u64 {
        let mut total = 0;
        for group in chunk[start[1] * width..end[1] * width].chunks(POPULATION_GROUP) {
            total +=
                u64::from(group.iter().fold(0_u8, |count, &state| count.wrapping_add((state != 0).into())));
        }
        total
    }

    fn align_region(&self, mut region: Region, size_on_grid: Dim3) -> Region {
        region.start[0] = region.start[0] / LANES * LANES;
        region.end[0] = region.end[0].next_multiple_of(LANES).min(size_on_grid[0]);
        region
    }

    /// Pads each row to whole vectors, and adds [`BATCH`] cells so that the last batch can be read in full.
    fn reset_window(&self, window: &mut Window<u8>, bounds: &Box3) {
        let width = bounds[0].end.abs_diff(bounds[0].start) as usize;
        let mut padded = bounds.clone();
        padded[0].end = bounds[0].start + width.next_multiple_of(LANES) as i64;
        window.reset(&padded, |size| self.unit_count(size) + BATCH);
    }

    #[inline(always)]
    fn copy_to_window<S: Simd>(
        &self,
        _: S,
        chunk: &[u8],
        [chunk_width, ..]: Dim3,
        copy: &CopyRegion,
        window: &mut Window<u8>,
    ) {
        let CopyRegion { source, target, size: [width, height, _], .. } = *copy;
        let stride = window.size[0];
        let source = &chunk[source[1] * chunk_width + source[0]..];
        let target = &mut window.units[target[1] * stride + target[0]..];
        let strides = [chunk_width, stride];
        // Rows are too short to be worth a call to `memcpy` each.
        match width {
            ..4 => copy_rows::<1>(source, target, strides, width, height),
            4..LANES => copy_rows::<4>(source, target, strides, width, height),
            _ if height == 1 => target[..width].copy_from_slice(&source[..width]),
            _ => copy_rows::<LANES>(source, target, strides, width, height),
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        window: &mut Window<u8>,
        scratch: &mut Scratch<T>,
        chunk: &mut [u8],
        [chunk_width, ..]: Dim3,
        region: Region,
    ) -> Option<Region> {
        // There are one or two transitions, so the mask is a cheap remainder.
        let transition = &self.transitions[window.parity & (self.transitions.len() - 1)];
        let [width, height, _] = region.size();
        let stride = window.size[0];
        let first = self.halo[1] * stride + self.halo[0];
        let indices = first..first + (height - 1) * stride + width;
        scratch.next.resize(indices.len().next_multiple_of(BATCH), 0);
        let states = &window.units[..];
        match transition {
            CompiledTransition::BoxSum(rule) => {
                rule.step(simd, window, &mut scratch.column_sums, &mut scratch.next)
            }
            CompiledTransition::WeightedSum(rule) => {
                rule.step(window, indices, &mut scratch.sums, &mut scratch.next)
            }
            CompiledTransition::MultistateTable(cache) => scratch
                .next
                .iter_mut()
                .zip(indices)
                .for_each(|(next, index)| *next = cache.next(states, index, stride)),
            CompiledTransition::Cyclic(rule) => cyclic::step::<T>(rule, window, indices, &mut scratch.next),
        }
        write_back(simd, &scratch.next, stride, chunk, chunk_width, region)
    }
}

/// Copies a box of cells between arrays whose rows are `source_stride` and `target_stride` long. It is copied in
/// columns of `N` cells, which must be at most `width`. The last column may overlap the one before.
#[inline(always)]
fn copy_rows<const N: usize>(
    source: &[u8],
    target: &mut [u8],
    [source_stride, target_stride]: [usize; 2],
    width: usize,
    height: usize,
) {
    for column in 0..width.div_ceil(N) {
        let x = (column * N).min(width - N);
        for y in 0..height {
            let from = y * source_stride + x;
            let to = y * target_stride + x;
            target[to..to + N].copy_from_slice(&source[from..from + N]);
        }
    }
}

/// Copies `next`, whose rows are `stride` long, to a region of a chunk. Returns the bounding box of the cells
/// that changed.
#[simd]
fn write_back<S: Simd>(
    simd: S,
    next: &[u8],
    stride: usize,
    chunk: &mut [u8],
    chunk_width: usize,
    region: Region,
) -> Option<Region> {
    let [left, top, _] = region.start;
    let [width, height, _] = region.size();
    let mut changed = None;
    for x in (0..width).step_by(LANES) {
        let length = LANES.min(width - x);
        let mut changed_columns = 0;
        let mut first_row = height;
        let mut last_row = 0;
        for y in 0..height {
            let from = y * stride + x;
            let to = (top + y) * chunk_width + left + x;
            let changes = replace_cells(simd, &mut chunk[to..to + length], &next[from..from + length]);
            changed_columns |= changes;
            first_row = first_row.min(select_unpredictable(changes != 0, y, height));
            last_row = select_unpredictable(changes != 0, y, last_row);
        }
        if changed_columns != 0 {
            let start = [left + x + changed_columns.trailing_zeros() as usize, top + first_row, 0];
            let end = [left + x + changed_columns.ilog2() as usize + 1, top + last_row + 1, 1];
            Region { start, end }.merge_into(&mut changed);
        }
    }
    changed
}

/// Overwrites at most [`LANES`] cells, and returns a bit for each one that changed.
#[inline(always)]
fn replace_cells<S: Simd>(simd: S, old: &mut [u8], new: &[u8]) -> u32 {
    if new.len() == LANES {
        let new = u8x32::from_slice(simd, new);
        let changes = !new.simd_eq(u8x32::from_slice(simd, old)).to_bitmask() as u32;
        new.store_slice(old);
        return changes;
    }
    let mut changes = 0;
    for (index, old) in old.iter_mut().enumerate() {
        changes |= u32::from(mem::replace(old, new[index]) != new[index]) << index;
    }
    changes
}
