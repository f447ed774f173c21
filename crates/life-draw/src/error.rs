//! The error type of this crate.

use std::io;

use life_core::LimitError;
use thiserror::Error;

/// The reason why a picture could not be drawn.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum DrawError {
    /// Writing the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The picture would be too large. Nothing was written.
    #[error("the picture would be {width}x{height} {unit}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The width that the picture would have.
        width: u128,
        /// The height that the picture would have.
        height: u128,
        /// The unit of the width and the height: "pixels" or "cells".
        unit: &'static str,
        /// The limit, in words.
        limit: &'static str,
    },
    /// The temporary file that holds the frames could not be written or read. The string is the cause.
    #[error("cannot store the frames in a temporary file: {0}; set TMPDIR to use another folder")]
    Spool(String),
    /// The patterns cannot be drawn together, as when their tilings differ. The string is the message.
    #[error("{0}")]
    Mixture(&'static str),
    /// A plot was given too many runs, or a number that is too large. The string is the message.
    #[error("{0}")]
    Plot(&'static str),
    /// The games do not fit in a workbook. The string is the message.
    #[error("{0}")]
    Workbook(String),
    /// A frame or a space-time diagram has too many cells to store.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
