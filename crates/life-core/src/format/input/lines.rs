//! Splits bytes into numbered lines of UTF-8. Lines are read ahead only on request, so a pipe is never
//! waited on needlessly.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::mem;

use super::encoding::{Bytes, decode};
use crate::format::error::{AtLine, ReadError, ReadErrorKind};

/// Limit on the length of one line (256 MiB).
const MAX_LINE_BYTES: usize = 1 << 28;

/// Limit on the memory for one record's comments and look-ahead (512 MiB).
const MAX_HELD_BYTES: usize = 1 << 29;

/// The size of the read buffer (64 KiB), which is the default capacity of a Linux pipe.
const BUFFER_BYTES: usize = 1 << 16;

/// The line with which a program that has failed ends what it wrote to a pipe. Reading it is an error.
pub const INCOMPLETE_LINE: &str = "#INCOMPLETE: the program that wrote this has failed";

/// What a line holds in place of bytes that could not be decoded.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// What the user is told about such bytes.
pub(crate) const NOT_UTF8: &str =
    "the text is not UTF-8, so some characters cannot be read; save the file as UTF-8";

/// Ctrl-Z, with which DOS ends a text file.
const DOS_END_OF_FILE: u8 = 0x1a;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub(crate) number: u64,
    pub(crate) text: String,
}

pub(crate) struct Lines<'a> {
    input: BufReader<Bytes<'a>>,
    /// The number of CRs that ended the last line. An LF that follows is part of the same ending: Windows
    /// ends a line in CR LF, and in CR CR LF when a program and its library both add the CR.
    trailing_crs: u8,
    /// Whether the input has ended. A terminal reports the end once, and would block on another read.
    at_end: bool,
    /// The number of lines taken from `input`, including those in `ahead`.
    count: u64,
    /// An estimate of the memory that the current record's comments and look-ahead take.
    held_bytes: usize,
    /// Lines that were peeked at or put back, and that `next` has yet to return.
    ahead: VecDeque<Line>,
    /// The line that `next` returned last.
    current: Line,
    /// An allocation that `take` can reuse.
    spare: String,
    /// The number of the first line that was not UTF-8, until it has been reported.
    pub(crate) first_undecoded: Option<u64>,
}

impl<'a> Lines<'a> {
    /// Reads the first few bytes, to detect compression.
    pub(crate) fn decoding(input: impl Read + 'a) -> Result<Self, ReadError> {
        Ok(Self::new(decode(Box::new(input)).at(1)?))
    }

    pub(crate) fn new(input: Bytes<'a>) -> Self {
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        Self {
            input,
            trailing_crs: 0,
            at_end: false,
            count: 0,
            held_bytes: 0,
            ahead: VecDeque::new(),
            current: Line::default(),
            spare: String::new(),
            first_undecoded: None,
        }
    }

    /// Resets the count of memory that is held for the current record.
    pub(crate) fn start_record(&mut self) {
        self.held_bytes = 0;
    }

    /// Counts a line of `length` bytes against the limit. A growing vector may reserve two slots for it.
    fn hold(&mut self, length: usize) -> Result<(), ReadError> {
        self.held_bytes += length + 2 * size_of::<Line>();
        if self.held_bytes > MAX_HELD_BYTES {
            let cause =
                "this record's comments, or the text that tells its format, pass the limit of 512 MiB";
            return Err(ReadErrorKind::Format(cause.into()).at(self.count));
        }
        Ok(())
    }

    /// Consumes the next line.
    pub(crate) fn next(&mut self) -> Result<Option<&Line>, ReadError> {
        // Readers keep comment lines, so those count against the limit.
        if let Some(b'#' | b'!') = self.current.text.as_bytes().first() {
            self.hold(self.current.text.len())?;
        }
        if !(self.ahead.is_empty() && self.try_next_ascii()) {
            let line = match self.ahead.pop_front() {
                Some(line) => Some(line),
                None => {
                    let allocation = mem::take(&mut self.current.text);
                    self.read(allocation)?
                }
            };
            let Some(line) = line else { return Ok(None) };
            self.current = line;
        }
        if self.current.text == INCOMPLETE_LINE {
            let cause = "the input is incomplete, because the program that wrote it has failed";
            return Err(ReadErrorKind::Incomplete(cause).at(self.current.number));
        }
        Ok(Some(&self.current))
    }

    /// Whether the input ended within the last line that was read from it.
    pub(crate) fn lacks_line_end(&self) -> bool {
        self.at_end
    }

    /// The line that `next` will return after `skipped` other lines.
    pub(crate) fn peek(&mut self, skipped: usize) -> Result<Option<&Line>, ReadError> {
        while self.ahead.len() <= skipped
            && let Some(line) = self.read(String::new())?
        {
            self.hold(line.text.len())?;
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(skipped))
    }

    /// The first `Some` that `test` returns for the coming lines. No line is consumed.
    pub(crate) fn find_ahead<T>(
        &mut self,
        mut test: impl FnMut(&Line) -> Option<T>,
    ) -> Result<Option<T>, ReadError> {
        let mut skipped = 0;
        while let Some(line) = self.peek(skipped)? {
            if let Some(answer) = test(line) {
                return Ok(Some(answer));
            }
            skipped += 1;
        }
        Ok(None)
    }

    /// Whether the line after `skipped` others has begun to arrive.
    pub(crate) fn has_arrived(&self, skipped: usize) -> bool {
        let line_ending = if self.trailing_crs == 0 { &b""[..] } else { b"\r\n" };
        skipped < self.ahead.len() || self.input.buffer().iter().any(|byte| !line_ending.contains(byte))
    }

    /// Takes ownership of the current line. Passing it to [`recycle`](Self::recycle) later saves an allocation.
    pub(crate) fn take(&mut self) -> Line {
        Line {
            number: self.current.number,
            text: mem::replace(&mut self.current.text, mem::take(&mut self.spare)),
        }
    }

    pub(crate) fn recycle(&mut self, line: Line) {
        self.spare = line.text;
    }

    /// Makes `line` the next line.
    pub(crate) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// Makes `next` return the current line again.
    pub(crate) fn step_back(&mut self) {
        self.ahead.push_front(self.current.clone());
    }

    /// The number of the current line.
    pub(crate) fn number(&self) -> u64 {
        self.current.number
    }

    /// The fast path of `next`. Succeeds if the whole line is in the buffer, is printable ASCII and ends in LF.
    #[inline]
    fn try_next_ascii(&mut self) -> bool {
        let available = self.input.buffer();
        let Some(end) = find_unprintable(available) else { return false };
        if self.trailing_crs != 0 || available[end] != b'\n' {
            return false;
        }
        let Ok(text) = str::from_utf8(&available[..end]) else { return false };
        self.count += 1;
        self.current.number = self.count;
        self.current.text.clear();
        self.current.text.push_str(text);
        self.input.consume(end + 1);
        true
    }

    /// Reads a line with any ending and any content from `input`, reusing `allocation` for its text.
    fn read(&mut self, allocation: String) -> Result<Option<Line>, ReadError> {
        let number = self.count + 1;
        let mut bytes = allocation.into_bytes();
        bytes.clear();
        while !self.at_end {
            let available = match self.input.fill_buf() {
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(ReadErrorKind::from(error).at(number)),
            };
            match (mem::take(&mut self.trailing_crs), available.first()) {
                (1.., Some(b'\n')) | (1, Some(b'\r')) => {
                    self.trailing_crs = if available[0] == b'\r' { 2 } else { 0 };
                    self.input.consume(1);
                    continue;
                }
                // No LF followed CR CR, so the second CR ended an empty line.
                (2, _) => break,
                _ => {}
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, available);
            let length = end.unwrap_or(available.len());
            let terminator = end.map(|end| available[end]);
            self.at_end = available.is_empty();
            bytes.extend_from_slice(&available[..length]);
            if bytes.len() > MAX_LINE_BYTES {
                return Err(ReadErrorKind::Format("this line passes the limit of 256 MiB".into()).at(number));
            }
            self.input.consume(length + usize::from(terminator.is_some()));
            match terminator {
                None => {}
                Some(0) => {
                    let cause = "a NUL byte: this is a binary file, or UTF-16 with no byte order mark";
                    return Err(ReadErrorKind::Format(cause.into()).at(number));
                }
                Some(terminator) => {
                    self.trailing_crs = u8::from(terminator == b'\r');
                    break;
                }
            }
        }
        if self.at_end && bytes.is_empty() {
            return Ok(None);
        }
        self.count = number;
        while bytes.pop_if(|last| *last == DOS_END_OF_FILE).is_some() {}
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            self.first_undecoded.get_or_insert(number);
            String::from_utf8_lossy(error.as_bytes()).into_owned()
        });
        Ok(Some(Line { number, text: clean(text) }))
    }
}

/// The index of the first byte that is not ASCII, or is below a space and is not a tab. Eight bytes are tested
/// at a time, so up to seven at the end are not examined.
#[inline]
fn find_unprintable(bytes: &[u8]) -> Option<usize> {
    /// Multiplying a byte by this repeats it eight times.
    const EACH_BYTE: u64 = u64::MAX / 255;
    for (index, &chunk) in bytes.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(chunk);
        // Each sum carries into the top bit of a byte if the byte passes the test.
        let low_bits = word & (0x7f * EACH_BYTE);
        let is_space_or_above = low_bits + (0x80 - u64::from(b' ')) * EACH_BYTE;
        let is_not_tab = (low_bits ^ (u64::from(b'\t') * EACH_BYTE)) + 0x7f * EACH_BYTE;
        let unprintable = (word | !is_space_or_above & is_not_tab) & (0x80 * EACH_BYTE);
        if unprintable != 0 {
            return Some(8 * index + unprintable.trailing_zeros() as usize / 8);
        }
    }
    None
}

/// Handles the invisible characters that web pages and editors add: a no-break space becomes a space, and byte
/// order marks and zero-width spaces are removed.
fn clean(text: String) -> String {
    if text.is_ascii() { text } else { text.replace('\u{a0}', " ").replace(['\u{feff}', '\u{200b}'], "") }
}
