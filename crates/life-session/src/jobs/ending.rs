//! How a pattern ends, in words. Generations are those of the session's counter, and not counted from the pattern.

use life_core::{Classifier, EndingKind, Pattern, UndecidedReason};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The result of looking ahead for an ending.
#[derive(Deserialize, Serialize)]
#[serde(tag = "result")]
pub(crate) enum FoundEnding {
    /// The ending begins at `generation`, which is in decimal. `kind` is the name of an [`EndingKind`].
    Ends { generation: String, kind: String, sentence: String },
    /// A later search may find one.
    NotYet,
    /// The pattern grows too fast for a later search to be worth its time.
    Unknown,
}

pub(super) fn find(mut classifier: Classifier, pattern: &Pattern, follows_gap: bool) -> FoundEnding {
    let ending = classifier.classify(pattern);
    let generation = (pattern.generation() + ending.generation).to_string();
    let preposition = if follows_gap && ending.generation == 0 { "by" } else { "at" };
    let when = format!("{preposition} generation {generation}");
    let of_period = ending.period.map(|period| format!(" of period {period}")).unwrap_or_default();
    let sentence = match (ending.end, ending.kind()) {
        (EndingKind::Death, _) => format!("died out {when}"),
        (EndingKind::Stable, _) => format!("stopped changing {when}"),
        (EndingKind::Oscillation, _) => format!("entered a cycle{of_period} {when}"),
        (EndingKind::Spaceship, _) if ending.generation == 0 && !follows_gap => {
            format!("a spaceship{of_period}")
        }
        (EndingKind::Spaceship, _) => format!("became a spaceship{of_period} {when}"),
        (EndingKind::Mixed, _) => format!("settled into separate objects {when}"),
        (EndingKind::Growth, Some(source)) => format!("grows for ever: a {source}{of_period}"),
        _ if ending.limit == Some(UndecidedReason::Generations) => return FoundEnding::NotYet,
        _ => return FoundEnding::Unknown,
    };
    FoundEnding::Ends { generation, kind: ending.end.to_string(), sentence }
}

/// What a pattern is, as pairs of a label and a text.
pub(super) fn identify(mut classifier: Classifier, pattern: &Pattern) -> Value {
    let identity = classifier.identify(pattern);
    let mut card = identity.card();
    for (_, text) in card.iter_mut().filter(|(label, _)| *label == "Since") {
        *text = format!("generation {}", pattern.generation() + identity.ending.generation);
    }
    json!({ "card": card, "generation": pattern.generation().to_string() })
}
