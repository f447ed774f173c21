//! The symmetries that a search can require.

use std::fmt;
use std::str::FromStr;

use life_core::Tiling;
use life_core::geometry::{CentredTransform, SymmetryGroup, Transform};
use thiserror::Error;

use crate::position::Position;

/// A symmetry that every generation of an answer has: `mirror` (left and right alike), or one of apgsearch's,
/// from `C1` (none, the default) to `D8_4`.
///
/// ```
/// let symmetry: life_solve::Symmetry = "d4_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D4_+1");
/// # Ok::<(), life_solve::ParseSymmetryError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(SymmetryGroup);

fn groups() -> impl Iterator<Item = SymmetryGroup> {
    let [trivial, others @ ..] = SymmetryGroup::ALL;
    [trivial, SymmetryGroup::MIRROR].into_iter().chain(others)
}

impl Symmetry {
    /// The largest box within `sides` that has this symmetry on `tiling`.
    pub(crate) fn fit(self, [width, height, depth]: Position, tiling: Tiling) -> Position {
        let [width, height] = self.0.shorten([width as u64, height as u64]).map(|side| side as i64);
        if self.0.needs_square() {
            [width.min(height), width.min(height), depth]
        } else if tiling == Tiling::Triangular && self.0 == SymmetryGroup::MIRROR {
            // The vertical mirror lines of the triangular tiling run through the middles of cells.
            [width - (width + 1) % 2, height, depth]
        } else {
            [width, height, depth]
        }
    }

    /// The members of the group except the identity, about the middle of a box that [`fit`](Self::fit) gave.
    pub(crate) fn transforms(self, sides: Position, tiling: Tiling) -> Vec<CentredTransform> {
        let is_hex_mirror = tiling == Tiling::Hexagonal && self.0 == SymmetryGroup::MIRROR;
        let transforms = if is_hex_mirror { &[Transform::HEX_FLIP_X] } else { self.0.transforms() };
        transforms.iter().map(|transform| transform.centred(sides)).collect()
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// The text is not the name of a [`Symmetry`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("expected one of {}", groups().map(SymmetryGroup::name).collect::<Vec<_>>().join(", "))]
pub struct ParseSymmetryError;

impl FromStr for Symmetry {
    type Err = ParseSymmetryError;

    fn from_str(text: &str) -> Result<Self, ParseSymmetryError> {
        groups().find(|group| group.name().eq_ignore_ascii_case(text)).map(Self).ok_or(ParseSymmetryError)
    }
}
