//! The kernel for small boards: advances only the rows that can change, by one [pass](super::pass).
//!
//! The board is stored as vertical strips, one after another. A row of a strip is a `u32`: 24 cells with
//! a halo of 4 on each side. The strips are narrow because a reaction in a soup is about 20 cells across.
//! Four consecutive rows are a *group*, and two groups fill a 256-bit vector. Changes are tracked by group,
//! in a [`GroupSet`].
//!
//! A *segment* is an even number of consecutive groups that can change. All segments are copied into one
//! buffer, each with its halo columns and with one halo group above and below:
//!
//! ```text
//!   | halo | segment 0 | halo | halo | segment 1 | halo | ...
//! ```
//!
//! One loop then advances the whole buffer. Wrong cells spread from where two segments meet, at one row
//! per generation, so they stay within the halo groups.
//!
//! Segments are short, and a loop over one would mispredict its end. The copies in and out therefore each run over
//! one flat list of vectors.
//!
//! The rows above and below are simply loads at an offset of one word, so this kernel sums the *columns*
//! of each 3x3 neighbourhood first, whereas a circuit expects row sums. It therefore runs the circuit of
//! the transposed rule (x and y exchanged).

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x32, u32x8, u32x16, u64x4};
use fearless_simd_macros::simd;

use super::aligned::AlignedVec;
use super::binary_rule::Logic;
use super::circuit::{Circuit, Scratch, with_circuit};
use super::group_set::{GROUPS_PER_MASK, GroupSet};
use super::pass::{HALO, Pass};
use super::table::ShuffleTable;
use crate::engine::simd::dispatch;

/// The number of a strip's own columns.
pub(crate) const STRIP_WIDTH: usize = u32::BITS as usize - 2 * HALO;

/// The bits of a row that hold the strip's own columns.
pub(crate) const OWN_COLUMNS: u32 = ((1 << STRIP_WIDTH) - 1) << HALO;

/// The number of rows in a group, which is also the height of a halo.
pub(crate) const GROUP_ROWS: usize = HALO;

/// The side, in cells, of the square that [`step_square`] advances.
pub(crate) const SQUARE_SIDE: usize = u16::BITS as usize;

/// The rows of a `u32x8`: a pair of groups, or a segment's two halos.
const PAIR_ROWS: usize = 2 * GROUP_ROWS;

/// The rows after the last segment, which a step may read or overwrite. The longest vector has 16 rows.
const TRAILING_ROWS: usize = 16 + 2;

/// Consecutive groups of one strip.
#[derive(Clone, Copy)]
struct Segment {
    /// The index of the first group, counted over all strips.
    first: usize,
    pairs: usize,
}

/// The entries of a list that are written or read at once. Few segments have more pairs.
const LIST_STEP: usize = 16;

/// Allocations that are reused from pass to pass. They carry no state, so a clone is empty.
#[derive(Default)]
pub(crate) struct Workspace {
    segments: Vec<Segment>,
    buffer: AlignedVec<u32>,
    /// For each pair of groups in the buffer, halos included, its first row on the board.
    sources: Vec<u32>,
    /// For each pair of groups in a segment, the index of the pair in the buffer that ends with its first group.
    targets: Vec<u32>,
    /// For each of those pairs, a bit for each of its 32 bytes that the pass has left unchanged.
    unchanged: Vec<u32>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Advances the board by one pass, and returns the change in population.
///
/// - `words` holds the strips, each of `height` rows.
/// - `changed` has each group in which a cell, halo columns included, changed in the previous pass. It
///   is updated for this pass. It may have no group near the edge of the board.
/// - `dirty` gains each group whose own cells change.
#[simd]
pub(crate) fn advance<S: Simd>(
    simd: S,
    pass: Pass<'_>,
    words: &mut [u32],
    height: usize,
    changed: &mut GroupSet,
    dirty: &mut GroupSet,
    workspace: &mut Workspace,
) -> i64 {
    let pairs = take_segments(changed, &mut workspace.segments);
    list_pairs(simd, pairs, workspace);
    let Workspace { segments, buffer, sources, targets, unchanged } = workspace;
    let buffer = buffer.resize_for_overwrite((pairs + segments.len()) * PAIR_ROWS + TRAILING_ROWS);
    let load = |rows: &[u32], start: usize| u32x8::from_slice(simd, &rows[start..start + PAIR_ROWS]);

    for (target, &row) in buffer.chunks_exact_mut(PAIR_ROWS).zip(&sources[..pairs + segments.len()]) {
        let row = row as usize;
        let halos =
            load(words, row - height) >> STRIP_WIDTH as u32 | load(words, row + height) << STRIP_WIDTH as u32;
        (load(words, row) | halos).store_slice(target);
    }
    for done in 0..pass.generations {
        step(simd, pass.logic(done), buffer);
    }

    // Skip the first halo group, which each generation has moved up by one row.
    let results = &buffer[GROUP_ROWS - pass.generations..];
    let mut population_change = u64x4::splat(simd, 0);
    for (&pair, unchanged) in targets[..pairs].iter().zip(&mut *unchanged) {
        let row = sources[pair as usize] as usize + GROUP_ROWS;
        let rows = &mut words[row..row + PAIR_ROWS];
        let old = u32x8::from_slice(simd, rows);
        let new = load(results, pair as usize * PAIR_ROWS) & OWN_COLUMNS;
        new.store_slice(rows);
        population_change += new.bitcast::<u64x4<S>>().count_ones() - old.bitcast::<u64x4<S>>().count_ones();
        *unchanged = old.bitcast::<u8x32<S>>().simd_eq(new.bitcast::<u8x32<S>>()).to_bitmask() as u32;
    }

    let masks_per_strip = height / GROUP_ROWS / GROUPS_PER_MASK;
    let mut at = 0;
    for &Segment { first, pairs } in &*segments {
        let mask = first / GROUPS_PER_MASK;
        let in_segment = u64::MAX >> (GROUPS_PER_MASK - 2 * pairs);
        let [west, own, east] = changed_groups(simd, &unchanged[at..], pairs);
        let placed = |groups: u64| (groups & in_segment) << (first % GROUPS_PER_MASK);
        changed.add(mask - masks_per_strip, placed(west));
        changed.add(mask, placed(own));
        changed.add(mask + masks_per_strip, placed(east));
        dirty.add(mask, placed(own));
        at += pairs;
    }
    population_change.reduce_sum() as i64
}

/// Fills the workspace's lists from its segments, which have so many `pairs` in all.
#[inline(always)]
fn list_pairs<S: Simd>(simd: S, pairs: usize, workspace: &mut Workspace) {
    let Workspace { segments, sources, targets, unchanged, .. } = workspace;
    let length = pairs + segments.len() + LIST_STEP;
    if sources.len() < length {
        for list in [&mut *sources, targets, unchanged] {
            list.resize(4 * length, 0);
        }
    }
    let steps = u32x16::from_fn(simd, |pair| pair as u32);
    let mut listed = 0;
    for (index, &Segment { first, pairs }) in segments.iter().enumerate() {
        // The entries past the end of the segment are overwritten by the next, or never read.
        let mut pair = 0;
        while pair <= pairs {
            let at = listed + pair;
            let rows = steps * PAIR_ROWS as u32 + ((first - 1) * GROUP_ROWS + pair * PAIR_ROWS) as u32;
            rows.store_slice(&mut sources[at + index..at + index + LIST_STEP]);
            (steps + (at + index) as u32).store_slice(&mut targets[at..at + LIST_STEP]);
            pair += LIST_STEP;
        }
        listed += pairs;
    }
}

/// The groups of a segment that changed in the halo of the strip to the west, at all, and in the halo to the east.
/// The bits past its `pairs` are arbitrary.
#[inline(always)]
fn changed_groups<S: Simd>(simd: S, unchanged: &[u32], pairs: usize) -> [u64; 3] {
    // The lowest byte of a row holds the cells in the halo to the west, and the highest those in the halo to the east.
    const BYTES: [u16; 3] = [0x1111, 0xffff, 0x8888];
    let mut groups = [0; 3];
    let mut pair = 0;
    while pair < pairs {
        let unchanged: u16x32<S> = u32x16::from_slice(simd, &unchanged[pair..][..LIST_STEP]).bitcast();
        for side in 0..3 {
            let unchanged_groups = (unchanged & BYTES[side]).simd_eq(BYTES[side]).to_bitmask() as u32;
            groups[side] |= u64::from(!unchanged_groups) << (2 * pair);
        }
        pair += LIST_STEP;
    }
    groups
}

/// Fills `segments` with the changed groups and the groups adjacent to them, and empties `changed`.
/// Returns their number of pairs. No segment spans two masks.
#[inline(always)]
fn take_segments(changed: &mut GroupSet, segments: &mut Vec<Segment>) -> usize {
    segments.clear();
    let mut total_pairs = 0;
    changed.drain_widened(
        #[inline(always)]
        |index, mut active| {
            // Fill gaps of one or two groups, which cost no more than the halos of another segment.
            active |= active << 1 & (active >> 1 | active >> 2) | active << 2 & active >> 1;
            while active != 0 {
                let first_bit = active.trailing_zeros() as usize;
                let pairs = ((active >> first_bit).trailing_ones() as usize).div_ceil(2);
                // An odd number of groups gains one below, or at the end of the mask one above.
                let first = index * GROUPS_PER_MASK + first_bit.min(GROUPS_PER_MASK - 2 * pairs);
                segments.push(Segment { first, pairs });
                total_pairs += pairs;
                // The carry clears the lowest series of set bits.
                active &= active.wrapping_add(1 << first_bit);
            }
        },
    );
    total_pairs
}

/// Advances `buffer`, except its trailing rows, by one generation. The result for each row is stored one
/// row higher, so that no row is overwritten while it is still needed.
#[inline(always)]
fn step<S: Simd>(simd: S, logic: &Logic, buffer: &mut [u32]) {
    match logic {
        Logic::Circuit { transposed, .. } => {
            with_circuit!(transposed, circuit => step_by_circuit(simd, circuit, buffer))
        }
        Logic::Table(table) => step_by_table(simd, table, buffer),
    }
}

/// Replaces each vector of rows by `next([above, rows, below])`, one row higher.
#[inline(always)]
fn step_vectors<S: Simd>(simd: S, buffer: &mut [u32], mut next: impl FnMut([S::u32s; 3]) -> S::u32s) {
    let lanes = S::u32s::LEN;
    let mut rest = buffer;
    while rest.len() > TRAILING_ROWS {
        let above = S::u32s::from_slice(simd, &rest[..lanes]);
        let middle = S::u32s::from_slice(simd, &rest[1..=lanes]);
        let below = S::u32s::from_slice(simd, &rest[2..lanes + 2]);
        let (target, after) = rest.split_at_mut(lanes);
        next([above, middle, below]).store_slice(target);
        rest = after;
    }
}

/// The table reads two rows as one `u64`. They meet at their halos, which are wrong anyway.
#[simd]
fn step_by_table<S: Simd>(simd: S, table: &ShuffleTable, buffer: &mut [u32]) {
    step_vectors(
        simd,
        buffer,
        #[inline(always)]
        |[above, middle, below]| {
            table.next_row(simd, [above.bitcast(), middle.bitcast(), below.bitcast()]).bitcast()
        },
    );
}

#[inline(always)]
fn step_by_circuit<S: Simd, C: Circuit>(simd: S, circuit: C, buffer: &mut [u32]) {
    let mut scratch = Scratch::new(simd);
    step_vectors(
        simd,
        buffer,
        #[inline(always)]
        |rows| circuit.next_transposed(rows, &mut scratch),
    );
}

/// Advances a square of 16x16 cells that is surrounded by dead cells, by the generation of `pass` that
/// follows `done` others.
pub(crate) fn step_square(pass: Pass<'_>, done: usize, square: [u16; SQUARE_SIDE]) -> [u16; SQUARE_SIDE] {
    #[simd]
    fn step_buffer<S: Simd>(simd: S, logic: &Logic, buffer: &mut [u32]) {
        step(simd, logic, buffer);
    }
    let mut buffer = [0; SQUARE_SIDE + TRAILING_ROWS];
    // Start at row 1, because `step` moves every row up by one.
    for (word, row) in buffer[1..].iter_mut().zip(square) {
        *word = row.into();
    }
    dispatch!(pass.level, simd => step_buffer(simd, pass.logic(done), &mut buffer));
    std::array::from_fn(|y| buffer[y] as u16)
}
