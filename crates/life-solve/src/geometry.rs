//! Positions and boxes, with the axes numbered so that code can loop over them.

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

/// A box of cells, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cuboid {
    pub(crate) start: Position,
    pub(crate) end: Position,
}

impl Cuboid {
    pub(crate) fn at_origin(sides: Position) -> Self {
        Self { start: [0; 3], end: sides }
    }

    /// The smallest box that holds the positions, or `None` if there are none.
    pub(crate) fn around(positions: impl IntoIterator<Item = Position>) -> Option<Self> {
        let cells = positions.into_iter().map(|start| Self { start, end: add(start, [1; 3]) });
        cells.reduce(|a, b| Self {
            start: AXES.map(|axis| a.start[axis].min(b.start[axis])),
            end: AXES.map(|axis| a.end[axis].max(b.end[axis])),
        })
    }

    pub(crate) fn sides(self) -> Position {
        AXES.map(|axis| (self.end[axis] - self.start[axis]).max(0))
    }

    /// The number of cells, or `i64::MAX` if there are more.
    pub(crate) fn volume(self) -> i64 {
        self.sides().into_iter().fold(1, i64::saturating_mul)
    }

    pub(crate) fn contains(self, position: Position) -> bool {
        AXES.into_iter().all(|axis| (self.start[axis]..self.end[axis]).contains(&position[axis]))
    }

    /// This box with a border of the given thickness along each axis.
    pub(crate) fn widened(self, border: Position) -> Self {
        Self { start: add(self.start, scale(border, -1)), end: add(self.end, border) }
    }

    /// Every position, in reading order.
    pub(crate) fn positions(self) -> impl Iterator<Item = Position> + Clone {
        let Self { start, end } = self;
        (start[2]..end[2]).flat_map(move |z| {
            (start[1]..end[1]).flat_map(move |y| (start[0]..end[0]).map(move |x| [x, y, z]))
        })
    }
}
