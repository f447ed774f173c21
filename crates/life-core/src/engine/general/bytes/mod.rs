//! The byte kernel: each cell is one byte that holds its state, stored row after row.
//!
//! Every step is a plain loop that the compiler turns into SIMD code. To make those loops long, a window is treated
//! as one flat array, from the first cell to update to the last. The halo cells at the ends of the rows in between
//! are computed too, and their results are discarded.

mod batch;
mod cyclic;
mod prefix_sums;
mod weighted_sum;

use batch::{BATCH, LANES, Sum};
use fearless_simd::Simd;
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
    /// For each column of the region, a byte that is not 0 if any cell in that column changed.
    changed_columns: Vec<u8>,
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
                    CompiledTransition::WeightedSum(Box::new(CompiledSum::new(rule.with_centre_counted())))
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
    fn population(&self, chunk: &[u8]) -> u64 {
        let mut total = 0;
        for group in chunk.chunks(POPULATION_GROUP) {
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
    fn copy_to_window(
        &self,
        chunk: &[u8],
        [chunk_width, ..]: Dim3,
        copy: &CopyRegion,
        window: &mut Window<u8>,
    ) {
        let CopyRegion { source, target, size: [width, height, _], .. } = *copy;
        for row in 0..height {
            let source_row = &chunk[(source[1] + row) * chunk_width + source[0]..][..width];
            let target_row = &mut window.units[(target[1] + row) * window.size[0] + target[0]..][..width];
            // A row of a halo is often too short to be worth a call to `memcpy`.
            match width {
                1 => target_row[0] = source_row[0],
                // Two copies of four bytes, which may overlap.
                4..=8 => {
                    target_row[..4].copy_from_slice(&source_row[..4]);
                    target_row[width - 4..][..4].copy_from_slice(&source_row[width - 4..][..4]);
                }
                _ => target_row.copy_from_slice(source_row),
            }
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        _: S,
        window: &Window<u8>,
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
        match transition {
            CompiledTransition::WeightedSum(rule) => {
                rule.step(window, indices, &mut scratch.sums, &mut scratch.next)
            }
            CompiledTransition::MultistateTable(cache) => scratch
                .next
                .iter_mut()
                .zip(indices)
                .for_each(|(next, index)| *next = cache.next(&window.units, index, stride)),
            CompiledTransition::Cyclic(rule) => cyclic::step::<T>(rule, window, indices, &mut scratch.next),
        }
        scratch.write_back(stride, chunk, chunk_width, region)
    }
}

impl<T> Scratch<T> {
    /// Copies `self.next`, whose rows are `stride` long, to a region of a chunk. Returns the bounding box of the
    /// cells that changed.
    #[inline(always)]
    fn write_back(
        &mut self,
        stride: usize,
        chunk: &mut [u8],
        chunk_width: usize,
        region: Region,
    ) -> Option<Region> {
        let [width, ..] = region.size();
        self.changed_columns.clear();
        self.changed_columns.resize(width, 0);
        let mut changed_rows = None;
        for (y, new_row) in (region.start[1]..region.end[1]).zip(self.next.chunks(stride)) {
            let old_row = &mut chunk[y * chunk_width + region.start[0]..][..width];
            let mut row_changes = 0;
            for ((old, &new), column_changes) in
                old_row.iter_mut().zip(new_row).zip(&mut self.changed_columns)
            {
                let difference = *old ^ new;
                row_changes |= difference;
                *column_changes |= difference;
                *old = new;
            }
            if row_changes != 0 {
                changed_rows.get_or_insert(y..y).end = y + 1;
            }
        }
        let rows = changed_rows?;
        let left = region.start[0] + self.changed_columns.iter().position(|&changes| changes != 0)?;
        let right = region.start[0] + self.changed_columns.iter().rposition(|&changes| changes != 0)?;
        Some(Region { start: [left, rows.start, 0], end: [right + 1, rows.end, 1] })
    }
}
