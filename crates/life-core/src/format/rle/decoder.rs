//! From runs to cells.
//!
//! Cells gather in one word until the cursor leaves it. Nearly every byte of a large file is a
//! digit, `b` or `o` that stays within the word, and those go through a loop that never branches on
//! which of them it has: in a soup that branch would be a coin toss. A pattern
//! narrower than a word has a loop of its own that takes `$` too. The rest take the general path.

use crate::cells::{Builder, Word, low_bits};
use crate::format::error::ReadErrorKind;
use crate::format::input::context::check_state;
use crate::format::items::STATE_LETTERS;
use crate::geometry::{Point, Size};
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::rule::Rule;

/// What a byte does in the fast loop. The masks are all ones or all zeros.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Effect {
    digit: u8,
    counts: i8,
    ends_run: i8,
    is_live: i8,
    ends_row: i8,
}

/// Any other byte is a digit so large that it stops the loop. So is `0`, which may not start a count.
const EFFECTS: [Effect; 256] = {
    let mut effects = [Effect { digit: 64, counts: -1, ends_run: 0, is_live: 0, ends_row: 0 }; 256];
    effects[b'b' as usize] = Effect { digit: 0, counts: 0, ends_run: -1, is_live: 0, ends_row: 0 };
    effects[b'o' as usize] = Effect { digit: 0, counts: 0, ends_run: -1, is_live: -1, ends_row: 0 };
    effects[b'$' as usize] = Effect { digit: 0, counts: 0, ends_run: 0, is_live: 0, ends_row: -1 };
    let mut digit = 1;
    while digit < 10 {
        effects[(b'0' + digit) as usize].digit = digit;
        digit += 1;
    }
    effects
};

pub(super) struct Decoder<'a> {
    rule: &'a Rule,
    cells: Builder,
    is_narrow: bool,
    start: Point,
    cursor: Point,
    /// Whether `/` ends a layer.
    has_layers: bool,
    /// The cells so far of the word that the cursor is in.
    word: u64,
    count: Option<u64>,
    /// One of `p` to `y`, until it is known whether a capital follows.
    prefix: Option<u8>,
}

impl<'a> Decoder<'a> {
    /// `size` is only a hint.
    pub(super) fn new(start: Point, size: Option<Size>, rule: &'a Rule, has_layers: bool) -> Self {
        Self {
            rule,
            cells: Builder::with_capacity(size.map_or(0, |size| 2 * size.height().min(64) as usize)),
            is_narrow: size.is_some_and(|size| size.width() < 64),
            start,
            has_layers,
            cursor: start,
            word: 0,
            count: None,
            prefix: None,
        }
    }

    /// Reads `line` from the byte `from` on. If it holds the closing `!`, gives what follows that.
    pub(super) fn feed<'l>(&mut self, line: &'l str, from: usize) -> Result<Option<&'l str>, ReadErrorKind> {
        let (bytes, mut at) = (line.as_bytes(), from);
        loop {
            if self.prefix.is_none() && self.count.is_none_or(|count| (1..64).contains(&count)) {
                let is_narrow = self.is_narrow && self.cursor.x - self.start.x < 64;
                at += if is_narrow {
                    self.feed_narrow(&bytes[at..])
                } else {
                    self.feed_within_word(&bytes[at..])
                };
            }
            match bytes.get(at) {
                None => return Ok(None),
                Some(b' ' | b'\t' | b'\x0b' | b'\x0c') => {}
                Some(&letter @ b'A'..=b'X') => self.capital(letter)?,
                Some(&byte) => {
                    self.settle_prefix()?;
                    match byte {
                        b'0'..=b'9' => self.digit(byte - b'0')?,
                        b'b' | b'.' => self.run(false)?,
                        b'o' => self.run(true)?,
                        b'p'..=b'y' => self.prefix = Some(byte),
                        b'$' => self.end_row()?,
                        b'/' if self.has_layers => self.end_layer()?,
                        b'!' => {
                            self.count = None;
                            return Ok(Some(&line[at + 1..]));
                        }
                        _ => {
                            return Err(ReadErrorKind::unexpected_char(
                                line,
                                at,
                                "a count, `b`, `o`, `$` or `!`",
                            ));
                        }
                    }
                }
            }
            at += 1;
        }
    }

    pub(super) fn finish(mut self) -> Result<Builder, ReadErrorKind> {
        self.settle_prefix()?;
        if let Some(count) = self.count {
            return Err(ReadErrorKind::Syntax(format!(
                "the pattern ends on the count {count}, so it is cut short"
            )));
        }
        self.flush_word();
        Ok(self.cells)
    }

    /// The fast loop. Gives the number of bytes that it took.
    #[inline(never)]
    fn feed_within_word(&mut self, bytes: &[u8]) -> usize {
        let (mut count, mut bit, mut word) = (self.count.unwrap_or(0), self.cursor.x as u64 & 63, self.word);
        // Each symbol paints the word from the cursor to its end, and the next paints over that.
        let (mut taken, mut paint) = (0, 0);
        for &byte in bytes {
            let Effect { digit, counts, ends_run, is_live, ends_row } = EFFECTS[usize::from(byte)];
            let next_bit = bit + (count.max(1) & ends_run as u64);
            let next_count = (count * 10 + u64::from(digit)) & counts as u64;
            if next_bit | next_count | ends_row as u64 >= 64 {
                break;
            }
            word ^= (paint ^ is_live as u64) << bit;
            (count, bit, paint) = (next_count, next_bit, is_live as u64);
            taken += 1;
        }
        (self.count, self.word) = ((count > 0).then_some(count), word & low_bits(bit));
        self.cursor.x = self.cursor.x & !63 | bit as i64;
        taken
    }

    /// The fast loop for rows that fit in a word, counted from the pattern's left edge.
    fn feed_narrow(&mut self, bytes: &[u8]) -> usize {
        const ROWS: u64 = 16;
        self.flush_word();
        let (mut count, mut bit, mut row) =
            (self.count.unwrap_or(0), (self.cursor.x - self.start.x) as u64, 0);
        let (mut rows, mut word, mut taken) = ([0; ROWS as usize], 0, 0);
        for &byte in bytes {
            let Effect { digit, counts, ends_run, is_live, ends_row } = EFFECTS[usize::from(byte)];
            let (next_bit, next_row) =
                (bit + (count.max(1) & ends_run as u64), row + (count.max(1) & ends_row as u64));
            let next_count = (count * 10 + u64::from(digit)) & counts as u64;
            if next_bit | next_count >= 64 || next_row >= ROWS {
                break;
            }
            word |= ((1 << next_bit) - (1 << bit)) & is_live as u64;
            rows[(row % ROWS) as usize] = word;
            (count, row, bit, word) =
                (next_count, next_row, next_bit & !(ends_row as u64), word & !(ends_row as u64));
            taken += 1;
        }
        for (&word, y) in rows[..=row as usize].iter().zip(self.cursor.y..) {
            self.put(self.start.x, y, word);
        }
        self.count = (count > 0).then_some(count);
        (self.cursor.x, self.cursor.y) = (self.start.x + bit as i64, self.cursor.y + row as i64);
        taken
    }

    fn digit(&mut self, digit: u8) -> Result<(), ReadErrorKind> {
        let count = self.count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
        self.count = count.filter(|&count| count <= 2 * MAX_COORDINATE as u64 + 1);
        match self.count {
            Some(_) => Ok(()),
            None => Err(ReadErrorKind::Syntax("a run's count is too large: the limit is 2 x 10^18".into())),
        }
    }

    /// Uses up the count, and gives the coordinate that it leads to from `from`.
    fn advance(&mut self, from: i64) -> Result<i64, ReadErrorKind> {
        match self.count.take().unwrap_or(1) as i64 {
            0 => Err(ReadErrorKind::Syntax("a run's count is 0".into())),
            count if from + count > MAX_COORDINATE + 1 => Err(LimitError::Coordinate.into()),
            count => Ok(from + count),
        }
    }

    #[inline]
    fn run(&mut self, is_live: bool) -> Result<(), ReadErrorKind> {
        let x = self.cursor.x;
        let (end, word_start) = (self.advance(x)?, x & !63);
        if is_live {
            self.word |= low_bits((end - word_start) as u64) & !low_bits((x - word_start) as u64);
        }
        if end & !63 != word_start {
            self.flush_word();
            if is_live {
                let whole_words = (end & !63) - (word_start + 64);
                if whole_words > 0 {
                    self.cells.put_run(Point { x: word_start + 64, ..self.cursor }, whole_words as u64, 1)?;
                }
                self.word = low_bits(end as u64 & 63);
            }
        }
        self.cursor.x = end;
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), ReadErrorKind> {
        self.flush_word();
        (self.cursor.x, self.cursor.y) = (self.start.x, self.advance(self.cursor.y)?);
        Ok(())
    }

    fn end_layer(&mut self) -> Result<(), ReadErrorKind> {
        self.flush_word();
        self.cursor = Point { z: self.advance(self.cursor.z)?, ..self.start };
        if self.cursor.is_within_limits() { Ok(()) } else { Err(LimitError::Coordinate.into()) }
    }

    fn capital(&mut self, letter: u8) -> Result<(), ReadErrorKind> {
        let prefix = self.prefix.take();
        let state = prefix.map_or(0, |prefix| u16::from(STATE_LETTERS) * u16::from(prefix - b'o'))
            + u16::from(letter - b'A')
            + 1;
        let written =
            || format!("`{}`", prefix.into_iter().chain([letter]).map(char::from).collect::<String>());
        let (state, start) = (check_state(self.rule, state, written)?, self.cursor);
        self.run(state == 1)?;
        if state > 1 {
            self.cells.put_run(start, (self.cursor.x - start.x) as u64, state)?;
        }
        Ok(())
    }

    /// With no capital after it, a prefix is a live cell: files use `x` and `y` to mark groups.
    fn settle_prefix(&mut self) -> Result<(), ReadErrorKind> {
        self.prefix.take().map_or(Ok(()), |_| self.run(true))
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
