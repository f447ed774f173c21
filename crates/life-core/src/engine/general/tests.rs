//! Holds every family's fast path to the reference engine, on every kind of grid.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::*;
use crate::Point;
use crate::engine::reference::Reference;
use crate::engine::run::compiled_rule::{CompiledKernel, CompiledRule};
use crate::engine::testing::{config, history, levels, soup_for};

/// Rule strings of every family, with random counts, tables and weights.
fn bodies() -> impl Strategy<Value = String> {
    const RULES: [&str; 23] = [
        "B[1-4]{1,2}/S[1-4]{1,3}[HV]?(History|Super)|WireWorld",
        "B[0-4]{1,3}/S[0-4]{0,3}[HVP]?",
        "B[0-8]{1,4}/S[0-8]{0,5}",
        "B[0-3]{1,2}/S[0-3]{0,2}L[EVIOBR]",
        "B[3-9xyz]{1,5}/S[0-9xyz]{0,6}L",
        "[0-6]{0,4}/[1-6]{1,3}/(2|3|4|5|8|25|256)[HLP]?",
        "[0-8]{0,2}2-?[aceikn]{1,3}/3-?[aceijknqry]{1,4}/(3|7)",
        "MAP[A-Za-z0-9+/]{86}",
        "R[1-9],C(0|3|20),S[0-2]-[3-4],B[1-2]-3,N[MNC2BD+X*#HALG]",
        "R[4-9],C0,S([1-9],|[1-7][0-9],){0,12}80,B(0,)?[2-3][0-9]-4[0-9]",
        "R(12|20),C0,S[0-9]{2}-150,B[1-9][0-9]-120,N[MNCBHLG]",
        "R2,C[03],S[0-2]-4,B[1-3]-4,N(@F[0-9A-F]{5}|W7[0-9A-F]{24}|W7F[0-9A-F]{48})[HL]?",
        "R1,C3,S[0-9]-1[0-9],B[1-9]-14,NW77[0-9A-F]{7},0[1-9A-F]{2}",
        "3D([0-9],){0,3}[4-9]/[4-9](,2[0-6])?",
        "3D[0-6]/[2-4][FECH]",
        "vote:[0-9]{1,6}",
        "weighted:NW-?[0-9],ME-?[0-9],SS[0-9],HI[04](,R[SB][0-9]){3,9}",
        "table:[12],[01],[01](,[0-5]){5,55}",
        "cyclic:R([1-3]|9)/T[1-8]/C([2-5]|256)/N[MN](/GH)?",
        "1d-totalistic:R([1-3]|10),C[05],M[01](,[SB]1?[0-9]){1,14}|1d-binary:(R2,W[0-9A-F]{8}|R4,W[0-9A-F]{128})(,H4)?",
        "neumann:(2[01]{32}|3[0-2]{243})|general:C[03],NN,S[ab]{16},B[ab]{16}",
        "margolus:MS,D(0|0|15|6)(;(1[0-5]|[0-9])){15}",
        "user:((RUG|DIB|HOD),C(2|31|256),I[0-9]|GRH)",
    ];
    prop::sample::select(&RULES)
        .prop_flat_map(|pattern| pattern)
        .prop_filter("not a rule", |text| text.parse::<Rule>().is_ok())
}

/// Tiny lengths, and those near the side of a chunk.
fn sides() -> impl Strategy<Value = u64> {
    prop_oneof![1_u64..=9, 12_u64..=30, 56_u64..=68, 120_u64..=134]
}

/// A rule on a grid that it can run on.
fn rules() -> impl Strategy<Value = Rule> {
    (bodies(), 0_usize..11, sides(), sides()).prop_filter_map(
        "not its grid",
        |(body, kind, width, height)| {
            // The reference engine takes long over a cube, or a long range.
            let schedule = body.parse::<Rule>().ok()?.schedule().radii();
            let (width, height) = match schedule {
                [_, _, 1] => (width % 27 + 1, width % 27 + 1),
                [_, 8..=500, _] => (width % 40, height % 70),
                _ => (width, height),
            };
            let grids = [
                "".into(),
                "".into(),
                format!("T{width},{height}"),
                format!("P{width},{height}"),
                format!("T{width},0"),
                format!("P0,{height}"),
                format!("T{width}+3,{height}"),
                format!("K{width}*+1,{height}"),
                format!("K{width},{height}*"),
                format!("C{width},{height}"),
                format!("S{width}"),
            ];
            format!("{body}:{}", grids[kind]).parse().ok()
        },
    )
}

fn run<K: Kernel>(
    kernel: &Arc<K>,
    rule: &Rule,
    generation: u64,
    cells: &Cells,
    steps: &[u64],
) -> Vec<Vec<Cells>> {
    let run = |(level, threads)| {
        let resources = Resources::new(NonZeroUsize::new(threads).unwrap());
        let mut engine = Chunks {
            level,
            worth_threads: 0,
            sweep_at: 0,
            ..Chunks::new(kernel.clone(), rule, generation, cells, resources).unwrap()
        };
        let history = history(&mut engine, steps);
        assert_eq!(Some(engine.population()), history.last().map(Cells::population));
        history
    };
    levels().into_iter().zip([2, 1, 1, 1]).map(run).collect()
}

fn agrees(rule: &Rule, generation: u64, cells: &Cells, steps: &[u64]) -> bool {
    let want = history(&mut Reference::new(rule, generation, cells).unwrap(), steps);
    let plan = CompiledRule::new(rule, cells.planes());
    let got = match &plan.method {
        CompiledKernel::Circuit(_) => {
            vec![history(&mut *plan.start_low_latency(generation, cells).unwrap(), steps)]
        }
        CompiledKernel::BitSlicedKernel(kernel) => run(kernel, rule, generation, cells, steps),
        CompiledKernel::Bytes8(kernel) => run(kernel, rule, generation, cells, steps),
        CompiledKernel::Bytes16(kernel) => run(kernel, rule, generation, cells, steps),
        CompiledKernel::Bytes32(kernel) => run(kernel, rule, generation, cells, steps),
        CompiledKernel::Reference => panic!("{rule} has no fast path"),
    };
    got.iter().all(|history| *history == want)
}

proptest! {
    #![proptest_config(config(800))]

    #[test]
    fn every_family_agrees_with_the_reference(
        rule in rules(),
        (seed, density) in (any::<u64>(), prop_oneof![Just(0.02), Just(0.4)]),
        generation in 0_u64..2,
        steps in prop::collection::vec(0_u64..4, 1..4),
    ) {
        let steps = if rule.schedule().range() > 7 { vec![1, 1] } else { steps };
        prop_assert!(agrees(&rule, generation, &soup_for(&rule, density, seed), &steps));
    }
}

#[test]
fn patterns_that_settle_or_travel_agree_with_the_reference() {
    for body in [
        "B346/S23P",
        "B4/S456L",
        "3D4,5/5",
        "345/2/4:T70,20",
        "Bosco:T40,70",
        "B026/S1",
        "Sand:P20,140",
        "Rule 110:P200,1",
    ] {
        let rule: Rule = body.parse().unwrap();
        assert!(agrees(&rule, 0, &soup_for(&rule, 0.4, 1), &[37, 2, 21]), "{rule}");
    }
}

#[test]
fn a_range_past_the_side_of_a_chunk_agrees_with_the_reference() {
    let rule = "R70,C0,S1-3,B2,NX".parse().unwrap();
    let cells =
        Cells::from_points([(0, 0), (140, 0), (3, 5), (-9, 5)].map(|(x, y)| Point::new(x, y))).unwrap();
    assert!(agrees(&rule, 0, &cells, &[1]));
}

#[test]
fn a_ship_leaves_no_chunks_behind_and_ash_sleeps() {
    let start = |text: &str| {
        let pattern: crate::Pattern = text.parse().unwrap();
        let kernel = Arc::new(bitsliced::BitSlicedKernel::new(pattern.rule().schedule(), 2).unwrap());
        Chunks::new(kernel, pattern.rule(), 0, pattern.cells().unwrap(), Resources::single_threaded())
            .unwrap()
    };
    let mut ship = start("x = 2, y = 2, rule = /2/3\nBA$BA!");
    ship.step(100_000).unwrap();
    assert!(ship.places.len() <= FEW && ship.cells().unwrap().corner() == Point::new(100_000, 0));
    let mut block = start("x = 2, y = 2, rule = 23/3/4\n2A$2A!");
    block.step(10_u64.pow(18) + 1).unwrap();
    assert_eq!(block.population(), 4);
}
