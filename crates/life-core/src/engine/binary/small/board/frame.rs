//! A copy of the occupied part of a board, for checkpoints and for recognising objects.

use std::array::from_fn;

use super::{Board, SIZE_STEP, padded_extent};
use crate::engine::kernel::active_rows::{OWN_COLUMNS, STRIP_WIDTH};
use crate::engine::kernel::pass::HALO;
use crate::geometry::Box2;

/// Some whole strips of a [`Board`], cut to some rows. Capturing into a frame reuses its allocation.
#[derive(Clone, Default)]
pub(crate) struct Frame {
    left: i64,
    top: i64,
    height: usize,
    words: Vec<u32>,
}

impl Frame {
    /// The width of a *window*: a `u128` that holds row `y` in its bits from `16 * y`, lowest column first.
    pub(crate) const WINDOW_WIDTH: i64 = 16;
    pub(crate) const WINDOW_HEIGHT: usize = 8;

    fn extent(&self) -> Box2 {
        let width = self.words.len() / self.height.max(1) * STRIP_WIDTH;
        [self.left..self.left + width as i64, self.top..self.top + self.height as i64]
    }

    /// The index of the word that holds a cell, and the cell's bit in it.
    #[inline]
    fn locate(&self, x: i64, y: i64) -> (usize, usize) {
        let column = (x - self.left) as usize;
        (column / STRIP_WIDTH * self.height + (y - self.top) as usize, column % STRIP_WIDTH + HALO)
    }

    pub(crate) fn is_live(&self, x: i64, y: i64) -> bool {
        let is_inside = x >= self.left && (self.top..self.top + self.height as i64).contains(&y);
        is_inside && {
            let (index, bit) = self.locate(x, y);
            self.words.get(index).is_some_and(|word| word >> bit & 1 == 1)
        }
    }

    /// Makes this the union of two frames of the same area.
    pub(crate) fn set_to_union(&mut self, a: &Self, b: &Self) {
        (self.left, self.top, self.height) = (a.left, a.top, a.height);
        self.words.clear();
        self.words.extend(a.words.iter().zip(&b.words).map(|(a, b)| a | b));
    }

    /// The first live cell in reading order, at or below row `y`.
    #[inline]
    pub(crate) fn first_live_from(&self, y: i64) -> Option<(i64, i64)> {
        ((y - self.top).max(0) as usize..self.height).find_map(|row| {
            let mut words =
                self.words[row..].iter().step_by(self.height).zip((self.left..).step_by(STRIP_WIDTH));
            let (word, left) = words.find(|(word, _)| **word != 0)?;
            Some((left + i64::from((word >> HALO).trailing_zeros()), self.top + row as i64))
        })
    }

    /// The window whose top-left cell is at `(x, y)`. The frame must contain it and the strip to its east.
    #[inline]
    pub(crate) fn window(&self, x: i64, y: i64) -> u128 {
        let (index, bit) = self.locate(x, y);
        let [west, east] =
            [index, index + self.height].map(|start| &self.words[start..][..Self::WINDOW_HEIGHT]);
        let rows: [u16; Self::WINDOW_HEIGHT] =
            from_fn(|row| (west[row] >> bit | east[row] >> HALO << (STRIP_WIDTH + HALO - bit)) as u16);
        rows.iter().rfold(0, |window, &row| window << Self::WINDOW_WIDTH | u128::from(row))
    }

    /// Erases the cells of a window, which is placed as for [`window`](Self::window).
    #[inline]
    pub(crate) fn erase(&mut self, x: i64, y: i64, cells: u128) {
        let (index, bit) = self.locate(x, y);
        let rows: [u32; Self::WINDOW_HEIGHT] =
            from_fn(|row| u32::from((cells >> (Self::WINDOW_WIDTH as usize * row)) as u16));
        for (word, row) in self.words[index..][..Self::WINDOW_HEIGHT].iter_mut().zip(rows) {
            *word &= !(row << bit);
        }
        for (word, row) in self.words[index + self.height..][..Self::WINDOW_HEIGHT].iter_mut().zip(rows) {
            *word &= !(row >> (STRIP_WIDTH + HALO - bit) << HALO & OWN_COLUMNS);
        }
    }
}

impl Board {
    /// Copies the strips and rows that cover `area`.
    pub(in crate::engine::binary::small) fn capture(&self, area: Option<&Box2>, frame: &mut Frame) {
        frame.words.clear();
        let Some([columns, rows]) = area else {
            (frame.left, frame.top, frame.height) = (self.extent[0].start, self.extent[1].start, 0);
            return;
        };
        let strips = self.strips(columns);
        (frame.left, frame.top, frame.height) =
            (self.strip_left(strips.start), rows.start, (rows.end - rows.start) as usize);
        for strip in strips {
            frame.words.extend_from_slice(self.strip_rows(strip, rows));
        }
    }

    /// An empty board whose strips line up with those of `frame`, with padding around it.
    pub(in crate::engine::binary::small) fn to_hold(frame: &Frame) -> Self {
        let bounds = frame.extent();
        let top = (bounds[1].start + bounds[1].end - SIZE_STEP[1]) / 2;
        Self::empty(padded_extent(&[bounds[0].clone(), top..top + SIZE_STEP[1]], &bounds))
    }

    /// Puts the cells of `frame` on this board, which must be empty, line up with it, and have room for it.
    pub(in crate::engine::binary::small) fn paste(&mut self, frame: &Frame, population: u64) {
        if frame.words.is_empty() {
            return;
        }
        for (words, strip) in frame.words.chunks(frame.height).zip(self.strip_at(frame.left)..) {
            let start = self.index(strip, frame.top);
            self.words[start..][..frame.height].copy_from_slice(words);
        }
        self.population = population;
        self.mark_live_cells(&frame.extent());
    }

    /// Whether every cell of a frame that was captured from this board is live now.
    pub(in crate::engine::binary::small) fn has_all_of(&self, frame: &Frame) -> bool {
        frame.words.chunks(frame.height.max(1)).zip(self.strip_at(frame.left)..).all(|(words, strip)| {
            let own = &self.words[self.index(strip, frame.top)..][..words.len()];
            words.iter().zip(own).fold(0, |missing, (word, own)| missing | word & !own) == 0
        })
    }
}
