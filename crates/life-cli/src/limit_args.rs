//! The flags that say when a game is undecided.

use anyhow::Result;
use life_core::tally::GameLimits;

use crate::number::Count;

/// The limits of `life-classify` and `life-census`.
#[derive(Debug, clap::Args)]
pub struct LimitArgs {
    /// A pattern that has not ended by generation N is undecided [default: 100000]
    #[arg(long, value_name = "N")]
    max_generations: Option<Count>,

    /// A pattern that gains more than N cells is undecided [default: 100000]
    #[arg(long, value_name = "N")]
    max_growth: Option<Count>,

    /// A pattern is undecided once the cells it has gained, summed over its generations, pass N [default: 2e8 for two-state 3x3 rules, 2e7 for others; no limit if another limit is raised]
    #[arg(long, value_name = "N")]
    max_work: Option<Count>,
}

impl LimitArgs {
    /// The limits that the flags give.
    pub fn limits(&self) -> Result<GameLimits> {
        let value = |count: &Option<Count>, flag| count.as_ref().map(|count| count.get(flag)).transpose();
        Ok(GameLimits::new(
            value(&self.max_generations, "--max-generations")?,
            value(&self.max_growth, "--max-growth")?,
            value(&self.max_work, "--max-work")?,
        ))
    }
}
