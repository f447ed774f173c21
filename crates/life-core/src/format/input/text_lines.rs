//! Line-by-line reading of text that is not a pattern, such as a table of results.

use std::io::Read;

use super::encoding::decode;
use super::lines::Lines;
use crate::format::error::{AtLine, ReadError};

/// Reads lines of text with the same decoding as a [`Reader`](crate::format::Reader).
///
/// The input may be gzipped, may be UTF-8, Latin-1 or UTF-16 with a byte order mark, and may end its lines
/// with LF, CR LF or CR. No-break spaces become spaces, and zero-width spaces are removed.
///
/// ```
/// use life_core::format::TextLines;
///
/// let mut lines = TextLines::new(&b"name\r\ncaf\xe9"[..])?;
/// assert_eq!(lines.next_line()?, Some((1, "name")));
/// assert_eq!(lines.next_line()?, Some((2, "café")));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
pub struct TextLines<'a>(Lines<'a>);

impl<'a> TextLines<'a> {
    /// Creates a line reader. This reads the first few bytes, to detect compression and the text encoding.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Ok(Self(Lines::new(decode(Box::new(input)).at(1)?)))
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
}
