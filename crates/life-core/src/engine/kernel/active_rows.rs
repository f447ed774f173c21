//! The kernel for a small board: only the stretches of rows that are changing, end to end.
//!
//! A row of a strip is a `u64` of 56 own cells with a margin of 4 on each side, and a vector is a *block*
//! of four rows in a row. The blocks to run are copied, with their margins and a block above and below,
//! into one column. That is run as a whole, errors creeping in from each joint at a row a generation.
//!
//! The rows above and below are loads one word apart, so it is the *columns* of each 3x3 block that
//! are summed first. The same circuits serve, for the rule with x and y exchanged.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u64x4};
use fearless_simd_macros::simd;

use super::circuit::{Circuit, Row, Scratch};
use super::pass::{Pass, WIDTH, own_columns};

/// The rows of a block.
pub(crate) const BLOCK: usize = 4;

const OWN_COLUMNS: u64 = own_columns(WIDTH);

/// Space for a pass. What it holds between passes means nothing, so a clone is empty.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The first block and the number of blocks of each stretch.
    stretches: Vec<(usize, usize)>,
    column: Vec<u64>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Runs one pass, and gives the change in population.
///
/// `words` is the strips end to end, each `height` rows. `changed` has a bit for each block, set if a
/// cell in its rows or their margins changed in the last pass. None is set near the edge of the board.
/// `trail` gains a bit for each block whose own cells change.
#[simd]
pub(crate) fn advance<S: Simd, C: Circuit>(
    simd: S,
    pass: Pass<C>,
    words: &mut [u64],
    height: usize,
    changed: &mut [u64],
    trail: &mut [u64],
    Workspace { stretches, column }: &mut Workspace,
) -> i64 {
    let masks_a_strip = height / BLOCK / 64;
    let blocks = take_stretches(changed, masks_a_strip, stretches);
    if column.len() < (blocks + 2) * BLOCK {
        column.resize(2 * (blocks + 32) * BLOCK, 0);
    }
    let unaligned = column.as_ptr().align_offset(size_of::<[u64; BLOCK]>()) % BLOCK;
    let column = &mut column[unaligned..][..(blocks + 1) * BLOCK];

    let mut at = 0;
    for &(first, count) in &*stretches {
        let (start, rows) = ((first - 1) * BLOCK, (count + 2) * BLOCK);
        let strip = |start: usize| words[start..][..rows].chunks_exact(BLOCK);
        let sources = strip(start - height).zip(strip(start)).zip(strip(start + height));
        for (((west, own), east), rows) in sources.zip(column[at..][..rows].chunks_exact_mut(BLOCK)) {
            let (west, east) = (u64x4::from_slice(simd, west), u64x4::from_slice(simd, east));
            (west >> WIDTH as u32 | u64x4::from_slice(simd, own) | east << WIDTH as u32).store_slice(rows);
        }
        at += rows;
    }
    for _ in 0..pass.generations {
        generation(simd, pass.circuit, column);
    }

    let (mut at, mut gain) = (BLOCK - pass.generations, u64x4::splat(simd, 0));
    for &(first, count) in &*stretches {
        let results = column[at..][..count * BLOCK].chunks_exact(BLOCK);
        let (mut west, mut own, mut east) = (0, 0, 0);
        for (rows, result) in
            words[first * BLOCK..][..count * BLOCK].chunks_exact_mut(BLOCK).zip(results).rev()
        {
            let (old, new) = (u64x4::from_slice(simd, rows), u64x4::from_slice(simd, result) & OWN_COLUMNS);
            new.store_slice(rows);
            gain += new.count_ones() - old.count_ones();
            // The cells that the neighbours can see are in the first and the last byte of a row.
            let bytes: u8x32<S> = (old ^ new).bitcast();
            let bytes = !bytes.simd_eq(0).to_bitmask() as u32;
            west = west << 1 | u64::from(bytes & 0x0101_0101 != 0);
            own = own << 1 | u64::from(bytes != 0);
            east = east << 1 | u64::from(bytes & 0x8080_8080 != 0);
        }
        changed[first / 64 - masks_a_strip] |= west << (first % 64);
        changed[first / 64] |= own << (first % 64);
        trail[first / 64] |= own << (first % 64);
        changed[first / 64 + masks_a_strip] |= east << (first % 64);
        at += (count + 2) * BLOCK;
    }
    gain.reduce_sum() as i64
}

/// Lists the blocks that can see a change and clears the marks. Gives the length of their column.
#[inline(always)]
fn take_stretches(changed: &mut [u64], masks_a_strip: usize, stretches: &mut Vec<(usize, usize)>) -> usize {
    stretches.clear();
    let (mut blocks, mut above) = (0, 0);
    for index in masks_a_strip..changed.len() - masks_a_strip {
        let mask = std::mem::take(&mut changed[index]);
        if mask | above >> 63 | changed[index + 1] << 63 == 0 {
            above = 0;
            continue;
        }
        let mut wanted = mask | mask << 1 | mask >> 1 | above >> 63 | changed[index + 1] << 63;
        // Running a gap of one block is cheaper than the two blocks at a joint.
        wanted |= wanted << 1 & wanted >> 1;
        while wanted != 0 {
            let first = wanted.trailing_zeros();
            let count = (wanted >> first).trailing_ones() as usize;
            stretches.push((index * 64 + first as usize, count));
            blocks += count + 2;
            wanted &= wanted.wrapping_add(1 << first);
        }
        above = mask;
    }
    blocks
}

/// Runs a column in place, but for its last block. Each row's result is stored one row up.
#[inline(always)]
fn generation<S: Simd, C: Circuit>(simd: S, circuit: C, column: &mut [u64]) {
    let mut scratch = Scratch::new(simd);
    let mut rest = column;
    while rest.len() >= 2 * BLOCK {
        let rows = |from: usize| &rest[from..from + BLOCK];
        let (above, below) = (u64x4::from_slice(simd, rows(0)), u64x4::from_slice(simd, rows(2)));
        let middle = Row::of_three(above, u64x4::from_slice(simd, rows(1)), below);
        let (left, right) = (
            middle.moved(
                #[inline(always)]
                |cells| cells + cells,
            ),
            middle.moved(
                #[inline(always)]
                |cells| cells >> 1,
            ),
        );
        let [next, _] = circuit.next([left, middle, right, right], &mut scratch);
        let (done, after) = rest.split_at_mut(BLOCK);
        next.store_slice(done);
        rest = after;
    }
}

/// One generation of a square of 16 cells a side, with nothing around it.
pub(crate) fn step_square<C: Circuit>(pass: Pass<C>, square: [u16; 16]) -> [u16; 16] {
    #[simd]
    fn step<S: Simd, C: Circuit>(simd: S, circuit: C, column: &mut [u64; 16 + BLOCK]) {
        generation(simd, circuit, column);
    }
    let mut column = [0; 16 + BLOCK];
    column[1..].iter_mut().zip(square).for_each(|(word, row)| *word = row.into());
    dispatch!(pass.level, simd => step(simd, pass.circuit, &mut column));
    std::array::from_fn(|y| column[y] as u16)
}
