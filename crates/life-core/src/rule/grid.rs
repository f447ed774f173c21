//! The surface that cells live on, and its spelling as a suffix: `:T64,64`.

use std::fmt;
use std::ops::Range;

use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::{RuleError, TwistedGrid};
use crate::cells::Cells;
use crate::geometry::{Box3, Point, Rect, Size};
use crate::limits::{MAX_COORDINATE, MAX_LAYER};
use crate::text::excerpt;

/// The surface that cells live on. A flat bounded one has its top-left cell at `(-(w/2), -(h/2))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grid {
    /// A plane, or for a 3D rule a space, with no edge.
    #[default]
    Infinite,
    /// A rectangle with dead cells all round it.
    Plane(Size),
    /// A rectangle whose opposite edges are joined.
    Torus(Size),
    /// A band that is infinite one way.
    #[non_exhaustive]
    Strip {
        /// The width and the height, of which the infinite one is 0.
        sides: [u64; 2],
        /// Whether its two edges are joined.
        wraps: bool,
    },
    /// A cube whose opposite faces are joined, with its least corner at the origin.
    #[non_exhaustive]
    Cube {
        /// The number of cells along each axis.
        side: u64,
    },
    /// A rectangle whose edges are joined with a shift or a twist.
    Twisted(TwistedGrid),
}

/// What lies past the two ends of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// There are no ends.
    Open,
    /// Cells that are always dead.
    Walled,
    /// The other end.
    Joined,
}

/// One axis of a grid. An open one starts at 0 and has no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridAxis {
    pub(crate) start: i64,
    pub(crate) length: i64,
    pub(crate) ends: Boundary,
}

impl GridAxis {
    /// The cells, unless it is open.
    pub(crate) fn cells(self) -> Option<Range<i64>> {
        (self.ends != Boundary::Open).then_some(self.start..self.start + self.length)
    }

    /// The cell that is seen at a place, which may be past an end. `None` beyond a wall.
    #[inline]
    pub(crate) fn locate(self, place: i64) -> Option<i64> {
        match self.ends {
            Boundary::Open => Some(place),
            _ if (self.start..self.start + self.length).contains(&place) => Some(place),
            Boundary::Walled => None,
            Boundary::Joined => Some(self.start + (place - self.start).rem_euclid(self.length)),
        }
    }
}

impl Grid {
    /// The size, if the grid is bounded every way. That of a cube is that of a layer.
    pub fn size(self) -> Option<Size> {
        let [width, height] = self.sides();
        Size::new(width, height)
    }

    /// The cells of the grid, or of each of its layers, if it is bounded every way.
    pub fn bounds(self) -> Option<Rect> {
        match self {
            Self::Cube { .. } => Rect::new(Point::default(), self.size()?),
            _ => self.size().map(Size::centred),
        }
    }

    pub(crate) fn cube(side: u64) -> Option<Self> {
        (1..=MAX_LAYER as u64 + 1).contains(&side).then_some(Self::Cube { side })
    }

    /// The width and the height, with 0 for infinite.
    pub(super) fn sides(self) -> [u64; 2] {
        match self {
            Self::Infinite => [0, 0],
            Self::Plane(size) | Self::Torus(size) => [size.width(), size.height()],
            Self::Strip { sides, .. } => sides,
            Self::Cube { side } => [side, side],
            Self::Twisted(twist) => [twist.size.width(), twist.size.height()],
        }
    }

    pub(crate) fn wraps(self) -> bool {
        matches!(self, Self::Torus(_) | Self::Cube { .. } | Self::Strip { wraps: true, .. })
    }

    #[inline]
    pub(crate) fn twist(self) -> Option<TwistedGrid> {
        if let Self::Twisted(twist) = self { Some(twist) } else { None }
    }

    /// The cell that is seen at a place on a grid with no twist. `None` beyond a wall.
    pub(crate) fn locate(self, place: Point) -> Option<Point> {
        let [x, y, z] = self.axes();
        Some(Point::new_3d(x.locate(place.x)?, y.locate(place.y)?, z.locate(place.z)?))
    }

    /// A flat grid with the same kind of edges.
    pub(super) fn with_sides(self, sides: [u64; 2]) -> Self {
        Self::flat(sides, self.wraps())
    }

    fn flat(sides: [u64; 2], wraps: bool) -> Self {
        match Size::new(sides[0], sides[1]) {
            Some(size) if wraps => Self::Torus(size),
            Some(size) => Self::Plane(size),
            None if sides == [0, 0] => Self::Infinite,
            None => Self::Strip { sides, wraps },
        }
    }

    /// The axes x, y and z. That of z is open on a flat grid, where nothing leaves layer 0.
    #[inline]
    pub(crate) fn axes(self) -> [GridAxis; 3] {
        let span = |side: u64| match (side as i64, self.wraps()) {
            (0, _) => GridAxis { start: 0, length: 0, ends: Boundary::Open },
            (length, true) => GridAxis { start: -(length / 2), length, ends: Boundary::Joined },
            (length, false) => GridAxis { start: -(length / 2), length, ends: Boundary::Walled },
        };
        match self {
            Self::Cube { side } => [GridAxis { start: 0, ..span(side) }; 3],
            _ => [span(self.sides()[0]), span(self.sides()[1]), span(0)],
        }
    }

    /// The box that is the grid along each bounded axis, and `open` along the others.
    #[inline]
    pub(crate) fn volume_or(self, open: &Box3) -> Box3 {
        let spans = self.axes();
        [0, 1, 2].map(|axis| spans[axis].cells().unwrap_or(open[axis].clone()))
    }

    #[inline]
    pub(crate) fn holds(self, cells: &Cells) -> bool {
        cells.bounds_3d().is_none_or(|live| {
            self.volume_or(&live)
                .iter()
                .zip(&live)
                .all(|(grid, live)| grid.start <= live.start && live.end <= grid.end)
        })
    }

    /// Whether a text that follows a colon was meant for a grid.
    pub(super) fn is_like_suffix(text: &str) -> bool {
        let mut bytes = text.bytes();
        bytes.next().is_none_or(|letter| b"PTKCS".contains(&letter.to_ascii_uppercase()))
            && bytes.all(|byte| byte.is_ascii_digit() || b",+-*".contains(&byte))
    }

    /// Reads what follows the colon of a rule string.
    pub(crate) fn from_suffix(text: &str) -> Result<Self, RuleError> {
        fn suffix(input: &str) -> IResult<&str, (Option<char>, Option<Vec<u64>>)> {
            all_consuming((opt(one_of("PpTt")), opt(separated_list1(char(','), number)))).parse(input)
        }
        let invalid = || RuleError::Grid {
            text: excerpt(text),
            expected: "Pw,h (plane), Tw,h or Tw+s,h (torus), Kw*,h (Klein bottle), Cw,h (cross-surface) or Sw (sphere), with sides below 2 x 10^18",
        };
        let Ok((_, (letter, sides))) = suffix(text) else {
            return TwistedGrid::parse(&text.to_ascii_uppercase()).ok_or_else(invalid);
        };
        match (letter.map(|letter| matches!(letter, 'T' | 't')), sides.as_deref()) {
            (_, None) => Ok(Self::Infinite),
            (_, Some(sides)) if sides.iter().any(|&side| side > 2 * MAX_COORDINATE as u64 + 1) => {
                Err(invalid())
            }
            (Some(wraps), Some(&[side])) => Ok(Self::flat([side, side], wraps)),
            (Some(wraps), Some(&[width, height])) => Ok(Self::flat([width, height], wraps)),
            (Some(true), Some(&[side, height, depth])) if [height, depth] == [side; 2] => {
                Self::cube(side).ok_or_else(invalid)
            }
            _ => Err(invalid()),
        }
    }

    pub(super) fn write_suffix(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.sides();
        match self {
            Self::Infinite => Ok(()),
            Self::Twisted(twist) => write!(f, ":{twist}"),
            Self::Cube { side } => write!(f, ":T{side},{side},{side}"),
            _ => write!(f, ":{}{width},{height}", if self.wraps() { 'T' } else { 'P' }),
        }
    }

    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Infinite => "unbounded".to_owned(),
            Self::Plane(size) => format!("on a {size} plane with dead cells beyond the edge"),
            Self::Torus(size) => format!("on a {size} torus"),
            Self::Strip { sides: [width, height], wraps } => {
                let across = if width == 0 { format!("{height} high") } else { format!("{width} wide") };
                format!("on an endless {} {across}", if wraps { "tube" } else { "strip" })
            }
            Self::Twisted(twist) => format!("on a {} {}", twist.size, twist.in_words()),
            Self::Cube { side } => format!("on a {side}x{side}x{side} torus"),
        }
    }
}
