//! Gives writers the cells of a pattern in horizontal bands, so that a quadtree is never expanded whole.

use std::io;

use crate::cells::Cells;
use crate::format::error::WriteError;
use crate::geometry::Rect;
use crate::pattern::{CellStorage, Pattern};

/// The bounding box of the cells. Fails if only macrocell can store them, so call this before any output.
#[inline]
pub(crate) fn checked_bounds(pattern: &Pattern) -> Result<Option<Rect>, WriteError> {
    match &pattern.storage {
        CellStorage::List(cells) => Ok(cells.bounds()),
        CellStorage::Quadtree(tree) => Ok(tree.listable_bounds()?),
    }
}

/// Calls `write` with each band of whole rows, from the top. A list of cells is a single band.
#[inline]
pub(crate) fn for_each_band(
    pattern: &Pattern,
    mut write: impl FnMut(&Cells) -> io::Result<()>,
) -> Result<(), WriteError> {
    match &pattern.storage {
        CellStorage::List(cells) => Ok(write(cells)?),
        CellStorage::Quadtree(tree) => tree.for_each_leaf_band(|cells| Ok(write(cells)?)),
    }
}
