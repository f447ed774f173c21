//! From what someone typed to a rule: which part is the grid, and whether the rest is a spelling or a name.

use std::str::FromStr;

use super::definition::Definition;
use super::family::Family;
use super::notation::{self, ParseFailure, Parsed};
use super::{Grid, Rule, RuleError, file, names};
use crate::text::excerpt;

/// Enough for two digits of weight on every cell within range 500.
const LONGEST_RULE: usize = 2_100_000;

/// A rule as someone typed it: it may or may not have named a grid, and may deserve a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub(super) rule: Rule,
    pub(super) names_grid: bool,
    pub(super) note: Option<String>,
}

impl RuleSpec {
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

    pub(super) fn new(
        definition: Definition,
        suffix: Option<&str>,
        note: Option<String>,
    ) -> Result<Self, RuleError> {
        let rule = Rule::unbounded(definition);
        let rule = match suffix {
            Some(suffix) => rule.with_grid(Grid::from_suffix(suffix)?)?,
            None => rule,
        };
        Ok(Self { rule, names_grid: suffix.is_some(), note })
    }
}

impl FromStr for RuleSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (body, suffix) = split_suffix(text.trim());
        let (definition, note) = parse_body(body)?;
        Self::new(definition, suffix, note)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Ok(text.parse::<RuleSpec>()?.rule)
    }
}

/// Whether `text` is one of the known names, blanks and all.
pub(crate) fn is_name(text: &str) -> bool {
    let (family, name) = split_prefix(split_suffix(text).0);
    names::find(name, family).is_some()
}

/// Splits a rule string at the colon before its grid. A family's prefix stays with the body.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    let start = text.len() - split_prefix(text).1.len();
    match text[start..].split_once(':') {
        Some((body, suffix)) => (&text[..start + body.len()], Some(suffix)),
        None => (text, None),
    }
}

fn split_prefix(text: &str) -> (Option<Family>, &str) {
    let prefixed = text.split_once(':').and_then(|(prefix, rest)| Some((Family::with_prefix(prefix)?, rest)));
    match prefixed {
        // These two prefixes are also names: `life:Maze` is a family and a name, but `Life:T20,20` a name and a grid.
        Some((Family::LifeLike | Family::Vote, rest)) if Grid::is_like_suffix(rest) => (None, text),
        Some((family, rest)) => (Some(family), rest),
        None => (None, text),
    }
}

pub(super) fn parse_body(body: &str) -> Result<(Definition, Option<String>), RuleError> {
    if body.is_empty() {
        return Err(RuleError::Empty);
    }
    if body.len() > LONGEST_RULE {
        return Err(RuleError::invalid(body, "the limit is 2,100,000 characters"));
    }
    if body == file::BUILT_IN {
        return Ok((file::wireworld()?, None));
    }
    let (family, text) = split_prefix(body);
    let mut parsed = family.map_or_else(|| notation::parse(text), |family| notation::parse_as(family, text));
    if parsed.is_err()
        && let Some(rulestring) = names::find(text, family)
    {
        return parse_body(rulestring);
    }
    if matches!(parsed, Err(ParseFailure::NoMatch)) {
        if body.bytes().all(|byte| byte.is_ascii_digit()) {
            return notation::digits::parse(body);
        }
        parsed = only_guess(body)?;
    }
    match parsed {
        Ok(definition) => Ok((definition, None)),
        Err(ParseFailure::Invalid(why)) => Err(RuleError::invalid(body, why)),
        Err(ParseFailure::NoMatch) if ["JvN29", "Nobili32", "Hutton32"].contains(&body) => {
            Err(RuleError::invalid(
                body,
                "Golly's von Neumann machines are not built in, and run only from a .rule file of that name",
            ))
        }
        Err(ParseFailure::NoMatch) => {
            Err(RuleError::Unknown { text: excerpt(body), nearest: names::nearest(body) })
        }
    }
}

/// A text of MCell's without its family's prefix, which is understood if only one family could have it.
fn only_guess(text: &str) -> Result<Parsed, RuleError> {
    let (mut rules, mut faults): (Vec<_>, Vec<_>) = notation::guesses(text).partition(Result::is_ok);
    if rules.len() > 1 {
        let offers = rules.into_iter().flatten().map(|rule| excerpt(&rule.rulestring)).collect();
        return Err(RuleError::Ambiguous { text: excerpt(text), offers });
    }
    Ok(rules.pop().or(faults.pop().filter(|_| faults.is_empty())).unwrap_or(Err(ParseFailure::NoMatch)))
}
