//! Benchmarks of `life-search`, beside rlifesrc if that is on `PATH`.
//!
//! No periodic search here has an answer, so both programs must try everything and luck plays no part.

use anyhow::{Result, ensure};

use crate::measure::{Bench, rounded};

struct Search {
    name: &'static str,
    rule: &'static str,
    size: [u32; 2],
    period: u32,
    displacement: [i32; 2],
    is_mirrored: bool,
}

const fn life(name: &'static str, size: [u32; 2], period: u32, displacement: [i32; 2]) -> Search {
    Search { name, rule: "B3/S23", size, period, displacement, is_mirrored: false }
}

const fn mirrored(search: Search) -> Search {
    Search { is_mirrored: true, ..search }
}

const SEARCHES: &[Search] = &[
    life("c/4", [9, 9], 4, [0, 1]),
    mirrored(life("c/5", [11, 24], 5, [0, 1])),
    life("period 5", [6, 6], 5, [0, 0]),
    Search { rule: "B36/S23", ..mirrored(life("HighLife c/4", [13, 24], 4, [0, 1])) },
    life("c/5 diagonal", [7, 7], 5, [1, 1]),
    life("c/6", [6, 10], 6, [0, 1]),
    mirrored(life("2c/5", [13, 24], 5, [0, 2])),
    life("period 7", [5, 4], 7, [0, 0]),
    life("knight (2,1)c/6", [7, 7], 6, [1, 2]),
    Search { rule: "B3678/S34678", ..life("Day & Night c/5", [7, 10], 5, [0, 1]) },
    Search { rule: "B3/S2-i34q", ..life("tlife c/3", [11, 12], 3, [0, 1]) },
];

/// Each row: a name, and a command that prints a pattern of 20x20 cells.
const CHILDREN: &[(&str, &str)] = &[
    ("parent of a soup's child", "life-soup --seed 1 --size 18 | life-step"),
    ("parent of a sparse soup", "life-soup --seed 1 --size 20 --density 0.25"),
    ("parent of a dense soup", "life-soup --seed 1 --size 20"),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    let is_chosen = |name| is_chosen(&format!("finding {name}"));
    let has_rlifesrc = bench.shell("command -v rlifesrc").is_ok();
    println!(
        "\n| Search | Box | Seconds | MB | rlifesrc seconds | Times as fast |\n|---|---|--:|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for search in SEARCHES.iter().filter(|search| is_chosen(search.name)) {
        let &Search { name, rule, size: [width, height], period, displacement: [dx, dy], is_mirrored } =
            search;
        let [our_symmetry, their_symmetry] = if is_mirrored { ["mirror", "D2|"] } else { ["C1", "C1"] };
        let ours = format!(
            "life-search --threads 1 --rule {rule} --size {width}x{height} --period {period} --move {dx},{dy} \
             --symmetry {our_symmetry}"
        );
        ensure!(bench.shell(&ours)?.is_empty(), "{name} has an answer");
        let cost = bench.time(&ours)?;
        let peer = if has_rlifesrc {
            let theirs =
                format!("rlifesrc {width} {height} {period} {dx} {dy} -r {rule} -s '{their_symmetry}' -n");
            let seconds =
                bench.time_pipeline(&format!("[[ $({theirs} 2>&1) == 'Not found.' ]]"))?.cpu_seconds;
            ratios.push(seconds / cost.cpu_seconds);
            format!("{} | {}", rounded(seconds), rounded(seconds / cost.cpu_seconds))
        } else {
            "|".to_owned()
        };
        let shape = if is_mirrored { ", mirrored" } else { "" };
        println!("| {name} | {width}x{height}{shape} | {cost} | {peer} |");
    }
    for (name, child) in CHILDREN.iter().filter(|(name, _)| is_chosen(name)) {
        bench.shell(&format!("{child} > child.rle"))?;
        let cost = bench.time("life-search --threads 1 --parent child.rle")?;
        println!("| {name} | 22x22 | {cost} | | |");
    }
    if !ratios.is_empty() {
        let mean_log = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!("\nGeometric mean: {} times as fast as rlifesrc.", rounded(mean_log.exp()));
    }
    Ok(())
}
