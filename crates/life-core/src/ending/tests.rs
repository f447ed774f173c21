use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::engine::testing::{config, soup, traffic};
use crate::{Cells, EngineKind, Point, Rule, Size, UniverseBuilder};

fn classify(text: &str) -> Ending {
    Classifier::default().classify(&text.parse().unwrap())
}

fn objects(text: &str) -> String {
    let objects = classify(text).objects.into_iter().map(|(apgcode, count)| format!("{apgcode}:{count}"));
    objects.collect::<Vec<_>>().join(" ")
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

#[test]
fn every_common_name_is_on_a_canonical_code() {
    for &(code, name) in names::NAMES {
        let ending = classify(code);
        assert_eq!(
            (ending.generation, ending.apgcode.map(|apgcode| apgcode.to_string())),
            (0, Some(code.into())),
            "{name}"
        );
        assert_eq!(objects(code), format!("{code}:1"), "{name}");
    }
}

#[test]
fn a_long_gap_is_coded_in_pieces() {
    let phase = |gap: i64| Cells::from_points([Point::new(0, 0), Point::new(gap + 1, 0)]).unwrap();
    let code = |gap| {
        apgcode::ApgcodeEncoder::of(&Rule::default()).code(&[phase(gap), phase(30_000)], false).to_string()
    };
    assert_eq!([39, 40, 43].map(code), ["xp2_1yz1", "xp2_1yz01", "xp2_1yzy01"]);
    assert_eq!(code(20_000), "ov_p2");
}

#[test]
fn a_pseudo_object_is_its_parts() {
    assert_eq!(objects("2ob2o$2ob2o!"), "xs4_33:2");
    assert_eq!(classify("2ob2o$2ob2o!").apgcode.unwrap().as_str(), "xs8_rr");
    assert_eq!(objects("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), "xp2_7:4");
    for side in [5, 20] {
        let rows = format!("{0}${0}2$", "2ob".repeat(side));
        assert_eq!(objects(&(rows.repeat(side) + "!")), format!("xs4_33:{}", side * side));
    }
    // Neither half of these is stable alone.
    assert_eq!(objects("2o$o2bo$2b2o!"), "xs6_39c:1");
    assert_eq!(objects("o2bo$4o2$4o$o2bo!"), "xs12_raar:1");
}

#[test]
fn a_pseudo_object_may_split_in_many_and_not_in_two() {
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    assert_eq!(classify(triple).objects.iter().map(|(_, count)| count).sum::<u64>(), 5);
}

#[test]
fn the_cells_decide_and_not_the_population() {
    let thunderbird = classify("3o2$bo$bo$bo!");
    assert_eq!(
        (thunderbird.end, thunderbird.generation, thunderbird.steps()),
        (EndingKind::Oscillation, 243, Some(246))
    );
    // A glider and a block have the same population all the way to the crash.
    let doomed = classify("bo$2bo$3o798$800b2o$800b2o!");
    assert!(doomed.generation > 3000 && doomed.end != EndingKind::Undecided, "{doomed:?}");
}

#[test]
fn ships_that_will_never_meet_are_mixed_at_once() {
    for (text, want) in
        [("bo$2bo$3o798$820b2o$820b2o!", EndingKind::Mixed), ("bo9bo$2bo9bo$3o7b3o!", EndingKind::Spaceship)]
    {
        let ending = classify(text);
        assert_eq!((ending.end, ending.generation, ending.period), (want, 0, Some(4)), "{text}");
    }
}

#[test]
fn any_ship_can_escape() {
    let loafer = "b2o2bob2o20b2o$o2bo2b2o21b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
    let ending = classify(loafer);
    assert_eq!(
        (ending.end, ending.generation, ending.period, ending.steps()),
        (EndingKind::Mixed, 0, Some(7), Some(8))
    );
    assert_eq!(objects(loafer), "xq7_3nw17862z6952:1 xs4_33:1");
}

#[test]
fn the_limits_are_exact() {
    let within = |text: &str, generations| {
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
            [within(text, generation), within(text, generation - 1)],
            [(end, generation), (EndingKind::Undecided, generation - 1)]
        );
    }
}

#[test]
fn an_explosion_is_undecided_soon_after_it_passes_the_limit() {
    let seeds = "x = 3, y = 2, rule = B2/S\nobo$2o!".parse().unwrap();
    let ending = Classifier::default().max_growth(2000).classify(&seeds);
    assert!(ending.end == EndingKind::Undecided && (2000..3000).contains(&ending.population), "{ending:?}");
    assert_eq!(after(&seeds, ending.generation).cells().unwrap().population(), ending.population);
}

#[test]
fn a_board_has_a_code_only_if_it_needs_no_edge() {
    assert_eq!(classify("1,1,0\n1,1,0\n0,0,0").apgcode.unwrap().as_str(), "xs4_33");
    let wrapped = classify("x = 6, y = 2, rule = Life:T6,6\no4bo$o4bo!");
    assert_eq!((wrapped.end, wrapped.apgcode, wrapped.objects), (EndingKind::Stable, None, vec![]));
}

#[test]
fn a_board_has_no_code_if_an_edge_changes_any_phase() {
    let ending = classify("#CXRLE Pos=-2,-1\nx = 3, y = 3, rule = B34/S34:P4,3\no$3o$o!");
    assert_eq!((ending.period, ending.apgcode), (Some(2), None));
}

#[test]
fn a_long_period_is_found_just_inside_a_late_limit() {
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
    let gun: Pattern =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
            .parse()
            .unwrap();
    let eater =
        [(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)].map(|(x, y)| Point::new(x + 1014, y + 1000));
    let pattern = Pattern::new(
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
fn leaving_the_plane_is_undecided_and_no_error() {
    assert_eq!(classify("#CXRLE Pos=999999999999999997,0\nbo$2bo$3o!").end, EndingKind::Undecided);
}

#[test]
fn the_published_gliders_of_every_tiling_are_found() {
    for (rule, runs, period, moved) in [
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
            "x=0 y=0 {} rule={rule}\n{runs}",
            if rule.starts_with("3D") { "z=0" } else { "" }
        ));
        assert_eq!(
            (ending.end, ending.generation, ending.period, ending.displacement),
            (EndingKind::Spaceship, 0, Some(period), Some(moved.into())),
            "{rule}"
        );
        assert_eq!(ending.apgcode.is_some(), rule.ends_with('H') && !rule.starts_with("3D"), "{rule}");
    }
}

#[test]
fn a_repeat_must_match_the_parity_of_the_generation() {
    let summary = |text: &str| {
        let ending = classify(text);
        (ending.end, ending.generation, ending.period, ending.displacement)
    };
    // A ball looks the same after one generation, but its block is then another.
    assert_eq!(summary("x=1,y=1,rule=BBM\no!"), (EndingKind::Spaceship, 0, Some(2), Some(Point::new(2, 2))));
    assert_eq!(
        summary("#CXRLE Gen=1\nx=1,y=1,rule=BBM\no!"),
        (EndingKind::Spaceship, 0, Some(2), Some(Point::new(-2, -2)))
    );
    // This square fills a block, so it stays for a generation, and then flies apart.
    assert_eq!(summary("#CXRLE Pos=0,0\nx=2,y=2,rule=BBM:T8,8\n2o$2o!").0, EndingKind::Oscillation);
    assert_eq!(summary("x=1,y=1,rule=Sand:P4,4\nA$B!").0, EndingKind::Stable);
    assert_eq!(summary("x=0,y=0,rule=Critters:T4,4\n!"), (EndingKind::Oscillation, 0, Some(2), None));
}

#[test]
fn codes_follow_the_states_and_the_symmetries_of_the_rule() {
    let code = "xp32_ss2gzw11_wsfm76cg_x86668_wke2024_ws6i1_x1";
    let options = crate::format::ReadOptions::default().rule(&"23/3/11".parse().unwrap());
    let pattern = crate::format::Reader::new(code.as_bytes(), options).unwrap().next().unwrap().unwrap();
    assert_eq!(Classifier::default().classify(&pattern).apgcode.unwrap().as_str(), code);
    let coded = |rule: &str, runs: &str| {
        classify(&format!("x=0,y=0,rule={rule}\n{runs}")).apgcode.unwrap().to_string()
    };
    assert_eq!(["2o!", "o$o!", "o$bo!"].map(|runs| coded("B/S1H", runs)), ["xs2_3"; 3]);
    assert_eq!(["2o!", "o$o!"].map(|runs| coded("RS1,RS2,NN2", runs)), ["xs2_11", "xs2_3"]);
}

/// The claims of an ending on the infinite plane, tested by running.
fn check(pattern: &Pattern) -> Result<(), TestCaseError> {
    let mut classifier = Classifier::default()
        .max_generations(
            if pattern.rule().schedule().single().is_some() && pattern.rule().family() == "Life-like" {
                20_000
            } else {
                500
            },
        )
        .max_growth(3000);
    let ending = classifier.classify(pattern);
    let Ending { generation, population, .. } = ending;
    let then = after(pattern, generation);
    prop_assert_eq!(then.cells().unwrap().population(), population);
    let repeats = |from: &Pattern, period| {
        RuleContext::new(from.rule(), 0, from.cells().unwrap()).repeats(
            from.cells().unwrap(),
            period,
            after(from, period).cells().unwrap(),
        )
    };
    match (ending.end, ending.period) {
        (EndingKind::Undecided | EndingKind::Growth, _) => return Ok(()),
        (EndingKind::Mixed, Some(period)) => prop_assert!(!repeats(&then, period)),
        (EndingKind::Death | EndingKind::Stable, _) if pattern.rule().schedule().period() == 2 => {
            prop_assert!(
                (1..=2).all(
                    |later| after(&then, later).cells().unwrap().clone() == then.cells().unwrap().clone()
                )
            )
        }
        (_, period) => {
            let period = period.unwrap_or(1);
            prop_assert_eq!((1..=period).find(|&period| repeats(&then, period)), Some(period));
            prop_assert!(generation == 0 || !repeats(&after(pattern, generation - 1), period));
        }
    }
    // Long after, nothing has met. And wherever the watch starts, it finds the same generation.
    let later = after(&then, 2000 * ending.period.unwrap_or(1));
    prop_assert_eq!(classifier.classify(&later), Ending { generation: 0, ..ending.clone() });
    for before in [1, 2, 7].map(|before| generation.min(before)) {
        let found = Classifier::default().classify(&after(pattern, generation - before));
        prop_assert_eq!(found, Ending { generation: before, ..ending.clone() });
    }
    Ok(())
}

fn calm_rules() -> impl Strategy<Value = Rule> {
    prop::sample::select(&["23/3", "23/3", "23/36", "125/36", "245/368", "238/357", "235678/3678"])
        .prop_map(|rule| rule.parse().unwrap())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn what_is_said_of_a_soup_is_so(rule in calm_rules(), side in 3_u64..=16, seed in any::<u64>()) {
        check(&Pattern::new(soup(side, side, 0.5, seed, Point::default()), rule).unwrap())?;
    }

    #[test]
    fn what_is_said_under_other_families_is_so(
        rule in prop::sample::select(&["B2/S34H", "B4/S456L", "B346/S23P", "3D4555", "3D5766", "B026/S1", "23/3/4", "R2,C0,S6-9,B7-8", "Rotations", "Class 4 a", "tlife"]),
        seed in any::<u64>(),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let cells = crate::engine::testing::soup_for(&rule, 0.4, seed).cropped(&[0..5, 0..5, 0..3]).unwrap();
        check(&Pattern { generation: (seed % 2).into(), ..Pattern::new(cells, rule).unwrap() })?;
    }

    #[test]
    fn what_is_said_of_crossing_ships_is_so(cells in prop_oneof![traffic(12), traffic(60)]) {
        check(&Pattern::new(cells, Rule::default()).unwrap())?;
    }

    #[test]
    fn a_board_ends_when_it_first_repeats(rule in calm_rules(), width in 1_u64..12, height in 1_u64..12, wraps in any::<bool>(), seed in any::<u64>()) {
        let size = Size::new(width, height).unwrap();
        let rule = rule.with_grid(if wraps { Grid::Torus(size) } else { Grid::Plane(size) }).unwrap();
        let pattern = Pattern::new(soup(width, height, 0.5, seed, size.centred().top_left()), rule).unwrap();
        let mut universe = UniverseBuilder::default().engine(EngineKind::Reference).start(pattern.clone()).unwrap();
        let mut seen = HashMap::new();
        let first = loop {
            match seen.insert(universe.pattern().unwrap().cells().unwrap().clone(), u64::try_from(universe.generation()).unwrap()) {
                Some(first) => break first,
                None => universe.step(1).unwrap(),
            }
        };
        let want = Ending::repeat(first, universe.pattern().unwrap().cells().unwrap().clone().population(), u64::try_from(universe.generation()).unwrap() - first);
        prop_assert_eq!(Ending { apgcode: None, ..Classifier::default().classify(&pattern) }, want);
    }
}
