//! Parses a grid as a user types it, such as `torus:64x64`.

use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::separated_list1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::geometry::Size;
use crate::rule::{Grid, Rule, RuleError};
use crate::text::excerpt;

/// A grid whose size may be taken from the pattern: `plane[:WxH]`, `torus[:WxH]`, `torus:NxNxN` or `infinite`.
///
/// ```
/// use life_core::{Grid, GridSpec};
///
/// assert_eq!("torus".parse(), Ok(GridSpec::Torus));
/// assert_eq!("infinite".parse(), Ok(GridSpec::Exactly(Grid::Infinite)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridSpec {
    /// Exactly this grid.
    Exactly(Grid),
    /// A bounded plane of the pattern's own size.
    Plane,
    /// A torus of the pattern's own size.
    Torus,
}

impl GridSpec {
    /// The grid for a pattern of this size and depth. Returns `None` if no valid size results.
    pub(crate) fn for_size(self, rule: &Rule, size: Option<Size>, depth: u64) -> Option<Grid> {
        match self {
            Self::Exactly(grid) => Some(grid),
            Self::Plane => rule.grid_size_for(size?, depth, false).map(Grid::Plane),
            Self::Torus => rule.grid_size_for(size?, depth, true).map(Grid::Torus),
        }
    }
}

impl Rule {
    /// This rule on the grid that `spec` gives a new pattern, such as a soup, of this `size` and `depth` in cells.
    /// Without a `spec` the grid is infinite. Fails if the rule cannot run on the grid.
    pub fn with_grid_for(self, spec: Option<GridSpec>, size: Size, depth: u64) -> Result<Self, RuleError> {
        let grid = spec.and_then(|spec| spec.for_size(&self, Some(size), depth));
        self.with_grid(grid.unwrap_or_default())
    }
}

impl FromStr for GridSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        fn kind_and_sides(input: &str) -> IResult<&str, (GridSpec, Option<Vec<u64>>)> {
            let kind = alt((
                value(GridSpec::Plane, tag_no_case("plane")),
                value(GridSpec::Torus, tag_no_case("torus")),
                value(GridSpec::Exactly(Grid::Infinite), tag_no_case("infinite")),
            ));
            let sides = preceded(char(':'), separated_list1(one_of("xX"), number));
            all_consuming((kind, opt(sides))).parse(input)
        }
        let invalid = || RuleError::Grid {
            text: excerpt(text),
            expected: "plane, plane:WxH, torus, torus:WxH, torus:NxNxN or infinite, with sides in plain digits from 1; a twist goes in the rule, as in B3/S23:K30*,20",
        };
        let (_, (kind, sides)) = kind_and_sides(text).map_err(|_| invalid())?;
        let size = match sides.as_deref() {
            None => return Ok(kind),
            Some(&[side]) => Size::new(side, side),
            Some(&[width, height]) => Size::new(width, height),
            Some(&[side, height, depth]) if kind == Self::Torus && [height, depth] == [side; 2] => {
                return Grid::cube(side).map(Self::Exactly).ok_or_else(invalid);
            }
            Some(_) => None,
        };
        match (kind, size) {
            (Self::Plane, Some(size)) => Ok(Self::Exactly(Grid::Plane(size))),
            (Self::Torus, Some(size)) => Ok(Self::Exactly(Grid::Torus(size))),
            _ => Err(invalid()),
        }
    }
}
