//! Finds and removes connected groups of non-empty tiles, which are the candidates for spaceships.

use std::mem;

use super::{SparseStore, TileId};
use crate::cells::Cells;
use crate::engine::kernel::tile::Tile;
use crate::geometry::{Box2, union};
use crate::limits::LimitError;

/// A connected group of non-empty tiles, separated from all other live cells by at least one empty tile.
/// An island refers to its tiles by index, so it is valid only until the next pass.
pub(crate) struct Island {
    ids: Vec<usize>,
    /// A box around the tiles, in cells.
    pub(crate) extent: Box2,
    /// Whether the next pass will compute any of the tiles.
    pub(crate) is_active: bool,
}

impl Island {
    pub(crate) fn tile_count(&self) -> usize {
        self.ids.len()
    }
}

impl SparseStore {
    /// Kills every cell of `island`.
    pub(crate) fn remove(&mut self, island: &Island) {
        for &id in &island.ids {
            self.activate_for_edit(id as TileId);
            self.history.iter_mut().chain([&mut self.tiles]).for_each(|tiles| tiles[id] = Tile::default());
        }
    }

    /// Divides the non-empty tiles into islands, by breadth-first search.
    pub(crate) fn islands(&self) -> Vec<Island> {
        let mut is_unassigned: Vec<_> = (0..self.tiles.len()).map(|id| !self.is_always_empty(id)).collect();
        let mut islands = Vec::new();
        for first in 1..is_unassigned.len() {
            if !mem::take(&mut is_unassigned[first]) {
                continue;
            }
            let mut island = Island { ids: vec![first], extent: self.tile_extent(first), is_active: false };
            let mut visited = 0;
            while let Some(&id) = island.ids.get(visited) {
                for neighbour in self.links[id].around {
                    if mem::take(&mut is_unassigned[neighbour as usize]) {
                        island.ids.push(neighbour as usize);
                    }
                }
                island.extent = union(island.extent, self.tile_extent(id));
                // The first pass computes every tile.
                island.is_active |= self.links[id].is_active || self.last_pass.is_none();
                visited += 1;
            }
            islands.push(island);
        }
        islands
    }

    pub(crate) fn cells_of(&self, island: &Island) -> Result<Cells, LimitError> {
        self.cells_in(island.ids.iter().copied())
    }
}
