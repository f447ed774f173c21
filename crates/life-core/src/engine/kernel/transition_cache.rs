//! Remembers what a rule file gave for each 3x3 block, since a pattern meets few of those that there could be.
//!
//! A block is nine bytes and an entry only eight: seven of the cells, and the answer. The other two cells are
//! mixed into the entry's place, from which they could be worked out again, so a match is exact. Threads share
//! the entries, which are each read and written whole.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::rule::transition::MultistateTable;

const PLACES: usize = 1 << 16;
/// It is also the entry of one real block, which is then worked out every time.
const UNKNOWN: u64 = u64::MAX;

pub(crate) struct TransitionCache {
    lookup: Arc<MultistateTable>,
    entries: Box<[AtomicU64]>,
}

impl TransitionCache {
    pub(crate) fn new(lookup: Arc<MultistateTable>) -> Self {
        Self { lookup, entries: (0..PLACES).map(|_| AtomicU64::new(UNKNOWN)).collect() }
    }

    /// The next state of the cell at `at` among rows that are `stride` long. One byte past its block must be there.
    #[inline(always)]
    pub(crate) fn next(&self, cells: &[u8], at: usize, stride: usize) -> u8 {
        let row = |start: usize| {
            cells[start..].first_chunk().map_or(0, |&bytes| u64::from(u32::from_le_bytes(bytes) & 0xff_ffff))
        };
        let (above, own, below) = (row(at - stride - 1), row(at - 1), row(at + stride - 1));
        let seven = above | own << 24 | (below & 0xff) << 48;
        let entry = &self.entries
            [((seven.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) ^ (below >> 8)) as usize % PLACES];
        match entry.load(Ordering::Relaxed) {
            known if known >> 8 == seven && known != UNKNOWN => known as u8,
            _ => {
                let next = self.lookup.of_block(std::array::from_fn(|cell| {
                    ([above, own, below][cell / 3] >> (8 * (cell % 3))) as u8
                }));
                entry.store(seven << 8 | u64::from(next), Ordering::Relaxed);
                next
            }
        }
    }
}
