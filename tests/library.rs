//! Proves what each file in `patterns/` says of itself: its comment up to the colon.

use std::collections::HashSet;

use life_core::{Classifier, EndingKind, Pattern, Point, UniverseBuilder};

/// The place and the state of each cell.
type Shape = HashSet<([i64; 3], u8)>;

fn after(pattern: &Pattern, generations: i64) -> Shape {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.step(generations as u64).unwrap();
    universe
        .pattern()
        .unwrap()
        .cells()
        .unwrap()
        .states()
        .map(|(point, state)| (point.into(), state))
        .collect()
}

fn moved(shape: &Shape, dx: i64, dy: i64) -> Shape {
    shape.iter().map(|&([x, y, z], state)| ([x + dx, y + dy, z], state)).collect()
}

/// How far `to` is from `from`, if it is the same shape.
fn displacement(from: &Shape, to: &Shape) -> Option<(i64, i64)> {
    let ((a, _), (b, _)) = (from.iter().min()?, to.iter().min()?);
    Some((b[0] - a[0], b[1] - a[1])).filter(|&(dx, dy)| moved(from, dx, dy) == *to)
}

/// The least period after which it goes on repeating, and the displacement in that.
fn recurrence(pattern: &Pattern) -> Option<(i64, (i64, i64))> {
    let start = after(pattern, 0);
    let moves = |generations| displacement(&start, &after(pattern, generations));
    // Margolus blocks are back in place only after an even number.
    let beat = 1 + i64::from(pattern.rule().family() == "Margolus");
    // What has grown large is not coming back, and is slow to run.
    (1..400)
        .filter(|period| period % beat == 0)
        .take_while(|&period: &i64| period.count_ones() > 1 || after(pattern, period).len() < 1000)
        .find_map(|period: i64| {
            Some((period, moves(period).filter(|&(dx, dy)| moves(2 * period) == Some((2 * dx, 2 * dy)))?))
        })
}

/// Whether every cell at this generation belongs to a still life, a blinker or a glider or the like.
fn is_ash(pattern: &Pattern, generation: i64) -> bool {
    let (mut now, mut later) = (after(pattern, generation), after(pattern, generation + 120));
    // In 120 generations ash is back in place, and a glider has gone 30 cells along a diagonal.
    for (dx, dy) in [(0, 0), (30, 30), (30, -30), (-30, 30), (-30, -30)] {
        let arrived: Shape = moved(&now, dx, dy).intersection(&later).copied().collect();
        now = &now - &moved(&arrived, -dx, -dy);
        later = &later - &arrived;
    }
    now.is_empty() && later.is_empty()
}

/// A gun or a puffer is there again after each period, with a fixed number of cells more.
fn assert_grows(pattern: &Pattern, period: i64, (dx, dy): (i64, i64), gain: i64) {
    let start = after(pattern, 0);
    let population = |periods: i64| after(pattern, periods * period).len() as i64;
    for periods in 10..14 {
        assert!(after(pattern, periods * period).is_superset(&moved(&start, periods * dx, periods * dy)));
        assert_eq!(population(periods + 1) - population(periods), gain);
    }
}

fn prove(pattern: &Pattern) {
    let (claim, _) = pattern.comments().next().unwrap().split_once(':').unwrap();
    let numbers: Vec<i64> = claim.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    let words: String = claim.chars().filter(|c| !c.is_ascii_digit() && *c != '-').collect();
    match (words.as_str(), &numbers[..]) {
        ("Still life of  cells", &[cells]) => {
            assert_eq!(recurrence(pattern), Some((1, (0, 0))));
            assert_eq!(after(pattern, 0).len() as i64, cells);
        }
        ("Oscillator of period ", &[period]) => assert_eq!(recurrence(pattern), Some((period, (0, 0)))),
        ("Seed that has  cells at generation ", &[cells, generation]) => {
            assert_eq!(after(pattern, generation).len() as i64, cells)
        }
        ("Spaceship of period , moving ,", &[period, dx, dy])
        | ("Spaceship of period , moving ,,", &[period, dx, dy, 0]) => {
            assert_eq!(recurrence(pattern), Some((period, (dx, dy))));
        }
        ("Methuselah that settles at generation  with  cells", &[generation, cells]) => {
            assert!(is_ash(pattern, generation) && !is_ash(pattern, generation - 1));
            assert_eq!(after(pattern, generation).len() as i64, cells);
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
            assert_eq!(after(pattern, generations), &moved(&start, -2, -2) | &moved(&start, 2, 2));
        }
        _ => panic!("no proof for a claim of the form `{claim}`"),
    }
}

#[test]
fn every_pattern_is_what_it_says() {
    assert!(life_patterns::all().count() >= 50);
    let is_false = |&(name, rle): &(&str, &str)| {
        let pattern: Pattern = rle.parse().unwrap();
        pattern.name() != Some(name) || std::panic::catch_unwind(|| prove(&pattern)).is_err()
    };
    let wrong: Vec<_> = life_patterns::all().filter(is_false).map(|(name, _)| name).collect();
    assert!(wrong.is_empty(), "false claims: {wrong:?}");
}

#[test]
fn the_classifier_knows_every_object_in_every_phase() {
    let mut classifier = Classifier::default();
    for (name, rle) in life_patterns::all() {
        let pattern: Pattern = rle.parse().unwrap();
        let Some((period, (dx, dy))) = recurrence(&pattern) else { continue };
        let mut universe = UniverseBuilder::default().start(pattern).unwrap();
        let mut codes = HashSet::new();
        for _ in 0..period {
            let ending = classifier.classify(&universe.pattern().unwrap());
            assert_eq!((ending.generation, ending.period), (0, Some(period as u64)), "{name}");
            assert_eq!(
                ending.displacement,
                (ending.end == EndingKind::Spaceship).then_some(Point::new(dx, dy)),
                "{name}"
            );
            codes.insert(ending.objects);
            universe.step(1).unwrap();
        }
        assert_eq!(codes.len(), 1, "{name}");
    }
}
