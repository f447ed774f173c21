//! What the page is told about rules and patterns, apart from the cells in view.

use life_core::{Grid, Pattern, Rule, named_rules};
use life_draw::web;
use serde_json::{Value, json};

use crate::cells::wraps;
use crate::jobs::library_entry;
use crate::start::usual_density;

/// The shapes of the tilings.
pub(super) fn tilings() -> Value {
    json!({ "tilings": web::tilings() })
}

/// Each named rule once, with all its names.
pub(super) fn rules() -> Value {
    let mut rules: Vec<(Rule, Vec<String>)> = Vec::new();
    for named in named_rules() {
        match rules.iter_mut().find(|(rule, _)| *rule == named.rule) {
            Some((_, names)) => names.extend(named.name),
            None => rules.push((named.rule, Vec::from_iter(named.name))),
        }
    }
    let describe = |(rule, names): &(Rule, Vec<String>)| {
        Some(json!({
            "name": rule.start()?.name,
            "names": names,
            "text": rule.rulestring(),
            "family": rule.family_kind().name(),
            "tiling": web::tiling_name(rule.tiling()),
        }))
    };
    json!({ "rules": Vec::from_iter(rules.iter().filter_map(describe)) })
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
        "name": rule.start().map(|start| start.name),
        "tiling": web::tiling_name(rule.tiling()),
        "states": rule.states(),
        "edges": edges,
        "wraps": wraps(rule),
        "ranges": rule.extent().map(|range| range.map(|range| [range.start, range.end])),
        "moveStep": if rule.depends_on_parity() { 2 } else { 1 },
        "density": usual_density(rule).unwrap_or(1.0 - 1.0 / f64::from(rule.soup_states())),
        "counts": counts,
        "explanation": rule.explain(),
        "colours": web::colours(rule),
    })
}

/// The built-in patterns of `current`, or of all rules.
pub(super) fn library(current: &Rule, all_rules: bool) -> Value {
    let entry = |(name, rle): (&str, &str)| {
        let pattern: Pattern = rle.parse().ok()?;
        (all_rules || pattern.rule().rulestring() == current.rulestring())
            .then(|| library_entry(name, &pattern))?
    };
    json!({ "patterns": Vec::from_iter(life_patterns::all().filter_map(entry)) })
}
