//! Compares `--engine auto` with the better of the two engines, on every Life pattern that comes with Golly.

use std::time::Duration;

use anyhow::Result;

use crate::measure::{Bench, rounded};

const LIST_PATTERNS: &str = r#"find "$(dirname "$(command -v bgolly)")/../share/golly/Patterns/Life" -type f \
    ! -name '*.lua' ! -name '*.py' ! -name '*.zip' | sort"#;

const GENERATIONS: [&str; 3] = ["1e3", "1e5", "1e7"];

/// A run that neither engine finishes in this time is left out.
const TIME_LIMIT_SECS: f64 = 1.0;

/// The aim is for `auto` to take at most `FACTOR` times as long as the better engine, plus `SLACK_SECS`.
const FACTOR: f64 = 1.5;
const SLACK_SECS: f64 = 0.02;

/// The number of runs that are listed.
const WORST_SHOWN: usize = 12;

struct Comparison {
    label: String,
    best_secs: f64,
    auto_secs: f64,
}

impl Comparison {
    fn ratio(&self) -> f64 {
        (self.auto_secs - SLACK_SECS) / self.best_secs
    }
}

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    if !is_chosen("auto") {
        return Ok(());
    }
    let files = String::from_utf8(bench.shell(LIST_PATTERNS).unwrap_or_default())?;
    let mut comparisons = Vec::new();
    let mut left_out = 0;
    for file in files.lines() {
        for (index, generations) in GENERATIONS.into_iter().enumerate() {
            let Some(comparison) = compare(bench, file, generations)? else {
                left_out += GENERATIONS.len() - index;
                break;
            };
            comparisons.push(comparison);
        }
    }
    comparisons.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
    let within = comparisons.iter().filter(|comparison| comparison.ratio() <= FACTOR).count();
    println!(
        "\n{within} of {} runs are within the aim; {left_out} more are too long to time.",
        comparisons.len()
    );
    println!(
        "\n| Pattern, generations | Better engine | Its seconds | auto | Ratio after 20 ms |\n|---|---|--:|--:|--:|"
    );
    for comparison in comparisons.iter().take(WORST_SHOWN) {
        let Comparison { label, best_secs, auto_secs } = comparison;
        let figures = [*best_secs, *auto_secs, comparison.ratio()].map(rounded);
        println!("| {label} | {} |", figures.join(" | "));
    }
    Ok(())
}

fn compare(bench: &Bench, file: &str, generations: &str) -> Result<Option<Comparison>> {
    let time = |engine, limit_secs| {
        let arguments = [file, "-n", generations, "--threads", "1", "--engine", engine];
        bench.time_once("life-step", &arguments, Duration::from_secs_f64(limit_secs))
    };
    let hashlife = time("hashlife", TIME_LIMIT_SECS)?;
    let tiles = time("tiles", hashlife.map_or(TIME_LIMIT_SECS, |secs| secs + SLACK_SECS))?;
    let finished = [("hashlife", hashlife), ("tiles", tiles)]
        .into_iter()
        .filter_map(|(engine, secs)| Some((engine, secs?)));
    let Some((engine, best_secs)) = finished.min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(None) };
    let auto_limit_secs = 10.0 * TIME_LIMIT_SECS;
    let auto_secs = time("auto", auto_limit_secs)?.unwrap_or(auto_limit_secs);
    let name = file.rsplit('/').next().unwrap_or(file);
    Ok(Some(Comparison { label: format!("{name}, {generations} | {engine}"), best_secs, auto_secs }))
}
