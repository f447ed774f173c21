//! Benchmarks of each rule family: cell updates per second, and the speed-up over the reference engine.

use anyhow::Result;

use crate::measure::{Bench, rounded};

/// The number of cells in every torus below.
const CELLS: u32 = 1 << 18;
/// A longer rulestring is abbreviated in the table. Only the MAP rule is.
const MAX_RULE_WIDTH: usize = 30;

/// Each row: a family, a rule under which a soup never settles, and the `--size` of a torus of [`CELLS`] cells.
const FAMILIES: &[(&str, &str, &str)] = &[
    ("Life-like", "B34/S34", "512"),
    ("hexagonal", "B24/S35H", "512"),
    ("von Neumann", "B13/S012V", "512"),
    ("triangular", "B345/S345L", "512"),
    ("pentagonal", "B234/S34P", "512"),
    ("3D", "3D6..13/7..14", "64"),
    ("isotropic", "B34-q/S234-a", "512"),
    (
        "MAP, at random",
        "MAPOuyYoBJsJ6QBFFZmiBLANRqaCG02MCsBCaVRQJBwAkBNAIskwQvAGA4MCAYQArWKADU9c0EnSDbtByAIg3GFQg",
        "512",
    ),
    ("B0", "B03/S23", "512"),
    ("Generations", "345/2/4", "512"),
    ("Larger than Life, range 2", "R2,C0,S6-11,B7-13", "512"),
    ("Larger than Life, range 10", "R10,C0,S1-200,B80-220", "512"),
    ("Vote", "Fredkin", "512"),
    ("Weighted Life", "Bricks", "512"),
    ("rule table", "Balloons", "512"),
    ("cyclic", "Cyclic spirals", "512"),
    ("1D totalistic", "Abacus", "2^18"),
    ("1D binary", "Rule 30", "2^18"),
    ("Neumann binary", "Fredkin3", "512"),
    ("General binary", "Meteorama", "512"),
    ("Margolus", "Critters", "512"),
    ("User", "Digital_Inkblots", "512"),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Family | Rule | Million updates a second | Times `reference` |\n|---|---|--:|--:|");
    for &(family, rule, size) in FAMILIES.iter().filter(|row| is_chosen(&format!("family {}", row.0))) {
        bench.shell(&format!("life-soup --seed 1 --size {size} --grid torus --rule '{rule}' > in.rle"))?;
        let ours = updates_per_second(bench, "tiles", 1000)?;
        let reference = updates_per_second(bench, "reference", 2)?;
        let rule = if rule.len() > MAX_RULE_WIDTH { "MAP..." } else { rule };
        println!("| {family} | `{rule}` | {} | {} |", rounded(ours / 1e6), rounded(ours / reference));
    }
    Ok(())
}

/// Times an engine on `in.rle`. A run of one generation is subtracted, to exclude start-up, reading and writing.
fn updates_per_second(bench: &Bench, engine: &str, generations: u32) -> Result<f64> {
    let time = |count: u32| bench.time(&format!("life-step in.rle --threads 1 --engine {engine} -n {count}"));
    let seconds = time(generations + 1)?.cpu_seconds - time(1)?.cpu_seconds;
    Ok(f64::from(generations) * f64::from(CELLS) / seconds)
}
