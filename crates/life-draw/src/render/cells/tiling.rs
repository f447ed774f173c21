//! The geometry of the flat tilings: where each cell lies on the plane, and its shape.
//!
//! The unit of length is the nominal size of a cell: the side of a square or a triangle, the width of a hexagon,
//! or the side of the square from which a pentagon is made.

use life_core::Tiling;

use crate::render::surface::Vec2;

/// √3 / 2: the height of a triangle, and also the distance between rows of hexagons.
pub(super) const TRIANGLE_HEIGHT: f64 = 0.866_025_403_784_438_6;
/// (3 - √3) / 6: how far along each axis the corners of a square move to make it a Cairo pentagon.
const PENTAGON_SHIFT: f64 = 0.211_324_865_405_187_1;

/// How the columns and rows of a tiling map to positions on the plane.
#[derive(Clone, Copy)]
pub(crate) struct TilingLayout {
    /// The distance between adjacent columns, and between adjacent rows.
    pub(crate) step: Vec2,
    /// How far each row lies to the left of the row above.
    pub(crate) shear: f64,
    /// How far the last column and the last row extend beyond their step.
    overhang: Vec2,
}

impl TilingLayout {
    pub(crate) fn of(tiling: Tiling) -> Self {
        match tiling {
            Tiling::Hexagonal => {
                Self { step: [1.0, TRIANGLE_HEIGHT], shear: 0.5, overhang: [0.0, TRIANGLE_HEIGHT / 3.0] }
            }
            Tiling::Triangular => Self { step: [0.5, TRIANGLE_HEIGHT], shear: 0.0, overhang: [0.5, 0.0] },
            Tiling::Pentagonal => Self { step: [1.0, 1.0], shear: 0.0, overhang: [2.0 * PENTAGON_SHIFT; 2] },
            _ => Self { step: [1.0, 1.0], shear: 0.0, overhang: [0.0; 2] },
        }
    }

    /// The width and height of a drawing with the given numbers of columns and rows.
    pub(crate) fn span(self, [columns, rows]: Vec2) -> Vec2 {
        [
            columns * self.step[0] + (rows - 1.0) * self.shear + self.overhang[0],
            rows * self.step[1] + self.overhang[1],
        ]
    }

    /// The position of a cell in a drawing of `rows` rows. [`cell_corners`] are relative to this position.
    pub(crate) fn position(self, [column, row]: Vec2, rows: f64) -> Vec2 {
        [column * self.step[0] + (rows - 1.0 - row) * self.shear, row * self.step[1]]
    }
}

/// The corners of the cell at grid coordinates (x, y), and how many of the six entries are used.
///
/// The shape depends only on the parity of the coordinates.
pub(crate) fn cell_corners(tiling: Tiling, x: i64, y: i64) -> ([Vec2; 6], usize) {
    const S: f64 = PENTAGON_SHIFT;
    const H: f64 = TRIANGLE_HEIGHT;
    let corners: &[Vec2] = match (tiling, x & 1, y & 1) {
        (Tiling::Hexagonal, ..) => {
            &[[0.5, 0.0], [1.0, H / 3.0], [1.0, H], [0.5, 4.0 * H / 3.0], [0.0, H], [0.0, H / 3.0]]
        }
        // A triangle points down if x + y is even, and up otherwise.
        (Tiling::Triangular, 0, 0) | (Tiling::Triangular, 1, 1) => &[[0.0, 0.0], [1.0, 0.0], [0.5, H]],
        (Tiling::Triangular, ..) => &[[0.5, 0.0], [1.0, H], [0.0, H]],
        (Tiling::Pentagonal, 0, 0) => &[[0.0, 0.0], [1.0 - S, -S], [1.0 + S, S], [1.0, 1.0], [S, 1.0 - S]],
        (Tiling::Pentagonal, 1, 0) => {
            &[[S, S], [1.0, 0.0], [1.0 + S, 1.0 - S], [1.0 - S, 1.0 + S], [0.0, 1.0]]
        }
        (Tiling::Pentagonal, 0, 1) => &[[-S, S], [S, -S], [1.0, 0.0], [1.0 - S, 1.0 - S], [0.0, 1.0]],
        (Tiling::Pentagonal, ..) => &[[0.0, 0.0], [1.0 - S, S], [1.0, 1.0], [S, 1.0 + S], [-S, 1.0 - S]],
        _ => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    };
    // Pentagons are moved right and down so that no coordinate is negative.
    let offset = if tiling == Tiling::Pentagonal { S } else { 0.0 };
    let padded =
        std::array::from_fn(|index| corners[index % corners.len()].map(|coordinate| coordinate + offset));
    (padded, corners.len())
}
