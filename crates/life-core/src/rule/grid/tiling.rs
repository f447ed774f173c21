//! The shapes of cells. Every tiling is stored as a square array: only the neighbours and the drawing differ.

use crate::geometry::Point;
use crate::rule::transition::{Neighbourhood, Offset};

/// The shape of a rule's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tiling {
    /// Squares.
    #[default]
    Square,
    /// Hexagons. Each row lies half a cell to the left of the one above.
    Hexagonal,
    /// Triangles, which point down where x + y is even and up where it is odd.
    Triangular,
    /// The pentagons of the Cairo tiling, which have four orientations, chosen by the parities of x and y.
    Pentagonal,
    /// One row of cells, at y = 0.
    Line,
    /// Cubes, in three dimensions.
    Cubic,
}

impl Tiling {
    /// The number of axes: 1, 2 or 3.
    pub fn dimensions(self) -> usize {
        match self {
            Self::Line => 1,
            Self::Cubic => 3,
            _ => 2,
        }
    }

    /// The smallest rotation that takes the tiling to itself, in degrees.
    pub fn smallest_turn(self) -> i64 {
        match self {
            Self::Hexagonal | Self::Triangular => 60,
            Self::Line => 180,
            _ => 90,
        }
    }

    /// Names the cells in the plural, for use in a sentence.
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

    /// The cells that share an edge or a corner with a cell.
    pub(crate) fn adjacent_cells(self) -> Neighbourhood {
        match self {
            Self::Square => Neighbourhood::moore(1),
            // The 3x3 block without its north-east and south-west corners.
            Self::Hexagonal => Neighbourhood::filtered([1, 1, 0], |[x, y, _]| x * y >= 0),
            // A downward triangle touches 5 cells in the row above, 4 in its own row and 3 in the row below.
            Self::Triangular => {
                Neighbourhood::filtered([2, 1, 0], |[x, y, _]| y < 1 || x.abs() < 2).on_triangles()
            }
            // The 3x3 block without one corner, which depends on the pentagon's parity class.
            Self::Pentagonal => {
                let missing_corners = [[-1, 1, 0], [-1, -1, 0], [1, 1, 0], [1, -1, 0]];
                let moore_without = |corner: Offset| {
                    Neighbourhood::filtered([1, 1, 0], |offset| offset != corner).of_class(0).to_vec()
                };
                Neighbourhood::by_class(missing_corners.map(moore_without).to_vec())
            }
            Self::Line => Neighbourhood::filtered([1, 0, 0], |_| true),
            Self::Cubic => Neighbourhood::filtered([1, 1, 1], |_| true),
        }
    }

    /// Whether `transform`, applied to array coordinates, maps adjacent cells to adjacent cells.
    pub(crate) fn is_invariant_under(self, transform: impl Fn(Point) -> Point) -> bool {
        self.adjacent_cells().is_invariant_under(transform)
    }
}

/// The translations (dx, dy) that do not change how a pattern evolves. They are restricted on triangles, on
/// pentagons and under Margolus rules, where a cell's neighbours depend on the parity of its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    /// Every translation.
    Any,
    /// dx + dy is even.
    EvenSum,
    /// dx and dy are both even.
    Even,
}

impl Lattice {
    /// Whether `shift` is one of the lattice's translations.
    #[inline]
    pub(crate) fn allows(self, shift: Point) -> bool {
        self.floor(shift) == shift
    }

    /// Rounds `shift` left and up to the nearest of the lattice's translations.
    #[inline]
    pub(crate) fn floor(self, shift: Point) -> Point {
        match self {
            Self::Any => shift,
            Self::EvenSum => Point { x: shift.x - ((shift.x + shift.y) & 1), ..shift },
            Self::Even => Point { x: shift.x & !1, y: shift.y & !1, ..shift },
        }
    }
}
