//! A *pass*: the few generations that a piece of the grid runs with no word from its neighbours.

use fearless_simd::Level;

/// How far a piece sees into its neighbours, and so how many generations it can run alone.
pub(super) const MARGIN: usize = 4;

/// How to run one pass.
#[derive(Clone, Copy)]
pub(super) struct Pass<C> {
    pub(super) circuit: C,
    pub(super) level: Level,
    /// From 1 to [`MARGIN`].
    pub(super) generations: usize,
    /// Whether the pass runs inside a thread pool that it should use.
    pub(super) threaded: bool,
}
