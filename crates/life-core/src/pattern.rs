//! One record of the stream.

use num_bigint::BigUint;

use crate::cells::Cells;
use crate::geometry::{BigRect, Point, Rect};
use crate::limits::LimitError;
use crate::rule::{Grid, Rule, Tiling};
use crate::storage::CellStorage;
use crate::text::printable;

/// Cells, with all that is needed to go on running them and what their file said about them.
///
/// The rule can run on its grid, no cell lies outside that, and every state is one of the rule's.
/// The name, author and comments are each one line with no
/// control characters, so they can be printed as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) storage: CellStorage,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
}

impl Pattern {
    /// A nameless pattern at generation 0. `None` if the cells, the rule and its grid do not go together.
    pub fn new(cells: Cells, rule: Rule) -> Option<Self> {
        let rule = rule.clone().with_grid(rule.grid()).ok()?;
        let [_, rows, layers] = cells.bounds_3d().unwrap_or([0..1, 0..1, 0..1]);
        let has_dimensions = match rule.tiling() {
            Tiling::Cubic => true,
            Tiling::Line => [rows, layers] == [0..1, 0..1],
            _ => layers == (0..1),
        };
        let fits =
            has_dimensions && rule.grid().holds(&cells) && cells.state_from(rule.state_limit()).is_none();
        fits.then(|| Self {
            storage: CellStorage::List(cells),
            rule,
            generation: BigUint::ZERO,
            metadata: Metadata::default(),
        })
    }

    /// The cells as a list. Only a [vast](Self::is_vast) pattern can be too large for that.
    #[inline]
    pub fn cells(&self) -> Result<&Cells, LimitError> {
        self.storage.cells()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> BigUint {
        self.storage.population()
    }

    /// The least rectangle that holds them, if there are any.
    pub fn bounds(&self) -> Option<BigRect> {
        self.storage.bounds()
    }

    /// Whether the pattern is better off as a tree than as a list: it has millions of cells that are thinly or
    /// very widely spread, or reaches 10^18 cells from the origin. Only a flat one on the infinite plane can be.
    #[inline]
    pub fn prefers_quadtree(&self) -> bool {
        self.storage.prefers_quadtree()
            && self.rule.grid() == Grid::Infinite
            && self.rule.tiling() != Tiling::Cubic
    }

    /// The parity of the generation, which is all that a rule can depend on.
    pub(crate) fn parity(&self) -> u64 {
        self.generation.bit(0).into()
    }

    /// What there is to show: the grid whole where it is bounded, and otherwise the box around the live cells, if
    /// that is within the limit on coordinates.
    pub fn display_rect(&self) -> Option<Rect> {
        let grid = self.rule.grid();
        grid.bounds().or_else(|| {
            let live = self.storage.as_list().map_or_else(|| self.bounds()?.rect(), Cells::bounds)?;
            let [columns, rows, _] = grid.volume_or(&live.through(0..1));
            Rect::spanning(Point::new(columns.start, rows.start), Point::new(columns.end - 1, rows.end - 1))
        })
    }

    /// The rule, which includes the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The name.
    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
    }

    /// Who made or found the pattern, and when.
    pub fn author(&self) -> Option<&str> {
        self.metadata.author.as_deref()
    }

    /// The lines of comment.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.metadata.comments.iter().map(String::as_str)
    }
}

/// The words that travel with a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

impl Metadata {
    /// The first name stands; a later one is kept as a comment.
    pub(crate) fn add_name(&mut self, text: &str) {
        Self::add_once(&mut self.name, &mut self.comments, text);
    }

    /// The first author stands; a later one is kept as a comment.
    pub(crate) fn add_author(&mut self, text: &str) {
        Self::add_once(&mut self.author, &mut self.comments, text);
    }

    pub(crate) fn add_comment(&mut self, text: &str) {
        // Comments hold small drawings and tables, so only the blank after the mark is dropped.
        let text = text.strip_prefix(' ').unwrap_or(text).trim_end();
        let indent = text.len() - text.trim_start_matches(' ').len();
        self.comments.push(" ".repeat(indent) + &printable(text));
    }

    fn add_once(slot: &mut Option<String>, comments: &mut Vec<String>, text: &str) {
        match printable(text) {
            text if text.is_empty() => {}
            text if slot.is_none() => *slot = Some(text),
            text => comments.push(text),
        }
    }
}
