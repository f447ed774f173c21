//! Limits on the size of patterns and runs, and the error for exceeding one.

use thiserror::Error;

/// No cell lies further than this from the origin. Any two coordinates can then be added or
/// subtracted in an `i64`.
pub(crate) const MAX_COORDINATE: i64 = 10_i64.pow(18) - 1;

/// No layer lies further than this from layer 0.
pub(crate) const MAX_LAYER: i64 = 10_i64.pow(9) - 1;

/// The most 64-cell words in one pattern: enough for a full square of 65,536 cells a side.
pub(crate) const MAX_WORDS: usize = 1 << 26;

/// The most cells in a box that is stored or written cell by cell, counting dead cells.
pub(crate) const MAX_BOX_CELLS: u128 = 1 << 30;

/// The most tiles that the `tiles` engine holds, at about 300 bytes each.
pub(crate) const MAX_TILES: usize = 1 << 24;

/// The most cells that the `tiles` engine holds as one dense board, at a little over two bits each.
pub(crate) const MAX_BOARD_CELLS: u128 = 1 << 34;

/// The most bytes of cells that the `tiles` engine holds in chunks (4 GiB).
pub(crate) const MAX_CHUNK_BYTES: u128 = 1 << 32;

/// A quadtree is at most 2^`MAX_LEVEL` cells a side.
pub(crate) const MAX_LEVEL: u32 = 4096;

/// The most bits in a generation number. A pattern that grows at light speed for that long still fits in a quadtree.
pub(crate) const MAX_GENERATION_BITS: u64 = 4000;

/// A pattern or a run went past one of the library's limits.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitError {
    /// A cell is too far from the origin.
    #[error("the pattern is too large: coordinates must stay between -10^18 and 10^18, or 10^9 for z")]
    Coordinate,
    /// There are too many live cells to hold.
    #[error("the pattern is too large: the limit is 2^32 cells, counted in occupied rows of 64")]
    Cells,
    /// The live cells are spread over too large an area to run.
    #[error("the pattern covers too large an area to run: the limit is about 10^10 cells, in 5 GB of memory")]
    Area,
    /// The generation number is too large.
    #[error("generations must stay below 2^4000")]
    Generation,
    /// A quadtree would have too many levels.
    #[error("the pattern is too large: the limit for a tree is 2^4096 cells a side")]
    Depth,
    /// The pattern is stored as a quadtree, and the classifier runs only lists of cells.
    #[error(
        "the pattern is too large to classify: the limit is 10^18 cells a side, and 2^22 cells if they are sparse \
         or their box has more than 2^30"
    )]
    Quadtree,
    /// An engine needs more memory than it was given.
    #[error("the pattern has outgrown the memory that it may use")]
    Memory,
    /// The reference engine would need too large an array.
    #[error("the reference engine holds at most 2^30 cells, dead ones too; use the tiles engine")]
    ReferenceArea,
}
