//! Tests of whole searches, and the helpers that they share.

mod brute_force;
mod limits;
mod methods;
mod still_lifes;
mod strips;
mod symmetries;
mod tables;

use std::ops::ControlFlow;

use life_core::{Pattern, Point, Rule, Tiling};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::position::{Position, scale};
use crate::verify::{Phase, generations, moved, phase};
use crate::{Event, Method, Outcome, Parents, Periodic, Searcher};

/// A searcher for each method.
fn searchers() -> [Searcher; 2] {
    [Method::Rows, Method::Sat].map(|method| Searcher::default().method(method))
}

fn periodic(rule: &str, [width, height]: [u64; 2], period: u64, [x, y]: [i64; 2]) -> Periodic {
    Periodic::new(rule.parse().unwrap(), [width, height, 1]).period(period).displacement(Point::new(x, y))
}

fn shape(pattern: &Pattern) -> Phase {
    phase(pattern.cells().unwrap())
}

fn run(pattern: &Pattern, count: usize) -> Vec<Phase> {
    generations(pattern, count as u64).unwrap().iter().map(phase).collect()
}

/// The nearest shift to `shift` that keeps the tiling.
fn on_lattice(tiling: Tiling, [x, y, z]: Position) -> Position {
    match tiling {
        Tiling::Triangular => [x - (x + y).rem_euclid(2), y, z],
        Tiling::Pentagonal => [x & !1, y & !1, z],
        _ => [x, y, z],
    }
}

/// The number of generations in which the rule's background repeats.
fn cycle(rule: &Rule) -> usize {
    if rule.to_string().starts_with("B0") { 2 } else { 1 }
}

/// The same shape for every phase and position of a periodic pattern.
fn canonical(rule: &Rule, phases: &[Phase]) -> Phase {
    let at_origin = |phase: &Phase| moved(phase, on_lattice(rule.tiling(), scale(phase[0].0, -1)));
    phases.iter().step_by(cycle(rule)).map(at_origin).min().unwrap()
}

fn collect_into(answers: &mut Vec<Pattern>) -> impl FnMut(Event) -> ControlFlow<()> {
    |event| {
        if let Event::Answer(pattern) = event {
            answers.push(pattern);
        }
        ControlFlow::Continue(())
    }
}

fn find_periodic(searcher: &Searcher, periodic: &Periodic) -> Vec<Pattern> {
    let mut answers = Vec::new();
    let outcome = searcher.find_periodic(periodic, collect_into(&mut answers));
    assert!(matches!(outcome, Ok(Outcome::Complete | Outcome::Satisfied)), "{outcome:?} from {periodic:?}");
    answers
}

fn find_parents(searcher: &Searcher, parents: &Parents) -> Vec<Pattern> {
    let mut answers = Vec::new();
    let outcome = searcher.find_parents(parents, collect_into(&mut answers));
    assert!(matches!(outcome, Ok(Outcome::Complete | Outcome::Satisfied)), "{outcome:?} from {parents:?}");
    answers
}

fn sorted_shapes(patterns: &[Pattern]) -> Vec<Phase> {
    let mut shapes: Vec<_> = patterns.iter().map(shape).collect();
    shapes.sort();
    shapes
}

/// Fills in a template for a rulestring: each digit or letter in brackets is kept or dropped at random.
fn random_rule(template: &str, seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut rule = String::new();
    for (index, part) in template.split(['[', ']']).enumerate() {
        rule.extend(part.chars().filter(|_| index % 2 == 0 || random.next_u64() % 2 == 0));
    }
    rule
}
