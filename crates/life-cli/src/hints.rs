//! The flags that cure the libraries' errors. A library states the problem, and only the tools know the flags.

use life_core::format::{ReadErrorKind, WarningKind, WriteError};
use life_core::tally::TallyError;
use life_core::{CollisionError, EditError, GridMismatch, LimitError, RuleError};

const LIVE_MARK_HINT: &str = "--live MARK names the live one";
const CELLS_HINT: &str = "`life-parse --cells B2:E5` reads exactly that range";

/// Advice to print after a warning.
pub(crate) fn hint_for_warning(kind: WarningKind) -> Option<&'static str> {
    match kind {
        WarningKind::GuessedLiveMark => Some(LIVE_MARK_HINT),
        WarningKind::GuessedBoard => Some(CELLS_HINT),
        WarningKind::Other => None,
    }
}

/// Advice to print after an error, chosen by its typed cause.
pub(crate) fn hint_for(error: &anyhow::Error) -> Option<&'static str> {
    if let Some(error) = error.downcast_ref::<ReadErrorKind>() {
        return match error {
            ReadErrorKind::Rule(RuleError::Unknown { nearest, .. }) if nearest.is_empty() => {
                Some("--rule replaces it; `life-parse --list rules` lists the names")
            }
            ReadErrorKind::Rule(error) => rule_hint(error),
            ReadErrorKind::GridTooSmall(_) => {
                Some("choose a larger grid, or cut the pattern down with life-edit --crop")
            }
            ReadErrorKind::UnknownLiveMark(_) => Some(LIVE_MARK_HINT),
            ReadErrorKind::UnknownBoard(_) => Some(CELLS_HINT),
            ReadErrorKind::UnknownBoardSize(_) => Some("`life-parse --flattened WxH` gives the size"),
            _ => None,
        };
    }
    if let Some(WriteError::NeedsMacrocell(_)) = error.downcast_ref() {
        return Some("use `life-parse --to mc`, or name the output file *.mc");
    }
    if let Some(LimitError::Memory) = error.downcast_ref() {
        return Some("--max-memory raises the limit");
    }
    if let Some(TallyError::Mismatch { .. }) = error.downcast_ref() {
        return Some("give every shard the same --count, and the same N in --shard");
    }
    match error.downcast_ref() {
        Some(CollisionError::NotAShip { .. }) => return Some("--ship names one that is"),
        Some(CollisionError::Target) => return Some("`life-step --to-end` runs a pattern until it settles"),
        Some(CollisionError::Bounded) => return Some("add --grid infinite"),
        _ => {}
    }
    match error.downcast_ref() {
        Some(EditError::ChangesMeaning(_)) => return Some("--force makes the edit anyway"),
        Some(EditError::Impossible(_)) => return Some("--rule and --grid replace a pattern's rule and grid"),
        _ => {}
    }
    error.downcast_ref().and_then(rule_hint)
}

fn rule_hint(error: &RuleError) -> Option<&'static str> {
    match error {
        RuleError::Unknown { nearest, .. } if nearest.is_empty() => Some(
            "`life-parse --list rules` lists the names; .rule files are looked for beside the pattern and in $LIFE_PATH",
        ),
        RuleError::Unfit { cause: GridMismatch::NeedsBounds, .. } => Some("try --grid torus:100x100"),
        RuleError::Unfit { cause: GridMismatch::NeedsCube, .. } => Some("try --grid torus:30x30x30"),
        _ => None,
    }
}
