//! Points, sizes and rectangles. x grows to the right and y grows downward.

use std::fmt;

use crate::limits::MAX_COORDINATE;

/// The place of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The point in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn is_within_limits(self) -> bool {
        let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
        allowed.contains(&self.x) && allowed.contains(&self.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A width and a height, each at least 1 and less than 2 × 10^18.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u64,
    height: u64,
}

impl Size {
    /// `None` if a side is 0 or too long.
    pub fn new(width: u64, height: u64) -> Option<Self> {
        let allowed = 1..=2 * MAX_COORDINATE as u64 + 1;
        (allowed.contains(&width) && allowed.contains(&height)).then_some(Self { width, height })
    }

    pub(crate) const fn square(side: u64) -> Self {
        Self { width: side, height: side }
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    pub(crate) fn fits_in(self, other: Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }

    /// The rectangle of this size around the origin, placed as Golly places a bounded grid.
    pub(crate) fn centred(self) -> Rect {
        let corner = Point::new(-(self.width as i64 / 2), -(self.height as i64 / 2));
        Rect { corner, size: self }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle of at least one cell. The default is the one cell at the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    corner: Point,
    size: Size,
}

impl Default for Rect {
    fn default() -> Self {
        Size::square(1).centred()
    }
}

impl Rect {
    /// The rectangle with this top-left cell. `None` if it reaches 10^18 cells from the origin.
    pub fn new(corner: Point, size: Size) -> Option<Self> {
        let rect = Self { corner, size };
        (corner.is_within_limits() && rect.last().is_within_limits()).then_some(rect)
    }

    /// The rectangle from a top-left cell to a bottom-right one.
    pub(crate) fn spanning(first: Point, last: Point) -> Option<Self> {
        let side = |from: i64, to: i64| u64::try_from(to.checked_sub(from)?).ok().map(|n| n + 1);
        Self::new(first, Size::new(side(first.x, last.x)?, side(first.y, last.y)?)?)
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        self.corner
    }

    /// The bottom-right cell.
    pub fn last(self) -> Point {
        Point::new(self.corner.x + self.size.width as i64 - 1, self.corner.y + self.size.height as i64 - 1)
    }

    /// The width and height.
    pub fn size(self) -> Size {
        self.size
    }

    /// The least rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let corner = Point::new(self.corner.x.min(other.corner.x), self.corner.y.min(other.corner.y));
        let width = (self.last().x.max(other.last().x) - corner.x + 1) as u64;
        let height = (self.last().y.max(other.last().y) - corner.y + 1) as u64;
        Self { corner, size: Size { width, height } }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}
