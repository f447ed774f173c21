//! Why soups cannot be made.

use thiserror::Error;

use crate::geometry::Size;
use crate::limits::LimitError;
use crate::rule::RuleError;

/// Soups cannot be made as asked.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum SoupError {
    /// The density is not between 0 and 1.
    #[error("the density must be between 0 and 1")]
    Density,
    /// The rule's grid is smaller than the soup.
    #[error("a {soup} soup does not fit {grid}")]
    #[non_exhaustive]
    OffGrid {
        /// The size of the soup.
        soup: String,
        /// The grid, in words.
        grid: String,
    },
    /// The soups are not of a kind that the rule can run. The text says why.
    #[error("{0}")]
    Unsuitable(String),
    /// The rule cannot run on its grid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The text is not the name of a symmetry.
    #[error("unknown symmetry `{text}`; expected one of {known}")]
    #[non_exhaustive]
    Symmetry {
        /// What was written.
        text: String,
        /// The names that there are.
        known: String,
    },
    /// No soup of that size has that symmetry.
    #[error(
        "a {size} soup cannot have the symmetry {symmetry}: turns and diagonals need a square, and even sides 2 cells"
    )]
    #[non_exhaustive]
    Shape {
        /// The name of the symmetry.
        symmetry: &'static str,
        /// The size that was asked for.
        size: Size,
    },
    /// There are too many fills to number.
    #[error("that is at least 2^{cells} games, and the most that can be numbered is 2^127")]
    #[non_exhaustive]
    Countless {
        /// The number of cells that are free to differ.
        cells: u128,
    },
    /// The text is not a shard.
    #[error("expected a shard such as `2/8 of 1000`, but found `{0}`")]
    Shard(String),
    /// The series has no soup of that number.
    #[error("the series has no soup of that number: it is past the last one")]
    Number,
    /// A Catagolue prefix could not be kept in a name.
    #[error("a prefix may not hold control characters, nor start or end with a blank")]
    Prefix,
    /// The soup is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
