//! Cellular automaton rules, and the grids that they run on.
//!
//! A [`notation`] is one way to write a rule, such as `B3/S23` or Larger than Life. Each notation is parsed
//! into one of a few kinds of [`transition`], and engines work only with transitions. So `23/3`,
//! `R1,C0,S2-3,B3` and `Life` run the same code, and a new notation needs no engine code.

mod custom_neighbourhood;
mod definition;
mod error;
mod explain;
mod family;
mod file;
mod grid;
pub mod local_rule;
mod names;
mod notation;
mod resolver;
mod space;
mod spec;
pub(crate) mod transition;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

pub use custom_neighbourhood::CustomNeighbourhood;
use definition::Definition;
pub use error::{GridMismatch, RuleError};
pub use family::RuleFamily;
pub(crate) use file::{defines_rule, is_rule_heading};
pub(crate) use grid::{Boundary, GridAxis, Lattice};
pub use grid::{Grid, GridSpec, Tiling, TwistedGrid};
pub use names::{Character, NamedRule, RuleStart, named_rules};
pub(crate) use resolver::{Resolver, is_redefinable};
pub use resolver::{RuleFile, RuleSource};
pub use space::RuleRange;
pub use spec::RuleSpec;
pub(crate) use spec::{is_name, split_suffix};
use transition::{BirthSurvival, CountSet, TransitionSchedule};

use crate::geometry::{Point, Size};
use crate::text::excerpt;

/// A cellular automaton rule together with its grid. The default is Conway's Life on the infinite plane.
///
/// A `Rule` is parsed from a rulestring or a name. It is displayed as its canonical rulestring, which is the
/// same as Golly's for the rules that Golly supports.
///
/// ```
/// use life_core::Rule;
///
/// let rule: Rule = "23/36:t20".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T20,20");
/// assert_eq!(rule, "highlife:T20,20".parse()?);
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    definition: Arc<Definition>,
    grid: Grid,
}

impl Rule {
    fn unbounded(definition: Definition) -> Self {
        Self { definition: Arc::new(definition), grid: Grid::Infinite }
    }

    /// The grid that the rule runs on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Returns this rule on another grid, or [`RuleError::Unfit`] if the rule cannot run there.
    ///
    /// The grid is adjusted where the intent is clear: it becomes one row for a 1D rule and a cube for a 3D
    /// rule. As in Golly, each side becomes at least twice the range of a Larger than Life rule.
    pub fn with_grid(self, grid: Grid) -> Result<Self, RuleError> {
        Ok(Self { grid: self.checked_grid(grid)?, ..self })
    }

    /// The grid that [`with_grid`](Self::with_grid) would give the rule.
    pub(crate) fn checked_grid(&self, grid: Grid) -> Result<Grid, RuleError> {
        self.fit_grid(grid).map_err(|cause| RuleError::Unfit { text: excerpt(self.rulestring()), cause })
    }

    /// Adjusts `grid` to the rule, and checks that the rule can run on the result.
    fn fit_grid(&self, grid: Grid) -> Result<Grid, GridMismatch> {
        let grid = self.adjust_grid(grid)?;
        if grid.size().is_none() && !self.schedule().keeps_space_empty() {
            return Err(GridMismatch::NeedsBounds);
        }
        if grid.wraps() && self.depends_on_parity() && grid.sides().iter().any(|side| side % 2 == 1) {
            return Err(GridMismatch::NeedsEvenSides);
        }
        Ok(grid)
    }

    /// Gives `grid` the number of dimensions and the minimum size that the rule needs.
    fn adjust_grid(&self, grid: Grid) -> Result<Grid, GridMismatch> {
        let sides = grid.sides();
        match (self.tiling(), grid) {
            (Tiling::Cubic, Grid::Infinite | Grid::Cube { .. }) => Ok(grid),
            (Tiling::Cubic, Grid::Torus(size)) if size.width() == size.height() => {
                Grid::cube(size.width()).ok_or(GridMismatch::NeedsCube)
            }
            (Tiling::Cubic, _) => Err(GridMismatch::NeedsCube),
            (_, Grid::Cube { .. }) => Err(GridMismatch::CubeUnsupported),
            (_, Grid::Twisted(_)) => {
                let is_supported = self.schedule().radii() == [1, 1, 0] && self.lattice() == Lattice::Any;
                if is_supported { Ok(grid) } else { Err(GridMismatch::TwistUnsupported) }
            }
            (Tiling::Line, _) => Ok(grid.with_sides([sides[0], sides[0].min(1)])),
            _ if self.is_larger_than_life() && grid != Grid::Infinite => {
                let [radius_x, radius_y, _] = self.schedule().radii();
                let min_side = 2 * radius_x.max(radius_y) as u64;
                Ok(grid.with_sides(sides.map(|side| side.max(min_side))))
            }
            _ => Ok(grid),
        }
    }

    /// Whether this is a Larger than Life rule, alone or followed by History.
    fn is_larger_than_life(&self) -> bool {
        self.definition.base.as_ref().unwrap_or(&self.definition).family == RuleFamily::LargerThanLife
    }

    /// Returns this rule on `grid`, without checking that the rule can run there.
    pub(crate) fn with_grid_unchecked(self, grid: Grid) -> Self {
        Self { grid, ..self }
    }

    /// The smallest grid that holds a pattern of `size` and `depth`. A 3D grid must be a cube, and a torus must
    /// have even sides if the rule depends on the parity of coordinates.
    pub(crate) fn grid_size_for(&self, size: Size, depth: u64, wraps: bool) -> Option<Size> {
        let sides = match self.tiling() {
            Tiling::Cubic => [size.width().max(size.height()).max(depth); 2],
            _ if wraps && self.depends_on_parity() => {
                [size.width(), size.height()].map(|side| side + side % 2)
            }
            _ => [size.width(), size.height()],
        };
        Size::new(sides[0], sides[1])
    }

    /// The number of states, including state 0. The wall states (2 and above) of a Margolus rule are not counted.
    pub fn states(&self) -> u16 {
        self.definition.states
    }

    /// The number of states that a pattern may use. MCell's rule tables and Margolus rules accept all 256.
    pub(crate) fn state_limit(&self) -> u16 {
        if matches!(self.definition.family, RuleFamily::MCellTable | RuleFamily::Margolus) {
            256
        } else {
            self.states()
        }
    }

    /// The number of states in a random soup: all of them for Cyclic, Neumann binary and User rules, in which
    /// state 0 has no special meaning, and 2 for other rules.
    pub fn soup_states(&self) -> u16 {
        if matches!(self.definition.family, RuleFamily::Cyclic | RuleFamily::NeumannBinary | RuleFamily::User)
        {
            self.states()
        } else {
            2
        }
    }

    /// Whether states 2 and above are the stages of a dying cell, as in Generations rules.
    pub fn decays(&self) -> bool {
        self.states() > 2 && self.schedule().is_birth_and_survival()
    }

    /// The shape of the cells.
    pub fn tiling(&self) -> Tiling {
        self.definition.tiling
    }

    /// The family of the notation that the rule was written in.
    pub fn family_kind(&self) -> RuleFamily {
        self.definition.family
    }

    /// The numbers of live neighbours with which a dead cell is born, in ascending order.
    ///
    /// Returns `Some` for the Life-like, Generations, Larger than Life and 3D rules that are written as plain
    /// neighbour counts. Returns `None` for all others, such as isotropic, MAP, weighted and History rules.
    ///
    /// ```
    /// use life_core::Rule;
    ///
    /// let highlife: Rule = "highlife".parse()?;
    /// assert_eq!(highlife.birth_counts(), Some(vec![3, 6]));
    /// assert_eq!(highlife.survival_counts(), Some(vec![2, 3]));
    /// assert_eq!("B2-a/S12".parse::<Rule>()?.birth_counts(), None);
    /// # Ok::<(), life_core::RuleError>(())
    /// ```
    pub fn birth_counts(&self) -> Option<Vec<u32>> {
        self.definition.counts.as_ref().map(|counts| list_counts(&counts.birth))
    }

    /// The numbers of live neighbours with which a live cell survives, in ascending order.
    ///
    /// The cell itself is never counted, even where the rulestring counts it (`M1` in Larger than Life).
    /// Returns `None` for the same rules as [`Rule::birth_counts`].
    pub fn survival_counts(&self) -> Option<Vec<u32>> {
        self.definition.counts.as_ref().map(|counts| list_counts(&counts.survival))
    }

    /// The number of neighbours, for a rule that [`with_counts`](Self::with_counts) can change: one of plain counts
    /// in B/S or 3D notation.
    pub fn neighbour_count(&self) -> Option<u32> {
        self.definition.neighbours.map(|(count, _)| count)
    }

    /// The rule with these states, neighbours and grid, and other counts for birth and survival.
    pub fn with_counts(&self, birth: &[u32], survival: &[u32]) -> Result<Self, RuleError> {
        let invalid = |why| RuleError::invalid(self.rulestring(), why);
        let (neighbours, suffix) =
            self.definition.neighbours.ok_or_else(|| invalid("it is not a list of counts"))?;
        if birth.iter().chain(survival).any(|&count| count > neighbours) {
            return Err(invalid("a count is greater than the number of neighbours"));
        }
        let [birth, survival] =
            [birth, survival].map(|counts| counts.iter().copied().map(i64::from).collect());
        let counts = BirthSurvival { birth, survival, states: self.states() };
        let text = match self.tiling() {
            Tiling::Cubic => notation::three_d::format_counts(&counts),
            _ => notation::birth_survival::format_counts(
                &counts,
                self.decays().then_some(counts.states.into()),
            ),
        };
        (text + suffix).parse::<Self>()?.with_grid(self.grid)
    }

    /// The coordinates that cells can have along x, y and z, with `None` for an unbounded axis.
    pub fn extent(&self) -> [Option<Range<i64>>; 3] {
        let axes = self.grid.axes();
        [0, 1, 2].map(|axis| if axis < self.tiling().dimensions() { axes[axis].cells() } else { Some(0..1) })
    }

    /// Whether a cell may be in `state`.
    pub fn allows_state(&self, state: u8) -> bool {
        u16::from(state) < self.state_limit()
    }

    /// Whether a pattern evolves differently after some moves by an odd number of cells.
    pub fn depends_on_parity(&self) -> bool {
        self.lattice() != Lattice::Any
    }

    /// The nearest move to `offset` that keeps a pattern in its dimensions and leaves its evolution as it is.
    pub fn nearest_move(&self, offset: Point) -> Point {
        let Point { x, y, .. } = offset;
        match (self.tiling(), self.lattice()) {
            (Tiling::Cubic, _) => offset,
            (Tiling::Line, _) => Point::new(x, 0),
            (_, Lattice::Any) => Point::new(x, y),
            (_, Lattice::EvenSum) => Point::new(x.saturating_sub((x ^ y) & 1), y),
            (_, Lattice::Even) => Point::new(x / 2 * 2, y / 2 * 2),
        }
    }

    /// How random soups behave under this rule, if that is known.
    pub fn character(&self) -> Option<Character> {
        names::character(&self.definition.rulestring)
    }

    /// Whether this is Conway's Life, on any grid.
    pub fn is_life(&self) -> bool {
        self.rulestring() == "B3/S23"
    }

    /// For a History or Super rule, the two-state rule that its live cells follow, on the same grid.
    pub(crate) fn base_rule(&self) -> Option<Self> {
        Some(Self { definition: self.definition.base.clone()?, grid: self.grid })
    }

    /// The RGB colour of each state, indexed by state, if the rule defines colours.
    pub fn colours(&self) -> Option<&[[u8; 3]]> {
        self.definition.colours.as_deref()
    }

    /// The lines of the rule's `.rule` file, without comments. Empty if the rule did not come from a file.
    pub(crate) fn file(&self) -> &[String] {
        self.definition.file.as_deref().unwrap_or_default()
    }

    /// The canonical rulestring, without the grid suffix.
    pub fn rulestring(&self) -> &str {
        &self.definition.rulestring
    }

    /// The transitions that an engine applies.
    pub(crate) fn schedule(&self) -> &TransitionSchedule {
        &self.definition.schedule
    }

    /// The translations that do not change how a pattern evolves.
    pub(crate) fn lattice(&self) -> Lattice {
        match self.tiling() {
            Tiling::Triangular => Lattice::EvenSum,
            Tiling::Pentagonal => Lattice::Even,
            _ if self.definition.family == RuleFamily::Margolus => Lattice::Even,
            _ => Lattice::Any,
        }
    }
}

fn list_counts(counts: &CountSet) -> Vec<u32> {
    counts.members().filter_map(|count| count.try_into().ok()).collect()
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| Rule::unbounded(notation::life()));
        LIFE.clone()
    }
}

impl PartialEq for Rule {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
            && (Arc::ptr_eq(&self.definition, &other.definition)
                || (self.rulestring(), self.file()) == (other.rulestring(), other.file()))
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.rulestring(), self.grid).hash(hasher);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rulestring())?;
        self.grid.write_suffix(f)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

#[cfg(test)]
mod tests;
