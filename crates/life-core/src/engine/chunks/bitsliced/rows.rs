//! The rows of one bit plane of a window, and the loops over them.

use std::ops::Range;

use fearless_simd::prelude::*;

/// The words in the widest vector. Planes are this many words apart, so a vector may overhang either end.
pub(super) const LANES: usize = 8;

// Sets of parity classes, with one bit for each.
pub(super) const ALL_CLASSES: u8 = 0b1111;
pub(super) const ODD_COLUMNS: u8 = 0b1010;
pub(super) const ODD_ROWS: u8 = 0b1100;

/// A word with bits 0, 2, 4 and so on set.
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// The dimensions of a plane, in which each row is one word and the layers follow one another. The first row is
/// word [`LANES`] of its slice, and as many spare words follow the last vector.
#[derive(Clone)]
pub(super) struct Shape {
    /// The words that hold rows, rounded up to a multiple of [`LANES`].
    pub(super) words: usize,
    /// The rows in one layer.
    pub(super) rows: usize,
    /// The parity class, `x % 2 + 2 * (y % 2)`, of the cell at bit 0 of the first row.
    pub(super) first_class: usize,
    /// The indexes of the words that the next generation needs, in whole vectors.
    pub(super) needed: Range<usize>,
}

impl Shape {
    /// The first two rows of a plane that is 1 for each cell whose parity class has its bit set in `classes`.
    /// Later rows repeat these two.
    #[inline(always)]
    pub(super) fn class_rows(&self, classes: u8) -> [u64; 2] {
        let columns = |class: usize| u64::from((classes >> (class ^ self.first_class)) & 1) * EVEN_BITS;
        [columns(0) | (columns(1) << 1), columns(2) | (columns(3) << 1)]
    }

    /// Any vector of that plane.
    #[inline(always)]
    pub(super) fn class_mask<S: Simd>(&self, simd: S, classes: u8) -> S::u64s {
        let [even, odd] = self.class_rows(classes);
        S::u64s::from_slice(simd, &[even, odd, even, odd, even, odd, even, odd][..S::u64s::LEN])
    }

    /// Stores `next(at)` in the vector that starts at each needed word `at`.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, plane: &mut [u64], mut next: impl FnMut(usize) -> S::u64s) {
        for (index, vector) in plane[self.needed.clone()].chunks_exact_mut(S::u64s::LEN).enumerate() {
            next(self.needed.start + index * S::u64s::LEN).store_slice(vector);
        }
    }
}

/// The vector that starts at word `at`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u64], at: usize) -> S::u64s {
    S::u64s::from_slice(simd, &words[at..at + S::u64s::LEN])
}

/// The vector at word `at`, with the vectors of the rows above and below: `[above, own, below]`.
#[inline(always)]
pub(super) fn load_three<S: Simd>(simd: S, words: &[u64], at: usize) -> [S::u64s; 3] {
    let words = &words[at - 1..at + 1 + S::u64s::LEN];
    [load(simd, words, 0), load(simd, words, 1), load(simd, words, 2)]
}

/// A vector with `columns` in its first `rows` lanes, and 0 in any others.
#[inline(always)]
pub(super) fn first_lanes<S: Simd>(simd: S, columns: u64, rows: usize) -> S::u64s {
    static MASKS: [[u64; LANES]; 2] = [[u64::MAX; LANES], [0; LANES]];
    load(simd, MASKS.as_flattened(), LANES - rows.min(LANES)) & columns
}

/// Copies the `columns` of `height` rows from `new`, shifted right by `halo`, to `old`. Returns the columns that
/// changed, and the rows from the first that did to the last.
#[inline(always)]
pub(super) fn replace<S: Simd>(
    simd: S,
    old: &mut [u64],
    new: &[u64],
    height: usize,
    halo: usize,
    columns: u64,
) -> Option<(u64, Range<usize>)> {
    const BLOCK_ROWS: usize = u64::BITS as usize;
    let lanes = S::u64s::LEN;
    let mut all_changes = S::u64s::splat(simd, 0);
    let mut rows = height..0;
    for top in (0..height).step_by(BLOCK_ROWS) {
        let count = (height - top).min(BLOCK_ROWS);
        let words = top..top + count.next_multiple_of(lanes);
        // Going backwards, the one vector that may be partial comes first.
        let mut mask = first_lanes(simd, columns, count + lanes - words.len());
        let mut unchanged_rows = u64::MAX;
        for (old, new) in old[words.clone()].chunks_exact_mut(lanes).zip(new[words].chunks_exact(lanes)).rev()
        {
            let before = S::u64s::from_slice(simd, old);
            let changes = (S::u64s::from_slice(simd, new) >> halo as u32 ^ before) & mask;
            (before ^ changes).store_slice(old);
            all_changes |= changes;
            unchanged_rows = unchanged_rows << lanes | changes.simd_eq(0).to_bitmask();
            mask = S::u64s::splat(simd, columns);
        }
        if let Some(last) = (!unchanged_rows).checked_ilog2() {
            rows = rows.start.min(top + unchanged_rows.trailing_ones() as usize)..top + last as usize + 1;
        }
    }
    let changed_columns = all_changes.as_slice().iter().fold(0, |any, lane| any | lane);
    (changed_columns != 0).then_some((changed_columns, rows))
}
