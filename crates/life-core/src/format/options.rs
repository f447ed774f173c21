//! The choices that a user makes about every record that is read.

use std::path::{Path, PathBuf};

use crate::geometry::Size;
use crate::rule::{
    CustomNeighbourhood, GridSpec, Rule, RuleError, RuleFolders, RuleSpec, Tiling, split_suffix,
};

/// What to put in the place of each record's own rule and grid.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) rule: Option<Rule>,
    pub(super) grid: Option<GridSpec>,
    /// With what they make of Life.
    pub(super) neighbours: Option<(CustomNeighbourhood, Rule)>,
    pub(super) folders: RuleFolders,
}

impl ReadOptions {
    /// Replaces the rule, which then need not be a known one. The grid stays, unless `rule` names one.
    #[must_use]
    pub fn rule(self, rule: &RuleSpec) -> Self {
        Self {
            rule: Some(rule.rule().clone()),
            grid: self.grid.or(rule.grid().map(GridSpec::Exactly)),
            ..self
        }
    }

    /// Replaces the grid, and centres the pattern on a bounded one.
    #[must_use]
    pub fn grid(self, grid: GridSpec) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Gives each record's own rule these neighbours. A rule that replaces it is left as it is.
    pub fn neighbours(self, neighbours: CustomNeighbourhood) -> Result<Self, RuleError> {
        let life = neighbours.rule("B3/S23")?.rule().clone();
        Ok(Self { neighbours: Some((neighbours, life)), ..self })
    }

    /// Looks for `.rule` files in these folders, before any that were given earlier. By default there are none.
    #[must_use]
    pub fn rule_folders(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        self.folders.0.splice(..0, folders);
        self
    }

    /// The rule that a user means by a spelling, a name, or the path of a `.rule` file.
    pub fn choose_rule(&self, text: &str) -> Result<RuleSpec, RuleError> {
        match split_suffix(text) {
            (path, suffix) if path.to_ascii_lowercase().ends_with(".rule") => {
                RuleFolders::load(Path::new(path), suffix)
            }
            _ => self.folders.choose(text),
        }
    }

    /// The rule for a pattern that names none, whatever its grid.
    pub fn default_rule(&self) -> Rule {
        self.rule.as_ref().or(self.neighbours.as_ref().map(|(_, life)| life)).cloned().unwrap_or_default()
    }

    /// The rule and grid for a new pattern of this size and depth, which has neither of its own. If no grid was
    /// chosen and it `needs_edges`, it is a board of its own size.
    #[doc(hidden)]
    pub fn rule_for(&self, size: Size, depth: u64, needs_edges: bool) -> Result<Rule, RuleError> {
        let rule = self.default_rule();
        let board = if rule.tiling() == Tiling::Cubic { GridSpec::Torus } else { GridSpec::Plane };
        let grid = self
            .grid
            .or(needs_edges.then_some(board))
            .and_then(|grid| grid.for_size(&rule, Some(size), depth));
        rule.with_grid(grid.unwrap_or_default())
    }
}
