//! Links each tile at the edge of a twisted grid to the tiles on the other side of the [seam](Seam).

use super::{MISSING, SparseStore, TileCoord, TileId};
use crate::engine::binary::tiles::seam::{BitAddress, BitCopy, Seam, push_cell};
use crate::engine::kernel::pass::HALO;
use crate::engine::kernel::tile::Window;

/// The cells that one tile supplies to the window of another across the seam. Such links always come in pairs,
/// so a tile's sources are also the tiles that its changes can affect.
#[derive(Clone)]
pub(super) struct SeamLink {
    source: TileCoord,
    /// Copies from rows of the source tile's window to rows of the other window.
    copies: Vec<BitCopy>,
}

impl SparseStore {
    /// The links that fill the part of the window at `coord` that is off the grid.
    pub(super) fn find_seam_links(&self, seam: Seam, coord: TileCoord) -> Vec<SeamLink> {
        let grid = [self.columns.cells(), self.rows.cells()];
        let columns = self.columns.span(coord.column);
        let rows = self.rows.span(coord.row);
        let mut links: Vec<SeamLink> = Vec::new();
        for y in seam.widen(&rows) {
            seam.for_each_source(&grid, seam.widen(&columns), y, |x, cell| {
                let source =
                    TileCoord { row: self.rows.piece_at(cell.y), column: self.columns.piece_at(cell.x) };
                let index = links.iter().position(|link| link.source == source).unwrap_or(links.len());
                if index == links.len() {
                    links.push(SeamLink { source, copies: Vec::new() });
                }
                push_cell(
                    &mut links[index].copies,
                    self.address(source, cell.x, cell.y),
                    self.address(coord, x, y),
                );
            });
        }
        links
    }

    /// The place of a cell in the window of the tile at `coord`.
    fn address(&self, coord: TileCoord, x: i64, y: i64) -> BitAddress {
        BitAddress {
            word: (y - self.rows.span(coord.row).start + HALO as i64) as usize,
            bit: (x - self.columns.span(coord.column).start + HALO as i64) as u32,
        }
    }

    /// Fills in the cells of tile `id`'s window that lie across the seam.
    pub(super) fn gather_across_seam(&self, id: TileId, window: &mut Window) {
        for link in self.seam_links.get(&id).into_iter().flatten() {
            let source = &self.tiles[*self.ids.get(&link.source).unwrap_or(&MISSING) as usize];
            for copy in &link.copies {
                let row = window.window_row_mut(copy.target);
                *row = copy.apply(source.window_row(copy.source).into(), (*row).into()) as u32;
            }
        }
    }

    /// Activates the tiles that read tile `id` across the seam, creating them if necessary.
    pub(super) fn activate_across_seam(&mut self, id: TileId) {
        for index in 0..self.seam_links.get(&id).map_or(0, Vec::len) {
            let other = self.get_or_insert(self.seam_links[&id][index].source);
            self.activate(other);
        }
    }
}
