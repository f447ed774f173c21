//! Why a text is not a rule that can be run.

use thiserror::Error;

use crate::text::excerpt;

/// A rule or a grid could not be understood.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleError {
    /// There is no text.
    #[error("the rule is empty; write one such as B3/S23")]
    Empty,
    /// The text is neither a notation nor a known name.
    #[error("unknown rule `{text}`: {}", advice(nearest))]
    #[non_exhaustive]
    Unknown {
        /// What was written.
        text: String,
        /// Known names that are like it.
        nearest: Vec<&'static str>,
    },
    /// The text is in a known notation, but breaks its rules.
    #[error("invalid rule `{text}`: {why}")]
    #[non_exhaustive]
    Invalid {
        /// What was written.
        text: String,
        /// What is wrong with it.
        why: String,
    },
    /// The rule cannot run on the grid that it was given.
    #[error("cannot run `{text}` on this grid: {why}")]
    #[non_exhaustive]
    Unfit {
        /// The rule.
        text: String,
        /// What stands in the way.
        why: &'static str,
    },
    /// A picture cannot be a neighbourhood. The text says why.
    #[error("these cannot be the neighbours: {0}")]
    Neighbours(String),
    /// An MCell file is of a family that MCell's own plug-ins run.
    #[error("MCell's `{0}` is not one of the 13 families that can be run")]
    Game(String),
    /// The text could be more than one rule.
    #[error("the rule `{text}` is ambiguous; did you mean {}?", offers.join(" or "))]
    #[non_exhaustive]
    Ambiguous {
        /// What was written.
        text: String,
        /// Spellings that may have been meant.
        offers: Vec<String>,
    },
    /// The text does not describe a grid.
    #[error("invalid grid `{text}`: expected {expected}")]
    #[non_exhaustive]
    Grid {
        /// What was written.
        text: String,
        /// The forms that are understood.
        expected: &'static str,
    },
    /// A `.rule` file could not be read.
    #[error("{file}:{line}: {why}")]
    #[non_exhaustive]
    File {
        /// Its name.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        why: String,
    },
}

impl RuleError {
    pub(super) fn invalid(text: &str, why: impl Into<String>) -> Self {
        Self::Invalid { text: excerpt(text), why: why.into() }
    }

    pub(super) fn unfit(text: &str, why: &'static str) -> Self {
        Self::Unfit { text: excerpt(text), why }
    }
}

fn advice(nearest: &[&str]) -> String {
    match nearest {
        [] => "expected a spelling such as B3/S23, a name from `life-parse --list rules`, or that of a .rule file beside the pattern or in $LIFE_PATH".to_owned(),
        names => format!("did you mean {}?", names.join(" or ")),
    }
}
