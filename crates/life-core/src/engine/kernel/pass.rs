//! Passes and halos, which all the two-state kernels use.
//!
//! A piece of the grid (a tile or a strip) first copies a border of cells, its *halo*, from the adjacent
//! pieces. The piece can then run up to [`HALO`] generations without reading them again: that is one
//! *pass*. Wrong cells spread inwards from the outside of the halo at one cell per generation, so the
//! piece's own cells are still exact when the pass ends.

use fearless_simd::Level;

use crate::cells::low_bits;

/// The width of a halo in cells, and therefore the number of generations in a full pass.
pub(crate) const HALO: usize = 4;

/// The number of columns in a full strip: one row and the halo on both sides fill a `u64`.
pub(crate) const STRIP_WIDTH: usize = u64::BITS as usize - 2 * HALO;

/// The bits of a row that hold a strip's own `width` columns, as opposed to its halo.
pub(crate) const fn own_columns(width: usize) -> u64 {
    low_bits(width as u64) << HALO
}

/// The settings for one pass.
#[derive(Clone, Copy)]
pub(crate) struct Pass<C> {
    /// The rule.
    pub(crate) circuit: C,
    /// The SIMD instruction set to use.
    pub(crate) level: Level,
    /// The length of the pass, from 1 to [`HALO`].
    pub(crate) generations: usize,
    /// Whether the pass runs inside a thread pool and should divide its work among the threads.
    pub(crate) threaded: bool,
}
