//! The shapes of cells. Every tiling is stored as a square array: only the neighbours and the drawing differ.

use super::transition::{Neighbourhood, Offset};
use crate::geometry::Point;

/// The shape of a rule's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tiling {
    /// Squares.
    #[default]
    Square,
    /// Hexagons. Each row lies half a cell to the left of the one above.
    Hexagonal,
    /// Triangles, which point down where x + y is even and up where it is odd.
    Triangular,
    /// The pentagons of the Cairo tiling, which come in four turns by the parities of x and y.
    Pentagonal,
    /// One row of cells, at y = 0.
    Line,
    /// Cubes, in three dimensions.
    Cubic,
}

impl Tiling {
    pub(crate) fn cells_in_words(self) -> &'static str {
        match self {
            Self::Square => "squares",
            Self::Hexagonal => "hexagons",
            Self::Triangular => "triangles",
            Self::Pentagonal => "Cairo pentagons",
            Self::Line => "one row of cells",
            Self::Cubic => "cubes",
        }
    }

    /// The cells that touch a cell, at an edge or a corner.
    pub(crate) fn touching(self) -> Neighbourhood {
        match self {
            Self::Square => Neighbourhood::moore(1),
            Self::Hexagonal => Neighbourhood::chosen([1, 1, 0], |[x, y, _]| x * y >= 0),
            Self::Triangular => {
                Neighbourhood::chosen([2, 1, 0], |[x, y, _]| y < 1 || x.abs() < 2).on_triangles()
            }
            Self::Pentagonal => {
                let without = |apart: Offset| {
                    Neighbourhood::chosen([1, 1, 0], |offset| offset != apart).of_class(0).to_vec()
                };
                Neighbourhood::by_class(
                    [[-1, 1, 0], [-1, -1, 0], [1, 1, 0], [1, -1, 0]].map(without).to_vec(),
                )
            }
            Self::Line => Neighbourhood::chosen([1, 0, 0], |_| true),
            Self::Cubic => Neighbourhood::chosen([1, 1, 1], |_| true),
        }
    }

    /// Whether a way to move the cells of the array takes cells that touch to cells that touch.
    pub(crate) fn is_invariant_under(self, motion: impl Fn(Point) -> Point) -> bool {
        self.touching().is_invariant_under(motion)
    }
}

/// The moves after which a pattern does what it did. After any other it is a different pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Any,
    /// dx + dy is even.
    EvenSum,
    /// dx and dy are both even.
    Even,
}

impl Lattice {
    #[inline]
    pub(crate) fn allows(self, shift: Point) -> bool {
        self.floor(shift) == shift
    }

    /// The nearest move to the left or above that is allowed.
    #[inline]
    pub(crate) fn floor(self, shift: Point) -> Point {
        match self {
            Self::Any => shift,
            Self::EvenSum => Point { x: shift.x - ((shift.x + shift.y) & 1), ..shift },
            Self::Even => Point { x: shift.x & !1, y: shift.y & !1, ..shift },
        }
    }
}
