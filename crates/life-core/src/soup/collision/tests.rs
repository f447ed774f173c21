use std::collections::HashSet;

use super::*;
use crate::geometry::Transform;
use crate::{EngineKind, UniverseBuilder};

const LWSS: &str = "bo2bo$o$o3bo$4o!";

fn generator(rule: &str, ships: u32, seed: Option<u64>, ship: &str, target: &str) -> CollisionGenerator {
    let [ship, target] = [ship, target].map(|text| (!text.is_empty()).then(|| text.parse().unwrap()));
    CollisionGenerator::new(rule.parse().unwrap(), &CollisionSpec { ships, seed, ship, target }).unwrap()
}

/// The cells of every generation from 0, by the reference engine.
fn run(cells: Cells, rule: &Rule) -> impl Iterator<Item = Cells> + use<> {
    let reference = UniverseBuilder::default().engine(EngineKind::Reference);
    let mut universe = reference.start(Pattern::try_new(cells, rule.clone()).unwrap()).unwrap();
    std::iter::repeat_with(move || {
        let cells = universe.pattern().unwrap().cells().unwrap().clone();
        universe.step(1).unwrap();
        cells
    })
}

fn union(parts: [&Cells; 2]) -> Cells {
    Cells::from_states(parts.into_iter().flat_map(Cells::states)).unwrap()
}

/// The last generation before the two runs affect each other, in the least of its eight orientations.
fn meeting(a: &[Cells], b: &[Cells], rule: &Rule) -> Option<Vec<[i64; 3]>> {
    let is_near = |index: usize| {
        let [a, b] = [a, b].map(|run| run[index].cuboid().unwrap().widened([1; 3]));
        a.intersection(b).volume() > 0
    };
    let last = (0..a.len() - 1).filter(|&index| is_near(index)).find_map(|index| {
        let both = union([&a[index], &b[index]]);
        let is_apart = run(both.clone(), rule).nth(1) == Some(union([&a[index + 1], &b[index + 1]]));
        (!is_apart).then_some(both)
    })?;
    let images = Transform::SQUARE_ORIENTATIONS.map(|turn| last.transformed(turn, Point::default()).unwrap());
    images.into_iter().map(|image| at_origin(image, rule).unwrap().points().map(Into::into).collect()).min()
}

#[test]
fn every_way_to_hit_a_target_comes_once() {
    const GENERATIONS: usize = 70;
    let rule = Rule::default();
    for target in ["2o$2o!", "3o!", "2o$obo$bo!", "b3o$3o!"] {
        let cells = target.parse::<Pattern>().unwrap().cells().unwrap().clone();
        let mut expected = HashSet::new();
        for turn in Transform::SQUARE_ORIENTATIONS {
            let turned = cells.transformed(turn, Point::default()).unwrap();
            let alone = Vec::from_iter(run(at_origin(turned, &rule).unwrap(), &rule).take(GENERATIONS + 1));
            let glider = Vec::from_iter(run(Cells::from_points(GLIDER).unwrap(), &rule).take(GENERATIONS));
            for (lane, phase) in (-10..=10).flat_map(|lane| [(lane, 0), (lane, 1)]) {
                let shift =
                    |cells: &Cells| cells.clone().moved(Point::new(8 + lane, 8), Point::default()).unwrap();
                expected.extend(meeting(&Vec::from_iter(glider.iter().map(shift)), &alone[phase..], &rule));
            }
        }
        let all = generator("B3/S23", 1, None, "", target);
        let found = Vec::from_iter((0..all.count().unwrap()).map(|number| {
            let collision = all.collision(number).unwrap();
            let glider = collision.cells().unwrap().xor(&cells).unwrap();
            assert_eq!(glider.population(), 5);
            let [a, b] = [glider, cells.clone()].map(|own| Vec::from_iter(run(own, &rule).take(GENERATIONS)));
            meeting(&a, &b, &rule).unwrap()
        }));
        assert_eq!(found.len(), expected.len(), "{target}");
        assert_eq!(HashSet::from_iter(found), expected, "{target}");
    }
}

#[test]
fn a_glider_as_the_target_gives_the_collisions_of_two_gliders() {
    assert_eq!(generator("B3/S23", 1, None, "", "2o$obo$o!").count(), Some(71));
}

#[test]
fn random_bodies_come_from_afar_and_then_collide() {
    const EARLIER: i64 = 24;
    for (rule, ships, ship, target) in [
        ("B3/S23", 3, "", ""),
        ("B3/S23", 8, "", ""),
        ("B36/S23", 2, "", "3o!"),
        ("B3/S23", 3, LWSS, "2o$2o!"),
        ("/2/3", 3, "x = 2, y = 2, rule = /2/3\n2A$2B!", ""),
    ] {
        let collisions = generator(rule, ships, Some(1), ship, target);
        for number in 0..6 {
            let paths = collisions.random_paths(&mut soup_rng(1, number));
            let made = collisions.collision(number).unwrap().cells().unwrap().clone();
            let free = |generation| {
                let anchor = paths[0].at(generation).shift;
                cells_at(&paths, generation).unwrap().moved(Point::default(), anchor).unwrap()
            };
            let start = (-1000..100).find(|&at| cells_at(&paths, at).unwrap() == made).unwrap();
            let mut generations =
                (start - EARLIER..start + 1000).zip(run(free(start - EARLIER), &collisions.rule));
            let (changed, _) = generations.find(|(at, cells)| *cells != free(*at)).unwrap();
            assert!(changed > start + LEAD_PERIODS * collisions.ships[0].period(), "{rule} {number}");
        }
    }
}

#[test]
fn a_name_gives_its_series_back() {
    let mut block: Pattern = "2o$2o!".parse().unwrap();
    block.set_name("My block-2");
    let spec = CollisionSpec { ships: 2, seed: Some(7), ship: None, target: Some(block) };
    assert_eq!(spec.to_string(), "gliders-2-target_My_block_2-7");
    let named = CollisionSpec::of_collision("gliders-2-target_My_block_2-7-30");
    assert_eq!(named, Some((CollisionSpec { target: None, ..spec }, 30)));
    assert_eq!(CollisionSpec::of_collision("gliders-2-all-0").unwrap().0.seed, None);
    assert_eq!(CollisionSpec::of_collision("gliders-2-0"), None);
}
