//! Why games cannot be counted.

use thiserror::Error;

/// Games cannot be counted.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum TallyError {
    /// A soup of a sharded search came twice.
    #[error("{soup} has been counted already; is the same shard given twice?")]
    #[non_exhaustive]
    Twice {
        /// Its name.
        soup: String,
    },
    /// Shards of one series do not belong to the same search.
    #[error("these shards of {series} are from different searches: their --count or their number differs")]
    #[non_exhaustive]
    Mismatch {
        /// The start of the soups' names.
        series: String,
    },
    /// Stored totals could not be read. The text says why.
    #[error("these are not the totals of life-stats: {0}")]
    Stored(String),
}
