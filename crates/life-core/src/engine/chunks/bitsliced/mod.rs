//! The bit-sliced kernel: the rule is compiled to logic gates, and each gate handles a whole row in one `u64`.
//!
//! Bit plane `p` holds bit `p` of every cell's state, one word per row. A chunk is narrow enough that a row and its
//! halo on both sides fit in one word, so the gates never carry bits between words. For a rule of range 1:
//!
//! ```text
//!   a row of a chunk:   bits 0 to 61 are cells
//!   a row of a window:  bit 0 is the west halo, bits 1 to 62 are cells, bit 63 is the east halo
//!   order of the words: by plane, then by layer (z), then by row (y)
//! ```
//!
//! [`synthesis`] turns a transition into a network of [`gates`], and [`program`] runs that network.

mod gates;
mod program;
mod synthesis;

use fearless_simd::Simd;
use program::{LANES, Program, Registers, WindowShape};

use super::kernel::{Kernel, Window};
use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::{Builder, Word, low_bits};
use crate::geometry::{Box3, Point};
use crate::rule::transition::TransitionSchedule;

/// The rows in the window of a whole 2D chunk, halo included. A register then takes 2 KiB.
const WINDOW_ROWS_2D: usize = 256;
/// The rows and layers of a 3D chunk. With a halo of 1, a window is 24 by 16 words and a register takes 3 KiB.
const CHUNK_ROWS_3D: usize = 22;
const CHUNK_LAYERS_3D: usize = 14;

pub(crate) struct BitSlicedKernel {
    /// One program, or for an alternating rule one for even generations and one for odd generations.
    programs: Vec<Program>,
    /// The number of bits in a state.
    planes: usize,
    /// The rule's range along each axis, in cells.
    halo: Dim3,
}

impl BitSlicedKernel {
    /// Compiles a rule whose states have `planes` bits. Returns `None` if the rule suits the byte kernel better.
    pub(crate) fn new(schedule: &TransitionSchedule, planes: usize) -> Option<Self> {
        let programs = (0..schedule.period())
            .map(|parity| synthesis::compile(schedule.at(parity), planes))
            .collect::<Option<_>>()?;
        Some(Self { programs, planes, halo: schedule.radii().map(|radius| radius as usize) })
    }
}

/// The number of words in one bit plane of a window, rounded up to whole vectors.
fn words_per_plane([_, rows, layers]: Dim3) -> usize {
    (rows * layers).next_multiple_of(LANES)
}

impl Kernel for BitSlicedKernel {
    type Unit = u64;
    type Scratch = Registers;

    fn preferred_chunk_size(&self) -> Dim3 {
        let [halo_x, halo_y, halo_z] = self.halo;
        let width = u64::BITS as usize - 2 * halo_x;
        if halo_z == 0 {
            [width, WINDOW_ROWS_2D - 2 * halo_y, 1]
        } else {
            [width, CHUNK_ROWS_3D, CHUNK_LAYERS_3D]
        }
    }

    fn unit_count(&self, [_, rows, layers]: Dim3) -> usize {
        self.planes * rows * layers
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
    fn population(&self, chunk: &[u64]) -> u64 {
        let (first_plane, other_planes) = chunk.split_at(chunk.len() / self.planes);
        let mut total = 0;
        if other_planes.is_empty() {
            first_plane.iter().for_each(|word| total += u64::from(word.count_ones()));
            return total;
        }
        for (row, &word) in first_plane.iter().enumerate() {
            let occupied =
                other_planes.chunks_exact(first_plane.len()).fold(word, |any, plane| any | plane[row]);
            total += u64::from(occupied.count_ones());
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
        window.reset(bounds, |size| self.planes * words_per_plane(size));
    }

    #[inline(always)]
    fn copy_to_window(
        &self,
        chunk: &[u64],
        [_, rows, layers]: Dim3,
        copy: &CopyRegion,
        window: &mut Window<u64>,
    ) {
        let CopyRegion { source, target, size: [width, height, depth], .. } = *copy;
        let plane_words = words_per_plane(window.size);
        let column_mask = low_bits(width as u64) << target[0];
        let right_shift = source[0].saturating_sub(target[0]) as u32;
        let left_shift = target[0].saturating_sub(source[0]) as u32;
        for plane in 0..self.planes {
            for layer in 0..depth {
                let source_start = (plane * layers + source[2] + layer) * rows + source[1];
                let target_start = plane * plane_words + (target[2] + layer) * window.size[1] + target[1];
                let source_rows = &chunk[source_start..][..height];
                let pairs = window.units[target_start..][..height].iter_mut().zip(source_rows);
                if right_shift == 0 {
                    pairs.for_each(|(target, source)| *target |= (source << left_shift) & column_mask);
                } else {
                    pairs.for_each(|(target, source)| *target |= (source >> right_shift) & column_mask);
                }
            }
        }
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        window: &Window<u64>,
        registers: &mut Registers,
        chunk: &mut [u64],
        [_, rows, layers]: Dim3,
        region: Region,
    ) -> Option<Region> {
        // There are one or two programs, so the mask is a cheap remainder.
        let program = &self.programs[window.parity & (self.programs.len() - 1)];
        let [halo_x, halo_y, halo_z] = self.halo;
        let shape = WindowShape {
            words: words_per_plane(window.size),
            rows: window.size[1],
            padding: (2 * (halo_z * window.size[1] + halo_y)).next_multiple_of(LANES),
            first_class: ((window.origin.x & 1) | ((window.origin.y & 1) << 1)) as usize,
        };
        program.run(simd, &window.units, shape, registers);

        let [width, height, depth] = region.size();
        let column_mask = low_bits(width as u64);
        let strip_halo = |word: &u64| (word >> halo_x) & column_mask;
        let differs = |(new, old): (&u64, &u64)| strip_halo(new) != *old;
        let mut changed = None;
        for (plane, output) in program.outputs(shape, registers).enumerate() {
            for layer in 0..depth {
                let z = region.start[2] + layer;
                let new = &output[(layer + halo_z) * shape.rows + halo_y..][..height];
                let old = &mut chunk[(plane * layers + z) * rows + region.start[1]..][..height];
                let changed_columns =
                    new.iter().zip(&*old).fold(0, |any, (new, old)| any | (strip_halo(new) ^ old));
                if changed_columns != 0 {
                    let first_row = region.start[1] + new.iter().zip(&*old).position(differs).unwrap_or(0);
                    let last_row = region.start[1] + new.iter().zip(&*old).rposition(differs).unwrap_or(0);
                    let start = [changed_columns.trailing_zeros() as usize, first_row, z];
                    let end = [changed_columns.ilog2() as usize + 1, last_row + 1, z + 1];
                    Region { start, end }.merge_into(&mut changed);
                    old.iter_mut().zip(new).for_each(|(old, new)| *old = strip_halo(new));
                }
            }
        }
        changed
    }
}
