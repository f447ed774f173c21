//! Every game of Life on the n x n torus, against published values.

use serde_json::Value;

use crate::shell::transcript;

/// The most boards in a game that ends in a fixed point (OEIS A294241), and the longest period, for n from 1 to 6.
const PUBLISHED: [(u64, u64); 6] = [(2, 1), (2, 1), (3, 1), (10, 8), (52, 20), (91, 24)];

fn check_torus(side: usize) {
    let folder = tempfile::tempdir().unwrap();
    let totals = |flags: &str| {
        let command =
            format!("life-census --all --size {side} --grid torus {flags} --format json 2> /dev/null");
        serde_json::from_str::<Value>(&transcript(&command, folder.path())).unwrap()
    };
    let fixed = |totals: &Value| {
        ["death", "stable"].iter().map(|end| totals["ends"][end].as_u64().unwrap()).sum::<u64>()
    };
    let (boards, period) = PUBLISHED[side - 1];
    let all = totals("");
    let periods = all["periods"].as_object().unwrap().keys().map(|period| period.parse().unwrap());
    assert_eq!(periods.max().unwrap_or(1), period, "side {side}");
    // The last of n boards is generation n - 1, so that limit loses no such game, and a lower one does.
    let within = |generations: u64| fixed(&totals(&format!("--max-generations {generations}")));
    assert_eq!(within(boards - 1), fixed(&all), "side {side}");
    assert!(within(boards - 2) < fixed(&all), "side {side}");
}

#[test]
fn small_tori_have_the_published_values() {
    (1..=5).for_each(check_torus);
}

#[test]
#[ignore = "plays 2^36 games"]
fn the_6x6_torus_has_the_published_values() {
    check_torus(6);
}
