//! Options that apply to every record that a reader reads.

use std::sync::Arc;

use super::cell_range::CellRange;
use super::kinds::Format;
use crate::geometry::Size;
use crate::rule::{CustomNeighbourhood, GridSpec, Resolver, Rule, RuleError, RuleFile, RuleSource, RuleSpec};

/// Overrides for each record's rule and grid, and where `.rule` files come from.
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
    pub(super) is_zero_based: bool,
    /// A custom neighbourhood, and B3/S23 on that neighbourhood for records that name no rule.
    pub(super) neighbours: Option<(CustomNeighbourhood, Rule)>,
    pub(super) resolver: Resolver,
    live_mark: Option<String>,
    cells: Option<CellRange>,
    flattened: Option<Size>,
    pub(super) is_run: bool,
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

    /// Puts cell (0, 0) of a record that has no grid of its own in the top-left corner of the new [`grid`](Self::grid),
    /// instead of centring the record.
    #[must_use]
    pub fn zero_based(self) -> Self {
        Self { is_zero_based: true, ..self }
    }

    /// Runs each record's own rule on this neighbourhood. A rule set with [`rule`](Self::rule) is not affected.
    pub fn neighbours(self, neighbours: CustomNeighbourhood) -> Result<Self, RuleError> {
        let life = neighbours.rule("B3/S23")?.rule().clone();
        Ok(Self { neighbours: Some((neighbours, life)), ..self })
    }

    /// Takes `.rule` files from `source`, as [`RuleSpec::resolve`] does. By default there are none.
    #[must_use]
    pub fn rule_source(mut self, source: impl RuleSource + 'static) -> Self {
        self.resolver.source = Some(Arc::new(source));
        self
    }

    /// Supplies the text of a `.rule` file that came with the input, as in a zip archive. For a record that
    /// names the rule `name`, it takes precedence over the source and over a built-in name other than `Life`.
    #[must_use]
    pub fn rule_file(mut self, name: &str, text: String) -> Self {
        let file = RuleFile { name: name.to_owned(), origin: format!("{name}.rule"), text };
        Arc::make_mut(&mut self.resolver.bundled).insert(name.to_owned(), file);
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

    /// Reads only this part of a workbook or a table. Any other input is then an error.
    #[must_use]
    pub fn cells(self, cells: CellRange) -> Self {
        Self { cells: Some(cells), ..self }
    }

    /// The part that was set with [`cells`](Self::cells).
    pub fn chosen_cells(&self) -> Option<&CellRange> {
        self.cells.as_ref()
    }

    /// Declares that each row of a table or an array is a whole board of this size, row after row.
    #[must_use]
    pub fn flattened(self, size: Size) -> Self {
        Self { flattened: Some(size), ..self }
    }

    /// The size that was set with [`flattened`](Self::flattened).
    pub fn flattened_size(&self) -> Option<Size> {
        self.flattened
    }

    pub(super) fn expects_table(&self) -> bool {
        self.cells.is_some() || self.flattened.is_some()
    }

    /// Declares that the input is the generations of a run, so that an empty line ends a board, a list of cells or a
    /// picture wherever it can.
    #[must_use]
    pub fn run(self) -> Self {
        Self { is_run: true, ..self }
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

    /// The rule for a record that names none: the replacement rule if one is set, and otherwise Life. The
    /// replacement grid is not applied.
    pub fn default_rule(&self) -> Rule {
        match (&self.rule, &self.neighbours) {
            (Some(rule), _) | (None, Some((_, rule))) => rule.clone(),
            (None, None) => Rule::default(),
        }
    }

    /// The grid that was set with [`grid`](Self::grid) or named by the [`rule`](Self::rule).
    pub fn chosen_grid(&self) -> Option<GridSpec> {
        self.grid
    }
}
