//! Finds the exact generation at which an ending began.
//!
//! An ending is detected some time after it begins. The recorded population samples give its approximate start,
//! and a replay from a checkpoint gives the exact one.

use std::ops::RangeInclusive;

use super::recorded_run::RecordedRun;
use crate::apgcode::ApgcodeEncoder;
use crate::ending::ash::Ash;
use crate::ending::growth::Proof;
use crate::ending::remains::{Classification, Remains};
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
) -> Result<Classification, LimitError> {
    // As in `Ash`, a "time" is a generation relative to the current one, so past times are negative.
    let now = run.generation() as i64;
    let ash_population = ash.population_function();

    // The ending cannot have begun until after the last sample that differs from the extrapolation.
    let earliest = after_last_irregular_sample(run, |generation, population| {
        population == ash_population(generation as i64 - now)
    });

    let mut engine = run.replay(earliest)?;
    let onset = first_lasting_match(earliest as i64 - now, collisions, |generations, time| {
        engine.step(generations)?;
        Ok::<_, LimitError>(
            engine.population() == ash_population(time) && engine.cells()? == ash.cells_at(time)?,
        )
    })?;
    let ending = ash.ending((now + onset) as u64, ash_population(onset), encoder)?;
    drop(ash_population);
    let remains = Remains { generation: ending.generation, ash: Some((ash, onset)), others: Vec::new() };
    Ok(Classification { ending, remains: Some(remains) })
}

/// The first time, from `time` on, after which a run always matches its ash. `matches_after(generations, time)` runs
/// so many generations, which brings the run to that time, and compares the two.
pub(super) fn first_lasting_match<E>(
    mut time: i64,
    collisions: &[RangeInclusive<i64>],
    mut matches_after: impl FnMut(u64, i64) -> Result<bool, E>,
) -> Result<i64, E> {
    let mut matching_since = None;
    let mut generations = 0;
    loop {
        let next_time = if matches_after(generations, time)? {
            matching_since.get_or_insert(time);
            next_possible_mismatch(collisions, time)
        } else {
            matching_since = None;
            Some(time + 1)
        };
        // Time 0 matches by construction, so only past times need to be compared.
        let Some(next_time) = next_time.filter(|&next_time| next_time < 0) else {
            return Ok(matching_since.unwrap_or(0));
        };
        generations = (next_time - time) as u64;
        time = next_time;
    }
}

/// The generation after the last sample for which `is_regular(generation, population)` is false, or 0.
fn after_last_irregular_sample(run: &RecordedRun, is_regular: impl Fn(u64, u64) -> bool) -> u64 {
    let samples = run.populations();
    let generation = |index: usize| index as u64 * SAMPLE_INTERVAL;
    let last = (0..samples.len()).rfind(|&index| !is_regular(generation(index), samples[index]));
    last.map_or(0, |index| generation(index) + 1)
}

/// The first time after `time` at which a run that matches its ash may stop matching. That can happen only one
/// generation after a time in a collision interval.
fn next_possible_mismatch(collisions: &[RangeInclusive<i64>], time: i64) -> Option<i64> {
    let unfinished = collisions.iter().filter(|interval| *interval.end() >= time);
    unfinished.map(|interval| time.max(*interval.start()) + 1).min()
}

/// The ending of a run whose growth has been proved.
///
/// The population's final course is measured past the proof's horizon, and extrapolated backward. The ending begins
/// at the first generation from which the population always follows it. The run's own samples cannot give that
/// course, because the proof looks ahead of them: a collision may lie in between.
pub(super) fn growth_ending(run: &RecordedRun, proof: Proof) -> Result<Classification, LimitError> {
    let proved_at = run.generation() + proof.generations_ahead;
    let horizon = proved_at + proof.horizon;
    let (generation, population) = {
        // The ash is counted apart, because the common period of its oscillators can be too long to run.
        let ash_population = proof.ash.population_function();
        let without_ash = |generation: u64, population: u64| {
            population as i64 - ash_population(generation as i64 - proved_at as i64) as i64
        };

        let mut engine = run.replay(horizon)?;
        let mut two_periods = Vec::new();
        for generation in horizon..horizon + 2 * proof.course_period {
            two_periods.push(without_ash(generation, engine.population()));
            engine.step(1)?;
        }
        let (first, second) = two_periods.split_at(proof.course_period as usize);
        let is_on_course = |generation: u64, population: u64| {
            let time = generation as i64 - horizon as i64;
            let periods = time.div_euclid(first.len() as i64);
            let phase = time.rem_euclid(first.len() as i64) as usize;
            without_ash(generation, population) == first[phase] + periods * (second[phase] - first[phase])
        };

        let earliest = after_last_irregular_sample(run, is_on_course);
        let mut engine = run.replay(earliest)?;
        let mut onset = (earliest, engine.population());
        for generation in earliest..horizon {
            let was_on_course = is_on_course(generation, engine.population());
            engine.step(1)?;
            if !was_on_course {
                onset = (generation + 1, engine.population());
            }
        }
        onset
    };
    let ending = Ending {
        period: Some(proof.period),
        gain: Some(proof.gain),
        growth: Some(Box::new(proof.growth)),
        ..Ending::new(EndingKind::Growth, generation, population)
    };
    let remains = Remains { generation: proved_at, ash: Some((proof.ash, 0)), others: proof.sources };
    Ok(Classification { ending, remains: Some(remains) })
}
