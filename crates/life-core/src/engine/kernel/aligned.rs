//! A buffer that starts on a cache line. A 512-bit load or store that straddles two lines takes twice as long.

use std::ops::{Deref, DerefMut, Range};

const CACHE_LINE_BYTES: usize = 64;

/// A slice of integers whose first element is aligned to a cache line.
#[derive(Default)]
pub(crate) struct AlignedVec<T> {
    storage: Vec<T>,
    used: Range<usize>,
}

impl<T: Copy + Default> AlignedVec<T> {
    pub(crate) fn zeroed(length: usize) -> Self {
        let mut buffer = Self::default();
        buffer.resize_for_overwrite(length);
        buffer
    }

    /// Changes the length. The elements then have arbitrary values.
    #[inline(always)]
    pub(crate) fn resize_for_overwrite(&mut self, length: usize) -> &mut [T] {
        if self.used.start + length > self.storage.len() {
            self.reallocate(length);
        }
        self.used.end = self.used.start + length;
        self
    }

    #[cold]
    fn reallocate(&mut self, length: usize) {
        let line = CACHE_LINE_BYTES / size_of::<T>();
        // Growing by half keeps reallocation rare. The old storage is freed first, since nothing is copied from it.
        let capacity = (length + line).max(std::mem::take(&mut self.storage).len() * 3 / 2);
        self.storage = vec![T::default(); capacity];
        self.used.start = self.storage.as_ptr().align_offset(CACHE_LINE_BYTES) % line;
    }
}

impl<T: Copy + Default> Clone for AlignedVec<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T> Deref for AlignedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.used.clone()]
    }
}

impl<T> DerefMut for AlignedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.used.clone()]
    }
}
