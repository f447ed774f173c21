//! The error for a file that a decoder rejected, and the places of errors within a file.

use life_core::format::{ReadError, ReadErrorKind, Warning};
use life_core::text::excerpt;

/// The decoder's message may quote the file, so only an excerpt of it is given.
pub(crate) fn damaged(file_kind: &str, cause: impl std::fmt::Display) -> ReadErrorKind {
    ReadErrorKind::Syntax(format!("cannot read the {file_kind}: {}", excerpt(&cause.to_string())))
}

pub(crate) fn error_within(mut error: ReadError, part: &str) -> ReadError {
    error.location.put_within(part);
    error
}

pub(crate) fn warning_within(mut warning: Warning, part: &str) -> Warning {
    warning.location.put_within(part);
    warning
}
