//! The failures that end a tool in a way of their own.

use std::fmt::Display;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use life_core::format::ReadError;
use thiserror::Error;

pub(crate) static PIPE_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Records whether a write failed because nobody was reading. Libraries wrap such an error in ways that hide its
/// kind, so it is recorded where it happens.
pub(crate) fn note_if_closed_pipe(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        PIPE_WAS_CLOSED.store(true, Ordering::Relaxed);
    }
}

#[derive(Debug, Error)]
pub(crate) enum UsageError {
    /// The tool was run on a terminal with nothing to read, so its help is printed.
    #[error("no input")]
    NoInput,
    #[error("{0}")]
    BadFlags(String),
}

/// The tool was stopped by a signal, and has written what it had. It then dies of that signal.
#[derive(Debug, Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A mistake in the flags that only shows after clap has parsed them. The tool exits with 2.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    UsageError::BadFlags(message.to_string()).into()
}

/// Puts `FILE:LINE` or `FILE[SHEET]:ROW` before a read error.
pub(crate) fn with_location(origin: &str, error: ReadError) -> anyhow::Error {
    anyhow::Error::new(error.kind).context(format!("{origin}{}", error.location))
}
