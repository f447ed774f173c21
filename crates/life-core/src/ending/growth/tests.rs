//! Patterns that grow for ever, and patterns that only seem to.

use crate::{
    Axis, Classifier, Edit, Ending, EndingKind, Merger, ObjectKind, Pattern, Point, UndecidedReason,
};

pub(super) const GOSPER_GLIDER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
const SWITCH_ENGINE_SEED: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";
const EATER: &str = "2o$obo$2bo$2b2o!";
const BLOCK: &str = "2o$2o!";

fn placed(rle: &str, x: i64, y: i64) -> Pattern {
    rle.parse::<Pattern>().unwrap().edited(&Edit::Move([x, y, 0].map(Into::into))).unwrap()
}

fn classify_together(first: Pattern, second: Pattern) -> Ending {
    let mut merger = Merger::new(first).unwrap();
    merger.add(second).unwrap();
    Classifier::default().classify(&merger.finish().unwrap())
}

/// The kind, period, displacement and output of a growing pattern.
fn summary(ending: &Ending) -> (ObjectKind, u64, Option<Point>, String) {
    let growth = ending.growth.as_ref().unwrap_or_else(|| panic!("{ending:?}"));
    let output: Vec<_> = growth.output.iter().map(|(apgcode, count)| format!("{apgcode}:{count}")).collect();
    (growth.kind, ending.period.unwrap(), growth.displacement, output.join(" "))
}

#[test]
fn the_period_is_that_of_the_cells_and_not_of_the_population() {
    // The population of the block-laying switch engine gains the same every 144 generations.
    let ending = Classifier::default().classify(&SWITCH_ENGINE_SEED.parse().unwrap());
    assert_eq!(summary(&ending), (ObjectKind::Puffer, 288, Some(Point::new(-24, -24)), "xs4_33:8".into()));
}

#[test]
fn an_oscillator_that_stands_apart_does_not_change_a_guns_period() {
    let ending =
        classify_together(placed(GOSPER_GLIDER_GUN, 0, 0), placed("3o$3o$3o$3b3o$3b3o$3b3o!", 0, -30));
    assert_eq!(summary(&ending), (ObjectKind::Gun, 30, Some(Point::default()), "xq4_153:1".into()));
}

#[test]
fn a_gun_is_not_growth_if_anything_absorbs_its_gliders() {
    for distance in [60, 400, 3000] {
        let ending =
            classify_together(placed(GOSPER_GLIDER_GUN, 0, 0), placed(EATER, distance, distance - 14));
        assert_eq!((ending.end, ending.period), (EndingKind::Oscillation, Some(30)), "{distance}");
    }
}

#[test]
fn an_obstacle_beyond_the_limits_leaves_a_gun_undecided() {
    let mut merger = Merger::new(placed(GOSPER_GLIDER_GUN, 0, 0)).unwrap();
    merger.add(placed(EATER, 1_000_000, 1_000_000 - 14)).unwrap();
    let ending = Classifier::default().max_generations(3000).classify(&merger.finish().unwrap());
    assert_eq!((ending.end, ending.limit), (EndingKind::Undecided, Some(UndecidedReason::Generations)));
}

#[test]
fn a_block_beside_the_stream_is_no_obstacle() {
    for gap in [6, 8, 20] {
        let ending = classify_together(placed(GOSPER_GLIDER_GUN, 0, 0), placed(BLOCK, 300 + gap, 300 - 14));
        assert_eq!(summary(&ending).0, ObjectKind::Gun, "{gap}");
    }
}

#[test]
fn gliders_in_flight_between_the_parts_of_a_gun_belong_to_it() {
    let mut merger = Merger::new(placed(GOSPER_GLIDER_GUN, 0, 0)).unwrap();
    merger.add(placed(EATER, 2000, 2000 - 14)).unwrap();
    let ending = classify_together(merger.finish().unwrap(), placed(GOSPER_GLIDER_GUN, 2100, 2000));
    assert_eq!(summary(&ending), (ObjectKind::Gun, 30, Some(Point::default()), "xq4_153:1".into()));
}

/// Gosper's puffer train is a B-heptomino between two lightweight spaceships. Its smoke leaves and destroys still lifes.
#[test]
fn debris_that_a_puffer_has_yet_to_destroy_belongs_to_it() {
    const SPACESHIP: &str = "3bo$4bo$o3bo$b4o!";
    let mut merger = Merger::new(placed(SPACESHIP, 0, 0)).unwrap();
    merger.add(placed(SPACESHIP, 0, 14)).unwrap();
    let ending = classify_together(merger.finish().unwrap(), placed("o$b2o$2bo$2bo$bo!", 0, 7));
    let (kind, period, displacement, _) = summary(&ending);
    assert_eq!((kind, period, displacement), (ObjectKind::Puffer, 140, Some(Point::new(70, 0))));
}

#[test]
fn two_sources_may_move_differently() {
    let ending = classify_together(placed(GOSPER_GLIDER_GUN, 600, -200), placed(SWITCH_ENGINE_SEED, 0, 0));
    assert_eq!(summary(&ending), (ObjectKind::Puffer, 1440, None, "xq4_153:48 xs4_33:40".into()));
}

/// Two streams that cross may pass through each other, annihilate, or make a mess that reaches the guns.
#[test]
fn crossing_streams_are_growth_only_if_the_population_keeps_its_course() {
    let mut kinds = Vec::new();
    for shift in 0..15 {
        let mirrored =
            placed(GOSPER_GLIDER_GUN, -300 - shift, shift / 3).edited(&Edit::Flip(Axis::X)).unwrap();
        let mut merger = Merger::new(placed(GOSPER_GLIDER_GUN, 0, 0)).unwrap();
        merger.add(mirrored).unwrap();
        let pattern = merger.finish().unwrap();
        let ending = Classifier::default().max_generations(6000).classify(&pattern);
        if ending.end == EndingKind::Growth {
            crate::ending::tests::check_growth(&pattern, &ending).unwrap();
        }
        kinds.push(ending.end);
    }
    assert!(
        kinds.contains(&EndingKind::Growth) && kinds.iter().any(|&kind| kind != EndingKind::Growth),
        "{kinds:?}"
    );
}

#[test]
fn a_pattern_that_stretches_in_one_piece_is_a_puffer() {
    // Two arms grow from a corner, under a rule whose background flashes.
    let pattern = "x = 2, y = 2, rule = B02a8/S012ae4\n2o$o!".parse().unwrap();
    let ending = Classifier::default().classify(&pattern);
    assert_eq!((summary(&ending), ending.gain), ((ObjectKind::Puffer, 4, None, String::new()), Some(4)));
    crate::ending::tests::check_growth(&pattern, &ending).unwrap();
}

#[test]
fn the_work_limit_stops_a_slow_explosion() {
    let replicator = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!".parse().unwrap();
    let ending = Classifier::default().max_work(100_000).classify(&replicator);
    assert_eq!((ending.end, ending.limit), (EndingKind::Undecided, Some(UndecidedReason::Work)));
    let reason = Classifier::default().max_generations(3000).identify(&replicator).reason.unwrap();
    assert!(reason.ends_with("suggests growth like a replicator's (not proved)"), "{reason}");
}
