//! The list of rules to show a user.

use super::Rule;
use super::names::{CHARACTERS, names};
use crate::text::name_key;

/// A rule that is well enough known to be listed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedRule {
    /// The name, after its family's prefix if it is also another rule's. A few rules have only a spelling.
    pub name: Option<String>,
    /// The rule.
    pub rule: Rule,
}

/// Every name, family by family and in alphabetical order, then the nameless rules of known character.
pub fn named_rules() -> Vec<NamedRule> {
    let named = names().map(|entry| (Some(entry.unambiguous()), entry.rulestring));
    let nameless = CHARACTERS
        .iter()
        .flat_map(|(_, spellings)| spellings.iter())
        .filter(|&&rulestring| names().all(|entry| entry.rulestring != rulestring))
        .map(|&rulestring| (None, rulestring));
    let runnable = |(name, rulestring): (_, &str)| Some(NamedRule { name, rule: rulestring.parse().ok()? });
    let mut all: Vec<_> = named.chain(nameless).filter_map(runnable).collect();
    all.sort_by_cached_key(|NamedRule { name, rule }| {
        (
            name.is_none(),
            rule.definition.family,
            name.as_deref().and_then(|name| name.rsplit(':').next()).map(name_key),
        )
    });
    all
}
