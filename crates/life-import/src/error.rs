//! Errors and warnings, with their place in the input.

use std::fmt;

use life_core::format::{ReadErrorKind, WarningKind};
use life_core::text::excerpt;

/// A place in an input. It is displayed as a suffix for the input's name, such as `[Sheet 2]:7`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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

/// The input could not be read as patterns.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImportError {
    /// Where reading stopped.
    pub location: Location,
    /// The cause.
    pub kind: ReadErrorKind,
}

impl From<ReadErrorKind> for ImportError {
    fn from(kind: ReadErrorKind) -> Self {
        Self { location: Location::default(), kind }
    }
}

impl fmt::Display for ImportError {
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

impl std::error::Error for ImportError {}

/// The input was accepted, but may not mean what its author intended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it was noticed.
    pub location: Location,
    /// What was noticed, and what was done about it.
    pub message: String,
    /// What kind of doubt it is, so that a program can offer a cure.
    pub kind: WarningKind,
}

impl Warning {
    /// A warning about a file as a whole.
    pub(crate) fn new(kind: WarningKind, message: String) -> Self {
        Self { location: Location::default(), message, kind }
    }
}

/// The error for a file that a decoder rejected. The decoder's message may quote the file.
pub(crate) fn damaged(file_kind: &str, cause: impl fmt::Display) -> ReadErrorKind {
    ReadErrorKind::Syntax(format!("cannot read the {file_kind}: {}", excerpt(&cause.to_string())))
}
