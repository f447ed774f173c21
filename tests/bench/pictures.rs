//! Benchmarks of `life-render`.

use anyhow::Result;

use crate::measure::Bench;

/// Each row: a name, a command that prints the frames, and the picture's file extension. In a command, `in.rle`
/// holds the frames of the row before.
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
    for &(name, records, extension) in PICTURES.iter().filter(|row| is_chosen(&format!("picture {}", row.0)))
    {
        bench.shell(&format!("{records} > next.rle && mv next.rle in.rle"))?;
        let cost = bench.time(&format!("life-render in.rle -o out.{extension}"))?;
        println!("| {name} | {cost} |");
    }
    Ok(())
}
