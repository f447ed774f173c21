//! Finds the exact generation at which an ending began.
//!
//! An ending is detected some time after it begins. The recorded population samples give its approximate start,
//! and a replay from a checkpoint gives the exact one.

use std::ops::RangeInclusive;

use super::recorded_run::RecordedRun;
use crate::apgcode::ApgcodeEncoder;
use crate::ending::ash::Ash;
use crate::ending::periodicity::{self, LinearTail};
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
    ash: &Ash,
    collisions: &[RangeInclusive<i64>],
    encoder: &ApgcodeEncoder,
) -> Result<Ending, LimitError> {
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
    ash.ending((now + onset) as u64, ash_population(onset), encoder)
}

/// The first time after `time` at which a run that matches its ash may stop matching. That can happen only one
/// generation after a time in a collision interval.
fn next_possible_mismatch(collisions: &[RangeInclusive<i64>], time: i64) -> Option<i64> {
    let unfinished = collisions.iter().filter(|interval| *interval.end() >= time);
    unfinished.map(|interval| time.max(*interval.start()) + 1).min()
}

/// The ending of a run whose population samples grow as `sampled` describes. `None` if the populations between
/// the samples do not grow regularly too.
pub(super) fn growth_ending(run: &RecordedRun, sampled: &LinearTail) -> Result<Option<Ending>, LimitError> {
    // The growth may have begun at any generation after the preceding sample.
    let replay_start = sampled.start.saturating_sub(1) as u64 * SAMPLE_INTERVAL;
    let mut engine = run.replay(replay_start)?;
    let mut populations = vec![engine.population()];
    for _ in replay_start..run.generation() {
        engine.step(1)?;
        populations.push(engine.population());
    }
    let growth = periodicity::shortest_growth(&populations, sampled.period * SAMPLE_INTERVAL as usize);
    Ok(growth.map(|LinearTail { period, gain, start }| Ending {
        period: Some(period as u64),
        gain: Some(gain),
        ..Ending::new(EndingKind::Growth, replay_start + start as u64, populations[start])
    }))
}
