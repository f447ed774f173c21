//! The list of well-known rules.

use super::{CHARACTERS, entries};
use crate::rule::Rule;
use crate::text::name_key;

/// A well-known rule, as listed by [`named_rules`].
#[derive(Clone, Debug)]
pub struct NamedRule {
    /// The name, with its family's prefix if another rule has the same name. `None` for a rule that has no name.
    pub name: Option<String>,
    /// The rule.
    pub rule: Rule,
}

/// Lists the named rules by family and then alphabetically, followed by the unnamed rules whose
/// [`Character`](super::Character) is known.
pub fn named_rules() -> Vec<NamedRule> {
    let named = entries().map(|entry| (Some(entry.unambiguous_name()), entry.rulestring));
    let unnamed = CHARACTERS
        .iter()
        .flat_map(|(_, rulestrings)| rulestrings.iter())
        .filter(|&&rulestring| entries().all(|entry| entry.rulestring != rulestring))
        .map(|&rulestring| (None, rulestring));
    let mut rules = Vec::new();
    for (name, rulestring) in named.chain(unnamed) {
        if let Ok(rule) = rulestring.parse() {
            rules.push(NamedRule { name, rule });
        }
    }
    rules.sort_by_cached_key(|NamedRule { name, rule }| {
        let unprefixed = name.as_deref().and_then(|name| name.rsplit(':').next());
        (name.is_none(), rule.family_kind() as u8, unprefixed.map(name_key))
    });
    rules
}
