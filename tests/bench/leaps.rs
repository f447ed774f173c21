//! The rows of the benchmark for HashLife, and for the choice between the engines.

use anyhow::Result;

use crate::measure::Bench;

/// The name, what prints the input, the generations, bgolly's algorithm, and whether `tiles` can finish.
const LEAPS: &[(&str, &str, u128, &str, bool)] = &[
    ("Gosper gun", "life-parse gosper-gun", 1 << 100, "HashLife", false),
    ("soup of 512x512", "life-soup --seed 1 --size 512", 1 << 17, "HashLife", true),
    ("Lidka", "life-parse lidka", 1 << 15, "HashLife", true),
    ("HighLife replicator", "life-parse replicator", 1 << 60, "HashLife", false),
    ("Star Wars soup of 64x64", "life-soup --seed 1 --size 64 --rule 345/2/4", 1 << 10, "Generations", true),
];

pub(crate) fn run(bench: &Bench, has_peer: bool, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Leap | Generations | auto | tiles | hashlife | MB | bgolly hashing | bgolly MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for &(name, input, generations, algorithm, has_tiles) in
        LEAPS.iter().filter(|row| is_chosen(&format!("leap {}", row.0)))
    {
        bench.shell(&format!("{input} > in.rle"))?;
        let ours = |engine| {
            bench.time(&format!("life-step in.rle -n {generations} --engine {engine} --threads 1 -o out.mc"))
        };
        let (auto, hashed) = (ours("auto")?, ours("hashlife")?);
        let tiles = if has_tiles { format!("{:.4}", ours("tiles")?.cpu_seconds) } else { String::new() };
        let peer = has_peer
            .then(|| {
                bench.time(&format!("bgolly -q -q -a {algorithm} -m {generations} -i {generations} in.rle"))
            })
            .transpose()?;
        let peer =
            peer.map_or("|".to_owned(), |peer| format!("{:.4} | {}", peer.cpu_seconds, peer.megabytes));
        println!(
            "| {name} | 2^{} | {:.4} | {tiles} | {:.4} | {} | {peer} |",
            generations.ilog2(),
            auto.cpu_seconds,
            hashed.cpu_seconds,
            hashed.megabytes
        );
    }
    Ok(())
}
