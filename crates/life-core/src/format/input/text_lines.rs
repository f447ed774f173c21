//! Line-by-line reading of text that is not a pattern, such as a table of results.

use std::io::Read;

use super::lines::{Lines, NOT_UTF8};
use crate::format::error::{ReadError, ReadErrorKind, Warning};

/// Reads lines of text with the same decoding as a [`Reader`](crate::format::Reader).
///
/// The input may be gzipped, may be UTF-8, or UTF-16 with a byte order mark, and may end its lines
/// with LF, CR LF or CR. No-break spaces become spaces, and zero-width spaces are removed.
///
/// ```
/// use life_core::format::TextLines;
///
/// let mut lines = TextLines::new("name\r\ncafé".as_bytes())?;
/// assert_eq!(lines.next_line()?, Some((1, "name")));
/// assert_eq!(lines.next_line()?, Some((2, "café")));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
pub struct TextLines<'a>(Lines<'a>);

impl<'a> TextLines<'a> {
    /// Creates a line reader. This reads the first few bytes, to detect compression and the text encoding.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Lines::decoding(input).map(Self)
    }

    /// The next line's number, counted from 1, and its text without the line ending. `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>, ReadError> {
        self.0.start_record();
        Ok(self.0.next()?.map(|line| (line.number, line.text.as_str())))
    }

    /// Whether the input ended within the line that was returned last.
    pub fn lacks_line_end(&self) -> bool {
        self.0.lacks_line_end()
    }

    /// A warning, if a line since the previous call was not UTF-8. Such a line has U+FFFD for the bytes in question.
    pub fn warning(&mut self) -> Option<Warning> {
        self.0.first_undecoded.take().map(|line| Warning::at(line, NOT_UTF8))
    }
}

/// Reads the whole text of a `.rule` file, with LF at the end of each line. The limit is 64 MiB.
pub fn read_rule_text(input: impl Read) -> Result<String, ReadError> {
    const MAX_BYTES: usize = 1 << 26;
    let mut lines = TextLines::new(input)?;
    let mut text = String::new();
    while let Some((number, line)) = lines.next_line()? {
        if text.len() + line.len() > MAX_BYTES {
            return Err(ReadErrorKind::Syntax("the limit for a rule file is 64 MiB".into()).at(number));
        }
        text.extend([line, "\n"]);
    }
    Ok(text)
}
