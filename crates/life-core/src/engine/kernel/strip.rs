//! The kernel for dense patterns: one strip of the board from top to bottom, four generations.
//!
//! A strip owns 56 columns. With a margin of 4 on each side a row of it is one `u64`, so no bit
//! crosses from one word to the next until the pass is over. The strip is *folded*: each lane of a
//! vector takes a share of the rows, with four rows of margin above and below. The row below is then
//! always the next vector, and the loop is plain logic with no shuffle in it.
//!
//! ```text
//!                     lane 0   lane 1   lane 2   lane 3        bit 0..4   4..60   60..64
//!   vectors 0..4      -4..0    96..100  196..200 296..300          west |  own  | east
//!   vectors 4..104    0..100   100..200 200..300 300..400
//!   vectors 104..108  100..104 200..204 300..304 400..404       (rows of a board 400 high)
//! ```
//!
//! At rest the margin rows are up to date, and the margin columns hold rubbish.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::circuit::{Circuit, Row, Scratch};
use super::pass::{HALO, Pass, own_columns};
use crate::cells::low_bits;
use crate::rule::Boundary;

/// Where each row of the board is among the words of a strip.
#[derive(Clone)]
pub(crate) struct Fold {
    pub(crate) lanes: usize,
    /// The rows in each lane, margins aside. It is even, since rows are run in pairs.
    pub(crate) depth: usize,
    /// Words that repeat a row whose home is elsewhere, and that home.
    copies: Vec<(usize, usize)>,
    /// Words that are beyond a wall.
    walled: Vec<usize>,
}

impl Fold {
    pub(crate) fn new(height: usize, ends: Boundary, lanes: usize) -> Self {
        let depth = height.div_ceil(lanes).next_multiple_of(2);
        let mut fold = Self { lanes, depth, copies: Vec::new(), walled: Vec::new() };
        for lane in 0..lanes {
            let own_rows = height.saturating_sub(lane * depth).min(depth);
            for vector in (0..HALO).chain(HALO + own_rows..depth + 2 * HALO) {
                let (word, y) = (vector * lanes + lane, (lane * depth + vector) as i64 - HALO as i64);
                if ends == Boundary::Joined || (0..height as i64).contains(&y) {
                    fold.copies.push((word, fold.home(y.rem_euclid(height as i64) as usize)));
                } else {
                    fold.walled.push(word);
                }
            }
        }
        fold
    }

    /// The number of words in a strip.
    pub(crate) fn words(&self) -> usize {
        (self.depth + 2 * HALO) * self.lanes
    }

    /// The word that holds row `y`.
    pub(crate) fn home(&self, y: usize) -> usize {
        (HALO + y % self.depth) * self.lanes + y / self.depth
    }

    /// The words that repeat a row.
    pub(crate) fn copies(&self) -> impl Iterator<Item = usize> {
        self.copies.iter().map(|&(copy, _)| copy)
    }

    pub(crate) fn refresh_margins(&self, strip: &mut [u64]) {
        for &(copy, home) in &self.copies {
            strip[copy] = strip[home];
        }
    }
}

/// A strip as it was before the pass.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) words: &'a [u64],
    pub(crate) width: usize,
}

/// The live cells in these words of a strip. The compiler makes the loop a vector one.
#[simd]
pub(crate) fn population<S: Simd>(_: S, words: &[u64], width: usize) -> u64 {
    words.iter().map(|word| u64::from((word & own_columns(width)).count_ones())).sum()
}

/// Runs the strip `own` into `next`. A side with no strip is a wall.
#[simd]
pub(crate) fn advance<S: Simd, C: Circuit>(
    simd: S,
    pass: Pass<C>,
    fold: &Fold,
    own: Source<'_>,
    [west, east]: [Option<Source<'_>>; 2],
    next: &mut [u64],
) {
    let lanes = S::u64s::LEN;
    let own_bits = own_columns(own.width);
    let west_bits = west.map_or(0, |_| low_bits(HALO as u64));
    let east_bits = east.map_or(0, |_| low_bits(HALO as u64) << (HALO + own.width));
    let beside_wall = west.is_none() || east.is_none();
    let (west, east) = (west.unwrap_or(own), east.unwrap_or(own));
    let (own_words, west_words, east_words) =
        (&own.words[..next.len()], &west.words[..next.len()], &east.words[..next.len()]);

    for done in 0..pass.generations {
        if done == 0 {
            // Fetching margins inside the first generation hides the wait for memory.
            generation(
                simd,
                pass.circuit,
                next,
                #[inline(always)]
                |_, at| {
                    S::u64s::from_slice(simd, &own_words[at..at + lanes]) & own_bits
                        | S::u64s::from_slice(simd, &west_words[at..at + lanes]) >> west.width as u32
                            & west_bits
                        | S::u64s::from_slice(simd, &east_words[at..at + lanes]) << own.width as u32
                            & east_bits
                },
            );
        } else {
            generation(
                simd,
                pass.circuit,
                next,
                #[inline(always)]
                |row, _| S::u64s::from_slice(simd, row),
            );
        }
        for &word in &fold.walled {
            next[word] = 0;
        }
        if beside_wall {
            next.iter_mut().for_each(|word| *word &= west_bits | own_bits | east_bits);
        }
    }
    fold.refresh_margins(next);
}

/// Writes one generation over `strip`, all but its first and last vectors. `fetch` gives the old
/// rows, from the vector about to be overwritten and its offset.
#[inline(always)]
fn generation<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    strip: &mut [u64],
    fetch: impl Fn(&[u64], usize) -> S::u64s,
) {
    let lanes = S::u64s::LEN;
    let (top, rest) = strip.split_at_mut(2 * lanes);
    let (first, mut b_words) = top.split_at_mut(lanes);
    let (mut a, mut b) = (Row::new(fetch(first, 0)), Row::new(fetch(b_words, lanes)));
    let mut scratch = Scratch::new(simd);
    for (index, pair) in rest.chunks_exact_mut(2 * lanes).enumerate() {
        let (c_words, d_words) = pair.split_at_mut(lanes);
        let at = (index + 1) * 2 * lanes;
        let (c, d) = (Row::new(fetch(c_words, at)), Row::new(fetch(d_words, at + lanes)));
        let [next_b, next_c] = circuit.next([a, b, c, d], &mut scratch);
        next_b.store_slice(b_words);
        next_c.store_slice(c_words);
        (a, b, b_words) = (c, d, d_words);
    }
}
