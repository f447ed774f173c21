//! From bytes to clean, numbered lines, with as much look-ahead as is asked for and no more.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, ErrorKind};
use std::mem;

use super::encoding::Bytes;
use crate::format::error::{ReadError, ReadErrorKind};

/// The most bytes in a line, and the most that one record's comments and look-ahead may take in memory.
const LONGEST_LINE: usize = 1 << 28;
const MOST_HELD: usize = 1 << 29;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub(crate) number: u64,
    pub(crate) text: String,
}

pub(crate) struct Lines<'a> {
    input: BufReader<Bytes<'a>>,
    /// The CRs that the last line ended in. An LF that comes next belongs to them: Windows ends a line in
    /// CR LF, and in CR CR LF when a program and its library both add the CR.
    returns: u8,
    /// A terminal reports the end once, and would wait again if asked twice.
    at_end: bool,
    count: u64,
    held: usize,
    ahead: VecDeque<Line>,
    current: Line,
    spare: String,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: Bytes<'a>) -> Self {
        let input = BufReader::with_capacity(1 << 16, input);
        Self {
            input,
            returns: 0,
            at_end: false,
            count: 0,
            held: 0,
            ahead: VecDeque::new(),
            current: Line::default(),
            spare: String::new(),
        }
    }

    /// Says that nothing is kept of the lines so far.
    pub(crate) fn start_record(&mut self) {
        self.held = 0;
    }

    fn hold(&mut self, length: usize) -> Result<(), ReadError> {
        self.held += length + 2 * size_of::<Line>();
        if self.held > MOST_HELD {
            let cause =
                "this record's comments, or the text that tells its format, pass the limit of 512 MiB";
            return Err(ReadErrorKind::Format(cause.into()).at(self.count));
        }
        Ok(())
    }

    pub(crate) fn next(&mut self) -> Result<Option<&Line>, ReadError> {
        if let Some(b'#' | b'!') = self.current.text.as_bytes().first() {
            self.hold(self.current.text.len())?;
        }
        if self.ahead.is_empty() && self.next_plain() {
            return Ok(Some(&self.current));
        }
        let line = match self.ahead.pop_front() {
            Some(line) => Some(line),
            None => {
                let space = mem::take(&mut self.current.text);
                self.read(space)?
            }
        };
        Ok(line.map(|line| {
            self.current = line;
            &self.current
        }))
    }

    /// The line that `next` will give after `skipped` others.
    pub(crate) fn peek(&mut self, skipped: usize) -> Result<Option<&Line>, ReadError> {
        while self.ahead.len() <= skipped
            && let Some(line) = self.read(String::new())?
        {
            self.hold(line.text.len())?;
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(skipped))
    }

    /// The first answer that `test` gives for the lines ahead, which stay unread.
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

    /// Takes the line that `next` just gave. Handing it back to [`recycle`](Self::recycle) saves allocating.
    pub(crate) fn take(&mut self) -> Line {
        Line {
            number: self.current.number,
            text: mem::replace(&mut self.current.text, mem::take(&mut self.spare)),
        }
    }

    pub(crate) fn recycle(&mut self, line: Line) {
        self.spare = line.text;
    }

    /// Makes `line` the next one.
    pub(crate) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// Makes the line that `next` just gave the next one again.
    pub(crate) fn step_back(&mut self) {
        self.ahead.push_front(self.current.clone());
    }

    /// The number of the line that `next` last gave.
    pub(crate) fn number(&self) -> u64 {
        self.current.number
    }

    /// Takes the next line if it is at hand, all printable ASCII, and ends in LF: that needs no cleaning.
    #[inline]
    fn next_plain(&mut self) -> bool {
        // The top bit of each byte that is above ASCII, or below a space and not a tab.
        const EACH: u64 = u64::MAX / 255;
        let special = |word: u64| {
            let low = word & (0x7f * EACH);
            let (is_visible, is_not_tab) = (low + 0x60 * EACH, (low ^ (0x09 * EACH)) + 0x7f * EACH);
            (word | !is_visible & is_not_tab) & (0x80 * EACH)
        };
        let available = self.input.buffer();
        let mut words =
            available.as_chunks().0.iter().map(|&bytes| special(u64::from_le_bytes(bytes))).enumerate();
        let Some((index, marks)) = words.find(|&(_, marks)| marks != 0) else { return false };
        let end = 8 * index + marks.trailing_zeros() as usize / 8;
        let (0, b'\n', Ok(text)) = (self.returns, available[end], str::from_utf8(&available[..end])) else {
            return false;
        };
        self.count += 1;
        self.current.number = self.count;
        self.current.text.clear();
        self.current.text.push_str(text);
        self.input.consume(end + 1);
        true
    }

    fn read(&mut self, space: String) -> Result<Option<Line>, ReadError> {
        let number = self.count + 1;
        let mut bytes = space.into_bytes();
        bytes.clear();
        while !self.at_end {
            let available = match self.input.fill_buf() {
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(ReadErrorKind::from(error).at(number)),
            };
            match (mem::take(&mut self.returns), available.first()) {
                (1.., Some(b'\n')) | (1, Some(b'\r')) => {
                    self.returns = if available[0] == b'\r' { 2 } else { 0 };
                    self.input.consume(1);
                    continue;
                }
                // The second CR ended an empty line after all.
                (2, _) => break,
                _ => {}
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, available);
            let (length, mark) = (end.unwrap_or(available.len()), end.map(|end| available[end]));
            self.at_end = available.is_empty();
            bytes.extend_from_slice(&available[..length]);
            if bytes.len() > LONGEST_LINE {
                return Err(ReadErrorKind::Format("this line passes the limit of 256 MiB".into()).at(number));
            }
            self.input.consume(length + usize::from(mark.is_some()));
            match mark {
                None => {}
                Some(0) => {
                    let cause = "a NUL byte: this is a binary file, or UTF-16 with no byte order mark";
                    return Err(ReadErrorKind::Format(cause.into()).at(number));
                }
                Some(mark) => {
                    self.returns = u8::from(mark == b'\r');
                    break;
                }
            }
        }
        if self.at_end && bytes.is_empty() {
            return Ok(None);
        }
        self.count = number;
        // DOS ends a file with Ctrl-Z.
        while bytes.pop_if(|last| *last == 0x1a).is_some() {}
        Ok(Some(Line { number, text: clean(bytes) }))
    }
}

/// Reads what is not UTF-8 as Latin-1, and undoes what web pages and editors add unseen.
fn clean(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let chunks = error.as_bytes().utf8_chunks();
        chunks
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from)))
            .collect()
    });
    if text.is_ascii() { text } else { text.replace('\u{a0}', " ").replace(['\u{feff}', '\u{200b}'], "") }
}
