//! Keeps each distinct value once, and names it by a small number.
//!
//! The values lie in one array in the order that they came, so those made together are cached together. They are
//! found through an open table of 32-bit slots, each a value's number with as many bits of its hash as there is
//! room for above it. So a look-up reads one slot and, nearly always, only the value that it wants.
//! Both are seldom in the cache, so many keys can be [asked](Interner::ask) for together, and the waits overlap.

use super::prefetch::{prefer_huge_pages, prefetch};

/// How many entries ahead a slot is fetched while the table is filled again.
const AHEAD: usize = 16;

/// The default value is never stored: it has the number 0.
pub(crate) trait Key: Copy + Default + PartialEq {
    fn hash(&self) -> u64;
}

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

/// Each key has a `V` beside it.
#[derive(Clone)]
pub(crate) struct Interner<K, V = ()> {
    entries: Vec<(K, V)>,
    /// The numbers that were given up, whose keys are the default.
    free: Vec<u32>,
    /// A power of two of them, at most half in use.
    slots: Vec<u32>,
    /// The keys that wait for an answer, with their hashes.
    asked: Vec<(K, u64)>,
}

impl<K: Key, V: Copy + Default> Default for Interner<K, V> {
    fn default() -> Self {
        Self { entries: vec![Default::default()], free: Vec::new(), slots: vec![0; 256], asked: Vec::new() }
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

    /// Where the search for a hash starts, and the bits of it that go above the number.
    #[inline]
    fn home(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    /// Starts to fetch an entry, which may lie across two cache lines.
    #[inline]
    pub(crate) fn prefetch(&self, number: u32) {
        let entry = self.entries.as_ptr().wrapping_add(number as usize);
        prefetch(entry);
        prefetch(entry.wrapping_add(1).wrapping_byte_sub(1));
    }

    /// Starts to look up some keys.
    #[inline(always)]
    pub(crate) fn enqueue<const N: usize>(&mut self, keys: [K; N]) {
        let hashed = keys.map(|key| (key, key.hash()));
        for (_, hash) in &hashed {
            prefetch(self.slots.as_ptr().wrapping_add(self.home(*hash).0));
        }
        self.asked.extend_from_slice(&hashed);
    }

    /// Appends the numbers of the keys that have been asked for, in that order.
    pub(crate) fn resolve_batch(&mut self, numbers: &mut Vec<u32>) {
        let (mut asked, first) = (std::mem::take(&mut self.asked), numbers.len());
        // The first slot is nearly always right. Otherwise the guess is 0, which is right for the default key.
        numbers.extend(asked.iter().map(|&(_, hash)| {
            let (at, mark) = self.home(hash);
            let guess = self.slots[at] ^ mark;
            let guess = std::hint::select_unpredictable((guess as usize) < self.entries.len(), guess, 0);
            self.prefetch(guess);
            guess
        }));
        for (number, (key, hash)) in numbers[first..].iter_mut().zip(&asked) {
            if self.get(*number).0 != *key {
                *number = self.find(key, *hash);
            }
        }
        asked.clear();
        self.asked = asked;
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
        let ((mut at, mark), mask) = (self.home(hash), self.slots.len() - 1);
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ mark;
            if number as usize <= mask && self.entries[number as usize].0 == *key {
                return number;
            }
            at = (at + 1) & mask;
        }
        self.add(*key, at, mark)
    }

    #[inline]
    fn add(&mut self, key: K, at: usize, mark: u32) -> u32 {
        let (room, number) = (self.entries.capacity(), self.free.pop().unwrap_or(self.entries.len() as u32));
        match self.entries.get_mut(number as usize) {
            Some(entry) => *entry = (key, V::default()),
            None => self.entries.push((key, V::default())),
        }
        if self.entries.capacity() > room {
            prefer_huge_pages(&mut self.entries);
        }
        self.slots[at] = mark | number;
        if 2 * self.entries.len() > self.slots.len() {
            // While the table is small, room is cheaper than filling it again.
            self.rehash(self.slots.len() * if self.slots.len() < 1 << 20 { 4 } else { 2 });
        }
        number
    }

    #[cold]
    fn rehash(&mut self, slots: usize) {
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        prefer_huge_pages(&mut self.slots);
        for (number, (key, _)) in (0..).zip(&self.entries).filter(|(_, entry)| entry.0 != K::default()) {
            if let Some((later, _)) = self.entries.get(number as usize + AHEAD) {
                prefetch(&self.slots[self.home(later.hash()).0]);
            }
            let (mut at, mark) = self.home(key.hash());
            while self.slots[at] != 0 {
                at = (at + 1) & (slots - 1);
            }
            self.slots[at] = mark | number;
        }
    }

    /// Gives up every key that `keep` does not want. It may change the values of the others.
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
