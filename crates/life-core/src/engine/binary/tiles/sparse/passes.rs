//! One pass of the sparse store: computes the active tiles, then finds the active tiles of the next pass.

use std::mem;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{DIRECTIONS, Links, MISSING, SparseStore, TileCoord, TileId, directions};
use crate::cells::low_bits;
use crate::engine::binary::tiles::axis::TiledAxis;
use crate::engine::kernel::pass::{HALO, Pass};
use crate::engine::kernel::tile::{self, EdgeTile, NeighbourMask, TILE_SIDE, Tile, WINDOW_SIDE};
use crate::engine::simd::dispatch;

/// The number of tiles computed together. Their windows, 128 bytes each, must fit in the L1 cache.
const BATCH_TILES: usize = 64;

impl SparseStore {
    /// Runs one pass.
    pub(crate) fn advance(&mut self, pass: Pass<'_>) {
        if self.last_pass.replace(pass.kind()) != Some(pass.kind()) {
            self.restart();
        }
        mem::swap(&mut self.active, &mut self.running);
        // Take the buffers, so that they can be written while the store is borrowed.
        let running = mem::take(&mut self.running);
        let mut results = mem::take(&mut self.results);
        let mut affected = mem::take(&mut self.affected);
        if results.len() < running.len() {
            results.resize(running.len(), Tile::default());
            affected.resize(running.len(), 0);
        }

        let run_batch = |ids: &[TileId], results: &mut [Tile], affected: &mut [NeighbourMask]| {
            dispatch!(pass.level, simd => run_tiles(simd, self, pass, ids, results, affected));
        };
        if pass.threaded {
            let ids = running.par_chunks(BATCH_TILES);
            let batches = (ids, results.par_chunks_mut(BATCH_TILES), affected.par_chunks_mut(BATCH_TILES));
            batches.into_par_iter().for_each(|(ids, results, affected)| run_batch(ids, results, affected));
        } else {
            let ids = running.chunks(BATCH_TILES);
            let batches = ids.zip(results.chunks_mut(BATCH_TILES)).zip(affected.chunks_mut(BATCH_TILES));
            batches.for_each(|((ids, results), affected)| run_batch(ids, results, affected));
        }

        // The oldest tiles become the current ones. Those that were not computed are already right.
        if let Some(oldest) = self.history.first_mut() {
            mem::swap(oldest, &mut self.tiles);
            self.history.rotate_left(1);
        }
        dispatch!(pass.level, simd => commit(simd, self, &running, &results, &affected));
        if self.keep_active & 1 == 1 {
            running.iter().for_each(|&id| self.activate(id));
        }
        self.keep_active >>= 1;
        if self.seam.is_some() {
            for (&id, &mask) in running.iter().zip(&affected) {
                if mask != 0 && self.links[id as usize].is_at_edge {
                    self.activate_across_seam(id);
                }
            }
        }
        self.running = running;
        self.results = results;
        self.affected = affected;
        if self.tiles.len() >= self.compact_at {
            self.compact();
        }
    }

    /// Activates every tile, and replaces the history with one in which nothing has changed. That history is true
    /// for the tiles that this pass leaves asleep, so only the others must stay active until it is overwritten.
    fn restart(&mut self) {
        let history = mem::take(&mut self.history);
        (1..self.tiles.len() as TileId).for_each(|id| self.activate_around_live_cells(id));
        self.history = history;
        self.history.iter_mut().for_each(|tiles| tiles.clone_from(&self.tiles));
        self.keep_active = ((1 << self.history.len()) - 1) & !1;
    }

    /// A tile and its eight neighbours, indexed by direction.
    #[inline(always)]
    fn around(&self, links: &Links) -> [&Tile; DIRECTIONS] {
        let mut around = [&self.tiles[MISSING as usize]; DIRECTIONS];
        for (tile, &id) in around.iter_mut().zip(&links.around) {
            *tile = &self.tiles[id as usize];
        }
        around
    }

    /// The geometry of tile `id`, for a tile near the edge of a bounded grid.
    fn edge_tile(&self, id: TileId) -> EdgeTile {
        let TileCoord { row, column } = self.coords[id as usize];
        EdgeTile {
            width: self.columns.size(column),
            height: self.rows.size(row),
            west_width: self.columns.neighbour(column, -1).map_or(TILE_SIDE, |west| self.columns.size(west)),
            columns_on_grid: window_bits_on_grid(self.columns, column),
            rows_on_grid: window_bits_on_grid(self.rows, row),
        }
    }
}

/// A bit for each column (or row) of the window of `piece` that is on the grid.
fn window_bits_on_grid(axis: TiledAxis<{ TILE_SIDE as i64 }>, piece: i64) -> u32 {
    let start = if axis.neighbour(piece, -1).is_some() { 0 } else { HALO };
    let end = if axis.neighbour(piece, 1).is_some() { WINDOW_SIDE } else { HALO + axis.size(piece) };
    (low_bits(end as u64) & !low_bits(start as u64)) as u32
}

/// Computes one pass for the tiles `ids`. Writes each tile's new cells to `results`, and the set of tiles
/// that its changes affect to `affected`.
///
/// Each stage is done for all the tiles before the next stage begins. The generations of one tile form a
/// dependency chain that leaves the processor mostly idle; interleaving tiles lets those chains overlap.
#[simd]
fn run_tiles<S: Simd>(
    simd: S,
    store: &SparseStore,
    pass: Pass<'_>,
    ids: &[TileId],
    results: &mut [Tile],
    affected: &mut [NeighbourMask],
) {
    let mut edge_tiles = Vec::new();
    for (index, (&id, window)) in ids.iter().zip(&mut *results).enumerate() {
        let links = &store.links[id as usize];
        if links.is_at_edge {
            let edge_tile = store.edge_tile(id);
            edge_tile.gather(store.around(links), window);
            store.gather_across_seam(id, window);
            edge_tiles.push((index, edge_tile));
        } else {
            tile::gather(simd, store.around(links), window);
        }
    }
    for done in 0..pass.generations {
        tile::step_all(simd, pass.logic(done), &mut results[..ids.len()]);
        if store.seam.is_none() {
            for &(index, edge_tile) in &edge_tiles {
                edge_tile.clear_off_grid(simd, &mut results[index]);
            }
        }
    }
    let oldest = store.history.first().unwrap_or(&store.tiles);
    for ((&id, window), mask) in ids.iter().zip(results).zip(affected) {
        let old = &oldest[id as usize];
        *mask = if !edge_tiles.is_empty() && store.links[id as usize].is_at_edge {
            store.edge_tile(id).trim(window, old)
        } else {
            tile::trim(simd, window, old)
        };
    }
}

/// Stores the results of a pass, and activates every tile whose window changed.
#[simd]
fn commit<S: Simd>(
    _: S,
    store: &mut SparseStore,
    running: &[TileId],
    results: &[Tile],
    affected: &[NeighbourMask],
) {
    let tiles = &mut store.tiles[..];
    let links = &mut store.links[..];
    for &id in running {
        links[id as usize].is_active = false;
    }
    // A branch on whether a neighbour is already active would often be mispredicted. So every neighbour is
    // written to the end of the list, but `count` advances only if the neighbour was inactive.
    store.active.resize(links.len().min(DIRECTIONS * running.len()) + 1, MISSING);
    let active = &mut store.active[..];
    let mut count = 0;
    let mut missing = Vec::new();
    for ((&id, result), &mask) in running.iter().zip(results).zip(affected) {
        if mask == 0 {
            continue;
        }
        tiles[id as usize] = *result;
        for direction in directions(mask) {
            match links[id as usize].around[direction] {
                MISSING => missing.push((id, direction)),
                neighbour => {
                    active[count] = neighbour;
                    count += usize::from(!mem::replace(&mut links[neighbour as usize].is_active, true));
                }
            }
        }
    }
    store.active.truncate(count);
    for (id, direction) in missing {
        store.activate_neighbour(id, direction);
    }
}
