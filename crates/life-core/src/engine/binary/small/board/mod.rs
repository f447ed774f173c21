//! A rectangle of cells that grows to keep an empty border around the live ones.
//!
//! The storage is what the [`active_rows`] kernel expects: vertical *strips* of 24 columns, one `u32` per
//! row. Four consecutive rows of a strip are a *group*, and a *mask* has one bit for each of 64 groups.

mod frame;

use std::mem;
use std::ops::Range;

pub(crate) use frame::Frame;

use crate::cells::{Builder, low_bits, shifted};
use crate::engine::kernel::active_rows::{self, GROUP_ROWS, OWN_COLUMNS, STRIP_WIDTH, Workspace};
use crate::engine::kernel::group_set::{GROUPS_PER_MASK, GroupSet};
use crate::engine::kernel::pass::{HALO, Pass, PassKind};
use crate::engine::simd::dispatch;
use crate::geometry::{Box2, union};

/// The most generations that may be run between two calls of [`Board::ensure_padding`].
pub(super) const RESIZE_INTERVAL: u64 = 48;

const ROWS_PER_MASK: usize = GROUPS_PER_MASK * GROUP_ROWS;

/// The width and the height of a board are multiples of these, so that growing needs no bit shifts.
const SIZE_STEP: [i64; 2] = [STRIP_WIDTH as i64, ROWS_PER_MASK as i64];

/// The empty columns and rows kept on each side of the live cells. The pattern can grow by one cell per
/// generation. Beyond that, the kernel computes up to two groups beside a change, and reads their neighbours.
const PADDING: [i64; 2] = [
    RESIZE_INTERVAL as i64 + HALO as i64 + STRIP_WIDTH as i64,
    RESIZE_INTERVAL as i64 + 4 * GROUP_ROWS as i64,
];

/// The greatest width or height of a board, in cells. On a larger board, copying it for a checkpoint takes longer
/// than running the tile engine.
const MAX_SIDE: i64 = 2048;

/// The board would be wider or higher than [`MAX_SIDE`].
pub(crate) struct BoardTooLarge;

#[derive(Clone)]
pub(super) struct Board {
    extent: Box2,
    /// The strips, from west to east. Between passes the halo bits of every word are 0.
    words: Vec<u32>,
    /// The groups in which a cell, halo columns included, changed in the last pass.
    changed: GroupSet,
    /// The groups whose own cells a pass has changed since [`Self::clear_dirty_rows`].
    dirty_rows: GroupSet,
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
        let changed = GroupSet::new(words.len() / ROWS_PER_MASK);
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
        let start = grown.index(grown.strip_at(self.extent[0].start), self.extent[1].start);
        let grown_height = grown.height();
        let moved = |index: usize| start + index / height * grown_height + index % height;
        for (index, words) in (0..).step_by(height).zip(self.words.chunks(height)) {
            grown.words[moved(index)..][..height].copy_from_slice(words);
        }
        for (index, groups) in self.changed.masks() {
            grown.changed.add(moved(index * ROWS_PER_MASK) / ROWS_PER_MASK, groups);
        }
        *self = grown;
        Ok(())
    }

    /// A box around all cells that passes have changed since [`Self::clear_dirty_rows`].
    pub(super) fn dirty_bounds(&self) -> Option<Box2> {
        let masks_per_strip = self.height() / ROWS_PER_MASK;
        let bounds = |(index, groups): (usize, u64)| {
            let strip = index / masks_per_strip;
            let top = self.extent[1].start + (index % masks_per_strip * ROWS_PER_MASK) as i64;
            let group_top = |bit: u32| top + i64::from(bit) * GROUP_ROWS as i64;
            [
                self.strip_left(strip)..self.strip_left(strip + 1),
                group_top(groups.trailing_zeros())..group_top(groups.ilog2() + 1),
            ]
        };
        self.dirty_rows.masks().map(bounds).reduce(union)
    }

    pub(super) fn clear_dirty_rows(&mut self) {
        self.dirty_rows.clear();
    }

    pub(super) fn population(&self) -> u64 {
        self.population
    }

    /// Erases every cell. `bounds` must contain them all.
    pub(super) fn clear(&mut self, bounds: Option<&Box2>) {
        if let Some([columns, rows]) = bounds {
            for strip in self.strips(columns) {
                let rows = self.index(strip, rows.start)..self.index(strip, rows.end);
                self.words[rows].fill(0);
            }
        }
        self.changed.clear();
        self.dirty_rows.clear();
        self.last_pass = None;
        self.population = 0;
    }

    /// Whether the cells within `bounds` could run here without the board growing.
    pub(super) fn has_room_for(&self, bounds: &Box2) -> bool {
        padded_extent(&self.extent, bounds) == self.extent
    }

    /// Whether a pass of this kind needs [`mark_live_cells`](Self::mark_live_cells) first. Before the first pass,
    /// every live cell is already marked.
    #[inline]
    pub(super) fn is_new_kind(&self, pass: Pass<'_>) -> bool {
        self.last_pass.is_some_and(|last| last != pass.kind())
    }

    /// Runs one pass.
    #[inline]
    pub(super) fn advance(&mut self, pass: Pass<'_>) {
        self.last_pass = Some(pass.kind());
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
            let cells = (shifted(bits_in_strip, -offset) << HALO) as u32;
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
            row |= shifted(cells.into(), self.strip_left(strip) - columns.start);
        }
        row
    }

    pub(super) fn is_live(&self, x: i64, y: i64) -> bool {
        self.extent[0].contains(&x) && self.extent[1].contains(&y) && self.row(x..x + 1, y) != 0
    }

    pub(super) fn has_cells_in(&self, [columns, rows]: &Box2) -> bool {
        self.strips_in(columns)
            .any(|(strip, column_bits)| or_all(self.strip_rows(strip, rows)) & column_bits != 0)
    }

    /// The bounding box of the live cells within the given box.
    pub(super) fn bounds_in(&self, [columns, rows]: &Box2) -> Option<Box2> {
        // The search works inwards from each edge, so its cost does not depend on what lies between.
        let live_columns = |(strip, column_bits): (usize, u32)| {
            let bits = (or_all(self.strip_rows(strip, rows)) & column_bits) >> HALO;
            let left = self.strip_left(strip);
            (bits != 0).then(|| left + i64::from(bits.trailing_zeros())..left + i64::from(bits.ilog2()) + 1)
        };
        let mut strips = self.strips_in(columns);
        let first = strips.find_map(live_columns)?;
        let columns = first.start..strips.rev().find_map(live_columns).unwrap_or(first).end;
        let [first_strip, last_strip] = [columns.start, columns.end - 1].map(|x| self.strip_at(x));
        let edge_bits = [first_strip, last_strip].map(|strip| self.column_bits(strip, &columns));
        let is_occupied = |&y: &i64| {
            let [first, last] = [first_strip, last_strip].map(|strip| self.index(strip, y));
            let edges = self.words[first] & edge_bits[0] | self.words[last] & edge_bits[1];
            (first + self.height()..last).step_by(self.height()).fold(edges, |all, at| all | self.words[at])
                != 0
        };
        let rows = rows.clone().find(is_occupied)?..rows.clone().rfind(is_occupied)? + 1;
        Some([columns, rows])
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
                    cells.put(self.strip_left(first_strip + strip), y, (word >> HALO).into());
                }
            }
        }
    }

    /// Marks the live cells in a box as changed, so that the next pass computes all of them.
    pub(super) fn mark_live_cells(&mut self, [columns, rows]: &Box2) {
        let masks_per_strip = self.height() / ROWS_PER_MASK;
        for strip in self.strips(columns) {
            let groups =
                self.index(strip, rows.start) / GROUP_ROWS..self.index(strip, rows.end).div_ceil(GROUP_ROWS);
            for mask in groups.start / GROUPS_PER_MASK..groups.end.div_ceil(GROUPS_PER_MASK) {
                let first = groups.start.max(mask * GROUPS_PER_MASK);
                let end = groups.end.min((mask + 1) * GROUPS_PER_MASK);
                let mut marks = [0; 3];
                for group in self.words[first * GROUP_ROWS..end * GROUP_ROWS].chunks_exact(GROUP_ROWS).rev() {
                    let affected = affected_strips(or_all(group));
                    marks = [0, 1, 2].map(|side| marks[side] << 1 | affected[side]);
                }
                self.add_marks(mask, masks_per_strip, marks.map(|bits| bits << (first % GROUPS_PER_MASK)));
            }
        }
    }

    /// Records that the bits `cells` of word `index` changed.
    fn mark_changed(&mut self, index: usize, cells: u32) {
        let marks = affected_strips(cells).map(|bit| bit << (index / GROUP_ROWS % GROUPS_PER_MASK));
        self.add_marks(index / ROWS_PER_MASK, self.height() / ROWS_PER_MASK, marks);
    }

    /// Adds bits to the mask to the west of `mask`, to `mask` itself, and to the one to its east.
    fn add_marks(&mut self, mask: usize, masks_per_strip: usize, marks: [u64; 3]) {
        for (index, bits) in [mask - masks_per_strip, mask, mask + masks_per_strip].into_iter().zip(marks) {
            self.changed.add(index, bits);
        }
    }

    /// The strips that overlap `columns`.
    fn strips(&self, columns: &Range<i64>) -> Range<usize> {
        self.strip_at(columns.start)..self.strip_at(columns.end - 1) + 1
    }

    /// Each strip that overlaps `columns`, with the bits of its words that hold those columns.
    fn strips_in(&self, columns: &Range<i64>) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        self.strips(columns).map(move |strip| (strip, self.column_bits(strip, columns)))
    }

    fn column_bits(&self, strip: usize, columns: &Range<i64>) -> u32 {
        let bits_west_of = |x: i64| low_bits((x - self.strip_left(strip)).max(0) as u64);
        ((bits_west_of(columns.end) & !bits_west_of(columns.start)) << HALO) as u32 & OWN_COLUMNS
    }

    fn strip_rows(&self, strip: usize, rows: &Range<i64>) -> &[u32] {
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

/// Whether a change to `cells` affects the halo of the strip to the west, their own strip, and the halo to the east.
#[inline(always)]
fn affected_strips(cells: u32) -> [u64; 3] {
    // The lowest byte of a word holds the strip's first four columns, and the highest its last four.
    [cells as u8 != 0, cells != 0, cells >> STRIP_WIDTH != 0].map(u64::from)
}

/// The bitwise OR of `words`. The loop has no early exit, so that the compiler can vectorise it.
#[inline(always)]
fn or_all(words: &[u32]) -> u32 {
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
