//! Finds how a pattern ends on the infinite plane.
//!
//! The population is sampled as the pattern runs, because it becomes periodic once the pattern has settled into
//! ash. When the samples look periodic, the classifier tries to separate the cells into periodic objects that
//! will never collide. If that succeeds, [`onset`] finds the generation at which the pattern settled.
//! When the samples grow regularly, it tries to prove [`growth`] instead.
//! [`common_ash`] takes the same steps faster for an ordinary soup.

mod common_ash;
#[cfg(test)]
mod common_ash_tests;
mod onset;
mod recorded_run;

pub(super) use common_ash::CommonAshClassifier;
use recorded_run::RecordedRun;

use super::ash::object::ObjectCache;
use super::ash::{Ash, Joining, Snapshot};
use super::growth::{self, Clues};
use super::periodicity::{self, PopulationTrend};
use super::remains::{Classification, Remains};
use super::verdict::{Budget, CONFIRMATION_GENERATIONS, Ending, UndecidedReason};
use crate::cells::Cells;
use crate::engine::SAMPLE_INTERVAL;
use crate::limits::LimitError;

/// After this many failed attempts to separate the cells, the attempts become thorough and therefore slower.
const MAX_QUICK_ATTEMPTS: u32 = 3;

/// Each failed attempt doubles the longest object period that the next attempt allows, at most this many times.
const MAX_PERIOD_DOUBLINGS: u32 = 12;

/// The interval between searches for a trend is the length of the run so far divided by this. A search takes
/// longer as the run gets longer, so searches become rarer.
const TREND_SEARCH_DIVISOR: u64 = 8;

/// The fewest generations between searches for a trend, and the generation of the first search.
const MIN_TREND_SEARCH_INTERVAL: u64 = 64;

/// The most generations between searches for a trend.
const MAX_TREND_SEARCH_INTERVAL: u64 = 4096;

/// A proof of growth may run ahead by this many times the length of the run so far, or [`MIN_PROOF_GENERATIONS`].
const PROOF_LOOKAHEAD_FACTOR: u64 = 2;
const MIN_PROOF_GENERATIONS: u64 = 8192;

/// A proof is attempted at once if the population's period is more than this many times any that was tried.
const NEW_PERIOD_FACTOR: u64 = 16;

/// An object of an unfinished pattern counts as settled if nothing touches it for this many generations either way.
const SETTLED_GENERATIONS: u64 = 16;

/// The longest period of an object that is listed for an unfinished pattern.
const MAX_SETTLED_PERIOD: u64 = 64;

/// Finds how `cells` end. With `lists_partial`, an undecided pattern's outcome includes what has settled so far.
///
/// One of the library's limits that is met after the start of the run is recorded in [`Ending::error`].
pub(super) fn classify(
    cells: &Cells,
    limits: Budget<'_>,
    lists_partial: bool,
    object_cache: &mut ObjectCache,
) -> Result<Classification, LimitError> {
    let initial_population = cells.population();
    let deadline = limits.generations.saturating_add(CONFIRMATION_GENERATIONS);
    let mut run = RecordedRun::new(object_cache.context.start_engine(cells)?);
    let mut detector = EndingDetector::new();
    let mut work = 0_u64;
    let mut error = None;
    let limit = loop {
        let gained = run.population().saturating_sub(initial_population);
        work = work.saturating_add(gained * SAMPLE_INTERVAL);
        if gained > limits.growth {
            break UndecidedReason::Growth;
        } else if work > limits.work {
            break UndecidedReason::Work;
        } else if run.generation() >= deadline.saturating_add(SAMPLE_INTERVAL) {
            break UndecidedReason::Generations;
        } else if limits.is_stopped() {
            break UndecidedReason::Stopped;
        }
        let detected = detector.detect(&run, run.generation() >= deadline, object_cache);
        let step = match detected {
            Ok(Some(outcome)) if outcome.ending.generation <= limits.generations => return Ok(outcome),
            Ok(Some(_)) => break UndecidedReason::Generations,
            Ok(None) => run.advance(),
            Err(error) => Err(error),
        };
        if let Err(cause) = step {
            error = Some(cause);
            break UndecidedReason::Size;
        }
    };

    // The run may be past the generation limit, or short of it if a proof of growth saw an ending beyond it.
    let mut ending = if limit == UndecidedReason::Generations || run.generation() > limits.generations {
        let limit = if error.is_some() { limit } else { UndecidedReason::Generations };
        Ending::undecided(limit, limits.generations, run.replay(limits.generations)?.population())
    } else {
        Ending::undecided(limit, run.generation(), run.population())
    };
    ending.population_period = detector.population_period;
    ending.apparent_growth = periodicity::apparent_growth(run.populations());
    let remains = lists_partial.then(|| settled_so_far(&run, ending.generation, object_cache)).transpose();
    ending.error = error.or(remains.as_ref().err().copied());
    Ok(Classification { ending, remains: remains.unwrap_or(None) })
}

/// The objects that have settled or escaped by `generation`.
fn settled_so_far(
    run: &RecordedRun,
    generation: u64,
    object_cache: &mut ObjectCache,
) -> Result<Remains, LimitError> {
    // The object cache knows objects only in generations of the starting parity.
    let generation = generation - generation % object_cache.context.rule_period;
    let trace = SETTLED_GENERATIONS.min(generation);
    let earlier = run.replay(generation - trace)?;
    let snapshot = Snapshot::take(&*earlier, trace, Joining::Interacting, MAX_SETTLED_PERIOD, object_cache)?;
    Ok(Remains { generation, ash: Some((snapshot.ash, 0)), others: Vec::new() })
}

/// Looks for an ending after each sample of a run, and schedules the expensive tests so that they are rare.
struct EndingDetector {
    /// The earliest generation for the next search for a trend in the population.
    next_trend_search: u64,
    /// The earliest generation for the next attempt to separate the cells into objects.
    next_attempt: u64,
    /// The number of attempts that have failed since a search last found no trend.
    failed_attempts: u32,
    /// The earliest generation for the next attempt to prove growth, and the number that have failed.
    next_proof: u64,
    failed_proofs: u32,
    /// The longest population period with which a proof has been attempted.
    longest_tried_period: u64,
    /// The period, in generations, of the trend that the last search found.
    population_period: Option<u64>,
}

impl EndingDetector {
    fn new() -> Self {
        Self {
            next_trend_search: MIN_TREND_SEARCH_INTERVAL,
            next_attempt: 0,
            failed_attempts: 0,
            next_proof: 0,
            failed_proofs: 0,
            longest_tried_period: 0,
            population_period: None,
        }
    }

    /// The ending of `run`, if the tests that are due can establish it. At the last sample, every test is due.
    fn detect(
        &mut self,
        run: &RecordedRun,
        is_last_sample: bool,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Classification>, LimitError> {
        if is_last_sample {
            self.next_trend_search = run.generation();
            self.next_attempt = run.generation();
            self.next_proof = run.generation();
        }
        let population_period = match self.population_trend(run) {
            Some(PopulationTrend::Repeats { period }) => Some(period as u64 * SAMPLE_INTERVAL),
            Some(PopulationTrend::Grows { period }) => {
                match self.attempt_proof(run, period as u64 * SAMPLE_INTERVAL, object_cache)? {
                    Some(ending) => return Ok(Some(ending)),
                    None => None,
                }
            }
            None => None,
        };
        // The common period of many oscillators can be too long to show in the samples, so the last attempt is
        // made even if the population does not look periodic.
        match population_period.or(is_last_sample.then_some(SAMPLE_INTERVAL)) {
            Some(period) if run.generation() >= self.next_attempt => {
                self.attempt_separation(run, period, is_last_sample, object_cache)
            }
            _ => Ok(None),
        }
    }

    /// The trend of the population. A constant population is noticed at once, other trends when a search is due.
    fn population_trend(&mut self, run: &RecordedRun) -> Option<PopulationTrend> {
        if run.population() == 0 || periodicity::is_constant(run.populations()) {
            return Some(PopulationTrend::Repeats { period: 1 });
        }
        let generation = run.generation();
        if generation < self.next_trend_search {
            return None;
        }
        let interval =
            (generation / TREND_SEARCH_DIVISOR).clamp(MIN_TREND_SEARCH_INTERVAL, MAX_TREND_SEARCH_INTERVAL);
        self.next_trend_search = generation + interval;
        let trend = periodicity::find_trend(run.populations());
        self.population_period = trend.map(|trend| {
            let (PopulationTrend::Repeats { period } | PopulationTrend::Grows { period }) = trend;
            period as u64 * SAMPLE_INTERVAL
        });
        if trend.is_none() {
            self.failed_attempts = 0;
        }
        trend
    }

    /// Returns the ending if a proof of growth is due and succeeds.
    fn attempt_proof(
        &mut self,
        run: &RecordedRun,
        population_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Classification>, LimitError> {
        let generation = run.generation();
        // A source with a long period may show a short, false one first, which must not delay the true one.
        if generation < self.next_proof && population_period <= NEW_PERIOD_FACTOR * self.longest_tried_period
        {
            return Ok(None);
        }
        self.longest_tried_period = self.longest_tried_period.max(population_period);
        let max_generations_ahead = (PROOF_LOOKAHEAD_FACTOR * generation).max(MIN_PROOF_GENERATIONS);
        let clues = Clues { population_period, failed_attempts: self.failed_proofs, max_generations_ahead };
        // Attempts at doubling generations cost, in all, a fixed multiple of the last one.
        self.next_proof = 2 * generation;
        self.failed_proofs += 1;
        let proof = growth::prove(run.engine(), clues, object_cache)?;
        proof.map(|proof| onset::growth_ending(run, proof)).transpose()
    }

    /// Returns the ending if `run` has settled into ash, and otherwise schedules the next attempt.
    /// `population_period` is in generations.
    fn attempt_separation(
        &mut self,
        run: &RecordedRun,
        population_period: u64,
        is_last_sample: bool,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Classification>, LimitError> {
        // An object's period may be a multiple of the population's period, so each failure allows a longer one.
        let mut max_period = population_period << self.failed_attempts.min(MAX_PERIOD_DOUBLINGS);
        if is_last_sample {
            max_period = max_period.max(CONFIRMATION_GENERATIONS);
        }
        let is_thorough = is_last_sample || self.failed_attempts >= MAX_QUICK_ATTEMPTS;
        match try_separate(run, max_period, is_thorough, object_cache)? {
            Separation::Settled(ending) => Ok(Some(ending)),
            Separation::RetryAfter { generations } => {
                self.next_attempt = run.generation().saturating_add(generations);
                self.failed_attempts += 1;
                Ok(None)
            }
        }
    }
}

/// The result of an attempt to separate the cells into objects that will never collide.
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for every soup")]
enum Separation {
    Settled(Classification),
    RetryAfter { generations: u64 },
}

/// Tests whether `run` now consists of objects, with periods up to `max_period`, that will never collide.
///
/// A quick attempt stops at the first method that finds objects. A thorough attempt goes on to the other methods
/// if those objects may collide, and finally treats the whole pattern as one object.
fn try_separate(
    run: &RecordedRun,
    max_period: u64,
    is_thorough: bool,
    object_cache: &mut ObjectCache,
) -> Result<Separation, LimitError> {
    let all_methods = [Ash::separate_by_distance, Ash::separate_by_ancestry, Ash::as_single_object];
    let [quick_methods @ .., _] = &all_methods;
    let methods: &[_] = if is_thorough { &all_methods } else { quick_methods };

    // The number of generations until the first possible collision is over.
    let mut collision_wait = None;
    for separate in methods {
        let Some(ash) = separate(run.engine(), max_period, object_cache)? else { continue };
        let Some(first_end) = ash.first_collision_end() else {
            let collisions = ash.collisions_since(-(run.generation() as i64));
            let ending = onset::ash_ending(run, ash, &collisions, &object_cache.context.encoder)?;
            return Ok(Separation::Settled(ending));
        };
        collision_wait.get_or_insert(first_end + 1);
        if !is_thorough {
            break;
        }
    }
    let wait = collision_wait.unwrap_or(max_period);
    // A thorough attempt simulates up to `max_period` generations, so it is not repeated sooner than that.
    let generations = if is_thorough { wait.max(max_period) } else { wait };
    Ok(Separation::RetryAfter { generations })
}
