//! A board without its empty space, which is quick to put by as a checkpoint.

use super::Board;
use crate::engine::binary::envelope::Box2;

/// A board that is put by.
pub(crate) struct Packed {
    extent: Box2,
    /// Where the first of the words goes, and how many there are from each strip.
    first: usize,
    rows: usize,
    /// The marks of changes, then the words.
    words: Vec<u64>,
    stride: usize,
    population: u64,
}

impl Packed {
    pub(crate) fn unpack(&self) -> Board {
        let mut board =
            Board { stride: self.stride, population: self.population, ..Board::blank(self.extent.clone()) };
        let (changed, words) = self.words.split_at(board.changed.len());
        board.changed.copy_from_slice(changed);
        for (words, at) in words.chunks(self.rows.max(1)).zip((self.first..).step_by(board.height())) {
            board.words[at..][..self.rows].copy_from_slice(words);
        }
        board
    }
}

impl Board {
    /// A copy, without the empty space outside `live` and without the trail.
    pub(crate) fn pack(&self, live: Option<Box2>) -> Packed {
        let [columns, rows] = live.unwrap_or([
            self.extent[0].start..self.extent[0].start + 1,
            self.extent[1].start..self.extent[1].start,
        ]);
        let strips = self.strip_at(columns.start)..self.strip_at(columns.end - 1) + 1;
        let (first, rows) = (self.index(strips.start, rows.start), (rows.end - rows.start) as usize);
        let mut words = Vec::with_capacity(self.changed.len() + strips.len() * rows);
        words.extend_from_slice(&self.changed);
        (0..strips.len())
            .for_each(|strip| words.extend_from_slice(&self.words[first + strip * self.height()..][..rows]));
        Packed {
            extent: self.extent.clone(),
            first,
            rows,
            words,
            stride: self.stride,
            population: self.population,
        }
    }
}
