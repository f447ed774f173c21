//! A spaceship shape of fixed size that needs no allocation, and that can be read at any generation.

use super::Spaceship;
use crate::engine::kernel::active_rows::{self, SQUARE_SIDE};
use crate::engine::kernel::pass::{HALO, Pass};
use crate::geometry::Box2;

/// The rows of a 16x16 square, in which a small spaceship can move for one pass in any direction.
type Square = [u16; SQUARE_SIDE];

/// The cells of a small spaceship in each of the four generations of a pass.
#[derive(Clone)]
pub(crate) struct Phases {
    squares: [Square; HALO],
    populations: [u8; HALO],
    /// The x and y of the top-left cell of the squares, when the spaceship was identified.
    origin: [i64; 2],
}

impl Phases {
    /// The greatest width or height of a spaceship, in cells: the length of the heavyweight spaceship.
    pub(crate) const MAX_SIDE: i64 = 7;
}

impl Spaceship<Phases> {
    /// Runs the cells in `extent` alone for a full pass, and returns them if they are a small spaceship.
    ///
    /// `read_row` returns the cells of `extent` at a given y, with the first column at bit 0.
    pub(crate) fn identify(extent: &Box2, read_row: impl Fn(i64) -> u64, pass: Pass<'_>) -> Option<Self> {
        if extent.iter().any(|side| side.end - side.start > Phases::MAX_SIDE) {
            return None;
        }
        let mut history = [[0; SQUARE_SIDE]; HALO + 1];
        for (row, y) in history[0][HALO..].iter_mut().zip(extent[1].clone()) {
            *row = (read_row(y) << HALO) as u16;
        }
        for generation in 0..HALO {
            history[generation + 1] = active_rows::step_square(pass, generation, history[generation]);
        }
        let [squares @ .., last] = history;
        let velocity = translation(&squares[0], &last).filter(|&velocity| velocity != [0, 0])?;

        // The engine may look at the spaceship in the middle of a pass, so its box covers every phase.
        let all_phases = std::array::from_fn(|y| history.iter().fold(0, |all, square| all | square[y]));
        let covered = bounds(&all_phases)?;
        let origin = [0, 1].map(|axis| extent[axis].start - HALO as i64);
        let extent = [0, 1].map(|axis| origin[axis] + covered[axis].start..origin[axis] + covered[axis].end);
        let populations = squares.map(|square| square.iter().map(|row| row.count_ones() as u8).sum());
        Some(Self::new(Phases { squares, populations, origin }, extent, velocity))
    }

    /// Whether the two spaceships can never interact.
    pub(crate) fn never_meets(&self, other: &Self) -> bool {
        let [own, others] = [self.envelope(), other.envelope()];
        // Each box covers a whole pass, but the two passes need not start in the same generation.
        let is_apart = |axis: usize| {
            let [a, b] = [&own.extent[axis], &others.extent[axis]];
            (a.start - b.end).max(b.start - a.end) >= 2 + self.velocity[axis].abs()
        };
        self.velocity == other.velocity && (is_apart(0) || is_apart(1))
            || own.passes_clear_of(&others) == u64::MAX
    }

    pub(crate) fn population(&self) -> u64 {
        self.shape.populations[self.phase()].into()
    }

    /// The non-empty rows of the spaceship now, as `(x, y, bits)`. Bit 0 is the cell at `(x, y)`.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (i64, i64, u64)> + use<> {
        let [dx, dy] = self.displacement();
        let left = self.shape.origin[0] + dx;
        let top = self.shape.origin[1] + dy;
        let rows = self.shape.squares[self.phase()].into_iter().zip(top..);
        rows.filter(|&(bits, _)| bits != 0).map(move |(bits, y)| (left, y, bits.into()))
    }

    fn phase(&self) -> usize {
        (self.age % HALO as u64) as usize
    }
}

/// The offset along x and y from `before` to `after`, if both hold the same non-empty shape.
fn translation(before: &Square, after: &Square) -> Option<[i64; 2]> {
    let from = bounds(before)?;
    let to = bounds(after)?;
    let offset = [0, 1].map(|axis| to[axis].start - from[axis].start);
    cropped_rows(before, from).eq(cropped_rows(after, to)).then_some(offset)
}

/// The rows of `square` within its bounding box, shifted so that the first column of the box is bit 0.
fn cropped_rows(square: &Square, [columns, rows]: Box2) -> impl Iterator<Item = u16> {
    rows.map(move |y| square[y as usize] >> columns.start)
}

/// The bounding box of the live cells, relative to the square.
fn bounds(square: &Square) -> Option<Box2> {
    let top = square.iter().position(|&row| row != 0)? as i64;
    let bottom = square.iter().rposition(|&row| row != 0)? as i64;
    let columns = square.iter().fold(0, |all, row| all | row);
    let left = i64::from(columns.trailing_zeros());
    let right = i64::from(columns.ilog2());
    Some([left..right + 1, top..bottom + 1])
}
