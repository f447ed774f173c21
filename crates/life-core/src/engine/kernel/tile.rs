//! The kernel for sparse patterns: advances one tile by one [pass](super::pass).
//!
//! A tile has 24x24 cells. With a halo of 4 from the adjacent tiles, it forms a 32x32 *window*.
//!
//! A row of the window is a `u32`, and the window is four vectors of eight rows. Row `r` is lane `r / 4`
//! of vector `r % 4`. The rows above and below are then in the same lane of the previous and the next
//! vector, and the top and bottom halos are exactly the first and last lanes:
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
//! Between passes a tile's halo columns are 0, and its halo lanes hold the rows that its neighbours need:
//! lane 0 repeats the tile's last four rows, and lane 7 its first four. Loading the top and bottom halos
//! is then a blend of three vectors, with no shuffle.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};
use fearless_simd_macros::simd;

use super::binary_rule::Logic;
use super::circuit::{Circuit, Row, Scratch, with_circuit};
use super::pass::HALO;
use super::table::ShuffleTable;
use crate::cells::low_bits;

/// The side of a full tile, in cells.
pub(crate) const TILE_SIDE: usize = 24;

/// The side of a full tile with its halo, in cells.
pub(crate) const WINDOW_SIDE: usize = TILE_SIDE + 2 * HALO;

/// The number of vectors in a window.
const VECTORS: usize = 4;

/// The bits of a row that hold the tile's own cells.
const OWN_COLUMNS: u32 = 0x0fff_fff0;
/// The own columns that are in the halo of the tile to the west.
const WEST_COLUMNS: u32 = 0x0000_00f0;
/// The own columns that are in the halo of the tile to the east.
const EAST_COLUMNS: u32 = 0x0f00_0000;

/// A subset of a tile and its eight neighbours. Bit `3 * row + column` stands for one of the nine tiles,
/// counting from the north-west. Arrays of nine tiles have the same order.
pub(crate) type NeighbourMask = u16;

/// The cells of a tile, indexed by vector and then by lane. It is aligned to a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Tile(pub(crate) [[u32; 8]; VECTORS]);

/// The geometry of a tile near the edge of a bounded grid, where tiles may be smaller or lack neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeTile {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The width of the tile to the west.
    pub(crate) west_width: usize,
    /// A bit for each column of the window that is on the grid.
    pub(crate) columns_on_grid: u32,
    /// A bit for each row of the window that is on the grid.
    pub(crate) rows_on_grid: u32,
}

impl Tile {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |all, row| all | row) == 0
    }

    /// The tile's own row `y`, with its first cell at bit 0.
    pub(crate) fn row(&self, y: usize) -> u32 {
        self.window_row(HALO + y) >> HALO
    }

    /// Sets cells in row `y` of a tile of `height` rows, and in the halo lanes that repeat that row.
    pub(crate) fn add_to_row(&mut self, y: usize, height: usize, cells: u32) {
        let cells = cells << HALO;
        *self.window_row_mut(HALO + y) |= cells;
        if y < HALO {
            *self.window_row_mut(HALO + TILE_SIDE + y) |= cells;
        }
        if y + HALO >= height {
            *self.window_row_mut(y + HALO - height) |= cells;
        }
    }

    /// The tiles whose windows hold a cell that differs between `self` and `other`.
    pub(crate) fn affected_tiles(&self, other: &Self, width: usize, height: usize) -> NeighbourMask {
        // The rows that are in the windows of the tiles to the north, alongside, and to the south.
        let bands = [0..HALO.min(height), 0..height, height.saturating_sub(HALO)..height];
        let mut affected = 0;
        for (band, rows) in bands.into_iter().enumerate() {
            let changed_columns = rows.fold(0, |all, y| all | self.row(y) ^ other.row(y));
            let west = NeighbourMask::from(changed_columns & low_bits(HALO as u64) as u32 != 0);
            let middle = NeighbourMask::from(changed_columns != 0);
            let east = NeighbourMask::from(changed_columns >> width.saturating_sub(HALO) != 0);
            affected |= (west | middle << 1 | east << 2) << (3 * band);
        }
        affected
    }

    /// Row `row` of the window, in which the first own row and column have the number [`HALO`].
    pub(crate) fn window_row(&self, row: usize) -> u32 {
        self.0[row % VECTORS][row / VECTORS]
    }

    pub(crate) fn window_row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % VECTORS][row / VECTORS]
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> u32x8<S> {
        u32x8::from_slice(simd, &self.0[index])
    }
}

/// Counts the live cells in `tiles`.
#[simd]
pub(crate) fn population<S: Simd>(simd: S, tiles: &[Tile]) -> u64 {
    let own_lanes = u32x8::load_array(simd, [0, !0, !0, !0, !0, !0, !0, 0]);
    let mut total = 0;
    for tile in tiles {
        let mut counts = u32x8::splat(simd, 0);
        for index in 0..VECTORS {
            counts += tile.vector(simd, index).count_ones();
        }
        total += u64::from((counts & own_lanes).reduce_sum());
    }
    total
}

/// A tile with its halo filled in, during a pass. [`trim`] turns a window back into a tile in place.
pub(crate) type Window = Tile;

/// Fills `window` from a tile and its eight neighbours, all of full size.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, around: [&Tile; 9], window: &mut Window) {
    for (index, stored) in window.0.iter_mut().enumerate() {
        let rows = blend_column(simd, around, 0, index) >> TILE_SIDE as u32
            | blend_column(simd, around, 1, index)
            | blend_column(simd, around, 2, index) << TILE_SIDE as u32;
        rows.store_slice(stored);
    }
}

/// Advances each of `windows` by one generation.
#[simd]
pub(crate) fn step_all<S: Simd>(simd: S, logic: &Logic, windows: &mut [Window]) {
    match logic {
        Logic::Circuit { circuit, .. } => with_circuit!(circuit, circuit => {
            let mut scratch = Scratch::new(simd);
            for window in windows {
                step(simd, circuit, &mut scratch, window);
            }
        }),
        Logic::Table(table) => step_by_table(simd, table, windows),
    }
}

#[inline(always)]
fn step_by_table<S: Simd>(simd: S, table: &ShuffleTable, windows: &mut [Window]) {
    for window in windows {
        let first = window.vector(simd, 0);
        let second = window.vector(simd, 1);
        let third = window.vector(simd, 2);
        let fourth = window.vector(simd, 3);
        // Both pairs of rows are looked up together, which fills the widest vectors.
        let a = fourth.shift_elements_right::<1>(0).combine(second);
        let b = first.combine(third);
        let c = second.combine(fourth);
        let d = third.combine(first.shift_elements_left::<1>(0));
        let [next_b, next_c] =
            table.next_wide_pair(simd, [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]);
        let (first, third) = next_b.bitcast::<u32x16<S>>().split();
        let (second, fourth) = next_c.bitcast::<u32x16<S>>().split();
        for (rows, stored) in [first, second, third, fourth].into_iter().zip(&mut window.0) {
            rows.store_slice(stored);
        }
    }
}

/// Advances a window by one generation.
#[inline(always)]
pub(crate) fn step<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    scratch: &mut Scratch<u32x8<S>>,
    window: &mut Window,
) {
    let a = Row::new(window.vector(simd, 0));
    let b = Row::new(window.vector(simd, 1));
    let c = Row::new(window.vector(simd, 2));
    let d = Row::new(window.vector(simd, 3));
    // The row above `a` is `d` of the previous lane, and the row below `d` is `a` of the next lane.
    let above = d.map(
        #[inline(always)]
        |rows| rows.shift_elements_right::<1>(0),
    );
    let below = a.map(
        #[inline(always)]
        |rows| rows.shift_elements_left::<1>(0),
    );
    let [first, second] = circuit.next([above, a, b, c], scratch);
    let [third, fourth] = circuit.next([b, c, d, below], scratch);
    for (rows, stored) in [first, second, third, fourth].into_iter().zip(&mut window.0) {
        rows.store_slice(stored);
    }
}

/// Turns a window back into a full-size tile. Returns the tiles whose windows hold a cell that differs
/// from `old`, the same tile at an earlier pass.
#[inline(always)]
pub(crate) fn trim<S: Simd>(simd: S, window: &mut Window, old: &Tile) -> NeighbourMask {
    let mut changed = u32x8::splat(simd, 0);
    for index in 0..VECTORS {
        let rows = window.vector(simd, index) & OWN_COLUMNS;
        changed |= rows ^ old.vector(simd, index);
        // Lanes 0 and 7 repeat the tile's last and first rows.
        let r = rows.to_array();
        u32x8::load_array(simd, [r[6], r[1], r[2], r[3], r[4], r[5], r[6], r[1]])
            .store_slice(&mut window.0[index]);
    }
    let west = affected_in_column(changed & WEST_COLUMNS);
    let middle = affected_in_column(changed);
    let east = affected_in_column(changed & EAST_COLUMNS);
    west | middle << 1 | east << 2
}

impl EdgeTile {
    /// Fills `window` from a tile and its eight neighbours. Slower than [`gather`], but allows any sizes.
    pub(crate) fn gather(self, around: [&Tile; 9], window: &mut Window) {
        *window = Window::default();
        for row in 0..self.height + 2 * HALO {
            // The index of the westernmost of the three tiles to read, and the row to read from them.
            let (first_tile, source_row) = match row {
                ..HALO => (0, row),
                _ if row < HALO + self.height => (3, row),
                _ => (6, row - self.height + TILE_SIDE),
            };
            let [west, middle, east] =
                [0, 1, 2].map(|column| around[first_tile + column].window_row(source_row));
            *window.window_row_mut(row) = west >> self.west_width | middle | east << self.width;
        }
    }

    /// Kills the cells that were born outside a bounded plane.
    #[inline(always)]
    pub(crate) fn clear_off_grid<S: Simd>(self, simd: S, window: &mut Window) {
        let row_bits = u32x8::from_fn(simd, |lane| 1 << (VECTORS * lane));
        for index in 0..VECTORS {
            let is_off_grid = (row_bits << index as u32 & self.rows_on_grid).simd_eq(0);
            let rows = window.vector(simd, index) & self.columns_on_grid;
            is_off_grid.select(u32x8::splat(simd, 0), rows).store_slice(&mut window.0[index]);
        }
    }

    /// Turns a window back into a tile of this size. Returns the same set of tiles as [`trim`].
    pub(crate) fn trim(self, window: &mut Window, old: &Tile) -> NeighbourMask {
        let rows = std::mem::take(window);
        for y in 0..self.height {
            window.add_to_row(y, self.height, rows.row(y) & low_bits(self.width as u64) as u32);
        }
        window.affected_tiles(old, self.width, self.height)
    }
}

/// Vector `index` of a window, from one column of the nine tiles: lane 0 comes from the northern tile,
/// lane 7 from the southern tile, and the other lanes from the tile between them.
#[inline(always)]
fn blend_column<S: Simd>(simd: S, around: [&Tile; 9], column: usize, index: usize) -> u32x8<S> {
    let lanes = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    let north = around[column].vector(simd, index);
    let own = around[3 + column].vector(simd, index);
    let south = around[6 + column].vector(simd, index);
    lanes.simd_eq(0).select(north, lanes.simd_eq(7).select(south, own))
}

/// Which tiles of a column of three are affected by the `changed` cells of the middle tile, as the western
/// column of a [`NeighbourMask`]: north if lane 1 changed, south if lane 6 changed, and the middle if any
/// of lanes 1 to 6 changed.
#[inline(always)]
fn affected_in_column<S: Simd>(changed: u32x8<S>) -> NeighbourMask {
    const OWN_LANES: u8 = 0b0111_1110;
    /// The result for each set of unchanged lanes.
    const TABLE: [u8; 256] = {
        let mut table = [0; 256];
        let mut unchanged_lanes = 0;
        while unchanged_lanes < table.len() {
            let changed_lanes = !(unchanged_lanes as u8) & OWN_LANES;
            let north = changed_lanes >> 1 & 1;
            let middle = (changed_lanes != 0) as u8;
            let south = changed_lanes >> 6 & 1;
            table[unchanged_lanes] = north | middle << 3 | south << 6;
            unchanged_lanes += 1;
        }
        table
    };
    TABLE[usize::from(changed.simd_eq(0).to_bitmask() as u8)].into()
}
