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
    /// A count is more than the cell has neighbours.
    #[error("invalid rule `{text}`: the digit 9 is out of range, since a cell has 8 neighbours")]
    #[non_exhaustive]
    TooManyNeighbours {
        /// What was written.
        text: String,
    },
    /// Digits with no letter or slash to say what they are.
    #[error("the rule `{text}` is ambiguous; did you mean {}?", offers.join(" or "))]
    #[non_exhaustive]
    DigitsAlone {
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
    /// A real kind of rule or grid that this version does not run.
    #[error("cannot run `{text}`: {kind} are not supported yet")]
    #[non_exhaustive]
    Unsupported {
        /// What was written.
        text: String,
        /// The kind, in the plural.
        kind: &'static str,
    },
}

impl RuleError {
    pub(super) fn unsupported(text: &str, kind: &'static str) -> Self {
        Self::Unsupported { text: excerpt(text), kind }
    }
}

fn advice(nearest: &[&str]) -> String {
    match nearest {
        [] => "expected a Life-like rule such as B3/S23, or its name; \
               other families and .rule files are not supported yet"
            .to_owned(),
        names => format!("did you mean {}?", names.join(" or ")),
    }
}
