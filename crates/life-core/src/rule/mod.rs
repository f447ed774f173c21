//! Rules: many notations, few transitions.
//!
//! A [`notation`] is a way to write a rule, with a parser and a printer in a file of its own. Each
//! lowers to a [`transition`], which is all that an engine sees. So `23/3`, `R1,C0,S2-3,B3` and `Life`
//! run the same code, and a new notation needs no engine code.

mod custom_neighbourhood;
mod definition;
mod error;
mod explain;
mod family;
mod file;
mod grid;
mod grid_spec;
mod listing;
mod mcell;
mod names;
mod notation;
mod spec;
mod tiling;
pub(crate) mod transition;
mod twisted_grid;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

pub use custom_neighbourhood::CustomNeighbourhood;
use definition::Definition;
pub use error::RuleError;
use family::Family;
pub(crate) use file::RuleFolders;
pub use grid::Grid;
pub(crate) use grid::{Boundary, GridAxis};
pub use grid_spec::GridSpec;
pub use listing::{NamedRule, named_rules};
pub use names::Character;
pub use spec::RuleSpec;
pub(crate) use spec::{is_name, split_suffix};
pub(crate) use tiling::Lattice;
pub use tiling::Tiling;
use transition::TransitionSchedule;
pub use twisted_grid::TwistedGrid;

use crate::geometry::Size;

/// How cells change, and the grid that they live on. The default is Conway's Life, unbounded.
///
/// It parses from any spelling or name and prints in its canonical spelling, which is Golly's if Golly has one.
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

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The same rule on another grid, if it can run there.
    ///
    /// The grid is made to suit the rule where that has one meaning: a row for a 1D rule, a cube for a 3D one
    /// and, as in Golly, at least twice the range of a Larger than Life rule.
    pub fn with_grid(self, grid: Grid) -> Result<Self, RuleError> {
        let suited = self.suit(grid).map_err(|why| RuleError::unfit(&self.definition.rulestring, why))?;
        Ok(Self { grid: suited, ..self })
    }

    fn suit(&self, grid: Grid) -> Result<Grid, &'static str> {
        let mut sides = grid.sides();
        let grid = match (self.tiling(), grid) {
            (Tiling::Cubic, Grid::Infinite | Grid::Cube { .. }) => grid,
            (Tiling::Cubic, Grid::Torus(size)) if size.width() == size.height() => {
                Grid::cube(size.width()).ok_or(CUBES)?
            }
            (Tiling::Cubic, _) => return Err(CUBES),
            (_, Grid::Cube { .. }) => return Err("a cube is for 3D rules, such as 3D4555"),
            (_, Grid::Twisted(_))
                if self.schedule().radii() == [1, 1, 0] && self.lattice() == Lattice::Any =>
            {
                grid
            }
            (_, Grid::Twisted(_)) => {
                return Err("shifted and twisted edges are for rules of range 1 on squares or hexagons");
            }
            (Tiling::Line, _) => grid.with_sides([sides[0], sides[0].min(1)]),
            _ if self.definition.family == Family::Larger && grid != Grid::Infinite => {
                let [x, y, _] = self.schedule().radii();
                sides = sides.map(|side| side.max(2 * x.max(y) as u64));
                grid.with_sides(sides)
            }
            _ => grid,
        };
        if grid.size().is_none() && !self.schedule().keeps_space_empty() {
            return Err("it would fill the infinite plane; give it edges, as with --grid torus:100x100");
        }
        if grid.wraps() && self.lattice() != Lattice::Any && grid.sides().iter().any(|side| side % 2 == 1) {
            return Err("its cells alternate, so the sides of its torus must be even");
        }
        Ok(grid)
    }

    /// The same rule on a grid that it may not be able to run on.
    pub(crate) fn with_grid_unchecked(self, grid: Grid) -> Self {
        Self { grid, ..self }
    }

    /// The size of a grid for a pattern of this size, which may have to be a little larger.
    pub(crate) fn grid_size_for(&self, size: Size, depth: u64, wraps: bool) -> Option<Size> {
        let sides = match self.tiling() {
            Tiling::Cubic => [size.width().max(size.height()).max(depth); 2],
            _ if wraps && self.lattice() != Lattice::Any => {
                [size.width(), size.height()].map(|side| side + side % 2)
            }
            _ => [size.width(), size.height()],
        };
        Size::new(sides[0], sides[1])
    }

    /// The number of states, state 0 included. The walls of a Margolus rule are not among them.
    pub fn states(&self) -> u16 {
        self.definition.states
    }

    /// The number of states that a pattern may hold.
    pub(crate) fn state_limit(&self) -> u16 {
        if matches!(self.definition.family, Family::Table | Family::Margolus) { 256 } else { self.states() }
    }

    /// The number of states in a soup: all of them where no state is more dead than another, and otherwise 2.
    pub fn soup_states(&self) -> u16 {
        if matches!(self.definition.family, Family::Cyclic | Family::Neumann | Family::User) {
            self.states()
        } else {
            2
        }
    }

    /// Whether the states past 1 are the ages of a dying cell.
    pub fn decays(&self) -> bool {
        self.states() > 2 && self.schedule().is_birth_and_survival()
    }

    /// The shape of the cells.
    pub fn tiling(&self) -> Tiling {
        self.definition.tiling
    }

    /// The name of the rule's family.
    pub fn family(&self) -> &'static str {
        self.definition.family.name()
    }

    /// What is known to become of a random start under this rule.
    pub fn character(&self) -> Option<Character> {
        names::character(&self.definition.rulestring)
    }

    /// Whether this is Conway's Life, on any grid.
    pub fn is_life(&self) -> bool {
        self.rulestring() == "B3/S23"
    }

    /// The red, green and blue of each state from 0, if the rule comes with colours.
    pub fn colours(&self) -> Option<&[[u8; 3]]> {
        self.definition.colours.as_deref()
    }

    /// The lines of the `.rule` file that defines it, if it has one.
    pub(crate) fn file(&self) -> &[String] {
        self.definition.file.as_deref().unwrap_or_default()
    }

    /// The rule without its grid.
    pub(crate) fn rulestring(&self) -> &str {
        &self.definition.rulestring
    }

    pub(crate) fn schedule(&self) -> &TransitionSchedule {
        &self.definition.schedule
    }

    pub(crate) fn lattice(&self) -> Lattice {
        match self.tiling() {
            Tiling::Triangular => Lattice::EvenSum,
            Tiling::Pentagonal => Lattice::Even,
            _ if self.definition.family == Family::Margolus => Lattice::Even,
            _ => Lattice::Any,
        }
    }
}

const CUBES: &str =
    "3D rules run in infinite space or on a cube, as with --grid torus:30x30x30, of up to 10^9 cells a side";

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
