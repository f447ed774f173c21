//! The symmetries that a search can require.

use std::fmt;
use std::str::FromStr;

use life_core::Tiling;
use life_core::geometry::{CentredTransform, SymmetryGroup, Transform};
use thiserror::Error;

use crate::position::Position;

/// A symmetry of an answer.
///
/// Every generation has `mirror` (left and right alike), `gutter` (the same, with an empty middle column), or one of
/// apgsearch's groups, from `C1` (none, the default) to `D8_4`. With `glide`, an answer is its own mirror image after
/// half its period.
///
/// ```
/// let symmetry: life_solve::Symmetry = "d4_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D4_+1");
/// # Ok::<(), life_solve::ParseSymmetryError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    /// The group of every generation.
    group: SymmetryGroup,
    pub(crate) has_gutter: bool,
    pub(crate) glides: bool,
}

fn symmetries() -> impl Iterator<Item = Symmetry> {
    let of = |group| Symmetry { group, ..Symmetry::default() };
    let [trivial, others @ ..] = SymmetryGroup::ALL.map(of);
    let mirror = of(SymmetryGroup::MIRROR);
    let named = [mirror, Symmetry { has_gutter: true, ..mirror }, Symmetry { glides: true, ..trivial }];
    [trivial].into_iter().chain(named).chain(others)
}

impl Symmetry {
    fn name(self) -> &'static str {
        match self {
            Self { has_gutter: true, .. } => "gutter",
            Self { glides: true, .. } => "glide",
            _ => self.group.name(),
        }
    }

    /// The largest box within `sides` that has this symmetry on `tiling`. `mirror` reverses the axis `across`, x or y.
    pub(crate) fn fit(self, mut sides: Position, tiling: Tiling, across: usize) -> Position {
        let [width, height] = self.group.shorten([sides[0] as u64, sides[1] as u64]).map(|side| side as i64);
        let least = width.min(height);
        [sides[0], sides[1]] = if self.group.needs_square() { [least; 2] } else { [width, height] };
        // The vertical mirror lines of the triangular tiling run through the middles of cells.
        let is_triangular_mirror = tiling == Tiling::Triangular && self.group == SymmetryGroup::MIRROR;
        if self.has_gutter || is_triangular_mirror && across == 0 {
            sides[across] -= (sides[across] + 1) % 2;
        }
        sides
    }

    /// The members of the group except the identity, about the middle of a box that [`fit`](Self::fit) gave.
    pub(crate) fn transforms(self, sides: Position, tiling: Tiling, across: usize) -> Vec<CentredTransform> {
        let transforms = match (self.group == SymmetryGroup::MIRROR, tiling, across) {
            (true, _, 1) => &[Transform::FLIP_Y],
            (true, Tiling::Hexagonal, _) => &[Transform::HEX_FLIP_X],
            _ => self.group.transforms(),
        };
        transforms.iter().map(|transform| transform.centred(sides)).collect()
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The text is not the name of a [`Symmetry`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("expected one of {}", symmetries().map(Symmetry::name).collect::<Vec<_>>().join(", "))]
pub struct ParseSymmetryError;

impl FromStr for Symmetry {
    type Err = ParseSymmetryError;

    fn from_str(text: &str) -> Result<Self, ParseSymmetryError> {
        symmetries().find(|own| own.name().eq_ignore_ascii_case(text)).ok_or(ParseSymmetryError)
    }
}
