//! Benchmarks of each rule family: cell updates per second, and what a second thread gains.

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

/// Each row: a family, and the flags of a large soup on a torus.
const LARGE_SOUPS: &[(&str, &str)] = &[
    ("Life-like", "--rule B34/S34 --size 8192"),
    ("isotropic", "--rule B34-q/S234-a --size 4096"),
    ("triangular", "--rule B345/S345L --size 4096"),
    ("pentagonal", "--rule B234/S34P --size 4096"),
    ("3D", "--rule 3D6..13/7..14 --size 192"),
    ("Generations", "--rule 345/2/4 --size 4096"),
    ("Larger than Life", "--rule R5,C0,S1-70,B30-70 --size 2048"),
    ("rule table", "--rule Balloons --size 1024"),
];

pub(crate) fn run(bench: &Bench, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    let has_avx512 = bench.shell("grep -q avx512vbmi /proc/cpuinfo").is_ok();
    println!("\n| Family | Rule | AVX2 | AVX-512 | AVX2 over `reference` |\n|---|---|--:|--:|--:|");
    for &(family, rule, size) in FAMILIES.iter().filter(|row| is_chosen(&format!("family {}", row.0))) {
        bench.shell(&format!("life-soup --seed 1 --size {size} --grid torus --rule '{rule}' > in.rle"))?;
        let avx2 = updates_per_second(bench, "avx2", "tiles", 1000)?;
        let avx512 = has_avx512.then(|| updates_per_second(bench, "avx512", "tiles", 1000)).transpose()?;
        let avx512 = avx512.map(|updates| rounded(updates / 1e6)).unwrap_or_default();
        let reference = updates_per_second(bench, "avx2", "reference", 2)?;
        let rule = if rule.len() > MAX_RULE_WIDTH { "MAP..." } else { rule };
        println!(
            "| {family} | `{rule}` | {} | {avx512} | {} |",
            rounded(avx2 / 1e6),
            rounded(avx2 / reference)
        );
    }

    println!("\n| Family | Soup | One thread | Two threads | Times as fast |\n|---|---|--:|--:|--:|");
    for &(family, flags) in LARGE_SOUPS.iter().filter(|row| is_chosen(&format!("threads {}", row.0))) {
        bench.shell(&format!("life-soup --seed 1 --grid torus {flags} > in.rle"))?;
        let seconds = |threads: u32| -> Result<f64> {
            let time = |count: u32| bench.time(&format!("life-step in.rle --threads {threads} -n {count}"));
            Ok(time(1004)?.wall_seconds - time(4)?.wall_seconds)
        };
        let (one, two) = (seconds(1)?, seconds(2)?);
        println!("| {family} | `{flags}` | {} | {} | {} |", rounded(one), rounded(two), rounded(one / two));
    }
    Ok(())
}

/// Times an engine on `in.rle`. A short run is subtracted, to exclude start-up, reading and writing.
fn updates_per_second(bench: &Bench, simd: &str, engine: &str, generations: u32) -> Result<f64> {
    let time = |count: u32| {
        bench.time(&format!("env LIFE_SIMD={simd} life-step in.rle --threads 1 --engine {engine} -n {count}"))
    };
    let seconds = time(generations + 4)?.cpu_seconds - time(4)?.cpu_seconds;
    Ok(f64::from(generations) * f64::from(CELLS) / seconds)
}
