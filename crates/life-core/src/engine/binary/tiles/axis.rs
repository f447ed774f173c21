//! One direction of a grid, cut into pieces.

use std::ops::Range;

use crate::cells::{Word, low_bits, shifted};
use crate::engine::kernel::pass::HALO;
use crate::rule::{Boundary, Grid, GridAxis};

/// Pieces are `PITCH` cells long and numbered from `start`. Where the axis has ends, the last piece
/// takes what is left, and borrows from the one before it if that is less than a margin.
#[derive(Clone, Copy, Debug)]
pub(super) struct TiledAxis<const PITCH: i64> {
    start: i64,
    length: i64,
    pub(super) ends: Boundary,
}

impl<const PITCH: i64> TiledAxis<PITCH> {
    pub(super) fn new(cells: Range<i64>, ends: Boundary) -> Self {
        Self { start: cells.start, length: cells.end - cells.start, ends }
    }

    /// The columns and the rows of a grid.
    pub(super) fn pair(grid: Grid) -> [Self; 2] {
        let [columns, rows, _] = grid.axes();
        [columns, rows].map(|GridAxis { start, length, ends }| Self { start, length, ends })
    }

    /// The cells of an axis with ends.
    pub(super) fn cells(self) -> Range<i64> {
        self.start..self.start + self.length
    }

    /// The number of pieces of an axis with ends.
    pub(super) fn pieces(self) -> i64 {
        (self.length + PITCH - 1) / PITCH
    }

    fn last_piece_start(self) -> i64 {
        self.start + ((self.pieces() - 1) * PITCH).min(self.length - HALO as i64).max(0)
    }

    pub(super) fn piece_at(self, cell: i64) -> i64 {
        if self.ends != Boundary::Open && cell >= self.last_piece_start() {
            return self.pieces() - 1;
        }
        (cell - self.start).div_euclid(PITCH)
    }

    pub(super) fn span(self, piece: i64) -> Range<i64> {
        let start = self.start + piece * PITCH;
        match self.ends {
            Boundary::Open => start..start + PITCH,
            _ if piece == self.pieces() - 1 => self.last_piece_start()..self.cells().end,
            _ => start..(start + PITCH).min(self.last_piece_start()),
        }
    }

    /// The number of cells in a piece.
    pub(super) fn size(self, piece: i64) -> usize {
        let span = self.span(piece);
        (span.end - span.start) as usize
    }

    /// The piece `step` places on, unless a wall is in the way.
    pub(super) fn beside(self, piece: i64, step: i64) -> Option<i64> {
        match self.ends {
            Boundary::Open => Some(piece + step),
            Boundary::Walled => (0..self.pieces()).contains(&(piece + step)).then_some(piece + step),
            Boundary::Joined => Some((piece + step).rem_euclid(self.pieces())),
        }
    }

    /// Whether a piece has both neighbours, and neither it nor the one before it is short.
    pub(super) fn is_regular(self, piece: i64) -> bool {
        let full = |piece: Option<i64>| piece.is_some_and(|piece| self.size(piece) as i64 == PITCH);
        full(self.beside(piece, -1)) && full(Some(piece)) && self.beside(piece, 1).is_some()
    }

    /// The generations in a full pass. A ring shorter than a margin cannot fill one, so gets fewer.
    pub(super) fn stride(self) -> usize {
        match self.ends {
            Boundary::Joined if self.length < HALO as i64 => 1 << self.length.ilog2(),
            _ => HALO,
        }
    }

    /// Cuts a word at the edges of pieces. `each` gets a piece and its cells, the first at bit 0.
    #[inline]
    pub(super) fn cut(self, word: Word, mut each: impl FnMut(i64, u64)) {
        let mut bits = word.bits;
        while bits != 0 {
            let piece = self.piece_at(word.x + i64::from(bits.trailing_zeros()));
            let span = self.span(piece);
            let taken = bits & low_bits((span.end - word.x) as u64);
            bits ^= taken;
            each(piece, shifted(taken, word.x - span.start));
        }
    }
}
