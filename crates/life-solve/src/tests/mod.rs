//! Tests of whole searches, and the helpers that they share.

mod brute_force;
mod limits;
mod methods;
mod still_lifes;
mod tables;

use std::ops::ControlFlow;

use life_core::{Pattern, Point};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::verify::{Phase, phase};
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
