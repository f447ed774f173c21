//! Running patterns. An engine takes a transition, a grid and cells. It knows nothing of files or rulestrings.
//!
//! | Engine | Runs | Used for |
//! |---|---|---|
//! | [`binary::tiles`] | two-state 3x3 rules | long runs |
//! | [`binary::small`] | the same rules, on the infinite plane | soups, which the classifier samples often |
//! | [`binary::bitboard`] | Life-like rules on grids of up to 64 cells | classifying small boards |
//! | [`binary::sliced`] | two-state 3x3 rules on grids of up to 1,024 cells | a census, 512 boards at once |
//! | [`chunks`] | every other rule and grid | long runs and the classifier |
//! | [`hashlife`] | rules of range 1 on the infinite plane | patterns that repeat in space or time |
//! | [`reference`](mod@reference) | everything, cell by cell | checking the others |
//!
//! [`kernel`] holds the inner loops that several engines share, and [`run`] chooses among the engines.

mod binary;
mod chunks;
mod hashlife;
mod kernel;
mod period_finder;
mod reference;
mod run;
mod simd;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use binary::bitboard::BitboardGrid;
pub(crate) use binary::sliced::{Lanes, SlicedGrid};
pub(crate) use binary::small::{BoardEngine, Frame, SavedBoard};
pub(crate) use period_finder::CycleDetector;
pub use run::builder::{EngineKind, UniverseBuilder};
pub(crate) use run::compiled_rule::CompiledRule;
pub use run::universe::Universe;
pub use simd::SimdCap;

use crate::cells::Cells;
use crate::limits::LimitError;

/// An engine that computes every generation in turn. HashLife, which skips generations, has a trait of its own.
pub(crate) trait Engine: Send {
    fn step(&mut self, generations: u64) -> Result<(), LimitError>;

    fn cells(&self) -> Result<Cells, LimitError>;

    fn population(&self) -> u64;

    /// An independent copy of this engine.
    fn fork(&self) -> Box<dyn Engine>;

    /// Saves the current state. Most checkpoints are never restored, so an engine may keep them compressed.
    fn checkpoint(&self) -> Checkpoint {
        let copy = self.fork();
        Box::new(move || copy.fork())
    }
}

/// A saved state. Calling it gives a new engine in that state.
pub(crate) type Checkpoint = Box<dyn Fn() -> Box<dyn Engine>>;

/// The generations between population samples that suit [`CompiledRule::start_low_latency`] best: one kernel pass.
pub(crate) const SAMPLE_INTERVAL: u64 = kernel::pass::HALO as u64;
