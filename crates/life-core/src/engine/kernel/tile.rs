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
use fearless_simd_macros::simd;

use super::circuit::{Circuit, Row, Scratch};
use super::pass::HALO;
use crate::cells::low_bits;

/// The side of a full tile.
pub(crate) const SIDE: usize = 24;

const OWN_COLUMNS: u32 = 0x0fff_fff0;
const WEST_COLUMNS: u32 = 0x0000_00f0;
const EAST_COLUMNS: u32 = 0x0f00_0000;

/// A set of the nine tiles of a 3x3 block: bit `3 * row + column`, from the north-west.
pub(crate) type NeighbourMask = u16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Tile(pub(crate) [[u32; 8]; 4]);

/// The shape of a tile at the edge of a bounded grid, where tiles are smaller or meet a wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeTile {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The width of the tile to the west.
    pub(crate) west_width: usize,
    /// The columns of the window that are on the grid, as bits.
    pub(crate) open_columns: u32,
    /// The rows of the window that are on the grid, as bits.
    pub(crate) open_rows: u32,
}

impl Tile {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |all, row| all | row) == 0
    }

    /// The tile's own row `y`, with its first cell at bit 0.
    pub(crate) fn row(&self, y: usize) -> u32 {
        self.window_row(HALO + y) >> HALO
    }

    /// Adds cells to row `y` of a tile of `height` rows.
    pub(crate) fn add_to_row(&mut self, y: usize, height: usize, cells: u32) {
        let cells = cells << HALO;
        *self.window_row_mut(HALO + y) |= cells;
        if y < HALO {
            *self.window_row_mut(HALO + SIDE + y) |= cells;
        }
        if y + HALO >= height {
            *self.window_row_mut(y + HALO - height) |= cells;
        }
    }

    /// The tiles whose windows hold a cell that differs between `self` and `other`.
    pub(crate) fn reach_of_changes(&self, other: &Self, width: usize, height: usize) -> NeighbourMask {
        let changed = |rows: std::ops::Range<usize>| rows.fold(0, |all, y| all | self.row(y) ^ other.row(y));
        let bands = [0..HALO.min(height), 0..height, height.saturating_sub(HALO)..height];
        bands.into_iter().map(changed).enumerate().fold(0, |reach, (band, columns)| {
            let west = columns & low_bits(HALO as u64) as u32 != 0;
            let east = columns >> width.saturating_sub(HALO) != 0;
            let row = NeighbourMask::from(west)
                | NeighbourMask::from(columns != 0) << 1
                | NeighbourMask::from(east) << 2;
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

#[simd]
pub(crate) fn population<S: Simd>(simd: S, tiles: &[Tile]) -> u64 {
    let (own_lanes, mut total) = (u32x8::load_array(simd, [0, !0, !0, !0, !0, !0, !0, 0]), 0);
    for tile in tiles {
        let mut counts = u32x8::splat(simd, 0);
        for index in 0..4 {
            counts += tile.vector(simd, index).count_ones();
        }
        total += u64::from((counts & own_lanes).reduce_sum());
    }
    total
}

/// A tile with its margins, while it runs. It has a tile's layout, and becomes one in place.
pub(crate) type Window = Tile;

/// Makes the window of the middle one of nine full tiles.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, around: [&Tile; 9], window: &mut Window) {
    for (index, stored) in window.0.iter_mut().enumerate() {
        let rows = column(simd, around, 0, index) >> SIDE as u32
            | column(simd, around, 1, index)
            | column(simd, around, 2, index) << SIDE as u32;
        rows.store_slice(stored);
    }
}

/// Runs a window for one generation.
#[inline(always)]
pub(crate) fn step<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    scratch: &mut Scratch<u32x8<S>>,
    window: &mut Window,
) {
    let [a, b] = [Row::new(window.vector(simd, 0)), Row::new(window.vector(simd, 1))];
    let [c, d] = [Row::new(window.vector(simd, 2)), Row::new(window.vector(simd, 3))];
    let above = d.moved(
        #[inline(always)]
        |rows| rows.shift_elements_right::<1>(0),
    );
    let below = a.moved(
        #[inline(always)]
        |rows| rows.shift_elements_left::<1>(0),
    );
    let [first, second] = circuit.next([above, a, b, c], scratch);
    let [third, fourth] = circuit.next([b, c, d, below], scratch);
    for (rows, stored) in [first, second, third, fourth].into_iter().zip(&mut window.0) {
        rows.store_slice(stored);
    }
}

/// Cuts a window down to the full tile in its middle, which was `old`. Says which tiles must look again.
#[inline(always)]
pub(crate) fn trim<S: Simd>(simd: S, window: &mut Window, old: &Tile) -> NeighbourMask {
    let mut changed = u32x8::splat(simd, 0);
    for index in 0..4 {
        let rows = window.vector(simd, index) & OWN_COLUMNS;
        changed |= rows ^ old.vector(simd, index);
        let r = rows.to_array();
        u32x8::load_array(simd, [r[6], r[1], r[2], r[3], r[4], r[5], r[6], r[1]])
            .store_slice(&mut window.0[index]);
    }
    reach(changed & WEST_COLUMNS) | reach(changed) << 1 | reach(changed & EAST_COLUMNS) << 2
}

/// The same steps for tiles of odd sizes, a row at a time.
impl EdgeTile {
    pub(crate) fn gather(self, around: [&Tile; 9], window: &mut Window) {
        *window = Window::default();
        for row in 0..self.height + 2 * HALO {
            let (band, source) = match row {
                ..HALO => (0, row),
                _ if row < HALO + self.height => (3, row),
                _ => (6, row - self.height + SIDE),
            };
            let [west, middle, east] = [0, 1, 2].map(|column| around[band + column].window_row(source));
            *window.window_row_mut(row) = west >> self.west_width | middle | east << self.width;
        }
    }

    /// Kills what was born beyond a wall.
    #[inline(always)]
    pub(crate) fn enforce_walls<S: Simd>(self, simd: S, window: &mut Window) {
        let row_bits = u32x8::from_fn(simd, |lane| 1 << (4 * lane));
        for index in 0..4 {
            let is_walled = (row_bits << index as u32 & self.open_rows).simd_eq(0);
            let rows = window.vector(simd, index) & self.open_columns;
            is_walled.select(u32x8::splat(simd, 0), rows).store_slice(&mut window.0[index]);
        }
    }

    pub(crate) fn trim(self, window: &mut Window, old: &Tile) -> NeighbourMask {
        let rows = std::mem::take(window);
        for y in 0..self.height {
            window.add_to_row(y, self.height, rows.row(y) & low_bits(self.width as u64) as u32);
        }
        window.reach_of_changes(old, self.width, self.height)
    }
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

/// The western column of an [`NeighbourMask`]: whether the first, any and the last own lane is not 0.
#[inline(always)]
fn reach<S: Simd>(changed: u32x8<S>) -> NeighbourMask {
    const BY_QUIET_LANES: [u8; 256] = {
        let (mut table, mut quiet) = ([0; 256], 0);
        while quiet < 256 {
            let lanes = !(quiet as u8) & 0b0111_1110;
            table[quiet] = lanes >> 1 & 1 | ((lanes != 0) as u8) << 3 | lanes & 1 << 6;
            quiet += 1;
        }
        table
    };
    BY_QUIET_LANES[usize::from(changed.simd_eq(0).to_bitmask() as u8)].into()
}
