//! Finds how a pattern ends on a bounded grid, where only an exact repeat counts.

use super::ash::Ash;
use super::ash::object::ObjectCache;
use super::verdict::{Budget, CONFIRMATION_GENERATIONS, Ending, UndecidedReason};
use crate::apgcode::Apgcode;
use crate::cells::Cells;
use crate::engine::CycleDetector;
use crate::engine::{CompiledRule, Engine};
use crate::limits::LimitError;

/// A pattern on a bounded grid that can be stepped and compared.
pub(super) trait Simulation: Sized {
    /// Advances one generation. After an error, the population is still that of the generation before.
    fn step(&mut self) -> Result<(), LimitError>;
    /// An independent copy in the same state.
    fn fork(&self) -> Self;
    fn population(&self) -> u64;
    fn cells(&self) -> Result<Cells, LimitError>;
    /// Whether both simulations are in the same state, and so have the same future.
    fn equals(&self, other: &Self) -> Result<bool, LimitError>;
}

/// Runs Brent's cycle detection. Returns the ending, and the simulation at the ending's generation.
pub(super) fn find_cycle<S: Simulation>(start: S, limits: Budget<'_>) -> Result<(Ending, S), LimitError> {
    let max_population = start.population().saturating_add(limits.growth);
    let undecided =
        |limit, state: S, generation| (Ending::undecided(limit, generation, state.population()), state);

    let mut detector = CycleDetector::new(start.fork(), limits.generations);
    let last_generation = limits.generations.saturating_add(limits.generations.max(CONFIRMATION_GENERATIONS));
    let mut current = start.fork();
    let period = loop {
        if let Err(error) = current.step() {
            return Ok(cut_short(error, detector, current, limits));
        }
        match detector.observe(|snapshot| current.equals(snapshot), || Ok(current.fork())) {
            Ok(Some(period)) => break period,
            Ok(None) => {}
            Err(error) => return Ok(cut_short(error, detector, current, limits)),
        }
        let generation = detector.step();
        if generation >= last_generation {
            return Ok(undecided(UndecidedReason::Generations, detector.into_snapshot(), limits.generations));
        }
        if generation <= limits.generations && current.population() > max_population {
            return Ok(undecided(UndecidedReason::Growth, current, generation));
        }
        if limits.is_stopped() {
            return Ok(undecided(UndecidedReason::Stopped, current, generation));
        }
    };

    // Find the start of the cycle: run two copies, one period apart, until they are equal.
    let mut ahead = start.fork();
    let mut behind = start;
    let mut generation = 0;
    (0..period).try_for_each(|_| ahead.step())?;
    while !behind.equals(&ahead)? {
        behind.step()?;
        ahead.step()?;
        generation += 1;
    }
    Ok((Ending::repeating(generation, behind.population(), period), behind))
}

/// The result of a search for a cycle that met one of the library's limits, with `current` at the detector's step.
#[cold]
fn cut_short<S: Simulation>(
    error: LimitError,
    detector: CycleDetector<S>,
    current: S,
    limits: Budget<'_>,
) -> (Ending, S) {
    let generation = detector.step();
    let state = if generation > limits.generations { detector.into_snapshot() } else { current };
    (Ending::cut_short(error, generation.min(limits.generations), state.population()), state)
}

/// The apgcode of a `simulation` that repeats with `period`, if it behaves the same on the infinite plane.
///
/// An apgcode does not record a grid, so a pattern that depends on an edge or wraps around one gets no code.
pub(super) fn apgcode_of_cycle(
    mut simulation: impl Simulation,
    period: u64,
    object_cache: &mut ObjectCache,
) -> Result<Option<Apgcode>, LimitError> {
    if !object_cache.context.encoder.supports_rule() {
        return Ok(None);
    }
    let mut unbounded = object_cache.context.start_engine(&simulation.cells()?)?;
    for _ in 0..period {
        unbounded.step(1)?;
        simulation.step()?;
        if unbounded.population() != simulation.population() || unbounded.cells()? != simulation.cells()? {
            return Ok(None);
        }
    }
    let Some(ash) = Ash::as_single_object(&*unbounded, period, object_cache)? else { return Ok(None) };
    Ok(ash.ending(0, simulation.population(), &object_cache.context.encoder)?.apgcode)
}

pub(super) fn classify(
    compiled_rule: &CompiledRule,
    cells: &Cells,
    limits: Budget<'_>,
    object_cache: &mut ObjectCache,
) -> Result<Ending, LimitError> {
    let rule_period = object_cache.context.rule_period;
    let engine = compiled_rule.start_low_latency(object_cache.context.parity, cells)?;
    let (mut ending, mut final_state) = find_cycle(EngineSimulation::new(engine, rule_period), limits)?;
    // Under an alternating rule, cycle detection gives period 2 even for a pattern that never changes.
    if rule_period == 2 && ending.period == Some(2) && !object_cache.context.encoder.background_flashes() {
        let mut next = final_state.fork();
        next.step()?;
        if next.cells()? == final_state.cells()? {
            ending = Ending::repeating(ending.generation, ending.population, 1);
        }
    }
    if let Some(period) = ending.period {
        // The object cache runs objects from the parity at which the pattern started.
        if final_state.parity != 0 {
            final_state.step()?;
        }
        match apgcode_of_cycle(final_state, period, object_cache) {
            Ok(apgcode) => ending.apgcode = apgcode,
            Err(error) => ending.error = Some(error),
        }
    }
    Ok(ending)
}

/// A [`Simulation`] of any bounded grid, run by an engine.
struct EngineSimulation {
    engine: Box<dyn Engine>,
    /// The current population, cached so that most comparisons do not have to read the cells.
    population: u64,
    /// 2 for a rule that alternates between two transitions, otherwise 1.
    rule_period: u64,
    /// The number of generations run, modulo `rule_period`. Equal states must use the same transition next.
    parity: u64,
}

impl EngineSimulation {
    fn new(engine: Box<dyn Engine>, rule_period: u64) -> Self {
        Self { population: engine.population(), engine, rule_period, parity: 0 }
    }
}

impl Simulation for EngineSimulation {
    fn step(&mut self) -> Result<(), LimitError> {
        self.engine.step(1)?;
        self.population = self.engine.population();
        self.parity = (self.parity + 1) % self.rule_period;
        Ok(())
    }

    fn fork(&self) -> Self {
        Self { engine: self.engine.fork(), ..*self }
    }

    fn population(&self) -> u64 {
        self.population
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        self.engine.cells()
    }

    fn equals(&self, other: &Self) -> Result<bool, LimitError> {
        Ok(self.population == other.population
            && self.parity == other.parity
            && self.engine.cells()? == other.engine.cells()?)
    }
}
