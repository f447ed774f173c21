//! Benchmarks of whole soup searches: `life-soup | life-classify | life-stats`.

use anyhow::Result;

use crate::measure::{Bench, rounded};

/// Each row: a name, the flags of `life-soup`, the number of games, and whether to use every core.
const SEARCHES: &[(&str, &str, u32, bool)] = &[
    ("search, one thread", "--catagolue speed --count 1e4", 10_000, false),
    ("search, 10 times the soups", "--catagolue speed --count 1e5", 100_000, false),
    ("search, every core", "--catagolue speed --count 1e5", 100_000, true),
    ("search of all 5x4 games, every core", "--all --size 5x4", 1 << 20, true),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Search | Games | Seconds | MB | Games a second |\n|---|--:|--:|--:|--:|");
    for &(name, soups, games, every_core) in SEARCHES.iter().filter(|search| is_chosen(search.0)) {
        let threads = if every_core { "" } else { "--threads 1" };
        let cost =
            bench.time_pipeline(&format!("life-soup {soups} | life-classify {threads} | life-stats"))?;
        let seconds = if every_core { cost.wall_seconds } else { cost.cpu_seconds };
        println!(
            "| {name} | {games} | {} | {} | {} |",
            rounded(seconds),
            cost.megabytes,
            rounded(f64::from(games) / seconds)
        );
    }
    Ok(())
}
