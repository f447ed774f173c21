//! Benchmarks of `life-search --width`, beside qfind if that is on `PATH`.

use anyhow::{Result, ensure};

use crate::measure::{Bench, rounded};

/// Each row: a rule, the cells moved in a period, the period, and the full width of a mirrored spaceship.
const SEARCHES: &[(&str, u32, u32, u32)] = &[
    ("B3/S23", 1, 4, 16),
    ("B3/S23", 2, 5, 15),
    ("B3/S23", 1, 10, 10),
    ("B35/S236", 1, 6, 12),
    ("B3/S23", 1, 5, 14),
    ("B3/S23", 1, 7, 12),
    ("B3/S23", 3, 7, 15),
    ("B36/S23", 1, 5, 14),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    let has_qfind = bench.shell("command -v qfind").is_ok();
    println!(
        "\n| Rule | Speed | Width | Answer | Seconds | MB | Two threads | qfind seconds | Times as fast |"
    );
    println!("|---|---|--:|---|--:|--:|--:|--:|--:|");
    for &(rule, cells, period, width) in SEARCHES {
        let speed = format!("{cells}c/{period}");
        if !is_chosen(&format!("ships {rule} {speed}")) {
            continue;
        }
        let ours = format!(
            "life-search -r {rule} --period {period} --move 0,-{cells} --width {width} --symmetry mirror"
        );
        let is_found = !bench.shell(&ours)?.is_empty();
        let cost = bench.time(&format!("{ours} --threads 1"))?;
        let on_two = rounded(bench.time(&format!("{ours} --threads 2"))?.wall_seconds);
        let peer = if has_qfind {
            let (half, parity) = (width.div_ceil(2), ["even", "odd"][width as usize % 2]);
            let theirs = format!(
                "qfind -r {rule} -v {speed} -w {half} -s {parity} -t 1 -f 1 --dump-mode disabled > said"
            );
            let seconds = bench.time_pipeline(&theirs)?.cpu_seconds;
            ensure!(
                bench.shell("grep -q '^1 spaceship found' said").is_ok() == is_found,
                "{ours}: qfind disagrees"
            );
            format!("{} | {}", rounded(seconds), rounded(seconds / cost.cpu_seconds))
        } else {
            "|".to_owned()
        };
        let answer = if is_found { "found" } else { "none" };
        println!("| `{rule}` | {speed} | {width} | {answer} | {cost} | {on_two} | {peer} |");
    }
    Ok(())
}
