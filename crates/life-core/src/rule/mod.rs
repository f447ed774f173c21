//! Rules: many notations, few transitions.
//!
//! A *notation* is a way to write a rule, with a parser and a printer in a file of its own. Each
//! lowers to a [`Transition`], which is all that an engine sees. So `23/3`, `B3/S23` and `Life` run
//! the same code, and a new notation needs no engine code.

mod digits;
mod error;
mod grid;
mod life_like;
mod listing;
mod names;
mod transition;
mod unsupported;

use std::fmt;
use std::str::FromStr;

pub use error::RuleError;
pub use grid::{Grid, GridChoice};
use life_like::LifeLike;
pub use listing::{NamedRule, named_rules};
pub use names::Character;
pub(crate) use transition::{Totalistic, Transition};

use crate::text::excerpt;

/// How cells change, and the grid that they live on. The default is Conway's Life, unbounded.
///
/// It parses from any spelling or name and prints in Golly's canonical spelling.
///
/// ```
/// use life_core::Rule;
///
/// let rule: Rule = "23/36:t20".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T20,20");
/// assert_eq!(rule, "highlife:T20,20".parse()?);
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    notation: Notation,
    grid: Grid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Notation {
    LifeLike(LifeLike),
}

impl Rule {
    /// The grid.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The same rule on another grid.
    #[must_use]
    pub fn on(self, grid: Grid) -> Self {
        Self { grid, ..self }
    }

    /// The number of states, state 0 included.
    pub fn states(&self) -> u16 {
        match self.notation {
            Notation::LifeLike(_) => 2,
        }
    }

    /// The name of the rule's family.
    pub fn family(&self) -> &'static str {
        match self.notation {
            Notation::LifeLike(_) => "Life-like",
        }
    }

    /// What the rule does, as headings and their text: family, spelling, neighbours and so on.
    pub fn explain(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("rule", self.to_string())];
        let names: Vec<_> = names::of(&self.notation.to_string()).collect();
        if !names.is_empty() {
            facts.push(("names", names.join(", ")));
        }
        facts.push(("family", self.family().to_owned()));
        facts.push(("grid", self.grid.in_words()));
        match &self.notation {
            Notation::LifeLike(rule) => facts.extend(rule.explain()),
        }
        if let Some(character) = self.character() {
            facts.push(("character", format!("{character}: {}", character.in_words())));
        }
        facts
    }

    /// What is known to become of a random start under this rule.
    pub fn character(&self) -> Option<Character> {
        names::character(&self.notation.to_string())
    }

    /// The rule without its grid, as older programs spell it.
    pub(crate) fn survival_first(&self) -> String {
        match &self.notation {
            Notation::LifeLike(rule) => rule.survival_first(),
        }
    }

    /// Whether this is Conway's Life, on any grid.
    pub fn is_life(&self) -> bool {
        self.notation == Self::default().notation
    }

    pub(crate) fn transition(&self) -> Transition {
        match &self.notation {
            Notation::LifeLike(rule) => rule.transition(),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { notation: Notation::LifeLike(LifeLike::CONWAY), grid: Grid::Infinite }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notation.fmt(f)?;
        self.grid.write_suffix(f)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LifeLike(rule) => rule.fmt(f),
        }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Ok(text.parse::<RuleChoice>()?.rule)
    }
}

/// A rule as someone typed it: it may or may not have named a grid, and may deserve a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleChoice {
    rule: Rule,
    names_grid: bool,
    note: Option<String>,
}

impl RuleChoice {
    /// The rule; unbounded if no grid was named.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid, if the text named one.
    pub fn grid(&self) -> Option<Grid> {
        self.names_grid.then_some(self.rule.grid)
    }

    /// How the text was taken, if it could have meant something else.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }
}

impl FromStr for RuleChoice {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (body, suffix) = split_suffix(text.trim());
        let (notation, note) = parse_body(body)?;
        let grid = suffix.map(Grid::from_suffix).transpose()?;
        let rule = Rule { notation, grid: grid.unwrap_or_default() };
        Ok(Self { rule, names_grid: grid.is_some(), note })
    }
}

/// Whether `text` is one of the known names, blanks and all.
pub(crate) fn is_name(text: &str) -> bool {
    const LONGEST: usize = 100;
    text.len() <= LONGEST && names::find(split_suffix(text).0).is_some()
}

/// Splits a rule string at the colon before its grid. A family's prefix stays with the body.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    let colon = |from: usize| text[from..].find(':').map_or(text.len(), |found| from + found);
    let (first, mut end) = (colon(0), colon(0));
    if first < text.len() {
        // `life:Maze` is a family and a name, but `Life:T20,20` is a name and a grid.
        let with_second = &text[..colon(first + 1)];
        if unsupported::has_mcell_prefix(text) || names::find(with_second).is_some() {
            end = with_second.len();
        }
    }
    (&text[..end], text[end..].strip_prefix(':'))
}

fn parse_body(body: &str) -> Result<(Notation, Option<String>), RuleError> {
    if body.is_empty() {
        return Err(RuleError::Empty);
    }
    if body.bytes().all(|byte| byte.is_ascii_digit()) {
        let (rule, note) = digits::parse(body)?;
        return Ok((Notation::LifeLike(rule), Some(note)));
    }
    if let Some(rule) = LifeLike::parse(body) {
        return Ok((Notation::LifeLike(rule?), None));
    }
    if let Some(spelling) = names::find(body) {
        return parse_body(spelling);
    }
    unsupported::refuse(body)?;
    Err(RuleError::Unknown { text: excerpt(body), nearest: names::nearest(body) })
}

#[cfg(test)]
mod tests;
