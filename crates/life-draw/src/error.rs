//! Why a picture could not be made.

use std::io;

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
}
