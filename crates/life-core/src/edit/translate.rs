//! Moves a pattern without rotating it.

use num_bigint::BigInt;

use super::{EditError, impossible};
use crate::cells::Cells;
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::pattern::CellStorage;
use crate::rule::{Grid, Lattice, Rule, Tiling};

/// A list of cells is moved by less than this along each axis, so that no coordinate overflows an `i64`.
const MAX_LIST_OFFSET: u64 = 1 << 61;

/// Which of x, y and z the move changes.
fn moving_axes(offset: &[BigInt; 3]) -> [bool; 3] {
    offset.each_ref().map(|distance| *distance != BigInt::ZERO)
}

/// Refuses a move along an axis that the tiling does not have.
pub(super) fn check_axes(offset: &[BigInt; 3], tiling: Tiling) -> Result<(), EditError> {
    let [_, moves_y, moves_z] = moving_axes(offset);
    match tiling {
        Tiling::Cubic => Ok(()),
        Tiling::Line if moves_y || moves_z => impossible("a 1D pattern moves only along x"),
        _ if moves_z => impossible("a flat pattern does not move along z"),
        _ => Ok(()),
    }
}

/// Refuses a move after which the pattern would evolve differently.
pub(super) fn check_behaviour(offset: &[BigInt; 3], rule: &Rule) -> Result<(), EditError> {
    let parities = Point::new(offset[0].bit(0).into(), offset[1].bit(0).into());
    if !rule.lattice().allows(parities) {
        let must_be_even = if rule.lattice() == Lattice::EvenSum { "x + y" } else { "both x and y" };
        return Err(EditError::ChangesMeaning(format!(
            "the cells of this rule alternate, so a move must be even in {must_be_even}"
        )));
    }
    let [moves_x, moves_y, _] = moving_axes(offset);
    if rule.grid().twist().is_some_and(|twisted| !twisted.allows_translation([moves_x, moves_y])) {
        return Err(EditError::ChangesMeaning(
            "on this grid what a pattern does depends on where it meets the twisted edges".into(),
        ));
    }
    Ok(())
}

/// The move that keeps the parity of the cells under `rule`, and is `offset` or else one cell left of it or above.
pub(crate) fn floor_to_lattice([x, y, z]: [BigInt; 3], rule: &Rule) -> [BigInt; 3] {
    let parities = Point::new(x.bit(0).into(), y.bit(0).into());
    let correction = rule.lattice().floor(parities).minus(parities);
    [x + correction.x, y + correction.y, z]
}

/// Moves the cells by `offset`. On the infinite plane, a list that would pass the coordinate limit becomes a quadtree.
pub(crate) fn translate(
    storage: CellStorage,
    offset: &[BigInt; 3],
    rule: &Rule,
) -> Result<CellStorage, EditError> {
    let grid = rule.grid();
    let moved_list = match (storage.as_list(), list_offset(offset, grid)) {
        (Some(cells), Some(offset)) => translate_list(cells, offset, grid),
        _ => Err(LimitError::Coordinate),
    };
    match moved_list {
        Ok(cells) if grid.contains_all(&cells) => Ok(CellStorage::List(cells)),
        Err(_) if grid == Grid::Infinite && rule.tiling() != Tiling::Cubic => {
            let tree = storage.to_quadtree()?.moved(&[offset[0].clone(), offset[1].clone()])?;
            Ok(CellStorage::from_quadtree(tree)?)
        }
        Err(error) if grid.size().is_none() => Err(error.into()),
        _ => impossible("that would move cells off the grid; crop them first, or use an infinite grid"),
    }
}

/// `offset` reduced modulo each side of a torus, or `None` if it is too large for a list of cells.
fn list_offset(offset: &[BigInt; 3], grid: Grid) -> Option<Point> {
    let mut reduced = [0_i64; 3];
    for (index, axis) in grid.axes().into_iter().enumerate() {
        let wraps = grid.wraps() && axis.length > 0;
        let distance = if wraps { &offset[index] % axis.length } else { offset[index].clone() };
        reduced[index] = distance.try_into().ok()?;
    }
    reduced.iter().all(|distance| distance.unsigned_abs() < MAX_LIST_OFFSET).then_some(reduced.into())
}

fn translate_list(cells: &Cells, offset: Point, grid: Grid) -> Result<Cells, LimitError> {
    if !grid.wraps() {
        return cells.clone().moved(Point::default(), offset);
    }
    let wrapped = |point: Point| grid.locate(point.plus(offset)).unwrap_or(point);
    Cells::from_states(cells.states().map(|(point, state)| (wrapped(point), state)))
}
