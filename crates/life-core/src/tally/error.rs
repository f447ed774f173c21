//! Why games cannot be counted.

use thiserror::Error;

/// A game or a stored tally cannot be added to a tally.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum TallyError {
    /// A soup of a sharded search was added twice.
    #[error("{soup} has been counted already; is the same shard given twice?")]
    #[non_exhaustive]
    Twice {
        /// The soup's name.
        soup: String,
    },
    /// Shards of one series do not belong to the same search.
    #[error(
        "these shards of {series} are from different searches: the total number of soups or the number of shards differs"
    )]
    #[non_exhaustive]
    Mismatch {
        /// The name of the series, such as `soup-42`.
        series: String,
    },
    /// Soups were classified under different limits, which are given in words.
    #[error("these soups were classified under different limits ({0}; {1}), so their totals do not add up")]
    DifferentLimits(String, String),
    /// A row names a limit that the classifier does not have.
    #[error("expected a limit such as max-generations=100, but found `{0}`")]
    UnknownLimit(String),
    /// A row names a shard that cannot be read.
    #[error(transparent)]
    Shard(#[from] crate::soup::SoupError),
    /// Stored totals could not be read. The text says why.
    #[error("cannot read these as saved totals: {0}")]
    Stored(String),
}
