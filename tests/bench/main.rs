//! `make bench`: times the built tools beside Golly's `bgolly`, in one run, and compares their answers.
//!
//! Words after `--` choose the rows whose names contain them.

mod families;
mod leaps;
mod measure;
mod pictures;
mod scale;
mod searches;

use std::env;
use std::path::Path;

use anyhow::{Result, ensure};
use measure::{Bench, Cost};

struct Workload {
    name: &'static str,
    /// Prints the input.
    input: &'static str,
    generations: u64,
    /// Whether to use every core, and time by the clock on the wall.
    threads: bool,
    /// Whether bgolly runs it too. It takes minutes over a large torus.
    beside_peer: bool,
}

const fn row(name: &'static str, input: &'static str, generations: u64) -> Workload {
    Workload { name, input, generations, threads: false, beside_peer: true }
}

const fn alone(workload: Workload) -> Workload {
    Workload { beside_peer: false, ..workload }
}

const DENSE: &str = "life-soup --seed 1 --size 4096";
const TORUS: &str = "life-soup --seed 1 --size 4096 --grid torus";

const WORKLOADS: &[Workload] = &[
    row("dense Life", DENSE, 1000),
    row("dense HighLife", "life-soup --seed 1 --size 4096 --rule highlife", 1000),
    row("dense Day & Night", "life-soup --seed 1 --size 4096 --rule day-and-night", 1000),
    alone(row("dense torus", TORUS, 1000)),
    alone(Workload { threads: true, ..row("dense torus, every core", TORUS, 1000) }),
    alone(row("dense Life, 10 times the area", "life-soup --seed 1 --size 12953", 1000)),
    row("torus of 512x512", "life-soup --seed 1 --size 512 --grid torus", 5000),
    row("soup of 512x512", "life-soup --seed 1 --size 512", 20_000),
    row("Lidka", "life-parse lidka", 30_000),
    row("Gosper gun", "life-parse gosper-gun", 20_000),
    row("read and write", DENSE, 0),
    row("start-up", "life-parse glider", 4),
];

fn main() -> Result<()> {
    let tools = Path::new(env!("CARGO_BIN_EXE_life-step")).parent().unwrap_or(Path::new("."));
    let bench = Bench::new(tools)?;
    let has_peer = bench.shell("command -v bgolly").is_ok();
    if !has_peer {
        eprintln!("bgolly is not on PATH, so its columns are empty. It comes with Golly.");
    }
    let filters: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|word| name.contains(word));

    println!("| Workload | Generations | Seconds | MB | bgolly seconds | bgolly MB | Times as fast |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for workload in WORKLOADS.iter().filter(|workload| is_chosen(workload.name)) {
        bench.shell(&format!("{} > in.rle", workload.input))?;
        let ours = run_ours(&bench, workload)?;
        let seconds = if workload.threads { ours.wall_seconds } else { ours.cpu_seconds };
        let peer = if has_peer && workload.beside_peer {
            let peer = run_peer(&bench, workload)?;
            format!("{:.4} | {} | {:.1}", peer.cpu_seconds, peer.megabytes, peer.cpu_seconds / seconds)
        } else {
            "| |".to_owned()
        };
        println!(
            "| {} | {} | {seconds:.4} | {} | {peer} |",
            workload.name, workload.generations, ours.megabytes
        );
    }
    leaps::run(&bench, has_peer, is_chosen)?;
    scale::run(&bench, is_chosen)?;
    searches::run(&bench, is_chosen)?;
    families::run(&bench, is_chosen)?;
    pictures::run(&bench, is_chosen)
}

fn run_ours(bench: &Bench, workload: &Workload) -> Result<Cost> {
    let threads = if workload.threads { "" } else { "--threads 1" };
    bench.time(&format!("life-step in.rle -n {} {threads} -o ours.rle", workload.generations))
}

/// bgolly is spared writing its result while it is timed, except where writing is the work.
fn run_peer(bench: &Bench, workload: &Workload) -> Result<Cost> {
    let generations = workload.generations;
    // On a bounded grid bgolly goes one generation at a time, whatever it is told.
    let is_bounded = workload.input.contains("--grid");
    let step = if generations == 0 || is_bounded { String::new() } else { format!("-i {generations}") };
    let run = format!("bgolly -q -q -m {generations} {step}");
    let writing = format!("{run} -o theirs.rle in.rle");
    bench.shell(&writing)?;
    let runs = |file| bench.shell(&format!("life-parse {file} --grid infinite | grep -v '^#' | cksum"));
    ensure!(runs("ours.rle")? == runs("theirs.rle")?, "{}: the results differ", workload.name);
    bench.time(&if generations == 0 { writing } else { format!("{run} in.rle") })
}
