//! The lines of a text that is not a pattern, cleaned as those of a pattern are.

use std::io::Read;

use super::encoding::decode;
use super::lines::Lines;
use crate::format::error::{AtLine, ReadError};

/// Reads text in any of the encodings that a [`Reader`](super::Reader) takes, a line at a time.
pub struct TextLines<'a>(Lines<'a>);

impl<'a> TextLines<'a> {
    /// Reads the first few bytes, to learn how the text is packed and encoded.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Ok(Self(Lines::new(decode(Box::new(input)).at(1)?)))
    }

    /// The next line without its end, after its number.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>, ReadError> {
        self.0.start_record();
        Ok(self.0.next()?.map(|line| (line.number, line.text.as_str())))
    }
}
