//! A bounded grid of at most 64 cells, held in one machine word.
//!
//! Cell `(x, y)` is bit `y * width + x`, counted from the grid's top-left cell. A generation is a few
//! dozen scalar instructions, and two boards are compared in one.

use crate::cells::{Builder, Cells, low_bits, shifted};
use crate::geometry::Rect;
use crate::limits::LimitError;
use crate::rule::transition::{MooreTable, Totalistic, Transition};
use crate::rule::{Grid, Rule};

/// The shape of a small grid and its rule. A board on it is a bare `u64`.
#[derive(Clone, Debug)]
pub(crate) struct BitboardGrid {
    bounds: Rect,
    width: u32,
    /// The bit of the first cell of the last row.
    last_row: u32,
    first_column: u64,
    last_column: u64,
    all: u64,
    /// All ones on a torus, and 0 on a plane.
    wraps: u64,
    /// The bits of each total of a 3x3 block that can give life, and whether it does to a dead and to a
    /// live cell. Each of these is all ones or 0.
    totals: Vec<([u64; 4], u64, u64)>,
}

impl BitboardGrid {
    /// `None` unless the grid is bounded and small enough, and the rule Life-like.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let (Transition::MooreTable(block), grid) = (rule.schedule().single()?, rule.grid()) else {
            return None;
        };
        let rule = block.totalistic(MooreTable::MOORE).filter(|_| block.states == 2 && !block.lives(0))?;
        let bounds = grid.bounds().filter(|bounds| bounds.size().area() <= 64 && grid.twist().is_none())?;
        let (width, height) = (bounds.size().width() as u32, bounds.size().height() as u32);
        let first_column = (0..height).fold(0, |column, y| column | 1 << (y * width));
        Some(Self {
            bounds,
            width,
            last_row: width * (height - 1),
            first_column,
            last_column: first_column << (width - 1),
            all: low_bits((width * height).into()),
            wraps: mask(matches!(grid, Grid::Torus(_))),
            totals: totals(rule),
        })
    }

    /// The board with these cells, which must be on the grid.
    pub(crate) fn board(&self, cells: &Cells) -> u64 {
        let corner = self.bounds.top_left();
        cells.words().iter().fold(0, |board, word| {
            let row = shifted(word.bits, word.x - corner.x);
            board | row << ((word.y - corner.y) as u32 * self.width)
        })
    }

    pub(crate) fn cells(&self, board: u64) -> Result<Cells, LimitError> {
        let mut cells = Builder::default();
        for (first, y) in (0..=self.last_row).step_by(self.width as usize).zip(self.bounds.top_left().y..) {
            cells.put(self.bounds.top_left().x, y, board >> first & low_bits(self.width.into()));
        }
        cells.finish()
    }

    #[inline]
    pub(crate) fn step(&self, board: u64) -> u64 {
        let Self { width, last_row, first_column, last_column, all, wraps, .. } = *self;
        let left = (board & !last_column) << 1 | (board & last_column & wraps) >> (width - 1);
        let right = (board & !first_column) >> 1 | (board & first_column & wraps) << (width - 1);
        let above = |rows: u64| rows.unbounded_shl(width) | (rows & wraps) >> last_row;
        let below = |rows: u64| rows.unbounded_shr(width) | (rows & wraps) << last_row;

        let (low, high) = add3(left, board, right);
        let (ones, carry) = add3(above(low), low, below(low));
        let (odd_pairs, fours) = add3(above(high), high, below(high));
        let total = [ones, odd_pairs ^ carry, fours ^ (odd_pairs & carry), fours & odd_pairs & carry];
        let next = self.totals.iter().fold(0, |next, &(wanted, if_dead, if_alive)| {
            let differs = (0..4).fold(0, |differs, bit| differs | total[bit] ^ wanted[bit]);
            next | !differs & (!board & if_dead | board & if_alive)
        });
        next & all
    }
}

fn totals(rule: Totalistic) -> Vec<([u64; 4], u64, u64)> {
    let effect = |total: usize| {
        (
            [1, 2, 4, 8].map(|bit| mask(total & bit != 0)),
            mask(rule.next(false, total)),
            mask(rule.next(true, total - 1)),
        )
    };
    (1..=9).map(effect).filter(|&(_, if_dead, if_alive)| if_dead | if_alive != 0).collect()
}

fn mask(is_set: bool) -> u64 {
    u64::from(is_set).wrapping_neg()
}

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
        fn agrees_with_the_reference((birth, survival) in (0_u16..256, 0_u16..512), short in 1_u64..=8, long in 0_u64..64, kind in 0..4, bits in any::<u64>()) {
            let long = long % (64 / short) + 1;
            let size = if kind & 1 == 0 { Size::new(short, long) } else { Size::new(long, short) }.unwrap();
            let grid = if kind & 2 == 0 { Grid::Plane(size) } else { Grid::Torus(size) };
            let rule = life_like(birth << 1, survival);
            let word = BitboardGrid::new(&as_rule(rule, grid)).unwrap();
            let cells = word.cells(bits).unwrap();
            let next = word.step(word.board(&cells));
            prop_assert_eq!([next, word.step(next)].map(|board| word.cells(board).unwrap()).to_vec(), reference(rule, grid, &cells, &[1, 1]));
        }
    }
}
