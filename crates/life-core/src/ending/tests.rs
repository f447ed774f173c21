use std::cell::Cell;
use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{TestCaseResult, TestRunner};

use super::*;
use crate::apgcode::common_names;
use crate::engine::testing::{config, soup, soup_for, traffic};
use crate::{Cells, EngineKind, Point, Rule, Size, UniverseBuilder};

const GOSPER_GLIDER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

/// The number of random cases in each property test.
const CASES: u32 = 300;

fn classify(text: &str) -> Ending {
    Classifier::default().classify(&text.parse().unwrap())
}

/// The census of a pattern's ending, as `apgcode:count` pairs separated by spaces.
fn census(text: &str) -> String {
    let objects = classify(text).objects.into_iter().map(|(apgcode, count)| format!("{apgcode}:{count}"));
    objects.collect::<Vec<_>>().join(" ")
}

/// `pattern` advanced by `generations`.
fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

#[test]
fn every_common_name_has_a_canonical_apgcode() {
    for (code, name) in common_names() {
        let ending = classify(code);
        assert_eq!(
            (ending.generation, ending.apgcode.map(|apgcode| apgcode.to_string())),
            (0, Some(code.into())),
            "{name}"
        );
        assert_eq!(census(code), format!("{code}:1"), "{name}");
    }
}

#[test]
fn a_pseudo_object_is_counted_as_its_parts() {
    assert_eq!(census("2ob2o$2ob2o!"), "xs4_33:2");
    assert_eq!(classify("2ob2o$2ob2o!").apgcode.unwrap().as_str(), "xs8_rr");
    assert_eq!(census("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), "xp2_7:4");
    for side in [5, 20] {
        let rows = format!("{0}${0}2$", "2ob".repeat(side));
        assert_eq!(census(&(rows.repeat(side) + "!")), format!("xs4_33:{}", side * side));
    }
    // The aircraft carrier and table on table each have two islands, and neither island is stable alone.
    assert_eq!(census("2o$o2bo$2b2o!"), "xs6_39c:1");
    assert_eq!(census("o2bo$4o2$4o$o2bo!"), "xs12_raar:1");
}

#[test]
fn a_pseudo_object_that_has_no_split_into_two_parts_is_still_split() {
    let pseudo_still_life = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    assert_eq!(classify(pseudo_still_life).objects.iter().map(|(_, count)| count).sum::<u64>(), 5);
}

#[test]
fn a_periodic_population_is_not_enough_for_an_ending() {
    // The thunderbird's population is periodic from generation 242, but its cells only from 243.
    let thunderbird = classify("3o2$bo$bo$bo!");
    assert_eq!(
        (thunderbird.end, thunderbird.generation, thunderbird.steps()),
        (EndingKind::Oscillation, 243, Some(246))
    );
    // A glider heading for a distant block has a constant population until the collision.
    let collision = classify("bo$2bo$3o798$800b2o$800b2o!");
    assert!(collision.generation > 3000 && collision.end != EndingKind::Undecided, "{collision:?}");
}

#[test]
fn objects_that_will_never_collide_end_at_generation_0() {
    for (text, expected) in
        [("bo$2bo$3o798$820b2o$820b2o!", EndingKind::Mixed), ("bo9bo$2bo9bo$3o7b3o!", EndingKind::Spaceship)]
    {
        let ending = classify(text);
        assert_eq!((ending.end, ending.generation, ending.period), (expected, 0, Some(4)), "{text}");
    }
}

#[test]
fn a_loafer_is_recognised_as_escaping() {
    let loafer_and_block = "b2o2bob2o20b2o$o2bo2b2o21b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
    let ending = classify(loafer_and_block);
    assert_eq!(
        (ending.end, ending.generation, ending.period, ending.steps()),
        (EndingKind::Mixed, 0, Some(7), Some(8))
    );
    assert_eq!(census(loafer_and_block), "xq7_3nw17862z6952:1 xs4_33:1");
}

#[test]
fn the_generation_limit_is_exact() {
    let with_limit = |text: &str, generations| {
        let ending = Classifier::default().max_generations(generations).classify(&text.parse().unwrap());
        (ending.end, ending.generation)
    };
    for (text, end, generation) in [
        ("b2o$2o$bo!", EndingKind::Mixed, 1103),
        ("6bo$2o$bo3b3o!", EndingKind::Death, 130),
        ("0,0,1,1\n0,0,1,0\n0,1,0,0\n1,0,0,0", EndingKind::Death, 5),
        ("x = 3, y = 2, rule = Life:P20,20\n3o$bo!", EndingKind::Oscillation, 9),
    ] {
        assert_eq!(
            [with_limit(text, generation), with_limit(text, generation - 1)],
            [(end, generation), (EndingKind::Undecided, generation - 1)]
        );
    }
}

#[test]
fn an_explosion_is_undecided_soon_after_it_passes_the_growth_limit() {
    let seeds = "x = 3, y = 2, rule = B2/S\nobo$2o!".parse().unwrap();
    let ending = Classifier::default().max_growth(2000).classify(&seeds);
    assert!(ending.end == EndingKind::Undecided && (2000..3000).contains(&ending.population), "{ending:?}");
    assert_eq!(after(&seeds, ending.generation).cells().unwrap().population(), ending.population);
}

#[test]
fn a_bounded_pattern_has_an_apgcode_only_if_it_does_not_depend_on_an_edge() {
    assert_eq!(classify("1,1,0\n1,1,0\n0,0,0").apgcode.unwrap().as_str(), "xs4_33");
    let wrapped = classify("x = 6, y = 2, rule = Life:T6,6\no4bo$o4bo!");
    assert_eq!((wrapped.end, wrapped.apgcode, wrapped.objects), (EndingKind::Stable, None, vec![]));
}

#[test]
fn a_bounded_pattern_has_no_apgcode_if_an_edge_changes_any_phase() {
    let ending = classify("#CXRLE Pos=-2,-1\nx = 3, y = 3, rule = B34/S34:P4,3\no$3o$o!");
    assert_eq!((ending.period, ending.apgcode), (Some(2), None));
}

#[test]
fn a_long_period_is_found_when_the_ending_begins_exactly_at_the_limit() {
    // A glider hits a distant block, next to a pentadecathlon.
    let text = "bo$2bo$3o5998$6000b2o$6000b2o100$2bo4bo$2ob4ob2o$2bo4bo!";
    let ending = classify(text);
    assert!(ending.generation > 20_000 && ending.end != EndingKind::Undecided, "{ending:?}");
    assert_eq!(
        Classifier::default().max_generations(ending.generation).classify(&text.parse().unwrap()),
        ending
    );
}

#[test]
fn a_gun_that_fires_into_a_far_eater_is_an_oscillator() {
    let gun: Pattern = GOSPER_GLIDER_GUN.parse().unwrap();
    let eater =
        [(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)].map(|(x, y)| Point::new(x + 1014, y + 1000));
    let pattern = Pattern::try_new(
        Cells::from_points(gun.cells().unwrap().points().chain(eater)).unwrap(),
        Rule::default(),
    )
    .unwrap();
    let running = after(&pattern, 6000);
    assert_eq!(after(&running, 30).cells(), running.cells());
    let ending = Classifier::default().classify(&running);
    assert_eq!((ending.end, ending.generation, ending.period), (EndingKind::Oscillation, 0, Some(30)));
}

#[test]
fn a_run_that_meets_a_limit_says_which_and_how_far_it_got() {
    // The R-pentomino's gliders cross the edge of the plane long before it settles.
    let far: Pattern = "#CXRLE Pos=999999999999999900,0\nb2o$2o$bo!".parse().unwrap();
    let near = "b2o$2o$bo!".parse().unwrap();
    for (mut classifier, generations) in [
        (Classifier::default(), 1103..2000),
        (Classifier::default().partial_census(true), 1103..2000),
        (Classifier::default().max_generations(1000), 1000..1001),
    ] {
        let Identity { ending, reason, .. } = classifier.identify(&far);
        assert_eq!(
            (ending.end, ending.limit, ending.error),
            (EndingKind::Undecided, Some(UndecidedReason::Size), Some(LimitError::Coordinate))
        );
        assert!(generations.contains(&ending.generation), "{ending:?}");
        assert_eq!(ending.population, population(&after(&near, ending.generation)));
        assert!(reason.unwrap().contains(&LimitError::Coordinate.to_string()));
        assert_eq!(classifier.try_classify(&far), Err(LimitError::Coordinate));
        assert_eq!(classifier.split(&far), Err(LimitError::Coordinate));
    }
}

#[test]
fn a_run_on_a_tube_that_meets_a_limit_says_how_far_it_got() {
    let ending = classify("#CXRLE Pos=999999999999999900,0\nx = 3, y = 3, rule = Life:T0,20\nbo$2bo$3o!");
    assert_eq!((ending.error, ending.population), (Some(LimitError::Coordinate), 5));
    assert!((380..400).contains(&ending.generation), "{ending:?}");
}

#[test]
fn the_published_gliders_of_every_tiling_are_found() {
    for (rule, rle, period, displacement) in [
        ("B2/S35H", "bo$o3bo$3bo$2bo2bo$bo$3bo2bo$5bo!", 5, [1, 1, 0]),
        ("B245/S3H", "2bo$bo$o2bobo$2bo$5bo$2bobo!", 10, [2, 2, 0]),
        ("B4/S456L", "4o$4o!", 3, [2, 0, 0]),
        ("B45/S34L", "b5o$bo4bo$2b3obo!", 7, [-2, 0, 0]),
        ("B456/S45L", "3bo$b3o$bo2b2o!", 8, [-1, -1, 0]),
        ("B45/S23L", "3bo$2o3bo$2o3bo$3bo!", 5, [2, 0, 0]),
        ("B456/S23L", "3bo$2o3bo$2o3bo$3bo!", 5, [2, 0, 0]),
        ("B456/S34L", "3b2ob2o$2bo5bo$bo6bo$o5b2o$4b2o$2b2o!", 12, [2, -2, 0]),
        ("B3/S27L", "2b2o$3bo$o!", 18, [1, -1, 0]),
        ("B3/S278L", "5b2o$5bo$4bo$2b2o5bo$5bo6b4o2$15bo4$2obo$bo!", 80, [-12, 12, 0]),
        ("B4/S35L", "3b2o$bo3bo$bo3bo$3b2o!", 3, [2, 0, 0]),
        ("B46/S24L", "bo3bo$2bob2o$2bo!", 8, [3, 1, 0]),
        ("B46/S246L", "2b2o$bo$2b3o!", 10, [-1, -1, 0]),
        ("B346/S23P", "$b2o$2bo$2bo$2bo$o2bo$b2o!", 48, [0, 6, 0]),
        ("3D4555", "o$o/bo$bo$o/bo$bo$o/o$o!", 4, [1, 1, 0]),
        ("3D5766", "o$boo$oo/o$boo$oo!", 4, [1, 1, 0]),
        ("3D6855", "o/3o$oo/3o$oo/o!", 2, [-1, 1, 0]),
        ("3D3/3H", "$bboo$bbo/bbo$boo$$o!", 2, [1, -1, 0]),
        ("3D5766", "oo$oo/boo$boo/o$o!", 4, [1, 0, -1]),
    ] {
        let ending = classify(&format!(
            "x=0 y=0 {} rule={rule}\n{rle}",
            if rule.starts_with("3D") { "z=0" } else { "" }
        ));
        assert_eq!(
            (ending.end, ending.generation, ending.period, ending.displacement),
            (EndingKind::Spaceship, 0, Some(period), Some(displacement.into())),
            "{rule}"
        );
        assert!(ending.apgcode.is_some(), "{rule}");
    }
}

#[test]
fn a_repeat_must_match_the_parity_of_the_generation() {
    let summary = |text: &str| {
        let ending = classify(text);
        (ending.end, ending.generation, ending.period, ending.displacement)
    };
    // A billiard ball looks the same after one generation, but the Margolus partition has then shifted.
    assert_eq!(summary("x=1,y=1,rule=BBM\no!"), (EndingKind::Spaceship, 0, Some(2), Some(Point::new(2, 2))));
    assert_eq!(
        summary("#CXRLE Gen=1\nx=1,y=1,rule=BBM\no!"),
        (EndingKind::Spaceship, 0, Some(2), Some(Point::new(-2, -2)))
    );
    // This square fills one block of the partition, so it is unchanged for one generation and then splits up.
    assert_eq!(summary("#CXRLE Pos=0,0\nx=2,y=2,rule=BBM:T8,8\n2o$2o!").0, EndingKind::Oscillation);
    assert_eq!(summary("x=1,y=1,rule=Sand:P4,4\nA$B!").0, EndingKind::Stable);
    assert_eq!(
        summary("x=0,y=0,rule=margolus:Critters:T4,4\n!"),
        (EndingKind::Oscillation, 0, Some(2), None)
    );
}

#[test]
fn apgcodes_follow_the_states_and_the_symmetries_of_the_rule() {
    let code = "xp32_ss2gzw11_wsfm76cg_x86668_wke2024_ws6i1_x1";
    let options = crate::format::ReadOptions::default().rule(&"23/3/11".parse().unwrap());
    let pattern = crate::format::Reader::new(code.as_bytes(), options).unwrap().next().unwrap().unwrap();
    assert_eq!(Classifier::default().classify(&pattern).apgcode.unwrap().as_str(), code);
    let apgcode =
        |rule: &str, rle: &str| classify(&format!("x=0,y=0,rule={rule}\n{rle}")).apgcode.unwrap().to_string();
    assert_eq!(["2o!", "o$o!", "o$bo!"].map(|rle| apgcode("B/S1H", rle)), ["xs2_3"; 3]);
    assert_eq!(["2o!", "o$o!"].map(|rle| apgcode("RS1,RS2,NN2", rle)), ["xs2_11", "xs2_3"]);
}

#[test]
fn guns_and_puffers_are_growth() {
    let block_laying_switch_engine = "6bo$4bob2o$4bobo$4bo$2bo$obo!";
    for text in [GOSPER_GLIDER_GUN, block_laying_switch_engine] {
        assert_eq!(check(&text.parse().unwrap()).unwrap(), EndingKind::Growth, "{text}");
    }
    let gun = classify(GOSPER_GLIDER_GUN);
    assert_eq!((gun.period, gun.gain), (Some(30), Some(5)));
}

/// Classifies a pattern on the infinite plane, verifies the ending by running the pattern, and returns its kind.
fn check(pattern: &Pattern) -> Result<EndingKind, TestCaseError> {
    // Other rule families are slower to run, so they get a lower limit.
    let is_fast_rule =
        pattern.rule().schedule().single().is_some() && pattern.rule().family_kind().name() == "Life-like";
    let limits = Budget {
        generations: if is_fast_rule { 20_000 } else { 500 },
        growth: 3000,
        work: u64::MAX,
        stop: None,
    };
    let mut classifier = Classifier::default()
        .max_generations(limits.generations)
        .max_growth(limits.growth)
        .max_work(limits.work);
    let ending = classifier.try_classify(pattern)?;
    prop_assert_eq!(population(&after(pattern, ending.generation)), ending.population);
    match ending.end {
        EndingKind::Undecided => {
            let grew_too_much = ending.population > population(pattern) + limits.growth;
            prop_assert!(grew_too_much || ending.generation == limits.generations, "no limit was reached");
        }
        EndingKind::Growth => check_growth(pattern, &ending)?,
        _ => {
            check_period(pattern, &ending)?;
            check_other_starting_points(pattern, &ending, &mut classifier)?;
        }
    }
    Ok(ending.end)
}

fn population(pattern: &Pattern) -> u64 {
    pattern.cells().unwrap().population()
}

/// Whether `pattern` repeats after `generations`, in place or translated.
fn repeats_after(pattern: &Pattern, generations: u64) -> bool {
    let cells = pattern.cells().unwrap();
    let later = after(pattern, generations);
    RuleContext::new(pattern.rule(), 0, cells).is_repeat(cells, generations, later.cells().unwrap())
}

/// Verifies that the pattern is still growing in the same way long afterwards.
pub(super) fn check_growth(pattern: &Pattern, ending: &Ending) -> TestCaseResult {
    /// A multiple of the periods of the common objects, so that each is in the same phase in every sample.
    const PERIODS_PER_SAMPLE: u64 = 60;
    let lag = PERIODS_PER_SAMPLE * ending.period.unwrap();
    let populations = [0, 1, 2].map(|sample| population(&after(pattern, ending.generation + sample * lag)));
    prop_assert!(populations[1] >= populations[0] + PERIODS_PER_SAMPLE * ending.gain.unwrap());
    prop_assert_eq!(
        populations[2] - populations[1],
        populations[1] - populations[0],
        "the growth does not last"
    );
    Ok(())
}

/// Verifies the period of a pattern that has settled.
fn check_period(pattern: &Pattern, ending: &Ending) -> TestCaseResult {
    let settled = after(pattern, ending.generation);
    let is_alternating_rule = pattern.rule().schedule().period() == 2;
    match (ending.end, ending.period) {
        // Objects with different velocities never repeat as a whole.
        (EndingKind::Mixed, Some(period)) => prop_assert!(!repeats_after(&settled, period)),
        // Under an alternating rule, a pattern is stable only if both transitions leave it unchanged.
        (EndingKind::Death | EndingKind::Stable, _) if is_alternating_rule => {
            for generations in 1..=2 {
                let later = after(&settled, generations);
                prop_assert_eq!(later.cells(), settled.cells());
            }
        }
        (_, period) => {
            let period = period.unwrap_or(1);
            let shortest_period = (1..=period).find(|&candidate| repeats_after(&settled, candidate));
            prop_assert_eq!(shortest_period, Some(period));
            if let Some(previous) = ending.generation.checked_sub(1) {
                prop_assert!(!repeats_after(&after(pattern, previous), period), "the ending began earlier");
            }
        }
    }
    Ok(())
}

/// Verifies that the same ending is found when classification starts long after it begins, or shortly before.
fn check_other_starting_points(
    pattern: &Pattern,
    ending: &Ending,
    classifier: &mut Classifier,
) -> TestCaseResult {
    /// The number of periods to run, so that a collision which the classifier missed has time to happen.
    const LONG_RUN_PERIODS: u64 = 2000;
    let much_later = after(pattern, ending.generation + LONG_RUN_PERIODS * ending.period.unwrap_or(1));
    prop_assert_eq!(classifier.classify(&much_later), Ending { generation: 0, ..ending.clone() });
    for lead in [1, 2, 7].map(|lead| ending.generation.min(lead)) {
        let found = Classifier::default().classify(&after(pattern, ending.generation - lead));
        prop_assert_eq!(found, Ending { generation: lead, ..ending.clone() });
    }
    Ok(())
}

/// Runs [`check`] on random patterns, and requires that at least `min_decided_percent` of them are decided.
/// Without that requirement, a classifier that always gave up would pass.
fn check_random(patterns: impl Strategy<Value = Pattern>, min_decided_percent: u32) {
    let decided = Cell::new(0);
    let result = TestRunner::new(config(CASES)).run(&patterns, |pattern| {
        if check(&pattern)? != EndingKind::Undecided {
            decided.set(decided.get() + 1);
        }
        Ok(())
    });
    result.unwrap();
    let decided = decided.get();
    assert!(100 * decided >= min_decided_percent * CASES, "only {decided} of {CASES} patterns were decided");
}

/// Life-like rules in which small soups settle. Conway's Life is listed twice so that it is chosen more often.
fn settling_rules() -> impl Strategy<Value = Rule> {
    prop::sample::select(&["23/3", "23/3", "23/36", "125/36", "245/368", "238/357", "235678/3678"])
        .prop_map(|rule| rule.parse().unwrap())
}

#[test]
fn endings_of_life_like_soups_are_correct() {
    let soups = (settling_rules(), 3_u64..=16, any::<u64>()).prop_map(|(rule, side, seed)| {
        Pattern::try_new(soup(side, side, 0.5, seed, Point::default()), rule).unwrap()
    });
    check_random(soups, 95);
}

#[test]
fn endings_in_other_rule_families_are_correct() {
    const RULES: &[&str] = &[
        "B2/S34H",
        "B4/S456L",
        "B346/S23P",
        "3D4555",
        "3D5766",
        "B026/S1",
        "23/3/4",
        "R2,C0,S6-9,B7-8",
        "Rotations",
        "Class 4 a",
        "tlife",
    ];
    let soups = (prop::sample::select(RULES), any::<u64>()).prop_map(|(rule, seed)| {
        let rule: Rule = rule.parse().unwrap();
        let cells = soup_for(&rule, 0.4, seed).cropped(&[0..5, 0..5, 0..3]).unwrap();
        Pattern { generation: (seed % 2).into(), ..Pattern::try_new(cells, rule).unwrap() }
    });
    // Most soups in B026/S1 and Rotations do not settle within the limit.
    check_random(soups, 70);
}

#[test]
fn endings_of_spaceships_on_crossing_paths_are_correct() {
    let cells = prop_oneof![traffic(12), traffic(60)];
    check_random(cells.prop_map(|cells| Pattern::try_new(cells, Rule::default()).unwrap()), 95);
}

/// The ending of a pattern on a bounded grid, found by storing every generation of the reference engine.
fn ending_by_brute_force(pattern: &Pattern) -> Ending {
    let mut universe =
        UniverseBuilder::default().engine(EngineKind::Reference).start(pattern.clone()).unwrap();
    let mut seen = HashMap::new();
    let mut generation = 0;
    loop {
        let cells = universe.pattern().unwrap().cells().unwrap().clone();
        let population = cells.population();
        if let Some(first_seen) = seen.insert(cells, generation) {
            return Ending::repeating(first_seen, population, generation - first_seen);
        }
        universe.step(1).unwrap();
        generation += 1;
    }
}

proptest! {
    #![proptest_config(config(CASES))]

    #[test]
    fn a_bounded_pattern_ends_at_its_first_repeat(
        rule in settling_rules(),
        width in 1_u64..12,
        height in 1_u64..12,
        is_torus in any::<bool>(),
        seed in any::<u64>(),
    ) {
        let size = Size::new(width, height).unwrap();
        let rule = rule.with_grid(if is_torus { Grid::Torus(size) } else { Grid::Plane(size) }).unwrap();
        let pattern = Pattern::try_new(soup(width, height, 0.5, seed, size.centred().top_left()), rule).unwrap();
        let ending = Classifier::default().classify(&pattern);
        prop_assert_eq!(Ending { apgcode: None, ..ending }, ending_by_brute_force(&pattern));
    }
}
