//! Tells the notations that cannot be run yet from typing mistakes, so that a refusal can say which.

use super::RuleError;
use crate::text::strip_prefix_any_case;

const MCELL_PREFIXES: [&str; 10] = [
    "vote:",
    "weighted:",
    "table:",
    "cyclic:",
    "1d-totalistic:",
    "1d-binary:",
    "neumann:",
    "general:",
    "margolus:",
    "user:",
];

pub(super) fn has_mcell_prefix(text: &str) -> bool {
    MCELL_PREFIXES.iter().any(|prefix| strip_prefix_any_case(text, prefix).is_some())
}

pub(super) fn refuse(body: &str) -> Result<(), RuleError> {
    kind(&body.to_ascii_lowercase()).map_or(Ok(()), |kind| Err(RuleError::unsupported(body, kind)))
}

fn kind(body: &str) -> Option<&'static str> {
    let only = |text: &str, others: &str| {
        text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || others.contains(c))
    };
    let ends = |endings: &[&str]| {
        endings.iter().filter_map(|ending| body.strip_suffix(ending)).any(|rest| only(rest, "bsxyz/,"))
    };
    let is_range = |first: &str| first.strip_prefix('r').is_some_and(|range| only(range, ""));
    let slashes = body.matches('/').count();
    Some(if has_mcell_prefix(body) {
        "MCell's rule families"
    } else if body.ends_with("history") || body.ends_with("super") {
        "History and Super rules"
    } else if body.starts_with("map") && body.len() >= 9 {
        "MAP rules"
    } else if body.strip_prefix('w').is_some_and(|number| only(number, "")) {
        "Wolfram's rules"
    } else if body.split_once(',').is_some_and(|(first, _)| is_range(first)) || only(body, ",") {
        "Larger than Life rules"
    } else if body.starts_with("3d") {
        "3D rules"
    } else if slashes == 2 && only(body, "/bscg-aeijknqrtwyzhvl") {
        "Generations rules"
    } else if ends(&["h"]) {
        "hexagonal rules"
    } else if ends(&["v"]) {
        "von Neumann rules"
    } else if ends(&["l", "le", "lv", "li", "lo", "lb", "lr"]) {
        "triangular rules"
    } else if ends(&["p"]) {
        "pentagonal rules"
    } else if slashes == 1 && only(body, "/,") {
        "rules in Bays's comma notation"
    } else if (slashes == 1 || body.starts_with('b')) && only(body, "/_bs-aceijknqrtwyz") {
        body.contains(|c| "aceijknqrtwyz".contains(c)).then_some("isotropic (Hensel) rules")?
    } else {
        return None;
    })
}
