//! Compares the general engine with the reference engine, for every rule family, grid, kernel and SIMD level.

use std::any::type_name;
use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::bitsliced::BitSlicedKernel;
use super::bytes::ByteKernel;
use super::*;
use crate::Point;
use crate::engine::reference::Reference;
use crate::engine::run::compiled_rule::{CompiledKernel, CompiledRule};
use crate::engine::testing::{config, history, levels, soup_for};

/// From this range up, the reference engine is so slow that tests use smaller grids and fewer generations.
const LONG_RANGE: i64 = 8;

/// Rulestrings of every family, without a grid, with random counts, tables and weights.
fn rulestrings() -> impl Strategy<Value = String> {
    const REGEXES: [&str; 24] = [
        "B[1-4]{1,2}/S[1-4]{1,3}[HV]?(History|Super)|WireWorld",
        "B[0-4]{1,3}/S[0-4]{0,3}[HVP]?",
        "B[0-8]{1,4}/S[0-8]{0,5}",
        "B[0-3]{1,2}/S[0-3]{0,2}L[EVIOBR]",
        "B[0-9xyz]{1,5}/S[0-9xyz]{0,6}L|B[0-6]{1,3}/S[0-6]{0,4}L[VIOB]|B[0-7]{1,3}/S[0-7]{0,4}P",
        "[0-6]{0,4}/[1-6]{1,3}/(2|3|4|5|8|12|25|40|100|256)[HLP]?",
        "[0-8]{0,2}2-?[aceikn]{1,3}/3-?[aceijknqry]{1,4}/(3|7)",
        "MAP[A-Za-z0-9+/]{86}",
        "R[1-9],C(0|3|20),S[0-2]-[3-4],B[1-2]-3,N[MNC2BD+X*#HALG]",
        "R[4-9],C0,S([1-9],|[1-7][0-9],){0,12}80,B(0,)?[2-3][0-9]-4[0-9]",
        "R([5-9]|12),C[03],M[01],S[1-5][0-9]\\.\\.(99|121),B[1-4][0-9]\\.\\.[5-9][0-9],NM",
        "R(12|20),C0,S[0-9]{2}-150,B[1-9][0-9]-120,N[MNCBHLG]",
        "R2,C[03],S[0-2]-4,B[1-3]-4,N(@F[0-9A-F]{5}|W7[0-9A-F]{24}|W7F[0-9A-F]{48})[HL]?",
        "R1,C3,S[0-9]-1[0-9],B[1-9]-14,NW77[0-9A-F]{7},0[1-9A-F]{2}",
        "3D([0-9],){0,3}[4-9]/[4-9](,2[0-6])?",
        "3D[0-6]/[2-4][FECH]|3D[0-8],[0-9]/[1-8],1[0-2][EH]|3D[0-9]\\.\\.1[0-9]/1[0-9],2[0-6]",
        "vote:[0-9]{1,6}",
        "weighted:NW-?[0-9],ME-?[0-9],SS[0-9],HI[04](,R[SB][0-9]){3,9}",
        "table:[12],[01],[01](,[0-5]){5,55}",
        "cyclic:R([1-3]|9)/T[1-8]/C([2-5]|256)/N[MN](/GH)?",
        "1d-totalistic:R([1-3]|10),C[05],M[01](,[SB]1?[0-9]){1,14}|1d-binary:(R2,W[0-9A-F]{8}|R4,W[0-9A-F]{128})(,H4)?",
        "neumann:(2[01]{32}|3[0-2]{243})|general:C[03],NN,S[ab]{16},B[ab]{16}",
        "margolus:MS,D(0|0|15|6)(;(1[0-5]|[0-9])){15}",
        "user:((RUG|DIB|HOD),C(2|31|256),I[0-9]|GRH)",
    ];
    prop::sample::select(&REGEXES)
        .prop_flat_map(|regex| regex)
        .prop_filter("not a rule", |text| text.parse::<Rule>().is_ok())
}

/// Lengths for the sides of a grid: tiny ones, and ones close to a multiple of a chunk's width or height.
fn side_lengths() -> impl Strategy<Value = u64> {
    prop_oneof![1_u64..=9, 12_u64..=30, 52_u64..=66, 110_u64..=130]
}

/// A rule of any family, on any kind of grid that the rule supports.
fn rules() -> impl Strategy<Value = Rule> {
    (rulestrings(), 0_usize..11, side_lengths(), side_lengths()).prop_filter_map(
        "the rule does not support the grid",
        |(rulestring, grid_index, mut width, mut height)| {
            // 3D and long-range rules get small grids, to keep the reference engine's time down.
            let [_, range_y, range_z] = rulestring.parse::<Rule>().ok()?.schedule().radii();
            if range_z > 0 {
                width = width % 27 + 1;
                height = width;
            } else if range_y >= LONG_RANGE {
                width %= 40;
                height %= 70;
            }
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
            format!("{rulestring}:{}", grids[grid_index]).parse().ok()
        },
    )
}

/// A starting pattern, and the reference engine's cells after each of a series of steps.
struct Case<'a> {
    rule: &'a Rule,
    generation: u64,
    cells: &'a Cells,
    steps: &'a [u64],
    expected: Vec<Cells>,
}

impl Case<'_> {
    /// Checks one kernel at every SIMD level. The first level also uses the thread pool.
    fn check<K: Kernel>(&self, kernel: &Arc<K>) {
        for (index, level) in levels().into_iter().enumerate() {
            let threads = if index == 0 { 2 } else { 1 };
            let resources = Resources::new(NonZeroUsize::new(threads).unwrap());
            let mut engine = Chunks {
                level,
                min_parallel_bytes: 0,
                compact_threshold: 0,
                ..Chunks::new(kernel.clone(), self.rule, self.generation, self.cells, resources).unwrap()
            };
            let context = format!("{} with {} at {level:?}", self.rule, type_name::<K>());
            assert!(history(&mut engine, self.steps) == self.expected, "wrong cells: {context}");
            assert_eq!(Some(engine.population()), self.expected.last().map(Cells::population), "{context}");
        }
    }
}

/// Checks the kernel that is chosen for a rule, at every SIMD level.
///
/// Few rules need wide sums, so a rule for the byte kernel is also checked with every wider type of sum.
fn assert_agrees_with_reference(rule: &Rule, generation: u64, cells: &Cells, steps: &[u64]) {
    let expected = history(&mut Reference::new(rule, generation, cells).unwrap(), steps);
    let case = Case { rule, generation, cells, steps, expected };
    let schedule = rule.schedule();
    let compiled = CompiledRule::new(rule, cells.planes());
    match &compiled.method {
        // The two-state engines normally run these rules, but the bit-sliced kernel must be able to as well.
        CompiledKernel::Binary(..) => {
            let mut engine = compiled.start_low_latency(generation, cells).unwrap();
            assert!(
                history(&mut *engine, steps) == case.expected,
                "wrong cells: {rule} in a two-state engine"
            );
            case.check(&Arc::new(BitSlicedKernel::new(schedule, 1).unwrap()));
        }
        CompiledKernel::BitSlicedKernel(kernel) => case.check(kernel),
        CompiledKernel::Bytes8(kernel) => {
            case.check(kernel);
            case.check(&Arc::new(ByteKernel::<u16>::new(schedule).unwrap()));
            case.check(&Arc::new(ByteKernel::<u32>::new(schedule).unwrap()));
        }
        CompiledKernel::Bytes16(kernel) => {
            case.check(kernel);
            case.check(&Arc::new(ByteKernel::<u32>::new(schedule).unwrap()));
        }
        CompiledKernel::Bytes32(kernel) => case.check(kernel),
        CompiledKernel::Reference => panic!("{rule} has no kernel"),
    }
}

proptest! {
    #![proptest_config(config(800))]

    #[test]
    fn every_family_agrees_with_the_reference(
        rule in rules(),
        seed in any::<u64>(),
        density in prop_oneof![Just(0.02), Just(0.4)],
        generation in 0_u64..2,
        steps in prop::collection::vec(0_u64..5, 1..4),
    ) {
        let steps = if rule.schedule().range() >= LONG_RANGE { vec![1, 1] } else { steps };
        assert_agrees_with_reference(&rule, generation, &soup_for(&rule, density, seed), &steps);
    }
}

#[test]
fn patterns_that_settle_or_travel_agree_with_the_reference() {
    for rulestring in [
        "B346/S23P",
        "B4/S456L",
        "3D4,5/5",
        "B345/S345L:P20,520",
        "B03/S23P:T58,40",
        "23/3/5:P120,0",
        "345/2/4:T70,20",
        "Bosco:T40,70",
        "B026/S1",
        "Sand:P20,140",
        "Rule 110:P200,1",
    ] {
        let rule: Rule = rulestring.parse().unwrap();
        assert_agrees_with_reference(&rule, 0, &soup_for(&rule, 0.4, 1), &[37, 2, 8, 13]);
    }
}

#[test]
fn sums_over_a_square_agree_with_the_reference_on_both_sides_of_255() {
    // At this density most sums are close to 255. The first three rules use saturated sums; the others cannot.
    for conditions in
        ["S200-254,B250-254", "S254-360,B255-360", "S0-253,B253", "S200-254,B250-255", "S255-360,B256-360"]
    {
        let rule: Rule = format!("R9,C0,{conditions},NM:T45,30").parse().unwrap();
        assert_agrees_with_reference(&rule, 0, &soup_for(&rule, 0.7, 1), &[1, 1]);
    }
}

#[test]
fn a_very_long_range_agrees_with_the_reference() {
    let rule = "R70,C0,S1-3,B2,NX".parse().unwrap();
    let cells =
        Cells::from_points([(0, 0), (140, 0), (3, 5), (-9, 5)].map(|(x, y)| Point::new(x, y))).unwrap();
    assert_agrees_with_reference(&rule, 0, &cells, &[1]);
}

/// Starts the bit-sliced kernel on a pattern whose rule has three or four states.
fn start_with_two_planes(rle: &str) -> Chunks<BitSlicedKernel> {
    let pattern: crate::Pattern = rle.parse().unwrap();
    let kernel = Arc::new(BitSlicedKernel::new(pattern.rule().schedule(), 2).unwrap());
    Chunks::new(kernel, pattern.rule(), 0, pattern.cells().unwrap(), Resources::single_threaded()).unwrap()
}

#[test]
fn chunks_behind_a_spaceship_are_freed() {
    let mut spaceship = start_with_two_planes("x = 2, y = 2, rule = /2/3\nBA$BA!");
    spaceship.step(100_000).unwrap();
    assert!(spaceship.coords.len() <= MIN_CHUNKS_TO_COMPACT);
    assert_eq!(spaceship.cells().unwrap().corner(), Point::new(100_000, 0));
}

#[test]
fn a_still_life_takes_no_time_to_step() {
    let mut block = start_with_two_planes("x = 2, y = 2, rule = 23/3/4\n2A$2A!");
    block.step(10_u64.pow(18) + 1).unwrap();
    assert_eq!(block.population(), 4);
}
