//! What the page is told about rules and patterns, apart from the cells in view.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use life_core::{Classifier, Grid, Pattern, Rule, named_rules};
use life_draw::web;
use serde_json::{Value, json};

use crate::session::Speed;

/// The shapes of the tilings, the named rules and the range of speeds.
pub(super) fn constants() -> Value {
    let rules: Vec<_> = named_rules()
        .into_iter()
        .filter_map(|named| {
            let rule = &named.rule;
            let tiling = web::tiling_name(rule.tiling());
            Some(json!({ "name": named.name?, "text": rule.to_string(), "family": rule.family_kind().name(), "tiling": tiling }))
        })
        .collect();
    json!({ "tilings": web::tilings(), "rules": rules, "maxSpeed": Speed::MAX_LEVEL })
}

/// All that the page shows or needs to know about a rule and its grid.
pub(super) fn rule(rule: &Rule) -> Value {
    let edges = match rule.grid() {
        Grid::Infinite => "infinite",
        Grid::Plane(_) => "plane",
        Grid::Torus(_) | Grid::Cube { .. } => "torus",
        _ => "other",
    };
    let counts = rule.neighbour_count().map(|neighbours| {
        json!({ "neighbours": neighbours, "birth": rule.birth_counts(), "survival": rule.survival_counts() })
    });
    json!({
        "fullText": rule.to_string(),
        "text": rule.rulestring(),
        "tiling": web::tiling_name(rule.tiling()),
        "states": rule.states(),
        "edges": edges,
        "ranges": rule.extent().map(|range| range.map(|range| [range.start, range.end])),
        "moveStep": if rule.depends_on_parity() { 2 } else { 1 },
        "counts": counts,
        "explanation": rule.explain(),
        "colours": web::colours(rule),
    })
}

/// The built-in patterns of `current`, or of all rules, each with the cells for its thumbnail.
pub(super) fn library(current: &Rule, all_rules: bool) -> Value {
    let patterns: Vec<_> = life_patterns::all()
        .filter_map(|(name, rle)| {
            let pattern: Pattern = rle.parse().ok()?;
            let rule = pattern.rule().rulestring();
            if !all_rules && rule != current.rulestring() {
                return None;
            }
            let runs = pattern.cells().ok()?.runs();
            let runs: Vec<_> =
                runs.map(|run| (run.start.x, run.start.y, run.start.z, run.length, run.state)).collect();
            Some(json!({
                "name": name,
                "about": pattern.comments().collect::<Vec<_>>().join(" "),
                "rule": rule,
                "tiling": web::tiling_name(pattern.rule().tiling()),
                "runs": runs,
            }))
        })
        .collect();
    json!({ "patterns": patterns })
}

/// What a pattern is, as pairs of a label and a text.
pub(super) fn identity(pattern: &Pattern, stop: Arc<AtomicBool>) -> Value {
    json!({ "card": Classifier::default().stop_flag(stop).identify(pattern).card() })
}
