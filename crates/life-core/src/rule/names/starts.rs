//! A start for each named rule, as listed in `starts.txt`.

use super::names_of;
use crate::rule::Rule;

/// A grid, a first pattern and a speed that show what a named rule does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleStart {
    /// The best-known name of the rule.
    pub name: &'static str,
    /// A bounded grid, as [`GridSpec`](crate::GridSpec) parses it. It is small enough to be shown whole.
    pub grid: &'static str,
    /// The name of a [soup](crate::SoupSpec::of_soup), or else of a built-in pattern.
    pub seed: &'static str,
    /// The speed at which to watch it.
    pub generations_per_second: u32,
}

impl Rule {
    /// The start of this rule, if it has a name. Its grid makes no difference.
    pub fn start(&self) -> Option<RuleStart> {
        let names: Vec<_> = names_of(self.rulestring()).collect();
        let mut lines = include_str!("starts.txt").lines().filter_map(|line| line.split_once(" = "));
        let (name, fields) = lines.find(|(name, _)| names.iter().any(|own| own == name))?;
        let mut fields = fields.split(' ');
        let (grid, seed) = (fields.next()?, fields.next()?);
        Some(RuleStart { name, grid, seed, generations_per_second: fields.next()?.parse().ok()? })
    }
}
