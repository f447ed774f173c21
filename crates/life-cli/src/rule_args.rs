//! The `--rule` and `--grid` flags.

use anyhow::Result;
use life_core::format::ReadOptions;
use life_core::{RuleChoice, RuleError};

use crate::report::{usage_error, warn};

/// The flags that replace a record's rule and grid.
#[derive(Debug, clap::Args)]
pub struct RuleArgs {
    /// Use this rule: a spelling (B36/S23, 23/36) or a name (highlife), with an optional grid (:T64,64)
    #[arg(short, long)]
    rule: Option<String>,

    /// Use this grid, with the pattern centred on it: plane, torus, plane:WxH, torus:WxH or infinite
    #[arg(long)]
    grid: Option<String>,
}

impl RuleArgs {
    /// Checks the flags. A rule is data, like a pattern, so a bad one is bad input and not bad usage.
    pub fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default();
        if let Some(rule) = &self.rule {
            options = options.rule(&parse_rule(rule)?);
        }
        match self.grid.as_deref().map(str::parse) {
            None => Ok(options),
            Some(Ok(grid)) => Ok(options.grid(grid)),
            Some(Err(error @ RuleError::Grid { .. })) => Err(usage_error(error)),
            Some(Err(error)) => Err(error.into()),
        }
    }
}

/// Reads a rule from the command line, and prints its note if it has one.
pub fn parse_rule(text: &str) -> Result<RuleChoice> {
    let choice: RuleChoice = text.parse()?;
    choice.note().into_iter().for_each(warn);
    Ok(choice)
}
