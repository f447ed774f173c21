//! The symmetries that a search can require, and the maps of cells that they stand for.

use std::fmt;
use std::str::FromStr;

use life_core::Tiling;
use thiserror::Error;

use crate::geometry::{AXES, Position};

/// A rotation or reflection about the origin, as the rows of a matrix.
pub(crate) type Matrix = [Position; 3];

pub(crate) const IDENTITY: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
pub(crate) const FLIP_X: Matrix = [[-1, 0, 0], [0, 1, 0], [0, 0, 1]];
pub(crate) const FLIP_Y: Matrix = [[1, 0, 0], [0, -1, 0], [0, 0, 1]];
pub(crate) const FLIP_Z: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, -1]];
const HALF_TURN: Matrix = [[-1, 0, 0], [0, -1, 0], [0, 0, 1]];
const TURN_RIGHT: Matrix = [[0, -1, 0], [1, 0, 0], [0, 0, 1]];
const TURN_LEFT: Matrix = [[0, 1, 0], [-1, 0, 0], [0, 0, 1]];
const TRANSPOSE: Matrix = [[0, 1, 0], [1, 0, 0], [0, 0, 1]];
const ANTITRANSPOSE: Matrix = [[0, -1, 0], [-1, 0, 0], [0, 0, 1]];
/// Reflects hexagons left to right as they are drawn, where each row lies half a cell left of the one above.
const HEX_FLIP_X: Matrix = [[-1, 1, 0], [0, 1, 0], [0, 0, 1]];

/// A rotation or reflection about the middle of a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    matrix: Matrix,
    shift: Position,
}

impl Transform {
    /// Applies `matrix` about the middle of the box that has these sides and starts at the origin.
    pub(crate) fn within(matrix: Matrix, sides: Position) -> Self {
        let last = sides.map(|side| side - 1);
        let image = multiply(matrix, last);
        Self { matrix, shift: AXES.map(|axis| (last[axis] - image[axis]).div_euclid(2)) }
    }

    pub(crate) fn apply(self, position: Position) -> Position {
        crate::geometry::add(multiply(self.matrix, position), self.shift)
    }

    /// Whether moving a pattern by `offset` and transforming it can be done in either order.
    pub(crate) fn keeps(self, offset: Position) -> bool {
        multiply(self.matrix, offset) == offset
    }
}

fn multiply(matrix: Matrix, [x, y, z]: Position) -> Position {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

/// What a symmetry requires of one side of the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Any,
    Odd,
    Even,
}

/// A symmetry that every generation of an answer has: `mirror` (left and right alike), or one of apgsearch's,
/// from `C1` (none, the default) to `D8_4`.
///
/// ```
/// let symmetry: life_solve::Symmetry = "d4_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D4_+1");
/// # Ok::<(), life_solve::ParseSymmetryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    /// The members of the group, except the identity.
    matrices: &'static [Matrix],
    /// The requirements on the width and the height.
    sides: [Side; 2],
}

const ALL: &[Symmetry] = {
    use Side::{Any, Even, Odd};
    const fn with(name: &'static str, matrices: &'static [Matrix], width: Side, height: Side) -> Symmetry {
        Symmetry { name, matrices, sides: [width, height] }
    }
    const TURNS: &[Matrix] = &[HALF_TURN, TURN_RIGHT, TURN_LEFT];
    const ORTHOGONAL: &[Matrix] = &[HALF_TURN, FLIP_X, FLIP_Y];
    const DIAGONAL: &[Matrix] = &[HALF_TURN, TRANSPOSE, ANTITRANSPOSE];
    const EVERY: &[Matrix] = &[HALF_TURN, TURN_RIGHT, TURN_LEFT, FLIP_X, FLIP_Y, TRANSPOSE, ANTITRANSPOSE];
    &[
        with("C1", &[], Any, Any),
        with("mirror", &[FLIP_X], Any, Any),
        with("C2_1", &[HALF_TURN], Odd, Odd),
        with("C2_2", &[HALF_TURN], Odd, Even),
        with("C2_4", &[HALF_TURN], Even, Even),
        with("C4_1", TURNS, Odd, Odd),
        with("C4_4", TURNS, Even, Even),
        with("D2_+1", &[FLIP_Y], Any, Odd),
        with("D2_+2", &[FLIP_Y], Any, Even),
        with("D2_x", &[TRANSPOSE], Any, Any),
        with("D4_+1", ORTHOGONAL, Odd, Odd),
        with("D4_+2", ORTHOGONAL, Odd, Even),
        with("D4_+4", ORTHOGONAL, Even, Even),
        with("D4_x1", DIAGONAL, Odd, Odd),
        with("D4_x4", DIAGONAL, Even, Even),
        with("D8_1", EVERY, Odd, Odd),
        with("D8_4", EVERY, Even, Even),
    ]
};

impl Symmetry {
    /// The largest box within `sides` that has this symmetry on `tiling`.
    pub(crate) fn fit(self, [width, height, depth]: Position, tiling: Tiling) -> Position {
        let shorten = |length: i64, side| match side {
            Side::Any => length,
            Side::Odd => length - (length + 1) % 2,
            Side::Even => length - length % 2,
        };
        // The vertical mirror lines of the triangular tiling run through the middles of cells.
        let needs_odd_width = tiling == Tiling::Triangular && self.matrices == [FLIP_X];
        let width = shorten(width, if needs_odd_width { Side::Odd } else { self.sides[0] });
        let height = shorten(height, self.sides[1]);
        let swaps_axes = self.matrices.iter().any(|matrix| matrix[0][0] == 0);
        if swaps_axes { [width.min(height), width.min(height), depth] } else { [width, height, depth] }
    }

    /// The members of the group except the identity, about the middle of a box that [`fit`](Self::fit) gave.
    pub(crate) fn transforms(self, sides: Position, tiling: Tiling) -> Vec<Transform> {
        let is_hex_mirror = tiling == Tiling::Hexagonal && self.matrices == [FLIP_X];
        let matrices = if is_hex_mirror { &[HEX_FLIP_X] } else { self.matrices };
        matrices.iter().map(|&matrix| Transform::within(matrix, sides)).collect()
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        ALL[0]
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The text is not the name of a [`Symmetry`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("expected one of {}", ALL.iter().map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseSymmetryError;

impl FromStr for Symmetry {
    type Err = ParseSymmetryError;

    fn from_str(text: &str) -> Result<Self, ParseSymmetryError> {
        ALL.iter()
            .copied()
            .find(|symmetry| symmetry.name.eq_ignore_ascii_case(text))
            .ok_or(ParseSymmetryError)
    }
}
