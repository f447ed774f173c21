//! A copy of a board without its empty border, which makes checkpoints cheap.

use super::Board;
use crate::engine::kernel::pass::PassKind;
use crate::geometry::Box2;

/// The part of a [`Board`] that contains live cells, and what is needed to restore the rest.
pub(crate) struct PackedBoard {
    extent: Box2,
    /// The index in the board's `words` of the first saved row.
    first_index: usize,
    /// The number of rows saved from each strip.
    rows_per_strip: usize,
    /// The board's `changed` masks, followed by the saved rows of each strip, in one allocation.
    data: Vec<u64>,
    last_pass: Option<PassKind>,
    population: u64,
}

impl PackedBoard {
    pub(crate) fn unpack(&self) -> Board {
        let mut board = Board::empty(self.extent.clone());
        board.last_pass = self.last_pass;
        board.population = self.population;
        let (changed, saved_rows) = self.data.split_at(board.changed.len());
        board.changed.copy_from_slice(changed);
        let starts = (self.first_index..).step_by(board.height());
        // An empty board has no saved rows, and `chunks` does not accept a size of 0.
        for (rows, start) in saved_rows.chunks(self.rows_per_strip.max(1)).zip(starts) {
            board.words[start..][..self.rows_per_strip].copy_from_slice(rows);
        }
        board
    }
}

impl Board {
    /// Saves the board, except its dirty rows. `bounds` must contain every live cell; `None` means that
    /// there are none.
    pub(crate) fn pack(&self, bounds: Option<Box2>) -> PackedBoard {
        let left = self.extent[0].start;
        let top = self.extent[1].start;
        let [columns, rows] = bounds.unwrap_or([left..left + 1, top..top]);
        let strips = self.strip_at(columns.start)..self.strip_at(columns.end - 1) + 1;
        let first_index = self.index(strips.start, rows.start);
        let rows_per_strip = (rows.end - rows.start) as usize;

        let mut data = Vec::with_capacity(self.changed.len() + strips.len() * rows_per_strip);
        data.extend_from_slice(&self.changed);
        for strip in strips {
            data.extend_from_slice(self.strip_rows(strip, &rows));
        }
        PackedBoard {
            extent: self.extent.clone(),
            first_index,
            rows_per_strip,
            data,
            last_pass: self.last_pass,
            population: self.population,
        }
    }
}
