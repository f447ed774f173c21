//! How a pattern ends on the infinite plane.
//!
//! The run is watched through its population, which repeats once it is ash. When it seems to, the cells
//! are taken apart. If they are ash, its objects are run backward beside the record of populations, and
//! the few generations where the two part are replayed from a checkpoint and compared cell for cell.

use std::ops::RangeInclusive;

use super::apgcode::ApgcodeEncoder;
use super::ash::Ash;
use super::ash::object::Catalogue;
use super::periodicity::{self, PopulationTrend};
use super::verdict::{CONFIRMATION_GENERATIONS, Ending, EndingKind, Limits};
use crate::cells::Cells;
use crate::engine::{Checkpoint, Engine, SAMPLE_INTERVAL};
use crate::limits::LimitError;

/// After this many failed attempts in one rhythm, slower ways to take the cells apart are tried too.
const MAX_QUICK_ATTEMPTS: u32 = 3;

/// The generations between the first checkpoints. Later ones are further apart.
const CHECKPOINT: u64 = 64;

pub(super) fn classify(
    cells: &Cells,
    limits: Limits,
    catalogue: &mut Catalogue,
) -> Result<Ending, LimitError> {
    let mut watch = RecordedRun::new(catalogue.context.watch(cells)?);
    let most = cells.population().saturating_add(limits.growth);
    // The next generation at which to take the cells apart, and to look for a long period.
    let (mut next_attempt, mut next_search) = (0, 64);
    let mut failures = 0;
    let ending = loop {
        let (now, population) = (watch.now(), watch.populations[watch.populations.len() - 1]);
        if population > most && now <= limits.generations {
            return Ok(Ending::new(EndingKind::Undecided, now, population));
        }
        let deadline = limits.generations.saturating_add(CONFIRMATION_GENERATIONS);
        if population > most || now >= deadline.saturating_add(SAMPLE_INTERVAL) {
            break None;
        }
        if now >= deadline {
            // This is the last chance, so nothing is put off.
            (next_attempt, next_search) = (now, now);
        }
        let mut period =
            (population == 0 || periodicity::is_steady(&watch.populations)).then_some(SAMPLE_INTERVAL);
        if period.is_none() && now >= next_search {
            next_search = now + (now / 8).clamp(64, 4096);
            match periodicity::find(&watch.populations) {
                Some(PopulationTrend::Repeats { period: samples }) => {
                    period = Some(samples as u64 * SAMPLE_INTERVAL)
                }
                Some(PopulationTrend::Grows { period, since }) => match watch.growth(period, since)? {
                    None => {}
                    growth => break growth,
                },
                None => failures = 0,
            }
        }
        // Many oscillators together have a period too long to show, so the last attempt needs none.
        if let Some(period) =
            period.or((now >= deadline).then_some(SAMPLE_INTERVAL)).filter(|_| now >= next_attempt)
        {
            // An object's period may be a multiple of its population's, so each failure allows a longer one.
            let longest =
                (period << failures.min(12)).max(if now >= deadline { CONFIRMATION_GENERATIONS } else { 0 });
            match watch.attempt(longest, failures >= MAX_QUICK_ATTEMPTS || now >= deadline, catalogue)? {
                Ok(ending) => break Some(ending),
                Err(wait) => (next_attempt, failures) = (now.saturating_add(wait), failures + 1),
            }
        }
        watch.advance()?;
    };
    match ending {
        Some(ending) if ending.generation <= limits.generations => Ok(ending),
        _ => Ok(Ending::new(
            EndingKind::Undecided,
            limits.generations,
            watch.replay(limits.generations)?.population(),
        )),
    }
}

/// A run, and enough of its past to go back to any generation.
struct RecordedRun {
    engine: Box<dyn Engine>,
    /// The population every `SAMPLE_INTERVAL` generations, from the start to now.
    populations: Vec<u64>,
    checkpoints: Vec<(u64, Checkpoint)>,
    next_checkpoint: u64,
}

impl RecordedRun {
    fn new(engine: Box<dyn Engine>) -> Self {
        let mut populations = Vec::with_capacity(512);
        populations.push(engine.population());
        Self { populations, checkpoints: vec![(0, engine.checkpoint())], next_checkpoint: CHECKPOINT, engine }
    }

    fn now(&self) -> u64 {
        (self.populations.len() as u64 - 1) * SAMPLE_INTERVAL
    }

    fn advance(&mut self) -> Result<(), LimitError> {
        self.engine.step(SAMPLE_INTERVAL)?;
        self.populations.push(self.engine.population());
        let now = self.now();
        if now >= self.next_checkpoint {
            // The start and the last few are kept. Going further back is rare, and costs only time.
            if self.checkpoints.len() == 6 {
                drop(self.checkpoints.remove(1));
            }
            self.checkpoints.push((now, self.engine.checkpoint()));
            self.next_checkpoint = now + CHECKPOINT.max(now / 16);
        }
        Ok(())
    }

    /// An engine at an earlier generation.
    fn replay(&self, generation: u64) -> Result<Box<dyn Engine>, LimitError> {
        let (from, checkpoint) =
            &self.checkpoints[self.checkpoints.partition_point(|(at, _)| *at <= generation) - 1];
        let mut engine = checkpoint();
        engine.step(generation - from)?;
        Ok(engine)
    }

    /// The ending, if the run is now ash with periods up to `longest`. If not, how long to wait.
    fn attempt(
        &self,
        longest: u64,
        is_thorough: bool,
        catalogue: &mut Catalogue,
    ) -> Result<Result<Ending, u64>, LimitError> {
        let mut wait = None;
        for way in [Ash::separate_by_distance, Ash::separate_by_ancestry, Ash::as_single_object]
            .into_iter()
            .take(2 + usize::from(is_thorough))
        {
            let Some(ash) = way(&*self.engine, longest, catalogue)? else { continue };
            let collision_intervals = ash.collision_intervals();
            match collision_intervals.iter().filter_map(|span| u64::try_from(*span.end()).ok()).min() {
                None => {
                    return Ok(Ok(self.ending(&ash, &collision_intervals, &catalogue.context.encoder)?));
                }
                Some(end) => wait = wait.or(Some(end + 1)),
            }
            if !is_thorough {
                break;
            }
        }
        Ok(Err(if is_thorough { wait.unwrap_or(0).max(longest) } else { wait.unwrap_or(longest) }))
    }

    /// The ending of a run that is now `ash`, none of whose `encounters` is still to come.
    fn ending(
        &self,
        ash: &Ash,
        collision_intervals: &[RangeInclusive<i64>],
        encoder: &ApgcodeEncoder,
    ) -> Result<Ending, LimitError> {
        let now = self.now() as i64;
        let expected = ash.populations();
        let differs = |sample: &usize| {
            self.populations[*sample] != expected((*sample as u64 * SAMPLE_INTERVAL) as i64 - now)
        };
        let earliest = (0..self.populations.len())
            .rfind(differs)
            .map_or(0, |sample| sample as u64 * SAMPLE_INTERVAL + 1);

        let (mut engine, mut at) = (self.replay(earliest)?, earliest as i64 - now);
        let mut since = None;
        loop {
            let is_ash = engine.population() == expected(at) && engine.cells()? == ash.cells_at(at)?;
            since = is_ash.then_some(since.unwrap_or(at));
            // Ash can only turn into something else during an encounter.
            let doubtful = collision_intervals
                .iter()
                .filter(|span| *span.end() >= at)
                .map(|span| at.max(*span.start()) + 1);
            let Some(next) = (if is_ash { doubtful.min() } else { Some(at + 1) }).filter(|&next| next < 0)
            else {
                let since = since.unwrap_or(0);
                return ash.ending((now + since) as u64, expected(since), encoder);
            };
            engine.step((next - at) as u64)?;
            at = next;
        }
    }

    /// The ending of a run whose samples have gained alike every `period` of them, from sample `since` on.
    /// `None` if the generations between the samples do not.
    fn growth(&self, period: usize, since: usize) -> Result<Option<Ending>, LimitError> {
        let start = since.saturating_sub(1) as u64 * SAMPLE_INTERVAL;
        let mut engine = self.replay(start)?;
        let mut populations = vec![engine.population()];
        for _ in start..self.now() {
            engine.step(1)?;
            populations.push(engine.population());
        }
        let growth = periodicity::exact_growth(&populations, period * SAMPLE_INTERVAL as usize);
        Ok(growth.map(|(period, gain, since)| Ending {
            period: Some(period as u64),
            gain: Some(gain),
            ..Ending::new(EndingKind::Growth, start + since as u64, populations[since])
        }))
    }
}
