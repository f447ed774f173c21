//! Errors and warnings from reading and writing patterns.

use std::{fmt, io};

use thiserror::Error;

use super::kinds::Loss;
use crate::geometry::Size;
use crate::limits::LimitError;
use crate::rule::RuleError;
use crate::text::excerpt;

/// A place in an input. It is displayed as a suffix for the input's name, such as `[Sheet 2]:7`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// The sheet of a workbook, or the file in an archive.
    pub part: Option<String>,
    /// The line of a text or the row of a sheet, counted from 1.
    pub line: Option<u64>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(part) = &self.part {
            write!(f, "[{}]", excerpt(part))?;
        }
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

impl Location {
    pub(super) fn at_line(line: u64) -> Self {
        Self { part: None, line: Some(line) }
    }

    /// Makes this a place within the sheet or the archive's file that is called `name`.
    pub fn put_within(&mut self, name: &str) {
        self.part =
            Some(self.part.take().map_or_else(|| name.to_owned(), |inner| format!("{name}: {inner}")));
    }
}

/// The input could not be read as a pattern.
#[derive(Debug)]
pub struct ReadError {
    /// Where reading stopped.
    pub location: Location,
    /// The cause.
    pub kind: ReadErrorKind,
}

/// An error in the input as a whole.
impl From<ReadErrorKind> for ReadError {
    fn from(kind: ReadErrorKind) -> Self {
        Self { location: Location::default(), kind }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(part) = &self.location.part {
            write!(f, "{}: ", excerpt(part))?;
        }
        if let Some(line) = self.location.line {
            write!(f, "line {line}: ")?;
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for ReadError {}

/// The cause of a [`ReadError`].
#[derive(Debug, Error)]
pub enum ReadErrorKind {
    /// The bytes could not be read or decompressed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is not in a supported format. The message says what it appears to be.
    #[error("{0}")]
    Format(String),
    /// The input is not valid in its format. The message says why.
    #[error("{0}")]
    Syntax(String),
    /// The input stops within a record, or says that its writer failed. The message says which.
    #[error("{0}")]
    Incomplete(&'static str),
    /// The input is to be [replaced](super::ReadOptions::to_be_replaced), and its replacement would lack this.
    #[error("saving over this file would lose {0}; save under another name")]
    NotReplaceable(String),
    /// The rule or the grid is unknown or invalid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The pattern is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The requested grid has no room for the pattern. The message gives both sizes.
    #[error("{0}")]
    GridTooSmall(String),
    /// A grid without a size was requested, and the pattern is empty, so it gives no size either.
    #[error("an empty pattern has no size to give the grid; name one, as in torus:64x64")]
    NoSize,
    /// A board does not show which of its marks is the live one. The message names them, and
    /// [`ReadOptions::live_mark`](super::ReadOptions::live_mark) settles it.
    #[error("{0}")]
    UnknownLiveMark(String),
    /// A table does not show where its board is. [`ReadOptions::cells`](super::ReadOptions::cells) settles it.
    #[error("{0}")]
    UnknownBoard(String),
    /// A table has a board on each row, but does not show its size.
    /// [`ReadOptions::flattened`](super::ReadOptions::flattened) settles it.
    #[error("{0}")]
    UnknownBoardSize(String),
}

impl ReadErrorKind {
    /// Attaches a line number.
    pub fn at(self, line: u64) -> ReadError {
        ReadError { location: Location::at_line(line), kind: self }
    }

    /// The error for text that does not have the `expected` form.
    pub(super) fn expected(expected: &str, found: &str) -> Self {
        Self::Syntax(format!("expected {expected}, but found `{}`", excerpt(found)))
    }

    /// The error for an unexpected character at byte `offset` of `line`.
    pub(super) fn unexpected_char(line: &str, offset: usize, expected: &str) -> Self {
        let (before, rest) = line.split_at_checked(offset).unwrap_or((line, ""));
        let found = rest.chars().next().unwrap_or(' ');
        let column = before.chars().count() + 1;
        Self::Syntax(format!("unexpected character {found:?} in column {column}; expected {expected}"))
    }
}

/// Attaches a line number to the error in a `Result`.
pub(super) trait AtLine<T> {
    fn at(self, line: u64) -> Result<T, ReadError>;
}

impl<T, E: Into<ReadErrorKind>> AtLine<T> for Result<T, E> {
    fn at(self, line: u64) -> Result<T, ReadError> {
        self.map_err(|error| error.into().at(line))
    }
}

/// The input was accepted, but may not mean what its author intended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Where it was noticed.
    pub location: Location,
    /// What was noticed, and what was done about it.
    pub message: String,
    /// What kind of doubt it is, so that a program can offer a cure.
    pub kind: WarningKind,
}

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// Either of two marks could be the live cell. [`ReadOptions::live_mark`](super::ReadOptions::live_mark)
    /// settles it.
    GuessedLiveMark,
    /// A board could begin or end elsewhere. [`ReadOptions::cells`](super::ReadOptions::cells) settles it.
    GuessedBoard,
    /// Any other doubt.
    Other,
}

impl Warning {
    /// A warning about the input as a whole.
    pub fn new(kind: WarningKind, message: String) -> Self {
        Self { location: Location::default(), message, kind }
    }

    pub(super) fn at(line: u64, message: impl Into<String>) -> Self {
        Self { location: Location::at_line(line), message: message.into(), kind: WarningKind::Other }
    }

    pub(super) fn of(self, kind: WarningKind) -> Self {
        Self { kind, ..self }
    }
}

/// A pattern could not be written.
#[derive(Debug, Error)]
pub enum WriteError {
    /// Writing to the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format writes every cell, dead or live, and the pattern covers too many.
    #[error(
        "a {0} pattern is too large for a format that writes every cell (the limit is 2^30); use RLE or macrocell"
    )]
    TooLarge(Size),
    /// The format lists the live cells, and they are too many or too far out.
    #[error("only the macrocell format can store this pattern")]
    NeedsMacrocell(#[from] LimitError),
    /// The pattern is 3D and the format is 2D.
    #[error("this format has no third dimension; use RLE")]
    Layers,
    /// The pattern would run differently once it was read back.
    #[error("this format would lose the {0}, so the pattern would run differently; use RLE")]
    WouldLose(Loss),
    /// The boards of an array differ in size, or in their number of dimensions.
    #[error("an array holds boards of only one size, and this one differs from the first")]
    MixedGrids,
    /// The rule is in none of MCell's families.
    #[error("MCell has no rule like `{0}`; use RLE")]
    NotInMcell(String),
}
