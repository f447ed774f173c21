//! Moves, rotates, reflects, crops and merges patterns.
//!
//! By default, an edit is refused if the pattern would evolve differently afterwards.

mod merge;
mod transform;
mod translate;

pub use merge::Merger;
use num_bigint::BigInt;
use thiserror::Error;
pub(crate) use transform::Isometry;
pub(crate) use translate::{floor_to_lattice, translate};

use crate::cells::Cells;
use crate::geometry::BigRect;
use crate::limits::LimitError;
use crate::pattern::{CellStorage, Pattern};
use crate::rule::{Grid, Rule};
use crate::text::excerpt;

/// A change to the cells of a pattern.
///
/// ```
/// use life_core::{Axis, Edit, Pattern};
///
/// let row: Pattern = "3o!".parse()?;
/// let column = row.edited(&Edit::Turn(Axis::Z, 90))?.edited(&Edit::Move([5, 0, 0].map(Into::into)))?;
/// assert_eq!(column, "#CXRLE Pos=5,0\no$o$o!".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Translates by this many cells along x, y and z.
    Move([BigInt; 3]),
    /// Rotates by this many degrees about an axis through the origin, or through the centre of a bounded grid.
    /// A 2D pattern rotates only about z, and a positive angle is clockwise on the screen. A quarter turn
    /// turns a bounded grid too, so its width and height change places.
    Turn(Axis, i64),
    /// Reverses an axis as it appears on the screen, about the origin or the centre of a bounded grid.
    Flip(Axis),
    /// Reflects in the diagonal from top left to bottom right, or in the tiling's nearest mirror line.
    Transpose,
    /// Keeps only the cells within a rectangle, in every layer.
    Crop(BigRect),
}

/// An axis of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// To the right.
    X,
    /// Downward.
    Y,
    /// Away from the viewer.
    Z,
}

/// An edit was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum EditError {
    /// The tiling or the grid does not allow the edit, or the patterns cannot be merged. The text says why.
    #[error("{0}")]
    Impossible(String),
    /// The edited pattern would evolve differently. The text says why.
    #[error("{0}")]
    ChangesMeaning(String),
    /// The result is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

fn impossible<T>(why: impl Into<String>) -> Result<T, EditError> {
    Err(EditError::Impossible(why.into()))
}

impl Pattern {
    /// Applies `edit`. Fails with [`EditError::ChangesMeaning`] if the result would not evolve like the original, as
    /// when a pattern of an anisotropic rule is rotated.
    pub fn edited(self, edit: &Edit) -> Result<Self, EditError> {
        self.apply_edit(edit, true)
    }

    /// Applies `edit` even if the result evolves differently, so it never returns [`EditError::ChangesMeaning`].
    pub fn force_edit(self, edit: &Edit) -> Result<Self, EditError> {
        self.apply_edit(edit, false)
    }

    fn apply_edit(mut self, edit: &Edit, must_keep_behaviour: bool) -> Result<Self, EditError> {
        let storage = match edit {
            Edit::Move(offset) => {
                translate::check_axes(offset, self.rule.tiling())?;
                if must_keep_behaviour {
                    translate::check_behaviour(offset, &self.rule)?;
                }
                translate(self.storage, offset, &self.rule)?
            }
            Edit::Crop(rect) => crop(self.storage, rect)?,
            Edit::Turn(..) | Edit::Flip(_) | Edit::Transpose => {
                let isometry = Isometry::new(edit, &self.rule)?;
                if must_keep_behaviour && !isometry.is_symmetry_of(&self.rule) {
                    return Err(EditError::ChangesMeaning(format!(
                        "{} does not have that symmetry, so the pattern would evolve differently",
                        excerpt(&self.rule.to_string())
                    )));
                }
                self.rule = self.rule.with_grid_unchecked(isometry.grid);
                isometry.apply_to(self.storage)?
            }
        };
        Ok(Self { storage, ..self })
    }
}

impl Cells {
    /// Like [`Pattern::force_edit`] under `rule`, but as if its grid were infinite, so that only the cells turn.
    pub fn force_edit(self, edit: &Edit, rule: &Rule) -> Result<Self, EditError> {
        let rule = rule.clone().with_grid_unchecked(Grid::Infinite);
        let storage = CellStorage::List(self);
        let piece = Pattern { storage, rule, generation: 0_u8.into(), metadata: Default::default() };
        Ok(piece.force_edit(edit)?.cells()?.clone())
    }
}

pub(crate) fn crop(storage: CellStorage, rect: &BigRect) -> Result<CellStorage, LimitError> {
    let cells = match storage {
        CellStorage::List(cells) => cells,
        CellStorage::Quadtree(tree) => return CellStorage::from_quadtree(tree.cropped(rect)?),
    };
    let [right, bottom] = rect.bottom_right();
    let columns = clamp_coordinate(rect.x())..clamp_coordinate(&right) + 1;
    let rows = clamp_coordinate(rect.y())..clamp_coordinate(&bottom) + 1;
    let [_, _, layers] = cells.bounds_3d().unwrap_or_default();
    cells.cropped(&[columns, rows, layers]).map(CellStorage::List)
}

/// Clamps to a range that extends past the coordinate limit, but in which a subtraction cannot overflow.
fn clamp_coordinate(coordinate: &BigInt) -> i64 {
    let min = BigInt::from(i64::MIN / 4);
    let max = BigInt::from(i64::MAX / 4);
    i64::try_from(coordinate.clamp(&min, &max)).unwrap_or(0)
}

#[cfg(test)]
mod tests;
