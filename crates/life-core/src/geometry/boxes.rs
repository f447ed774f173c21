//! Boxes of cells. Unlike a [`Rect`], they may be empty or extend past the coordinate limit.
//!
//! The engines and the readers loop over one axis at a time, so they take a box as an array of ranges.

use std::array::from_fn;
use std::ops::Range;

use super::{Point, Rect};

/// The columns and the rows of a rectangle.
pub(crate) type Box2 = [Range<i64>; 2];

/// The columns, the rows and the layers of a box.
pub(crate) type Box3 = [Range<i64>; 3];

/// The smallest box that contains both `a` and `b`.
#[inline]
pub(crate) fn union<const N: usize>(a: [Range<i64>; N], b: [Range<i64>; N]) -> [Range<i64>; N] {
    from_fn(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
}

/// A box of cells in up to three dimensions. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cuboid {
    /// The least x, y and z.
    pub start: [i64; 3],
    /// One more than the greatest x, y and z.
    pub end: [i64; 3],
}

impl Cuboid {
    /// The box with this width, height and depth whose first cell is the origin.
    pub const fn at_origin(sides: [i64; 3]) -> Self {
        Self { start: [0; 3], end: sides }
    }

    /// The smallest box that holds the positions, or `None` if there are none.
    pub fn around(positions: impl IntoIterator<Item = [i64; 3]>) -> Option<Self> {
        positions.into_iter().map(|start| Self { start, end: start.map(|own| own + 1) }).reduce(Self::union)
    }

    /// The range of x, of y and of z.
    #[inline]
    pub fn ranges(self) -> [Range<i64>; 3] {
        from_fn(|axis| self.start[axis]..self.end[axis])
    }

    /// The columns and rows, unless there are none or they pass the coordinate limit.
    pub fn rect(self) -> Option<Rect> {
        Rect::spanning(Point::new(self.start[0], self.start[1]), Point::new(self.end[0] - 1, self.end[1] - 1))
    }

    /// The width, height and depth.
    pub fn sides(self) -> [i64; 3] {
        from_fn(|axis| (self.end[axis] - self.start[axis]).max(0))
    }

    /// The greatest of the width, height and depth.
    pub fn longest_side(self) -> i64 {
        self.sides().into_iter().fold(0, i64::max)
    }

    /// The number of cells, or `i64::MAX` if there are more.
    pub fn volume(self) -> i64 {
        self.sides().into_iter().fold(1, i64::saturating_mul)
    }

    /// Whether the cell at `position` is in the box.
    #[inline]
    pub fn contains(self, position: [i64; 3]) -> bool {
        self.ranges().iter().zip(&position).all(|(range, coordinate)| range.contains(coordinate))
    }

    /// The smallest box that contains both `self` and `other`.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        union(self.ranges(), other.ranges()).into()
    }

    /// The cells that are in both `self` and `other`.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        from_fn(|axis| self.start[axis].max(other.start[axis])..self.end[axis].min(other.end[axis])).into()
    }

    /// This box with a border of the given thickness along each axis.
    #[must_use]
    pub fn widened(self, border: [i64; 3]) -> Self {
        from_fn(|axis| self.start[axis] - border[axis]..self.end[axis] + border[axis]).into()
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = [i64; 3]> + Clone {
        let Self { start, end } = self;
        (start[2]..end[2]).flat_map(move |z| {
            (start[1]..end[1]).flat_map(move |y| (start[0]..end[0]).map(move |x| [x, y, z]))
        })
    }
}

impl From<Box3> for Cuboid {
    #[inline]
    fn from([x, y, z]: Box3) -> Self {
        Self { start: [x.start, y.start, z.start], end: [x.end, y.end, z.end] }
    }
}
