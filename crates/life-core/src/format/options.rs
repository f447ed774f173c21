//! The choices that a user makes about every record that is read.

use crate::geometry::Size;
use crate::rule::{GridChoice, Rule, RuleChoice};

/// What to put in the place of each record's own rule and grid.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) rule: Option<Rule>,
    pub(super) grid: Option<GridChoice>,
}

impl ReadOptions {
    /// Replaces the rule, which then need not be a known one. The grid stays, unless `rule` names one.
    #[must_use]
    pub fn rule(self, rule: &RuleChoice) -> Self {
        Self { rule: Some(rule.rule().clone()), grid: self.grid.or(rule.grid().map(GridChoice::Exactly)) }
    }

    /// Replaces the grid, and centres the pattern on a bounded one.
    #[must_use]
    pub fn grid(self, grid: GridChoice) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// The rule and grid for a new pattern of this size, which has neither of its own. `grid` is used if
    /// none was chosen.
    pub fn rule_for(&self, size: Size, grid: Option<GridChoice>) -> Rule {
        let grid = self.grid.or(grid).and_then(|grid| grid.for_size(Some(size)));
        self.rule.clone().unwrap_or_default().on(grid.unwrap_or_default())
    }
}
