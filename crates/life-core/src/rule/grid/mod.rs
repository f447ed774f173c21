//! Bounded and unbounded grids, and the rulestring suffixes that describe them, such as `:T64,64`.

mod spec;
mod tiling;
mod twisted;

use std::fmt;
use std::ops::Range;

use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::{IResult, Parser};

pub use spec::GridSpec;
pub(crate) use tiling::Lattice;
pub use tiling::Tiling;
pub use twisted::TwistedGrid;

use super::RuleError;
use crate::cells::Cells;
use crate::geometry::{Box3, Point, Rect, Size};
use crate::limits::{MAX_COORDINATE, MAX_LAYER};
use crate::text::excerpt;

/// The surface that a rule runs on. As in Golly, a bounded 2D grid has its top-left cell at `(-(w/2), -(h/2))`.
///
/// ```
/// use life_core::{Grid, Rule, Size};
///
/// let torus = Grid::Torus(Size::new(20, 10).unwrap());
/// assert_eq!(Rule::default().with_grid(torus)?.to_string(), "B3/S23:T20,10");
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Grid {
    /// The unbounded plane, or unbounded space for a 3D rule.
    #[default]
    Infinite,
    /// A rectangle with dead cells all round it.
    Plane(Size),
    /// A rectangle whose opposite edges are joined.
    Torus(Size),
    /// A strip that is infinite along one axis.
    Strip {
        /// The width and the height, with 0 for the infinite side.
        sides: [u64; 2],
        /// Whether the strip's two edges are joined to make a tube.
        wraps: bool,
    },
    /// A cube whose opposite faces are joined, with coordinates from 0 to `side - 1`.
    Cube {
        /// The number of cells along each axis.
        side: u64,
    },
    /// A rectangle whose edges are joined with a shift or a twist.
    Twisted(TwistedGrid),
}

/// The boundary condition of one axis of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// The axis is unbounded.
    Unbounded,
    /// The cells beyond both ends are always dead.
    Dead,
    /// The axis wraps around.
    Periodic,
}

/// One axis of a grid. An unbounded axis has `start` and `length` 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridAxis {
    pub(crate) start: i64,
    pub(crate) length: i64,
    pub(crate) boundary: Boundary,
}

impl GridAxis {
    /// The coordinates on the axis, or `None` if the axis is unbounded.
    pub(crate) fn cells(self) -> Option<Range<i64>> {
        (self.boundary != Boundary::Unbounded).then_some(self.start..self.start + self.length)
    }

    /// Maps a coordinate onto the axis, wrapping it if necessary. Returns `None` beyond a dead boundary.
    #[inline]
    pub(crate) fn locate(self, position: i64) -> Option<i64> {
        match self.boundary {
            Boundary::Unbounded => Some(position),
            _ if (self.start..self.start + self.length).contains(&position) => Some(position),
            Boundary::Dead => None,
            Boundary::Periodic => Some(self.start + (position - self.start).rem_euclid(self.length)),
        }
    }
}

impl Grid {
    /// The width and height, or `None` if either is unbounded.
    pub fn size(self) -> Option<Size> {
        let [width, height] = self.sides();
        Size::new(width, height)
    }

    /// The rectangle that the grid covers (one layer, for a cube), or `None` if a side is unbounded.
    pub fn bounds(self) -> Option<Rect> {
        match self {
            Self::Cube { .. } => Rect::new(Point::default(), self.size()?),
            _ => self.size().map(Size::centred),
        }
    }

    /// A cubic torus, or `None` if `side` is 0 or exceeds the limit on z coordinates.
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

    /// Whether opposite edges are joined directly. False for a twisted grid, whose edges need special handling.
    pub(crate) fn wraps(self) -> bool {
        matches!(self, Self::Torus(_) | Self::Cube { .. } | Self::Strip { wraps: true, .. })
    }

    #[inline]
    pub(crate) fn twist(self) -> Option<TwistedGrid> {
        if let Self::Twisted(twist) = self { Some(twist) } else { None }
    }

    /// Maps a position onto the grid, wrapping it if necessary. Returns `None` beyond a dead boundary.
    /// For a twisted grid, use [`TwistedGrid::locate`].
    pub(crate) fn locate(self, position: Point) -> Option<Point> {
        let [x, y, z] = self.axes();
        Some(Point::new_3d(x.locate(position.x)?, y.locate(position.y)?, z.locate(position.z)?))
    }

    /// A 2D grid with new sides, which wraps if this grid does. A side of 0 is infinite.
    pub(super) fn with_sides(self, sides: [u64; 2]) -> Self {
        Self::from_sides(sides, self.wraps())
    }

    /// The grid with its x and y axes exchanged. `is_rotation` is false for a reflection in a diagonal.
    pub(crate) fn transposed(self, is_rotation: bool) -> Self {
        let [width, height] = self.sides();
        match self {
            Self::Cube { .. } => self,
            Self::Twisted(twist) => Self::Twisted(twist.transposed(is_rotation)),
            _ => self.with_sides([height, width]),
        }
    }

    fn from_sides(sides: [u64; 2], wraps: bool) -> Self {
        match Size::new(sides[0], sides[1]) {
            Some(size) if wraps => Self::Torus(size),
            Some(size) => Self::Plane(size),
            None if sides == [0, 0] => Self::Infinite,
            None => Self::Strip { sides, wraps },
        }
    }

    /// The x, y and z axes. The z axis of a 2D grid is unbounded, which is harmless since no cell leaves layer 0.
    #[inline]
    pub(crate) fn axes(self) -> [GridAxis; 3] {
        let centred_axis = |side: u64| match (side as i64, self.wraps()) {
            (0, _) => GridAxis { start: 0, length: 0, boundary: Boundary::Unbounded },
            (length, true) => GridAxis { start: -(length / 2), length, boundary: Boundary::Periodic },
            (length, false) => GridAxis { start: -(length / 2), length, boundary: Boundary::Dead },
        };
        match self {
            Self::Cube { side } => [GridAxis { start: 0, ..centred_axis(side) }; 3],
            _ => [centred_axis(self.sides()[0]), centred_axis(self.sides()[1]), centred_axis(0)],
        }
    }

    /// The grid's extent along each bounded axis, and the extent of `fallback` along each unbounded axis.
    #[inline]
    pub(crate) fn bounds_3d_or(self, fallback: &Box3) -> Box3 {
        let axes = self.axes();
        [0, 1, 2].map(|axis| axes[axis].cells().unwrap_or(fallback[axis].clone()))
    }

    /// Whether all of `cells` lie within the grid.
    #[inline]
    pub(crate) fn contains_all(self, cells: &Cells) -> bool {
        cells.bounds_3d().is_none_or(|live| {
            self.bounds_3d_or(&live)
                .iter()
                .zip(&live)
                .all(|(grid, live)| grid.start <= live.start && live.end <= grid.end)
        })
    }

    /// Whether the text after a colon has the form of a grid suffix, valid or not.
    pub(super) fn looks_like_suffix(text: &str) -> bool {
        let mut bytes = text.bytes();
        bytes.next().is_none_or(|letter| b"PTKCS".contains(&letter.to_ascii_uppercase()))
            && bytes.all(|byte| byte.is_ascii_digit() || b",+-*".contains(&byte))
    }

    /// Parses a grid suffix without its colon, such as `T64,64`.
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
        let wraps = letter.map(|letter| matches!(letter, 'T' | 't'));
        match (wraps, sides.as_deref()) {
            (_, None) => Ok(Self::Infinite),
            (_, Some(sides)) if sides.iter().any(|&side| side > 2 * MAX_COORDINATE as u64 + 1) => {
                Err(invalid())
            }
            (Some(wraps), Some(&[side])) => Ok(Self::from_sides([side, side], wraps)),
            (Some(wraps), Some(&[width, height])) => Ok(Self::from_sides([width, height], wraps)),
            (Some(true), Some(&[side, height, depth])) if [height, depth] == [side; 2] => {
                Self::cube(side).ok_or_else(invalid)
            }
            _ => Err(invalid()),
        }
    }

    /// Writes the grid suffix with its colon, or nothing for the infinite grid.
    pub(super) fn write_suffix(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.sides();
        match self {
            Self::Infinite => Ok(()),
            Self::Twisted(twist) => write!(f, ":{twist}"),
            Self::Cube { side } => write!(f, ":T{side},{side},{side}"),
            _ => write!(f, ":{}{width},{height}", if self.wraps() { 'T' } else { 'P' }),
        }
    }

    /// Describes the grid for use in a sentence, such as "on a 20x20 torus".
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
