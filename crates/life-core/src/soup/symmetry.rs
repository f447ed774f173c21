//! The symmetries that a soup can have, under apgsearch's names.
//!
//! The letter and first digit name the group. What follows says where the centre is: on one cell (`1`),
//! between two (`2`) or among four (`4`), and whether mirrors are upright (`+`) or diagonal (`x`).

use std::fmt;
use std::str::FromStr;

use super::error::SoupError;
use crate::geometry::{Point, Size};
use crate::text::excerpt;

// A motion of a rectangle: these are done in this order, and add up to a number from 0 to 7.
const TRANSPOSE: u8 = 1;
const FLIP_X: u8 = 2;
const FLIP_Y: u8 = 4;
const HALF_TURN: u8 = FLIP_X | FLIP_Y;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Any,
    Odd,
    Even,
    Exactly(u64),
}

/// A symmetry of soups: `C1` (none, the default), `C2_4`, `D4_+1`, `D8_1` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    /// The motions that leave a soup as it is, but for doing nothing.
    motions: &'static [u8],
    sides: [Side; 2],
}

const ALL: &[Symmetry] = {
    use Side::{Any, Even, Exactly, Odd};
    const fn with(name: &'static str, motions: &'static [u8], width: Side, height: Side) -> Symmetry {
        Symmetry { name, motions, sides: [width, height] }
    }
    const TURNS: &[u8] = &[HALF_TURN, TRANSPOSE | FLIP_X, TRANSPOSE | FLIP_Y];
    const UPRIGHT: &[u8] = &[HALF_TURN, FLIP_X, FLIP_Y];
    const DIAGONAL: &[u8] = &[HALF_TURN, TRANSPOSE, TRANSPOSE | HALF_TURN];
    const EVERY: &[u8] = &[1, 2, 3, 4, 5, 6, 7];
    &[
        with("C1", &[], Any, Any),
        with("C2_1", &[HALF_TURN], Odd, Odd),
        with("C2_2", &[HALF_TURN], Odd, Even),
        with("C2_4", &[HALF_TURN], Even, Even),
        with("C4_1", TURNS, Odd, Odd),
        with("C4_4", TURNS, Even, Even),
        with("D2_+1", &[FLIP_Y], Any, Odd),
        with("D2_+2", &[FLIP_Y], Any, Even),
        with("D2_x", &[TRANSPOSE], Any, Any),
        with("D4_+1", UPRIGHT, Odd, Odd),
        with("D4_+2", UPRIGHT, Odd, Even),
        with("D4_+4", UPRIGHT, Even, Even),
        with("D4_x1", DIAGONAL, Odd, Odd),
        with("D4_x4", DIAGONAL, Even, Even),
        with("D8_1", EVERY, Odd, Odd),
        with("D8_4", EVERY, Even, Even),
        with("8x32", &[], Exactly(32), Exactly(8)),
        with("4x64", &[], Exactly(64), Exactly(4)),
        with("2x128", &[], Exactly(128), Exactly(2)),
        with("1x256", &[], Exactly(256), Exactly(1)),
    ]
};

impl Symmetry {
    /// The size of a soup that is asked to be `size`: a side loses a cell if the centre needs that.
    pub(super) fn fit(self, size: Size) -> Result<Size, SoupError> {
        let fit = |length: u64, side| match side {
            Side::Any => length,
            Side::Odd => length - (length + 1) % 2,
            Side::Even => length - length % 2,
            Side::Exactly(length) => length,
        };
        let needs_square = self.motions.iter().any(|motion| motion & TRANSPOSE != 0);
        let fitted = Size::new(fit(size.width(), self.sides[0]), fit(size.height(), self.sides[1]));
        fitted
            .filter(|size| !needs_square || size.width() == size.height())
            .ok_or(SoupError::Shape { symmetry: self.name, size })
    }

    /// The most cells that must be the same as one another.
    pub(super) fn order(self) -> u128 {
        self.motions.len() as u128 + 1
    }

    pub(super) fn is_trivial(self) -> bool {
        self.motions.is_empty()
    }

    /// Where each motion takes a point, which may be outside the soup.
    pub(super) fn images(self, size: Size, Point { x, y, .. }: Point) -> impl Iterator<Item = Point> {
        self.motions.iter().map(move |&motion| {
            let (x, y) = if motion & TRANSPOSE == 0 { (x, y) } else { (y, x) };
            let flip =
                |place, length: u64, flag| if motion & flag == 0 { place } else { length as i64 - 1 - place };
            Point::new(flip(x, size.width(), FLIP_X), flip(y, size.height(), FLIP_Y))
        })
    }

    /// The first cell, in reading order, of those that must be the same as cell `(x, y)`.
    pub(super) fn original(self, size: Size, x: u64, y: u64) -> (u64, u64) {
        let images = self.images(size, Point::new(x as i64, y as i64));
        let (y, x) = images.map(|image| (image.y as u64, image.x as u64)).fold((y, x), Ord::min);
        (x, y)
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        ALL[0]
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Symmetry {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        ALL.iter().copied().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let known = ALL.iter().map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", ");
            SoupError::Symmetry { text: excerpt(text), known }
        })
    }
}
