//! The records of one input, whatever its format.

use std::io::Read;
use std::str::FromStr;

use super::error::{AtLine, ReadError, ReadErrorKind, Warning};
use super::input::context::ReadContext;
use super::input::detect::{Kind, detect};
use super::input::encoding;
use super::input::lines::Lines;
use super::options::ReadOptions;
use super::{apgcode, life_10x, macrocell, matrix, mcell, plaintext, rle};
use crate::pattern::Pattern;

/// An iterator over the patterns in a file or a pipe. It ends after an error.
///
/// An RLE record is given as soon as the line with its `!` has arrived.
pub struct Reader<'a> {
    source: ReadContext<'a>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Start,
    After(Kind),
    Done,
}

impl<'a> Reader<'a> {
    /// Reads the first few bytes, to learn how the text is packed and encoded.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        let lines = Lines::new(encoding::decode(Box::new(input)).at(1)?);
        Ok(Self { source: ReadContext::new(lines, options), state: State::Start })
    }

    /// Takes the warnings that have come up since this was last called.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        self.source.warnings.drain(..)
    }

    fn read(&mut self) -> Result<Option<Pattern>, ReadError> {
        let source = &mut self.source;
        source.lines.start_record();
        let (kind, is_first) = match self.state {
            State::Done => return Ok(None),
            State::After(Kind::Rle | Kind::BareRuns | Kind::Macrocell) => (Some(Kind::Rle), false),
            State::After(Kind::Apgcodes) => (Some(Kind::Apgcodes), false),
            // The other formats stop only at the end, or at the first line of another record.
            State::Start | State::After(_) => (detect(&mut source.lines)?, true),
        };
        let Some(kind) = kind else { return Ok(None) };
        self.state = State::After(kind);
        match kind {
            Kind::Rle => rle::read(source, is_first),
            Kind::BareRuns => rle::read_bare(source).map(Some),
            Kind::Plaintext(dialect) => plaintext::read(source, dialect).map(Some),
            Kind::Life105 => life_10x::read_105(source).map(Some),
            Kind::Life106 => life_10x::read_106(source).map(Some),
            Kind::Apgcodes => apgcode::read(source),
            Kind::Mcell => mcell::read(source).map(Some),
            Kind::Macrocell => macrocell::read(source).map(Some),
            Kind::Matrix => matrix::read(source).map(Some),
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
