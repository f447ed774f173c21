//! The engine for a bounded grid of at most 64 cells, stored in one `u64` (a *board*).
//!
//! Cell `(x, y)`, counted from the top-left cell of the grid, is bit `y * width + x`. A generation takes a
//! few dozen scalar instructions, and comparing two boards takes one.

use crate::cells::{Builder, Cells, low_bits, shifted};
use crate::geometry::Rect;
use crate::limits::LimitError;
use crate::rule::transition::{MooreTable, Totalistic, Transition};
use crate::rule::{Grid, Rule};

/// The geometry and the rule of a small grid. The boards themselves are plain `u64`s that the caller keeps.
#[derive(Clone, Debug)]
pub(crate) struct BitboardGrid {
    bounds: Rect,
    width: u32,
    /// The index of the first bit of the last row.
    last_row_start: u32,
    first_column: u64,
    last_column: u64,
    all_cells: u64,
    /// All ones on a torus, and 0 on a plane.
    wrap_mask: u64,
    live_totals: Vec<LiveTotal>,
    is_conway: bool,
}

/// A number of live cells in a 3x3 neighbourhood, centre included, for which the centre can be alive in
/// the next generation. Every `u64` is all ones or 0, so that it applies to all cells at once.
#[derive(Clone, Copy, Debug)]
struct LiveTotal {
    /// The binary digits of the number, lowest first.
    digits: [u64; 4],
    /// Whether a dead cell with this total is born.
    birth: u64,
    /// Whether a live cell with this total survives.
    survival: u64,
}

impl BitboardGrid {
    /// Returns `None` unless the rule is Life-like without B0, on a plane or torus of at most 64 cells.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let Transition::MooreTable(table) = rule.schedule().single()? else {
            return None;
        };
        let grid = rule.grid();
        let bounds = grid.bounds()?;
        if table.states != 2 || table.lives(0) || bounds.size().area() > 64 || grid.twist().is_some() {
            return None;
        }
        let totalistic = table.totalistic(MooreTable::MOORE)?;
        let width = bounds.size().width() as u32;
        let height = bounds.size().height() as u32;
        let first_column = (0..height).fold(0, |column, y| column | 1 << (y * width));
        Some(Self {
            bounds,
            width,
            last_row_start: width * (height - 1),
            first_column,
            last_column: first_column << (width - 1),
            all_cells: low_bits((width * height).into()),
            wrap_mask: all_ones_if(matches!(grid, Grid::Torus(_))),
            live_totals: live_totals(totalistic),
            is_conway: totalistic == Totalistic::CONWAY,
        })
    }

    /// Converts `cells`, which must all be on the grid, to a board.
    pub(crate) fn board(&self, cells: &Cells) -> u64 {
        let top_left = self.bounds.top_left();
        let mut board = 0;
        for word in cells.words() {
            let row = shifted(word.bits, word.x - top_left.x);
            board |= row << ((word.y - top_left.y) as u32 * self.width);
        }
        board
    }

    /// Converts a board to cells.
    pub(crate) fn cells(&self, board: u64) -> Result<Cells, LimitError> {
        let top_left = self.bounds.top_left();
        let mut cells = Builder::default();
        for (row_start, y) in (0..=self.last_row_start).step_by(self.width as usize).zip(top_left.y..) {
            cells.put(top_left.x, y, board >> row_start & low_bits(self.width.into()));
        }
        cells.finish()
    }

    /// The next generation of `board`.
    #[inline]
    pub(crate) fn step(&self, board: u64) -> u64 {
        // With a constant mask of 0, the compiler removes the wrapping.
        if self.wrap_mask == 0 { self.step_with(board, 0) } else { self.step_with(board, u64::MAX) }
    }

    #[inline(always)]
    fn step_with(&self, board: u64, wrap_mask: u64) -> u64 {
        let Self { width, last_row_start, first_column, last_column, all_cells, .. } = *self;
        // Each of these four moves the neighbour in that direction to the cell's own bit.
        let west = (board & !last_column) << 1 | (board & last_column & wrap_mask) >> (width - 1);
        let east = (board & !first_column) >> 1 | (board & first_column & wrap_mask) << (width - 1);
        let north = |rows: u64| rows.unbounded_shl(width) | (rows & wrap_mask) >> last_row_start;
        let south = |rows: u64| rows.unbounded_shr(width) | (rows & wrap_mask) << last_row_start;

        // Add along the rows and then along the columns, to get the binary digits of each cell's total.
        let (low, high) = add3(west, board, east);
        let (ones, carry) = add3(north(low), low, south(low));
        let (twos, fours) = add3(north(high), high, south(high));
        let total = [ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry];

        if self.is_conway {
            // The total must be 3, or 4 with a live centre. Totals of 8 and 9 have neither form in three digits.
            let [ones, twos, fours, _] = total;
            return (ones & twos & !fours | board & !ones & !twos & fours) & all_cells;
        }
        let mut next = 0;
        for &LiveTotal { digits, birth, survival } in &self.live_totals {
            let differs = (0..4).fold(0, |differs, digit| differs | total[digit] ^ digits[digit]);
            next |= !differs & (!board & birth | board & survival);
        }
        next & all_cells
    }
}

fn live_totals(rule: Totalistic) -> Vec<LiveTotal> {
    let outcome = |total: usize| LiveTotal {
        digits: [1, 2, 4, 8].map(|digit| all_ones_if(total & digit != 0)),
        birth: all_ones_if(rule.next(false, total)),
        survival: all_ones_if(rule.next(true, total - 1)),
    };
    (1..=9).map(outcome).filter(|total| total.birth | total.survival != 0).collect()
}

fn all_ones_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// A full adder on each bit. Returns the sum and the carry.
fn add3(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Size;
    use crate::engine::testing::{as_rule, config, life_like, reference};

    proptest! {
        #![proptest_config(config(1000))]

        #[test]
        fn agrees_with_the_reference(
            birth in 0_u16..256,
            survival in 0_u16..512,
            short_side in 1_u64..=8,
            long_side in 0_u64..64,
            is_conway in any::<bool>(),
            is_tall in any::<bool>(),
            is_torus in any::<bool>(),
            bits in any::<u64>(),
        ) {
            let long_side = long_side % (64 / short_side) + 1;
            let size = if is_tall { Size::new(short_side, long_side) } else { Size::new(long_side, short_side) };
            let grid = if is_torus { Grid::Torus(size.unwrap()) } else { Grid::Plane(size.unwrap()) };
            // The shift excludes B0.
            let rule = if is_conway { life_like(0b1000, 0b1100) } else { life_like(birth << 1, survival) };
            let bitboard = BitboardGrid::new(&as_rule(rule, grid)).unwrap();
            let cells = bitboard.cells(bits).unwrap();
            let first = bitboard.step(bitboard.board(&cells));
            let second = bitboard.step(first);
            let actual = [first, second].map(|board| bitboard.cells(board).unwrap());
            prop_assert_eq!(actual.to_vec(), reference(rule, grid, &cells, &[1, 1]));
        }
    }
}
