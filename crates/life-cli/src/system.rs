//! The three things that the tools need from the system and that safe Rust cannot do: report a failed allocation,
//! ask whether a signal is ignored, and duplicate an inherited descriptor by its number.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use crate::report::exit_out_of_memory;

/// The system allocator, except that a failure ends the tool with a message and exit code 1.
///
/// Rust's default is to abort, which leaves temporary files behind and dumps core. The cost is one test for null
/// after each allocation, too little to measure in a census.
struct ReportingAllocator;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        exit_out_of_memory("the system has no more to give");
    }
    block
}

// SAFETY: each method passes its arguments to `System` unchanged, and either returns its result or exits without
// unwinding.
unsafe impl GlobalAlloc for ReportingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether the caller has set `signal` to be ignored, as `nohup` does with SIGHUP.
#[cfg(unix)]
pub(crate) fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A second handle on descriptor `number`, which shares its offset and its append mode.
#[cfg(unix)]
pub(crate) fn duplicate_descriptor(number: libc::c_int) -> std::io::Result<std::fs::File> {
    // SAFETY: `dup` accepts any number. What it returns on success is a new descriptor that nothing else owns.
    unsafe {
        match libc::dup(number) {
            -1 => Err(std::io::Error::last_os_error()),
            copy => Ok(std::os::fd::FromRawFd::from_raw_fd(copy)),
        }
    }
}
