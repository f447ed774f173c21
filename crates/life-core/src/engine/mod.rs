//! Running patterns. An engine takes a transition, a grid and cells, and knows nothing of files,
//! names or how a rule is spelled.

mod chunks;
mod circuit;
mod extent;
mod pass;
mod plan;
mod reference;
#[cfg(test)]
pub(crate) mod testing;
mod tiles;
mod word;
mod workers;
mod yard;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use crate::cells::Cells;
use crate::limits::LimitError;
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;
pub(crate) use plan::Plan;
use reference::Reference;
pub(crate) use word::WordGrid;
use workers::Workers;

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

/// The generations between looks that suit [`Plan::watch`] best.
pub(crate) const STRIDE: u64 = pass::MARGIN as u64;

/// The way to compute generations. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// The fastest one for the job.
    #[default]
    Auto,
    /// SIMD on pieces of the grid, on several threads, which skips what does not change.
    Tiles,
    /// Two arrays and a double loop: slow, and plainly right.
    Reference,
}

/// Starts universes on one kind of engine. They share its threads, which begin only when needed.
#[derive(Clone, Default)]
pub struct Runner {
    kind: EngineKind,
    workers: Workers,
    /// The last one, since a stream of patterns mostly has one rule.
    plan: Arc<Mutex<Option<Plan>>>,
}

impl Runner {
    /// Uses this engine and not the automatic choice.
    #[must_use]
    pub fn engine(self, kind: EngineKind) -> Self {
        Self { kind, ..self }
    }

    /// Uses at most this many threads and not one for each core.
    #[must_use]
    pub fn threads(self, count: NonZeroUsize) -> Self {
        Self { workers: Workers::new(count), ..self }
    }

    /// A universe that holds `pattern`.
    pub fn start(&self, pattern: Pattern) -> Result<Universe, LimitError> {
        let Pattern { cells, rule, generation, notes } = pattern;
        let engine: Box<dyn Engine> = match self.kind {
            EngineKind::Reference => Box::new(Reference::new(&rule, generation, &cells)?),
            EngineKind::Auto | EngineKind::Tiles => {
                let mut last = self.plan.lock().unwrap_or_else(PoisonError::into_inner);
                last.take_if(|plan| !plan.suits(&rule, &cells));
                let plan = last.get_or_insert_with(|| Plan::new(&rule, &cells)).clone();
                drop(last);
                plan.start(generation, &cells, self.workers.clone())?
            }
        };
        Ok(Universe { engine, rule, generation, notes })
    }
}

/// A pattern that is being run.
pub struct Universe {
    engine: Box<dyn Engine>,
    rule: Rule,
    generation: u64,
    notes: Notes,
}

impl Universe {
    /// Goes forward by exactly this many generations. Multiples of 4 are the fastest.
    ///
    /// After an error the universe may be at any generation on the way, and should be dropped.
    pub fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        self.generation = self.generation.checked_add(generations).ok_or(LimitError::Generation)?;
        self.engine.step(generations)
    }

    /// The generation reached.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The pattern as it is now, with the name and comments that it started with.
    pub fn pattern(&self) -> Result<Pattern, LimitError> {
        Ok(Pattern {
            cells: self.engine.cells()?,
            rule: self.rule.clone(),
            generation: self.generation,
            notes: self.notes.clone(),
        })
    }
}
