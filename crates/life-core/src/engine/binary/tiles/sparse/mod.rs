//! The store for sparse patterns: 24x24 tiles that exist only near live cells, and run only near changes.
//!
//! A tile's next state depends only on its *window*: the tile with its halo. If the window is the same as
//! one *sleep period* ago, the result will be the same too, and the store still holds that result. So a tile is
//! *active*, and is computed, only if a cell of its window differs from then. A pass is four generations, so with a
//! sleep period of one pass, oscillators of period 2 and 4 cost nothing; with three, nor do periods 3, 6 and 12.
//!
//! Tiles are stored in an arena and refer to their neighbours by index. The hash map from coordinates to
//! indexes is used only when adding tiles or cells.

mod islands;
mod passes;
mod seam_links;

use std::mem;

use fearless_simd::Level;
pub(super) use islands::Island;
use rustc_hash::FxHashMap;
use seam_links::SeamLink;

use super::axis::TiledAxis;
use super::seam::Seam;
use super::topology::Topology;
use crate::cells::{Builder, Cells};
use crate::engine::kernel::pass::{Pass, PassKind};
use crate::engine::kernel::tile::{self, NeighbourMask, TILE_SIDE, Tile};
use crate::engine::simd::dispatch;
use crate::geometry::{Box2, union};
use crate::limits::{LimitError, MAX_TILES};

/// The arena is compacted when it has doubled and grown by this many more tiles, so a small one never is.
const COMPACTION_SLACK: usize = 1024;

/// The most memory for the seam links of one tile, which is reached in a corner of a sphere.
const MAX_SEAM_BYTES_PER_TILE: u128 = 8192;

/// The index of a tile in the arena.
type TileId = u32;

/// The first tile of the arena, which is always empty and stands in for every tile that does not exist.
const MISSING: TileId = 0;

/// The number of directions from a tile. Direction `3 * row + column` selects one of the 3x3 tiles centred
/// on it, counting from the north-west, so direction 4 is the tile itself.
const DIRECTIONS: usize = 9;

/// The position of a tile, counted in tiles. `row` comes first so that positions sort in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TileCoord {
    row: i64,
    column: i64,
}

/// A tile's neighbours and flags.
#[derive(Clone, Copy, Default)]
struct Links {
    /// The tile in each direction.
    around: [TileId; DIRECTIONS],
    /// Whether the tile is near the edge of a bounded grid, and needs the slower [`tile::EdgeTile`] methods.
    is_at_edge: bool,
    /// Whether the tile is listed in [`SparseStore::active`].
    is_active: bool,
}

#[derive(Clone)]
pub(super) struct SparseStore {
    columns: TiledAxis<{ TILE_SIDE as i64 }>,
    rows: TiledAxis<{ TILE_SIDE as i64 }>,
    seam: Option<Seam>,
    /// On a twisted grid, the links of each tile at the edge.
    seam_links: FxHashMap<TileId, Vec<SeamLink>>,
    // The arena: three vectors indexed by `TileId`.
    tiles: Vec<Tile>,
    links: Vec<Links>,
    coords: Vec<TileCoord>,
    ids: FxHashMap<TileCoord, TileId>,
    /// `tiles` as it was at the other passes of the sleep period, the oldest first.
    history: Vec<Vec<Tile>>,
    /// Bit `n` is set if the tiles computed `n` passes from now must stay active for one more. That overwrites
    /// a history which does not lead to the current cells, as after an edit.
    keep_active: u8,
    /// The tiles to compute in the next pass.
    active: Vec<TileId>,
    /// The kind of the last pass, or `None` before the first. `active` is valid only for another of that kind.
    last_pass: Option<PassKind>,
    /// The number of tiles at which the arena is next compacted.
    compact_at: usize,
    // Buffers reused by every pass: the tiles being computed, and for each its new cells and the
    // neighbours that its changes affect.
    running: Vec<TileId>,
    results: Vec<Tile>,
    affected: Vec<NeighbourMask>,
}

impl SparseStore {
    pub(super) fn new(topology: Topology, sleep_period: usize, cells: &Cells) -> Result<Self, LimitError> {
        let [columns, rows] = TiledAxis::pair(topology.grid);
        let mut store = Self::empty(columns, rows, topology.seam, sleep_period);
        store.add(cells)?;
        store.schedule_compaction();
        Ok(store)
    }

    fn empty(
        columns: TiledAxis<{ TILE_SIDE as i64 }>,
        rows: TiledAxis<{ TILE_SIDE as i64 }>,
        seam: Option<Seam>,
        sleep_period: usize,
    ) -> Self {
        Self {
            columns,
            rows,
            seam,
            seam_links: FxHashMap::default(),
            tiles: vec![Tile::default()],
            links: vec![Links::default()],
            coords: vec![TileCoord::default()],
            ids: FxHashMap::default(),
            history: vec![vec![Tile::default()]; sleep_period - 1],
            keep_active: 0,
            active: Vec::new(),
            last_pass: None,
            compact_at: COMPACTION_SLACK,
            running: Vec::new(),
            results: Vec::new(),
            affected: Vec::new(),
        }
    }

    /// Sets `cells` alive, creating tiles as needed.
    pub(super) fn add(&mut self, cells: &Cells) -> Result<(), LimitError> {
        let Self { columns, rows, .. } = *self;
        for &word in cells.words() {
            let row = rows.piece_at(word.y);
            let y = (word.y - rows.span(row).start) as usize;
            let height = rows.size(row);
            columns.split_word(word, |column, bits| {
                let id = self.get_or_insert(TileCoord { row, column });
                self.tiles[id as usize].add_to_row(y, height, bits as u32);
                // The first pass activates every tile anyway.
                if self.last_pass.is_some() {
                    self.activate_for_edit(id);
                }
            });
            self.check_size()?;
        }
        Ok(())
    }

    /// Fails if there are more than [`MAX_TILES`] tiles.
    pub(super) fn check_size(&self) -> Result<(), LimitError> {
        if self.tile_count() > MAX_TILES { Err(LimitError::Area) } else { Ok(()) }
    }

    pub(super) fn population(&self, level: Level) -> u64 {
        dispatch!(level, simd => tile::population(simd, &self.tiles))
    }

    pub(super) fn cells(&self) -> Result<Cells, LimitError> {
        self.cells_in((1..self.tiles.len()).filter(|&id| !self.tiles[id].is_empty()))
    }

    /// The live cells of the tiles `ids`.
    fn cells_in(&self, ids: impl Iterator<Item = usize>) -> Result<Cells, LimitError> {
        let ids = self.in_reading_order(ids);
        let mut cells = Builder::default();
        for tile_row in ids.chunk_by(|&a, &b| self.coords[a].row == self.coords[b].row) {
            for (row, y) in self.rows.span(self.coords[tile_row[0]].row).enumerate() {
                for &id in tile_row {
                    let x = self.columns.span(self.coords[id].column).start;
                    cells.put(x, y, self.tiles[id].row(row).into());
                }
            }
        }
        cells.finish()
    }

    /// The number of tiles in the arena, including empty ones that have not been freed yet.
    pub(super) fn tile_count(&self) -> usize {
        self.ids.len()
    }

    /// The number of tiles that the next pass will compute.
    pub(super) fn active_count(&self) -> usize {
        if self.last_pass.is_none() { self.ids.len() } else { self.active.len() }
    }

    /// The passes after which a sleeping tile repeats.
    pub(super) fn sleep_period(&self) -> usize {
        1 + self.history.len()
    }

    /// Tile `id` at each pass of the sleep period.
    fn phases(&self, id: usize) -> impl Iterator<Item = &Tile> {
        self.history.iter().chain([&self.tiles]).map(move |tiles| &tiles[id])
    }

    fn is_always_empty(&self, id: usize) -> bool {
        self.phases(id).all(Tile::is_empty)
    }

    /// Whether repeating `pass` for a sleep period would change nothing, neither the cells nor the parity.
    pub(super) fn is_settled(&self, pass: Pass<'_>) -> bool {
        self.last_pass == Some(pass.kind()) && pass.final_parity() == pass.parity && self.active.is_empty()
    }

    /// An upper bound on the memory that the seam takes.
    pub(super) fn seam_bytes(&self) -> u128 {
        self.seam_links.len() as u128 * MAX_SEAM_BYTES_PER_TILE
    }

    /// A box around all tiles, in cells.
    pub(super) fn extent(&self) -> Option<Box2> {
        (1..self.tiles.len()).map(|id| self.tile_extent(id)).reduce(union)
    }

    fn tile_extent(&self, id: usize) -> Box2 {
        [self.columns.span(self.coords[id].column), self.rows.span(self.coords[id].row)]
    }

    fn activate(&mut self, id: TileId) {
        if !mem::replace(&mut self.links[id as usize].is_active, true) {
            self.active.push(id);
        }
    }

    /// Activates the tile in `direction` from tile `id`, creating it if necessary.
    fn activate_neighbour(&mut self, id: TileId, direction: usize) {
        if let Some(coord) = self.neighbour(self.coords[id as usize], direction) {
            let neighbour = self.get_or_insert(coord);
            self.activate(neighbour);
        }
    }

    /// Activates, for a whole sleep period, the tiles that are affected if the cells of tile `id` are added or removed.
    fn activate_for_edit(&mut self, id: TileId) {
        self.activate_around_live_cells(id);
        self.keep_active |= (1 << self.history.len()) - 1;
    }

    /// Activates every tile whose window contains a cell of tile `id` that is live at any pass of the sleep period.
    fn activate_around_live_cells(&mut self, id: TileId) {
        let coord = self.coords[id as usize];
        let width = self.columns.size(coord.column);
        let height = self.rows.size(coord.row);
        let affected = (self.phases(id as usize))
            .fold(0, |affected, tile| affected | tile.affected_tiles(&Tile::default(), width, height));
        for direction in directions(affected) {
            self.activate_neighbour(id, direction);
        }
        if affected != 0 {
            self.activate_across_seam(id);
        }
    }

    /// The position in `direction` from `coord`, or `None` beyond the edge of a bounded plane.
    fn neighbour(&self, coord: TileCoord, direction: usize) -> Option<TileCoord> {
        let row = self.rows.neighbour(coord.row, direction as i64 / 3 - 1)?;
        let column = self.columns.neighbour(coord.column, direction as i64 % 3 - 1)?;
        Some(TileCoord { row, column })
    }

    /// The tile at `coord`. If there is none, creates an empty tile and links it to its neighbours.
    fn get_or_insert(&mut self, coord: TileCoord) -> TileId {
        let id = *self.ids.entry(coord).or_insert(self.tiles.len() as TileId);
        if id as usize == self.tiles.len() {
            let is_at_edge = !(self.rows.is_regular(coord.row) && self.columns.is_regular(coord.column));
            self.history.iter_mut().chain([&mut self.tiles]).for_each(|tiles| tiles.push(Tile::default()));
            self.links.push(Links { is_at_edge, ..Links::default() });
            self.coords.push(coord);
            if let Some(seam) = self.seam.filter(|_| is_at_edge) {
                self.seam_links.insert(id, self.find_seam_links(seam, coord));
            }
            for direction in 0..DIRECTIONS {
                if let Some(&other) = self.neighbour(coord, direction).and_then(|coord| self.ids.get(&coord))
                {
                    let opposite = DIRECTIONS - 1 - direction;
                    self.links[id as usize].around[direction] = other;
                    self.links[other as usize].around[opposite] = id;
                }
            }
        }
        id
    }

    /// Frees the tiles that are empty and inactive, by copying the others to a new arena. Copying in
    /// reading order also puts adjacent tiles close together in memory.
    fn compact(&mut self) {
        let mut compacted = Self {
            last_pass: self.last_pass,
            keep_active: self.keep_active,
            ..Self::empty(self.columns, self.rows, self.seam, self.sleep_period())
        };
        let kept = (1..self.tiles.len()).filter(|&id| self.links[id].is_active || !self.is_always_empty(id));
        for old in self.in_reading_order(kept) {
            let new = compacted.get_or_insert(self.coords[old]);
            let phases = compacted.history.iter_mut().chain([&mut compacted.tiles]);
            phases.zip(self.phases(old)).for_each(|(tiles, tile)| tiles[new as usize] = *tile);
            if self.links[old].is_active {
                compacted.activate(new);
            }
        }
        compacted.schedule_compaction();
        *self = compacted;
    }

    fn schedule_compaction(&mut self) {
        self.compact_at = 2 * self.tiles.len() + COMPACTION_SLACK;
    }

    fn in_reading_order(&self, ids: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable_by_key(|&id| self.coords[id]);
        ids
    }
}

/// The directions whose bits are set in `mask`.
#[inline(always)]
fn directions(mut mask: NeighbourMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        (direction < DIRECTIONS).then_some(direction)
    })
}
