//! The rows of the benchmark that draw.

use anyhow::Result;

use crate::measure::Bench;

/// The name, the pipeline that writes the records, and the ending of the picture.
const PICTURES: &[(&str, &str, &str)] = &[
    (
        "GIF of 1,000 frames of a 512x512 soup",
        "life-soup --seed 1 --size 512 | life-step -n 999 --every 1",
        "gif",
    ),
    (
        "GIF of the same on a torus",
        "life-soup --seed 1 --size 512 --grid torus | life-step -n 999 --every 1",
        "gif",
    ),
    ("GIF of those frames 10 times over", "for _ in {1..10}; do cat in.rle; done", "gif"),
    (
        "APNG of 1,000 frames on a torus",
        "life-soup --seed 1 --size 512 --grid torus | life-step -n 999 --every 1",
        "apng",
    ),
    ("PNG of a pattern 10^9 cells a side", "life-step acorn -n 2e9", "png"),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Picture | Seconds | MB |\n|---|--:|--:|");
    for &(name, records, ending) in PICTURES.iter().filter(|row| is_chosen(&format!("picture {}", row.0))) {
        bench.shell(&format!("{records} > next.rle && mv next.rle in.rle"))?;
        let cost = bench.time(&format!("life-render in.rle -o out.{ending}"))?;
        println!("| {name} | {:.2} | {} |", cost.cpu_seconds, cost.megabytes);
    }
    Ok(())
}
