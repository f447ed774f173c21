//! Benchmarks of scaling: each tool runs a job, and then a job ten times as large.

use anyhow::Result;

use crate::measure::Bench;

/// Each row: a name, the smaller size, a command that prints the input, and the command to time. In both commands,
/// `{}` is replaced by the size.
const JOBS: &[(&str, u64, &str, &str)] = &[
    ("life-soup, records", 100_000, "true", "life-soup --seed 1 --count {}"),
    ("life-soup, collisions", 100_000, "true", "life-soup --seed 1 --gliders 3 --count {}"),
    ("life-parse, records", 30_000, "life-soup --seed 1 --count {}", "life-parse in"),
    ("life-parse, rows of cells", 1000, "life-soup --seed 1 --size 4096x{}", "life-parse in"),
    ("life-edit, rows of cells", 200, "life-soup --seed 1 --size 4096x{}", "life-edit in --turn 90"),
    ("life-edit, merged records", 30_000, "life-soup --seed 1 --count {}", "life-edit in --merge"),
    (
        "life-step, generations",
        2000,
        "life-soup --seed 1 --size 1024 --rule 34/34 --grid torus",
        "life-step in --threads 1 -n {}",
    ),
    (
        "life-step, pairs of 32x32 to an array",
        10_000,
        "life-soup --seed 1 --size 32 --grid torus --count {}",
        "life-step in --every 1 --to npy",
    ),
    (
        "life-classify, collisions",
        10_000,
        "life-soup --seed 1 --gliders 3 --count {}",
        "life-classify in --threads 1",
    ),
    ("life-classify, records", 500, "life-soup --seed 1 --count {}", "life-classify in --threads 1"),
    (
        "life-stats, rows",
        100_000,
        "life-soup --seed 1 --size 4 --grid plane --count {} | life-classify",
        "life-stats in",
    ),
    (
        "life-render, frames",
        200,
        "life-soup --seed 1 --size 128 --rule 34/34 --grid torus | life-step --every 1 -n {}",
        "life-render in --to gif",
    ),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!(
        "\n| Job | Size | Seconds | MB | Seconds at 10 times | MB at 10 times |\n|---|--:|--:|--:|--:|--:|"
    );
    for &(name, size, input, command) in JOBS.iter().filter(|job| is_chosen(&format!("scale {}", job.0))) {
        print!("| {name} | {size} |");
        for size in [size, 10 * size].map(|size| size.to_string()) {
            bench.shell(&format!("rm -f out; {} > in", input.replace("{}", &size)))?;
            let cost = bench.time(&format!("{} -o out", command.replace("{}", &size)))?;
            print!(" {cost} |");
        }
        println!();
    }
    Ok(())
}
