//! A pattern: cells together with their rule, generation and metadata.

mod downsample;
pub(crate) mod history;
mod storage;

pub use downsample::{DotView, Dots, Downsampler};
use num_bigint::{BigInt, BigUint};
pub(crate) use storage::CellStorage;
use thiserror::Error;

use crate::cells::Cells;
use crate::geometry::{BigRect, Point, Rect};
use crate::limits::{LimitError, MAX_GENERATION_BITS};
use crate::quadtree::Quadtree;
use crate::rule::{Grid, Rule, RuleError, Tiling};
use crate::text::{parse_step, printable};

/// Cells with their rule, grid and generation, and the name, author and comments from their file.
///
/// A pattern is always valid: its rule can run on its grid, every cell lies on the grid, and every state is one that
/// the rule allows. The name, the author and each comment are single lines without control characters, so they are
/// safe to print.
///
/// ```
/// use life_core::{Cells, Pattern, Point, Rule};
///
/// let row = Cells::from_points((0..3).map(|x| Point::new(x, 0)))?;
/// let mut blinker = Pattern::try_new(row, Rule::default())?;
/// blinker.set_name("blinker");
/// blinker.set_rule("B36/S23".parse()?)?;
/// assert_eq!(blinker.name(), Some("blinker"));
/// assert!(blinker.set_rule("B3/S23:P2,2".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) storage: CellStorage,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
}

/// Cells and a rule cannot be combined into a [`Pattern`].
#[derive(Debug, Error)]
pub enum PatternError {
    /// The rule cannot run on its grid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The rule is not three-dimensional, but a cell is outside layer 0.
    #[error("the rule is not three-dimensional, so every cell must have z = 0")]
    Layers,
    /// The rule is one-dimensional, but a cell is outside row 0.
    #[error("the rule is one-dimensional, so every cell must have y = 0")]
    Rows,
    /// A cell is outside the bounded grid.
    #[error("the pattern has cells outside the grid")]
    OffGrid,
    /// A cell is in a state that the rule does not have.
    #[error("a cell is in state {state}, but the rule has only {states} states, numbered from 0")]
    State {
        /// The highest state of any cell.
        state: u8,
        /// The number of states that the rule allows.
        states: u16,
    },
    /// The pattern is too large for a bounded grid or a 3D rule, which need its cells as a list.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Pattern {
    /// An unnamed pattern at generation 0. Fails if the cells do not suit the rule or its grid.
    pub fn try_new(cells: Cells, rule: Rule) -> Result<Self, PatternError> {
        let rule = rule.clone().with_grid(rule.grid())?;
        check_cells(&cells, &rule)?;
        Ok(Self {
            storage: CellStorage::List(cells),
            rule,
            generation: BigUint::ZERO,
            metadata: Metadata::default(),
        })
    }

    /// The cells as a list. This can fail only for a pattern that [prefers a quadtree](Self::prefers_quadtree).
    #[inline]
    pub fn cells(&self) -> Result<&Cells, LimitError> {
        self.storage.cells()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> BigUint {
        self.storage.population()
    }

    /// The bounding box of the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<BigRect> {
        self.storage.bounds()
    }

    /// Whether a quadtree suits the pattern better than a list: it has millions of cells that are sparse or very
    /// widely spread, or a cell 10^18 or more from the origin. Always false on a bounded grid or in 3D.
    #[inline]
    pub fn prefers_quadtree(&self) -> bool {
        self.storage.prefers_quadtree()
            && self.rule.grid() == Grid::Infinite
            && self.rule.tiling() != Tiling::Cubic
    }

    /// The parity of the generation, which selects the transition of a rule that alternates between two.
    pub(crate) fn parity(&self) -> u64 {
        self.generation.bit(0).into()
    }

    /// The rectangle to draw: the whole grid along each bounded axis, and the extent of the live cells along any other.
    /// `None` if an unbounded pattern is empty or extends past the coordinate limit.
    pub fn display_rect(&self) -> Option<Rect> {
        let grid = self.rule.grid();
        grid.bounds().or_else(|| {
            let live = self.storage.as_list().map_or_else(|| self.bounds()?.rect(), Cells::bounds)?;
            let [columns, rows, _] = grid.bounds_3d_or(&live.in_layers(0..1));
            Rect::spanning(Point::new(columns.start, rows.start), Point::new(columns.end - 1, rows.end - 1))
        })
    }

    /// The rule, which includes the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation number.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The pattern's name, if it has one.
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

    /// Whether this passes for a later step of the same run as `earlier`: it has the same rule, a higher generation, and
    /// the same name or one such as `step 2`.
    pub fn continues(&self, earlier: &Self) -> bool {
        let has_name = || self.name() == earlier.name() || self.name().and_then(parse_step).is_some();
        self.generation > earlier.generation && has_name() && self.rule == earlier.rule
    }

    /// Replaces the rule and its grid, without moving any cell. After an error the pattern is unchanged.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), PatternError> {
        let rule = rule.clone().with_grid(rule.grid())?;
        match &self.storage {
            CellStorage::List(cells) => check_cells(cells, &rule)?,
            CellStorage::Quadtree(tree)
                if rule.grid() == Grid::Infinite && rule.tiling() != Tiling::Cubic =>
            {
                check_quadtree(tree, &rule)?;
            }
            CellStorage::Quadtree(tree) => {
                let cells = tree.to_cells()?;
                check_cells(&cells, &rule)?;
                self.storage = CellStorage::List(cells);
            }
        }
        self.rule = rule;
        Ok(())
    }

    /// Sets the generation number, which must be below 2^4000, without changing any cell.
    ///
    /// Margolus rules and some rules with B0 treat odd and even generations differently, so under those a change of
    /// parity changes how the pattern evolves.
    pub fn set_generation(&mut self, generation: impl Into<BigUint>) -> Result<(), LimitError> {
        let generation = generation.into();
        if generation.bits() > MAX_GENERATION_BITS {
            return Err(LimitError::Generation);
        }
        self.generation = generation;
        Ok(())
    }

    /// Sets the name, trimmed and with control characters replaced. A blank name removes it.
    pub fn set_name(&mut self, name: &str) {
        self.metadata.name = non_blank(name);
    }

    /// Sets the author, trimmed and with control characters replaced. A blank author removes it.
    pub fn set_author(&mut self, author: &str) {
        self.metadata.author = non_blank(author);
    }

    /// Replaces the comments, with one item for each line. Indentation is kept, and control characters are replaced.
    pub fn set_comments(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        self.metadata.comments = lines.into_iter().map(|line| printable_comment(line.as_ref())).collect();
    }
}

/// Checks that `rule` and its grid allow every cell of a list.
fn check_cells(cells: &Cells, rule: &Rule) -> Result<(), PatternError> {
    let Some([_, rows, layers]) = cells.bounds_3d() else { return Ok(()) };
    if rule.tiling() != Tiling::Cubic && layers != (0..1) {
        return Err(PatternError::Layers);
    }
    if rule.tiling() == Tiling::Line && rows != (0..1) {
        return Err(PatternError::Rows);
    }
    if !rule.grid().contains_all(cells) {
        return Err(PatternError::OffGrid);
    }
    let states = rule.state_limit();
    match cells.highest_state_at_least(states) {
        Some(state) => Err(PatternError::State { state, states }),
        None => Ok(()),
    }
}

/// Checks that `rule`, which must be on an infinite grid, allows every cell of a quadtree.
fn check_quadtree(tree: &Quadtree, rule: &Rule) -> Result<(), PatternError> {
    let is_in_row_0 = |bounds: &BigRect| *bounds.y() == BigInt::ZERO && *bounds.height() == 1_u8.into();
    if rule.tiling() == Tiling::Line && !tree.bounds.as_ref().is_none_or(is_in_row_0) {
        return Err(PatternError::Rows);
    }
    let state = tree.highest_state();
    let states = rule.state_limit();
    if u16::from(state) < states { Ok(()) } else { Err(PatternError::State { state, states }) }
}

/// `text` as one printable line, or `None` if it is blank.
fn non_blank(text: &str) -> Option<String> {
    Some(printable(text)).filter(|text| !text.is_empty())
}

/// `text` as one printable line with its indentation kept, because comments may hold small drawings and tables.
fn printable_comment(text: &str) -> String {
    let text = text.trim_end();
    let indent = text.len() - text.trim_start_matches(' ').len();
    " ".repeat(indent) + &printable(text)
}

/// The name, author and comments of a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

impl Metadata {
    /// Sets the name. If there is one already, `text` becomes a comment.
    pub(crate) fn add_name(&mut self, text: &str) {
        Self::add_once(&mut self.name, &mut self.comments, text);
    }

    /// Sets the author. If there is one already, `text` becomes a comment.
    pub(crate) fn add_author(&mut self, text: &str) {
        Self::add_once(&mut self.author, &mut self.comments, text);
    }

    /// Adds the text that follows a comment marker such as `#C`, without the one space that separates them.
    pub(crate) fn add_comment(&mut self, text: &str) {
        self.comments.push(printable_comment(text.strip_prefix(' ').unwrap_or(text)));
    }

    fn add_once(field: &mut Option<String>, comments: &mut Vec<String>, text: &str) {
        let Some(text) = non_blank(text) else { return };
        match field {
            None => *field = Some(text),
            Some(_) => comments.push(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edit;

    fn one_cell(point: [i64; 3], state: u8, rule: &str) -> Result<Pattern, PatternError> {
        Pattern::try_new(Cells::from_states([(point.into(), state)]).unwrap(), rule.parse().unwrap())
    }

    #[test]
    fn try_new_says_why_cells_do_not_suit_a_rule() {
        assert!(matches!(one_cell([0, 0, 1], 1, "B3/S23"), Err(PatternError::Layers)));
        assert!(matches!(one_cell([0, 1, 0], 1, "1d-binary:R1,W1E"), Err(PatternError::Rows)));
        assert!(matches!(one_cell([9, 0, 0], 1, "B3/S23:P4,4"), Err(PatternError::OffGrid)));
        assert!(matches!(one_cell([0, 0, 0], 2, "B3/S23"), Err(PatternError::State { state: 2, states: 2 })));
        assert!(one_cell([0, 1, 1], 1, "3D4555").is_ok());
    }

    #[test]
    fn a_new_rule_is_checked_against_a_list_or_a_quadtree() {
        let list = one_cell([9, 1, 0], 2, "345/2/4").unwrap();
        let far = Edit::Move([BigInt::from(1) << 100, BigInt::ZERO, BigInt::ZERO]);
        let quadtree = list.clone().edited(&far).unwrap();
        for original in [list, quadtree] {
            let mut pattern = original.clone();
            let mut set_rule = |rule: &str| pattern.set_rule(rule.parse().unwrap());
            assert!(matches!(set_rule("B3/S23"), Err(PatternError::State { state: 2, .. })));
            assert!(matches!(set_rule("1d-binary:R1,W1E"), Err(PatternError::Rows)));
            assert!(matches!(set_rule("345/2/4:T4,4"), Err(PatternError::OffGrid | PatternError::Limit(_))));
            assert_eq!(pattern, original);
            pattern.set_rule("345/2/3".parse().unwrap()).unwrap();
            assert_eq!(pattern.rule().states(), 3);
        }
    }

    #[test]
    fn metadata_is_made_printable() {
        let mut pattern = one_cell([0, 0, 0], 1, "B3/S23").unwrap();
        pattern.set_name(" two\nlines ");
        pattern.set_author("\x1b[2J");
        pattern.set_comments(["  indented ", ""]);
        assert_eq!(pattern.name(), Some("two lines"));
        assert_eq!(pattern.author(), Some("\u{fffd}[2J"));
        assert!(pattern.comments().eq(["  indented", ""]));
        pattern.set_name(" ");
        assert_eq!(pattern.name(), None);
    }

    #[test]
    fn the_generation_stays_within_its_limit() {
        let mut pattern = one_cell([0, 0, 0], 1, "B3/S23").unwrap();
        pattern.set_generation(7_u64).unwrap();
        let too_large = BigUint::from(1_u8) << MAX_GENERATION_BITS;
        assert_eq!(pattern.set_generation(too_large), Err(LimitError::Generation));
        assert_eq!(*pattern.generation(), 7_u8.into());
    }
}
