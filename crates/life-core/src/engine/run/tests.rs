//! Checks universes against the reference engine, with a fake clock that forces engine switches at random.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::builder::Clock;
use crate::engine::testing::{config, soup, soup_for};
use crate::{EngineKind, Pattern, Point, Rule, UniverseBuilder};

/// A clock that jumps by anything from a microsecond to several minutes each time that it is read.
fn erratic_clock(seed: u64) -> Clock {
    let state = Mutex::new((Xoshiro256PlusPlus::seed_from_u64(seed), 0.0));
    Arc::new(move || {
        let (random, now) = &mut *state.lock().unwrap();
        *now += 10_f64.powf(random.random_range(-6.0..2.5));
        *now
    })
}

fn run(builder: &UniverseBuilder, pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = builder.start(pattern.clone()).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

#[test]
fn any_schedule_of_switches_agrees_with_the_reference() {
    // These cover each kind of leaf, and the rules that depend on the parity of a cell or of the generation.
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B03/S23", "B3/S23/4", "BBM", "B346/S23P", "WireWorld"];
    let cases = (prop::sample::select(rules.to_vec()), any::<u64>(), 40_u64..120);
    let switches_to = Mutex::new(Vec::new());
    let outcome = TestRunner::new(config(150)).run(&cases, |(rule, seed, generations)| {
        let rule: Rule = rule.parse().unwrap();
        let cells = soup_for(&rule, 0.4, seed).cropped(&[-5..7, -9..2, 0..1]).unwrap();
        let pattern = Pattern::try_new(cells, rule).unwrap();
        let mut builder = UniverseBuilder::default();
        builder.clock = erratic_clock(seed);
        let mut universe = builder.start(pattern.clone()).unwrap();
        // A distant goal makes trials look worthwhile, and its odd low bits force short HashLife steps.
        let goal = (1_u64 << 40 | seed & 7).into();
        while *universe.generation() < generations.into() {
            let before = universe.engine();
            universe.step_toward(&goal).unwrap();
            if universe.engine() != before {
                switches_to.lock().unwrap().push(universe.engine());
            }
        }
        let reached = universe.generation().try_into().unwrap();
        let expected = run(&builder.engine(EngineKind::Reference), &pattern, reached);
        prop_assert_eq!(universe.clone().pattern().unwrap(), expected.clone());
        prop_assert_eq!(universe.population().unwrap(), expected.population());
        Ok(())
    });
    outcome.unwrap();
    let switches_to = switches_to.into_inner().unwrap();
    for engine in [EngineKind::HashLife, EngineKind::Tiles] {
        let count = switches_to.iter().filter(|&&to| to == engine).count();
        assert!(count >= 30, "only {count} switches to {engine:?} were tested");
    }
}

#[test]
fn tiles_take_over_when_hashlife_runs_out_of_memory() {
    let pattern = Pattern::try_new(soup(200, 200, 0.4, 1, Point::default()), Rule::default()).unwrap();
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.start_in_hashlife_with_memory(10_000);
    universe.step(100).unwrap();
    assert_eq!(universe.engine(), EngineKind::Tiles);
    let expected = run(&UniverseBuilder::default().engine(EngineKind::Reference), &pattern, 100);
    assert_eq!(universe.pattern().unwrap(), expected);
}
