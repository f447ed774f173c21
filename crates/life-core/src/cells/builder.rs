//! Collects cells in any order, and fastest in reading order.

use super::{Cells, Word, low_bits};
use crate::geometry::{Point, Rect};
use crate::limits::{LimitError, MAX_WORDS};

/// A cell may be put more than once, but only ever in one state.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    words: Vec<Word>,
    out_of_order: bool,
}

impl Builder {
    pub(crate) fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), out_of_order: false }
    }

    /// Adds a cell in state 1 at `(x + i, y)` for each bit `i` that is set. `x` need not be aligned.
    #[inline]
    pub(crate) fn put(&mut self, x: i64, y: i64, bits: u64) {
        self.put_word(Word { y, x, bits, z: 0, plane: 0 });
    }

    /// Adds a word that need not be aligned, and may be empty.
    #[inline]
    pub(crate) fn put_word(&mut self, word: Word) {
        let (wide, x) = (u128::from(word.bits) << (word.x & 63), word.x & !63);
        self.put_aligned(Word { x, bits: wide as u64, ..word });
        self.put_aligned(Word { x: x + 64, bits: (wide >> 64) as u64, ..word });
    }

    /// Adds all of `cells`, moved by `offset`. The new layers must be within the limit.
    #[inline]
    pub(crate) fn put_cells(&mut self, cells: &Cells, offset: Point) {
        for &word in &cells.words {
            let z = word.z.saturating_add(offset.z.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
            self.put_word(Word { x: word.x + offset.x, y: word.y + offset.y, z, ..word });
        }
    }

    /// Adds `length` cells from `start` rightward. Too long a run is refused before any is stored.
    pub(crate) fn put_run(&mut self, start: Point, length: u64, state: u8) -> Result<(), LimitError> {
        if !start.is_within_limits() {
            return Err(LimitError::Coordinate);
        }
        if self.words.len() as u64 + length / 64 * u64::from(state.count_ones()) > MAX_WORDS as u64 {
            return Err(LimitError::Cells);
        }
        let (mut x, end) = (start.x, start.x + length as i64);
        while x < end && state != 0 {
            let (bits, mut planes) = (low_bits((end - x) as u64) << (x & 63), state);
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
        const LOW_BITS: u64 = u64::MAX / 255;
        // Multiplying by this gathers the low bits of eight bytes in the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        for (some, x) in states.chunks(64).zip((start.x..).step_by(64)) {
            let mut padded = [0; 64];
            padded[..some.len()].copy_from_slice(some);
            let any = padded.iter().fold(0, |any, state| any | state);
            for plane in (0..8).filter(|plane| any >> plane & 1 == 1) {
                let bits = padded.as_chunks().0.iter().rfold(0, |bits, &eight| {
                    bits << 8 | (u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(GATHER) >> 56
                });
                self.put_word(Word {
                    y: start.y,
                    x,
                    bits,
                    z: start.z.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
                    plane,
                });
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
            Some(last) if last.key() > word.key() => self.put_late(word),
            _ => self.words.push(word),
        }
    }

    /// The planes of a row come a little out of order, which is mended at once to save a sort.
    fn put_late(&mut self, word: Word) {
        const NEAR: usize = 16;
        let is_later = |other: &&Word| other.y == word.y && other.key() > word.key();
        let at = self.words.len() - self.words.iter().rev().take(NEAR).take_while(is_later).count();
        match self.words[..at].last_mut() {
            Some(before) if before.key() == word.key() => before.bits |= word.bits,
            before => {
                self.out_of_order |= before.is_some_and(|before| before.key() > word.key());
                self.words.insert(at, word);
            }
        }
    }

    /// The words in reading order, each place once.
    pub(crate) fn into_words(self) -> Vec<Word> {
        let mut words = self.words;
        if self.out_of_order {
            // Words mostly come in a few sorted stretches, which a stable sort only has to merge.
            words.sort_by_key(Word::key);
            words.dedup_by(|next, kept| {
                let same = next.key() == kept.key();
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
        let (Some(front), Some(back)) = (words.first(), words.last()) else { return Ok(Cells::default()) };
        let (mut left, mut right, mut planes) = (i64::MAX, i64::MIN, 0);
        for word in &words {
            left = left.min(word.x + i64::from(word.bits.trailing_zeros()));
            right = right.max(word.x + i64::from(word.bits.ilog2()));
            planes = planes.max(word.plane);
        }
        let (mut top, mut bottom) = (front.y, back.y);
        if front.z != back.z {
            words.iter().for_each(|word| (top, bottom) = (top.min(word.y), bottom.max(word.y)));
        }
        let corners =
            [(left, top, front.z), (right, bottom, back.z)].map(|(x, y, z)| Point::new_3d(x, y, z.into()));
        let bounds = Rect::spanning(corners[0], corners[1])
            .filter(|_| corners.iter().all(|corner| corner.is_within_limits()));
        Ok(Cells { bounds: Some(bounds.ok_or(LimitError::Coordinate)?), words, last_plane: planes })
    }
}
