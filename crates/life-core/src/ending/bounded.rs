//! How a pattern ends on a bounded grid, where only an exact repeat counts.

use super::apgcode::Apgcode;
use super::ash::Ash;
use super::ash::object::Catalogue;
use super::verdict::{CONFIRMATION_GENERATIONS, Ending, EndingKind, Limits};
use crate::cells::Cells;
use crate::engine::{CompiledRule, Engine};
use crate::limits::LimitError;

/// A game in progress.
pub(super) trait Simulation: Sized {
    fn step(&mut self) -> Result<(), LimitError>;
    fn fork(&self) -> Self;
    fn population(&self) -> u64;
    fn cells(&self) -> Result<Cells, LimitError>;
    fn equals(&self, other: &Self) -> Result<bool, LimitError>;
}

/// Brent's search for a cycle. Gives the ending, and the game at its generation.
pub(super) fn play<G: Simulation>(start: G, limits: Limits) -> Result<(Ending, G), LimitError> {
    let most = start.population().saturating_add(limits.growth);
    let undecided =
        |game: G, generation| (Ending::new(EndingKind::Undecided, generation, game.population()), game);

    // The tortoise waits twice as long at each stop, and the last stop is the limit.
    let (mut tortoise, mut hare) = (start.fork(), start.fork());
    let (mut stop, mut period) = (0, 0);
    loop {
        hare.step()?;
        period += 1;
        if hare.equals(&tortoise)? {
            break;
        } else if stop == limits.generations {
            if period >= stop.max(CONFIRMATION_GENERATIONS) {
                return Ok(undecided(tortoise, stop));
            }
        } else if hare.population() > most {
            return Ok(undecided(hare, stop + period));
        } else if period > stop || stop + period == limits.generations {
            (tortoise, stop, period) = (hare.fork(), stop + period, 0);
        }
    }

    let (mut ahead, mut game, mut generation) = (start.fork(), start, 0);
    (0..period).try_for_each(|_| ahead.step())?;
    while !game.equals(&ahead)? {
        game.step()?;
        ahead.step()?;
        generation += 1;
    }
    Ok((Ending::repeat(generation, game.population(), period), game))
}

/// The code of a final board, if it would do the same with no edges. A code says nothing of a grid, so
/// one for a pattern that leans on an edge or crosses one would name something else.
pub(super) fn code(
    mut game: impl Simulation,
    period: u64,
    catalogue: &mut Catalogue,
) -> Result<Option<Apgcode>, LimitError> {
    if !catalogue.context.encoder.is_defined() {
        return Ok(None);
    }
    let mut free = catalogue.context.watch(&game.cells()?)?;
    for _ in 0..period {
        free.step(1)?;
        game.step()?;
        if free.population() != game.population() || free.cells()? != game.cells()? {
            return Ok(None);
        }
    }
    let Some(ash) = Ash::as_single_object(&*free, period, catalogue)? else { return Ok(None) };
    Ok(ash.ending(0, game.population(), &catalogue.context.encoder)?.apgcode)
}

pub(super) fn classify(
    plan: &CompiledRule,
    cells: &Cells,
    limits: Limits,
    catalogue: &mut Catalogue,
) -> Result<Ending, LimitError> {
    let (mut ending, last) = play(
        EngineSimulation::new(
            plan.start_low_latency(catalogue.context.phase, cells)?,
            catalogue.context.beat,
        ),
        limits,
    )?;
    if catalogue.context.beat == 2 && ending.period == Some(2) {
        let mut next = last.fork();
        next.step()?;
        // Where two transitions take turns, what never changes has been found with period 2.
        if next.cells()? == last.cells()? {
            ending = Ending::repeat(ending.generation, ending.population, 1);
        }
    }
    if let Some(period) = ending.period {
        ending.apgcode = code(last, period, catalogue)?;
    }
    Ok(ending)
}

/// A game on any grid. Its cells are looked at only when populations are equal.
struct EngineSimulation {
    engine: Box<dyn Engine>,
    population: u64,
    /// Where two transitions take turns, a repeat must also be at the same one.
    beat: u64,
    turn: u64,
}

impl EngineSimulation {
    fn new(engine: Box<dyn Engine>, beat: u64) -> Self {
        Self { population: engine.population(), engine, beat, turn: 0 }
    }
}

impl Simulation for EngineSimulation {
    fn step(&mut self) -> Result<(), LimitError> {
        self.engine.step(1)?;
        (self.population, self.turn) = (self.engine.population(), (self.turn + 1) % self.beat);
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
        Ok((self.population, self.turn) == (other.population, other.turn)
            && self.engine.cells()? == other.engine.cells()?)
    }
}
