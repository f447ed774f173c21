//! One pass of the store: runs the tiles that are awake, then works out which are next.

use std::mem;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Links, MISSING, Sparse, TileId, directions};
use crate::cells::low_bits;
use crate::engine::binary::tiles::axis::TiledAxis;
use crate::engine::kernel::circuit::{Circuit, Scratch};
use crate::engine::kernel::pass::{HALO, Pass};
use crate::engine::kernel::tile::{self, EdgeTile, NeighbourMask, SIDE, Tile};

/// The tiles that are run together, which must fit in the first-level cache.
const BATCH: usize = 64;

impl Sparse {
    pub(crate) fn advance<C: Circuit>(&mut self, pass: Pass<C>) {
        if self.stride.replace(pass.generations) != Some(pass.generations) {
            (1..self.tiles.len() as TileId).for_each(|id| self.wake_all_that_see(id));
        }
        mem::swap(&mut self.awake, &mut self.ran);
        let (ran, mut results, mut reaches) =
            (mem::take(&mut self.ran), mem::take(&mut self.results), mem::take(&mut self.reaches));
        if results.len() < ran.len() {
            results.resize(ran.len(), Tile::default());
            reaches.resize(ran.len(), 0);
        }

        let run = |ids: &[TileId], results: &mut [Tile], reaches: &mut [NeighbourMask]| {
            dispatch!(pass.level, simd => run_tiles(simd, self, pass, ids, results, reaches));
        };
        if pass.threaded {
            (ran.par_chunks(BATCH), results.par_chunks_mut(BATCH), reaches.par_chunks_mut(BATCH))
                .into_par_iter()
                .for_each(|(ids, results, reaches)| run(ids, results, reaches));
        } else {
            let batches = ran.chunks(BATCH).zip(results.chunks_mut(BATCH)).zip(reaches.chunks_mut(BATCH));
            batches.for_each(|((ids, results), reaches)| run(ids, results, reaches));
        }

        dispatch!(pass.level, simd => commit(simd, self, &ran, &results, &reaches));
        (self.ran, self.results, self.reaches) = (ran, results, reaches);
        if self.tiles.len() >= self.sweep_at {
            self.sweep();
        }
    }

    #[inline(always)]
    fn around(&self, links: &Links) -> [&Tile; 9] {
        let mut around = [&self.tiles[MISSING as usize]; 9];
        for (tile, &id) in around.iter_mut().zip(&links.around) {
            *tile = &self.tiles[id as usize];
        }
        around
    }

    fn rim(&self, id: TileId) -> EdgeTile {
        let (row, column) = self.places[id as usize];
        let open = |axis: TiledAxis<{ SIDE as i64 }>, piece: i64| {
            let before = if axis.beside(piece, -1).is_some() { 0 } else { HALO };
            let until = if axis.beside(piece, 1).is_some() { 32 } else { HALO + axis.size(piece) };
            (low_bits(until as u64) & !low_bits(before as u64)) as u32
        };
        EdgeTile {
            width: self.columns.size(column),
            height: self.rows.size(row),
            west_width: self.columns.beside(column, -1).map_or(SIDE, |west| self.columns.size(west)),
            open_columns: open(self.columns, column),
            open_rows: open(self.rows, row),
        }
    }
}

/// Runs one pass of the tiles `ids` into `results`.
///
/// Each step is done for all the tiles before the next begins. One tile's generations form a chain in
/// which the processor mostly waits; side by side, the chains of different tiles overlap.
#[simd]
fn run_tiles<S: Simd, C: Circuit>(
    simd: S,
    sparse: &Sparse,
    pass: Pass<C>,
    ids: &[TileId],
    results: &mut [Tile],
    reaches: &mut [NeighbourMask],
) {
    let mut rims = Vec::new();
    for (index, (&id, window)) in ids.iter().zip(&mut *results).enumerate() {
        let links = &sparse.links[id as usize];
        if links.on_rim {
            let rim = sparse.rim(id);
            rim.gather(sparse.around(links), window);
            rims.push((index, rim));
        } else {
            tile::gather(simd, sparse.around(links), window);
        }
    }
    let mut scratch = Scratch::new(simd);
    for _ in 0..pass.generations {
        for window in &mut results[..ids.len()] {
            tile::step(simd, pass.circuit, &mut scratch, window);
        }
        for &(index, rim) in &rims {
            rim.enforce_walls(simd, &mut results[index]);
        }
    }
    for ((&id, window), reach) in ids.iter().zip(results).zip(reaches) {
        let old = &sparse.tiles[id as usize];
        *reach = if !rims.is_empty() && sparse.links[id as usize].on_rim {
            sparse.rim(id).trim(window, old)
        } else {
            tile::trim(simd, window, old)
        };
    }
}

/// Stores the results of a pass, and wakes the tiles that can see a change.
#[simd]
fn commit<S: Simd>(_: S, sparse: &mut Sparse, ran: &[TileId], results: &[Tile], reaches: &[NeighbourMask]) {
    let (tiles, links) = (&mut sparse.tiles[..], &mut sparse.links[..]);
    for &id in ran {
        links[id as usize].is_awake = false;
    }
    // Whether a neighbour is awake already is a coin toss, too dear to branch on. So it is always
    // written to the list, and counted only if it was asleep.
    sparse.awake.resize(links.len().min(9 * ran.len()) + 1, MISSING);
    let (awake, mut count) = (&mut sparse.awake[..], 0);
    let mut missing = Vec::new();
    for ((&id, result), &reach) in ran.iter().zip(results).zip(reaches) {
        if reach == 0 {
            continue;
        }
        tiles[id as usize] = *result;
        for direction in directions(reach) {
            match links[id as usize].around[direction] {
                MISSING => missing.push((id, direction)),
                neighbour => {
                    awake[count] = neighbour;
                    count += usize::from(!mem::replace(&mut links[neighbour as usize].is_awake, true));
                }
            }
        }
    }
    sparse.awake.truncate(count);
    for (id, direction) in missing {
        sparse.wake_beside(id, direction);
    }
}
