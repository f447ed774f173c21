//! What the tests of engines share: random rules and patterns, and the reference engine's answers.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Engine;
use super::reference::Reference;
use crate::rule::{Totalistic, Transition};
use crate::{Cells, Grid, Point, Rule, Series, Size, Soups};

pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels
        .extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

pub(crate) fn rules() -> impl Strategy<Value = Totalistic> {
    let any =
        (0_u16..256, 0_u16..512).prop_map(|(birth, survival)| Totalistic { birth: birth << 1, survival });
    // Most random rules boil for ever. Without B1 and B2 they settle, which tests sleep.
    let calm = any.clone().prop_map(|rule| Totalistic { birth: rule.birth & !0b110, ..rule });
    prop_oneof![Just(Totalistic::CONWAY), any, calm]
}

pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64, corner: Point) -> Cells {
    let series =
        Series::random(Size::new(width, height).unwrap(), Default::default(), density, seed).unwrap();
    let soups = Soups::new(Rule::default(), series).unwrap();
    soups.soup(0).unwrap().cells.moved(Point::default(), corner).unwrap()
}

pub(crate) fn reference(rule: Totalistic, grid: Grid, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    history(&mut Reference::new(Transition::Totalistic(rule), grid, cells).unwrap(), steps)
}

pub(in crate::engine) fn history(engine: &mut impl Engine, steps: &[u64]) -> Vec<Cells> {
    steps.iter().map(|&step| engine.step(step).and_then(|()| engine.cells()).unwrap()).collect()
}

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Default::default() }
}

/// Ships of both speeds and in every direction, and things for them to hit.
pub(crate) fn traffic(spacing: i64) -> impl Strategy<Value = Cells> {
    const SHAPES: [&str; 6] = ["bo$2bo$3o!", "bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "2o$2o!", "3o!", "b2o$2o$bo!"];
    // Places on a coarse lattice put many of them on a collision course.
    let place = move || (-2_i64..=2, -4_i64..=4).prop_map(move |(far, near)| spacing * far + near);
    prop::collection::vec((0..SHAPES.len(), 0_i64..8, place(), place()), 2..14).prop_map(|things| {
        let mut points = Vec::new();
        for (shape, turn, left, top) in things {
            points.extend(SHAPES[shape].parse::<crate::Pattern>().unwrap().cells().points().map(
                |Point { x, y }| {
                    let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
                    Point::new(left + x * (1 - (turn & 1) * 2), top + y * (1 - (turn & 2)))
                },
            ));
        }
        Cells::from_points(points).unwrap()
    })
}
