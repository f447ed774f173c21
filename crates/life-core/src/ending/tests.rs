use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::engine::testing::{config, soup, traffic};
use crate::{Cells, EngineKind, Point, Runner, Size};

fn classify(text: &str) -> Ending {
    Classifier::default().classify(&text.parse().unwrap())
}

fn objects(text: &str) -> String {
    let objects = classify(text).objects.into_iter().map(|(apgcode, count)| format!("{apgcode}:{count}"));
    objects.collect::<Vec<_>>().join(" ")
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Runner::default().start(pattern.clone()).unwrap();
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
    let code = |gap| Apgcode::of(&[phase(gap), phase(gap)], false).to_string();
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
        (End::Oscillation, 243, Some(246))
    );
    // A glider and a block have the same population all the way to the crash.
    let doomed = classify("bo$2bo$3o798$800b2o$800b2o!");
    assert!(doomed.generation > 3000 && doomed.end != End::Undecided, "{doomed:?}");
}

#[test]
fn ships_that_will_never_meet_are_mixed_at_once() {
    for (text, want) in
        [("bo$2bo$3o798$820b2o$820b2o!", End::Mixed), ("bo9bo$2bo9bo$3o7b3o!", End::Spaceship)]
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
        (End::Mixed, 0, Some(7), Some(8))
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
        ("b2o$2o$bo!", End::Mixed, 1103),
        ("6bo$2o$bo3b3o!", End::Death, 130),
        ("0,0,1,1\n0,0,1,0\n0,1,0,0\n1,0,0,0", End::Death, 5),
        ("x = 3, y = 2, rule = Life:P20,20\n3o$bo!", End::Oscillation, 9),
    ] {
        assert_eq!(
            [within(text, generation), within(text, generation - 1)],
            [(end, generation), (End::Undecided, generation - 1)]
        );
    }
}

#[test]
fn an_explosion_is_undecided_soon_after_it_passes_the_limit() {
    let seeds = "x = 3, y = 2, rule = B2/S\nobo$2o!".parse().unwrap();
    let ending = Classifier::default().max_growth(2000).classify(&seeds);
    assert!(ending.end == End::Undecided && (2000..3000).contains(&ending.population), "{ending:?}");
    assert_eq!(after(&seeds, ending.generation).cells().population(), ending.population);
}

#[test]
fn a_board_has_a_code_only_if_it_needs_no_edge() {
    assert_eq!(classify("1,1,0\n1,1,0\n0,0,0").apgcode.unwrap().as_str(), "xs4_33");
    let wrapped = classify("x = 6, y = 2, rule = Life:T6,6\no4bo$o4bo!");
    assert_eq!((wrapped.end, wrapped.apgcode, wrapped.objects), (End::Stable, None, vec![]));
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
    assert!(ending.generation > 20_000 && ending.end != End::Undecided, "{ending:?}");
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
    let pattern =
        Pattern::new(Cells::from_points(gun.cells().points().chain(eater)).unwrap(), Rule::default())
            .unwrap();
    let running = after(&pattern, 6000);
    assert_eq!(after(&running, 30).cells(), running.cells());
    let ending = Classifier::default().classify(&running);
    assert_eq!((ending.end, ending.generation, ending.period), (End::Oscillation, 0, Some(30)));
}

#[test]
fn leaving_the_plane_is_undecided_and_no_error() {
    assert_eq!(classify("#CXRLE Pos=999999999999999997,0\nbo$2bo$3o!").end, End::Undecided);
}

/// The claims of an ending on the infinite plane, tested by running.
fn check(pattern: &Pattern) -> Result<(), TestCaseError> {
    let mut classifier = Classifier::default().max_generations(20_000).max_growth(3000);
    let ending = classifier.classify(pattern);
    let Ending { generation, population, .. } = ending;
    let then = after(pattern, generation);
    prop_assert_eq!(then.cells().population(), population);
    let repeats = |from: &Pattern, period| after(from, period).cells().is_shifted(from.cells());
    match (ending.end, ending.period) {
        (End::Undecided | End::Growth, _) => return Ok(()),
        (End::Mixed, Some(period)) => prop_assert!(!repeats(&then, period)),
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
    fn what_is_said_of_crossing_ships_is_so(cells in prop_oneof![traffic(12), traffic(60)]) {
        check(&Pattern::new(cells, Rule::default()).unwrap())?;
    }

    #[test]
    fn a_board_ends_when_it_first_repeats(rule in calm_rules(), width in 1_u64..12, height in 1_u64..12, wraps in any::<bool>(), seed in any::<u64>()) {
        let size = Size::new(width, height).unwrap();
        let rule = rule.on(if wraps { Grid::Torus(size) } else { Grid::Plane(size) });
        let pattern = Pattern::new(soup(width, height, 0.5, seed, size.centred().corner()), rule).unwrap();
        let mut universe = Runner::default().engine(EngineKind::Reference).start(pattern.clone()).unwrap();
        let mut seen = HashMap::new();
        let first = loop {
            match seen.insert(universe.pattern().unwrap().cells, universe.generation()) {
                Some(first) => break first,
                None => universe.step(1).unwrap(),
            }
        };
        let want = Ending::repeat(first, universe.pattern().unwrap().cells.population(), universe.generation() - first);
        prop_assert_eq!(Ending { apgcode: None, ..Classifier::default().classify(&pattern) }, want);
    }
}
