//! The symmetries that a soup can have: the groups of the square, and apgsearch's four oblongs.

use std::fmt;
use std::str::FromStr;

use super::error::SoupError;
use crate::geometry::{Point, Size, SymmetryGroup, Transform};
use crate::text::excerpt;

/// The name, width and height of each "symmetry" that only fixes a soup's size.
const OBLONGS: [(&str, [u64; 2]); 4] =
    [("8x32", [32, 8]), ("4x64", [64, 4]), ("2x128", [128, 2]), ("1x256", [256, 1])];

/// A symmetry of soups: `C1` (none, the default), `C2_4`, `D4_+1`, `D8_1` and so on.
///
/// ```
/// let symmetry: life_core::Symmetry = "d8_1".parse()?;
/// assert_eq!(symmetry.to_string(), "D8_1");
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    group: SymmetryGroup,
    oblong: Option<(&'static str, [u64; 2])>,
}

impl Symmetry {
    fn all() -> impl Iterator<Item = Self> {
        let groups = SymmetryGroup::ALL.map(|group| Self { group, oblong: None });
        groups.into_iter().chain(OBLONGS.map(|oblong| Self { oblong: Some(oblong), ..Self::default() }))
    }

    /// The actual size of a soup requested at `size`. A side loses one cell if it has the wrong parity.
    pub(super) fn fit(self, size: Size) -> Result<Size, SoupError> {
        let shortened = self.group.shorten([size.width(), size.height()]);
        let [width, height] = self.oblong.map_or(shortened, |(_, sides)| sides);
        Size::new(width, height)
            .filter(|_| !self.group.needs_square() || width == height)
            .ok_or(SoupError::Shape { symmetry: self.name(), size })
    }

    /// The order of the symmetry group, which is the most cells that one free cell determines.
    pub(super) fn order(self) -> u128 {
        self.transforms().len() as u128 + 1
    }

    pub(super) fn name(self) -> &'static str {
        self.oblong.map_or(self.group.name(), |(name, _)| name)
    }

    pub(crate) fn is_trivial(self) -> bool {
        self.transforms().is_empty()
    }

    /// The transforms that leave a soup unchanged, except the identity.
    pub(super) fn transforms(self) -> &'static [Transform] {
        self.group.transforms()
    }

    /// The first cell, in reading order, among those that the symmetry makes equal to cell `(x, y)`.
    /// A cell that is its own representative is *free*: its state can be chosen.
    pub(super) fn representative(self, size: Size, x: u64, y: u64) -> (u64, u64) {
        let cell = Point::new(x as i64, y as i64);
        let mut first = cell;
        for transform in self.transforms() {
            let image = transform.apply_within(cell, size.width() as i64, size.height() as i64);
            if (image.y, image.x) < (first.y, first.x) {
                first = image;
            }
        }
        (first.x as u64, first.y as u64)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Symmetry {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        Self::all().find(|symmetry| symmetry.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let known = Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
            SoupError::Symmetry { text: excerpt(text), known }
        })
    }
}
