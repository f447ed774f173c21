//! A run that records its population and can be replayed to any generation.

use crate::engine::{Checkpoint, Engine, SAMPLE_INTERVAL};
use crate::limits::LimitError;

/// The fewest generations between checkpoints.
const MIN_CHECKPOINT_INTERVAL: u64 = 64;

/// In a long run, the interval between checkpoints is the length of the run so far divided by this.
const CHECKPOINT_DIVISOR: u64 = 16;

/// The number of checkpoints kept: generation 0 and the most recent ones. Replays from further back are rare,
/// and cost only time.
const MAX_CHECKPOINTS: usize = 6;

/// The number of samples to allocate room for at the start, so that a typical soup needs no reallocation.
const INITIAL_SAMPLE_CAPACITY: usize = 512;

/// An engine, with samples of its population and checkpoints of its past states.
pub(super) struct RecordedRun {
    engine: Box<dyn Engine>,
    /// The population every `SAMPLE_INTERVAL` generations, from generation 0 to the current one. Never empty.
    populations: Vec<u64>,
    /// Saved states with their generations, oldest first.
    checkpoints: Vec<(u64, Checkpoint)>,
    /// The generation at which the next checkpoint is due.
    next_checkpoint: u64,
}

impl RecordedRun {
    pub(super) fn new(engine: Box<dyn Engine>) -> Self {
        let mut populations = Vec::with_capacity(INITIAL_SAMPLE_CAPACITY);
        populations.push(engine.population());
        let checkpoints = vec![(0, engine.checkpoint())];
        Self { engine, populations, checkpoints, next_checkpoint: MIN_CHECKPOINT_INTERVAL }
    }

    /// The run that has these samples and checkpoints, of which the first is that of generation 0.
    pub(super) fn resume(
        populations: Vec<u64>,
        checkpoints: Vec<(u64, Checkpoint)>,
    ) -> Result<Self, LimitError> {
        let generation = (populations.len() as u64 - 1) * SAMPLE_INTERVAL;
        let engine = replay(&checkpoints, generation)?;
        Ok(Self { engine, populations, checkpoints, next_checkpoint: generation })
    }

    /// The engine, at the current generation.
    pub(super) fn engine(&self) -> &dyn Engine {
        &*self.engine
    }

    /// The current generation.
    pub(super) fn generation(&self) -> u64 {
        (self.populations.len() as u64 - 1) * SAMPLE_INTERVAL
    }

    /// The current population.
    pub(super) fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    /// The samples so far. Element `i` is the population at generation `i * SAMPLE_INTERVAL`.
    pub(super) fn populations(&self) -> &[u64] {
        &self.populations
    }

    /// Runs to the next sample, and takes a checkpoint if one is due. After an error the engine is unusable, but
    /// the samples and checkpoints are still those of the last generation reached.
    pub(super) fn advance(&mut self) -> Result<(), LimitError> {
        self.engine.step(SAMPLE_INTERVAL)?;
        self.populations.push(self.engine.population());
        let generation = self.generation();
        if generation >= self.next_checkpoint {
            if self.checkpoints.len() == MAX_CHECKPOINTS {
                // Index 0 holds generation 0, which must stay.
                drop(self.checkpoints.remove(1));
            }
            self.checkpoints.push((generation, self.engine.checkpoint()));
            self.next_checkpoint = generation + MIN_CHECKPOINT_INTERVAL.max(generation / CHECKPOINT_DIVISOR);
        }
        Ok(())
    }

    /// A new engine at `generation`, run from the last checkpoint that is not after that generation.
    pub(super) fn replay(&self, generation: u64) -> Result<Box<dyn Engine>, LimitError> {
        replay(&self.checkpoints, generation)
    }
}

fn replay(checkpoints: &[(u64, Checkpoint)], generation: u64) -> Result<Box<dyn Engine>, LimitError> {
    let index = checkpoints.partition_point(|(saved_at, _)| *saved_at <= generation) - 1;
    let (saved_at, restore) = &checkpoints[index];
    let mut engine = restore();
    engine.step(generation - saved_at)?;
    Ok(engine)
}
