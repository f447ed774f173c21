//! Pairs of guns and puffers, whose endings are checked against the populations of a long run.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{TestCaseResult, TestRunner};

use super::tests::GOSPER_GLIDER_GUN;
use crate::ending::ash::object::checked_lcm;
use crate::engine::testing::config;
use crate::{Cells, Classifier, Ending, EndingKind, Pattern, Point, Rule, UndecidedReason, UniverseBuilder};

const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";

const GENERATION_LIMIT: u64 = 2500;

/// Each source, with the direction in which it or its output travels.
const SOURCES: [(&str, [i64; 2]); 2] = [(BLINKER_PUFFER, [-2, 0]), (GOSPER_GLIDER_GUN, [1, 1])];

/// A source in one of its phases and eight orientations, aimed at the origin from `distance` and moved by `offset`.
fn aimed(source: usize, phase: u64, orientation: u8, distance: i64, offset: [i64; 2]) -> Vec<Point> {
    let (rle, [dx, dy]) = SOURCES[source];
    let mut universe = UniverseBuilder::default().start(rle.parse().unwrap()).unwrap();
    universe.step(phase).unwrap();
    let place = |point: Point| {
        let x = point.x - dx * distance + offset[0];
        let y = point.y - dy * distance + offset[1];
        let [x, y] = if orientation & 4 == 0 { [x, y] } else { [y, x] };
        Point::new(if orientation & 1 == 0 { x } else { -x }, if orientation & 2 == 0 { y } else { -y })
    };
    universe.pattern().unwrap().cells().unwrap().points().map(place).collect()
}

/// Two sources whose paths cross, mostly after their growth has looked regular for long enough to try a proof.
fn pairs() -> impl Strategy<Value = Pattern> {
    let source = || {
        (0..SOURCES.len(), 0_u64..30, 0_u8..8, 40_i64..160, [-15_i64..15, -15_i64..15]).prop_map(
            |(source, phase, orientation, distance, offset)| {
                aimed(source, phase, orientation, distance, offset)
            },
        )
    };
    (source(), source()).prop_map(|(first, second)| {
        Pattern::try_new(Cells::from_points(first.into_iter().chain(second)).unwrap(), Rule::default())
            .unwrap()
    })
}

/// The populations of the first `generations` generations.
fn populations(pattern: &Pattern, generations: u64) -> Vec<u64> {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    let next = |_| {
        let population = universe.population().unwrap().try_into().unwrap();
        universe.step(1).unwrap();
        population
    };
    (0..generations).map(next).collect()
}

/// Verifies the generation, population and output of a growing pattern.
fn check_against_long_run(pattern: &Pattern, ending: &Ending) -> TestCaseResult {
    let period = ending.period.unwrap();
    // A multiple of the periods of the common oscillators and spaceships.
    let lag = checked_lcm(period, 60).unwrap();
    let series = populations(pattern, GENERATION_LIMIT + 1000 + 3 * lag);
    let gains: Vec<_> =
        series.iter().zip(&series[lag as usize..]).map(|(&old, &new)| new as i64 - old as i64).collect();
    let last_irregular = gains.iter().zip(&gains[lag as usize..]).rposition(|(old, new)| old != new);
    let onset = last_irregular.map_or(0, |generation| generation + 1);
    prop_assert_eq!((ending.generation, ending.population), (onset as u64, series[onset]));

    // Summed over all phases, the gain does not depend on the phase in which each object is made.
    let mut output = 0;
    for (apgcode, count) in &ending.growth.as_ref().unwrap().output {
        output += count * populations(&apgcode.as_str().parse().unwrap(), lag).iter().sum::<u64>();
    }
    prop_assert_eq!(gains.iter().rev().take(lag as usize).sum::<i64>(), (output * lag / period) as i64);
    Ok(())
}

#[test]
fn growth_begins_after_the_last_collision() {
    const CASES: u32 = 24;
    let late_onsets = Cell::new(0);
    let result = TestRunner::new(config(CASES)).run(&pairs(), |pattern| {
        let ending = Classifier::default().max_generations(GENERATION_LIMIT).classify(&pattern);
        if ending.end != EndingKind::Growth {
            return Ok(());
        }
        check_against_long_run(&pattern, &ending)?;
        if ending.generation > 300 {
            late_onsets.set(late_onsets.get() + 1);
            // The proof may see the onset before the run gets there, but the limit still applies.
            let limit = ending.generation - 1;
            let cut = Classifier::default().max_generations(limit).classify(&pattern);
            prop_assert_eq!((cut.limit, cut.generation), (Some(UndecidedReason::Generations), limit));
        }
        Ok(())
    });
    result.unwrap();
    assert!(late_onsets.get() >= CASES / 8, "only {} pairs grew after a late collision", late_onsets.get());
}

/// Some of these wrecks fall between the last sample and the proof's snapshot, and inside its trace.
#[test]
fn a_puffer_that_outlives_another_still_has_its_output() {
    let mut survivors = 0;
    for distance in 145..155 {
        let across = aimed(0, 0, 1, distance, [0, 0]);
        let down = aimed(0, 0, 6, -5, [0, 0]);
        let cells = Cells::from_points(across.into_iter().chain(down)).unwrap();
        let pattern = Pattern::try_new(cells, Rule::default()).unwrap();
        let ending = Classifier::default().max_generations(GENERATION_LIMIT).classify(&pattern);
        if ending.end == EndingKind::Growth {
            check_against_long_run(&pattern, &ending).unwrap();
            survivors += 1;
        }
    }
    assert!(survivors >= 4, "only {survivors} pairs grew");
}

#[test]
fn a_trail_that_starts_next_to_debris_is_not_a_wick() {
    // One puffer runs into the trail of another, and leaves a block beside its first blinker.
    let pattern = "8bo4b3o$7b3o3bo2bo$3o3b2obo3bo$o2bo2b3o4bo3bo$o6b2o4bo$o3bo3bo5bobo$o3bo$o$bobo3bo$7bo$7bo62$17bo$10b3o3b3o$\
                   4bo5bo2bo2bob2o$3b3o4bo6b3o$3bob2o3bo3bo2b3o$4b3o3bo6b2o$4b3o3bo2bo$4b3o3b2o$4b2o3$9b3o!";
    let pattern = pattern.parse().unwrap();
    check_against_long_run(&pattern, &Classifier::default().classify(&pattern)).unwrap();
}
