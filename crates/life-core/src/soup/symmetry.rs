//! The symmetries that a soup can have, under apgsearch's names.
//!
//! The letter and first digit name the group. What follows says where the centre is: on one cell (`1`),
//! between two (`2`) or among four (`4`), and whether mirror lines are orthogonal (`+`) or diagonal (`x`).

use std::fmt;
use std::str::FromStr;

use super::error::SoupError;
use crate::geometry::{Point, Size, Transform};
use crate::text::excerpt;

/// What a symmetry requires of the length of one side of a soup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Any,
    Odd,
    Even,
    Exactly(u64),
}

/// A symmetry of soups: `C1` (none, the default), `C2_4`, `D4_+1`, `D8_1` and so on.
///
/// ```
/// let symmetry: life_core::Symmetry = "d8_1".parse()?;
/// assert_eq!(symmetry.to_string(), "D8_1");
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    /// The transforms that leave a soup unchanged, except the identity.
    transforms: &'static [Transform],
    /// The requirements on the width and the height.
    sides: [Side; 2],
}

const ALL: &[Symmetry] = {
    use Side::{Any, Even, Exactly, Odd};
    const fn with(
        name: &'static str,
        transforms: &'static [Transform],
        width: Side,
        height: Side,
    ) -> Symmetry {
        Symmetry { name, transforms, sides: [width, height] }
    }
    const HALF_TURN: Transform = Transform::HALF_TURN;
    const FLIP_Y: Transform = Transform::FLIP_Y;
    const TRANSPOSE: Transform = Transform::TRANSPOSE;
    const TURNS: &[Transform] =
        &[HALF_TURN, Transform::QUARTER_TURN, Transform::QUARTER_TURN.compose(HALF_TURN)];
    const ORTHOGONAL: &[Transform] = &[HALF_TURN, Transform::FLIP_X, FLIP_Y];
    const DIAGONAL: &[Transform] = &[HALF_TURN, TRANSPOSE, TRANSPOSE.compose(HALF_TURN)];
    const EVERY: &[Transform] = Transform::SQUARE_ORIENTATIONS.split_at(1).1;
    &[
        with("C1", &[], Any, Any),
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
        with("8x32", &[], Exactly(32), Exactly(8)),
        with("4x64", &[], Exactly(64), Exactly(4)),
        with("2x128", &[], Exactly(128), Exactly(2)),
        with("1x256", &[], Exactly(256), Exactly(1)),
    ]
};

impl Symmetry {
    /// The actual size of a soup requested at `size`. A side loses one cell if it has the wrong parity.
    pub(super) fn fit(self, size: Size) -> Result<Size, SoupError> {
        let fit = |length: u64, side| match side {
            Side::Any => length,
            Side::Odd => length - (length + 1) % 2,
            Side::Even => length - length % 2,
            Side::Exactly(length) => length,
        };
        let needs_square = self.transforms.iter().any(|transform| transform.swaps_axes());
        let fitted = Size::new(fit(size.width(), self.sides[0]), fit(size.height(), self.sides[1]));
        fitted
            .filter(|size| !needs_square || size.width() == size.height())
            .ok_or(SoupError::Shape { symmetry: self.name, size })
    }

    /// The order of the symmetry group, which is the most cells that one free cell determines.
    pub(super) fn order(self) -> u128 {
        self.transforms.len() as u128 + 1
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn is_trivial(self) -> bool {
        self.transforms.is_empty()
    }

    /// The transforms that leave a soup unchanged, except the identity.
    pub(super) fn transforms(self) -> &'static [Transform] {
        self.transforms
    }

    /// The first cell, in reading order, among those that the symmetry makes equal to cell `(x, y)`.
    /// A cell that is its own representative is *free*: its state can be chosen.
    pub(super) fn representative(self, size: Size, x: u64, y: u64) -> (u64, u64) {
        let cell = Point::new(x as i64, y as i64);
        let mut first = cell;
        for transform in self.transforms {
            let image = transform.apply_within(cell, size.width() as i64, size.height() as i64);
            if (image.y, image.x) < (first.y, first.x) {
                first = image;
            }
        }
        (first.x as u64, first.y as u64)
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

impl FromStr for Symmetry {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        ALL.iter().copied().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let known = ALL.iter().map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", ");
            SoupError::Symmetry { text: excerpt(text), known }
        })
    }
}
