//! A cache of the search states that are known to lead to no solution.
//!
//! A key holds the whole state and not a hash of it, so a hit is never wrong. A new key replaces the one in its
//! slot, so a small cache only makes the search slower.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::model::Variable;

const WINDOW_WORDS: usize = 3;

/// The most variables that a key can hold.
pub(super) const MAX_WINDOW_VARIABLES: u32 = 64 * WINDOW_WORDS as u32;

/// A variable's number and a population each fit in this many bits, given the limit on the cells of a search.
const COUNT_BITS: u32 = 20;

/// The bits of a key's header that are left for the open comparisons.
pub(super) const MAX_COMPARISONS: usize = 64 - 2 * COUNT_BITS as usize;

const INITIAL_SLOTS: usize = 1 << 10;

/// A search state. No real key is all zeros, since variable 0 is a constant.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(super) struct Key {
    header: u64,
    window: [u64; WINDOW_WORDS],
}

impl Key {
    /// The state in which `next` is to be decided, and the variables from `start` up to it still matter.
    #[inline]
    pub(super) fn new(
        start: Variable,
        next: Variable,
        open: u32,
        population: u32,
        live_bits: &[u64],
    ) -> Self {
        let mut window = [0; WINDOW_WORDS];
        for (word, first) in window.iter_mut().zip((start..next).step_by(64)) {
            let index = first as usize / 64;
            let pair = u128::from(live_bits[index + 1]) << 64 | u128::from(live_bits[index]);
            *word = (pair >> (first % 64)) as u64 & u64::MAX >> 64_u32.saturating_sub(next - first);
        }
        let header = (u64::from(open) << COUNT_BITS | u64::from(population)) << COUNT_BITS | u64::from(next);
        Self { header, window }
    }
}

pub(super) struct DeadEnds {
    /// The length is a power of two.
    slots: Vec<Key>,
    insertions: usize,
    max_slots: usize,
}

impl DeadEnds {
    /// A cache that starts small and never takes more than `max_bytes`, even while it is copied to grow.
    pub(super) fn new(max_bytes: u64) -> Self {
        let max_slots = (max_bytes / 3 * 2) as usize / size_of::<Key>();
        Self { slots: vec![Key::default(); INITIAL_SLOTS], insertions: 0, max_slots }
    }

    #[inline]
    fn slot(&self, key: &Key) -> usize {
        FxBuildHasher.hash_one(key) as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub(super) fn contains(&self, key: &Key) -> bool {
        self.slots[self.slot(key)] == *key
    }

    pub(super) fn insert(&mut self, key: Key) {
        self.insertions += 1;
        if self.insertions > self.slots.len() / 2 && 2 * self.slots.len() <= self.max_slots {
            self.grow();
        }
        self.store(key);
    }

    fn store(&mut self, key: Key) {
        let slot = self.slot(&key);
        self.slots[slot] = key;
    }

    fn grow(&mut self) {
        let larger = vec![Key::default(); 2 * self.slots.len()];
        for key in std::mem::replace(&mut self.slots, larger) {
            if key != Key::default() {
                self.store(key);
            }
        }
    }
}
