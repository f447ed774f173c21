//! Benchmarks of whole soup searches, by `life-census` and by `life-soup | life-classify | life-stats`.

use anyhow::Result;

use crate::measure::{Bench, rounded};

/// Each row: a name, the flags of the soups, the number of games, and whether to use every core. A name that starts
/// with `search` runs the pipeline.
const SEARCHES: &[(&str, &str, u32, bool)] = &[
    ("search, one thread", "--catagolue speed --count 1e4", 10_000, false),
    ("search, 10 times the soups", "--catagolue speed --count 1e5", 100_000, false),
    ("search, every core", "--catagolue speed --count 1e5", 100_000, true),
    ("search of all 5x4 games, every core", "--all --size 5x4", 1 << 20, true),
    ("census, one thread", "--catagolue speed --count 1e5", 100_000, false),
    ("census, every core", "--catagolue speed --count 1e5", 100_000, true),
    ("census of all 6x5 games", "--all --size 6x5", 1 << 30, false),
    ("census of all 6x5 games by population", "--all --size 6x5 --by population", 1 << 30, false),
    ("census of all 6x5 games on a torus", "--all --size 6x5 --grid torus", 1 << 30, false),
    ("census of random 8x8 games on a torus", "--seed 1 --count 1e6 --size 8 --grid torus", 1_000_000, false),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Search | Games | Seconds | MB | Games a second |\n|---|--:|--:|--:|--:|");
    for &(name, soups, games, every_core) in SEARCHES.iter().filter(|search| is_chosen(search.0)) {
        let threads = if every_core { "" } else { "--threads 1" };
        let cost = bench.time_pipeline(&if name.starts_with("search") {
            format!("life-soup {soups} | life-classify {threads} | life-stats")
        } else {
            format!("life-census {soups} {threads}")
        })?;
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
