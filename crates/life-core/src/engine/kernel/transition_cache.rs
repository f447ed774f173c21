//! A cache from a 3x3 neighbourhood to the next state, for multistate rule files. Evaluating a table or
//! a tree is slow, and a pattern contains few of the possible neighbourhoods.
//!
//! A neighbourhood is nine bytes, but an entry is one `u64`, so that threads can share it atomically:
//!
//! ```text
//!   bits 0..8    the next state
//!   bits 8..64   the key: the first seven cells, in reading order
//! ```
//!
//! The index of the entry is a hash of the key, XORed with the last two cells. Key and index together
//! determine all nine cells, so a hit is always exact.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::rule::transition::MultistateTable;

/// The bits of an index. There must be at least 16, to hold the two cells that are not in the key.
const INDEX_BITS: u32 = 16;
const ENTRY_COUNT: usize = 1 << INDEX_BITS;

/// Marks an unused entry. A real entry with the same bits counts as a miss, and is computed every time.
const EMPTY: u64 = u64::MAX;

/// 2^64 divided by the golden ratio, for Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

const THREE_BYTES: u32 = 0xff_ffff;

/// A multistate rule with a direct-mapped cache of its results.
pub(crate) struct TransitionCache {
    table: Arc<MultistateTable>,
    entries: Box<[AtomicU64]>,
}

impl TransitionCache {
    pub(crate) fn new(table: Arc<MultistateTable>) -> Self {
        Self { table, entries: (0..ENTRY_COUNT).map(|_| AtomicU64::new(EMPTY)).collect() }
    }

    /// The next state of `cells[at]`, where `cells` holds rows of `stride` bytes.
    ///
    /// Each row of the neighbourhood is loaded as four bytes, so `cells` must extend at least one byte
    /// past the south-east neighbour.
    #[inline(always)]
    pub(crate) fn next(&self, cells: &[u8], at: usize, stride: usize) -> u8 {
        let three_cells = |start: usize| {
            cells[start..]
                .first_chunk()
                .map_or(0, |&bytes| u64::from(u32::from_le_bytes(bytes) & THREE_BYTES))
        };
        let above = three_cells(at - stride - 1);
        let middle = three_cells(at - 1);
        let below = three_cells(at + stride - 1);

        let key = above | middle << 24 | (below & 0xff) << 48;
        let last_two_cells = below >> 8;
        let hash = key.wrapping_mul(HASH_MULTIPLIER) >> (u64::BITS - INDEX_BITS);
        let entry = &self.entries[(hash ^ last_two_cells) as usize % ENTRY_COUNT];
        match entry.load(Ordering::Relaxed) {
            cached if cached >> 8 == key && cached != EMPTY => cached as u8,
            _ => {
                let rows = [above, middle, below];
                let states = std::array::from_fn(|cell| (rows[cell / 3] >> (8 * (cell % 3))) as u8);
                let next = self.table.next_state(states);
                entry.store(key << 8 | u64::from(next), Ordering::Relaxed);
                next
            }
        }
    }
}
