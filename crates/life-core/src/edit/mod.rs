//! Moves, turns, crops and joins patterns, and refuses what would change what they do.

mod merge;
mod transform;

pub use merge::Merger;
use num_bigint::BigInt;
use thiserror::Error;
use transform::Transform;

use crate::cells::Cells;
use crate::geometry::{BigRect, Point};
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::{Grid, Lattice, Rule, Tiling};
use crate::storage::CellStorage;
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
#[non_exhaustive]
pub enum Edit {
    /// By so many cells along x, y and z.
    Move([BigInt; 3]),
    /// By so many degrees about an axis through the origin, or through the middle of a bounded grid. About z, the
    /// only one for a flat pattern, that is clockwise as it is drawn.
    Turn(Axis, i64),
    /// Reverses an axis as it is drawn, about the same point.
    Flip(Axis),
    /// Mirrors in the diagonal that runs down to the right, or as near to it as the tiling has one.
    Transpose,
    /// Keeps only the cells within a rectangle, in every layer.
    Crop(BigRect),
}

/// An axis of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[non_exhaustive]
pub enum EditError {
    /// The tiling or the grid has no such move. The text says why.
    #[error("{0}")]
    Impossible(String),
    /// The pattern would no longer do what it did. The text says why.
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
    /// The pattern after an edit, if it then does what it did, moved or turned alike.
    pub fn edited(self, edit: &Edit) -> Result<Self, EditError> {
        self.edit(edit, true)
    }

    /// The same without [`EditError::ChangesMeaning`].
    pub fn force_edit(self, edit: &Edit) -> Result<Self, EditError> {
        self.edit(edit, false)
    }

    fn edit(self, edit: &Edit, keeps_meaning: bool) -> Result<Self, EditError> {
        let body = match edit {
            Edit::Move(by) => moved(self.storage, &self.rule, by, keeps_meaning)?,
            Edit::Crop(to) => cropped(self.storage, to)?,
            _ => {
                let transform = Transform::of(edit, &self.rule)?;
                if keeps_meaning && !transform.keeps(&self.rule) {
                    let why = format!(
                        "{} does not treat all those directions alike, so the pattern would do something else",
                        excerpt(&self.rule.to_string())
                    );
                    return Err(EditError::ChangesMeaning(why));
                }
                transform.apply_to(self.storage)?
            }
        };
        Ok(Self { storage: body, ..self })
    }
}

fn cropped(body: CellStorage, to: &BigRect) -> Result<CellStorage, LimitError> {
    let CellStorage::List(cells) = &body else {
        return CellStorage::from_quadtree(body.to_quadtree()?.cropped(to)?);
    };
    let ([right, bottom], layers) = (to.bottom_right(), cells.bounds_3d().unwrap_or_default()[2].clone());
    let near = |place: &BigInt| {
        i64::try_from(place.clamp(&(i64::MIN / 4).into(), &(i64::MAX / 4).into())).unwrap_or(0)
    };
    cells
        .cropped(&[near(to.x())..near(&right) + 1, near(to.y())..near(&bottom) + 1, layers])
        .map(CellStorage::List)
}

fn moved(
    body: CellStorage,
    rule: &Rule,
    by: &[BigInt; 3],
    keeps_meaning: bool,
) -> Result<CellStorage, EditError> {
    let [x, y, z] = by.each_ref().map(|cells| *cells != BigInt::ZERO);
    match rule.tiling() {
        Tiling::Line if y || z => return impossible("a 1D pattern moves only along x"),
        tiling if z && tiling != Tiling::Cubic => return impossible("a flat pattern does not move along z"),
        _ => {}
    }
    if keeps_meaning && !rule.lattice().allows(Point::new(by[0].bit(0).into(), by[1].bit(0).into())) {
        let what = if rule.lattice() == Lattice::EvenSum { "x + y" } else { "both x and y" };
        return Err(EditError::ChangesMeaning(format!(
            "the cells of this rule alternate, so a move must be even in {what}"
        )));
    }
    if keeps_meaning && rule.grid().twist().is_some_and(|twist| !twist.allows_move([x, y])) {
        return Err(EditError::ChangesMeaning(
            "on this grid what a pattern does depends on where it meets the twisted edges".into(),
        ));
    }
    let (grid, spans) = (rule.grid(), rule.grid().axes());
    let within_turn = |axis: usize| {
        if grid.wraps() && spans[axis].length > 0 { &by[axis] % spans[axis].length } else { by[axis].clone() }
    };
    let shift = [0, 1, 2]
        .map(|axis| i64::try_from(within_turn(axis)).ok().filter(|cells| cells.unsigned_abs() < 1 << 61));
    let listed = match (&body, shift) {
        (CellStorage::List(cells), [Some(x), Some(y), Some(z)]) if grid.wraps() => {
            let wrapped = |point: Point| grid.locate(point.plus(Point::new_3d(x, y, z))).unwrap_or(point);
            Cells::from_states(cells.states().map(|(point, state)| (wrapped(point), state)))
        }
        (CellStorage::List(cells), [Some(x), Some(y), Some(z)]) => {
            cells.clone().moved(Point::default(), Point::new_3d(x, y, z))
        }
        _ => Err(LimitError::Coordinate),
    };
    match listed {
        Ok(cells) if grid.holds(&cells) => Ok(CellStorage::List(cells)),
        Err(_) if grid == Grid::Infinite && rule.tiling() != Tiling::Cubic => {
            Ok(CellStorage::from_quadtree(body.to_quadtree()?.moved(&[by[0].clone(), by[1].clone()])?)?)
        }
        Err(error) if grid.size().is_none() => Err(error.into()),
        _ => impossible(
            "that would move cells off the grid; --crop removes them first, and --grid infinite makes room",
        ),
    }
}

#[cfg(test)]
mod tests;
