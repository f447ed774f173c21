//! Benchmarks of HashLife, and of how well `--engine auto` chooses between HashLife and tiles.

use anyhow::Result;

use crate::measure::{Bench, rounded};

/// Each row: a name, a command that prints the pattern, the number of generations, bgolly's algorithm, and whether
/// the tile engine can finish in a reasonable time.
const LONG_RUNS: &[(&str, &str, u128, &str, bool)] = &[
    ("Gosper gun", "life-parse gosper-gun", 1 << 100, "HashLife", false),
    ("soup of 512x512", "life-soup --seed 1 --size 512", 1 << 17, "HashLife", true),
    ("Lidka", "life-parse lidka", 1 << 15, "HashLife", true),
    ("HighLife replicator", "life-parse replicator", 1 << 60, "HashLife", false),
    ("Star Wars soup of 64x64", "life-soup --seed 1 --size 64 --rule 345/2/4", 1 << 10, "Generations", true),
];

pub(crate) fn run(bench: &Bench, has_bgolly: bool, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Long run | Generations | auto | tiles | hashlife | MB | bgolly hashing | bgolly MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for &(name, input, generations, algorithm, tiles_can_finish) in
        LONG_RUNS.iter().filter(|row| is_chosen(&format!("hashlife {}", row.0)))
    {
        bench.shell(&format!("{input} > in.rle"))?;
        let ours = |engine| {
            bench.time(&format!("life-step in.rle -n {generations} --engine {engine} --threads 1 -o out.mc"))
        };
        let auto = rounded(ours("auto")?.cpu_seconds);
        let hashlife = ours("hashlife")?;
        let tiles = if tiles_can_finish { rounded(ours("tiles")?.cpu_seconds) } else { String::new() };
        let bgolly = if has_bgolly {
            let command = format!("bgolly -q -q -a {algorithm} -m {generations} -i {generations} in.rle");
            bench.time(&command)?.to_string()
        } else {
            "|".to_owned()
        };
        println!("| {name} | 2^{} | {auto} | {tiles} | {hashlife} | {bgolly} |", generations.ilog2());
    }
    Ok(())
}
