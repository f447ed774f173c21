//! Divides one axis of a grid into pieces: the columns or rows of tiles, or the strips.

use std::ops::Range;

use crate::cells::{Word, low_bits, shifted};
use crate::engine::kernel::pass::HALO;
use crate::rule::{Boundary, Grid, GridAxis};

/// An axis divided into pieces of `PIECE_SIZE` cells, with piece 0 beginning at cell `start`.
///
/// On a bounded axis the last piece may be shorter. If it would be shorter than [`HALO`], it takes cells
/// from the piece before it, so that a halo never spans two pieces.
#[derive(Clone, Copy, Debug)]
pub(super) struct TiledAxis<const PIECE_SIZE: i64> {
    start: i64,
    length: i64,
    boundary: Boundary,
}

impl<const PIECE_SIZE: i64> TiledAxis<PIECE_SIZE> {
    pub(super) fn new(cells: Range<i64>, boundary: Boundary) -> Self {
        Self { start: cells.start, length: cells.end - cells.start, boundary }
    }

    /// The x axis and the y axis of `grid`.
    pub(super) fn pair(grid: Grid) -> [Self; 2] {
        let [columns, rows, _] = grid.axes();
        [columns, rows].map(|GridAxis { start, length, boundary }| Self { start, length, boundary })
    }

    /// The coordinates of all cells. The axis must be bounded.
    pub(super) fn cells(self) -> Range<i64> {
        self.start..self.start + self.length
    }

    /// The number of pieces. The axis must be bounded.
    pub(super) fn piece_count(self) -> i64 {
        (self.length + PIECE_SIZE - 1) / PIECE_SIZE
    }

    fn last_piece_start(self) -> i64 {
        self.start + ((self.piece_count() - 1) * PIECE_SIZE).min(self.length - HALO as i64).max(0)
    }

    /// The piece that contains the coordinate `cell`.
    pub(super) fn piece_at(self, cell: i64) -> i64 {
        if self.boundary != Boundary::Unbounded && cell >= self.last_piece_start() {
            return self.piece_count() - 1;
        }
        (cell - self.start).div_euclid(PIECE_SIZE)
    }

    /// The coordinates of the cells in `piece`.
    pub(super) fn span(self, piece: i64) -> Range<i64> {
        let start = self.start + piece * PIECE_SIZE;
        match self.boundary {
            Boundary::Unbounded => start..start + PIECE_SIZE,
            _ if piece == self.piece_count() - 1 => self.last_piece_start()..self.cells().end,
            _ => start..(start + PIECE_SIZE).min(self.last_piece_start()),
        }
    }

    /// The number of cells in a piece.
    pub(super) fn size(self, piece: i64) -> usize {
        let span = self.span(piece);
        (span.end - span.start) as usize
    }

    /// The piece at `piece + offset`, wrapping around on a torus. `None` beyond the edge of a bounded plane.
    pub(super) fn neighbour(self, piece: i64, offset: i64) -> Option<i64> {
        match self.boundary {
            Boundary::Unbounded => Some(piece + offset),
            Boundary::Dead => (0..self.piece_count()).contains(&(piece + offset)).then_some(piece + offset),
            Boundary::Periodic => Some((piece + offset).rem_euclid(self.piece_count())),
        }
    }

    /// Whether the fast kernel can run `piece`: it has both neighbours, and both it and the previous piece
    /// have the full size.
    pub(super) fn is_regular(self, piece: i64) -> bool {
        let is_full = |piece: Option<i64>| piece.is_some_and(|piece| self.size(piece) as i64 == PIECE_SIZE);
        is_full(self.neighbour(piece, -1)) && is_full(Some(piece)) && self.neighbour(piece, 1).is_some()
    }

    /// The most generations in one pass. A torus narrower than [`HALO`] has too few cells to fill a halo, so
    /// its passes are 1 or 2 generations long.
    pub(super) fn max_pass_length(self) -> usize {
        match self.boundary {
            Boundary::Periodic if self.length < HALO as i64 => 1 << self.length.ilog2(),
            _ => HALO,
        }
    }

    /// Splits a word of cells among the pieces that it overlaps. Calls `visit` with each piece that has live
    /// cells and with those cells, shifted so that the piece's first column is bit 0.
    #[inline]
    pub(super) fn split_word(self, word: Word, mut visit: impl FnMut(i64, u64)) {
        let mut bits = word.bits;
        while bits != 0 {
            let piece = self.piece_at(word.x + i64::from(bits.trailing_zeros()));
            let span = self.span(piece);
            let bits_in_piece = bits & low_bits((span.end - word.x) as u64);
            bits ^= bits_in_piece;
            visit(piece, shifted(bits_in_piece, word.x - span.start));
        }
    }
}
