//! LifeViewer's alternating rules, such as `B3/S23|B36/S125`. The first rule applies to the even generations and
//! the second to the odd generations.

use super::{Parsed, invalid};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Transition, TransitionSchedule};

pub(in crate::rule) const SEPARATOR: char = '|';

/// The rule in which `even` and `odd` take turns.
pub(in crate::rule) fn define(even: Definition, odd: Definition) -> Parsed {
    let even_transition = only_transition(&even)?;
    let odd_transition = only_transition(&odd)?;
    if even.states != odd.states {
        return invalid("rules that alternate must have the same number of states");
    }
    if even.tiling != odd.tiling || !have_same_neighbours(&even_transition, &odd_transition) {
        return invalid("rules that alternate must have the same neighbourhood");
    }
    if even_transition == odd_transition {
        return Ok(even);
    }
    let rulestring = format!("{}{SEPARATOR}{}", even.rulestring, odd.rulestring);
    let schedule = TransitionSchedule::alternating(even_transition, odd_transition);
    Ok(Definition::new(RuleFamily::Alternating, rulestring, even.states, schedule)
        .with_tiling(even.tiling)
        .with_explanation("even", describe(&even))
        .with_explanation("odd", describe(&odd)))
}

/// The transition of a rule that can alternate with another.
fn only_transition(rule: &Definition) -> Parsed<Transition> {
    // A prefix would make the second colon of the joined rulestring look like the start of a grid suffix.
    if rule.rulestring.contains(':') || !rule.schedule.is_birth_and_survival() {
        return invalid(
            "only Life-like, isotropic, MAP, Generations and Larger than Life rules can alternate",
        );
    }
    match rule.schedule.single() {
        Some(transition) if !rule.has_birth_on_0() => Ok(transition.clone()),
        _ => invalid("a rule with birth on 0 neighbours cannot alternate with another"),
    }
}

/// Whether one kernel can run both transitions. All 3x3 tables share a kernel, whichever cells they read.
fn have_same_neighbours(first: &Transition, second: &Transition) -> bool {
    match (first, second) {
        (Transition::MooreTable(_), Transition::MooreTable(_)) => true,
        (Transition::WeightedSum(first), Transition::WeightedSum(second)) => {
            first.neighbourhood == second.neighbourhood && first.values == second.values
        }
        _ => false,
    }
}

/// The rulestring, and then the rule's facts on a line each.
fn describe(rule: &Definition) -> String {
    let mut lines = vec![format!("the next generation follows {}", rule.rulestring)];
    lines.extend(rule.facts.iter().map(|(_, text)| text.clone()));
    lines.join("\n")
}
