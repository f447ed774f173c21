//! A rectangle of strips that grows to keep room around its live cells.

mod packed;

use std::ops::Range;

use fearless_simd::dispatch;

use crate::cells::{Builder, low_bits, shifted};
use crate::engine::binary::envelope::Box2;
use crate::engine::kernel::active_rows::{self, BLOCK, Workspace};
use crate::engine::kernel::circuit::Circuit;
use crate::engine::kernel::pass::{HALO, Pass, WIDTH};

/// The generations that may be run after making room.
pub(super) const RESIZE_INTERVAL: u64 = 48;

/// The columns and rows by which the board grows: a strip, and the rows of one mask of changes.
const UNIT: [i64; 2] = [WIDTH as i64, 64 * BLOCK as i64];

/// The room kept on each side: to grow, for the blocks that see a change, and for those that they read.
const PADDING: [i64; 2] =
    [RESIZE_INTERVAL as i64 + HALO as i64 + UNIT[0], RESIZE_INTERVAL as i64 + 3 * BLOCK as i64];

/// Past this many cells a side, looking through the marks costs more than tiles do.
const MAX_SIDE: i64 = 2048;

#[derive(Clone)]
pub(super) struct Board {
    extent: Box2,
    /// The strips, end to end. At rest their margins are 0.
    words: Vec<u64>,
    /// A bit for each block of rows that saw a change in the last pass.
    changed: Vec<u64>,
    /// The same for changes to a block's own cells, since they were last forgotten.
    trail: Vec<u64>,
    /// The generations in the last pass. An unmarked block is quiet only for more of that length.
    stride: usize,
    population: u64,
    workspace: Workspace,
}

impl Board {
    /// An empty board with room around `live`, which is kept clear of joints if it is small.
    pub(super) fn around(live: Box2) -> Option<Self> {
        let start = |axis: usize| live[axis].start + (live[axis].end - live[axis].start - UNIT[axis]) / 2;
        Self::empty(grown([0, 1].map(|axis| start(axis)..start(axis) + UNIT[axis]), &live))
    }

    /// `None` if it would be too large.
    fn empty(extent: Box2) -> Option<Self> {
        extent.iter().all(|side| side.end - side.start <= MAX_SIDE).then(|| Self::blank(extent))
    }

    fn blank(extent: Box2) -> Self {
        let [width, height] = extent.clone().map(|side| (side.end - side.start) as usize);
        let words = vec![0; width / WIDTH * height];
        let changed = vec![0; words.len() / UNIT[1] as usize];
        Self {
            extent,
            words,
            trail: changed.clone(),
            changed,
            stride: HALO,
            population: 0,
            workspace: Workspace::default(),
        }
    }

    /// Grows so that cells in `live` can run for [`RESIZE_INTERVAL`] generations. `None` if that is too large.
    /// It may forget the trail.
    pub(super) fn make_room(&mut self, live: &Box2) -> Option<()> {
        let extent = grown(self.extent.clone(), live);
        if extent != self.extent {
            let mut new = Self::empty(extent)?;
            (new.stride, new.population) = (self.stride, self.population);
            new.workspace = std::mem::take(&mut self.workspace);
            let (height, masks) = (self.height(), self.height() / UNIT[1] as usize);
            let start = new.index(new.strip_at(self.extent[0].start), self.extent[1].start);
            for (strip, (words, changed)) in
                self.words.chunks(height).zip(self.changed.chunks(masks)).enumerate()
            {
                let at = start + strip * new.height();
                new.words[at..][..height].copy_from_slice(words);
                new.changed[at / UNIT[1] as usize..][..masks].copy_from_slice(changed);
            }
            *self = new;
        }
        Some(())
    }

    /// A box around the cells that passes have changed since the trail was forgotten.
    pub(super) fn trail(&self) -> Option<Box2> {
        let masks = self.height() / UNIT[1] as usize;
        let first = self.trail.iter().position(|&mask| mask != 0)? / masks;
        let last = self.trail.iter().rposition(|&mask| mask != 0)? / masks;
        let across =
            |index: usize| (first..=last).fold(0, |all, strip| all | self.trail[strip * masks + index]);
        let row = |index: usize, block: u32| {
            self.extent[1].start + index as i64 * UNIT[1] + i64::from(block) * BLOCK as i64
        };
        let mut used = (0..masks).map(|index| (index, across(index))).filter(|&(_, mask)| mask != 0);
        let top = used.next()?;
        let bottom = used.next_back().unwrap_or(top);
        Some([
            self.left_of(first)..self.left_of(last + 1),
            row(top.0, top.1.trailing_zeros())..row(bottom.0, bottom.1.ilog2() + 1),
        ])
    }

    pub(super) fn forget_trail(&mut self) {
        self.trail.fill(0);
    }

    pub(super) fn population(&self) -> u64 {
        self.population
    }

    pub(super) fn advance<C: Circuit>(&mut self, pass: Pass<C>) {
        let height = self.height();
        if std::mem::replace(&mut self.stride, pass.generations) != pass.generations {
            for index in (height..self.words.len() - height).step_by(16 * BLOCK) {
                if self.words[index..][..16 * BLOCK].iter().fold(0, |all, word| all | word) != 0 {
                    for index in (index..index + 16 * BLOCK).step_by(BLOCK) {
                        self.mark(index, self.words[index..][..BLOCK].iter().fold(0, |all, word| all | word));
                    }
                }
            }
        }
        let Self { words, changed, trail, workspace, .. } = self;
        let gain = dispatch!(pass.level, simd => active_rows::advance(simd, pass, words, height, changed, trail, workspace));
        self.population = self.population.wrapping_add_signed(gain);
    }

    /// Makes the cell at `(x + i, y)` live if it is dead and dead if it is live, for each bit `i` that is set.
    pub(super) fn flip(&mut self, x: i64, y: i64, mut bits: u64) {
        while bits != 0 {
            let strip = self.strip_at(x + i64::from(bits.trailing_zeros()));
            let offset = self.left_of(strip) - x;
            let taken = bits & low_bits((offset + UNIT[0]) as u64);
            let cells = shifted(taken, -offset) << HALO;
            let index = self.index(strip, y);
            self.population += u64::from(cells.count_ones());
            self.population -= 2 * u64::from((cells & self.words[index]).count_ones());
            self.words[index] ^= cells;
            self.mark(index, cells);
            bits ^= taken;
        }
    }

    /// The cells of up to 64 columns of a row, the first at bit 0.
    pub(super) fn row(&self, columns: Range<i64>, y: i64) -> u64 {
        self.strips_in(&columns).fold(0, |row, (strip, mask)| {
            let (cells, offset) =
                ((self.words[self.index(strip, y)] & mask) >> HALO, self.left_of(strip) - columns.start);
            row | shifted(cells, offset)
        })
    }

    pub(super) fn has_cells_in(&self, [columns, rows]: &Box2) -> bool {
        self.strips_in(columns).any(|(strip, mask)| {
            self.words[self.index(strip, rows.start)..self.index(strip, rows.end)]
                .iter()
                .fold(0, |all, word| all | word)
                & mask
                != 0
        })
    }

    /// The box around the live cells in `area`.
    pub(super) fn bounds_in(&self, [columns, rows]: &Box2) -> Option<Box2> {
        let (mut left, mut right, mut top, mut bottom) = (i64::MAX, i64::MIN, rows.end, rows.start);
        for (strip, mask) in self.strips_in(columns) {
            let words = &self.words[self.index(strip, rows.start)..self.index(strip, rows.end)];
            let used = (words.iter().fold(0, |all, word| all | word) & mask) >> HALO;
            if used != 0 {
                left = left.min(self.left_of(strip) + i64::from(used.trailing_zeros()));
                right = self.left_of(strip) + i64::from(used.ilog2()) + 1;
                let is_empty = |word: &&u64| *word & mask == 0;
                top = rows.start
                    + words[..(top - rows.start) as usize].iter().take_while(is_empty).count() as i64;
                bottom = rows.end
                    - words[(bottom - rows.start) as usize..].iter().rev().take_while(is_empty).count()
                        as i64;
            }
        }
        (left < right).then_some([left..right, top..bottom])
    }

    /// Copies out all the cells, which lie in `live`.
    pub(super) fn copy_to(&self, [columns, rows]: &Box2, cells: &mut Builder) {
        let first = self.strip_at(columns.start);
        let (count, height) = (self.strip_at(columns.end - 1) + 1 - first, self.height());
        for (y, start) in rows.clone().zip(self.index(first, rows.start)..) {
            for strip in 0..count {
                match self.words[start + strip * height] {
                    0 => {}
                    word => cells.put(self.left_of(first + strip), y, word >> HALO),
                }
            }
        }
    }

    /// Notes a change to these cells of a word, in its own block and in those that see it from the side.
    fn mark(&mut self, index: usize, cells: u64) {
        let height = self.height();
        for (index, is_seen) in
            [(index - height, cells as u8 != 0), (index, cells != 0), (index + height, cells >> WIDTH != 0)]
        {
            self.changed[index / BLOCK / 64] |= u64::from(is_seen) << (index / BLOCK % 64);
        }
    }

    /// The strips that hold these columns, and the columns' bits in each.
    fn strips_in(&self, columns: &Range<i64>) -> impl Iterator<Item = (usize, u64)> {
        (self.strip_at(columns.start)..self.strip_at(columns.end - 1) + 1).map(move |strip| {
            let left_of = |x: i64| low_bits((x - self.left_of(strip)).max(0) as u64);
            (strip, (left_of(columns.end) & !left_of(columns.start)) << HALO)
        })
    }

    fn height(&self) -> usize {
        (self.extent[1].end - self.extent[1].start) as usize
    }

    fn strip_at(&self, x: i64) -> usize {
        (x - self.extent[0].start) as usize / WIDTH
    }

    fn left_of(&self, strip: usize) -> i64 {
        self.extent[0].start + (strip * WIDTH) as i64
    }

    fn index(&self, strip: usize, y: i64) -> usize {
        strip * self.height() + (y - self.extent[1].start) as usize
    }
}

/// `board`, with whole units added until there is room around `live`.
fn grown(board: Box2, live: &Box2) -> Box2 {
    [0, 1].map(|axis| {
        let units = |lack: i64| (lack.max(0) as u64).next_multiple_of(UNIT[axis] as u64) as i64;
        let (board, live) = (&board[axis], &live[axis]);
        board.start - units(board.start - live.start + PADDING[axis])
            ..board.end + units(live.end + PADDING[axis] - board.end)
    })
}
