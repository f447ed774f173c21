//! `make bench`: times the built tools and Golly's `bgolly` on the same inputs, and compares their results.
//!
//! The output is Markdown tables. Arguments after `--` select the rows whose names contain one of them.

mod auto;
mod census;
mod families;
mod hashlife;
mod measure;
mod pictures;
mod scale;
mod searching;
mod ships;
mod stalls;

use std::env;
use std::path::Path;

use anyhow::{Result, ensure};
use measure::{Bench, Cost, rounded};

/// A row of the first table: one pattern, run by `life-step`.
struct Workload {
    name: &'static str,
    /// A command that prints the pattern.
    input: &'static str,
    generations: u64,
    /// Whether to use every core, and report elapsed time in place of CPU time.
    all_cores: bool,
    /// Whether to time bgolly too. On the largest inputs bgolly takes minutes.
    with_bgolly: bool,
}

const fn row(name: &'static str, input: &'static str, generations: u64) -> Workload {
    Workload { name, input, generations, all_cores: false, with_bgolly: true }
}

const fn without_bgolly(workload: Workload) -> Workload {
    Workload { with_bgolly: false, ..workload }
}

const DENSE: &str = "life-soup --seed 1 --size 4096";
const TORUS: &str = "life-soup --seed 1 --size 4096 --grid torus";

const WORKLOADS: &[Workload] = &[
    row("dense Life", DENSE, 1000),
    row("dense HighLife", "life-soup --seed 1 --size 4096 --rule highlife", 1000),
    row("dense Day & Night", "life-soup --seed 1 --size 4096 --rule day-and-night", 1000),
    without_bgolly(row("dense torus", TORUS, 1000)),
    without_bgolly(Workload { all_cores: true, ..row("dense torus, every core", TORUS, 1000) }),
    without_bgolly(row("dense Life, 10 times the area", "life-soup --seed 1 --size 12953", 1000)),
    row("isotropic B3/S2-i34q", "life-soup --seed 1 --size 2048 --rule B3/S2-i34q", 1000),
    row("isotropic B2-a/S12", "life-soup --seed 1 --size 2048 --rule B2-a/S12", 1000),
    row(
        "isotropic Snowflakes",
        "life-soup --seed 1 --size 2048 --rule B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        1000,
    ),
    row("torus of 512x512", "life-soup --seed 1 --size 512 --grid torus", 1000),
    row("soup of 512x512", "life-soup --seed 1 --size 512", 20_000),
    row("Lidka", "life-parse lidka", 30_000),
    row("Gosper gun", "life-parse gosper-gun", 20_000),
    row("read and write", DENSE, 0),
    row("start-up", "life-parse glider", 4),
];

fn main() -> Result<()> {
    let tools = Path::new(env!("CARGO_BIN_EXE_life-step")).parent().unwrap_or(Path::new("."));
    let bench = Bench::new(tools)?;
    let has_bgolly = bench.shell("command -v bgolly").is_ok();
    if !has_bgolly {
        eprintln!("bgolly is not on PATH, so its columns are empty. It comes with Golly.");
    }
    let filters: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|word| name.contains(word));

    println!("| Workload | Generations | Seconds | MB | bgolly seconds | bgolly MB | Times as fast |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for workload in WORKLOADS.iter().filter(|workload| is_chosen(workload.name)) {
        bench.shell(&format!("{} > in.rle", workload.input))?;
        let ours = run_ours(&bench, workload)?;
        let seconds = if workload.all_cores { ours.wall_seconds } else { ours.cpu_seconds };
        let bgolly = if has_bgolly && workload.with_bgolly {
            let bgolly = run_bgolly(&bench, workload)?;
            format!("{bgolly} | {}", rounded(bgolly.cpu_seconds / seconds))
        } else {
            "| |".to_owned()
        };
        let Workload { name, generations, .. } = workload;
        println!("| {name} | {generations} | {} | {} | {bgolly} |", rounded(seconds), ours.megabytes);
    }
    hashlife::run(&bench, has_bgolly, is_chosen)?;
    auto::run(&bench, is_chosen)?;
    stalls::run(is_chosen)?;
    scale::run(&bench, is_chosen)?;
    census::run(&bench, is_chosen)?;
    searching::run(&bench, is_chosen)?;
    ships::run(&bench, is_chosen)?;
    families::run(&bench, is_chosen)?;
    pictures::run(&bench, is_chosen)
}

fn run_ours(bench: &Bench, workload: &Workload) -> Result<Cost> {
    let threads = if workload.all_cores { "" } else { "--threads 1" };
    bench.time(&format!("life-step in.rle -n {} {threads} -o ours.rle", workload.generations))
}

/// Checks that bgolly's result equals ours, then times bgolly. The timed run writes no output file, except in the
/// workload of 0 generations, which measures reading and writing.
fn run_bgolly(bench: &Bench, workload: &Workload) -> Result<Cost> {
    let generations = workload.generations;
    // On a bounded grid bgolly ignores the step size `-i`, and runs one generation at a time.
    let is_bounded = workload.input.contains("--grid");
    let step = if generations == 0 || is_bounded { String::new() } else { format!("-i {generations}") };
    let run = format!("bgolly -q -q -m {generations} {step}");
    let run_and_write = format!("{run} -o theirs.rle in.rle");
    bench.shell(&run_and_write)?;
    let checksum = |file| bench.shell(&format!("life-parse {file} --grid infinite | grep -v '^#' | cksum"));
    ensure!(checksum("ours.rle")? == checksum("theirs.rle")?, "{}: the results differ", workload.name);
    bench.time(&if generations == 0 { run_and_write } else { format!("{run} in.rle") })
}
