//! The kernel for dense patterns: advances one vertical strip of the board by one [pass](super::pass).
//!
//! A strip has 56 columns. With a halo of 4 on each side, a row is one `u64`, so no bit crosses between
//! words during a pass. The rows are divided among the SIMD lanes: each lane has a consecutive range of
//! rows, with four halo rows above and below. The row below is then always in the same lane of the next
//! vector, and the loop needs no shuffles. For a board of 400 rows and four lanes:
//!
//! ```text
//!                     lane 0   lane 1   lane 2   lane 3        bit 0..4   4..60   60..64
//!   vectors 0..4      -4..0    96..100  196..200 296..300          west |  own  | east
//!   vectors 4..104    0..100   100..200 200..300 300..400
//!   vectors 104..108  100..104 200..204 300..304 400..404
//! ```
//!
//! Between passes the halo rows are up to date, and the halo columns hold arbitrary bits.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::binary_rule::Logic;
use super::circuit::{Circuit, Row, Scratch, with_circuit};
use super::pass::{HALO, Pass, own_columns};
use super::table::ShuffleTable;
use crate::cells::low_bits;
use crate::rule::Boundary;

/// Maps the rows of the board to the words of a strip. All strips of a board share one layout.
#[derive(Clone)]
pub(crate) struct StripLayout {
    /// The number of `u64` lanes in a SIMD vector.
    pub(crate) lanes: usize,
    /// The rows in each lane, not counting the halo. Always even, because rows are computed in pairs.
    pub(crate) rows_per_lane: usize,
    /// The index of each word that duplicates a row, followed by the index of the original.
    duplicates: Vec<(usize, usize)>,
    /// The indexes of the words above or below a bounded plane, which are 0 between passes.
    off_grid: Vec<usize>,
}

impl StripLayout {
    pub(crate) fn new(height: usize, boundary: Boundary, lanes: usize) -> Self {
        let rows_per_lane = height.div_ceil(lanes).next_multiple_of(2);
        let mut layout = Self { lanes, rows_per_lane, duplicates: Vec::new(), off_grid: Vec::new() };
        for lane in 0..lanes {
            let first_row = lane * rows_per_lane;
            // The last lanes may have fewer rows than the others. Their unused words extend the halo.
            let own_rows = height.saturating_sub(first_row).min(rows_per_lane);
            for vector in (0..HALO).chain(HALO + own_rows..rows_per_lane + 2 * HALO) {
                let index = vector * lanes + lane;
                let y = (first_row + vector) as i64 - HALO as i64;
                if boundary == Boundary::Periodic || (0..height as i64).contains(&y) {
                    let original = layout.index_of_row(y.rem_euclid(height as i64) as usize);
                    layout.duplicates.push((index, original));
                } else {
                    layout.off_grid.push(index);
                }
            }
        }
        layout
    }

    /// The number of words in a strip, halo rows included.
    pub(crate) fn word_count(&self) -> usize {
        (self.rows_per_lane + 2 * HALO) * self.lanes
    }

    /// The index of the word that holds row `y`.
    pub(crate) fn index_of_row(&self, y: usize) -> usize {
        (HALO + y % self.rows_per_lane) * self.lanes + y / self.rows_per_lane
    }

    /// The row that word `index` holds. In the halo it may be above or below the board.
    pub(crate) fn row_at(&self, index: usize) -> i64 {
        (index % self.lanes * self.rows_per_lane + index / self.lanes) as i64 - HALO as i64
    }

    /// The indexes of the words above or below a bounded plane.
    pub(crate) fn off_grid_indexes(&self) -> &[usize] {
        &self.off_grid
    }

    /// The indexes of the halo words that duplicate a row.
    pub(crate) fn duplicate_indexes(&self) -> impl Iterator<Item = usize> {
        self.duplicates.iter().map(|&(duplicate, _)| duplicate)
    }

    /// Copies rows into the halo words that duplicate them.
    pub(crate) fn refresh_halo_rows(&self, strip: &mut [u64]) {
        for &(duplicate, original) in &self.duplicates {
            strip[duplicate] = strip[original];
        }
    }
}

/// A read-only view of one strip.
#[derive(Clone, Copy)]
pub(crate) struct StripView<'a> {
    pub(crate) words: &'a [u64],
    /// The number of columns. Strips at the east edge of a bounded grid may be narrower than the others.
    pub(crate) width: usize,
}

/// Counts the live cells in the own columns of `words`. The compiler vectorises the loop.
#[simd]
pub(crate) fn population<S: Simd>(_: S, words: &[u64], width: usize) -> u64 {
    words.iter().map(|word| u64::from((word & own_columns(width)).count_ones())).sum()
}

/// What lies beyond the edges of a board that does not wrap around.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outside {
    /// Cells that are always dead.
    Dead,
    /// The cells that the caller has written to the halo, which evolve like any others.
    Halo,
}

/// Advances the strip `own` by one pass and writes the result to `next`.
/// `west` or `east` is `None` where the strip is at the edge of a board that does not wrap around.
#[simd]
pub(crate) fn advance<S: Simd>(
    simd: S,
    pass: Pass<'_>,
    layout: &StripLayout,
    outside: Outside,
    own: StripView<'_>,
    [west, east]: [Option<StripView<'_>>; 2],
    next: &mut [u64],
) {
    let source = Source::new(own, west, east, outside, next.len());
    let is_at_edge = west.is_none() || east.is_none();
    for done in 0..pass.generations {
        match pass.logic(done) {
            // Loading the halo columns during the first generation hides the memory latency.
            Logic::Circuit { circuit, .. } if done == 0 => with_circuit!(circuit, circuit => {
                step(simd, circuit, next, #[inline(always)] |_, at| source.load(simd, at))
            }),
            Logic::Circuit { circuit, .. } => with_circuit!(circuit, circuit => {
                step(simd, circuit, next, #[inline(always)] |rows, _| S::u64s::from_slice(simd, rows))
            }),
            Logic::Table(table) => {
                if done == 0 {
                    source.copy_to(simd, next);
                }
                step_by_table(simd, table, next);
            }
        }
        if outside == Outside::Dead || done + 1 == pass.generations {
            for &index in &layout.off_grid {
                next[index] = 0;
            }
        }
        if outside == Outside::Dead && is_at_edge {
            next.iter_mut().for_each(|word| *word &= source.west_bits | source.own_bits | source.east_bits);
        }
    }
    layout.refresh_halo_rows(next);
}

/// A strip and its two neighbours, and the bits of a row that each of them supplies.
#[derive(Clone, Copy)]
struct Source<'a> {
    own: StripView<'a>,
    west: StripView<'a>,
    east: StripView<'a>,
    own_bits: u64,
    west_bits: u64,
    east_bits: u64,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(
        own: StripView<'a>,
        west: Option<StripView<'a>>,
        east: Option<StripView<'a>>,
        outside: Outside,
        word_count: usize,
    ) -> Self {
        let west_bits = west.map_or(0, |_| low_bits(HALO as u64));
        let east_bits = east.map_or(0, |_| low_bits(HALO as u64) << (HALO + own.width));
        let own_bits = match outside {
            Outside::Dead => own_columns(own.width),
            Outside::Halo => !(west_bits | east_bits),
        };
        // Slices of one known length need fewer bounds checks.
        let view = |strip: StripView<'a>| StripView { words: &strip.words[..word_count], ..strip };
        // A missing neighbour has an empty mask, so any strip can be read in its place.
        let west = view(west.unwrap_or(own));
        let east = view(east.unwrap_or(own));
        Self { own: view(own), west, east, own_bits, west_bits, east_bits }
    }

    /// The vector of rows that starts at word `at`, with its halo columns.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> S::u64s {
        let words = at..at + S::u64s::LEN;
        let own_rows = S::u64s::from_slice(simd, &self.own.words[words.clone()]);
        let west_rows = S::u64s::from_slice(simd, &self.west.words[words.clone()]);
        let east_rows = S::u64s::from_slice(simd, &self.east.words[words]);
        let west_halo = west_rows >> self.west.width as u32 & self.west_bits;
        let east_halo = east_rows << self.own.width as u32 & self.east_bits;
        own_rows & self.own_bits | west_halo | east_halo
    }

    #[inline(always)]
    fn copy_to<S: Simd>(&self, simd: S, strip: &mut [u64]) {
        for (index, rows) in strip.chunks_exact_mut(S::u64s::LEN).enumerate() {
            self.load(simd, index * S::u64s::LEN).store_slice(rows);
        }
    }
}

/// Overwrites `strip`, except its first and last vectors, with the next generation.
#[simd]
fn step_by_table<S: Simd>(simd: S, table: &ShuffleTable, strip: &mut [u64]) {
    let lanes = S::u64s::LEN;
    let (first_pair, rest) = strip.split_at_mut(2 * lanes);
    let (a_words, mut b_words) = first_pair.split_at_mut(lanes);
    let mut a = S::u64s::from_slice(simd, a_words);
    for pair in rest.chunks_exact_mut(2 * lanes) {
        let (c_words, d_words) = pair.split_at_mut(lanes);
        let b = S::u64s::from_slice(simd, b_words);
        let c = S::u64s::from_slice(simd, c_words);
        let d = S::u64s::from_slice(simd, d_words);
        let [next_b, next_c] = table.next_pair(simd, [a, b, c, d]);
        next_b.store_slice(b_words);
        next_c.store_slice(c_words);
        a = c;
        b_words = d_words;
    }
}

/// Does the same as [`step_by_table`] with a circuit.
///
/// `load` supplies one vector of the current generation. Its arguments are the words of `strip` that
/// are about to be overwritten and their offset.
#[inline(always)]
fn step<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    strip: &mut [u64],
    load: impl Fn(&[u64], usize) -> S::u64s,
) {
    let lanes = S::u64s::LEN;
    let (first_pair, rest) = strip.split_at_mut(2 * lanes);
    let (a_words, mut b_words) = first_pair.split_at_mut(lanes);
    // `a`, `b`, `c` and `d` are four consecutive rows. Each iteration moves them down by two.
    let mut a = Row::new(load(a_words, 0));
    let mut b = Row::new(load(b_words, lanes));
    let mut scratch = Scratch::new(simd);
    for (index, pair) in rest.chunks_exact_mut(2 * lanes).enumerate() {
        let (c_words, d_words) = pair.split_at_mut(lanes);
        let at = (index + 1) * 2 * lanes;
        let c = Row::new(load(c_words, at));
        let d = Row::new(load(d_words, at + lanes));
        let [next_b, next_c] = circuit.next([a, b, c, d], &mut scratch);
        next_b.store_slice(b_words);
        next_c.store_slice(c_words);
        a = c;
        b = d;
        b_words = d_words;
    }
}
