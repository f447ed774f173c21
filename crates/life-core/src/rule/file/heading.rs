//! Recognises the headings of a `.rule` file, whether it stands alone or is part of a pattern file.
//!
//! A heading is a word that starts with `@`, in any case. It may be indented, and a `#` comment may follow it directly.

use super::section::{NumberedLine, setting_value};

fn ends_word(character: char) -> bool {
    character.is_whitespace() || character == '#'
}

/// The heading that `text` starts with, and the text after it.
fn split_heading(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    text.starts_with('@').then(|| text.split_at(text.find(ends_word).unwrap_or(text.len())))
}

/// The text after the heading `@RULE`, if `text` starts with that.
fn after_rule_heading(text: &str) -> Option<&str> {
    let (heading, rest) = split_heading(text)?;
    heading.eq_ignore_ascii_case("@RULE").then(|| rest.trim_start())
}

/// Whether `line` is the first line of a rule file.
pub(crate) fn is_rule_heading(line: &str) -> bool {
    after_rule_heading(line).is_some()
}

/// Whether `text` starts with `@RULE name`.
pub(crate) fn defines_rule(text: &str, name: &str) -> bool {
    let after_name = after_rule_heading(text).and_then(|rest| rest.strip_prefix(name));
    !name.is_empty() && after_name.is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
}

/// The sections that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Table,
    Tree,
    Colours,
}

impl Heading {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Table => "@TABLE",
            Self::Tree => "@TREE",
            Self::Colours => "@COLORS",
        }
    }

    /// The section that a line which starts with `@` opens, or `None` if that section is not read.
    pub(super) fn of_line(line: &str) -> Option<Self> {
        let word = split_heading(line)?.0.to_ascii_uppercase().replace("COLOURS", "COLORS");
        [Self::Table, Self::Tree, Self::Colours].into_iter().find(|heading| heading.as_str() == word)
    }

    /// The section that `lines` are, judged by their settings, when no heading comes before them.
    pub(super) fn of_settings(lines: &[NumberedLine]) -> Option<Self> {
        let has = |key| lines.iter().any(|(_, line)| setting_value(line, key).is_some());
        [(Self::Table, "n_states"), (Self::Tree, "num_states")]
            .into_iter()
            .find_map(|(heading, key)| has(key).then_some(heading))
    }
}

/// Whether a file defines a rule, and not only its colours or icons. A table that has lost its heading counts, so
/// that it is reported and not passed over.
pub(crate) fn has_transitions(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| {
        matches!(Heading::of_line(line), Some(Heading::Table | Heading::Tree))
            || ["n_states", "num_states"].iter().any(|key| setting_value(line, key).is_some())
    })
}
