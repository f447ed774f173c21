//! The store for dense patterns: one rectangle, the *board*, divided into vertical [strips](strip).
//!
//! Every pass computes every cell and tracks no changes, which makes this store about three times as fast
//! per cell as the sparse store. A pass reads one copy of the board and writes the other, so the strips can
//! run in parallel.

use std::mem;
use std::ops::Range;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::axis::TiledAxis;
use super::seam::{BitAddress, BitCopy, Seam, push_cell};
use crate::cells::{Builder, Cells, low_bits};
use crate::engine::kernel::aligned::AlignedVec;
use crate::engine::kernel::pass::{HALO, Pass, STRIP_WIDTH, own_columns};
use crate::engine::kernel::strip::{self, Outside, StripLayout, StripView};
use crate::engine::kernel::tile::{TILE_SIDE, WINDOW_SIDE};
use crate::engine::simd::dispatch;
use crate::geometry::Box2;
use crate::limits::LimitError;
use crate::rule::Boundary;

#[derive(Clone)]
pub(super) struct DenseStore {
    columns: TiledAxis<{ STRIP_WIDTH as i64 }>,
    rows: Range<i64>,
    layout: StripLayout,
    /// The strips, from west to east.
    current: AlignedVec<u64>,
    /// The strips as they were one pass ago. Empty before the first pass and after the board grows.
    previous: AlignedVec<u64>,
    /// The passes after which the sparse store would notice a repeat, and the passes run so far modulo that.
    sleep_period: usize,
    phase: usize,
    /// The strips as they were when `phase` last left 0. Empty if `previous` serves instead.
    snapshot: Vec<u64>,
    /// On a twisted grid, the copies within `current` that fill the halo beyond the edges. Otherwise empty.
    seam_copies: Vec<BitCopy>,
}

impl DenseStore {
    /// A board with the given columns and rows, which must contain all of `cells`.
    pub(super) fn new(
        level: Level,
        [columns, rows]: Box2,
        boundary: Boundary,
        sleep_period: usize,
        cells: &Cells,
    ) -> Self {
        fn lane_count<S: Simd>(_: S) -> usize {
            S::u64s::LEN
        }
        let columns = TiledAxis::new(columns, boundary);
        let lanes = dispatch!(level, simd => lane_count(simd));
        let layout = StripLayout::new((rows.end - rows.start) as usize, boundary, lanes);
        let strip_words = layout.word_count();
        let mut current = AlignedVec::zeroed(columns.piece_count() as usize * strip_words);
        for row in cells.words().chunk_by(|a, b| a.y == b.y) {
            let index = layout.index_of_row((row[0].y - rows.start) as usize);
            for &word in row {
                columns.split_word(word, |strip, bits| {
                    current[strip as usize * strip_words + index] |= bits << HALO
                });
            }
        }
        for strip in current.chunks_exact_mut(strip_words) {
            layout.refresh_halo_rows(strip);
        }
        Self {
            columns,
            rows,
            layout,
            current,
            previous: AlignedVec::default(),
            sleep_period,
            phase: 0,
            snapshot: Vec::new(),
            seam_copies: Vec::new(),
        }
    }

    /// Joins the edges of the board, if there is a seam.
    pub(super) fn with_seam(mut self, seam: Option<Seam>) -> Self {
        let Some(seam) = seam else { return self };
        let last_strip = self.columns.piece_count() - 1;
        for strip in 0..=last_strip {
            if strip == 0 || strip == last_strip {
                (0..self.layout.word_count()).for_each(|index| self.add_seam_copies(seam, strip, index));
            } else {
                for index in self.layout.off_grid_indexes().to_vec() {
                    self.add_seam_copies(seam, strip, index);
                }
            }
        }
        self
    }

    /// Adds the copies that fill the cells of word `index` of `strip` that are off the grid.
    fn add_seam_copies(&mut self, seam: Seam, strip: i64, index: usize) {
        let y = self.rows.start + self.layout.row_at(index);
        if !seam.widen(&self.rows).contains(&y) {
            return;
        }
        let grid = self.extent();
        let strip_words = self.layout.word_count();
        let address = |strip: i64, index: usize, x: i64| BitAddress {
            word: strip as usize * strip_words + index,
            bit: (x - self.columns.span(strip).start + HALO as i64) as u32,
        };
        seam.for_each_source(&grid, seam.widen(&self.columns.span(strip)), y, |x, cell| {
            let source_index = self.layout.index_of_row((cell.y - self.rows.start) as usize);
            let source = address(self.columns.piece_at(cell.x), source_index, cell.x);
            push_cell(&mut self.seam_copies, source, address(strip, index, x));
        });
    }

    /// The memory that the seam takes.
    pub(super) fn seam_bytes(&self) -> u128 {
        (self.seam_copies.capacity() * size_of::<BitCopy>()) as u128
    }

    pub(super) fn cells(&self) -> Result<Cells, LimitError> {
        let strips: Vec<_> = self.strips().map(|(columns, strip)| (columns.start, strip)).collect();
        let mut cells = Builder::with_capacity(strips.len() * self.rows.clone().count());
        for (row, y) in self.rows.clone().enumerate() {
            let index = self.layout.index_of_row(row);
            for &(x, strip) in &strips {
                cells.put(x, y, (strip.words[index] & own_columns(strip.width)) >> HALO);
            }
        }
        cells.finish()
    }

    pub(super) fn population(&self, level: Level) -> u64 {
        let mut total = 0;
        for (_, StripView { words, width }) in self.strips() {
            // Count all words in one vectorised loop, then subtract the halo rows.
            total += dispatch!(level, simd => strip::population(simd, words, width));
            for index in self.layout.duplicate_indexes() {
                total -= u64::from((words[index] & own_columns(width)).count_ones());
            }
        }
        total
    }

    /// The columns and rows of the board.
    pub(super) fn extent(&self) -> Box2 {
        [self.columns.cells(), self.rows.clone()]
    }

    /// Runs one pass.
    pub(super) fn advance(&mut self, pass: Pass<'_>) {
        for copy in &self.seam_copies {
            self.current[copy.target] = copy.apply(self.current[copy.source], self.current[copy.target]);
        }
        let outside = if self.seam_copies.is_empty() { Outside::Dead } else { Outside::Halo };
        let mut next = mem::take(&mut self.previous);
        next.resize_for_overwrite(self.current.len());
        if self.sleep_period > 1 && self.phase == 0 {
            self.current[..].clone_into(&mut self.snapshot);
        }
        self.phase = (self.phase + 1) % self.sleep_period;
        let advance_strip = |(index, next): (usize, &mut [u64])| {
            let neighbour =
                |offset| self.columns.neighbour(index as i64, offset).map(|index| self.strip(index));
            let own = self.strip(index as i64);
            let neighbours = [neighbour(-1), neighbour(1)];
            let layout = &self.layout;
            dispatch!(pass.level, simd => strip::advance(simd, pass, layout, outside, own, neighbours, next));
        };
        if pass.threaded {
            next.par_chunks_exact_mut(self.layout.word_count()).enumerate().for_each(advance_strip);
        } else {
            next.chunks_exact_mut(self.layout.word_count()).enumerate().for_each(advance_strip);
        }
        self.previous = mem::replace(&mut self.current, next);
    }

    /// Grows the board, if necessary, until there are `padding` empty columns or rows inside each edge.
    ///
    /// `padding` must be at most [`STRIP_WIDTH`]. The board must be a whole number of strips wide, so that
    /// growing needs no bit shifts.
    pub(super) fn ensure_padding(&mut self, padding: usize) {
        let height = self.height();
        let last_strip = self.columns.piece_count() - 1;
        let needs_growth = [
            self.has_cells_in_columns(0, own_columns(padding)),
            self.has_cells_in_columns(last_strip, own_columns(padding) << (STRIP_WIDTH - padding)),
            (0..padding).any(|row| self.has_cells_in_row(row)),
            (height - padding..height).any(|row| self.has_cells_in_row(row)),
        ];
        if needs_growth.contains(&true) {
            self.grow(needs_growth);
        }
    }

    /// Adds [`STRIP_WIDTH`] columns or rows on each chosen side. The order is left, right, top, bottom.
    fn grow(&mut self, sides: [bool; 4]) {
        let [left, right, top, bottom] = sides.map(|grows| i64::from(grows) * STRIP_WIDTH as i64);
        let old_height = self.height();
        let [columns, rows] = self.extent();
        self.columns = TiledAxis::new(columns.start - left..columns.end + right, Boundary::Dead);
        self.rows = rows.start - top..rows.end + bottom;
        let layout = StripLayout::new(self.height(), Boundary::Dead, self.layout.lanes);
        let old_and_new_indexes: Vec<_> = (0..old_height)
            .map(|row| (self.layout.index_of_row(row), layout.index_of_row(row + top as usize)))
            .collect();

        let mut grown = mem::take(&mut self.previous);
        grown.resize_for_overwrite(self.columns.piece_count() as usize * layout.word_count()).fill(0);
        let new_strips = grown.chunks_exact_mut(layout.word_count()).skip(left as usize / STRIP_WIDTH);
        for (new, old) in new_strips.zip(self.current.chunks_exact(self.layout.word_count())) {
            for &(old_index, new_index) in &old_and_new_indexes {
                new[new_index] = old[old_index];
            }
            layout.refresh_halo_rows(new);
        }
        self.previous = mem::replace(&mut self.current, grown);
        self.previous.resize_for_overwrite(0);
        self.snapshot.clear();
        self.layout = layout;
    }

    /// Estimates how many tiles would be active in the sparse store, by sampling the changes since an earlier
    /// board. Returns `None` if there is none to compare with.
    pub(super) fn estimate_active_tiles(&self) -> Option<usize> {
        let lanes = self.layout.lanes;
        let strip_words = self.layout.word_count();
        let earlier = if self.snapshot.is_empty() { &self.previous[..] } else { &self.snapshot };
        let strips = self.current.chunks_exact(strip_words).zip(earlier.chunks_exact(strip_words));
        let strips_per_sampled_strip = (self.columns.piece_count() as usize).isqrt();
        let mut samples = 0;
        let mut changed_samples = 0;
        for (current, previous) in strips.step_by(strips_per_sampled_strip) {
            // A sample has the size of a tile with its halo: 32 rows of one lane, and their first 32 columns.
            let current = current[self.own_words()].chunks(WINDOW_SIDE * lanes);
            let previous = previous[self.own_words()].chunks(WINDOW_SIDE * lanes);
            for (current, previous) in current.zip(previous) {
                for lane in 0..lanes {
                    let rows = current.iter().zip(previous).skip(lane).step_by(lanes);
                    let changed_columns = rows.fold(0, |all, (new, old)| all | new ^ old) >> HALO;
                    samples += 1;
                    changed_samples += u128::from(changed_columns & low_bits(WINDOW_SIDE as u64) != 0);
                }
            }
        }
        let area = self.extent().map(|side| (side.end - side.start) as u128).iter().product::<u128>();
        let tile_area = (TILE_SIDE * TILE_SIDE) as u128;
        (samples > 0).then(|| (area * changed_samples).div_ceil(samples * tile_area) as usize)
    }

    fn has_cells_in_row(&self, row: usize) -> bool {
        let index = self.layout.index_of_row(row);
        self.strips().any(|(_, strip)| strip.words[index] & own_columns(STRIP_WIDTH) != 0)
    }

    fn has_cells_in_columns(&self, strip: i64, column_bits: u64) -> bool {
        self.strip(strip).words[self.own_words()].iter().any(|word| word & column_bits != 0)
    }

    fn height(&self) -> usize {
        (self.rows.end - self.rows.start) as usize
    }

    /// The indexes of a strip's words, without the halo rows above and below.
    fn own_words(&self) -> Range<usize> {
        HALO * self.layout.lanes..(HALO + self.layout.rows_per_lane) * self.layout.lanes
    }

    fn strip(&self, index: i64) -> StripView<'_> {
        let strip_words = self.layout.word_count();
        let words = &self.current[index as usize * strip_words..][..strip_words];
        StripView { words, width: self.columns.size(index) }
    }

    /// Each strip with the x coordinates of its columns, from west to east.
    fn strips(&self) -> impl Iterator<Item = (Range<i64>, StripView<'_>)> {
        (0..self.columns.piece_count()).map(|index| (self.columns.span(index), self.strip(index)))
    }
}
