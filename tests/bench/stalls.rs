//! Finds the slowest soup to classify under each of twenty rules, since one slow soup holds up a whole search.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use life_core::{Classifier, EndingKind, Size, SoupGenerator, SoupSpec, Symmetry};

use crate::measure::rounded;

/// Rules that settle, explode, replicate or grow steadily, from several families.
const RULES: [&str; 20] = [
    "B3/S23",
    "B36/S23",
    "B37/S23",
    "B38/S23",
    "B2/S",
    "B34/S34",
    "B1357/S1357",
    "B3/S012345678",
    "B368/S245",
    "B026/S1",
    "B3/S2-i34q",
    "B2-a/S12",
    "B2n3/S23-q",
    "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "/2/3",
    "345/2/4",
    "12/34/3",
    "B2/S34H",
    "B4/S456L",
    "B346/S23P",
];

const SOUPS: u32 = 1000;

pub(crate) fn run(is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!(
        "\n| Rule | Growth | Undecided | Mean ms | Slowest ms | Slowest soup |\n|---|--:|--:|--:|--:|---|"
    );
    let spec = SoupSpec::random(Size::new(16, 16).context("bad size")?, Symmetry::default(), 0.5, 1)?;
    for rule in RULES.into_iter().filter(|rule| is_chosen(&format!("stalls {rule}"))) {
        let soups = SoupGenerator::new(rule.parse()?, spec.clone())?;
        let mut classifier = Classifier::default();
        let mut ends = Vec::new();
        let mut times = Vec::new();
        for number in 0..SOUPS {
            let soup = soups.soup(number.into())?;
            let start = Instant::now();
            ends.push(classifier.classify(&soup).end);
            times.push((start.elapsed(), number));
        }
        let count = |kind| ends.iter().filter(|&&end| end == kind).count();
        let mean = times.iter().map(|&(time, _)| time).sum::<Duration>() / SOUPS;
        let (slowest, number) = times.into_iter().max().unwrap_or_default();
        let [growth, undecided] = [EndingKind::Growth, EndingKind::Undecided].map(count);
        let [mean, slowest] = [mean, slowest].map(|time| rounded(time.as_secs_f64() * 1e3));
        println!("| `{rule}` | {growth} | {undecided} | {mean} | {slowest} | soup-1-{number} |");
    }
    Ok(())
}
