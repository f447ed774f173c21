//! What a solver shares with the code that runs it: a place for solutions, a flag to stop, and a memory budget.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Receives a solver's results, on the thread that started the search.
pub(crate) trait Sink {
    /// Takes a solution. After `Break` it is given no more.
    fn accept(&mut self, solution: &[u64]) -> ControlFlow<()>;

    /// Called many times a second, with the fraction of the search that is done if that is known.
    fn tick(&mut self, fraction_done: Option<f64>);
}

/// The state that all the threads of a search share.
pub(crate) struct Control {
    is_halted: AtomicBool,
    is_out_of_memory: AtomicBool,
    used_bytes: AtomicU64,
    max_bytes: u64,
}

impl Control {
    pub(crate) fn new(max_bytes: u64) -> Self {
        Self { is_halted: false.into(), is_out_of_memory: false.into(), used_bytes: 0.into(), max_bytes }
    }

    /// Asks every thread to stop soon.
    pub(crate) fn halt(&self) {
        self.is_halted.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.is_halted.load(Ordering::Relaxed)
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.is_out_of_memory.load(Ordering::Relaxed)
    }

    /// Counts memory that the search cannot do without, and halts the search if that passes the budget.
    pub(crate) fn reserve(&self, bytes: u64) {
        if self.used_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > self.max_bytes {
            self.run_out_of_memory();
        }
    }

    pub(crate) fn run_out_of_memory(&self) {
        self.is_out_of_memory.store(true, Ordering::Relaxed);
        self.halt();
    }

    /// Gives back memory that was reserved.
    pub(crate) fn release(&self, bytes: u64) {
        self.used_bytes.fetch_sub(bytes, Ordering::Relaxed);
    }
}
