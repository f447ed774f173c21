//! Finds the exact generation at which an ending began.
//!
//! An ending is detected some time after it begins. The recorded population samples give its approximate start,
//! and a replay from a checkpoint gives the exact one.

use std::ops::RangeInclusive;

use super::recorded_run::RecordedRun;
use crate::apgcode::ApgcodeEncoder;
use crate::ending::ash::Ash;
use crate::ending::ash::object::checked_lcm;
use crate::ending::growth::Proof;
use crate::ending::periodicity;
use crate::ending::remains::{Outcome, Remains};
use crate::ending::verdict::{Ending, EndingKind};
use crate::engine::SAMPLE_INTERVAL;
use crate::limits::LimitError;

/// The ending of a run that now consists of `ash`. All of `collisions`, the ash's collision intervals, must lie
/// in the past.
///
/// The objects are extrapolated backward. The ending begins at the first generation from which the run always
/// matches that extrapolation cell for cell.
pub(super) fn ash_ending(
    run: &RecordedRun,
    ash: Ash,
    collisions: &[RangeInclusive<i64>],
    encoder: &ApgcodeEncoder,
) -> Result<Outcome, LimitError> {
    // As in `Ash`, a "time" is a generation relative to the current one, so past times are negative.
    let now = run.generation() as i64;
    let ash_population = ash.population_function();

    // The ending cannot have begun until after the last sample that differs from the extrapolation.
    let samples = run.populations();
    let sample_generation = |index: usize| index as u64 * SAMPLE_INTERVAL;
    let differs = |&index: &usize| samples[index] != ash_population(sample_generation(index) as i64 - now);
    let earliest = (0..samples.len()).rfind(differs).map_or(0, |index| sample_generation(index) + 1);

    let mut engine = run.replay(earliest)?;
    let mut time = earliest as i64 - now;
    let mut matching_since = None;
    loop {
        let matches = engine.population() == ash_population(time) && engine.cells()? == ash.cells_at(time)?;
        let next_time = if matches {
            matching_since.get_or_insert(time);
            next_possible_mismatch(collisions, time)
        } else {
            matching_since = None;
            Some(time + 1)
        };
        // Time 0 matches by construction, so only past times need to be compared.
        let Some(next_time) = next_time.filter(|&next_time| next_time < 0) else { break };
        engine.step((next_time - time) as u64)?;
        time = next_time;
    }
    let onset = matching_since.unwrap_or(0);
    let ending = ash.ending((now + onset) as u64, ash_population(onset), encoder)?;
    drop(ash_population);
    let remains = Remains { generation: ending.generation, ash: Some((ash, onset)), others: Vec::new() };
    Ok(Outcome { ending, remains: Some(remains) })
}

/// The first time after `time` at which a run that matches its ash may stop matching. That can happen only one
/// generation after a time in a collision interval.
fn next_possible_mismatch(collisions: &[RangeInclusive<i64>], time: i64) -> Option<i64> {
    let unfinished = collisions.iter().filter(|interval| *interval.end() >= time);
    unfinished.map(|interval| time.max(*interval.start()) + 1).min()
}

/// The ending of a run whose growth has been proved. Its population samples grow with `population_period`.
///
/// The ending begins at the first generation from which the population follows its regular course, which is when
/// the last debris has settled.
pub(super) fn growth_ending(
    run: &RecordedRun,
    population_period: u64,
    proof: Proof,
) -> Result<Outcome, LimitError> {
    let first_sample =
        periodicity::linear_since(run.populations(), (population_period / SAMPLE_INTERVAL) as usize);
    // The growth may have begun at any generation after the preceding sample.
    let replay_start = first_sample.saturating_sub(1) as u64 * SAMPLE_INTERVAL;
    let lag = checked_lcm(population_period, proof.period).unwrap_or(population_period);
    let mut engine = run.replay(replay_start)?;
    let mut populations = vec![engine.population()];
    for _ in replay_start..run.generation().max(replay_start + 3 * lag) {
        engine.step(1)?;
        populations.push(engine.population());
    }
    let start = periodicity::linear_since(&populations, lag as usize);
    let ending = Ending {
        period: Some(proof.period),
        gain: Some(proof.gain),
        growth: Some(Box::new(proof.growth)),
        ..Ending::new(EndingKind::Growth, replay_start + start as u64, populations[start])
    };
    let generation = run.generation() + proof.generations_ahead;
    Ok(Outcome {
        ending,
        remains: Some(Remains { generation, ash: Some((proof.ash, 0)), others: proof.sources }),
    })
}
