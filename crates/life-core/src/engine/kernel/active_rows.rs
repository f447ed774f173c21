//! The kernel for small boards: advances only the rows that can change, by one [pass](super::pass).
//!
//! The board is stored as vertical strips, one after another. A row of a strip is a `u64`: 56 cells with
//! a halo of 4 on each side. Four consecutive rows are a *group*, which fills one SIMD vector. Changes
//! are tracked in *masks*: `u64`s with one bit for each of 64 consecutive groups.
//!
//! A *segment* is a series of consecutive groups that can change. All segments are copied into one
//! buffer, each with its halo columns and with one halo group above and below:
//!
//! ```text
//!   | halo | segment 0 | halo | halo | segment 1 | halo | ...
//! ```
//!
//! One loop then advances the whole buffer. Wrong cells spread from where two segments meet, at one row
//! per generation, so they stay within the halo groups.
//!
//! The rows above and below are simply loads at an offset of one word, so this kernel sums the *columns*
//! of each 3x3 neighbourhood first, whereas a circuit expects row sums. It therefore runs the circuit of
//! the transposed rule (x and y exchanged).

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};
use fearless_simd_macros::simd;

use super::binary_rule::Logic;
use super::circuit::{Circuit, Row, Scratch, with_circuit};
use super::pass::{Pass, STRIP_WIDTH, own_columns};
use super::table::ShuffleTable;
use crate::engine::simd::dispatch;

/// The number of rows in a group: the lanes of a `u64x4`.
pub(crate) const GROUP_ROWS: usize = 4;

/// The number of groups that one mask covers.
pub(crate) const GROUPS_PER_MASK: usize = u64::BITS as usize;

/// The side, in cells, of the square that [`step_square`] advances.
pub(crate) const SQUARE_SIDE: usize = u16::BITS as usize;

/// The halo groups of a segment: one above and one below.
const HALO_GROUPS: usize = 2;

/// The groups after the last segment, which a step may read or overwrite. The longest vector has two groups.
const TRAILING_GROUPS: usize = 2;

/// Extra groups allocated whenever the buffer grows, so that a small pattern allocates only once.
const SPARE_GROUPS: usize = 32;

const OWN_COLUMNS: u64 = own_columns(STRIP_WIDTH);

/// Given one bit for each of a group's 32 bytes, selects the lowest byte of each row. That byte holds
/// the cells that are in the halo of the strip to the west.
const WEST_BYTES: u32 = 0x0101_0101;

/// Selects the highest byte of each row, whose cells are in the halo of the strip to the east.
const EAST_BYTES: u32 = 0x8080_8080;

/// Consecutive groups of one strip.
#[derive(Clone, Copy)]
struct Segment {
    /// The index of the first group, counted over all strips.
    first: usize,
    groups: usize,
}

/// Allocations that are reused from pass to pass. They carry no state, so a clone is empty.
#[derive(Default)]
pub(crate) struct Workspace {
    segments: Vec<Segment>,
    buffer: Vec<u64>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Advances the board by one pass, and returns the change in population.
///
/// - `words` holds the strips, each of `height` rows.
/// - `changed` marks each group in which a cell, halo columns included, changed in the previous pass. It
///   is updated for this pass. No group near the edge of the board may be marked.
/// - `dirty_rows` gains a mark for each group whose own cells change.
#[simd]
pub(crate) fn advance<S: Simd>(
    simd: S,
    pass: Pass<'_>,
    words: &mut [u64],
    height: usize,
    changed: &mut [u64],
    dirty_rows: &mut [u64],
    Workspace { segments, buffer }: &mut Workspace,
) -> i64 {
    let masks_per_strip = height / GROUP_ROWS / GROUPS_PER_MASK;
    let groups = take_segments(changed, masks_per_strip, segments);
    let buffer = aligned_buffer(buffer, groups);
    gather(simd, words, height, segments, buffer);
    for done in 0..pass.generations {
        step(simd, pass.logic(done), buffer);
    }

    // Copy the results back. Skip the first halo group, which each generation has moved up by one row.
    let mut at = GROUP_ROWS - pass.generations;
    let mut population_change = u64x4::splat(simd, 0);
    for &Segment { first, groups } in &*segments {
        let results = buffer[at..][..groups * GROUP_ROWS].chunks_exact(GROUP_ROWS);
        let targets = words[first * GROUP_ROWS..][..groups * GROUP_ROWS].chunks_exact_mut(GROUP_ROWS);
        // The groups to mark in this strip and in the two adjacent strips.
        let mut west = 0;
        let mut own = 0;
        let mut east = 0;
        for (rows, result) in targets.zip(results).rev() {
            let old = u64x4::from_slice(simd, rows);
            let new = u64x4::from_slice(simd, result) & OWN_COLUMNS;
            new.store_slice(rows);
            population_change += new.count_ones() - old.count_ones();
            let difference: u8x32<S> = (old ^ new).bitcast();
            let changed_bytes = !difference.simd_eq(0).to_bitmask() as u32;
            west = west << 1 | u64::from(changed_bytes & WEST_BYTES != 0);
            own = own << 1 | u64::from(changed_bytes != 0);
            east = east << 1 | u64::from(changed_bytes & EAST_BYTES != 0);
        }
        let mask = first / GROUPS_PER_MASK;
        let shift = first % GROUPS_PER_MASK;
        changed[mask - masks_per_strip] |= west << shift;
        changed[mask] |= own << shift;
        dirty_rows[mask] |= own << shift;
        changed[mask + masks_per_strip] |= east << shift;
        at += (groups + HALO_GROUPS) * GROUP_ROWS;
    }
    population_change.reduce_sum() as i64
}

/// Fills `segments` with the marked groups and the groups adjacent to them, and clears the marks.
/// Returns the number of groups that the buffer must hold. No segment spans two masks.
#[inline(always)]
fn take_segments(changed: &mut [u64], masks_per_strip: usize, segments: &mut Vec<Segment>) -> usize {
    segments.clear();
    let mut total_groups = 0;
    let mut previous_mask = 0;
    for index in masks_per_strip..changed.len() - masks_per_strip {
        let mask = std::mem::take(&mut changed[index]);
        let from_adjacent_masks = previous_mask >> 63 | changed[index + 1] << 63;
        if mask | from_adjacent_masks == 0 {
            previous_mask = 0;
            continue;
        }
        let mut active = mask | mask << 1 | mask >> 1 | from_adjacent_masks;
        // Fill gaps of one group, which cost less than the two halo groups of another segment.
        active |= active << 1 & active >> 1;
        while active != 0 {
            let first_bit = active.trailing_zeros();
            let groups = (active >> first_bit).trailing_ones() as usize;
            segments.push(Segment { first: index * GROUPS_PER_MASK + first_bit as usize, groups });
            total_groups += groups + HALO_GROUPS;
            // The carry clears the lowest series of set bits.
            active &= active.wrapping_add(1 << first_bit);
        }
        previous_mask = mask;
    }
    total_groups
}

/// A vector-aligned slice of `buffer` with space for `groups` groups, and for the trailing groups.
#[inline(always)]
fn aligned_buffer(buffer: &mut Vec<u64>, groups: usize) -> &mut [u64] {
    let length = (groups + TRAILING_GROUPS) * GROUP_ROWS;
    // Alignment skips less than one group.
    if buffer.len() < length + GROUP_ROWS {
        buffer.resize(2 * (groups + SPARE_GROUPS) * GROUP_ROWS, 0);
    }
    let skipped = buffer.as_ptr().align_offset(size_of::<[u64; GROUP_ROWS]>()) % GROUP_ROWS;
    &mut buffer[skipped..][..length]
}

/// Copies the segments, with their halo groups and halo columns, from the board into `buffer`.
#[inline(always)]
fn gather<S: Simd>(simd: S, words: &[u64], height: usize, segments: &[Segment], buffer: &mut [u64]) {
    let mut at = 0;
    for &Segment { first, groups } in segments {
        let start = (first - 1) * GROUP_ROWS;
        let rows = (groups + HALO_GROUPS) * GROUP_ROWS;
        let groups_from = |start: usize| words[start..][..rows].chunks_exact(GROUP_ROWS);
        let sources = groups_from(start - height).zip(groups_from(start)).zip(groups_from(start + height));
        for (((west, own), east), target) in sources.zip(buffer[at..][..rows].chunks_exact_mut(GROUP_ROWS)) {
            let west_halo = u64x4::from_slice(simd, west) >> STRIP_WIDTH as u32;
            let east_halo = u64x4::from_slice(simd, east) << STRIP_WIDTH as u32;
            (west_halo | u64x4::from_slice(simd, own) | east_halo).store_slice(target);
        }
        at += rows;
    }
}

/// Advances `buffer`, except its trailing groups, by one generation. The result for each row is stored one
/// row higher, so that no row is overwritten while it is still needed.
#[inline(always)]
fn step<S: Simd>(simd: S, logic: &Logic, buffer: &mut [u64]) {
    match logic {
        Logic::Circuit { transposed, .. } => {
            with_circuit!(transposed, circuit => step_by_circuit(simd, circuit, buffer))
        }
        Logic::Table(table) => step_by_table(simd, table, buffer),
    }
}

#[simd]
fn step_by_table<S: Simd>(simd: S, table: &ShuffleTable, buffer: &mut [u64]) {
    let lanes = S::u64s::LEN;
    for start in (0..buffer.len() - TRAILING_GROUPS * GROUP_ROWS).step_by(lanes) {
        let rows = &mut buffer[start..][..lanes + 2];
        let above = S::u64s::from_slice(simd, &rows[..lanes]);
        let middle = S::u64s::from_slice(simd, &rows[1..=lanes]);
        let below = S::u64s::from_slice(simd, &rows[2..]);
        table.next_row(simd, [above, middle, below]).store_slice(&mut rows[..lanes]);
    }
}

#[inline(always)]
fn step_by_circuit<S: Simd, C: Circuit>(simd: S, circuit: C, buffer: &mut [u64]) {
    let mut scratch = Scratch::new(simd);
    let mut rest = buffer;
    while rest.len() >= (1 + TRAILING_GROUPS) * GROUP_ROWS {
        let rows = |from: usize| &rest[from..from + GROUP_ROWS];
        let above = u64x4::from_slice(simd, rows(0));
        let below = u64x4::from_slice(simd, rows(2));
        let middle = Row::of_three(above, u64x4::from_slice(simd, rows(1)), below);
        let west = middle.map(
            #[inline(always)]
            |cells| cells + cells,
        );
        let east = middle.map(
            #[inline(always)]
            |cells| cells >> 1,
        );
        // Only the first of the circuit's two results is needed; the compiler removes the second.
        let [next, _] = circuit.next([west, middle, east, east], &mut scratch);
        let (target, after) = rest.split_at_mut(GROUP_ROWS);
        next.store_slice(target);
        rest = after;
    }
}

/// Advances a square of 16x16 cells that is surrounded by dead cells, by the generation of `pass` that
/// follows `done` others.
pub(crate) fn step_square(pass: Pass<'_>, done: usize, square: [u16; SQUARE_SIDE]) -> [u16; SQUARE_SIDE] {
    #[simd]
    fn step_buffer<S: Simd>(simd: S, logic: &Logic, buffer: &mut [u64]) {
        step(simd, logic, buffer);
    }
    let mut buffer = [0; SQUARE_SIDE + TRAILING_GROUPS * GROUP_ROWS];
    // Start at row 1, because `step` moves every row up by one.
    for (word, row) in buffer[1..].iter_mut().zip(square) {
        *word = row.into();
    }
    dispatch!(pass.level, simd => step_buffer(simd, pass.logic(done), &mut buffer));
    std::array::from_fn(|y| buffer[y] as u16)
}
