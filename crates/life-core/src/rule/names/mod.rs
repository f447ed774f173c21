//! The names of well-known rules, which are listed in `names.txt`, and how soups behave under some of them.

pub(super) mod lifeviewer;
mod listing;
mod starts;

use std::fmt;

pub use listing::{NamedRule, named_rules};
pub use starts::RuleStart;

use super::family::RuleFamily;
use crate::text::{self, name_key};

/// Only this many bytes of a name are compared, which bounds the cost of looking up a very long text.
const MAX_NAME_BYTES: usize = 100;

/// The canonical rulestrings of the rules that are known to have each character.
pub(super) const CHARACTERS: &[(Character, &[&str])] = &[
    (Character::Chaotic, &["B3/S23", "B36/S23", "B36/S125", "B357/S238"]),
    (Character::Stable, &["B346/S5", "B3678/S235678"]),
    (Character::Exploding, &["B378/S235678", "B234/S", "B3/S12345"]),
];

/// How random soups usually behave under a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Character {
    /// A soup stays active for a long time, and a small change to the soup changes the outcome.
    Chaotic,
    /// A soup soon stabilises.
    Stable,
    /// A soup grows without limit.
    Exploding,
}

impl Character {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Chaotic => "a random start churns unpredictably before it settles",
            Self::Stable => "a random start soon settles",
            Self::Exploding => "a random start usually grows without end",
        }
    }
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chaotic => "chaotic",
            Self::Stable => "stable",
            Self::Exploding => "exploding",
        })
    }
}

/// One name from `names.txt`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    name: &'static str,
    /// The heading of the name's section, which is the prefix of its family.
    prefix: &'static str,
    pub(super) rulestring: &'static str,
}

impl Entry {
    /// The name, with its family's prefix if the name alone means another rule.
    pub(super) fn unambiguous_name(self) -> String {
        if find(self.name, None) == Some(self.rulestring) {
            self.name.to_owned()
        } else {
            format!("{}:{}", self.prefix, self.name)
        }
    }
}

/// Every name in `names.txt`, in file order.
pub(super) fn entries() -> impl Iterator<Item = Entry> {
    let sections =
        include_str!("names.txt").split("\n[").skip(1).filter_map(|section| section.split_once(']'));
    sections.flat_map(|(prefix, lines)| lines.lines().flat_map(move |line| entries_in_line(prefix, line)))
}

fn entries_in_line(prefix: &'static str, line: &'static str) -> impl Iterator<Item = Entry> {
    line.split_once(" = ").into_iter().flat_map(move |(names, rulestring)| {
        names.split(" | ").map(move |name| Entry { name, prefix, rulestring })
    })
}

/// The rulestring for a name, in one family or in any. Spaces and punctuation are ignored unless they
/// distinguish two names, such as `Conway` and `Conway--`.
pub(super) fn find(typed: &str, family: Option<RuleFamily>) -> Option<&'static str> {
    let key = name_key(typed.get(..typed.len().min(MAX_NAME_BYTES))?);
    let candidates = entries()
        .filter(|entry| family.is_none_or(|family| family.prefix() == Some(entry.prefix)))
        .filter(|entry| name_key(entry.name) == key);
    // Prefer an exact match, then a name with as much trailing punctuation, then the first in the file.
    let best = candidates.min_by_key(|entry| {
        (
            !entry.name.eq_ignore_ascii_case(typed),
            trailing_punctuation(entry.name) != trailing_punctuation(typed),
        )
    })?;
    Some(best.rulestring)
}

/// The rulestring for a name such as `Rule 126`, which is Wolfram's for an elementary automaton.
pub(super) fn elementary(typed: &str) -> Option<String> {
    let number: u8 =
        text::strip_prefix_any_case(typed, "rule")?.trim_start_matches([' ', '-', '_']).parse().ok()?;
    Some(format!("1d-binary:R1,W{number:X}"))
}

/// The number of punctuation marks at the end of `name`.
fn trailing_punctuation(name: &str) -> usize {
    name.chars().rev().filter(|c| !c.is_whitespace()).take_while(|c| !c.is_alphanumeric()).count()
}

/// Known names to suggest for a misspelt name.
pub(super) fn nearest(typed: &str) -> Vec<&'static str> {
    let mut nearest = text::nearest(typed, entries().map(|entry| entry.name));
    nearest.dedup();
    nearest
}

/// Every name of the rule with this canonical rulestring.
pub(super) fn names_of(rulestring: &str) -> impl Iterator<Item = String> {
    entries().filter(move |entry| entry.rulestring == rulestring).map(Entry::unambiguous_name)
}

pub(super) fn character(rulestring: &str) -> Option<Character> {
    CHARACTERS.iter().find(|(_, all)| all.contains(&rulestring)).map(|&(character, _)| character)
}
