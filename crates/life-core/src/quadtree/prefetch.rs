//! Cache prefetching and huge-page advice. These are hints, and change no result.
//!
//! HashLife mostly waits for memory, and safe Rust can only ask for it with a load, which stalls what follows.
//! With such loads, solving nodes in batches gained nothing on Golly's `jagged.mc`. With these two hints it
//! takes a fifth to a third less time.

#![allow(unsafe_code)]

/// Starts to bring an address into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for a vector of 4 MiB or more to be backed by huge pages, which saves TLB misses.
pub(super) fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    if let bytes @ 0x40_0000.. = vector.capacity() * size_of::<T>() {
        use rustix::mm::{Advice, madvise};
        // The advice covers the first page too. A mapping that was split could not grow without a copy.
        let before = vector.as_ptr().addr() % rustix::param::page_size();
        let start = vector.as_mut_ptr().wrapping_byte_sub(before).cast();
        // SAFETY: these are the pages that the vector lies in, and this advice leaves what is in them as it is.
        _ = unsafe { madvise(start, before + bytes, Advice::LinuxHugepage) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = vector;
}
