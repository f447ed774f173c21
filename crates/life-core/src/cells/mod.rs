//! The list of cells that formats, engines and renderers exchange.
//!
//! Each row is cut into *words* of 64 cells that start at multiples of 64. Only words with a live cell are stored, in
//! *reading order*: by layer, then row, then column. A *bit plane* holds one bit of every cell's state, and a *stack*
//! is the words of all the bit planes at one position; with two states, each stack is a single word.
//!
//! Memory is therefore proportional to the live area, equal patterns have equal lists, and readers and writers handle
//! 64 cells at a time. The public API hides the words, and offers runs and states.

mod access;
mod builder;
mod transform;

use std::iter;
use std::ops::RangeInclusive;

pub(crate) use builder::Builder;

use crate::geometry::{Box2, Box3, Cuboid, Point, Rect};
use crate::limits::{LimitError, MAX_WORDS};

/// One bit plane of 64 cells: bit `i` of `bits` is bit `plane` of the state at `(x + i, y, z)`.
///
/// Within [`Cells`], every word is *aligned* (`x` is a multiple of 64) and `bits` is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub(crate) y: i64,
    pub(crate) x: i64,
    pub(crate) bits: u64,
    pub(crate) z: i32,
    pub(crate) plane: u8,
}

/// A mask of the `count` lowest bits, or of all 64 if `count` is larger.
pub(crate) const fn low_bits(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Moves a row of cells by fewer than 64 columns: to the right if `columns` is positive.
pub(crate) const fn shifted(bits: u64, columns: i64) -> u64 {
    if columns >= 0 { bits << columns } else { bits >> -columns }
}

/// Consecutive cells of one row that all have the same non-zero state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The leftmost cell.
    pub start: Point,
    /// The number of cells.
    pub length: u64,
    /// The state of every cell in the run.
    pub state: u8,
}

impl Run {
    /// Whether the two runs come within `distance` of each other in both x and z. Their rows are ignored.
    #[inline]
    pub(crate) fn is_near_in_x_and_z(&self, other: &Self, distance: i64) -> bool {
        (other.start.x < self.start.x + self.length as i64 + distance)
            & (self.start.x < other.start.x + other.length as i64 + distance)
            & ((self.start.z - other.start.z).abs() <= distance)
    }
}

/// A set of live cells, each with its position and state. A cell is live if its state is not 0.
///
/// ```
/// use life_core::{Cells, Point};
///
/// let blinker = Cells::from_points((-1..=1).map(|x| Point::new(x, 5)))?;
/// assert_eq!(blinker.population(), 3);
/// assert_eq!(blinker.bounds().unwrap().top_left(), Point::new(-1, 5));
/// assert_eq!(blinker.runs().count(), 1);
/// # Ok::<(), life_core::LimitError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    words: Vec<Word>,
    bounds: Option<Rect>,
    /// The highest bit plane in use.
    last_plane: u8,
}

impl Cells {
    /// Cells in state 1 at these points, which may come in any order and more than once.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Self, LimitError> {
        Self::from_states(points.into_iter().map(|point| (point, 1)))
    }

    /// Cells with the given positions and states, in any order. A repeated point must repeat its state.
    pub fn from_states(cells: impl IntoIterator<Item = (Point, u8)>) -> Result<Self, LimitError> {
        Self::from_runs(cells.into_iter().map(|(start, state)| Run { start, length: 1, state }))
    }

    pub(crate) fn from_runs(mut runs: impl Iterator<Item = Run>) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        runs.try_for_each(|run| builder.put_run(run.start, run.length, run.state))?;
        builder.finish()
    }

    /// Checks the limits and finds the bounding box. `words` must be in reading order, with no duplicates.
    fn from_sorted_words(words: Vec<Word>) -> Result<Self, LimitError> {
        if words.len() > MAX_WORDS {
            return Err(LimitError::Cells);
        }
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return Ok(Self::default()) };
        let mut min = Point::new_3d(i64::MAX, first.y, first.z.into());
        let mut max = Point::new_3d(i64::MIN, last.y, last.z.into());
        let mut last_plane = 0;
        for word in &words {
            min.x = min.x.min(word.x + i64::from(word.bits.trailing_zeros()));
            max.x = max.x.max(word.x + i64::from(word.bits.ilog2()));
            last_plane = last_plane.max(word.plane);
        }
        // Rows are sorted only within a layer.
        if first.z != last.z {
            for word in &words {
                min.y = min.y.min(word.y);
                max.y = max.y.max(word.y);
            }
        }
        if !min.is_within_limits() || !max.is_within_limits() {
            return Err(LimitError::Coordinate);
        }
        let bounds = Rect::spanning(min, max).ok_or(LimitError::Coordinate)?;
        Ok(Self { words, bounds: Some(bounds), last_plane })
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        match self.last_plane {
            0 => self.words.iter().map(|word| u64::from(word.bits.count_ones())).sum(),
            _ => self.stacks().map(|stack| u64::from(occupied(stack).count_ones())).sum(),
        }
    }

    /// The bounding box in x and y of the live cells of all layers, or `None` if there are no live cells.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The range of z that the live cells occupy, or `None` if there are no live cells.
    pub fn layers(&self) -> Option<RangeInclusive<i64>> {
        Some(self.words.first()?.z.into()..=self.words.last()?.z.into())
    }

    /// The live cells as maximal runs: layer by layer, row by row from the top, and left to right in each row.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let mut pieces = self.stacks().flat_map(runs_of).peekable();
        iter::from_fn(move || {
            let mut run = pieces.next()?;
            let continues = |run: Run, next: &Run| {
                next.start == Point { x: run.start.x + run.length as i64, ..run.start }
                    && next.state == run.state
            };
            while let Some(next) = pieces.next_if(|next| continues(run, next)) {
                run.length += next.length;
            }
            Some(run)
        })
    }

    /// The position of each live cell, in the order of [`runs`](Self::runs).
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.states().map(|(point, _)| point)
    }

    /// The position and state of each live cell, in the order of [`runs`](Self::runs).
    pub fn states(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        self.runs().flat_map(|Run { start, length, state }| {
            (0..length as i64).map(move |i| (Point { x: start.x + i, ..start }, state))
        })
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    /// The words grouped by position, each group in order of bit plane.
    pub(crate) fn stacks(&self) -> impl Iterator<Item = &[Word]> {
        self.words.chunk_by(|a, b| b.plane > a.plane && (a.x, a.y, a.z) == (b.x, b.y, b.z))
    }

    /// The number of bit planes that the highest state needs; at least 1.
    pub(crate) fn planes(&self) -> usize {
        usize::from(self.last_plane) + 1
    }

    /// The highest state of any cell, if it is at least `minimum`.
    pub(crate) fn highest_state_at_least(&self, minimum: u16) -> Option<u8> {
        if 1 << self.planes() <= minimum {
            return None;
        }
        let highest = self.runs().map(|run| run.state).max()?;
        (u16::from(highest) >= minimum).then_some(highest)
    }

    /// The columns and the rows of the bounding box of the live cells.
    pub(crate) fn bounds_2d(&self) -> Option<Box2> {
        self.bounds.map(|bounds| bounds.in_layers(0..1)).map(|[columns, rows, _]| [columns, rows])
    }

    /// The 3D bounding box of the live cells.
    pub(crate) fn bounds_3d(&self) -> Option<Box3> {
        let layers = self.layers()?;
        Some(self.bounds?.in_layers(*layers.start()..layers.end() + 1))
    }

    /// The box around the live cells, or `None` if there are none.
    pub fn cuboid(&self) -> Option<Cuboid> {
        self.bounds_3d().map(Cuboid::from)
    }

    /// The corner of the 3D bounding box with the smallest coordinates, or the origin if there are no cells.
    pub(crate) fn corner(&self) -> Point {
        Point {
            z: self.words.first().map_or(0, |word| word.z.into()),
            ..self.bounds.unwrap_or_default().top_left()
        }
    }

    /// The translation that takes `other` to `self`, if there is one.
    pub(crate) fn translation_from(&self, other: &Self) -> Option<Point> {
        let shift = self.corner().minus(other.corner());
        let is_same = self.bounds.map(Rect::size) == other.bounds.map(Rect::size)
            && self.runs().eq(other.runs().map(|run| Run { start: run.start.plus(shift), ..run }));
        is_same.then_some(shift)
    }

    /// Translates the cells so that position `from` goes to `to`.
    pub(crate) fn moved(self, from: Point, to: Point) -> Result<Self, LimitError> {
        if from == to {
            return Ok(self);
        }
        let mut builder = Builder::default();
        builder.put_cells(&self, to.minus(from));
        builder.finish()
    }

    /// The exclusive or of the states at each position, which is live exactly where the two differ.
    pub(crate) fn xor(&self, other: &Self) -> Result<Self, LimitError> {
        let mut words = [&self.words[..], &other.words].concat();
        // The stable sort only has to merge the two lists.
        words.sort_by_key(Word::key);
        let pairs = words.chunk_by(|a, b| a.key() == b.key());
        let combined =
            pairs.map(|pair| Word { bits: pair.iter().fold(0, |bits, word| bits ^ word.bits), ..pair[0] });
        Self::from_sorted_words(combined.filter(|word| word.bits != 0).collect())
    }

    /// Keeps only the cells inside a 3D box.
    pub(crate) fn cropped(&self, [columns, rows, layers]: &Box3) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        for &word in &self.words {
            if rows.contains(&word.y) && layers.contains(&i64::from(word.z)) {
                let left_of = |x: i64| low_bits((x - word.x).max(0) as u64);
                let inside = left_of(columns.end) & !left_of(columns.start);
                builder.put_word(Word { bits: word.bits & inside, ..word });
            }
        }
        builder.finish()
    }
}

impl Word {
    /// The sort key for reading order. The word must be aligned, so that the low bits of `x` can hold the plane.
    #[inline]
    fn key(&self) -> (i32, i64, i64) {
        (self.z, self.y, self.x | i64::from(self.plane))
    }
}

/// A mask of the live cells of a stack.
#[inline]
pub(crate) fn occupied(stack: &[Word]) -> u64 {
    stack.iter().fold(0, |any, word| any | word.bits)
}

/// The state of the cell in bit `column` of a stack.
#[inline]
fn state_in(stack: &[Word], column: u32) -> u8 {
    stack.iter().fold(0, |state, word| state | ((word.bits >> column) as u8 & 1) << word.plane)
}

/// The runs within one stack. A run that continues into the next stack is cut at the boundary.
#[inline]
fn runs_of(stack: &[Word]) -> impl Iterator<Item = Run> {
    // A bit is set for each cell whose state differs from that of the cell on its left.
    let changes = stack.iter().fold(0, |any, word| any | word.bits ^ word.bits << 1);
    let mut starts = changes & occupied(stack);
    let Word { x, y, z, .. } = stack[0];
    iter::from_fn(move || {
        if starts == 0 {
            return None;
        }
        let column = starts.trailing_zeros();
        starts &= starts - 1;
        let length = ((changes >> column >> 1).trailing_zeros() + 1).min(64 - column);
        let start = Point::new_3d(x + i64::from(column), y, z.into());
        Some(Run { start, length: length.into(), state: state_in(stack, column) })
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
        assert_eq!(stored.population(), 900);
        assert_eq!(stored.runs().count(), 450);
        assert_eq!(stored.bounds_3d(), Some([-70..80, 0..3, -1..1]));
        let mut by_rows = Builder::default();
        for row in cells.chunks(150) {
            let (start, _) = row[0];
            let states: Vec<_> = row.iter().map(|&(_, state)| state).collect();
            by_rows.put_states(start, &states);
        }
        assert_eq!(by_rows.finish().unwrap(), stored);
    }

    #[test]
    fn far_points_are_refused() {
        for x in [i64::MIN, -(10_i64.pow(18)), 10_i64.pow(18), i64::MAX] {
            assert_eq!(Cells::from_points([Point::new(x, 0)]), Err(LimitError::Coordinate));
        }
    }
}
