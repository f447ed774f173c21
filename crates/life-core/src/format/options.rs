//! Options that apply to every record that a reader reads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::kinds::Format;
use crate::geometry::Size;
use crate::rule::{
    CustomNeighbourhood, GridSpec, Rule, RuleError, RuleFolders, RuleSpec, Tiling, split_suffix,
};

/// Overrides for each record's rule and grid, and the folders to search for `.rule` files.
///
/// ```
/// use life_core::format::{ReadOptions, Reader};
///
/// let options = ReadOptions::default().rule(&"HighLife".parse()?).grid("torus:8x8".parse()?);
/// let pattern = Reader::new(&b"3o!"[..], options)?.next().unwrap()?;
/// assert_eq!(pattern.rule().to_string(), "B36/S23:T8,8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) rule: Option<Rule>,
    pub(super) grid: Option<GridSpec>,
    /// A custom neighbourhood, and B3/S23 on that neighbourhood for records that name no rule.
    pub(super) neighbours: Option<(CustomNeighbourhood, Rule)>,
    pub(super) folders: RuleFolders,
    /// The name and the text of each `.rule` file that came with the input.
    pub(super) rule_files: Arc<HashMap<String, String>>,
    live_mark: Option<String>,
    pub(super) is_input_complete: bool,
    /// The format of the file that will replace the input.
    pub(super) replacement: Option<Format>,
}

impl ReadOptions {
    /// Replaces each record's rule, so a record may name a rule that is unknown. The record keeps its grid
    /// unless `rule` names one.
    #[must_use]
    pub fn rule(self, rule: &RuleSpec) -> Self {
        Self {
            rule: Some(rule.rule().clone()),
            grid: self.grid.or(rule.grid().map(GridSpec::Exactly)),
            ..self
        }
    }

    /// Replaces each record's grid. On a bounded grid the pattern is centred.
    #[must_use]
    pub fn grid(self, grid: GridSpec) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Runs each record's own rule on this neighbourhood. A rule set with [`rule`](Self::rule) is not affected.
    pub fn neighbours(self, neighbours: CustomNeighbourhood) -> Result<Self, RuleError> {
        let life = neighbours.rule("B3/S23")?.rule().clone();
        Ok(Self { neighbours: Some((neighbours, life)), ..self })
    }

    /// Searches these folders for `.rule` files, before any folders from earlier calls. By default no folder is
    /// searched. A file in these folders takes precedence over a built-in rule name other than `Life`.
    #[must_use]
    pub fn rule_folders(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        self.folders.primary.splice(..0, folders);
        self
    }

    /// Searches these folders for a rule that is not a rulestring, not a built-in name, and not a file in the
    /// [`rule_folders`](Self::rule_folders). They come before any fallback folders from earlier calls.
    ///
    /// Pass the folders of a Golly installation here: its rules become available, and a name such as
    /// `BriansBrain` means the same whether or not Golly is installed.
    #[must_use]
    pub fn fallback_rule_folders(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        self.folders.fallback.splice(..0, folders);
        self
    }

    /// Supplies the text of a `.rule` file that came with the input, as in a zip archive. For a record that
    /// names the rule `name`, it takes precedence over the folders and over a built-in name other than `Life`.
    #[must_use]
    pub fn rule_file(mut self, name: &str, text: String) -> Self {
        Arc::make_mut(&mut self.rule_files).insert(name.to_owned(), text);
        self
    }

    /// Names the mark of a live cell, for boards that are drawn in two marks such as `O` and `X`.
    #[must_use]
    pub fn live_mark(self, mark: &str) -> Self {
        Self { live_mark: Some(mark.to_owned()), ..self }
    }

    /// The mark that was set with [`live_mark`](Self::live_mark).
    pub fn chosen_live_mark(&self) -> Option<&str> {
        self.live_mark.as_deref()
    }

    /// Declares that reading the input never waits, as with a file. The reader may then look past the end of an
    /// RLE record for a `@RULE` that replaces a known rule. Otherwise it looks only at what has already arrived.
    #[must_use]
    pub fn complete_input(self) -> Self {
        Self { is_input_complete: true, ..self }
    }

    /// Declares that the input is a file which its records will replace, written in `format`. Notes around an RLE
    /// record then become its comments, and anything else that would be lost is an error.
    #[must_use]
    pub fn to_be_replaced(self, format: Format) -> Self {
        Self { replacement: Some(format), ..self.complete_input() }
    }

    /// Resolves a rule that a user typed: a rulestring, a name, or the path of a `.rule` file.
    pub fn choose_rule(&self, text: &str) -> Result<RuleSpec, RuleError> {
        match split_suffix(text) {
            (path, suffix)
                if [".rule", ".table", ".tree"]
                    .iter()
                    .any(|end| path.to_ascii_lowercase().ends_with(end)) =>
            {
                RuleFolders::load(Path::new(path), suffix)
            }
            _ => self.folders.choose(text),
        }
    }

    /// The rule for a record that names none: the replacement rule if one is set, and otherwise Life. The
    /// replacement grid is not applied.
    pub fn default_rule(&self) -> Rule {
        match (&self.rule, &self.neighbours) {
            (Some(rule), _) | (None, Some((_, rule))) => rule.clone(),
            (None, None) => Rule::default(),
        }
    }

    /// The [default rule](Self::default_rule), on the grid that these options give a newly generated pattern,
    /// such as a soup, of the given `size` and `depth` in cells.
    ///
    /// If no grid is set, the grid is infinite, unless `needs_edges` asks for a bounded grid of the pattern's
    /// own size: a plane, or a torus for a 3D rule. Fails if the rule cannot run on the grid.
    pub fn rule_for(&self, size: Size, depth: u64, needs_edges: bool) -> Result<Rule, RuleError> {
        let rule = self.default_rule();
        let bounded = if rule.tiling() == Tiling::Cubic { GridSpec::Torus } else { GridSpec::Plane };
        let spec = self.grid.or(needs_edges.then_some(bounded));
        let grid = spec.and_then(|spec| spec.for_size(&rule, Some(size), depth));
        rule.with_grid(grid.unwrap_or_default())
    }
}
