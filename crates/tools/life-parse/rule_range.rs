//! `--rules`: repeats each record under every rule of a range, or of a sample from it.

use anyhow::{Context, Result};
use life_cli::{Count, Record, Records, Rules};
use life_core::Rule;

#[derive(clap::Args)]
pub(crate) struct RuleRangeArgs {
    /// Write each pattern once for every rule that has all the births and survivals of LOW and none that HIGH
    /// lacks, as in B3/S23..B36/S238; the rules are isotropic if either end is [default: the pattern's own rule]
    #[arg(long, value_name = "LOW..HIGH", conflicts_with_all = ["rule", "neighbours", "explain", "list"])]
    rules: Option<String>,

    /// Use only N different rules of --rules, chosen at random [default: all of them, up to 2^20]
    #[arg(long, value_name = "N", requires = "rules")]
    sample: Option<Count>,

    /// A whole number that fixes the choice of --sample: the same seed gives the same rules [default: random]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<Count>,
}

impl RuleRangeArgs {
    /// The rules that the flags ask for, or `None` without `--rules`.
    pub(crate) fn rules(&self) -> Result<Option<Rules>> {
        let Some(text) = &self.rules else { return Ok(None) };
        let seed = self.seed.as_ref().map_or_else(|| Ok(rand::random()), |seed| seed.get("--seed"))?;
        Rules::in_range(text, self.sample.as_ref(), seed).map(Some)
    }
}

/// Repeats each record under each of `rules`. With no rules, the records are unchanged.
pub(crate) fn expand(
    records: Records,
    rules: Option<&Rules>,
) -> Box<dyn Iterator<Item = Result<Record>> + '_> {
    let Some(rules) = rules else { return Box::new(records) };
    Box::new(records.flat_map(|record| -> Box<dyn Iterator<Item = Result<Record>> + '_> {
        match record {
            Ok(record) => Box::new(rules.iter().map(move |rule| with_rule(&record, rule))),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }))
}

/// A copy of `record` under `rule`, on the record's own grid.
fn with_rule(record: &Record, rule: Rule) -> Result<Record> {
    let origin = || record.origin.clone();
    let mut pattern = record.pattern.clone();
    let rule = rule.with_grid(pattern.rule().grid()).with_context(origin)?;
    pattern.set_rule(rule).with_context(origin)?;
    Ok(Record { pattern, origin: origin() })
}
