//! Collects cells in any order, and fastest in reading order.

use super::{Cells, Word, low_bits};
use crate::geometry::{Point, Rect};
use crate::limits::{LimitError, MAX_WORDS};

#[derive(Debug, Default)]
pub(crate) struct Builder {
    words: Vec<Word>,
    out_of_order: bool,
}

impl Builder {
    pub(crate) fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), out_of_order: false }
    }

    /// Adds the cell at `(x + i, y)` for each bit `i` that is set. `x` need not be aligned.
    #[inline]
    pub(crate) fn put(&mut self, x: i64, y: i64, bits: u64) {
        let wide = u128::from(bits) << (x & 63);
        self.put_word(x & !63, y, wide as u64);
        self.put_word((x & !63) + 64, y, (wide >> 64) as u64);
    }

    /// Adds `length` cells from `start` rightward. Too long a run is refused before any is stored.
    pub(crate) fn put_run(&mut self, start: Point, length: u64) -> Result<(), LimitError> {
        if !start.is_within_limits() {
            return Err(LimitError::Coordinate);
        }
        if self.words.len() as u64 + length / 64 > MAX_WORDS as u64 {
            return Err(LimitError::Cells);
        }
        for done in (0..length).step_by(64) {
            self.put(start.x + done as i64, start.y, low_bits(length - done));
        }
        Ok(())
    }

    #[inline]
    fn put_word(&mut self, x: i64, y: i64, bits: u64) {
        if bits == 0 {
            return;
        }
        if let Some(last) = self.words.last_mut() {
            if (last.y, last.x) == (y, x) {
                last.bits |= bits;
                return;
            }
            self.out_of_order |= (last.y, last.x) > (y, x);
        }
        self.words.push(Word { y, x, bits });
    }

    /// The words in reading order, each place once.
    pub(crate) fn into_words(self) -> Vec<Word> {
        let mut words = self.words;
        if self.out_of_order {
            // Words mostly come in a few sorted stretches, which a stable sort only has to merge.
            words.sort_by_key(|word| i128::from(word.y) << 64 | i128::from(word.x as u64 ^ 1 << 63));
            words.dedup_by(|next, kept| {
                let same = (next.y, next.x) == (kept.y, kept.x);
                if same {
                    kept.bits |= next.bits;
                }
                same
            });
        }
        words
    }

    pub(crate) fn finish(self) -> Result<Cells, LimitError> {
        let words = self.into_words();
        if words.len() > MAX_WORDS {
            return Err(LimitError::Cells);
        }
        let (Some(top), Some(bottom)) = (words.first(), words.last()) else {
            return Ok(Cells::default());
        };
        let (mut left, mut right) = (i64::MAX, i64::MIN);
        for word in &words {
            left = left.min(word.x + i64::from(word.bits.trailing_zeros()));
            right = right.max(word.x + i64::from(word.bits.ilog2()));
        }
        let bounds = Rect::spanning(Point::new(left, top.y), Point::new(right, bottom.y))
            .ok_or(LimitError::Coordinate)?;
        Ok(Cells { words, bounds: Some(bounds) })
    }
}
