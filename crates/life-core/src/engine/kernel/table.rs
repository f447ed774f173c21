//! Any two-state 3x3 rule by byte shuffles, at a speed that does not depend on the rule.
//!
//! A *triple* is three adjacent cells of a row, read as a number with the west cell in bit 0. A neighbourhood
//! is three triples. Two of them select one of the table's 64 bytes, and the third selects a bit of that byte.
//! As in a [circuit](super::circuit), four rows `a` to `d` give two rows of output, which share their index:
//!
//! ```text
//!   index  = triple of b | triple of c << 3
//!   next b = bit (triple of a) of upper[index]
//!   next c = bit (triple of d) of lower[index]
//! ```
//!
//! Rows stay packed at one cell per bit, so the table needs no layout of its own. A shuffle looks up one
//! cell for each byte of a vector, and a row takes eight *rounds*: round `k` computes bit `k` of every byte.
//! The first and last cells of a `u64` lack a neighbour, so their results are wrong.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u8x64, u64x8};

use crate::rule::transition::MooreTable;

/// The bytes of a table: one for each pair of triples.
const ENTRIES: usize = 64;

/// The bytes of a table that [`Shuffle::Narrow`] reads at once.
const BLOCK: usize = 16;

const TRIPLE: u8 = 0b111;

type Entries = [u8; ENTRIES];

/// `SELECTORS[k][cells]` has one bit set, whose number is the triple that starts at bit `k` of `cells`.
/// Having one table for each start saves shifting the row in every round.
static SELECTORS: [Entries; 4] = {
    let mut selectors = [[0; ENTRIES]; 4];
    let mut index = 0;
    while index < 4 * ENTRIES {
        let start = index / ENTRIES;
        let cells = index % ENTRIES;
        selectors[start][cells] = 1 << (cells as u8 >> start & TRIPLE);
        index += 1;
    }
    selectors
};

/// The widest byte shuffle of an instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only x86-64 has every width"))]
pub(crate) enum Shuffle {
    /// One instruction reads a table of 64 bytes: AVX-512 and NEON.
    Wide,
    /// One instruction reads a table of 16 bytes: AVX2 and WebAssembly.
    Narrow,
    /// There is none, and a table is read one cell at a time.
    Scalar,
}

impl Shuffle {
    #[inline(always)]
    pub(crate) fn of(level: Level) -> Self {
        match level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            _ if level.as_avx512().is_some() => Self::Wide,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            _ if level.as_sse4_2().is_some() => Self::Narrow,
            #[cfg(target_arch = "aarch64")]
            _ if level.as_neon().is_some() => Self::Wide,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            _ if level.as_wasm_simd128().is_some() => Self::Narrow,
            _ => Self::Scalar,
        }
    }
}

/// A rule's 512 results, in the two orders that the look-up needs.
#[repr(align(64))]
pub(crate) struct ShuffleTable {
    /// Indexed by the cell's own row and the row below it. The row above selects the bit.
    upper: Lookup,
    /// Indexed by the row above the cell and its own row. The row below selects the bit.
    lower: Lookup,
}

/// One table, in the forms for both widths of shuffle.
struct Lookup {
    entries: Entries,
    /// Each entry XOR the one that is a [`BLOCK`] before it.
    differences: Entries,
}

impl Lookup {
    fn new(entries: Entries) -> Self {
        let before = |index: usize| index.checked_sub(BLOCK).map_or(0, |index| entries[index]);
        Self { entries, differences: std::array::from_fn(|index| entries[index] ^ before(index)) }
    }
}

impl ShuffleTable {
    pub(crate) fn new(table: &MooreTable) -> Self {
        // A `MooreTable` has the west cell of a row in the highest bit.
        let lives = |triples: [u8; 3]| {
            table.lives(
                triples.iter().fold(0, |index, triple| index << 3 | usize::from(triple.reverse_bits() >> 5)),
            )
        };
        let mut upper = [0; ENTRIES];
        let mut lower = [0; ENTRIES];
        for index in 0..ENTRIES {
            let b = index as u8 & TRIPLE;
            let c = index as u8 >> 3;
            for outer in 0..=TRIPLE {
                upper[index] |= u8::from(lives([outer, b, c])) << outer;
                lower[index] |= u8::from(lives([b, c, outer])) << outer;
            }
        }
        Self { upper: Lookup::new(upper), lower: Lookup::new(lower) }
    }

    /// The next generation of the middle two of four rows.
    #[inline(always)]
    pub(crate) fn next_pair<S: Simd>(&self, simd: S, [a, b, c, d]: [S::u64s; 4]) -> [S::u64s; 2] {
        look_up(simd, [b, c], [(&self.upper, a), (&self.lower, d)])
    }

    /// Does the same as [`Self::next_pair`] for rows of 512 bits, however long the native vectors are.
    #[inline(always)]
    pub(crate) fn next_wide_pair<S: Simd>(&self, simd: S, [a, b, c, d]: [u64x8<S>; 4]) -> [u64x8<S>; 2] {
        let mut next = [b, c];
        for start in (0..u64x8::<S>::LEN).step_by(S::u64s::LEN) {
            let words = start..start + S::u64s::LEN;
            let a = S::u64s::from_slice(simd, &a.as_slice()[words.clone()]);
            let b = S::u64s::from_slice(simd, &b.as_slice()[words.clone()]);
            let c = S::u64s::from_slice(simd, &c.as_slice()[words.clone()]);
            let d = S::u64s::from_slice(simd, &d.as_slice()[words.clone()]);
            let [next_b, next_c] = self.next_pair(simd, [a, b, c, d]);
            next_b.store_slice(&mut next[0].as_mut_slice()[words.clone()]);
            next_c.store_slice(&mut next[1].as_mut_slice()[words]);
        }
        next
    }

    /// The next generation of the middle one of three rows.
    #[inline(always)]
    pub(crate) fn next_row<S: Simd>(&self, simd: S, [a, b, c]: [S::u64s; 3]) -> S::u64s {
        look_up(simd, [b, c], [(&self.upper, a)])[0]
    }
}

/// One row of results for each of `outputs`: a table that `b` and `c` index, and the row that selects its bits.
#[inline(always)]
fn look_up<S: Simd, const N: usize>(
    simd: S,
    [b, c]: [S::u64s; 2],
    outputs: [(&Lookup, S::u64s); N],
) -> [S::u64s; N] {
    let mut next = [S::u64s::splat(simd, 0); N];
    if Shuffle::of(simd.level()) == Shuffle::Scalar {
        for (next, (Lookup { entries, .. }, outer)) in next.iter_mut().zip(outputs) {
            *next = S::u64s::from_fn(simd, |lane| look_up_word(entries, [b[lane], c[lane]], outer[lane]));
        }
        return next;
    }
    // The compiler does not unroll so long a loop, and the shifts must be constants.
    macro_rules! rounds {
        ($($round:literal)*) => { $(add_round(simd, $round, [b, c], outputs, &mut next);)* };
    }
    rounds!(0 1 2 3 4 5 6 7);
    next
}

/// Sets bit `round` of each byte of `next` where the cell lives.
#[inline(always)]
fn add_round<S: Simd, const N: usize>(
    simd: S,
    round: i32,
    rows: [S::u64s; 2],
    outputs: [(&Lookup, S::u64s); N],
    next: &mut [S::u64s; N],
) {
    let index = indexes::<S>(rows, round);
    let cell = S::u8s::splat(simd, 1 << round);
    for output in 0..N {
        let (lookup, outer) = outputs[output];
        let results = match Shuffle::of(simd.level()) {
            Shuffle::Wide => shuffle_wide(simd, &lookup.entries, index),
            // WebAssembly's shuffle gives 0 for every index outside its quarter, so nothing has to cancel.
            _ if cfg!(target_arch = "wasm32") => shuffle_in_quarters(simd, &lookup.entries, index),
            _ => shuffle_in_quarters(simd, &lookup.differences, index),
        };
        let is_dead = (results & selectors(simd, outer, round)).simd_eq(0);
        let bytes = next[output].to_bytes();
        next[output] = Bytes::from_bytes(bytes + is_dead.select(S::u8s::splat(simd, 0), cell));
    }
}

/// The table index of each byte's cell in one round.
#[inline(always)]
fn indexes<S: Simd>([b, c]: [S::u64s; 2], round: i32) -> S::u8s {
    let west = round - 1;
    move_bit::<S>(b, west, 0) & TRIPLE | move_bit::<S>(c, west, 3) & (TRIPLE << 3)
}

/// Reads [`Lookup::differences`] with four narrow shuffles.
///
/// `pshufb` gives 0 for a negative index, and otherwise ignores the high bits. So the shuffles for the quarters up to
/// the index's own give their entries, which cancel except for the last. That needs no blends, which Intel's
/// processors split into three operations.
#[inline(always)]
fn shuffle_in_quarters<S: Simd>(simd: S, differences: &Entries, indexes: S::u8s) -> S::u8s {
    let mut results = S::u8s::splat(simd, 0);
    for quarter in 0..ENTRIES / BLOCK {
        let start = quarter * BLOCK;
        let entries = S::u8s::block_splat(u8x16::from_slice(simd, &differences[start..start + BLOCK]));
        results ^= entries.swizzle_dyn_within_blocks(indexes - start as u8);
    }
    results
}

/// For each byte's cell in `round`, a byte whose only set bit is numbered by the cell's triple in `row`.
#[inline(always)]
fn selectors<S: Simd>(simd: S, row: S::u64s, round: i32) -> S::u8s {
    // An index of six bits holds four triples, and one of four bits holds two. On NEON the narrow shuffle is faster.
    if S::u8s::LEN == ENTRIES {
        let start = round % 4;
        shuffle_wide(simd, &SELECTORS[start as usize], move_bit::<S>(row, round - 1, start))
    } else {
        let start = round % 2;
        shuffle_narrow(simd, &SELECTORS[start as usize][..BLOCK], move_bit::<S>(row, round - 1, start))
    }
}

/// Shifts `row` so that bit `from` of each byte becomes bit `to`. Bits -1 and 8 are in the adjacent bytes.
#[inline(always)]
fn move_bit<S: Simd>(row: S::u64s, from: i32, to: i32) -> S::u8s {
    let shifted = if from < to { row << (to - from) as u32 } else { row >> (from - to) as u32 };
    shifted.to_bytes()
}

/// Replaces each byte with the entry that its low six bits select.
#[inline(always)]
fn shuffle_wide<S: Simd>(simd: S, entries: &Entries, indexes: S::u8s) -> S::u8s {
    // Where vectors are shorter than the table, the compiler removes the look-ups for the padding.
    let mut padded = [0; ENTRIES];
    (indexes & (ENTRIES as u8 - 1)).store_slice(&mut padded[..S::u8s::LEN]);
    let results = u8x64::from_slice(simd, entries).swizzle_dyn(u8x64::from_slice(simd, &padded));
    S::u8s::from_slice(simd, &results.as_slice()[..S::u8s::LEN])
}

/// Replaces each byte with the one of 16 `entries` that its low four bits select.
#[inline(always)]
fn shuffle_narrow<S: Simd>(simd: S, entries: &[u8], indexes: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, entries))
        .swizzle_dyn_within_blocks(indexes & (BLOCK as u8 - 1))
}

/// The look-up for one word, cell by cell.
#[inline(never)]
fn look_up_word(entries: &Entries, [b, c]: [u64; 2], outer: u64) -> u64 {
    let mut next = 0;
    for west in 0..u64::BITS - 2 {
        let triple = |row: u64| (row >> west) as u8 & TRIPLE;
        let entry = entries[usize::from(triple(b) | triple(c) << 3)];
        next |= u64::from(entry >> triple(outer) & 1) << (west + 1);
    }
    next
}
