//! Makes patterns of arrays of states, for the readers of binary files.

use std::io;

use super::error::{ReadError, Warning};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::input::lines::Lines;
use super::options::ReadOptions;
use crate::geometry::{Point, Rect, Size};
use crate::pattern::Pattern;
use crate::rule::{Grid, GridSpec, Rule, Tiling};

/// Turns arrays of states into patterns, as a [`Reader`](super::Reader) does a matrix in CSV.
///
/// ```
/// use life_core::Size;
/// use life_core::format::{ArrayReader, ReadOptions};
///
/// let size = Size::new(3, 2).unwrap();
/// let board = ArrayReader::new(ReadOptions::default()).read(size, &[1, 1, 1, 0, 0, 1])?;
/// assert_eq!(board.rule().to_string(), "B3/S23:P3,2");
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
pub struct ArrayReader {
    context: ReadContext<'static>,
    rule: Rule,
}

impl ArrayReader {
    /// Creates a reader for any number of arrays.
    pub fn new(options: ReadOptions) -> Self {
        let context = ReadContext::new(Lines::new(Box::new(io::empty())), options);
        Self { rule: context.default_rule(), context }
    }

    /// Whether the rule is 3D, so that an array has layers.
    pub fn is_3d(&self) -> bool {
        self.rule.tiling() == Tiling::Cubic
    }

    /// The pattern whose states are given row by row, and under a 3D rule layer by layer. A flat board is a bounded
    /// plane of its own size. Space has no such edges, so a 3D one starts at the origin of infinite space.
    pub fn read(&mut self, size: Size, states: &[u8]) -> Result<Pattern, ReadError> {
        let [width, height] = [size.width(), size.height()].map(|side| side as usize);
        let highest = states.iter().copied().fold(0, u8::max);
        check_state(&self.rule, highest.into(), || {
            let index = states.iter().position(|&state| state == highest).unwrap_or(0);
            format!("the cell in row {}, column {}", index / width % height + 1, index % width + 1)
        })?;
        let (corner, grid) = self.place(size, states.len());
        let mut record = RawRecord { frame: Rect::new(corner, size), ..RawRecord::default() };
        for (layer, z) in states.chunks(width.saturating_mul(height)).zip(0..) {
            for (row, y) in layer.chunks(width).zip(corner.y..) {
                record.cells.put_states(Point::new_3d(corner.x, y, z), row);
            }
        }
        // An array has no lines for a message to name.
        let rule = self.rule.clone().with_grid_unchecked(grid);
        self.context.finish(record, rule).map_err(|error| error.kind.into())
    }

    /// The first cell and the grid of an array. A cube that fills the torus that was asked for stays where it is.
    fn place(&self, size: Size, cells: usize) -> (Point, Grid) {
        if !self.is_3d() {
            return (size.centred().top_left(), Grid::Plane(size));
        }
        let is_cube =
            size.width() == size.height() && size.area() * u128::from(size.width()) == cells as u128;
        let is_wanted = |&cube: &Grid| {
            [GridSpec::Torus, GridSpec::Exactly(cube)].map(Some).contains(&self.context.options.chosen_grid())
        };
        (Point::default(), Grid::cube(size.width()).filter(|_| is_cube).filter(is_wanted).unwrap_or_default())
    }

    /// Removes and returns the warnings collected since the previous call.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        self.context.warnings.drain(..).map(|warning| Warning::new(warning.kind, warning.message))
    }
}
