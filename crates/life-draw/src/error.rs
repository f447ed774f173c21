//! Why a picture could not be made.

use std::io;

use life_core::LimitError;
use thiserror::Error;

/// A picture could not be made.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The picture would be too large. Nothing was written.
    #[error("the picture would be {width}x{height} {unit}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The width that it would have.
        width: u128,
        /// The height that it would have.
        height: u128,
        /// What those count.
        unit: &'static str,
        /// The limit, in words.
        limit: &'static str,
    },
    /// The frames could not be kept for a second pass. The text says why.
    #[error("cannot keep the frames in a temporary file: {0}; TMPDIR names its folder")]
    Spool(String),
    /// The patterns cannot go in one picture. The text says why.
    #[error("{0}")]
    Mixture(&'static str),
    /// A plot has too many runs, or too large a number. The text says which.
    #[error("{0}")]
    Plot(&'static str),
    /// What is drawn of a run holds too many cells.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
