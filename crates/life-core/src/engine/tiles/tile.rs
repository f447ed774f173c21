//! The kernel for sparse patterns: one small tile, four generations.
//!
//! A tile owns 24x24 cells. With a margin of 4 from its neighbours it makes a 32x32 *window*. Errors
//! creep in from the window's edge at one cell a generation, so after four the tile is still exact.
//!
//! A row is a `u32` and a window is four vectors of eight rows. Row `r` is lane `r / 4` of vector
//! `r % 4`, so the rows above and below are in the same lane of the vectors before and after, and
//! the top and bottom margins are exactly the first and last lanes:
//!
//! ```text
//!              lane 0   1   2   3   4   5   6    7          bit 0..4   4..28   28..32
//!   vector 0        0 | 4   8  12  16  20  24 | 28              west |  own  | east
//!   vector 1        1 | 5   9  13  17  21  25 | 29
//!   vector 2        2 | 6  10  14  18  22  26 | 30
//!   vector 3        3 | 7  11  15  19  23  27 | 31
//!               north |          own          | south
//! ```
//!
//! At rest a tile's margin bits are 0, and its spare lanes hold what its neighbours will ask for:
//! lane 0 its own last four rows and lane 7 its first four. Fetching a margin is then a blend.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::axis::MARGIN;
use super::circuit::{Circuit, Row};
use crate::cells::low_bits;

/// The side of a full tile.
pub(super) const SIDE: usize = 24;

const OWN_COLUMNS: u32 = 0x0fff_fff0;
const WEST_COLUMNS: u32 = 0x0000_00f0;
const EAST_COLUMNS: u32 = 0x0f00_0000;

/// A set of the nine tiles of a 3x3 block: bit `3 * row + column`, from the north-west.
pub(super) type Around = u16;

/// The number of the middle tile in a 3x3 block.
pub(super) const MIDDLE: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Tile([[u32; 8]; 4]);

/// The shape of a tile at the edge of a bounded grid, where tiles are smaller or meet a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rim {
    pub(super) width: usize,
    pub(super) height: usize,
    /// The width of the tile to the west.
    pub(super) west_width: usize,
    /// The columns of the window that are on the grid, as bits.
    pub(super) open_columns: u32,
    /// The rows of the window that are on the grid, as bits.
    pub(super) open_rows: u32,
}

impl Tile {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The tile's own row `y`, with its first cell at bit 0.
    pub(super) fn row(&self, y: usize) -> u32 {
        self.window_row(MARGIN + y) >> MARGIN
    }

    /// Adds cells to row `y` of a tile of `height` rows.
    pub(super) fn add_to_row(&mut self, y: usize, height: usize, cells: u32) {
        let cells = cells << MARGIN;
        *self.window_row_mut(MARGIN + y) |= cells;
        if y < MARGIN {
            *self.window_row_mut(MARGIN + SIDE + y) |= cells;
        }
        if y + MARGIN >= height {
            *self.window_row_mut(y + MARGIN - height) |= cells;
        }
    }

    /// The tiles whose windows hold a cell that differs between `self` and `other`.
    pub(super) fn reach_of_changes(&self, other: &Self, width: usize, height: usize) -> Around {
        let changed = |rows: std::ops::Range<usize>| rows.fold(0, |all, y| all | self.row(y) ^ other.row(y));
        let bands = [0..MARGIN.min(height), 0..height, height.saturating_sub(MARGIN)..height];
        bands.into_iter().map(changed).enumerate().fold(0, |reach, (band, columns)| {
            let west = columns & low_bits(MARGIN as u64) as u32 != 0;
            let east = columns >> width.saturating_sub(MARGIN) != 0;
            let row = Around::from(west) | Around::from(columns != 0) << 1 | Around::from(east) << 2;
            reach | row << (3 * band)
        })
    }

    fn window_row(&self, row: usize) -> u32 {
        self.0[row % 4][row / 4]
    }

    fn window_row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % 4][row / 4]
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> u32x8<S> {
        u32x8::from_slice(simd, &self.0[index])
    }
}

/// Runs the middle one of nine full tiles into `next`, and says which tiles must look again.
#[inline(always)]
pub(super) fn advance<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    generations: usize,
    around: [&Tile; 9],
    next: &mut Tile,
) -> Around {
    let mut window = [u32x8::splat(simd, 0); 4];
    for (index, rows) in window.iter_mut().enumerate() {
        *rows = column(simd, around, 0, index) >> SIDE as u32
            | column(simd, around, 1, index)
            | column(simd, around, 2, index) << SIDE as u32;
    }
    for _ in 0..generations {
        window = generation(circuit, window);
    }
    let mut changed = u32x8::splat(simd, 0);
    for (index, rows) in window.into_iter().enumerate() {
        let rows = rows & OWN_COLUMNS;
        changed |= rows ^ around[MIDDLE].vector(simd, index);
        let r = rows.to_array();
        u32x8::load_array(simd, [r[6], r[1], r[2], r[3], r[4], r[5], r[6], r[1]])
            .store_slice(&mut next.0[index]);
    }
    reach(changed & WEST_COLUMNS) | reach(changed) << 1 | reach(changed & EAST_COLUMNS) << 2
}

/// The same for a tile on the rim, which is fetched and stored a row at a time.
#[inline(always)]
pub(super) fn advance_rim<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    generations: usize,
    around: [&Tile; 9],
    rim: Rim,
    next: &mut Tile,
) -> Around {
    let (mut rows, mut open) = (Tile::default(), Tile::default());
    for row in (0..rim.height + 2 * MARGIN).filter(|row| rim.open_rows >> row & 1 == 1) {
        let (band, source) = match row {
            ..MARGIN => (0, row),
            _ if row < MARGIN + rim.height => (3, row),
            _ => (6, row - rim.height + SIDE),
        };
        let [west, middle, east] = [0, 1, 2].map(|column| around[band + column].window_row(source));
        *rows.window_row_mut(row) = west >> rim.west_width | middle | east << rim.width;
        *open.window_row_mut(row) = rim.open_columns;
    }

    let mut window = [rows.vector(simd, 0), rows.vector(simd, 1), rows.vector(simd, 2), rows.vector(simd, 3)];
    for _ in 0..generations {
        window = generation(circuit, window);
        for (index, rows) in window.iter_mut().enumerate() {
            *rows &= open.vector(simd, index);
        }
    }

    for (vector, stored) in window.into_iter().zip(&mut rows.0) {
        vector.store_slice(stored);
    }
    *next = Tile::default();
    for y in 0..rim.height {
        next.add_to_row(y, rim.height, rows.row(y) & low_bits(rim.width as u64) as u32);
    }
    next.reach_of_changes(around[MIDDLE], rim.width, rim.height)
}

/// One vector of the window, from one column of three tiles.
#[inline(always)]
fn column<S: Simd>(simd: S, around: [&Tile; 9], column: usize, index: usize) -> u32x8<S> {
    let lanes = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    let north = around[column].vector(simd, index);
    let own = around[3 + column].vector(simd, index);
    let south = around[6 + column].vector(simd, index);
    lanes.simd_eq(0).select(north, lanes.simd_eq(7).select(south, own))
}

#[inline(always)]
fn generation<S: Simd, C: Circuit>(circuit: C, window: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    let [a, b, c, d] = [Row::new(window[0]), Row::new(window[1]), Row::new(window[2]), Row::new(window[3])];
    // Only the sums of the outer rows are read, so their cells need not move.
    let above =
        Row { low: d.low.rotate_elements_right::<1>(), high: d.high.rotate_elements_right::<1>(), ..d };
    let below = Row { low: a.low.rotate_elements_left::<1>(), high: a.high.rotate_elements_left::<1>(), ..a };
    let [first, second] = circuit.next([above, a, b, c]);
    let [third, fourth] = circuit.next([b, c, d, below]);
    [first, second, third, fourth]
}

/// The western column of an [`Around`]: whether the first, any and the last own lane is not 0.
#[inline(always)]
fn reach<S: Simd>(changed: u32x8<S>) -> Around {
    let lanes = !changed.simd_eq(0).to_bitmask() as Around & 0b0111_1110;
    lanes >> 1 & 1 | Around::from(lanes != 0) << 3 | lanes & 1 << 6
}
