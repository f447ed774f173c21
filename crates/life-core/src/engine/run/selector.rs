//! Chooses between the tile engine and HashLife from the time that each is measured to take.
//!
//! The tile engine is as fast on a new pattern as it will ever be, so its cost is known after a moment. HashLife
//! starts slowly, and only a trial shows whether it will speed up. So each trial gets a *budget*: the time by which
//! HashLife may lag behind what the tile engine would have done. The budget is a share of the work.
//!
//! On a chaotic pattern a step of twice the length takes twice as long, and on a regular one hardly any longer. So a
//! trial whose steps are getting cheap enough to win is *promising*, and gets a far larger budget. After a failed
//! trial the tile engine must run several times as long before the next.

use super::resources::MemoryLimit;

/// The time to move one live cell from one engine to the other, measured on a random soup.
const SWITCH_SECS_PER_CELL: f64 = 8e-9;

/// A cell of a soup that is dying down takes about this many times as long, because few cells share a word or a leaf.
const ASH_SWITCH_FACTOR: f64 = 8.0;

/// The memory that a live cell of a random soup takes on its way into HashLife and out again.
const SWITCH_BYTES_PER_CELL: f64 = 40.0;

/// A time shorter than this is neither a fair measure nor worth a trial.
const MIN_MEASURABLE_SECS: f64 = 1e-3;

/// Seconds that a trial may lose per second already spent in the tile engine.
const TRIAL_SHARE_OF_ELAPSED: f64 = 0.15;

/// Seconds that a trial may lose per second of the tile engine's predicted work, up to [`MAX_ADVANCE_SECS`]. The share
/// is small because soups settle, which makes the prediction far too high.
const TRIAL_SHARE_OF_REMAINING: f64 = 0.01;

/// The same share for a long run of a pattern that is not dying down. HashLife wins nearly all such runs among the
/// patterns that come with Golly, but often only after several periods. Its steps double, so a trial can lose twice its
/// budget, which must stay below half of the run.
const LONG_RUN_SHARE_OF_REMAINING: f64 = 0.24;
const MAX_ADVANCE_SECS: f64 = 2.0;

/// A run is long if at least this many generations and this much predicted work remain.
const LONG_RUN_GENERATIONS: f64 = 1e4;
const LONG_RUN_SECS: f64 = 0.025;

/// A pattern is dying down if its population has fallen below this share of what it was at the start.
const DYING_DOWN_SHARE: f64 = 0.6;

/// The share of the tile engine's predicted work that a promising trial may lose.
const PROMISING_SHARE_OF_REMAINING: f64 = 0.4;

/// A trial is promising only if its time grows more slowly than this power of the step's length.
const MAX_PROMISING_EXPONENT: f64 = 0.7;

/// Steps shorter than this take the same time on any pattern, since leaves are run this far in one go.
const MIN_TIMED_GENERATIONS: f64 = 8.0;

/// A trial is made only if the predicted work is at least this many budgets.
const MIN_REMAINING_BUDGETS: f64 = 3.0;

/// A budget must cover this many switches: there and back, and as much again for the trial itself.
const SWITCHES_PER_BUDGET: f64 = 4.0;

/// After a failed trial, the tile engine runs for this many times the time lost.
const BACKOFF_FACTOR: f64 = 10.0;

/// A guess at the tile engine's time per live cell and generation, for a pattern that it has never run.
const GUESSED_SECS_PER_CELL: f64 = 1e-9;

/// The least budget that is doubled when HashLife is kept despite its lag.
const MIN_EXTENDED_BUDGET_SECS: f64 = 0.1;

/// What one batch of generations took, and the generations that remain after it.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub(super) secs: f64,
    pub(super) generations: f64,
    pub(super) remaining: f64,
}

#[derive(Clone, Default)]
pub(super) struct EngineSelector {
    memory: MemoryLimit,
    initial_population: f64,
    /// All the time spent in the tile engine.
    tile_secs: f64,
    /// The value of `tile_secs` at which HashLife may be tried again.
    next_trial_secs: f64,
    /// The tile engine's latest time for one generation, and the population then.
    tile_secs_per_generation: f64,
    tile_population: f64,
    budget_secs: f64,
    /// The time that HashLife has lost against the tile engine, and the generations over which it lost it.
    lag_secs: f64,
    lag_generations: f64,
    /// The steps of the current trial, each longer than the one before.
    steps: Vec<Batch>,
}

impl EngineSelector {
    pub(super) fn new(memory: MemoryLimit, initial_population: u64) -> Self {
        Self { memory, initial_population: initial_population as f64, ..Self::default() }
    }

    /// Records a batch in the tile engine, and decides whether to try HashLife now.
    pub(super) fn should_try_hashlife(&mut self, batch: Batch, population: impl FnOnce() -> f64) -> bool {
        self.tile_secs += batch.secs;
        self.tile_secs_per_generation = batch.secs / batch.generations;
        let remaining_secs = self.tile_secs_per_generation * batch.remaining;
        // Counting the population takes time, so it is done only if a trial is in question.
        if self.tile_secs < self.next_trial_secs.max(MIN_MEASURABLE_SECS) || remaining_secs < LONG_RUN_SECS {
            return false;
        }
        self.tile_population = population();
        let is_dying_down = self.tile_population < DYING_DOWN_SHARE * self.initial_population;
        // Ash sleeps in the tile engine, so HashLife needs many generations to repay the switch.
        if is_dying_down && batch.remaining < LONG_RUN_GENERATIONS {
            return false;
        }
        let is_long_run = batch.remaining >= LONG_RUN_GENERATIONS && !is_dying_down;
        let share = if is_long_run { LONG_RUN_SHARE_OF_REMAINING } else { TRIAL_SHARE_OF_REMAINING };
        let cost_factor = if is_dying_down { ASH_SWITCH_FACTOR } else { 1.0 };
        let min_budget_secs = (cost_factor * min_budget_secs(self.tile_population)).max(MIN_MEASURABLE_SECS);
        let advance_secs = (share * remaining_secs).min(MAX_ADVANCE_SECS.max(min_budget_secs));
        self.budget_secs = advance_secs.max(TRIAL_SHARE_OF_ELAPSED * self.tile_secs);
        self.steps.clear();
        self.reset_lag();
        self.budget_secs >= min_budget_secs
            && remaining_secs >= MIN_REMAINING_BUDGETS * self.budget_secs
            && self.memory.allows((SWITCH_BYTES_PER_CELL * self.tile_population) as u128)
    }

    /// Records a step in HashLife, and says whether its lag has passed the budget.
    pub(super) fn is_hashlife_over_budget(&mut self, batch: Batch) -> bool {
        self.lag_secs += batch.secs - batch.generations * self.tile_secs_per_generation;
        self.lag_generations += batch.generations;
        if self.lag_secs <= 0.0 {
            self.reset_lag();
        }
        if batch.generations >= MIN_TIMED_GENERATIONS
            && self.steps.last().is_none_or(|last| batch.generations > last.generations)
        {
            self.steps.push(batch);
        }
        let remaining_tile_secs = batch.remaining * self.tile_secs_per_generation;
        let is_promising = self.predict_hashlife_secs().is_some_and(|secs| secs < remaining_tile_secs);
        self.lag_secs > self.budget_secs
            && !(is_promising && self.lag_secs < PROMISING_SHARE_OF_REMAINING * remaining_tile_secs)
    }

    /// The time that HashLife will take for the rest if its steps go on getting cheaper as they have done. `None` if
    /// they have not.
    fn predict_hashlife_secs(&self) -> Option<f64> {
        // Steps two apart are compared, because single timings are noisy.
        let [earlier, _, latest] = self.steps.last_chunk()?;
        let exponent = (latest.secs / earlier.secs).log(latest.generations / earlier.generations).max(0.0);
        let steps_left = (latest.remaining / latest.generations).max(1.0);
        (exponent < MAX_PROMISING_EXPONENT)
            .then(|| latest.secs * (steps_left.powf(exponent) + steps_left.log2()))
    }

    /// Decides what to do when HashLife is over budget. The pattern may have grown, which would slow tiles too.
    ///
    /// `population` is `None` if the pattern is now too large for the tile engine.
    pub(super) fn should_return_to_tiles(&mut self, population: Option<f64>) -> bool {
        if let Some(population) = population {
            let secs_per_generation = self.estimate_tile_secs_per_generation(population);
            let secs_due_to_growth =
                self.lag_generations * (secs_per_generation - self.tile_secs_per_generation);
            if self.lag_secs - secs_due_to_growth > self.budget_secs.max(min_budget_secs(population)) {
                let lost_secs = self.lag_secs + 2.0 * SWITCH_SECS_PER_CELL * population;
                self.next_trial_secs = self.tile_secs + BACKOFF_FACTOR * lost_secs;
                return true;
            }
            self.tile_secs_per_generation = secs_per_generation;
            self.tile_population = population;
        }
        self.budget_secs = 2.0 * self.budget_secs.max(MIN_EXTENDED_BUDGET_SECS);
        self.reset_lag();
        false
    }

    /// Rules out further trials, because HashLife ran out of memory. Returns false if that had already happened.
    pub(super) fn give_up_hashlife(&mut self) -> bool {
        std::mem::replace(&mut self.next_trial_secs, f64::INFINITY).is_finite()
    }

    fn estimate_tile_secs_per_generation(&self, population: f64) -> f64 {
        if self.tile_secs_per_generation > 0.0 {
            self.tile_secs_per_generation * (population / self.tile_population).max(1.0)
        } else {
            GUESSED_SECS_PER_CELL * population
        }
    }

    fn reset_lag(&mut self) {
        self.lag_secs = 0.0;
        self.lag_generations = 0.0;
    }
}

fn min_budget_secs(population: f64) -> f64 {
    SWITCHES_PER_BUDGET * SWITCH_SECS_PER_CELL * population
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of a simulated run, in which tiles take 10 microseconds a generation.
    fn time(total: f64, hashlife_secs: impl Fn(f64) -> f64) -> f64 {
        let mut selector = EngineSelector::new(MemoryLimit::Unlimited, 10_000);
        let mut remaining = total;
        let mut elapsed = 0.0;
        let mut batch_size = 4.0_f64;
        let mut is_in_hashlife = false;
        while remaining > 0.0 {
            let generations = batch_size.min(remaining);
            let secs = if is_in_hashlife { hashlife_secs(generations) } else { 1e-5 * generations };
            remaining -= generations;
            elapsed += secs;
            let max_doubled_secs = if is_in_hashlife { (elapsed / 2.0_f64).max(2.0) } else { 0.05 };
            batch_size *= if secs < max_doubled_secs { 2.0 } else { 1.0 };
            let batch = Batch { secs, generations, remaining };
            let switches = if is_in_hashlife {
                selector.is_hashlife_over_budget(batch) && selector.should_return_to_tiles(Some(1e4))
            } else {
                selector.should_try_hashlife(batch, || 1e4)
            };
            if switches {
                is_in_hashlife = !is_in_hashlife;
                batch_size = 4.0;
            }
        }
        elapsed
    }

    #[test]
    fn it_is_within_a_half_of_the_better_engine() {
        for total in [1e3, 1e4, 1e5, 1e7] {
            assert!(time(total, |generations| 3e-4 * generations) < 1.5 * 1e-5 * total, "chaos for {total}");
        }
        // A machine with a long period: each step takes 0.1 s, which is far more than the first budget.
        assert!(time(1e7, |generations| (3e-5 * generations).min(0.01 * generations.powf(0.3))) < 10.0);
        assert!(time(1e12, |_| 0.01) < 1.25 * 0.01 * 38.0);
    }
}
