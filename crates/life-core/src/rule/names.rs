//! Rules that have names or a known character. The names are in `names.txt`.

use std::fmt;

use super::family::Family;
use crate::text::{self, name_key};

pub(super) const CHARACTERS: &[(Character, &[&str])] = &[
    (Character::Chaotic, &["B3/S23", "B36/S23", "B36/S125", "B357/S238"]),
    (Character::Stable, &["B346/S5", "B3678/S235678"]),
    (Character::Exploding, &["B378/S235678", "B234/S", "B3/S12345"]),
];

/// What usually becomes of a random start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Character {
    /// It churns for a long time, and small changes to the start change the end.
    Chaotic,
    /// It soon settles.
    Stable,
    /// It grows without end.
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

#[derive(Clone, Copy)]
pub(super) struct Entry {
    name: &'static str,
    prefix: &'static str,
    pub(super) rulestring: &'static str,
}

impl Entry {
    /// The name, with its family's prefix if without that it is another rule's.
    pub(super) fn unambiguous(self) -> String {
        if find(self.name, None) == Some(self.rulestring) {
            self.name.to_owned()
        } else {
            format!("{}:{}", self.prefix, self.name)
        }
    }
}

pub(super) fn names() -> impl Iterator<Item = Entry> {
    let sections =
        include_str!("names.txt").split("\n[").skip(1).filter_map(|section| section.split_once(']'));
    sections.flat_map(|(prefix, lines)| {
        lines.lines().filter_map(|line| line.split_once(" = ")).flat_map(move |(names, rulestring)| {
            names.split(" | ").map(move |name| Entry { name, prefix, rulestring })
        })
    })
}

/// The spelling that a name stands for, in one family or any. Blanks, hyphens and apostrophes count only
/// where they tell two names apart, such as `Conway` and `Conway--`.
pub(super) fn find(typed: &str, family: Option<Family>) -> Option<&'static str> {
    const LONGEST: usize = 100;
    let key = name_key(typed.get(..typed.len().min(LONGEST))?);
    let is_of_family = |entry: &Entry| family.is_none_or(|family| family.prefix() == Some(entry.prefix));
    let ending = |name: &str| {
        name.chars().rev().filter(|c| !c.is_whitespace()).take_while(|c| !c.is_alphanumeric()).count()
    };
    let alike = names().filter(is_of_family).filter(|entry| name_key(entry.name) == key);
    alike
        .min_by_key(|entry| (!entry.name.eq_ignore_ascii_case(typed), ending(entry.name) != ending(typed)))
        .map(|entry| entry.rulestring)
}

pub(super) fn nearest(typed: &str) -> Vec<&'static str> {
    let mut nearest = text::nearest(typed, names().map(|entry| entry.name));
    nearest.dedup();
    nearest
}

pub(super) fn of(rulestring: &str) -> impl Iterator<Item = String> {
    names().filter(move |entry| entry.rulestring == rulestring).map(Entry::unambiguous)
}

pub(super) fn character(rulestring: &str) -> Option<Character> {
    CHARACTERS.iter().find(|(_, all)| all.contains(&rulestring)).map(|&(character, _)| character)
}
