//! Parses a rule as a user types it: `[family prefix:]rulestring or name[:grid suffix]`.
//!
//! The *body* is everything before the grid suffix.

use std::str::FromStr;

use super::definition::Definition;
use super::family::RuleFamily;
use super::notation::{self, ParseFailure, Parsed, alternating, history};
use super::{Grid, Rule, RuleError, file, names};
use crate::text::excerpt;

/// The longest rule accepted. A range-500 neighbourhood with two digits per weight needs 2 x 1001 x 1001 bytes.
const MAX_RULE_BYTES: usize = 2_100_000;

/// A parsed rule, together with whether its text gave a grid and how ambiguous text was interpreted.
///
/// ```
/// use life_core::RuleSpec;
///
/// let spec: RuleSpec = "234".parse()?;
/// assert_eq!(spec.rule().to_string(), "B234/S");
/// assert_eq!(spec.grid(), None);
/// assert!(spec.note().is_some());
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub(super) rule: Rule,
    pub(super) has_grid: bool,
    pub(super) note: Option<String>,
}

impl RuleSpec {
    /// The rule. Its grid is infinite if the text gave no grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid, if the text gave one.
    pub fn grid(&self) -> Option<Grid> {
        self.has_grid.then_some(self.rule.grid)
    }

    /// A message for the user about how the text was interpreted, if the text has another common meaning.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Splits a rule into its body and its grid suffix, as in `B3/S23` and `T64,64`.
    pub fn split(text: &str) -> (&str, Option<&str>) {
        split_suffix(text)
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
        Ok(Self { rule, has_grid: suffix.is_some(), note })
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

/// Whether `text` is the name of a known rule, with an optional family prefix and grid suffix. A name followed by
/// `History` or `Super` is a name too, except for Golly's rulestrings `LifeHistory` and `LifeSuper`.
pub(crate) fn is_name(text: &str) -> bool {
    // Nearly every record has a rulestring such as `B3/S23`, and searching the names would double a tool's start-up.
    if matches!(text.as_bytes(), [b'B', b'0'..=b'9' | b'/', ..]) && text.contains("/S") {
        return false;
    }
    let (family, name) = split_prefix(split_suffix(text).0);
    let base = history::split(name).map(|(base, _)| base).filter(|base| !base.eq_ignore_ascii_case("Life"));
    names::find(base.unwrap_or(name), family).is_some()
        || names::lifeviewer::meaning_in_rle(name).is_some()
        || names::elementary(name).is_some()
}

/// Splits a rule into its body and its grid suffix. The colon of a family prefix does not split it.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    let start = text.len() - split_prefix(text).1.len();
    match text[start..].split_once(':') {
        Some((body, suffix)) => (&text[..start + body.len()], Some(suffix)),
        None => (text, None),
    }
}

/// Splits the family prefix, if any, from the rest of the text.
fn split_prefix(text: &str) -> (Option<RuleFamily>, &str) {
    let prefixed =
        text.split_once(':').and_then(|(prefix, rest)| Some((RuleFamily::from_prefix(prefix)?, rest)));
    match prefixed {
        // `life` and `vote` are also rule names: `life:Maze` is a prefix and a name, `Life:T20,20` a name and a grid.
        Some((RuleFamily::LifeLike | RuleFamily::Vote, rest)) if Grid::looks_like_suffix(rest) => {
            (None, text)
        }
        Some((family, rest)) => (Some(family), rest),
        None => (None, text),
    }
}

/// Parses a rule without its grid suffix. Also returns the text for [`RuleSpec::note`].
pub(super) fn parse_body(body: &str) -> Result<(Definition, Option<String>), RuleError> {
    if body.len() > MAX_RULE_BYTES {
        return Err(RuleError::invalid(body, "the limit is 2,100,000 characters"));
    }
    let Some((base, extension)) = history::split(body) else { return parse_alternating(body) };
    let (base, note) = parse_alternating(base.trim_end()).map_err(|error| match error {
        // The whole text may be the name of a rule file.
        RuleError::Empty | RuleError::Unknown { .. } => unknown(body),
        error => error,
    })?;
    Ok((finish(body, history::define(base, extension))?, note))
}

/// Parses one rule, or two that alternate.
fn parse_alternating(body: &str) -> Result<(Definition, Option<String>), RuleError> {
    let parts: Vec<_> = body.splitn(3, alternating::SEPARATOR).map(str::trim).collect();
    match parts[..] {
        [_] => parse_single(body),
        [even, odd] if !even.is_empty() && !odd.is_empty() => {
            let (even, even_note) = parse_single(even)?;
            let (odd, odd_note) = parse_single(odd)?;
            Ok((finish(body, alternating::define(even, odd))?, even_note.or(odd_note)))
        }
        _ => Err(RuleError::invalid(body, "| goes between two rules that alternate, as in B3/S23|B36/S125")),
    }
}

/// Tries the notations first, then the known names, then bare digits, then MCell's notations without a prefix.
fn parse_single(body: &str) -> Result<(Definition, Option<String>), RuleError> {
    if body.is_empty() {
        return Err(RuleError::Empty);
    }
    if body == file::BUILT_IN {
        return Ok((file::wireworld()?, None));
    }
    let (family, text) = split_prefix(body);
    let mut parsed = match family {
        Some(family) => notation::parse_as(family, text),
        None => notation::parse(text),
    };
    if parsed.is_err()
        && let Some(rulestring) = names::find(text, family)
    {
        let (definition, _) = parse_single(rulestring)?;
        return Ok((definition, names::lifeviewer::note(body)));
    }
    if let Some(rulestring) = names::elementary(body) {
        return parse_single(&rulestring);
    }
    if matches!(parsed, Err(ParseFailure::NoMatch)) {
        if body.bytes().all(|byte| byte.is_ascii_digit()) {
            return notation::digits::parse(body);
        }
        parsed = guess_mcell_family(body)?;
    }
    Ok((finish(body, parsed)?, None))
}

/// Turns a notation's failure to parse `body` into an error.
fn finish(body: &str, parsed: Parsed) -> Result<Definition, RuleError> {
    match parsed {
        Ok(definition) => Ok(definition),
        Err(ParseFailure::Invalid(why)) => Err(RuleError::invalid(body, why)),
        Err(ParseFailure::NoMatch) if ["JvN29", "Nobili32", "Hutton32"].contains(&body) => {
            Err(RuleError::invalid(
                body,
                "Golly's von Neumann machines are not built in, and run only from a .rule file of that name",
            ))
        }
        Err(ParseFailure::NoMatch) => Err(unknown(body)),
    }
}

fn unknown(body: &str) -> RuleError {
    RuleError::Unknown { text: excerpt(body), nearest: names::nearest(body) }
}

/// Parses text in one of MCell's notations that lacks its family prefix. Fails if several families accept it.
fn guess_mcell_family(text: &str) -> Result<Parsed, RuleError> {
    let mut rules = Vec::new();
    let mut failures = Vec::new();
    for guess in notation::guesses(text) {
        match guess {
            Ok(rule) => rules.push(rule),
            Err(failure) => failures.push(failure),
        }
    }
    if rules.len() > 1 {
        let offers = rules.iter().map(|rule| excerpt(&rule.rulestring)).collect();
        return Err(RuleError::Ambiguous { text: excerpt(text), offers });
    }
    if let Some(rule) = rules.pop() {
        return Ok(Ok(rule));
    }
    // One family's complaint is useful only if no other family recognised the text.
    let failure = if failures.len() == 1 { failures.remove(0) } else { ParseFailure::NoMatch };
    Ok(Err(failure))
}
