//! Proves, on the cells, that a pattern grows for ever.
//!
//! The pattern is first split into *ash*, the objects that repeat on their own, and the *active* rest. Two kinds of
//! active part can be proved to grow:
//!
//! - [`emitter`]: a gun, rake or puffer, which returns after each period and has emitted separate objects;
//! - [`stretcher`]: a wickstretcher or the like, one connected piece whose periodic arms get longer.
//!
//! Both must then show that nothing will ever get in the way, for which they use the geometry in [`path`].

mod emitter;
mod path;
mod stretcher;

use super::ash::object::ObjectCache;
use super::ash::{Ash, Joining, Snapshot};
use super::verdict::Growth;
use crate::cells::Cells;
use crate::engine::Engine;
use crate::limits::LimitError;

/// Cells are traced for at least this long before and after the snapshot, if affordable. Sparks last about this long.
const MIN_TRACE_GENERATIONS: u64 = 32;

/// No proof is tried for a pattern so large that it cannot be traced for this many generations.
const MIN_AFFORDABLE_TRACE: u64 = 8;

/// The most cells that one trace may follow, summed over its generations. It is less under a slow rule.
const MAX_TRACED_CELLS: u64 = 1 << 21;

/// An object with a longer period than this is treated as active. Each active piece is run alone for this long.
const MAX_ASH_PERIOD: u64 = 128;

/// A pattern that has been proved to grow.
pub(super) struct Proof {
    /// The least number of generations after which every source has returned.
    pub(super) period: u64,
    /// The cells added in one period.
    pub(super) gain: u64,
    pub(super) growth: Growth,
    /// The generations from the start of the attempt to the state that `sources` and `ash` describe.
    pub(super) generations_ahead: u64,
    /// The generations from that state until every encounter that does not repeat is over.
    pub(super) horizon: u64,
    /// From the horizon on, the population without `ash` gains the same in every span of this many generations
    /// that starts in the same phase.
    pub(super) course_period: u64,
    pub(super) sources: Vec<Cells>,
    pub(super) ash: Ash,
}

/// What an attempt at a proof has to go on.
#[derive(Clone, Copy)]
pub(super) struct Clues {
    /// The period of the population's growth. The source's period may be a multiple or a divisor of it.
    pub(super) population_period: u64,
    /// The number of earlier attempts. Each doubles the trace, since a source may have parts that are far apart.
    pub(super) failed_attempts: u32,
    /// The furthest that the pattern may be run ahead to see two objects pass each other.
    pub(super) max_generations_ahead: u64,
}

/// Tries to prove that the pattern in `engine` grows for ever.
pub(super) fn prove(
    engine: &dyn Engine,
    clues: Clues,
    object_cache: &mut ObjectCache,
) -> Result<Option<Proof>, LimitError> {
    let wanted =
        (clues.population_period / 2).max(MIN_TRACE_GENERATIONS) << clues.failed_attempts.min(u32::BITS);
    // Stepping is about half of the cost of a trace.
    let affordable =
        MAX_TRACED_CELLS / object_cache.context.slowdown.div_ceil(2) / (2 * engine.population().max(1));
    if affordable < MIN_AFFORDABLE_TRACE {
        return Ok(None);
    }
    let trace = wanted.min(affordable).next_multiple_of(object_cache.context.rule_period);

    let snapshot = Snapshot::take(engine, trace, Joining::Interacting, MAX_ASH_PERIOD, object_cache)?;
    if let Some(proof) = emitter::prove(&snapshot, clues, object_cache)? {
        return Ok(Some(proof));
    }
    // In a tight stream each spaceship is within reach of the next, so the whole stream looked active.
    let finer = Snapshot::take(engine, trace, Joining::Touching, MAX_ASH_PERIOD, object_cache)?;
    if finer.active != snapshot.active
        && let Some(proof) = emitter::prove(&finer, clues, object_cache)?
    {
        return Ok(Some(proof));
    }
    let Some(stretcher) = stretcher::prove(&snapshot, clues, object_cache)? else { return Ok(None) };
    Ok(Some(prove_puffer(&snapshot, clues, object_cache)?.unwrap_or(stretcher)))
}

/// Tries to prove that a pattern which stretches from `snapshot` on lays separate objects, and not a wick.
///
/// A puffer with a tight trail looks like a wickstretcher if debris lies next to the trail, or if a collision within
/// the trace joined them. A new trace that starts at the snapshot is clear of any collision.
fn prove_puffer(
    snapshot: &Snapshot,
    clues: Clues,
    object_cache: &mut ObjectCache,
) -> Result<Option<Proof>, LimitError> {
    let trace = snapshot.generations_ahead;
    let mut take = |joining| Snapshot::take(&*snapshot.engine, trace, joining, MAX_ASH_PERIOD, object_cache);
    let coarse = take(Joining::Interacting)?;
    let finer = take(Joining::Touching)?.with_escorts_active(&coarse)?;
    for later in [coarse, finer] {
        if let Some(proof) = emitter::prove(&later, clues, object_cache)? {
            return Ok(Some(Proof { generations_ahead: trace + proof.generations_ahead, ..proof }));
        }
    }
    Ok(None)
}

/// The divisors of `number` in ascending order.
fn divisors(number: u64) -> impl Iterator<Item = u64> {
    (1..=number).filter(move |&divisor| number.is_multiple_of(divisor))
}

#[cfg(test)]
mod collision_tests;
#[cfg(test)]
mod tests;
