//! The flags that cure the libraries' errors. A library states the problem, and only the tools know the flags.

use life_core::format::{ReadErrorKind, WriteError};
use life_core::{EditError, LimitError, RuleError};

/// Advice to print after an error, chosen by its typed cause.
pub(crate) fn hint_for(error: &anyhow::Error) -> Option<&'static str> {
    if let Some(error) = error.downcast_ref::<ReadErrorKind>() {
        return match error {
            ReadErrorKind::Rule(RuleError::Unknown { nearest, .. }) if nearest.is_empty() => {
                Some("--rule replaces a pattern's rule")
            }
            ReadErrorKind::Rule(error) => rule_hint(error),
            _ => None,
        };
    }
    if let Some(WriteError::Vast(_)) = error.downcast_ref() {
        return Some("use `life-parse --to mc`, or name the output file *.mc");
    }
    if let Some(LimitError::Memory) = error.downcast_ref() {
        return Some("--max-memory raises the limit");
    }
    if let Some(EditError::ChangesMeaning(_)) = error.downcast_ref() {
        return Some("--force makes the edit anyway");
    }
    error.downcast_ref().and_then(rule_hint)
}

fn rule_hint(error: &RuleError) -> Option<&'static str> {
    match error {
        RuleError::Unfit { .. } => Some("--grid chooses the grid"),
        _ => None,
    }
}
