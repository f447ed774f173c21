//! The bit-sliced kernel: a row of a chunk is one word in each of a few planes, and the rule is [gates](super::gates).
//!
//! Plane `p` holds bit `p` of every state. A chunk is as wide as leaves room in a word for both margins, so
//! no bit crosses from word to word while the gates run:
//!
//! ```text
//!   in a chunk:   bit 0 ................ 61         plane 0: rows 0, 1, 2 ... of layer 0, then of layer 1 ...
//!   in a window:  west | bit 1 ....... 62 | east    plane 1: the same                      (with a reach of 1)
//! ```

pub(crate) mod gates;
pub(crate) mod synthesis;

use fearless_simd::Simd;

use super::kernel::{Kernel, Window};
use super::layout::{CopyRegion, Dim3, Region};
use gates::{Program, Registers, STEP, WindowShape};

use crate::cells::{Builder, Word, low_bits};
use crate::geometry::{Box3, Point};
use crate::rule::transition::TransitionSchedule;

pub(crate) struct BitSlicedKernel {
    /// For even generations, and for odd ones if that is another.
    programs: Vec<Program>,
    planes: usize,
    margin: Dim3,
}

impl BitSlicedKernel {
    /// `None` if gates do not suit the law. States take `planes` bits.
    pub(crate) fn new(schedule: &TransitionSchedule, planes: usize) -> Option<Self> {
        let programs = (0..schedule.period())
            .map(|parity| synthesis::program(schedule.at(parity), planes))
            .collect::<Option<_>>()?;
        Some(Self { programs, planes, margin: schedule.radii().map(|reach| reach as usize) })
    }
}

/// The words in one plane of a window.
fn plane_words([_, rows, layers]: Dim3) -> usize {
    (rows * layers).next_multiple_of(STEP)
}

impl Kernel for BitSlicedKernel {
    type Unit = u64;
    type Scratch = Registers;

    fn chunk(&self) -> Dim3 {
        let width = 64 - 2 * self.margin[0];
        if self.margin[2] == 0 { [width, 256 - 2 * self.margin[1], 1] } else { [width, 22, 14] }
    }

    fn units(&self, [_, rows, layers]: Dim3) -> usize {
        self.planes * rows * layers
    }

    fn put(&self, chunk: &mut [u64], [_, rows, layers]: Dim3, [x, y, z]: Dim3, plane: u8, bits: u64) {
        chunk[(usize::from(plane) * layers + z) * rows + y] |= bits << x;
    }

    #[inline]
    fn take(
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
        let (first, others) = chunk.split_at(chunk.len() / self.planes);
        let mut total = 0;
        if others.is_empty() {
            first.iter().for_each(|word| total += u64::from(word.count_ones()));
            return total;
        }
        for (row, &word) in first.iter().enumerate() {
            total += u64::from(
                others.chunks_exact(first.len()).fold(word, |any, plane| any | plane[row]).count_ones(),
            );
        }
        total
    }

    fn widened(&self, mut part: Region, on_grid: Dim3) -> Region {
        (part.from[0], part.to[0]) = (0, on_grid[0]);
        part
    }

    #[inline(always)]
    fn open(&self, window: &mut Window<u64>, volume: &Box3) {
        window.clear(volume, |size| self.planes * plane_words(size));
    }

    #[inline(always)]
    fn copy(&self, chunk: &[u64], [_, rows, layers]: Dim3, piece: &CopyRegion, window: &mut Window<u64>) {
        let CopyRegion { from, seen_at, size, .. } = *piece;
        let (words, columns) = (plane_words(window.size), low_bits(size[0] as u64) << seen_at[0]);
        let (right, left) =
            (from[0].saturating_sub(seen_at[0]) as u32, seen_at[0].saturating_sub(from[0]) as u32);
        for plane in 0..self.planes {
            for layer in 0..size[2] {
                let source = &chunk[(plane * layers + from[2] + layer) * rows + from[1]..][..size[1]];
                let target = &mut window.units
                    [plane * words + (seen_at[2] + layer) * window.size[1] + seen_at[1]..][..size[1]];
                let pairs = target.iter_mut().zip(source);
                if right == 0 {
                    pairs.for_each(|(target, source)| *target |= source << left & columns);
                } else {
                    pairs.for_each(|(target, source)| *target |= source >> right & columns);
                }
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        window: &Window<u64>,
        registers: &mut Registers,
        chunk: &mut [u64],
        [_, rows, layers]: Dim3,
        part: Region,
    ) -> Option<Region> {
        let (program, margin) = (&self.programs[window.parity & (self.programs.len() - 1)], self.margin);
        let frame = WindowShape {
            words: plane_words(window.size),
            rows: window.size[1],
            padding: (2 * (margin[2] * window.size[1] + margin[1])).next_multiple_of(STEP),
            first_class: (window.corner.x & 1 | (window.corner.y & 1) << 1) as usize,
        };
        program.run(simd, &window.units, frame, registers);

        let ([width, height, depth], mut changed) = (part.size(), None);
        let own_columns = low_bits(width as u64);
        for (plane, output) in program.outputs(frame, registers).enumerate() {
            for layer in 0..depth {
                let z = part.from[2] + layer;
                let new = &output[(layer + margin[2]) * frame.rows + margin[1]..][..height];
                let old = &mut chunk[(plane * layers + z) * rows + part.from[1]..][..height];
                let own = |word: &u64| word >> margin[0] & own_columns;
                let differs = |(new, old): (&u64, &u64)| own(new) != *old;
                let columns = new.iter().zip(&*old).fold(0, |any, (new, old)| any | own(new) ^ old);
                if columns != 0 {
                    let first = part.from[1] + new.iter().zip(&*old).position(differs).unwrap_or(0);
                    let last = part.from[1] + new.iter().zip(&*old).rposition(differs).unwrap_or(0);
                    Region {
                        from: [columns.trailing_zeros() as usize, first, z],
                        to: [columns.ilog2() as usize + 1, last + 1, z + 1],
                    }
                    .add_to(&mut changed);
                    old.iter_mut().zip(new).for_each(|(old, new)| *old = own(new));
                }
            }
        }
        changed
    }
}
