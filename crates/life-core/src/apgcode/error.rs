//! The errors of parsing and decoding an apgcode.

use thiserror::Error;

use crate::limits::LimitError;
use crate::rule::Tiling;

/// An [`Apgcode`](crate::Apgcode) could not be parsed or converted to cells.
///
/// The string in a variant is the offending text, shortened for display.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ApgcodeError {
    /// The text does not have the form of an apgcode.
    #[error("`{0}` is not an apgcode; expected a code such as xs4_33, xp2_7 or xq4_153")]
    Malformed(String),
    /// A layer ends with `y`, which must be followed by the length of a gap.
    #[error("`{0}` is cut short: a length must follow `y`")]
    MissingGapLength(String),
    /// The population in a still life's prefix is not the number of cells in its body.
    #[error("`{code}` has {population} cells, which is not the number after `xs`; is it cut short?")]
    WrongPopulation {
        /// The offending text.
        code: String,
        /// The number of cells in the body.
        population: usize,
    },
    /// The code has more layers than a rule with 256 states needs.
    #[error("`{0}` has more layers than any Generations rule uses")]
    TooManyLayers(String),
    /// The code has several layers, but the rule is not a Generations rule.
    #[error("`{0}` has several layers, so it belongs to a Generations rule; specify that rule")]
    NeedsGenerationsRule(String),
    /// The code is for triangles, pentagons or cubes, and the rule is for another tiling.
    #[error("`{code}` is an object on {}; specify its rule", tiling.cells_in_words())]
    WrongTiling {
        /// The offending text.
        code: String,
        /// The tiling that the code names.
        tiling: Tiling,
    },
    /// The layers of some cell match none of the rule's states.
    #[error("`{0}` contains a state that the rule does not have")]
    UnknownState(String),
    /// The code starts with `ov_`, so it has no body to decode.
    #[error("`{0}` gives only the kind of an object, not its cells")]
    Oversized(String),
    /// The pattern is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}
