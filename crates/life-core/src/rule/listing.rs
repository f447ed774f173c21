//! The list of rules to show a user.

use super::Rule;
use super::names::{CHARACTERS, NAMES, names};
use crate::text::name_key;

/// A rule that is well enough known to be listed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedRule {
    /// The name. A few rules are known only by their spelling.
    pub name: Option<&'static str>,
    /// The rule.
    pub rule: Rule,
}

/// Every name that runs, in alphabetical order, then the nameless rules of known character.
pub fn named_rules() -> Vec<NamedRule> {
    let mut named: Vec<_> = names().map(|(name, spelling)| (Some(name), spelling)).collect();
    named.sort_by_key(|(name, _)| name.map(name_key));
    let nameless = CHARACTERS
        .iter()
        .flat_map(|(_, spellings)| spellings.iter())
        .filter(|spelling| NAMES.iter().all(|(named, _)| named != *spelling))
        .map(|&spelling| (None, spelling));
    let runnable = |(name, spelling): (_, &str)| Some(NamedRule { name, rule: spelling.parse().ok()? });
    named.into_iter().chain(nameless).filter_map(runnable).collect()
}
