//! The cells of a pattern, in the one form that formats, engines and pictures exchange.
//!
//! Each row is cut into words of 64 cells at multiples of 64, and only the words with a live cell
//! are kept, in reading order. So memory follows the live area, equal patterns are equal lists, and
//! readers and writers work a word at a time. None of this shows in the public API, which speaks
//! of runs and states.

mod builder;

use std::iter;

pub(crate) use builder::Builder;

use crate::geometry::{Point, Rect};
use crate::limits::LimitError;

/// Bit `i` of `bits` is the cell at `(x + i, y)`. `x` is a multiple of 64 and `bits` is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub(crate) y: i64,
    pub(crate) x: i64,
    pub(crate) bits: u64,
}

/// The `count` lowest bits; all of them from 64 up.
pub(crate) const fn low_bits(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// A row of cells moved by fewer than 64 columns, to the east if that is positive.
pub(crate) const fn shifted(bits: u64, columns: i64) -> u64 {
    if columns >= 0 { bits << columns } else { bits >> -columns }
}

/// A stretch of one row in which every cell has the same state, other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Run {
    /// The leftmost cell.
    pub start: Point,
    /// The number of cells.
    pub length: u64,
    /// Their state.
    pub state: u8,
}

impl Run {
    /// Whether the two have cells within `distance` columns of each other, whatever their rows.
    #[inline]
    pub(crate) fn is_within_columns(&self, other: &Self, distance: i64) -> bool {
        (other.start.x < self.start.x + self.length as i64 + distance)
            & (self.start.x < other.start.x + other.length as i64 + distance)
    }
}

/// The cells that are not in state 0, each at its own place on the plane.
///
/// ```
/// use life_core::{Cells, Point};
///
/// let blinker = Cells::from_points((-1..=1).map(|x| Point::new(x, 5)))?;
/// assert_eq!(blinker.population(), 3);
/// assert_eq!(blinker.bounds().unwrap().corner(), Point::new(-1, 5));
/// assert_eq!(blinker.runs().count(), 1);
/// # Ok::<(), life_core::LimitError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    words: Vec<Word>,
    bounds: Option<Rect>,
}

impl Cells {
    /// Cells in state 1 at these points, which may come in any order and more than once.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        for point in points {
            builder.put_run(point, 1)?;
        }
        builder.finish()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.bits.count_ones())).sum()
    }

    /// The least rectangle that holds them, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The longest possible runs, row by row from the top and left to right in each row.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let mut pieces = self.words.iter().flat_map(|word| word.runs()).peekable();
        iter::from_fn(move || {
            let mut run = pieces.next()?;
            let end = |run: Run| Point::new(run.start.x + run.length as i64, run.start.y);
            while let Some(next) = pieces.next_if(|next| next.start == end(run)) {
                run.length += next.length;
            }
            Some(run)
        })
    }

    /// The place of each cell, in the order of [`runs`](Self::runs).
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.runs().flat_map(|Run { start, length, .. }| {
            (0..length as i64).map(move |i| Point::new(start.x + i, start.y))
        })
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    /// Whether these are the same shape as `other`, wherever that is.
    pub(crate) fn is_shifted(&self, other: &Self) -> bool {
        let (here, there) = (self.bounds.unwrap_or_default(), other.bounds.unwrap_or_default());
        let from = |corner: Point| {
            move |run: Run| (run.start.x - corner.x, run.start.y - corner.y, run.length, run.state)
        };
        here.size() == there.size()
            && self.runs().map(from(here.corner())).eq(other.runs().map(from(there.corner())))
    }

    /// The same shape, moved so that the cell at `from` comes to `to`.
    pub(crate) fn moved(self, from: Point, to: Point) -> Result<Self, LimitError> {
        if from == to {
            return Ok(self);
        }
        let mut builder = Builder::default();
        for word in &self.words {
            builder.put(word.x + (to.x - from.x), word.y + (to.y - from.y), word.bits);
        }
        builder.finish()
    }

    /// The cells that lie in `rect`.
    pub(crate) fn cropped(&self, rect: Rect) -> Result<Self, LimitError> {
        let (first, last) = (rect.corner(), rect.last());
        let mut builder = Builder::default();
        for word in self.words.iter().filter(|word| (first.y..=last.y).contains(&word.y)) {
            let left_of = |x: i64| low_bits((x - word.x).max(0) as u64);
            builder.put(word.x, word.y, word.bits & left_of(last.x + 1) & !left_of(first.x));
        }
        builder.finish()
    }
}

impl Word {
    fn runs(self) -> impl Iterator<Item = Run> {
        let mut bits = self.bits;
        iter::from_fn(move || {
            (bits != 0).then(|| {
                let skipped = bits.trailing_zeros();
                let length = (bits >> skipped).trailing_ones();
                bits &= !low_bits((skipped + length).into());
                let start = Point::new(self.x + i64::from(skipped), self.y);
                Run { start, length: length.into(), state: 1 }
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(xs: impl IntoIterator<Item = i64>) -> Cells {
        Cells::from_points(xs.into_iter().map(|x| Point::new(x, 0))).unwrap()
    }

    #[test]
    fn order_and_repeats_do_not_matter() {
        assert_eq!(row([200, -1, 63, 64, -1]), row([-1, 63, 64, 200]));
    }

    #[test]
    fn a_run_crosses_words() {
        let runs: Vec<_> = row((-70..130).chain([131])).runs().map(|r| (r.start.x, r.length)).collect();
        assert_eq!(runs, [(-70, 200), (131, 1)]);
    }

    #[test]
    fn moving_and_cropping_cut_inside_words() {
        let moved = row(0..100).moved(Point::new(0, 0), Point::new(-7, 0)).unwrap();
        assert_eq!(moved, row(-7..93));
        let window = Rect::spanning(Point::new(-3, 0), Point::new(64, 0)).unwrap();
        assert_eq!(moved.cropped(window).unwrap(), row(-3..65));
    }

    #[test]
    fn far_points_are_refused() {
        for x in [i64::MIN, -(10_i64.pow(18)), 10_i64.pow(18), i64::MAX] {
            assert_eq!(Cells::from_points([Point::new(x, 0)]), Err(LimitError::Coordinate));
        }
    }
}
