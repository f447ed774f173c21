//! Positions, with the axes numbered so that code can loop over them.

use std::array;

/// The x, y and z of a cell, or of an offset.
pub(crate) type Position = [i64; 3];

pub(crate) const AXES: [usize; 3] = [0, 1, 2];

pub(crate) fn add(a: Position, b: Position) -> Position {
    array::from_fn(|axis| a[axis] + b[axis])
}

pub(crate) fn scale(offset: Position, factor: i64) -> Position {
    offset.map(|distance| distance * factor)
}

/// An offset of `distance` along one axis.
pub(crate) fn along(axis: usize, distance: i64) -> Position {
    array::from_fn(|own| if own == axis { distance } else { 0 })
}
