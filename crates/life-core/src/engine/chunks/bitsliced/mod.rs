//! The bit-sliced kernel: the rule is a circuit of logic gates, and each gate handles a whole row in one `u64`.
//!
//! Bit plane `p` holds bit `p` of every cell's state, one word per row. A chunk is narrow enough that a row and its
//! halo on both sides fit in one word, so the gates never carry bits between words. For a rule of range 1 on a plane,
//! which runs four generations in a pass:
//!
//! ```text
//!   a row of a chunk:   bits 0 to 55 are cells
//!   a row of a window:  bits 0 to 3 are the west halo, 4 to 59 are cells, 60 to 63 are the east halo
//!   order of the words: by plane, then by layer (z), then by row (y)
//! ```
//!
//! A generation is a [`step`] from the cells in state 1 to those that are born or survive, and then [`decay`] if there
//! are more than two states. The common neighbourhoods have compiled steps: the two-state circuits for the 3x3 block,
//! and [`counting`] for the other tilings. For the rest, [`synthesis`] builds a network of [`gates`], which
//! [`program`] interprets.

mod counting;
mod decay;
mod gates;
mod program;
mod rows;
mod step;
mod synthesis;

use std::mem;

use fearless_simd::prelude::*;
use program::Registers;
use rows::{LANES, Shape, first_lanes};
use step::Step;

use super::kernel::{Kernel, Window};
use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::{Builder, Word, low_bits};
use crate::engine::kernel::aligned::AlignedVec;
use crate::engine::kernel::pass::HALO;
use crate::geometry::{Box3, Point};
use crate::rule::transition::{Transition, TransitionSchedule};

/// The rows in the window of a whole 2D chunk, halo included. A plane then takes 4 KiB.
const WINDOW_ROWS_2D: usize = 512;
/// The same for an interpreted step, whose registers must all fit in the L1 cache.
const INTERPRETED_WINDOW_ROWS: usize = 256;
/// The rows and layers of a 3D chunk, whose window takes 19 KiB.
const CHUNK_ROWS_3D: usize = 64;
const CHUNK_LAYERS_3D: usize = 32;
/// In 3D the halo has two more sides, so a longer pass would waste more than it saves.
const PASS_LENGTH_3D: usize = 2;

pub(crate) struct BitSlicedKernel {
    /// One step, or for an alternating rule one for even generations and one for odd generations.
    steps: Vec<Step>,
    /// The number of bits in a state.
    planes: usize,
    higher_states: HigherStates,
    /// The rule's range along each axis, in cells.
    range: Dim3,
}

/// What the states above 1 mean.
#[derive(Clone, Copy)]
enum HigherStates {
    None,
    Dying {
        last_state: u8,
    },
    /// The fixed cells of a Margolus rule.
    Walls,
}

/// Buffers that are reused from one window to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// Two planes.
    spare: AlignedVec<u64>,
    registers: Registers,
}

impl BitSlicedKernel {
    /// Compiles a rule whose states have `planes` bits. Returns `None` if the rule suits the byte kernel better.
    pub(crate) fn new(schedule: &TransitionSchedule, planes: usize) -> Option<Self> {
        let steps = (0..schedule.period()).map(|parity| Step::new(schedule.at(parity), planes > 1));
        let dying = |states: u16| HigherStates::Dying { last_state: (states - 1) as u8 };
        let higher_states = match schedule.at(0) {
            _ if planes == 1 => HigherStates::None,
            Transition::MooreTable(table) => dying(table.states),
            Transition::WeightedSum(rule) => dying(rule.states()),
            _ => HigherStates::Walls,
        };
        let range = schedule.radii().map(|radius| radius as usize);
        Some(Self { steps: steps.collect::<Option<_>>()?, planes, higher_states, range })
    }

    /// Advances a window by one pass, in place.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        window: &mut Window<u64>,
        Scratch { spare, registers }: &mut Scratch,
    ) {
        let [_, rows, layers] = window.size;
        let stride = plane_stride(window.size);
        let planes = &mut window.units[..self.planes * stride];
        let (mut cells, mut next) = spare.resize_for_overwrite(2 * stride).split_at_mut(stride);
        let mut walls: &[u64] = &[];
        let mut dying_planes: &mut [u64] = &mut [];
        match self.higher_states {
            HigherStates::None => cells = planes,
            HigherStates::Dying { .. } => {
                cells.copy_from_slice(&planes[..stride]);
                for plane in planes.chunks_exact(stride).skip(1) {
                    cells.iter_mut().zip(plane).for_each(|(firing, word)| *firing &= !word);
                }
                dying_planes = planes;
            }
            HigherStates::Walls => {
                let (low_plane, higher_planes) = planes.split_at_mut(stride);
                cells.fill(0);
                for plane in higher_planes.chunks_exact(stride) {
                    cells.iter_mut().zip(plane).for_each(|(wall, word)| *wall |= word);
                }
                walls = &*mem::replace(&mut cells, low_plane);
            }
        }

        let first_class = ((window.origin.x & 1) | ((window.origin.y & 1) << 1)) as usize;
        let mut shape = Shape { words: stride - 2 * LANES, rows, first_class, needed: 0..0 };
        for done in 0..window.generations {
            // Wrong cells spread inwards from both ends of the window, and need not be computed.
            let wrong = (done + 1) * (self.range[2] * rows + self.range[1]);
            shape.needed =
                LANES + wrong / LANES * LANES..LANES + (rows * layers - wrong).next_multiple_of(LANES);
            // There are one or two steps, so the mask is a cheap remainder.
            let step = &self.steps[(window.parity + done) & (self.steps.len() - 1)];
            step.run(simd, &shape, [cells, walls], next, registers);
            if let Some(on_grid) = window.on_grid {
                clear_outside(on_grid, &mut next[LANES..][..rows]);
            }
            if let HigherStates::Dying { last_state } = self.higher_states {
                decay::step(simd, last_state, &shape, dying_planes, next);
            }
            mem::swap(&mut cells, &mut next);
        }
        if dying_planes.is_empty() && window.generations % 2 == 1 {
            // `next` is the window's own plane.
            next[shape.needed.clone()].copy_from_slice(&cells[shape.needed]);
        }
    }
}

/// The distance in words from one bit plane of a window to the next. See [`Shape`].
fn plane_stride([_, rows, layers]: Dim3) -> usize {
    (rows * layers).next_multiple_of(LANES) + 2 * LANES
}

/// Kills the cells that were born beyond a dead edge. A 3D grid has no such edges.
#[inline(always)]
fn clear_outside(Region { start, end }: Region, rows: &mut [u64]) {
    let columns = low_bits(end[0] as u64) & !low_bits(start[0] as u64);
    rows[..start[1]].fill(0);
    rows[start[1]..end[1]].iter_mut().for_each(|row| *row &= columns);
    rows[end[1]..].fill(0);
}

impl Kernel for BitSlicedKernel {
    type Unit = u64;
    type Scratch = Scratch;

    fn max_pass_length(&self) -> usize {
        match self.range {
            [x, y, 0] => (HALO / x.max(y)).max(1),
            _ => PASS_LENGTH_3D,
        }
    }

    fn preferred_chunk_size(&self) -> Dim3 {
        let [halo_x, halo_y, halo_z] = self.range.map(|range| range * self.max_pass_length());
        let width = u64::BITS as usize - 2 * halo_x;
        match self.steps[0] {
            _ if halo_z > 0 => [width, CHUNK_ROWS_3D, CHUNK_LAYERS_3D],
            Step::Interpreted(_) => [width, INTERPRETED_WINDOW_ROWS - 2 * halo_y, 1],
            _ => [width, WINDOW_ROWS_2D - 2 * halo_y, 1],
        }
    }

    /// The last vector of rows may overhang the end.
    fn unit_count(&self, [_, rows, layers]: Dim3) -> usize {
        self.planes * rows * layers + LANES
    }

    fn set_bits(&self, chunk: &mut [u64], [_, rows, layers]: Dim3, [x, y, z]: Dim3, plane: u8, bits: u64) {
        chunk[(usize::from(plane) * layers + z) * rows + y] |= bits << x;
    }

    #[inline]
    fn export_row(
        &self,
        chunk: &[u64],
        [_, rows, layers]: Dim3,
        [y, z]: [usize; 2],
        start: Point,
        cells: &mut Builder,
    ) {
        for plane in 0..self.planes {
            let bits = chunk[(plane * layers + z) * rows + y];
            if bits != 0 {
                cells.put_word(Word { y: start.y, x: start.x, bits, z: start.z as i32, plane: plane as u8 });
            }
        }
    }

    #[inline(always)]
    fn population(&self, chunk: &[u64], [_, rows, layers]: Dim3, Region { start, end }: Region) -> u64 {
        let mut total = 0;
        for z in start[2]..end[2] {
            let words = z * rows + start[1]..z * rows + end[1];
            if self.planes == 1 {
                chunk[words].iter().for_each(|word| total += u64::from(word.count_ones()));
                continue;
            }
            for word in words {
                let occupied =
                    (0..self.planes).fold(0, |any, plane| any | chunk[plane * rows * layers + word]);
                total += u64::from(occupied.count_ones());
            }
        }
        total
    }

    /// A row is one word, so whole rows are always updated.
    fn align_region(&self, mut region: Region, size_on_grid: Dim3) -> Region {
        region.start[0] = 0;
        region.end[0] = size_on_grid[0];
        region
    }

    #[inline(always)]
    fn reset_window(&self, window: &mut Window<u64>, bounds: &Box3) {
        window.reset(bounds, |size| self.planes * plane_stride(size));
    }

    #[inline(always)]
    fn copy_to_window<S: Simd>(
        &self,
        simd: S,
        chunk: &[u64],
        [_, rows, layers]: Dim3,
        copy: &CopyRegion,
        window: &mut Window<u64>,
    ) {
        let CopyRegion { source, target, size: [width, height, depth], .. } = *copy;
        let stride = plane_stride(window.size);
        let units = &mut window.units[..];
        let columns = low_bits(width as u64) << target[0];
        let right_shift = source[0].saturating_sub(target[0]) as u32;
        let left_shift = target[0].saturating_sub(source[0]) as u32;
        let whole_vectors = (height - 1) / S::u64s::LEN * S::u64s::LEN;
        let last_mask = first_lanes(simd, columns, height - whole_vectors);
        for plane in 0..self.planes {
            for layer in 0..depth {
                let from = (plane * layers + source[2] + layer) * rows + source[1];
                let to = plane * stride + LANES + (target[2] + layer) * window.size[1] + target[1];
                let sources = chunk[from..][..whole_vectors + S::u64s::LEN].chunks_exact(S::u64s::LEN);
                let targets = units[to..][..whole_vectors + S::u64s::LEN].chunks_exact_mut(S::u64s::LEN);
                // Going backwards, the one vector that may be partial comes first.
                let mut mask = last_mask;
                for (source, target) in sources.zip(targets).rev() {
                    let rows = S::u64s::from_slice(simd, source);
                    let rows = if right_shift == 0 { rows << left_shift } else { rows >> right_shift };
                    (S::u64s::from_slice(simd, target) | rows & mask).store_slice(target);
                    mask = S::u64s::splat(simd, columns);
                }
            }
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        window: &mut Window<u64>,
        scratch: &mut Scratch,
        chunk: &mut [u64],
        [_, rows, layers]: Dim3,
        region: Region,
    ) -> Option<Region> {
        self.advance(simd, window, scratch);
        let [halo_x, halo_y, halo_z] = self.range.map(|range| range * window.generations);
        let [width, height, depth] = region.size();
        let mut changed = None;
        for (plane, words) in window.units.chunks_exact(plane_stride(window.size)).enumerate() {
            for layer in 0..depth {
                let (top, z) = (region.start[1], region.start[2] + layer);
                let new = &words[LANES + (layer + halo_z) * window.size[1] + halo_y..];
                let old = &mut chunk[(plane * layers + z) * rows + top..];
                if let Some((columns, changed_rows)) =
                    rows::replace(simd, old, new, height, halo_x, low_bits(width as u64))
                {
                    let start = [columns.trailing_zeros() as usize, top + changed_rows.start, z];
                    let end = [columns.ilog2() as usize + 1, top + changed_rows.end, z + 1];
                    Region { start, end }.merge_into(&mut changed);
                }
            }
        }
        changed
    }
}
