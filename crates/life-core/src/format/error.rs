//! What can go wrong in reading and writing, and where.

use std::{fmt, io};

use thiserror::Error;

use crate::geometry::Size;
use crate::limits::LimitError;
use crate::rule::RuleError;

/// Input was refused.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadError {
    /// The line, counted from 1.
    pub line: u64,
    /// The cause.
    pub fault: ReadErrorKind,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.fault)
    }
}

impl std::error::Error for ReadError {}

/// The cause of a [`ReadError`].
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The bytes could not be read or unpacked.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is not in any format that this version reads. The text says what it is instead.
    #[error("{0}")]
    Format(String),
    /// The input breaks the rules of its format. The text says how.
    #[error("{0}")]
    Syntax(String),
    /// The rule or the grid is not one that can be run.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The pattern is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A grid was to take its size from a pattern that has none.
    #[error("an empty pattern has no size to give the grid; name one, as in torus:64x64")]
    NoSize,
}

impl ReadErrorKind {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError { line, fault: self }
    }

    /// The character at byte `offset` of `line` has no place there.
    pub(super) fn unexpected_char(line: &str, offset: usize, expected: &str) -> Self {
        let (before, rest) = line.split_at_checked(offset).unwrap_or((line, ""));
        let (found, column) = (rest.chars().next().unwrap_or(' '), before.chars().count() + 1);
        Self::Syntax(format!("unexpected character {found:?} in column {column}; expected {expected}"))
    }
}

/// Gives an error its line.
pub(super) trait AtLine<T> {
    fn at(self, line: u64) -> Result<T, ReadError>;
}

impl<T, E: Into<ReadErrorKind>> AtLine<T> for Result<T, E> {
    fn at(self, line: u64) -> Result<T, ReadError> {
        self.map_err(|error| error.into().at(line))
    }
}

/// Input was accepted, but may not mean what its author thought.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The line, counted from 1.
    pub line: u64,
    /// What was noticed, and what was done about it.
    pub message: String,
}

/// A pattern could not be written.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format spells out every dead cell, and there are too many.
    #[error(
        "a {0} pattern is too large for a format that writes every cell (the limit is 2^30); use RLE or macrocell"
    )]
    TooLarge(Size),
    /// The format lists the live cells, and they are too many or too far out.
    #[error("only macrocell can hold this pattern, as `life-parse --to mc` or a file named .mc has it")]
    Vast(#[from] LimitError),
    /// The format is flat, and the pattern is not.
    #[error("this format has no third dimension; use RLE")]
    Layers,
    /// The rule is in none of MCell's families.
    #[error("MCell has no rule like `{0}`; use RLE")]
    NotInMcell(String),
}
