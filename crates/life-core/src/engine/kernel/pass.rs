//! Passes and halos, which all the two-state kernels use.
//!
//! A piece of the grid (a tile or a strip) first copies a border of cells, its *halo*, from the adjacent
//! pieces. The piece can then run up to [`HALO`] generations without reading them again: that is one
//! *pass*. Wrong cells spread inwards from the outside of the halo at one cell per generation, so the
//! piece's own cells are still exact when the pass ends.

use fearless_simd::Level;

use super::binary_rule::{BinaryRule, Logic};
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
pub(crate) struct Pass<'a> {
    pub(crate) rule: &'a BinaryRule,
    /// The [parity](BinaryRule::parity) of the generation at which the pass starts.
    pub(crate) parity: u64,
    /// The SIMD instruction set to use.
    pub(crate) level: Level,
    /// The length of the pass, from 1 to [`HALO`].
    pub(crate) generations: usize,
    /// Whether the pass runs inside a thread pool and should divide its work among the threads.
    pub(crate) threaded: bool,
}

/// What a pass does to the cells. That a piece was unchanged by one pass says nothing about a pass of another
/// kind: a blinker is unchanged after four generations, but not after three.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PassKind {
    generations: u8,
    parity: u8,
}

impl<'a> Pass<'a> {
    /// A pass of [`HALO`] generations on the calling thread.
    #[inline]
    pub(crate) fn full(rule: &'a BinaryRule, parity: u64, level: Level) -> Self {
        Self { rule, parity, level, generations: HALO, threaded: false }
    }

    /// The logic for the step that follows `done` generations of the pass.
    #[inline(always)]
    pub(crate) fn logic(self, done: usize) -> &'a Logic {
        self.rule.at(self.parity + done as u64)
    }

    /// The parity at the end of the pass.
    #[inline]
    pub(crate) fn final_parity(self) -> u64 {
        self.rule.parity(self.parity + self.generations as u64)
    }

    #[inline]
    pub(crate) fn kind(self) -> PassKind {
        PassKind { generations: self.generations as u8, parity: self.parity as u8 }
    }
}
