//! What the tests of engines share: random rules and patterns, and the reference engine's answers.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Engine;
use super::kernel::binary_rule::BinaryRule;
use super::reference::Reference;
pub(crate) use super::simd::levels;
use crate::rule::transition::{MooreTable, Totalistic};
use crate::{Cells, Grid, Point, Rule, Size, SoupGenerator, SoupSpec, Tiling};

pub(crate) fn life_like(birth: u16, survival: u16) -> MooreTable {
    MooreTable::new(2, |index| Totalistic { birth, survival }.lives(index, MooreTable::MOORE))
}

pub(crate) fn conway() -> MooreTable {
    life_like(0b1000, 0b1100)
}

/// Random two-state rules, of the kinds that between them use every circuit and the table. None has B0.
pub(crate) fn rules() -> impl Strategy<Value = MooreTable> {
    let counts =
        || (0_u16..256, 0_u16..512).prop_map(|(birth, survival)| Totalistic { birth: birth << 1, survival });
    let masks = prop::sample::select(&[
        MooreTable::MOORE,
        MooreTable::MOORE,
        MooreTable::HEXAGONAL,
        MooreTable::VON_NEUMANN,
    ]);
    let any =
        (counts(), masks).prop_map(|(counts, mask)| MooreTable::new(2, |index| counts.lives(index, mask)));
    // Most random rules stay chaotic. Without B1 and B2 they settle, which exercises sleeping tiles.
    let calm = counts().prop_map(|rule| life_like(rule.birth & !0b110, rule.survival));
    let patched = prop::collection::vec(1_usize..512, 1..40).prop_map(|flipped| {
        let life = conway();
        MooreTable::new(2, |index| life.lives(index) != flipped.contains(&index))
    });
    prop_oneof![Just(conway()), any, calm, patched, isotropic_rules(), arbitrary_rules()]
}

/// Tables with no structure at all.
fn arbitrary_rules() -> impl Strategy<Value = MooreTable> {
    prop::collection::vec(any::<bool>(), 512)
        .prop_map(|lives| MooreTable::new(2, |index| index != 0 && lives[index]))
}

/// Life with a few neighbourhoods inverted, in all their orientations.
fn isotropic_rules() -> impl Strategy<Value = MooreTable> {
    const MIRROR: [usize; 9] = [64, 128, 256, 8, 16, 32, 1, 2, 4];
    const TRANSPOSE: [usize; 9] = [256, 32, 4, 128, 16, 2, 64, 8, 1];
    prop::collection::vec(1_usize..512, 1..12).prop_map(|flipped| {
        let life = conway();
        MooreTable::new(2, |index| {
            // Alternating two reflections visits all eight orientations.
            let mut orientation = index;
            let is_flipped = [MIRROR, TRANSPOSE].iter().cycle().take(8).any(|reflection| {
                orientation = MooreTable::gather_bits(orientation, reflection);
                flipped.contains(&orientation)
            });
            life.lives(index) != is_flipped
        })
    })
}

/// The rules of [`rules`], a third of them with B0 added. Most of those run as two alternating transitions.
pub(crate) fn rules_with_b0() -> impl Strategy<Value = MooreTable> {
    // This rule treats both backgrounds alike, so its patterns often settle.
    let flashing = |rule: MooreTable| {
        MooreTable::new(
            2,
            |index| if index.count_ones() <= 4 { !rule.lives(index) } else { rule.lives(511 - index) },
        )
    };
    let with_b0 = |rule: MooreTable| MooreTable::new(2, |index| index == 0 || rule.lives(index));
    prop_oneof![4 => rules(), 1 => rules().prop_map(with_b0), 1 => rules().prop_map(flashing)]
}

/// The rule in the form that is chosen for the SIMD `level`.
pub(crate) fn binary_rule(rule: MooreTable, level: Level) -> BinaryRule {
    BinaryRule::new(&rule.emulate_b0(), level).unwrap()
}

/// The rule with this transition table, made by parsing its MAP rulestring.
pub(crate) fn as_rule(block: MooreTable, grid: Grid) -> Rule {
    const BASE_64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = |digit: usize| {
        BASE_64[(6 * digit..6 * digit + 6)
            .fold(0, |value, index| 2 * value + usize::from(index < 512 && block.lives(index)))]
            as char
    };
    format!("MAP{}", (0..86).map(digit).collect::<String>()).parse::<Rule>().unwrap().with_grid(grid).unwrap()
}

/// Random cells in all of a rule's states. They fill a bounded axis, and a fixed part of an unbounded one.
pub(crate) fn soup_for(rule: &Rule, density: f64, seed: u64) -> Cells {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
    let open = match rule.tiling() {
        Tiling::Cubic => [-9..5, -3..24, -2..4],
        Tiling::Line => [-70..70, 0..1, 0..1],
        _ if rule.schedule().range() > 7 => [-9..12, -7..6, 0..1],
        _ => [-9..66, -20..13, 0..1],
    };
    let [columns, rows, layers] = rule.grid().bounds_3d_or(&open);
    let mut cells = Vec::new();
    for (y, z) in layers.flat_map(|z| rows.clone().map(move |y| (y, z))) {
        for x in columns.clone() {
            let most = if random.random_bool(0.02) {
                rule.state_limit()
            } else if random.random_bool(0.5) {
                rule.states()
            } else {
                2
            };
            if random.random_bool(density) {
                cells.push((Point::new_3d(x, y, z), random.random_range(1..most) as u8));
            }
        }
    }
    Cells::from_states(cells).unwrap()
}

pub(crate) fn soup(width: u64, height: u64, density: f64, seed: u64, corner: Point) -> Cells {
    let series =
        SoupSpec::random(Size::new(width, height).unwrap(), Default::default(), density, seed).unwrap();
    let soups = SoupGenerator::new(Rule::default(), series).unwrap();
    soups.soup(0).unwrap().cells().unwrap().clone().moved(Point::default(), corner).unwrap()
}

/// The cells after each of `steps` in turn, according to the reference engine.
pub(crate) fn reference(rule: MooreTable, grid: Grid, cells: &Cells, steps: &[u64]) -> Vec<Cells> {
    history(&mut Reference::new(&as_rule(rule, grid), 0, cells).unwrap(), steps)
}

pub(crate) fn history(engine: &mut dyn Engine, steps: &[u64]) -> Vec<Cells> {
    steps.iter().map(|&step| engine.step(step).and_then(|()| engine.cells()).unwrap()).collect()
}

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Default::default() }
}

/// Gliders and lightweight spaceships in every direction, and objects for them to hit.
pub(crate) fn traffic(spacing: i64) -> impl Strategy<Value = Cells> {
    const SHAPES: [&str; 6] = ["bo$2bo$3o!", "bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "2o$2o!", "3o!", "b2o$2o$bo!"];
    // Places on a coarse lattice put many of them on a collision course.
    let place = move || (-2_i64..=2, -4_i64..=4).prop_map(move |(far, near)| spacing * far + near);
    prop::collection::vec((0..SHAPES.len(), 0_i64..8, place(), place()), 2..14).prop_map(|things| {
        let mut points = Vec::new();
        for (shape, turn, left, top) in things {
            points.extend(SHAPES[shape].parse::<crate::Pattern>().unwrap().cells().unwrap().points().map(
                |Point { x, y, .. }| {
                    let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
                    Point::new(left + x * (1 - (turn & 1) * 2), top + y * (1 - (turn & 2)))
                },
            ));
        }
        Cells::from_points(points).unwrap()
    })
}
