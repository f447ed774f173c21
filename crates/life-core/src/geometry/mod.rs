//! Points, sizes, rectangles, boxes, transforms and symmetry groups.
//!
//! x grows to the right, y downward, and z away from the viewer.

mod boxes;
mod symmetry;
mod transform;

use std::fmt;
use std::ops::Range;

pub use boxes::Cuboid;
pub(crate) use boxes::{Box2, Box3, union};
use num_bigint::{BigInt, BigUint};
pub use symmetry::SymmetryGroup;
pub(crate) use symmetry::hexagonal_symmetry_name;
pub use transform::{CentredTransform, Transform};

use crate::limits::{MAX_COORDINATE, MAX_LAYER};

/// The coordinates of a cell.
///
/// ```
/// use life_core::Point;
///
/// assert_eq!(Point::new(3, -4).to_string(), "3,-4");
/// assert_eq!(Point::new_3d(3, -4, 5), Point::from([3, -4, 5]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
    /// The layer, which is 0 unless the rule is three-dimensional.
    pub z: i64,
}

impl Point {
    /// The point in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y, z: 0 }
    }

    /// The point in column `x` and row `y` of layer `z`.
    pub const fn new_3d(x: i64, y: i64, z: i64) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new_3d(self.x + other.x, self.y + other.y, self.z + other.z)
    }

    #[inline]
    pub(crate) fn minus(self, other: Self) -> Self {
        Self::new_3d(self.x - other.x, self.y - other.y, self.z - other.z)
    }

    pub(crate) fn is_within_limits(self) -> bool {
        let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
        allowed.contains(&self.x) && allowed.contains(&self.y) && (-MAX_LAYER..=MAX_LAYER).contains(&self.z)
    }
}

impl From<[i64; 3]> for Point {
    fn from([x, y, z]: [i64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Point> for [i64; 3] {
    fn from(point: Point) -> Self {
        [point.x, point.y, point.z]
    }
}

/// Prints `x,y`, or `x,y,z` if z is not 0.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)?;
        if self.z == 0 { Ok(()) } else { write!(f, ",{}", self.z) }
    }
}

/// A width and a height, each at least 1 and less than 2 × 10^18.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u64,
    height: u64,
}

impl Size {
    /// Returns `None` if a side is 0, or is 2 × 10^18 or more.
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

/// A rectangle of at least one cell. The default is the single cell at the origin.
///
/// ```
/// use life_core::{Point, Rect, Size};
///
/// let rect = Rect::new(Point::new(-1, -1), Size::new(3, 2).unwrap()).unwrap();
/// assert_eq!(rect.bottom_right(), Point::new(1, 0));
/// ```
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
    /// The rectangle with this top-left cell. Returns `None` if any cell would be 10^18 or more from the origin.
    pub fn new(corner: Point, size: Size) -> Option<Self> {
        let rect = Self { corner: Point { z: 0, ..corner }, size };
        (corner.is_within_limits() && rect.bottom_right().is_within_limits()).then_some(rect)
    }

    /// The rectangle from a top-left cell to a bottom-right one.
    pub(crate) fn spanning(top_left: Point, bottom_right: Point) -> Option<Self> {
        let side = |first: i64, last: i64| Some(u64::try_from(last.checked_sub(first)?).ok()? + 1);
        let size = Size::new(side(top_left.x, bottom_right.x)?, side(top_left.y, bottom_right.y)?)?;
        Self::new(top_left, size)
    }

    /// The top-left cell.
    pub fn top_left(self) -> Point {
        self.corner
    }

    /// The bottom-right cell.
    pub fn bottom_right(self) -> Point {
        Point::new(self.corner.x + self.size.width as i64 - 1, self.corner.y + self.size.height as i64 - 1)
    }

    /// The width and height.
    pub fn size(self) -> Size {
        self.size
    }

    /// The smallest rectangle that contains both `self` and `other`.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let corner = Point::new(self.corner.x.min(other.corner.x), self.corner.y.min(other.corner.y));
        let width = (self.bottom_right().x.max(other.bottom_right().x) - corner.x + 1) as u64;
        let height = (self.bottom_right().y.max(other.bottom_right().y) - corner.y + 1) as u64;
        Self { corner, size: Size { width, height } }
    }

    /// The 3D box formed by this rectangle in each of `layers`.
    pub fn in_layers(self, layers: Range<i64>) -> [Range<i64>; 3] {
        [self.corner.x..self.bottom_right().x + 1, self.corner.y..self.bottom_right().y + 1, layers]
    }
}

/// A rectangle of at least one cell with big-integer coordinates, for patterns that a [`Rect`] cannot contain.
///
/// ```
/// use life_core::{BigInt, BigRect};
///
/// let far = BigRect::new([BigInt::from(1) << 100, 0.into()], [3_u8.into(), 3_u8.into()]).unwrap();
/// assert_eq!(far.rect(), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BigRect {
    corner: [BigInt; 2],
    sides: [BigUint; 2],
}

impl BigRect {
    /// The rectangle with this top-left cell, width and height. Returns `None` if a side is 0.
    pub fn new(corner: [BigInt; 2], sides: [BigUint; 2]) -> Option<Self> {
        (!sides.contains(&BigUint::ZERO)).then_some(Self { corner, sides })
    }

    /// The rectangle from a top-left cell to a bottom-right one.
    pub(crate) fn spanning(corner: [BigInt; 2], last: [BigInt; 2]) -> Self {
        Self { sides: [0, 1].map(|axis| (&last[axis] - &corner[axis]).magnitude() + 1_u8), corner }
    }

    /// The first column.
    pub fn x(&self) -> &BigInt {
        &self.corner[0]
    }

    /// The first row.
    pub fn y(&self) -> &BigInt {
        &self.corner[1]
    }

    /// The number of columns.
    pub fn width(&self) -> &BigUint {
        &self.sides[0]
    }

    /// The number of rows.
    pub fn height(&self) -> &BigUint {
        &self.sides[1]
    }

    pub(crate) fn bottom_right(&self) -> [BigInt; 2] {
        [0, 1].map(|axis| &self.corner[axis] + BigInt::from(self.sides[axis].clone()) - 1)
    }

    /// This rectangle as a [`Rect`], if it lies within 10^18 cells of the origin.
    pub fn rect(&self) -> Option<Rect> {
        let point = |[x, y]: &[BigInt; 2]| Some(Point::new(x.try_into().ok()?, y.try_into().ok()?));
        Rect::spanning(point(&self.corner)?, point(&self.bottom_right())?)
    }

    /// The smallest rectangle that contains both `self` and `other`.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let [own_right, own_bottom] = self.bottom_right();
        let [other_right, other_bottom] = other.bottom_right();
        let top_left = [self.x().min(other.x()).clone(), self.y().min(other.y()).clone()];
        Self::spanning(top_left, [own_right.max(other_right), own_bottom.max(other_bottom)])
    }
}

impl From<Rect> for BigRect {
    fn from(Rect { corner, size }: Rect) -> Self {
        Self { corner: [corner.x.into(), corner.y.into()], sides: [size.width.into(), size.height.into()] }
    }
}
