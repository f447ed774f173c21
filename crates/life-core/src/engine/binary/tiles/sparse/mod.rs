//! The store for sparse patterns: small tiles where there is life, asleep unless something changed.
//!
//! A tile's next state depends only on its window. If the window is what it was a pass ago, the
//! result will be what it was too, which is what the tile holds now. So a tile runs only when a cell
//! of its window changed in the last pass. A pass is four generations, so still lifes and
//! oscillators of period 2 and 4 cost nothing.
//!
//! Tiles live in an arena and point to their neighbours by index. Index 0 is a tile that is always
//! empty and stands for every missing one. A hash map is used only to link a new tile in.

mod islands;
mod passes;

use std::mem;

use fearless_simd::{Level, dispatch};
pub(super) use islands::Island;
use rustc_hash::FxHashMap;

use super::axis::TiledAxis;
use crate::cells::{Builder, Cells};
use crate::engine::binary::envelope::{Box2, union};
use crate::engine::kernel::tile::{self, NeighbourMask, SIDE, Tile};
use crate::limits::{LimitError, MAX_TILES};
use crate::rule::Grid;

/// An arena this small is not worth sweeping.
const SMALL_ARENA: usize = 1024;

/// The index of a tile in the arena.
type TileId = u32;

const MISSING: TileId = 0;

/// A tile's row and column, so that places sort in reading order.
type TileCoord = (i64, i64);

#[derive(Clone, Copy, Default)]
struct Links {
    /// The 3x3 block of tiles, with this one in the middle.
    around: [TileId; 9],
    on_rim: bool,
    is_awake: bool,
}

#[derive(Clone)]
pub(super) struct Sparse {
    columns: TiledAxis<{ SIDE as i64 }>,
    rows: TiledAxis<{ SIDE as i64 }>,
    tiles: Vec<Tile>,
    links: Vec<Links>,
    places: Vec<TileCoord>,
    ids: FxHashMap<TileCoord, TileId>,
    /// The tiles to run in the next pass.
    awake: Vec<TileId>,
    /// The generations in the last pass, if there was one. Sleep holds only for more passes of that length.
    stride: Option<usize>,
    /// The size of the arena at which it is next swept.
    sweep_at: usize,
    // Space for one pass, kept to be used again: the tiles that ran, and what came of each.
    ran: Vec<TileId>,
    results: Vec<Tile>,
    reaches: Vec<NeighbourMask>,
}

impl Sparse {
    pub(super) fn new(grid: Grid, cells: &Cells) -> Result<Self, LimitError> {
        let [columns, rows] = TiledAxis::pair(grid);
        let mut sparse = Self::empty(columns, rows);
        sparse.add(cells)?;
        sparse.plan_sweep();
        Ok(sparse)
    }

    fn empty(columns: TiledAxis<{ SIDE as i64 }>, rows: TiledAxis<{ SIDE as i64 }>) -> Self {
        Self {
            columns,
            rows,
            tiles: vec![Tile::default()],
            links: vec![Links::default()],
            places: vec![TileCoord::default()],
            ids: FxHashMap::default(),
            awake: Vec::new(),
            stride: None,
            sweep_at: SMALL_ARENA,
            ran: Vec::new(),
            results: Vec::new(),
            reaches: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, cells: &Cells) -> Result<(), LimitError> {
        let (columns, rows) = (self.columns, self.rows);
        for &word in cells.words() {
            let row = rows.piece_at(word.y);
            let (y, height) = ((word.y - rows.span(row).start) as usize, rows.size(row));
            columns.cut(word, |column, bits| {
                let id = self.tile_at((row, column));
                self.tiles[id as usize].add_to_row(y, height, bits as u32);
                // Before the first pass there is no sleep to disturb.
                if self.stride.is_some() {
                    self.wake_all_that_see(id);
                }
            });
            self.check_size()?;
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> Result<(), LimitError> {
        if self.len() > MAX_TILES { Err(LimitError::Area) } else { Ok(()) }
    }

    pub(super) fn population(&self, level: Level) -> u64 {
        dispatch!(level, simd => tile::population(simd, &self.tiles))
    }

    pub(super) fn cells(&self) -> Result<Cells, LimitError> {
        self.cells_in(&self.in_reading_order((1..self.tiles.len()).filter(|&id| !self.tiles[id].is_empty())))
    }

    fn cells_in(&self, live: &[usize]) -> Result<Cells, LimitError> {
        let mut cells = Builder::default();
        for band in live.chunk_by(|&a, &b| self.places[a].0 == self.places[b].0) {
            for (row, y) in self.rows.span(self.places[band[0]].0).enumerate() {
                for &id in band {
                    cells.put(self.columns.span(self.places[id].1).start, y, self.tiles[id].row(row).into());
                }
            }
        }
        cells.finish()
    }

    /// The number of tiles in the arena.
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// The number of tiles that the next pass will run.
    pub(super) fn awake(&self) -> usize {
        if self.stride.is_none() { self.ids.len() } else { self.awake.len() }
    }

    /// Whether more passes of this length would change nothing.
    pub(super) fn is_settled(&self, stride: usize) -> bool {
        self.stride == Some(stride) && self.awake.is_empty()
    }

    /// The columns and rows that the tiles cover.
    pub(super) fn extent(&self) -> Option<Box2> {
        (1..self.tiles.len()).map(|id| self.tile_extent(id)).reduce(union)
    }

    fn tile_extent(&self, id: usize) -> Box2 {
        [self.columns.span(self.places[id].1), self.rows.span(self.places[id].0)]
    }

    fn wake(&mut self, id: TileId) {
        if !mem::replace(&mut self.links[id as usize].is_awake, true) {
            self.awake.push(id);
        }
    }

    /// Wakes one of the block of tiles around `id`, which is made if it is missing.
    fn wake_beside(&mut self, id: TileId, direction: usize) {
        if let Some(place) = self.beside(self.places[id as usize], direction) {
            let neighbour = self.tile_at(place);
            self.wake(neighbour);
        }
    }

    /// Wakes the tiles whose windows hold a live cell of this one.
    fn wake_all_that_see(&mut self, id: TileId) {
        let (row, column) = self.places[id as usize];
        let (width, height) = (self.columns.size(column), self.rows.size(row));
        for direction in directions(self.tiles[id as usize].reach_of_changes(&Tile::default(), width, height))
        {
            self.wake_beside(id, direction);
        }
    }

    fn beside(&self, (row, column): TileCoord, direction: usize) -> Option<TileCoord> {
        let (down, right) = (direction as i64 / 3 - 1, direction as i64 % 3 - 1);
        self.rows.beside(row, down).zip(self.columns.beside(column, right))
    }

    /// The tile at a place, made and linked to its neighbours if it was missing.
    fn tile_at(&mut self, place: TileCoord) -> TileId {
        let id = *self.ids.entry(place).or_insert(self.tiles.len() as TileId);
        if id as usize == self.tiles.len() {
            let on_rim = !(self.rows.is_regular(place.0) && self.columns.is_regular(place.1));
            self.tiles.push(Tile::default());
            self.links.push(Links { on_rim, ..Links::default() });
            self.places.push(place);
            for direction in 0..9 {
                if let Some(&other) = self.beside(place, direction).and_then(|place| self.ids.get(&place)) {
                    self.links[id as usize].around[direction] = other;
                    self.links[other as usize].around[8 - direction] = id;
                }
            }
        }
        id
    }

    /// Frees the tiles that are empty and asleep, by copying the others to a new arena. They go in
    /// reading order, which brings neighbours together in memory.
    fn sweep(&mut self) {
        let mut swept = Self { stride: self.stride, ..Self::empty(self.columns, self.rows) };
        let kept = (1..self.tiles.len()).filter(|&id| self.links[id].is_awake || !self.tiles[id].is_empty());
        for old in self.in_reading_order(kept) {
            let new = swept.tile_at(self.places[old]);
            swept.tiles[new as usize] = self.tiles[old];
            if self.links[old].is_awake {
                swept.wake(new);
            }
        }
        swept.plan_sweep();
        *self = swept;
    }

    fn plan_sweep(&mut self) {
        self.sweep_at = 2 * self.tiles.len() + SMALL_ARENA;
    }

    fn in_reading_order(&self, ids: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable_by_key(|&id| self.places[id]);
        ids
    }
}

#[inline(always)]
fn directions(mut around: NeighbourMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = around.trailing_zeros() as usize;
        around &= around.wrapping_sub(1);
        (direction < 9).then_some(direction)
    })
}
