//! Checks the built-in patterns. The first comment of each starts with a claim, such as "Oscillator of period 3:".

use std::collections::HashSet;

use life_core::{Classifier, EndingKind, Pattern, Point, Rule, Tiling, UniverseBuilder, apgcode_named};

/// Periods are searched for below this many generations.
const PERIOD_LIMIT: i64 = 400;
/// A pattern that reaches this population is taken to be growing, and is not run further in search of a period.
const POPULATION_LIMIT: usize = 1000;
/// A multiple of the periods of common ash objects (1, 2, 3, 4, 5, 8, 15 and 30).
const ASH_PERIOD: i64 = 120;
/// How far a glider, at c/4, moves along each axis in [`ASH_PERIOD`] generations.
const GLIDER_DISTANCE: i64 = ASH_PERIOD / 4;

/// The position and state of each live cell.
type Shape = HashSet<([i64; 3], u8)>;

fn built_in() -> impl Iterator<Item = (&'static str, Pattern)> {
    life_patterns::all().map(|(name, rle)| (name, rle.parse().unwrap()))
}

/// The cells of a pattern after it has run for some generations.
fn after(pattern: &Pattern, generations: i64) -> Shape {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.step(generations as u64).unwrap();
    let pattern = universe.pattern().unwrap();
    pattern.cells().unwrap().states().map(|(point, state)| (point.into(), state)).collect()
}

fn moved(shape: &Shape, [dx, dy, dz]: [i64; 3]) -> Shape {
    shape.iter().map(|&([x, y, z], state)| ([x + dx, y + dy, z + dz], state)).collect()
}

/// The translation that turns `from` into `to`, if there is one.
fn displacement(from: &Shape, to: &Shape) -> Option<[i64; 3]> {
    let (a, _) = from.iter().min()?;
    let (b, _) = to.iter().min()?;
    Some([0, 1, 2].map(|axis| b[axis] - a[axis])).filter(|&offset| moved(from, offset) == *to)
}

/// The least period of an oscillator or spaceship, and how far the pattern moves in one period.
fn period_and_displacement(pattern: &Pattern) -> Option<(i64, [i64; 3])> {
    let start = after(pattern, 0);
    let displacement_after = |generations| displacement(&start, &after(pattern, generations));
    // A Margolus rule alternates between two partitions into blocks, so its periods are even.
    let rule_period = if pattern.rule().family_kind().name() == "Margolus" { 2 } else { 1 };
    for period in (1..PERIOD_LIMIT).filter(|period| period % rule_period == 0) {
        // The population is checked only at powers of two, to save time.
        if period.count_ones() == 1 && after(pattern, period).len() >= POPULATION_LIMIT {
            return None;
        }
        if let Some(offset) = displacement_after(period)
            && displacement_after(2 * period) == Some(offset.map(|distance| 2 * distance))
        {
            return Some((period, offset));
        }
    }
    None
}

/// Whether every cell at this generation belongs to a still life, a common oscillator or a glider.
fn is_ash(pattern: &Pattern, generation: i64) -> bool {
    let mut now = after(pattern, generation);
    let mut later = after(pattern, generation + ASH_PERIOD);
    // Remove the cells that are back in place, then those that have moved like a glider in each direction.
    for (x_sign, y_sign) in [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let dx = x_sign * GLIDER_DISTANCE;
        let dy = y_sign * GLIDER_DISTANCE;
        let arrived: Shape = moved(&now, [dx, dy, 0]).intersection(&later).copied().collect();
        now = &now - &moved(&arrived, [-dx, -dy, 0]);
        later = &later - &arrived;
    }
    now.is_empty() && later.is_empty()
}

/// Asserts that a gun or puffer reappears after each period, and that the population rises by `gain` each time.
fn assert_grows(pattern: &Pattern, period: i64, (dx, dy): (i64, i64), gain: i64) {
    let start = after(pattern, 0);
    let population = |periods: i64| after(pattern, periods * period).len() as i64;
    for periods in 10..14 {
        assert!(
            after(pattern, periods * period).is_superset(&moved(&start, [periods * dx, periods * dy, 0]))
        );
        assert_eq!(population(periods + 1) - population(periods), gain);
    }
}

/// Panics unless the claim in the pattern's first comment is true.
fn assert_claim(pattern: &Pattern) {
    let (claim, _) = pattern.comments().next().unwrap().split_once(':').unwrap();
    let numbers: Vec<i64> = claim.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    // The claim without its numbers selects the check, which is why the strings below have double spaces.
    let words: String = claim.chars().filter(|c| !c.is_ascii_digit() && *c != '-').collect();
    let motion = || period_and_displacement(pattern).unwrap();
    let population = |generation| after(pattern, generation).len() as i64;
    match (words.as_str(), &numbers[..]) {
        ("Still life of  cells", &[cells]) => assert_eq!((motion(), population(0)), ((1, [0; 3]), cells)),
        ("Oscillator of period ", &[period]) => assert_eq!(motion(), (period, [0; 3])),
        ("Oscillator of period  with  cells", &[period, cells]) => {
            assert_eq!((motion(), population(0)), ((period, [0; 3]), cells));
        }
        ("Seed that has  cells at generation ", &[cells, generation]) => {
            assert_eq!(population(generation), cells)
        }
        ("Spaceship of period , moving ,", &[period, dx, dy]) => assert_eq!(motion(), (period, [dx, dy, 0])),
        ("Spaceship of period , moving ,,", &[period, dx, dy, dz]) => {
            assert_eq!(motion(), (period, [dx, dy, dz]))
        }
        ("Methuselah that settles at generation  with  cells", &[generation, cells]) => {
            assert!(is_ash(pattern, generation) && !is_ash(pattern, generation - 1));
            assert_eq!(population(generation), cells);
        }
        ("Methuselah that vanishes at generation ", &[generation]) => {
            assert!(after(pattern, generation).is_empty() && !after(pattern, generation - 1).is_empty());
        }
        ("Gun of period , adding  cells", &[period, gain]) => assert_grows(pattern, period, (0, 0), gain),
        ("Puffer of period , moving , and adding  cells", &[period, dx, dy, gain]) => {
            assert_grows(pattern, period, (dx, dy), gain);
        }
        ("Replicator of HighLife, doubling in  generations", &[generations]) => {
            let start = after(pattern, 0);
            assert_eq!(*pattern.rule(), "HighLife".parse().unwrap());
            assert_eq!(after(pattern, generations), &moved(&start, [-2, -2, 0]) | &moved(&start, [2, 2, 0]));
        }
        _ => panic!("no check for a claim of the form `{claim}`"),
    }
}

#[test]
fn every_pattern_matches_its_comment() {
    assert!(life_patterns::all().count() >= 50);
    let is_wrong = |(name, pattern): &(&str, Pattern)| {
        pattern.name() != Some(*name) || std::panic::catch_unwind(|| assert_claim(pattern)).is_err()
    };
    let wrong: Vec<_> = built_in().filter(is_wrong).map(|(name, _)| name).collect();
    assert!(wrong.is_empty(), "false claims: {wrong:?}");
}

#[test]
fn the_classifier_knows_every_object_in_every_phase() {
    let mut classifier = Classifier::default();
    for (name, pattern) in built_in() {
        let Some((period, offset)) = period_and_displacement(&pattern) else { continue };
        let mut universe = UniverseBuilder::default().start(pattern).unwrap();
        let mut censuses = HashSet::new();
        for _ in 0..period {
            let ending = classifier.classify(&universe.pattern().unwrap());
            assert_eq!((ending.generation, ending.period), (0, Some(period as u64)), "{name}");
            let displacement = (ending.end == EndingKind::Spaceship).then_some(Point::from(offset));
            assert_eq!(ending.displacement, displacement, "{name}");
            censuses.insert(ending.objects);
            universe.step(1).unwrap();
        }
        assert_eq!(censuses.len(), 1, "{name}");
    }
}

#[test]
fn every_object_of_life_has_its_name_in_a_census() {
    let mut classifier = Classifier::default();
    let mut checked = 0;
    for (name, pattern) in built_in() {
        if *pattern.rule() != Rule::default() || period_and_displacement(&pattern).is_none() {
            continue;
        }
        let ending = classifier.classify(&pattern);
        let apgcode = ending.apgcode.unwrap();
        // A census counts a traffic light as four blinkers, so its own code never occurs there.
        if ending.objects.iter().any(|(object, _)| *object == apgcode) {
            assert!(apgcode.common_name().is_some(), "{name}");
            assert_eq!(apgcode_named(name), Some(apgcode.as_str()), "{name}");
            checked += 1;
        }
    }
    assert!(checked >= 50, "{checked}");
}

#[test]
fn the_search_in_a_comment_finds_that_pattern() {
    let mut checked = 0;
    for (name, pattern) in built_in() {
        let Some(command) = pattern.comments().find_map(|line| line.strip_prefix("Found by: ")) else {
            continue;
        };
        let found: Pattern = crate::shell::printed_by(command).parse().unwrap();
        assert_eq!(found.cells().unwrap(), pattern.cells().unwrap(), "{name}");
        checked += 1;
    }
    assert!(checked >= 4, "{checked}");
}

#[test]
fn every_tiling_has_a_dozen_patterns() {
    let tilings: Vec<_> = built_in().map(|(_, pattern)| pattern.rule().tiling()).collect();
    for tiling in [Tiling::Hexagonal, Tiling::Triangular, Tiling::Pentagonal, Tiling::Cubic] {
        assert!(tilings.iter().filter(|&&other| other == tiling).count() >= 12, "{tiling:?}");
    }
}
