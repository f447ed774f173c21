//! The error for a file that a decoder rejected.

use life_core::format::ReadErrorKind;
use life_core::text::excerpt;

/// The decoder's message may quote the file, so only an excerpt of it is given.
pub(crate) fn damaged(file_kind: &str, cause: impl std::fmt::Display) -> ReadErrorKind {
    ReadErrorKind::Syntax(format!("cannot read the {file_kind}: {}", excerpt(&cause.to_string())))
}
