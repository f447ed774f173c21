//! The engine that currently holds a universe's cells, and how many generations it runs in one batch.
//!
//! A run is cut into batches so that the caller can show progress, answer a signal and switch engines between them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::cells::Cells;
use crate::engine::hashlife::HashLifeEngine;
use crate::engine::{CycleDetector, Engine, SAMPLE_INTERVAL};
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::pattern::CellStorage;

/// A batch is doubled while it takes less than this, and halved when it takes over three times as long.
const BATCH_SECS: f64 = 0.05;

/// An interruption loses the HashLife step under way, so a step that took longer than this is not doubled, unless
/// it is still less than half of the whole run.
const MAX_DOUBLED_STEP_SECS: f64 = 2.0;

/// HashLife's first step is 2 to this power: the most that its leaves advance in one go.
const FIRST_LOG2_STEP: u32 = 3;

/// With fewer generations left than this, looking for a cycle costs more than it can save.
const MIN_CYCLE_SEARCH_GENERATIONS: u64 = 1 << 16;

/// The generations between the states that are compared in looking for a cycle. Common periods divide it, and it
/// is even, so that two states compared are at the same turn of an alternating rule.
const CYCLE_INTERVAL: u64 = 240;

#[derive(Clone)]
pub(super) enum Backend {
    Direct(DirectRun),
    HashLife(HashLifeRun),
    /// No engine. The cells wait here during a switch, so that the old engine is freed before the new one is built.
    Stored(CellStorage),
}

impl Backend {
    pub(super) fn storage(&self) -> Result<CellStorage, LimitError> {
        match self {
            Self::Direct(run) => run.engine.cells().map(CellStorage::List),
            Self::HashLife(run) => CellStorage::from_quadtree(run.engine.to_quadtree()?),
            Self::Stored(storage) => Ok(storage.clone()),
        }
    }
}

/// A run in an engine that computes every generation.
pub(super) struct DirectRun {
    pub(super) engine: Box<dyn Engine>,
    batch_size: u64,
    /// The generations for which no cell of a range-1 rule can pass the limit on coordinates.
    headroom: u64,
    cycle: CycleSearch,
}

enum CycleSearch {
    Off,
    /// The detector's state is the population and the cells.
    Searching {
        detector: CycleDetector<(u64, Cells)>,
        generations_to_next_check: u64,
    },
    /// A multiple of the pattern's period.
    Found(u64),
}

impl DirectRun {
    /// `engine` holds `cells`.
    pub(super) fn new(engine: Box<dyn Engine>, cells: &Cells) -> Self {
        let sides = cells.bounds_3d().into_iter().flatten();
        let furthest = sides.map(|side| side.start.abs().max(side.end.abs())).fold(0, i64::max);
        let headroom = (MAX_COORDINATE - furthest).max(0) as u64;
        Self { engine, batch_size: SAMPLE_INTERVAL, headroom, cycle: CycleSearch::Off }
    }

    pub(super) fn is_near_coordinate_limit(&self) -> bool {
        self.headroom < self.batch_size
    }

    /// Runs some of the `remaining` generations, or skips whole periods of them, and returns how many.
    pub(super) fn run_batch(&mut self, remaining: &BigUint, may_cycle: bool) -> Result<BigUint, LimitError> {
        let wanted = remaining.to_u64().unwrap_or(u64::MAX);
        match self.cycle {
            CycleSearch::Found(period) if wanted >= period => return Ok(remaining - remaining % period),
            CycleSearch::Off if may_cycle && wanted >= MIN_CYCLE_SEARCH_GENERATIONS => {
                let detector = CycleDetector::new((self.engine.population(), self.engine.cells()?), u64::MAX);
                self.cycle = CycleSearch::Searching { detector, generations_to_next_check: CYCLE_INTERVAL };
            }
            CycleSearch::Searching { .. } if wanted < MIN_CYCLE_SEARCH_GENERATIONS => {
                self.cycle = CycleSearch::Off
            }
            _ => {}
        }
        let mut generations = wanted.min(self.batch_size);
        if let CycleSearch::Searching { generations_to_next_check, .. } = &mut self.cycle {
            generations = generations.min(*generations_to_next_check);
            *generations_to_next_check -= generations;
        }
        self.engine.step(generations)?;
        self.headroom = self.headroom.saturating_sub(generations);
        self.check_for_cycle()?;
        Ok(generations.into())
    }

    fn check_for_cycle(&mut self) -> Result<(), LimitError> {
        let CycleSearch::Searching { detector, generations_to_next_check: to_next @ 0 } = &mut self.cycle
        else {
            return Ok(());
        };
        *to_next = CYCLE_INTERVAL;
        let population = self.engine.population();
        let checks_per_period = detector.observe::<LimitError>(
            |(then, cells)| Ok(*then == population && *cells == self.engine.cells()?),
            || Ok((population, self.engine.cells()?)),
        )?;
        if let Some(checks) = checks_per_period {
            self.cycle = CycleSearch::Found(checks * CYCLE_INTERVAL);
        }
        Ok(())
    }

    pub(super) fn adjust_batch_size(&mut self, generations: &BigUint, secs: f64) {
        if secs < BATCH_SECS && generations.to_u64() == Some(self.batch_size) {
            self.batch_size = self.batch_size.checked_mul(2).unwrap_or(self.batch_size);
        } else if secs > 3.0 * BATCH_SECS {
            self.batch_size = SAMPLE_INTERVAL.max(self.batch_size / 2);
        }
    }
}

impl Clone for DirectRun {
    fn clone(&self) -> Self {
        Self { engine: self.engine.fork(), cycle: CycleSearch::Off, ..*self }
    }
}

/// A run in HashLife.
///
/// Steps double, which costs little more than one step of the whole length, since they need the same results. The
/// low bits of a count go first: a short step costs a pass over the whole pattern, which is smallest at the start.
pub(super) struct HashLifeRun {
    pub(super) engine: Box<dyn HashLifeEngine>,
    max_log2_step: u32,
    total_secs: f64,
}

impl HashLifeRun {
    pub(super) fn new(engine: Box<dyn HashLifeEngine>) -> Self {
        Self { engine, max_log2_step: FIRST_LOG2_STEP, total_secs: 0.0 }
    }

    /// Runs some of the `remaining` generations and returns how many, or `None` if the stop flag was raised.
    pub(super) fn run_batch(
        &mut self,
        remaining: &BigUint,
        parity: u64,
    ) -> Result<Option<BigUint>, LimitError> {
        let log2_step = self.max_log2_step.min(remaining.trailing_zeros().unwrap_or(0) as u32);
        Ok(self.engine.step_pow2(log2_step, parity)?.then(|| BigUint::from(1_u8) << log2_step))
    }

    pub(super) fn adjust_batch_size(&mut self, generations: &BigUint, secs: f64) {
        self.total_secs += secs;
        let was_longest_step = generations.bit(self.max_log2_step.into());
        if was_longest_step && secs < MAX_DOUBLED_STEP_SECS.max(self.total_secs / 2.0) {
            self.max_log2_step += 1;
        }
    }
}

impl Clone for HashLifeRun {
    fn clone(&self) -> Self {
        Self { engine: self.engine.fork(), ..*self }
    }
}
