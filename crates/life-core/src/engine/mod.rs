//! Running patterns. An engine takes a transition, a grid and cells, and knows nothing of files,
//! names or how a rule is spelled.

mod binary;
mod general;
mod hashlife;
mod kernel;
mod reference;
mod run;
#[cfg(test)]
pub(crate) mod testing;

use crate::cells::Cells;
use crate::limits::LimitError;
pub(crate) use binary::bitboard::BitboardGrid;
pub(crate) use run::plan::CompiledRule;
pub use run::universe::{EngineKind, Universe, UniverseBuilder};

pub(crate) trait Engine: Send {
    fn step(&mut self, generations: u64) -> Result<(), LimitError>;

    fn cells(&self) -> Result<Cells, LimitError>;

    fn population(&self) -> u64;

    /// An engine in the same state, to run on its own.
    fn fork(&self) -> Box<dyn Engine>;

    /// The present state, to be forked later. Most are never used, so an engine may keep them packed.
    fn checkpoint(&self) -> Checkpoint {
        let copy = self.fork();
        Box::new(move || copy.fork())
    }
}

/// Gives an engine in a state that was saved.
pub(crate) type Checkpoint = Box<dyn Fn() -> Box<dyn Engine>>;

/// The generations between looks that suit [`CompiledRule::watch`] best.
pub(crate) const SAMPLE_INTERVAL: u64 = kernel::pass::HALO as u64;
