//! The errors of a session. A front end shows them and carries on.

use std::io;

use life_core::format::ReadError;
use life_core::{EditError, LimitError, PatternError, RuleError, SoupError};
use life_draw::DrawError;
use thiserror::Error;

/// A command could not be carried out. The pattern is unchanged.
#[derive(Debug, Error)]
pub enum SessionError {
    /// The command does not apply to the pattern as it is. The text says why.
    #[error("{0}")]
    Refused(&'static str),
    /// A message from the page is not a command.
    #[error("the command is not valid: {0}")]
    Command(#[from] serde_json::Error),
    /// A rule or a grid is not valid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The cells do not suit the rule.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// A file or a pasted text is not a pattern.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The tiling does not allow an edit.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// A random fill is not possible.
    #[error(transparent)]
    Soup(#[from] SoupError),
    /// The pattern is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A picture cannot be drawn.
    #[error(transparent)]
    Draw(#[from] DrawError),
    /// The host could not start a worker.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A job failed. The text says why.
    #[error("{0}")]
    Job(String),
}

impl SessionError {
    pub(crate) const NO_PATTERN: Self = Self::Refused("there is no pattern in that");
    pub(crate) const TOO_LARGE_TO_WRITE: Self = Self::Refused("the pattern is too large to write");
}

pub(crate) type Result<T, E = SessionError> = std::result::Result<T, E>;
