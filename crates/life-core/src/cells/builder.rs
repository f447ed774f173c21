//! Builds [`Cells`] from cells given in any order. Reading order is fastest, because it needs no sort.

use super::{Cells, Word, low_bits};
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_WORDS};

/// Lists shorter than this many words (2 MiB) are sorted only once, at the end.
const MIN_WORDS_TO_MERGE: usize = 1 << 16;

/// How many words from the end a late word may be inserted: two stacks of eight bit planes.
const MAX_INSERT_DISTANCE: usize = 16;

/// Collects cells into words. A cell may be added more than once, but always in the same state.
///
/// Cells that arrive out of order each take a word of their own. The list is therefore sorted and merged whenever it
/// has doubled, which keeps it within about twice its final length.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    words: Vec<Word>,
    out_of_order: bool,
    /// The length of `words` just after it was last sorted and merged.
    merged_len: usize,
}

impl Builder {
    pub(crate) fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), ..Self::default() }
    }

    /// Adds a cell in state 1 at `(x + i, y)` for each bit `i` that is set. `x` need not be aligned.
    #[inline]
    pub(crate) fn put(&mut self, x: i64, y: i64, bits: u64) {
        self.put_word(Word { y, x, bits, z: 0, plane: 0 });
    }

    /// Adds a word that need not be aligned, and may be empty.
    #[inline]
    pub(crate) fn put_word(&mut self, word: Word) {
        let wide = u128::from(word.bits) << (word.x & 63);
        let x = word.x & !63;
        self.put_aligned(Word { x, bits: wide as u64, ..word });
        self.put_aligned(Word { x: x + 64, bits: (wide >> 64) as u64, ..word });
    }

    /// Adds all of `cells`, moved by `offset`. The new layers must be within the coordinate limit.
    #[inline]
    pub(crate) fn put_cells(&mut self, cells: &Cells, offset: Point) {
        self.put_words(&cells.words, offset);
    }

    /// Adds `words`, which need not be aligned, moved by `offset`.
    #[inline]
    pub(super) fn put_words(&mut self, words: &[Word], offset: Point) {
        for &word in words {
            let z = word.z.saturating_add(clamp_layer(offset.z));
            self.put_word(Word { x: word.x + offset.x, y: word.y + offset.y, z, ..word });
        }
    }

    /// Adds `length` cells from `start` rightward. A run that is too long is refused before any of it is stored.
    pub(crate) fn put_run(&mut self, start: Point, length: u64, state: u8) -> Result<(), LimitError> {
        if !start.is_within_limits() {
            return Err(LimitError::Coordinate);
        }
        if self.words.len() as u64 + length / 64 * u64::from(state.count_ones()) > MAX_WORDS as u64 {
            return Err(LimitError::Cells);
        }
        let mut x = start.x;
        let end = start.x + length as i64;
        while x < end && state != 0 {
            let bits = low_bits((end - x) as u64) << (x & 63);
            let mut planes = state;
            while planes != 0 {
                let plane = planes.trailing_zeros() as u8;
                self.put_aligned(Word { y: start.y, x: x & !63, bits, z: start.z as i32, plane });
                planes &= planes - 1;
            }
            x = (x & !63) + 64;
        }
        Ok(())
    }

    /// Adds a cell for each of `states`, from `start` rightward.
    pub(crate) fn put_states(&mut self, start: Point, states: &[u8]) {
        for (chunk, x) in states.chunks(64).zip((start.x..).step_by(64)) {
            let mut padded = [0; 64];
            padded[..chunk.len()].copy_from_slice(chunk);
            let used_planes = padded.iter().fold(0, |used, state| used | state);
            for plane in (0..8).filter(|plane| used_planes >> plane & 1 == 1) {
                let bits = bit_plane(&padded, plane);
                self.put_word(Word { y: start.y, x, bits, z: clamp_layer(start.z), plane });
            }
        }
    }

    #[inline]
    fn put_aligned(&mut self, word: Word) {
        if word.bits == 0 {
            return;
        }
        match self.words.last_mut() {
            Some(last) if last.key() == word.key() => last.bits |= word.bits,
            last => {
                let is_late = last.is_some_and(|last| last.key() > word.key());
                // Passing `word` to a function would keep it on the stack, and copying it from there is slow.
                self.words.push(word);
                if is_late {
                    self.reposition_last();
                }
            }
        }
    }

    /// Moves the last word, which sorts before the previous one, towards its place. The bit planes of a row often
    /// arrive slightly out of order, and inserting them in place saves a sort.
    fn reposition_last(&mut self) {
        let Some(word) = self.words.pop() else { return };
        let is_later = |other: &&Word| other.y == word.y && other.key() > word.key();
        let later_words = self.words.iter().rev().take(MAX_INSERT_DISTANCE).take_while(is_later).count();
        let index = self.words.len() - later_words;
        match self.words[..index].last_mut() {
            Some(previous) if previous.key() == word.key() => previous.bits |= word.bits,
            previous => {
                self.out_of_order |= previous.is_some_and(|previous| previous.key() > word.key());
                self.words.insert(index, word);
            }
        }
        if self.out_of_order && self.words.len() >= MIN_WORDS_TO_MERGE.max(2 * self.merged_len) {
            self.sort_and_merge();
        }
    }

    /// Sorts the words into reading order, and combines words that have the same position and bit plane.
    fn sort_and_merge(&mut self) {
        // The list is mostly a few sorted sequences, which a stable sort only has to merge.
        self.words.sort_by_key(Word::key);
        self.words.dedup_by(|next, kept| {
            let is_duplicate = next.key() == kept.key();
            if is_duplicate {
                kept.bits |= next.bits;
            }
            is_duplicate
        });
        self.out_of_order = false;
        self.merged_len = self.words.len();
    }

    /// The words in reading order, with no duplicates.
    pub(crate) fn into_words(mut self) -> Vec<Word> {
        if self.out_of_order {
            self.sort_and_merge();
        }
        self.words
    }

    pub(crate) fn finish(self) -> Result<Cells, LimitError> {
        Cells::from_sorted_words(self.into_words())
    }
}

/// Narrows a z coordinate. A value that is clamped is still past the coordinate limit, so `finish` refuses it.
#[inline]
fn clamp_layer(z: i64) -> i32 {
    z.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// The word whose bit `i` is bit `plane` of `states[i]`.
#[inline]
fn bit_plane(states: &[u8; 64], plane: u8) -> u64 {
    const LOW_BIT_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    // Multiplying by this collects the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut bits = 0;
    for &eight_states in states.as_chunks().0.iter().rev() {
        let spread = u64::from_le_bytes(eight_states) >> plane & LOW_BIT_OF_EACH_BYTE;
        bits = bits << 8 | spread.wrapping_mul(GATHER) >> 56;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_given_column_by_column_take_memory_in_proportion_to_their_bitmap() {
        const WIDTH: i64 = 64;
        const HEIGHT: i64 = 40_000;
        let mut builder = Builder::default();
        let mut longest = 0;
        for x in 0..WIDTH {
            for y in 0..HEIGHT {
                builder.put(x, y, 1);
                longest = longest.max(builder.words.len());
            }
        }
        let cells = builder.finish().unwrap();
        assert_eq!(cells.population(), (WIDTH * HEIGHT) as u64);
        assert_eq!(cells.words().len(), HEIGHT as usize);
        assert!(longest <= 3 * HEIGHT as usize, "the list grew to {longest} words");
    }
}
