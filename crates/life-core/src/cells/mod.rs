//! The cells of a pattern, in the one form that formats, engines and pictures exchange.
//!
//! Each row is cut into words of 64 cells at multiples of 64, and only the words with a live cell
//! are kept, in reading order, layer by layer. With more than two states a place has a *stack* of
//! words, one for each bit of the state. So memory follows the live area, equal patterns are equal
//! lists, and readers and writers work a word at a time. None of this shows in the public API, which
//! speaks of runs and states.

mod builder;

use std::iter;
use std::ops::RangeInclusive;

pub(crate) use builder::Builder;

use crate::geometry::{Box3, Point, Rect};
use crate::limits::LimitError;

/// Bit `i` of `bits` is bit `plane` of the state at `(x + i, y, z)`. `x` is a multiple of 64 and `bits` is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub(crate) y: i64,
    pub(crate) x: i64,
    pub(crate) bits: u64,
    pub(crate) z: i32,
    pub(crate) plane: u8,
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
    /// Whether the two have cells within `distance` columns and layers of each other, whatever their rows.
    #[inline]
    pub(crate) fn is_abreast(&self, other: &Self, distance: i64) -> bool {
        (other.start.x < self.start.x + self.length as i64 + distance)
            & (self.start.x < other.start.x + other.length as i64 + distance)
            & ((self.start.z - other.start.z).abs() <= distance)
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
    last_plane: u8,
}

impl Cells {
    /// Cells in state 1 at these points, which may come in any order and more than once.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Self, LimitError> {
        Self::from_states(points.into_iter().map(|point| (point, 1)))
    }

    /// Cells in these states, in any order. No point may come with two different states.
    pub fn from_states(cells: impl IntoIterator<Item = (Point, u8)>) -> Result<Self, LimitError> {
        Self::from_runs(cells.into_iter().map(|(start, state)| Run { start, length: 1, state }))
    }

    pub(crate) fn from_runs(mut runs: impl Iterator<Item = Run>) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        runs.try_for_each(|run| builder.put_run(run.start, run.length, run.state))?;
        builder.finish()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> u64 {
        match self.last_plane {
            0 => self.words.iter().map(|word| u64::from(word.bits.count_ones())).sum(),
            _ => self.stacks().map(|stack| u64::from(occupied(stack).count_ones())).sum(),
        }
    }

    /// The least rectangle that holds them, in whichever layer, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The first and the last layer that holds any.
    pub fn layers(&self) -> Option<RangeInclusive<i64>> {
        Some(self.words.first()?.z.into()..=self.words.last()?.z.into())
    }

    /// The longest possible runs: layer by layer, row by row from the top, and left to right in each row.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let mut pieces = self.stacks().flat_map(runs_of).peekable();
        iter::from_fn(move || {
            let mut run = pieces.next()?;
            let follows = |run: Run, next: &Run| {
                next.start == Point { x: run.start.x + run.length as i64, ..run.start }
                    && next.state == run.state
            };
            while let Some(next) = pieces.next_if(|next| follows(run, next)) {
                run.length += next.length;
            }
            Some(run)
        })
    }

    /// The place of each cell, in the order of [`runs`](Self::runs).
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.states().map(|(point, _)| point)
    }

    /// The place and the state of each cell, in the same order.
    pub fn states(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        self.runs().flat_map(|Run { start, length, state }| {
            (0..length as i64).map(move |i| (Point { x: start.x + i, ..start }, state))
        })
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    pub(crate) fn stacks(&self) -> impl Iterator<Item = &[Word]> {
        self.words.chunk_by(|a, b| b.plane > a.plane && (a.x, a.y, a.z) == (b.x, b.y, b.z))
    }

    /// The number of bits that the highest state takes; at least 1.
    pub(crate) fn planes(&self) -> usize {
        usize::from(self.last_plane) + 1
    }

    /// The highest state, if that is at least `floor`.
    pub(crate) fn state_from(&self, floor: u16) -> Option<u8> {
        (1 << self.planes() > floor)
            .then(|| self.runs().map(|run| run.state).max())?
            .filter(|&state| u16::from(state) >= floor)
    }

    /// The box around the cells.
    pub(crate) fn bounds_3d(&self) -> Option<Box3> {
        let layers = self.layers()?;
        Some(self.bounds?.through(*layers.start()..layers.end() + 1))
    }

    /// The least corner of that box, or the origin if there are no cells.
    pub(crate) fn corner(&self) -> Point {
        Point {
            z: self.words.first().map_or(0, |word| word.z.into()),
            ..self.bounds.unwrap_or_default().top_left()
        }
    }

    /// How far these are from `other`, if they are the same shape.
    pub(crate) fn shift_from(&self, other: &Self) -> Option<Point> {
        let shift = self.corner().minus(other.corner());
        let is_same = self.bounds.map(Rect::size) == other.bounds.map(Rect::size)
            && self.runs().eq(other.runs().map(|run| Run { start: run.start.plus(shift), ..run }));
        is_same.then_some(shift)
    }

    /// The same shape, moved so that the cell at `from` comes to `to`.
    pub(crate) fn moved(self, from: Point, to: Point) -> Result<Self, LimitError> {
        if from == to {
            return Ok(self);
        }
        let mut builder = Builder::default();
        builder.put_cells(&self, to.minus(from));
        builder.finish()
    }

    /// The cells that lie in a box.
    pub(crate) fn cropped(&self, [columns, rows, layers]: &Box3) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        for &word in
            self.words.iter().filter(|word| rows.contains(&word.y) && layers.contains(&word.z.into()))
        {
            let left_of = |x: i64| low_bits((x - word.x).max(0) as u64);
            builder
                .put_word(Word { bits: word.bits & left_of(columns.end) & !left_of(columns.start), ..word });
        }
        builder.finish()
    }
}

impl Word {
    /// Words are kept in this order. The low bits of `x` are free to hold the plane.
    #[inline]
    fn key(&self) -> (i32, i64, i64) {
        (self.z, self.y, self.x | i64::from(self.plane))
    }
}

/// The cells of a stack that are not in state 0.
#[inline]
fn occupied(stack: &[Word]) -> u64 {
    stack.iter().fold(0, |any, word| any | word.bits)
}

#[inline]
fn runs_of(stack: &[Word]) -> impl Iterator<Item = Run> {
    let changes = stack.iter().fold(0, |any, word| any | word.bits ^ word.bits << 1);
    let (mut starts, Word { x, y, z, .. }) = (changes & occupied(stack), stack[0]);
    iter::from_fn(move || {
        (starts != 0).then(|| {
            let first = starts.trailing_zeros();
            starts &= starts - 1;
            let length = ((changes >> first >> 1).trailing_zeros() + 1).min(64 - first);
            let state =
                stack.iter().fold(0, |state, word| state | ((word.bits >> first) as u8 & 1) << word.plane);
            Run { start: Point::new_3d(x + i64::from(first), y, z.into()), length: length.into(), state }
        })
    })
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
        assert_eq!(moved.cropped(&[-3..65, 0..1, 0..1]).unwrap(), row(-3..65));
    }

    #[test]
    fn states_and_layers_come_back_in_reading_order() {
        let cells: Vec<_> = (0..900)
            .map(|i| (Point::new_3d(i % 150 - 70, i / 150 % 3, i / 450 - 1), (i / 2 * 37 % 255 + 1) as u8))
            .collect();
        let stored = Cells::from_states(cells.iter().rev().copied()).unwrap();
        assert_eq!(stored.states().collect::<Vec<_>>(), cells);
        assert_eq!(
            (stored.population(), stored.runs().count(), stored.bounds_3d()),
            (900, 450, Some([-70..80, 0..3, -1..1]))
        );
        let mut by_rows = Builder::default();
        cells
            .chunks(150)
            .for_each(|row| by_rows.put_states(row[0].0, &row.iter().map(|cell| cell.1).collect::<Vec<_>>()));
        assert_eq!(by_rows.finish().unwrap(), stored);
    }

    #[test]
    fn far_points_are_refused() {
        for x in [i64::MIN, -(10_i64.pow(18)), 10_i64.pow(18), i64::MAX] {
            assert_eq!(Cells::from_points([Point::new(x, 0)]), Err(LimitError::Coordinate));
        }
    }
}
