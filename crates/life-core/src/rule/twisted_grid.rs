//! Bounded grids whose edges are joined with a shift or a twist: `T20+3,13`, `K16*,11`, `C15,10` and `S13`.

use std::fmt;

use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Grid;
use crate::geometry::{Point, Size};

/// A shifted torus, a Klein bottle, a cross-surface or a sphere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TwistedGrid {
    pub(super) size: Size,
    seam: Seam,
}

/// `axis` is the one along which a cell is moved or mirrored when it crosses the ends of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Seam {
    Shifted { axis: usize, by: i64 },
    Klein { axis: usize, is_shifted: bool },
    Cross,
    Sphere,
}

/// A length, whether it has a star, and its shift.
type Side = (u64, Option<char>, Option<(char, u64)>);

fn side(input: &str) -> IResult<&str, Side> {
    (number, opt(char('*')), opt((one_of("+-"), number))).parse(input)
}

impl TwistedGrid {
    /// The grid of a suffix in upper case, which is a plain torus if its shift comes to nothing.
    pub(super) fn parse(text: &str) -> Option<Grid> {
        let (_, (letter, first, second)) =
            all_consuming((one_of("TKCS"), side, opt(preceded(char(','), side)))).parse(text).ok()?;
        let sides = [first, second.unwrap_or((first.0, None, None))];
        let size = Size::new(sides[0].0, sides[1].0)?;
        let only = |has: fn(&Side) -> bool| match sides.each_ref().map(has) {
            [true, true] => None,
            marks => Some(marks.iter().position(|&mark| mark)),
        };
        let (starred, shifted) = (only(|side| side.1.is_some())?, only(|side| side.2.is_some())?);
        let shift = |axis: usize| {
            sides[axis]
                .2
                .map_or(0, |(sign, by)| (by % sides[axis].0) as i64 * if sign == '-' { -1 } else { 1 })
        };
        let seam = match (letter, starred, shifted) {
            ('T', None, Some(axis)) if shift(axis) == 0 => return Some(Grid::Torus(size)),
            ('T', None, Some(axis)) => Seam::Shifted { axis, by: shift(axis) },
            ('K', ..) if shifted.is_none_or(|axis| axis == starred.unwrap_or(1)) => {
                let axis = starred.unwrap_or(1);
                Seam::Klein { axis, is_shifted: shift(axis) != 0 && sides[axis].0.is_multiple_of(2) }
            }
            ('C', None, None) => Seam::Cross,
            ('S', None, None) if second.is_none() => Seam::Sphere,
            _ => return None,
        };
        Some(Grid::Twisted(Self { size, seam }))
    }

    /// The cell that is seen at a place, which is on the grid or next to it.
    pub(crate) fn locate(self, place: Point) -> Point {
        let (corner, sides) =
            (self.size.centred().top_left(), [self.size.width(), self.size.height()].map(|side| side as i64));
        let mut at = [place.x - corner.x, place.y - corner.y];
        // -1 before the start of an axis, 1 past its end, and otherwise 0.
        let past = [0, 1].map(|axis| at[axis].div_euclid(sides[axis]).signum());
        let clamped = [0, 1].map(|axis| at[axis].clamp(0, sides[axis] - 1));
        match (self.seam, past) {
            (_, [0, 0]) => {}
            (Seam::Shifted { axis, by }, _) => at[axis] += by * past[1 - axis],
            (Seam::Klein { axis, is_shifted }, _) if past[1 - axis] != 0 => {
                at[axis] = sides[axis] - 1 - i64::from(is_shifted) - at[axis]
            }
            (Seam::Klein { .. }, _) => {}
            (Seam::Cross, [0, _]) => at[0] = sides[0] - 1 - at[0],
            (Seam::Cross, [_, 0]) => at[1] = sides[1] - 1 - at[1],
            (Seam::Sphere, [0, _] | [_, 0]) => at = [clamped[1], clamped[0]],
            (Seam::Cross | Seam::Sphere, _) => at = clamped,
        }
        Point::new(corner.x + at[0].rem_euclid(sides[0]), corner.y + at[1].rem_euclid(sides[1]))
    }

    /// Whether a pattern does the same after a move along x, along y, or both.
    pub(crate) fn allows_move(self, along: [bool; 2]) -> bool {
        match self.seam {
            Seam::Shifted { .. } => true,
            Seam::Klein { axis, .. } => !along[axis],
            Seam::Cross | Seam::Sphere => along == [false; 2],
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self.seam {
            Seam::Shifted { .. } => "shifted torus",
            Seam::Klein { .. } => "Klein bottle",
            Seam::Cross => "cross-surface",
            Seam::Sphere => "sphere",
        }
    }
}

/// As the suffix of a rule, without the colon.
impl fmt::Display for TwistedGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, axis, mark) = match self.seam {
            Seam::Shifted { axis, by } => ('T', axis, format!("{by:+}")),
            Seam::Klein { axis, is_shifted } => ('K', axis, if is_shifted { "*+1" } else { "*" }.to_owned()),
            Seam::Cross => ('C', 0, String::new()),
            Seam::Sphere => return write!(f, "S{}", self.size.width()),
        };
        let [first, second] = [0, 1].map(|side| if side == axis { mark.as_str() } else { "" });
        write!(f, "{letter}{}{first},{}{second}", self.size.width(), self.size.height())
    }
}
