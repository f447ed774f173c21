//! Decodes the runs of RLE into cells.
//!
//! Cells are collected in a word of 64, with the leftmost cell in bit 0, until the cursor leaves that word.
//! There are three paths:
//!
//! - `feed_within_word` takes digits, `b` and `o` that stay inside the word, which is nearly every byte of a
//!   large file. It uses masks and not branches, because in a soup the next symbol is unpredictable.
//! - `feed_narrow` does the same for patterns narrower than a word, and also takes `$`.
//! - `feed` handles each byte at which those loops stop.

use crate::cells::{Builder, Word, low_bits};
use crate::format::error::ReadErrorKind;
use crate::format::input::context::check_state;
use crate::format::syntax::items::STATE_LETTERS;
use crate::geometry::{Point, Size};
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::rule::Rule;

/// The most rows for which memory is reserved in advance.
const MAX_RESERVED_ROWS: u64 = 64;

/// What a byte does in the fast loops. Each `i8` is a mask: all ones for true, and zero for false.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Effect {
    digit: u8,
    is_digit: i8,
    ends_run: i8,
    is_live: i8,
    ends_row: i8,
}

/// The effect of each byte. Bytes that the fast loops cannot handle have the digit value 64, which makes the
/// count too large and so stops the loop. `0` is one of them, because a count must not start with it.
const EFFECTS: [Effect; 256] = {
    let mut effects = [Effect { digit: 64, is_digit: -1, ends_run: 0, is_live: 0, ends_row: 0 }; 256];
    effects[b'b' as usize] = Effect { digit: 0, is_digit: 0, ends_run: -1, is_live: 0, ends_row: 0 };
    effects[b'o' as usize] = Effect { digit: 0, is_digit: 0, ends_run: -1, is_live: -1, ends_row: 0 };
    effects[b'$' as usize] = Effect { digit: 0, is_digit: 0, ends_run: 0, is_live: 0, ends_row: -1 };
    let mut digit = 1;
    while digit < 10 {
        effects[(b'0' + digit) as usize].digit = digit;
        digit += 1;
    }
    effects
};

pub(super) struct Decoder<'a> {
    /// The rule whose states are allowed, or `None` to allow all.
    rule: Option<&'a Rule>,
    /// The highest state above 1 so far, or 0.
    highest_state: u8,
    cells: Builder,
    /// Whether the header gives a width of less than one word.
    is_narrow: bool,
    /// The top-left cell of the first layer.
    start: Point,
    /// The cell at which the next run starts.
    cursor: Point,
    /// Whether `/` ends a layer.
    has_layers: bool,
    /// The live cells read so far in the word that contains the cursor.
    word: u64,
    /// The digits read since the last symbol.
    count: Option<u64>,
    /// A letter from `p` to `y`, held until the next byte shows whether it is the prefix of a state.
    prefix: Option<u8>,
}

impl<'a> Decoder<'a> {
    /// `size` comes from the header. It affects only the speed, and never the result.
    pub(super) fn new(start: Point, size: Option<Size>, rule: Option<&'a Rule>, has_layers: bool) -> Self {
        // A narrow row spans at most two words. The height may be wrong, so the reservation is capped.
        Self {
            rule,
            highest_state: 0,
            cells: Builder::with_capacity(
                size.map_or(0, |size| 2 * size.height().min(MAX_RESERVED_ROWS) as usize),
            ),
            is_narrow: size.is_some_and(|size| size.width() < 64),
            start,
            has_layers,
            cursor: start,
            word: 0,
            count: None,
            prefix: None,
        }
    }

    pub(super) fn highest_state(&self) -> u8 {
        self.highest_state
    }

    /// Decodes `line` from byte `offset`. If the line has the closing `!`, returns the text after that.
    pub(super) fn feed<'l>(
        &mut self,
        line: &'l str,
        mut offset: usize,
    ) -> Result<Option<&'l str>, ReadErrorKind> {
        let bytes = line.as_bytes();
        loop {
            if self.prefix.is_none() && self.count.is_none_or(|count| (1..64).contains(&count)) {
                let is_narrow = self.is_narrow && self.cursor.x - self.start.x < 64;
                offset += if is_narrow {
                    self.feed_narrow(&bytes[offset..])
                } else {
                    self.feed_within_word(&bytes[offset..])
                };
            }
            match bytes.get(offset) {
                None => return Ok(None),
                Some(b' ' | b'\t' | b'\x0b' | b'\x0c') => {}
                Some(&letter @ b'A'..=b'X') => self.put_multistate_run(letter)?,
                Some(&byte) => {
                    self.flush_prefix()?;
                    match byte {
                        b'0'..=b'9' => self.push_digit(byte - b'0')?,
                        b'b' | b'.' => self.put_run(false)?,
                        b'o' | b'z' => self.put_run(true)?,
                        b'p'..=b'y' => self.prefix = Some(byte),
                        b'$' => self.end_row()?,
                        b'/' if self.has_layers => self.end_layer()?,
                        b'!' => {
                            self.count = None;
                            return Ok(Some(&line[offset + 1..]));
                        }
                        _ => {
                            return Err(ReadErrorKind::unexpected_char(
                                line,
                                offset,
                                "a count, `b`, `o`, `$` or `!`",
                            ));
                        }
                    }
                }
            }
            offset += 1;
        }
    }

    pub(super) fn finish(mut self) -> Result<Builder, ReadErrorKind> {
        self.flush_prefix()?;
        if let Some(count) = self.count {
            return Err(ReadErrorKind::Syntax(format!(
                "the pattern ends on the count {count}, so it is cut short"
            )));
        }
        self.flush_word();
        Ok(self.cells)
    }

    /// The fast loop for runs that stay inside the cursor's word. Returns the number of bytes consumed.
    #[inline(never)]
    fn feed_within_word(&mut self, bytes: &[u8]) -> usize {
        let mut count = self.count.unwrap_or(0);
        let mut bit = self.cursor.x as u64 & 63;
        let mut word = self.word;
        let mut taken = 0;
        // Each symbol sets all the bits from the cursor up to its own state, by flipping them if they differ
        // from `fill`, the previous state. The bits beyond the last run are cleared after the loop.
        let mut fill = 0;
        for &byte in bytes {
            let Effect { digit, is_digit, ends_run, is_live, ends_row } = EFFECTS[usize::from(byte)];
            let next_bit = bit + (count.max(1) & ends_run as u64);
            let next_count = (count * 10 + u64::from(digit)) & is_digit as u64;
            if next_bit | next_count | ends_row as u64 >= 64 {
                break;
            }
            word ^= (fill ^ is_live as u64) << bit;
            count = next_count;
            bit = next_bit;
            fill = is_live as u64;
            taken += 1;
        }
        self.count = (count > 0).then_some(count);
        self.word = word & low_bits(bit);
        self.cursor.x = self.cursor.x & !63 | bit as i64;
        taken
    }

    /// The fast loop for rows that fit in a word, counted from the pattern's left edge. Returns the number of
    /// bytes consumed.
    fn feed_narrow(&mut self, bytes: &[u8]) -> usize {
        /// The most rows that one call decodes.
        const ROWS: u64 = 16;
        self.flush_word();
        let mut count = self.count.unwrap_or(0);
        let mut bit = (self.cursor.x - self.start.x) as u64;
        let mut row = 0;
        let mut rows = [0; ROWS as usize];
        let mut word = 0;
        let mut taken = 0;
        for &byte in bytes {
            let Effect { digit, is_digit, ends_run, is_live, ends_row } = EFFECTS[usize::from(byte)];
            let next_bit = bit + (count.max(1) & ends_run as u64);
            let next_row = row + (count.max(1) & ends_row as u64);
            let next_count = (count * 10 + u64::from(digit)) & is_digit as u64;
            if next_bit | next_count >= 64 || next_row >= ROWS {
                break;
            }
            word |= ((1 << next_bit) - (1 << bit)) & is_live as u64;
            rows[(row % ROWS) as usize] = word;
            count = next_count;
            row = next_row;
            bit = next_bit & !(ends_row as u64);
            word &= !(ends_row as u64);
            taken += 1;
        }
        for (&word, y) in rows[..=row as usize].iter().zip(self.cursor.y..) {
            self.put(self.start.x, y, word);
        }
        self.count = (count > 0).then_some(count);
        self.cursor.x = self.start.x + bit as i64;
        self.cursor.y += row as i64;
        taken
    }

    fn push_digit(&mut self, digit: u8) -> Result<(), ReadErrorKind> {
        let count = self.count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
        self.count = count.filter(|&count| count <= 2 * MAX_COORDINATE as u64 + 1);
        match self.count {
            Some(_) => Ok(()),
            None => Err(ReadErrorKind::Syntax("a run's count is too large: the limit is 2 x 10^18".into())),
        }
    }

    /// Consumes the pending count, and returns the coordinate `from` plus that count.
    fn advance(&mut self, from: i64) -> Result<i64, ReadErrorKind> {
        match self.count.take().unwrap_or(1) as i64 {
            0 => Err(ReadErrorKind::Syntax("a run's count is 0".into())),
            count if from + count > MAX_COORDINATE + 1 => Err(LimitError::Coordinate.into()),
            count => Ok(from + count),
        }
    }

    #[inline]
    fn put_run(&mut self, is_live: bool) -> Result<(), ReadErrorKind> {
        let x = self.cursor.x;
        let end = self.advance(x)?;
        let word_start = x & !63;
        if is_live {
            self.word |= low_bits((end - word_start) as u64) & !low_bits((x - word_start) as u64);
        }
        if end & !63 != word_start {
            self.flush_word();
            if is_live {
                let cells_in_whole_words = (end & !63) - (word_start + 64);
                if cells_in_whole_words > 0 {
                    self.cells.put_run(
                        Point { x: word_start + 64, ..self.cursor },
                        cells_in_whole_words as u64,
                        1,
                    )?;
                }
                self.word = low_bits(end as u64 & 63);
            }
        }
        self.cursor.x = end;
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), ReadErrorKind> {
        self.flush_word();
        self.cursor.y = self.advance(self.cursor.y)?;
        self.cursor.x = self.start.x;
        Ok(())
    }

    fn end_layer(&mut self) -> Result<(), ReadErrorKind> {
        self.flush_word();
        self.cursor = Point { z: self.advance(self.cursor.z)?, ..self.start };
        if self.cursor.is_within_limits() { Ok(()) } else { Err(LimitError::Coordinate.into()) }
    }

    /// Decodes a multistate run, whose symbol is `letter` after any pending prefix.
    fn put_multistate_run(&mut self, letter: u8) -> Result<(), ReadErrorKind> {
        let prefix = self.prefix.take();
        let state = prefix.map_or(0, |prefix| u16::from(STATE_LETTERS) * u16::from(prefix - b'o'))
            + u16::from(letter - b'A')
            + 1;
        let written =
            || format!("`{}`", prefix.into_iter().chain([letter]).map(char::from).collect::<String>());
        let state = match self.rule {
            Some(rule) => check_state(rule, state, written)?,
            None => state.try_into().map_err(|_| ReadErrorKind::expected("a state below 256", &written()))?,
        };
        let start = self.cursor;
        self.put_run(state == 1)?;
        if state > 1 {
            self.highest_state = self.highest_state.max(state);
            self.cells.put_run(start, (self.cursor.x - start.x) as u64, state)?;
        }
        Ok(())
    }

    /// Reads a prefix that no capital follows as a live cell. Old files mark groups of cells with `x`, `y` and `z`.
    fn flush_prefix(&mut self) -> Result<(), ReadErrorKind> {
        self.prefix.take().map_or(Ok(()), |_| self.put_run(true))
    }

    fn flush_word(&mut self) {
        let word = std::mem::take(&mut self.word);
        self.put(self.cursor.x & !63, self.cursor.y, word);
    }

    #[inline]
    fn put(&mut self, x: i64, y: i64, bits: u64) {
        self.cells.put_word(Word { y, x, bits, z: self.cursor.z as i32, plane: 0 });
    }
}
