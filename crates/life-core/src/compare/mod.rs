//! Compares patterns by their cells, and checks that the records of a run follow from one another.
//!
//! Lists of cells are compared a word at a time, and quadtrees a node at a time, so no pattern is expanded.
//!
//! ```
//! use life_core::compare::{Ignore, compare};
//!
//! let (row, column) = ("3o!".parse()?, "o$o$o!".parse()?);
//! let difference = compare(&row, &column, Ignore::default())?.unwrap();
//! assert_eq!(difference.count(), 4_u8.into());
//! assert!(compare(&row, &column, Ignore { position: true, orientation: true })?.is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod difference;
mod run;

pub use difference::{Difference, Excerpt};
use num_bigint::BigInt;
pub use run::{RunChecker, RunError, Verdict};

use crate::cells::Cells;
use crate::edit::{Axis, Edit, EditError, Isometry, floor_to_lattice, translate};
use crate::pattern::{CellStorage, Pattern};
use crate::rule::{Grid, Rule, Tiling};

/// What does not count as a difference. By default, the same cells must be in the same places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ignore {
    /// A move, which on a torus may wrap around. Where the parity of the cells matters, the move must keep it.
    pub position: bool,
    /// A rotation or reflection of the tiling, about the origin or the middle of a bounded grid.
    pub orientation: bool,
}

/// How `found` differs from `expected`, or `None` if they have the same cells in the same states.
///
/// Rules, generations and names are not compared. The rule of `expected` gives the tiling and the grid, unless it is
/// Life on the infinite plane, which is what a file with no rule is read as. Fails only if a pattern is too large to be
/// moved or turned.
pub fn compare(expected: &Pattern, found: &Pattern, ignore: Ignore) -> Result<Option<Difference>, EditError> {
    if expected.storage == found.storage {
        return Ok(None);
    }
    let names_no_rule = expected.rule == Rule::default();
    let rule =
        if names_no_rule || found.rule.tiling() == Tiling::Cubic { &found.rule } else { &expected.rule };
    let aligner = Aligner::new(&expected.storage, rule, ignore);
    if expected.population() == found.population() && aligner.matches(&found.storage)? {
        return Ok(None);
    }
    let (aligned, wrong) = aligner.closest(&found.storage)?;
    let found = Pattern { storage: aligned, ..found.clone() };
    Ok(Some(Difference::new(expected.clone(), found, wrong, rule.clone())))
}

/// Moves and turns cells onto the expected ones, in each way that is to be ignored.
struct Aligner<'a> {
    expected: &'a CellStorage,
    /// The rule on the infinite grid, where any move is possible.
    rule: Rule,
    grid: Grid,
    may_move: bool,
    /// The first is the identity.
    orientations: Vec<Isometry>,
}

impl<'a> Aligner<'a> {
    fn new(expected: &'a CellStorage, rule: &Rule, ignore: Ignore) -> Self {
        let unbounded = rule.clone().with_grid_unchecked(Grid::Infinite);
        let mut orientations = Isometry::all(rule);
        if rule.tiling() == Tiling::Triangular {
            // Triangles turn about a corner, and this mirror line runs through the middle of the cell at the origin.
            orientations.extend(Isometry::new(&Edit::Flip(Axis::X), rule));
        }
        if !ignore.orientation {
            orientations.truncate(1);
        } else if ignore.position && rule.grid() != Grid::Infinite {
            // The cells can turn in ways that their grid cannot.
            orientations.extend(Isometry::all(&unbounded));
        }
        Self { expected, rule: unbounded, grid: rule.grid(), may_move: ignore.position, orientations }
    }

    fn matches(&self, found: &CellStorage) -> Result<bool, EditError> {
        for orientation in &self.orientations {
            let turned = orientation.apply_to(found.clone())?;
            if self.may_move && self.matches_across_edges(&turned)
                || self.align(turned, [0; 3])? == *self.expected
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The image of `found` that has the fewest wrong cells, of those that share a corner of their bounding box with
    /// the expected cells. Also gives those wrong cells.
    fn closest(&self, found: &CellStorage) -> Result<(CellStorage, CellStorage), EditError> {
        const CORNERS: [[usize; 3]; 4] = [[0, 0, 0], [1, 1, 1], [1, 0, 0], [0, 1, 1]];
        let mut best = (found.clone(), self.expected.xor(found)?);
        // On some tilings a quadtree would have to be expanded to be turned.
        let orientations = if found.as_list().is_some() { self.orientations.len() } else { 1 };
        for orientation in &self.orientations[..orientations] {
            let turned = orientation.apply_to(found.clone())?;
            for &corner in &CORNERS[..if self.may_move { CORNERS.len() } else { 1 }] {
                let aligned = self.align(turned.clone(), corner)?;
                let wrong = self.expected.xor(&aligned)?;
                if wrong.population() < best.1.population() {
                    best = (aligned, wrong);
                }
            }
        }
        Ok(best)
    }

    /// If moves are ignored, puts one corner of the bounding box on that of the expected cells. Along each axis,
    /// `corner` is 0 for the first cell and 1 for the last.
    fn align(&self, cells: CellStorage, corner: [usize; 3]) -> Result<CellStorage, EditError> {
        let Some((from, to)) = corners(&cells).zip(corners(self.expected)).filter(|_| self.may_move) else {
            return Ok(cells);
        };
        let offset = [0, 1, 2].map(|axis| &to[corner[axis]][axis] - &from[corner[axis]][axis]);
        translate(cells, &floor_to_lattice(offset, &self.rule), &self.rule)
    }

    /// Whether some move around a torus takes the expected cells to `found`, which has as many.
    fn matches_across_edges(&self, found: &CellStorage) -> bool {
        let is_on_torus = |cells: &&Cells| self.grid.wraps() && self.grid.contains_all(cells);
        let [Some(expected), Some(found)] =
            [self.expected, found].map(|own| own.as_list().filter(is_on_torus))
        else {
            return false;
        };
        let Some(first) = expected.points().next() else { return false };
        let state_at =
            |cells: &Cells, point| self.grid.locate(point).map_or(0, |point| cells.state_at(point));
        // On a crowded torus, the cell of `found` that ruled out one move rules out most others at once.
        let mut last_miss = first;
        let mut shifts = found.points().map(|point| point.minus(first));
        shifts.any(|shift| {
            if !self.rule.lattice().allows(shift)
                || state_at(expected, last_miss.minus(shift)) != state_at(found, last_miss)
            {
                return false;
            }
            let miss = expected.states().find(|&(point, state)| state_at(found, point.plus(shift)) != state);
            miss.inspect(|(point, _)| last_miss = point.plus(shift)).is_none()
        })
    }
}

/// The least and the greatest coordinates of the live cells.
fn corners(cells: &CellStorage) -> Option<[[BigInt; 3]; 2]> {
    let bounds = cells.bounds()?;
    let (front, back) = cells.as_list().and_then(Cells::layers).unwrap_or(0..=0).into_inner();
    let [right, bottom] = bounds.bottom_right();
    Some([[bounds.x().clone(), bounds.y().clone(), front.into()], [right, bottom, back.into()]])
}

#[cfg(test)]
mod tests;
