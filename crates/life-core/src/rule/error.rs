//! Errors from parsing a rule or a grid.

use thiserror::Error;

use crate::text::{excerpt, printable};

/// A rule or a grid could not be understood.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum RuleError {
    /// The text is empty.
    #[error("the rule is empty; write one such as B3/S23")]
    Empty,
    /// The text is neither a notation nor a known name.
    #[error("unknown rule `{text}`: {}", advice(nearest))]
    Unknown {
        /// The text that was given.
        text: String,
        /// Known names with a similar spelling.
        nearest: Vec<&'static str>,
    },
    /// The text is in a known notation, but is not a valid rule.
    #[error("invalid rule `{text}`: {why}")]
    Invalid {
        /// The text that was given.
        text: String,
        /// What is wrong with the text.
        why: String,
    },
    /// The rule cannot run on the grid that it was given.
    #[error("cannot run `{text}` on this grid: {cause}")]
    Unfit {
        /// The rulestring.
        text: String,
        /// Why it cannot.
        cause: GridMismatch,
    },
    /// A picture cannot be used as a custom neighbourhood. The string says why.
    #[error("this picture cannot be used as a neighbourhood: {0}")]
    Neighbours(String),
    /// The `#GAME` line of an MCell file names an unsupported family, such as one that needs an MCell plug-in.
    #[error("MCell's `{0}` is not one of the 13 families that can be run")]
    Game(String),
    /// The text could be more than one rule.
    #[error("the rule `{text}` is ambiguous; did you mean {}?", offers.join(" or "))]
    Ambiguous {
        /// The text that was given.
        text: String,
        /// Rulestrings that may have been meant.
        offers: Vec<String>,
    },
    /// The text does not describe a grid.
    #[error("invalid grid `{text}`: expected {expected}")]
    Grid {
        /// The text that was given.
        text: String,
        /// The forms that are understood.
        expected: &'static str,
    },
    /// A `.rule` file could not be read.
    #[error("{file}:{line}: {why}")]
    File {
        /// The name of the file.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with the line.
        why: String,
    },
}

impl RuleError {
    /// The error for a fault on `line` of the rule file that is called `origin`.
    pub fn in_file(origin: &str, line: usize, why: String) -> Self {
        Self::File { file: printable(origin), line, why }
    }

    pub(super) fn invalid(text: &str, why: impl Into<String>) -> Self {
        Self::Invalid { text: excerpt(text), why: why.into() }
    }
}

/// Why a rule cannot run on a grid.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Hash)]
pub enum GridMismatch {
    /// The rule turns empty space live, but the grid is unbounded.
    #[error("it would fill the infinite plane, so it needs a bounded grid")]
    NeedsBounds,
    /// The rule depends on the parity of coordinates, but the torus has a side of odd length.
    #[error("odd and even cells behave differently, so the sides of the torus must be even")]
    NeedsEvenSides,
    /// The rule is 3D, but the grid is neither infinite nor a cube of a supported size.
    #[error("3D rules run in infinite space or on a cube of up to 10^9 cells a side")]
    NeedsCube,
    /// The grid is a cube, but the rule is not 3D.
    #[error("a cube is for 3D rules, such as 3D4555")]
    CubeUnsupported,
    /// The grid is a [`TwistedGrid`](crate::TwistedGrid), but the rule is not of range 1 on squares or hexagons.
    #[error("shifted and twisted edges are for rules of range 1 on squares or hexagons")]
    TwistUnsupported,
}

/// The second half of the message for an unknown rule.
fn advice(nearest: &[&str]) -> String {
    match nearest {
        [] => "expected a rulestring such as B3/S23, the name of a known rule, or the name of a .rule file"
            .to_owned(),
        names => format!("did you mean {}?", names.join(" or ")),
    }
}
