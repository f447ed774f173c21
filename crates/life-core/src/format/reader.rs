//! The records of one input, whatever its format.

use std::io::Read;
use std::str::FromStr;

use super::error::{AtLine, ReadError, ReadErrorKind, Warning};
use super::input::context::ReadContext;
use super::input::detect::{InputKind, detect};
use super::input::encoding;
use super::input::lines::Lines;
use super::options::ReadOptions;
use super::{apgcode, life_10x, macrocell, matrix, mcell, plaintext, rle};
use crate::pattern::Pattern;

/// An iterator over the patterns in a file or a pipe. It ends after an error.
///
/// An RLE record is given as soon as the line with its `!` has arrived.
pub struct Reader<'a> {
    context: ReadContext<'a>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Start,
    After(InputKind),
    Done,
}

impl<'a> Reader<'a> {
    /// Reads the first few bytes, to learn how the text is packed and encoded.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        let lines = Lines::new(encoding::decode(Box::new(input)).at(1)?);
        Ok(Self { context: ReadContext::new(lines, options), state: State::Start })
    }

    /// Takes the warnings that have come up since this was last called.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        self.context.warnings.drain(..)
    }

    fn read(&mut self) -> Result<Option<Pattern>, ReadError> {
        let context = &mut self.context;
        context.lines.start_record();
        let (kind, is_first) = match self.state {
            State::Done => return Ok(None),
            State::After(InputKind::Rle | InputKind::HeaderlessRle | InputKind::Macrocell) => {
                (Some(InputKind::Rle), false)
            }
            State::After(InputKind::Apgcodes) => (Some(InputKind::Apgcodes), false),
            // The other formats stop only at the end, or at the first line of another record.
            State::Start | State::After(_) => (detect(&mut context.lines)?, true),
        };
        let Some(kind) = kind else { return Ok(None) };
        self.state = State::After(kind);
        match kind {
            InputKind::Rle => rle::read(context, is_first),
            InputKind::HeaderlessRle => rle::read_headerless(context).map(Some),
            InputKind::Plaintext(dialect) => plaintext::read(context, dialect).map(Some),
            InputKind::Life105 => life_10x::read_105(context).map(Some),
            InputKind::Life106 => life_10x::read_106(context).map(Some),
            InputKind::Apgcodes => apgcode::read(context),
            InputKind::Mcell => mcell::read(context).map(Some),
            InputKind::Macrocell => macrocell::read(context).map(Some),
            InputKind::Matrix => matrix::read(context).map(Some),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Pattern, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.read().transpose();
        if !matches!(record, Some(Ok(_))) {
            self.state = State::Done;
        }
        record
    }
}

/// Reads the first record of a text in any format, and passes over warnings.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let first = Reader::new(text.as_bytes(), ReadOptions::default())?.next();
        first.unwrap_or_else(|| Err(ReadErrorKind::Format("there is no pattern in the text".into()).at(1)))
    }
}
