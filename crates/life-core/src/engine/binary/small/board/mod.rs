//! A rectangle of cells that grows to keep an empty border around the live ones.
//!
//! The storage is what the [`active_rows`] kernel expects: vertical *strips* of 56 columns, one `u64` per
//! row. Four consecutive rows of a strip are a *group*, and a *mask* has one bit for each of 64 groups.

mod packed;

use std::mem;
use std::ops::Range;

use crate::cells::{Builder, low_bits, shifted};
use crate::engine::kernel::active_rows::{self, GROUP_ROWS, GROUPS_PER_MASK, Workspace};
use crate::engine::kernel::pass::{HALO, Pass, PassKind, STRIP_WIDTH};
use crate::engine::simd::dispatch;
use crate::geometry::Box2;

/// The most generations that may be run between two calls of [`Board::ensure_padding`].
pub(super) const RESIZE_INTERVAL: u64 = 48;

const ROWS_PER_MASK: usize = GROUPS_PER_MASK * GROUP_ROWS;

/// The width and the height of a board are multiples of these, so that growing needs no bit shifts.
const SIZE_STEP: [i64; 2] = [STRIP_WIDTH as i64, ROWS_PER_MASK as i64];

/// The empty columns and rows kept on each side of the live cells. The pattern can grow by one cell per
/// generation. Beyond that, the kernel computes the groups adjacent to a change, and reads their neighbours.
const PADDING: [i64; 2] = [
    RESIZE_INTERVAL as i64 + HALO as i64 + STRIP_WIDTH as i64,
    RESIZE_INTERVAL as i64 + 3 * GROUP_ROWS as i64,
];

/// The greatest width or height of a board, in cells. On a larger board, scanning the masks takes longer
/// than running the tile engine.
const MAX_SIDE: i64 = 2048;

/// The board would be wider or higher than [`MAX_SIDE`].
pub(super) struct BoardTooLarge;

#[derive(Clone)]
pub(super) struct Board {
    extent: Box2,
    /// The strips, from west to east. Between passes the halo bits of every word are 0.
    words: Vec<u64>,
    /// Masks of the groups in which a cell, halo columns included, changed in the last pass.
    changed: Vec<u64>,
    /// Masks of the groups whose own cells a pass has changed since [`Self::clear_dirty_rows`].
    dirty_rows: Vec<u64>,
    /// The kind of the last pass, or `None` before the first. `changed` is valid only for another of that kind.
    last_pass: Option<PassKind>,
    population: u64,
    workspace: Workspace,
}

impl Board {
    /// An empty board with padding around `bounds`. The box is centred on one strip and one mask, so that
    /// a small pattern does not straddle two.
    pub(super) fn around(bounds: &Box2) -> Result<Self, BoardTooLarge> {
        let centre = [0, 1].map(|axis| {
            let side = &bounds[axis];
            let start = side.start + (side.end - side.start - SIZE_STEP[axis]) / 2;
            start..start + SIZE_STEP[axis]
        });
        Self::try_empty(padded_extent(&centre, bounds))
    }

    fn try_empty(extent: Box2) -> Result<Self, BoardTooLarge> {
        if extent.iter().any(|side| side.end - side.start > MAX_SIDE) {
            return Err(BoardTooLarge);
        }
        Ok(Self::empty(extent))
    }

    fn empty(extent: Box2) -> Self {
        let [width, height] = extent.clone().map(|side| (side.end - side.start) as usize);
        let words = vec![0; width / STRIP_WIDTH * height];
        let changed = vec![0; words.len() / ROWS_PER_MASK];
        Self {
            extent,
            words,
            dirty_rows: changed.clone(),
            changed,
            last_pass: None,
            population: 0,
            workspace: Workspace::default(),
        }
    }

    /// Grows the board, if necessary, so that cells within `bounds` can run for [`RESIZE_INTERVAL`]
    /// generations. Growing clears the dirty rows.
    pub(super) fn ensure_padding(&mut self, bounds: &Box2) -> Result<(), BoardTooLarge> {
        let extent = padded_extent(&self.extent, bounds);
        if extent == self.extent {
            return Ok(());
        }
        let mut grown = Self::try_empty(extent)?;
        grown.last_pass = self.last_pass;
        grown.population = self.population;
        grown.workspace = mem::take(&mut self.workspace);

        let height = self.height();
        let masks_per_strip = height / ROWS_PER_MASK;
        let start = grown.index(grown.strip_at(self.extent[0].start), self.extent[1].start);
        let strips = self.words.chunks(height).zip(self.changed.chunks(masks_per_strip));
        for (strip, (words, changed)) in strips.enumerate() {
            let at = start + strip * grown.height();
            grown.words[at..][..height].copy_from_slice(words);
            grown.changed[at / ROWS_PER_MASK..][..masks_per_strip].copy_from_slice(changed);
        }
        *self = grown;
        Ok(())
    }

    /// A box around all cells that passes have changed since [`Self::clear_dirty_rows`].
    pub(super) fn dirty_bounds(&self) -> Option<Box2> {
        let masks_per_strip = self.height() / ROWS_PER_MASK;
        let first_strip = self.dirty_rows.iter().position(|&mask| mask != 0)? / masks_per_strip;
        let last_strip = self.dirty_rows.iter().rposition(|&mask| mask != 0)? / masks_per_strip;

        // Merge the masks that cover the same rows of different strips.
        let merged_mask = |index: usize| {
            (first_strip..=last_strip)
                .fold(0, |all, strip| all | self.dirty_rows[strip * masks_per_strip + index])
        };
        let mut dirty_masks =
            (0..masks_per_strip).map(|index| (index, merged_mask(index))).filter(|&(_, mask)| mask != 0);
        let (top_index, top_mask) = dirty_masks.next()?;
        let (bottom_index, bottom_mask) = dirty_masks.next_back().unwrap_or((top_index, top_mask));

        let group_top = |index: usize, bit: u32| {
            self.extent[1].start + (index * ROWS_PER_MASK + bit as usize * GROUP_ROWS) as i64
        };
        Some([
            self.strip_left(first_strip)..self.strip_left(last_strip + 1),
            group_top(top_index, top_mask.trailing_zeros())..group_top(bottom_index, bottom_mask.ilog2() + 1),
        ])
    }

    pub(super) fn clear_dirty_rows(&mut self) {
        self.dirty_rows.fill(0);
    }

    pub(super) fn population(&self) -> u64 {
        self.population
    }

    /// Runs one pass.
    pub(super) fn advance(&mut self, pass: Pass<'_>) {
        // Before the first pass, every live cell is already marked.
        if self.last_pass.replace(pass.kind()).is_some_and(|last| last != pass.kind()) {
            self.mark_all_live_cells();
        }
        let height = self.height();
        let Self { words, changed, dirty_rows, workspace, .. } = self;
        let population_change = dispatch!(pass.level, simd => {
            active_rows::advance(simd, pass, words, height, changed, dirty_rows, workspace)
        });
        self.population = self.population.wrapping_add_signed(population_change);
    }

    /// Inverts the cell at `(x + i, y)` for each bit `i` that is set in `bits`.
    pub(super) fn toggle(&mut self, x: i64, y: i64, mut bits: u64) {
        while bits != 0 {
            let strip = self.strip_at(x + i64::from(bits.trailing_zeros()));
            let offset = self.strip_left(strip) - x;
            let bits_in_strip = bits & low_bits((offset + STRIP_WIDTH as i64) as u64);
            let cells = shifted(bits_in_strip, -offset) << HALO;
            let index = self.index(strip, y);
            self.population += u64::from(cells.count_ones());
            self.population -= 2 * u64::from((cells & self.words[index]).count_ones());
            self.words[index] ^= cells;
            self.mark_changed(index, cells);
            bits ^= bits_in_strip;
        }
    }

    /// The cells of row `y` in at most 64 `columns`, with the first column at bit 0.
    pub(super) fn row(&self, columns: Range<i64>, y: i64) -> u64 {
        let mut row = 0;
        for (strip, column_bits) in self.strips_in(&columns) {
            let cells = (self.words[self.index(strip, y)] & column_bits) >> HALO;
            row |= shifted(cells, self.strip_left(strip) - columns.start);
        }
        row
    }

    pub(super) fn has_cells_in(&self, [columns, rows]: &Box2) -> bool {
        self.strips_in(columns)
            .any(|(strip, column_bits)| or_all(self.strip_rows(strip, rows)) & column_bits != 0)
    }

    /// The bounding box of the live cells within the given box.
    pub(super) fn bounds_in(&self, [columns, rows]: &Box2) -> Option<Box2> {
        let mut left = i64::MAX;
        let mut right = i64::MIN;
        let mut top = rows.end;
        let mut bottom = rows.start;
        for (strip, column_bits) in self.strips_in(columns) {
            let words = self.strip_rows(strip, rows);
            let live_columns = (or_all(words) & column_bits) >> HALO;
            if live_columns == 0 {
                continue;
            }
            left = left.min(self.strip_left(strip) + i64::from(live_columns.trailing_zeros()));
            right = self.strip_left(strip) + i64::from(live_columns.ilog2()) + 1;
            // Only the rows outside the box found so far can extend it.
            let above = &words[..(top - rows.start) as usize];
            let below = &words[(bottom - rows.start) as usize..];
            let is_empty = |word: &&u64| *word & column_bits == 0;
            top = rows.start + above.iter().take_while(is_empty).count() as i64;
            bottom = rows.end - below.iter().rev().take_while(is_empty).count() as i64;
        }
        (left < right).then_some([left..right, top..bottom])
    }

    /// Adds every live cell to `cells`, in reading order. The given box must contain all the live cells.
    pub(super) fn copy_to(&self, [columns, rows]: &Box2, cells: &mut Builder) {
        let first_strip = self.strip_at(columns.start);
        let strip_count = self.strip_at(columns.end - 1) + 1 - first_strip;
        let height = self.height();
        for (y, start) in rows.clone().zip(self.index(first_strip, rows.start)..) {
            for strip in 0..strip_count {
                let word = self.words[start + strip * height];
                if word != 0 {
                    cells.put(self.strip_left(first_strip + strip), y, word >> HALO);
                }
            }
        }
    }

    /// Marks every live cell as changed, so that the next pass computes all of them.
    fn mark_all_live_cells(&mut self) {
        /// Most of a board is empty, so this many rows are tested at once.
        const SCAN_ROWS: usize = 16 * GROUP_ROWS;
        let height = self.height();
        // The first and last strips are padding.
        for start in (height..self.words.len() - height).step_by(SCAN_ROWS) {
            if or_all(&self.words[start..][..SCAN_ROWS]) != 0 {
                for index in (start..start + SCAN_ROWS).step_by(GROUP_ROWS) {
                    self.mark_changed(index, or_all(&self.words[index..][..GROUP_ROWS]));
                }
            }
        }
    }

    /// Records that the bits `cells` of word `index` changed. Marks the word's own group, and the groups to
    /// the west and east if their halos contain any of those cells.
    fn mark_changed(&mut self, index: usize, cells: u64) {
        let height = self.height();
        // The lowest byte of a word holds the strip's first four columns, and the highest its last four.
        let west = (index - height, cells as u8 != 0);
        let east = (index + height, cells >> STRIP_WIDTH != 0);
        for (index, is_affected) in [west, (index, cells != 0), east] {
            let group = index / GROUP_ROWS;
            self.changed[group / GROUPS_PER_MASK] |= u64::from(is_affected) << (group % GROUPS_PER_MASK);
        }
    }

    /// Each strip that overlaps `columns`, with the bits of its words that hold those columns.
    fn strips_in(&self, columns: &Range<i64>) -> impl Iterator<Item = (usize, u64)> {
        (self.strip_at(columns.start)..self.strip_at(columns.end - 1) + 1).map(move |strip| {
            let bits_west_of = |x: i64| low_bits((x - self.strip_left(strip)).max(0) as u64);
            (strip, (bits_west_of(columns.end) & !bits_west_of(columns.start)) << HALO)
        })
    }

    fn strip_rows(&self, strip: usize, rows: &Range<i64>) -> &[u64] {
        &self.words[self.index(strip, rows.start)..self.index(strip, rows.end)]
    }

    fn height(&self) -> usize {
        (self.extent[1].end - self.extent[1].start) as usize
    }

    /// The strip that contains column `x`.
    fn strip_at(&self, x: i64) -> usize {
        (x - self.extent[0].start) as usize / STRIP_WIDTH
    }

    /// The x coordinate of the first column of `strip`.
    fn strip_left(&self, strip: usize) -> i64 {
        self.extent[0].start + (strip * STRIP_WIDTH) as i64
    }

    /// The index in `words` of row `y` of `strip`.
    fn index(&self, strip: usize, y: i64) -> usize {
        strip * self.height() + (y - self.extent[1].start) as usize
    }
}

/// The bitwise OR of `words`. The loop has no early exit, so that the compiler can vectorise it.
#[inline(always)]
fn or_all(words: &[u64]) -> u64 {
    words.iter().fold(0, |all, word| all | word)
}

/// Enlarges `extent` by multiples of [`SIZE_STEP`] until it has [`PADDING`] around `bounds`.
fn padded_extent(extent: &Box2, bounds: &Box2) -> Box2 {
    [0, 1].map(|axis| {
        let round_up = |missing: i64| (missing.max(0) as u64).next_multiple_of(SIZE_STEP[axis] as u64) as i64;
        let added_before = round_up(extent[axis].start - bounds[axis].start + PADDING[axis]);
        let added_after = round_up(bounds[axis].end + PADDING[axis] - extent[axis].end);
        extent[axis].start - added_before..extent[axis].end + added_after
    })
}
