//! Reports a failed allocation, which safe Rust cannot do.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use crate::interrupt::remove_temporary_files;
use crate::messages::tool_name;

/// Ends the tool with exit code 1, from any thread. It does not allocate, since the allocator calls it.
pub(crate) fn exit_out_of_memory(cause: &str) -> ! {
    remove_temporary_files();
    let _ = writeln!(io::stderr(), "{}: out of memory: {cause}", tool_name());
    signal_hook::low_level::exit(1)
}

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
