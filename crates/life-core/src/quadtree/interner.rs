//! A hash-consing table: stores each distinct key once, and identifies it by a small number.
//!
//! Keys lie in one array in the order that they were added, so those made together share cache lines. They are found
//! through an open-addressing table of 32-bit slots. A slot holds a key's number and, in the spare bits above it, a
//! tag taken from its hash. So a look-up reads one slot and, nearly always, only the key that it wants. Both reads
//! usually miss the cache, so look-ups can be [enqueued](Interner::enqueue) and resolved in a batch.

use super::prefetch::{prefer_huge_pages, prefetch};

/// How many entries ahead a slot is prefetched during a rehash.
const PREFETCH_DISTANCE: usize = 16;

/// A table with fewer slots than this grows fourfold, since the memory is cheaper than another rehash.
const FAST_GROWTH_SLOTS: usize = 1 << 20;

/// A value that can be interned. The default value always has the number 0.
pub(crate) trait Key: Copy + Default + PartialEq {
    fn hash(&self) -> u64;
}

/// Mixes two words by multiplying them and folding the halves of the product. The constants are arbitrary.
#[inline]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 64) as u64
}

impl Key for [u32; 4] {
    #[inline]
    fn hash(&self) -> u64 {
        folded_product(
            u64::from(self[0]) << 32 | u64::from(self[1]),
            u64::from(self[2]) << 32 | u64::from(self[3]),
        )
        .wrapping_mul(0xd6e8_feb8_6659_fd93)
    }
}

impl<const N: usize> Key for [u64; N]
where
    Self: Default,
{
    #[inline]
    fn hash(&self) -> u64 {
        let pairs = self.as_chunks().0.iter();
        pairs.fold(0, |hash: u64, &[a, b]| {
            (hash.rotate_left(23) ^ folded_product(a, b)).wrapping_mul(0xd6e8_feb8_6659_fd93)
        })
    }
}

/// A set of numbered keys, each with a value `V`.
#[derive(Clone)]
pub(crate) struct Interner<K, V = ()> {
    entries: Vec<(K, V)>,
    /// The numbers freed by [`retain`](Self::retain), for reuse. Their entries hold the default key.
    free: Vec<u32>,
    /// The hash table. Its length is a power of two, and at most half of it is in use.
    slots: Vec<u32>,
    /// The keys of the current batch, with their hashes.
    queue: Vec<(K, u64)>,
}

impl<K: Key, V: Copy + Default> Default for Interner<K, V> {
    fn default() -> Self {
        Self { entries: vec![Default::default()], free: Vec::new(), slots: vec![0; 256], queue: Vec::new() }
    }
}

impl<K: Key, V: Copy + Default> Interner<K, V> {
    /// One more than the highest number.
    pub(crate) fn end(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> &(K, V) {
        &self.entries[number as usize]
    }

    #[inline]
    pub(crate) fn value_mut(&mut self, number: u32) -> &mut V {
        &mut self.entries[number as usize].1
    }

    /// The first slot to probe for a hash, and the hash's tag.
    #[inline]
    fn home(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    /// Prefetches an entry, which may lie across two cache lines.
    #[inline]
    pub(crate) fn prefetch(&self, number: u32) {
        let entry = self.entries.as_ptr().wrapping_add(number as usize);
        prefetch(entry);
        prefetch(entry.wrapping_add(1).wrapping_byte_sub(1));
    }

    /// Adds keys to the current batch, and prefetches their slots.
    #[inline(always)]
    pub(crate) fn enqueue<const N: usize>(&mut self, keys: [K; N]) {
        let hashed = keys.map(|key| (key, key.hash()));
        for (_, hash) in &hashed {
            prefetch(self.slots.as_ptr().wrapping_add(self.home(*hash).0));
        }
        self.queue.extend_from_slice(&hashed);
    }

    /// Interns the keys of the current batch, and appends their numbers in order.
    pub(crate) fn resolve_batch(&mut self, numbers: &mut Vec<u32>) {
        let mut queue = std::mem::take(&mut self.queue);
        let first = numbers.len();
        // The first slot is nearly always right. Otherwise the guess is 0, which is right for the default key.
        numbers.extend(queue.iter().map(|&(_, hash)| {
            let (at, tag) = self.home(hash);
            let guess = self.slots[at] ^ tag;
            let guess = std::hint::select_unpredictable((guess as usize) < self.entries.len(), guess, 0);
            self.prefetch(guess);
            guess
        }));
        for (number, (key, hash)) in numbers[first..].iter_mut().zip(&queue) {
            if self.get(*number).0 != *key {
                *number = self.find(key, *hash);
            }
        }
        queue.clear();
        self.queue = queue;
    }

    #[inline]
    pub(crate) fn intern(&mut self, key: K) -> u32 {
        self.find(&key, key.hash())
    }

    #[inline(always)]
    fn find(&mut self, key: &K, hash: u64) -> u32 {
        if *key == K::default() {
            return 0;
        }
        let (mut at, tag) = self.home(hash);
        let mask = self.slots.len() - 1;
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ tag;
            if number as usize <= mask && self.entries[number as usize].0 == *key {
                return number;
            }
            at = (at + 1) & mask;
        }
        self.add(*key, at, tag)
    }

    #[inline]
    fn add(&mut self, key: K, at: usize, tag: u32) -> u32 {
        let old_capacity = self.entries.capacity();
        let number = self.free.pop().unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(number as usize) {
            Some(entry) => *entry = (key, V::default()),
            None => self.entries.push((key, V::default())),
        }
        if self.entries.capacity() > old_capacity {
            prefer_huge_pages(&mut self.entries);
        }
        self.slots[at] = tag | number;
        if 2 * self.entries.len() > self.slots.len() {
            self.rehash(self.slots.len() * if self.slots.len() < FAST_GROWTH_SLOTS { 4 } else { 2 });
        }
        number
    }

    #[cold]
    fn rehash(&mut self, slots: usize) {
        // The old table is freed first, so that both never take memory at once.
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        prefer_huge_pages(&mut self.slots);
        for (number, (key, _)) in (0..).zip(&self.entries).filter(|(_, entry)| entry.0 != K::default()) {
            if let Some((later, _)) = self.entries.get(number as usize + PREFETCH_DISTANCE) {
                prefetch(&self.slots[self.home(later.hash()).0]);
            }
            let (mut at, tag) = self.home(key.hash());
            while self.slots[at] != 0 {
                at = (at + 1) & (slots - 1);
            }
            self.slots[at] = tag | number;
        }
    }

    /// Frees every key for which `keep` returns false. `keep` may change the values of the others.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(u32, &mut V) -> bool) {
        self.free.clear();
        for (number, entry) in self.entries.iter_mut().enumerate().skip(1).rev() {
            if !keep(number as u32, &mut entry.1) {
                *entry = Default::default();
                self.free.push(number as u32);
            }
        }
        self.rehash(self.slots.len());
    }
}
