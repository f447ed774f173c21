//! `--rules`: repeats each record under every rule of a range, or of a sample from it.

use anyhow::{Context, Result, bail};
use life_cli::{Count, Record, Records, format_thousands};
use life_core::{Rule, RuleRange};

/// A range of more than 2 to this power is not listed. All the Life-like rules together are 2^18.
const MAX_LISTED_LOG2: usize = 20;
const MAX_LISTED: u64 = 1 << MAX_LISTED_LOG2;
/// The most rules that are kept from one record to the next, at about a kilobyte each. More are made again.
const MAX_KEPT: u64 = 1 << 15;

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

/// The rules that each record is repeated under.
pub(crate) enum Rules {
    Kept(Vec<Rule>),
    /// A sample, which is the whole range in order if `size` is large enough.
    Sample {
        range: RuleRange,
        size: u64,
        seed: u64,
    },
}

impl RuleRangeArgs {
    /// The rules that the flags ask for, or `None` without `--rules`.
    pub(crate) fn rules(&self) -> Result<Option<Rules>> {
        let Some(text) = &self.rules else { return Ok(None) };
        let range: RuleRange = text.parse()?;
        let requested = self.sample.as_ref().map(|size| size.get("--sample")).transpose()?;
        let size = requested.unwrap_or(u64::MAX).min(range.count().unwrap_or(u64::MAX));
        if size > MAX_LISTED {
            let limit = format_thousands(MAX_LISTED);
            bail!(
                "that range has 2^{} rules, and the most that can be listed is {limit}; --sample N picks up to that many at random",
                range.free_transitions()
            );
        }
        let seed = self.seed.as_ref().map_or_else(|| Ok(rand::random()), |seed| seed.get("--seed"))?;
        Ok(Some(match size {
            ..=MAX_KEPT => Rules::Kept(range.sample(size, seed).collect()),
            _ => Rules::Sample { range, size, seed },
        }))
    }
}

impl Rules {
    fn iter(&self) -> Box<dyn Iterator<Item = Rule> + '_> {
        match self {
            Self::Kept(rules) => Box::new(rules.iter().cloned()),
            Self::Sample { range, size, seed } => Box::new(range.sample(*size, *seed)),
        }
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
