//! A *pass*: the few generations that a piece of the grid runs with no word from its neighbours.

use fearless_simd::Level;

use crate::cells::low_bits;

/// How far a piece sees into its neighbours, and so how many generations it can run alone.
pub(crate) const HALO: usize = 4;

/// The columns of a full *strip*: what a `u64` holds between its two margins.
pub(crate) const WIDTH: usize = 64 - 2 * HALO;

/// The bits of a strip's own cells.
pub(crate) const fn own_columns(width: usize) -> u64 {
    low_bits(width as u64) << HALO
}

/// How to run one pass.
#[derive(Clone, Copy)]
pub(crate) struct Pass<C> {
    pub(crate) circuit: C,
    pub(crate) level: Level,
    /// From 1 to [`HALO`].
    pub(crate) generations: usize,
    /// Whether the pass runs inside a thread pool that it should use.
    pub(crate) threaded: bool,
}
