//! The surface that cells live on, as a suffix (`:T64,64`) and as a choice (`torus:64x64`).

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::separated_list1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::RuleError;
use crate::cells::Cells;
use crate::geometry::{Rect, Size};
use crate::text::excerpt;

/// The surface that cells live on. A bounded one has its top-left cell at `(-(w/2), -(h/2))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grid {
    /// A plane with no edge.
    #[default]
    Infinite,
    /// A rectangle with dead cells all round it.
    Plane(Size),
    /// A rectangle whose opposite edges are joined.
    Torus(Size),
}

impl Grid {
    /// The size, if the grid is bounded.
    pub fn size(self) -> Option<Size> {
        match self {
            Self::Infinite => None,
            Self::Plane(size) | Self::Torus(size) => Some(size),
        }
    }

    /// The cells of the grid, if it is bounded.
    pub fn bounds(self) -> Option<Rect> {
        self.size().map(Size::centred)
    }

    pub(crate) fn holds(self, cells: &Cells) -> bool {
        self.bounds().zip(cells.bounds()).is_none_or(|(grid, cells)| grid.contains(cells))
    }

    /// Reads what follows the colon of a rule string.
    pub(crate) fn from_suffix(text: &str) -> Result<Self, RuleError> {
        fn suffix(input: &str) -> IResult<&str, (Option<char>, Option<Vec<u64>>)> {
            all_consuming((opt(one_of("PpTt")), opt(separated_list1(char(','), number)))).parse(input)
        }
        let refuse = |kind| Err(RuleError::unsupported(&format!(":{text}"), kind));
        let invalid = || RuleError::Grid {
            text: excerpt(text),
            expected: "Pw,h for a plane or Tw,h for a torus, with sides below 2 x 10^18",
        };
        let (letter, width, height) = match suffix(text) {
            Ok((_, (_, None))) => return Ok(Self::Infinite),
            Ok((_, (Some(letter), Some(sides)))) if sides.len() <= 2 => {
                (letter, sides[0], sides[sides.len() - 1])
            }
            _ => {
                return match text.to_ascii_uppercase().as_bytes() {
                    [b'K', b'0'..=b'9', ..] => refuse("Klein bottle grids"),
                    [b'C', b'0'..=b'9', ..] => refuse("cross-surface grids"),
                    [b'S', b'0'..=b'9', ..] => refuse("sphere grids"),
                    [b'T', b'0'..=b'9', ..] if text.contains(['+', '-']) => refuse("shifted torus grids"),
                    _ => Err(invalid()),
                };
            }
        };
        match (width, height) {
            (0, 0) => Ok(Self::Infinite),
            (0, _) | (_, 0) => refuse("grids that are infinite one way only"),
            _ => {
                let size = Size::new(width, height).ok_or_else(invalid)?;
                Ok(if matches!(letter, 'P' | 'p') { Self::Plane(size) } else { Self::Torus(size) })
            }
        }
    }

    pub(super) fn write_suffix(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Infinite => Ok(()),
            Self::Plane(size) => write!(f, ":P{},{}", size.width(), size.height()),
            Self::Torus(size) => write!(f, ":T{},{}", size.width(), size.height()),
        }
    }

    pub(super) fn in_words(self) -> String {
        match self {
            Self::Infinite => "squares, unbounded".to_owned(),
            Self::Plane(size) => format!("squares, on a {size} plane with dead cells beyond the edge"),
            Self::Torus(size) => format!("squares, on a {size} torus"),
        }
    }
}

/// A grid whose size may be left to the pattern: `plane[:WxH]`, `torus[:WxH]` or `infinite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridChoice {
    /// Exactly this grid.
    Exactly(Grid),
    /// A bounded plane of the pattern's own size.
    Plane,
    /// A torus of the pattern's own size.
    Torus,
}

impl GridChoice {
    /// The grid for a pattern of this size. `None` if a size is needed and there is none.
    pub fn for_size(self, size: Option<Size>) -> Option<Grid> {
        match self {
            Self::Exactly(grid) => Some(grid),
            Self::Plane => size.map(Grid::Plane),
            Self::Torus => size.map(Grid::Torus),
        }
    }
}

impl FromStr for GridChoice {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        fn choice(input: &str) -> IResult<&str, (GridChoice, Option<Vec<u64>>)> {
            let kind = alt((
                value(GridChoice::Plane, tag_no_case("plane")),
                value(GridChoice::Torus, tag_no_case("torus")),
                value(GridChoice::Exactly(Grid::Infinite), tag_no_case("infinite")),
            ));
            let sides = preceded(char(':'), separated_list1(one_of("xX"), number));
            all_consuming((kind, opt(sides))).parse(input)
        }
        let invalid = || RuleError::Grid {
            text: excerpt(text),
            expected: "plane, plane:WxH, torus, torus:WxH or infinite, with sides in plain digits from 1",
        };
        let (_, (kind, sides)) = choice(text).map_err(|_| invalid())?;
        let size = match (kind, sides.as_deref()) {
            (_, None) => return Ok(kind),
            (Self::Exactly(_), _) => None,
            (_, Some(&[side])) => Size::new(side, side),
            (_, Some(&[width, height])) => Size::new(width, height),
            (_, Some([_, _, _])) => return Err(RuleError::unsupported(text, "3D grids")),
            _ => None,
        };
        size.and_then(|size| kind.for_size(Some(size))).map(Self::Exactly).ok_or_else(invalid)
    }
}
