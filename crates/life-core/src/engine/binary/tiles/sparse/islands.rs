//! Finds and removes the separate groups of tiles in the store.

use std::mem;

use super::{Sparse, TileId};
use crate::cells::Cells;
use crate::engine::binary::envelope::{Box2, union};
use crate::engine::kernel::tile::Tile;
use crate::limits::LimitError;

/// Tiles with live cells, with an empty tile or more between them and any others. It names them by
/// index, so it is good only until the next pass.
pub(crate) struct Island {
    ids: Vec<usize>,
    pub(crate) extent: Box2,
    pub(crate) is_awake: bool,
}

impl Island {
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }
}

impl Sparse {
    pub(crate) fn remove(&mut self, island: &Island) {
        for &id in &island.ids {
            self.wake_all_that_see(id as TileId);
            self.tiles[id] = Tile::default();
        }
    }

    /// The tiles with live cells, in groups that touch.
    pub(crate) fn islands(&self) -> Vec<Island> {
        let mut is_left: Vec<_> = self.tiles.iter().map(|tile| !tile.is_empty()).collect();
        let mut islands = Vec::new();
        for first in 1..is_left.len() {
            if !mem::take(&mut is_left[first]) {
                continue;
            }
            let mut island = Island { ids: vec![first], extent: self.tile_extent(first), is_awake: false };
            let mut visited = 0;
            while let Some(&id) = island.ids.get(visited) {
                let around = self.links[id].around.map(|id| id as usize);
                island.ids.extend(around.into_iter().filter(|&other| mem::take(&mut is_left[other])));
                island.extent = union(island.extent, self.tile_extent(id));
                island.is_awake |= self.links[id].is_awake || self.stride.is_none();
                visited += 1;
            }
            islands.push(island);
        }
        islands
    }

    pub(crate) fn cells_of(&self, island: &Island) -> Result<Cells, LimitError> {
        self.cells_in(&self.in_reading_order(island.ids.iter().copied()))
    }
}
