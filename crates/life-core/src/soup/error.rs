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
    /// The soups have dimensions, states or a symmetry that the rule lacks. The text says why.
    #[error("{0}")]
    Unsuitable(String),
    /// The rule cannot run on its grid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The text is not the name of a symmetry.
    #[error("unknown symmetry `{text}`; expected one of {known}")]
    #[non_exhaustive]
    Symmetry {
        /// The text that was given.
        text: String,
        /// The valid names, separated by commas.
        known: String,
    },
    /// No soup of that size has that symmetry.
    #[error(
        "a {size} soup cannot have the symmetry {symmetry}: quarter turns and diagonal mirrors need a square, and a side that must be even needs at least 2 cells"
    )]
    #[non_exhaustive]
    Shape {
        /// The name of the symmetry.
        symmetry: &'static str,
        /// The size that was asked for.
        size: Size,
    },
    /// An exhaustive series has too many soups to number.
    #[error("that is at least 2^{cells} games, and the most that can be numbered is 2^127")]
    #[non_exhaustive]
    Countless {
        /// The series has at least 2^`cells` soups. With two states, this is the number of free cells.
        cells: u128,
    },
    /// The text does not describe a [`Shard`](super::Shard).
    #[error("expected a shard such as `2/8 of 1000`, but found `{0}`")]
    Shard(String),
    /// The series has no soup of that number.
    #[error("the series has no soup of that number: it is past the last one")]
    Number,
    /// A Catagolue prefix has characters that a soup's name cannot hold.
    #[error("a prefix must not contain control characters, or start or end with a space")]
    Prefix,
    /// The soup is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
