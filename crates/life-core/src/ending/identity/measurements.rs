//! The statistics of one period of a still life, oscillator or spaceship, as LifeWiki defines them.

use rustc_hash::FxHashMap;

use super::symmetry;
use crate::cells::{Cells, occupied};
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::rule::transition::{MooreTable, Transition};

/// The statistics of one period of a pattern that repeats.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurements {
    /// The *mod*: the fewest generations after which the pattern is back, possibly rotated or reflected.
    pub modulus: u64,
    /// The mean number of cells that change state in a generation.
    pub heat: f64,
    /// The least population of any phase.
    pub min_population: u64,
    /// The greatest population of any phase.
    pub max_population: u64,
    /// The width of the box around all the phases together. For a spaceship, the greatest width of one phase.
    pub box_width: u64,
    /// The height, measured like [`box_width`](Self::box_width).
    pub box_height: u64,
    /// Which cells change. `None` for a spaceship.
    pub rotor: Option<Rotor>,
    /// The symmetry of the first phase, by apgsearch's name. Only squares and hexagons have such names.
    pub symmetry: Option<&'static str>,
    /// The rules with the fewest and the most births and survivals under which the pattern runs the same. Only
    /// rules that look at a 3x3 block, and are the same in every generation, have such a range.
    pub rule_range: Option<[Rule; 2]>,
}

/// The changing and unchanging cells of a pattern that repeats in place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rotor {
    /// The number of cells that change at some time.
    pub rotor: u64,
    /// The number of live cells that never change.
    pub stator: u64,
    /// The rotor's share of rotor and stator together.
    pub volatility: f64,
    /// The share of the cells that change with the full period, and not with a divisor of it.
    pub strict_volatility: f64,
    /// The heat, divided by the number of cells in rotor and stator together.
    pub temperature: f64,
}

/// A set of cells, as a 64-cell word for each layer, row and first column.
#[derive(Default)]
struct CellSet(FxHashMap<(i32, i64, i64), u64>);

impl CellSet {
    /// Adds the cells whose states differ between `a` and `b`.
    fn add_differences(&mut self, a: &Cells, b: &Cells) {
        let mut planes = FxHashMap::<_, u64>::default();
        for word in a.words().iter().chain(b.words()) {
            *planes.entry((word.z, word.y, word.x, word.plane)).or_default() ^= word.bits;
        }
        for ((z, y, x, _), bits) in planes {
            *self.0.entry((z, y, x)).or_default() |= bits;
        }
    }

    /// The cells that differ, at some time, from what they are `lag` generations later.
    fn changing_over(lag: usize, phases: &[Cells]) -> Self {
        let mut set = Self::default();
        for (index, phase) in phases.iter().enumerate() {
            set.add_differences(phase, &phases[(index + lag) % phases.len()]);
        }
        set
    }

    fn word(&self, key: &(i32, i64, i64)) -> u64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    fn len(&self) -> u64 {
        self.0.values().map(|bits| u64::from(bits.count_ones())).sum()
    }
}

impl Measurements {
    /// `cycle` holds the phases of one period, followed by the repeat of the first.
    pub(super) fn measure(rule: &Rule, cycle: &[Cells]) -> Self {
        let phases = &cycle[..cycle.len() - 1];
        let is_moving = cycle[0] != cycle[phases.len()];
        let mut changes = 0;
        for pair in cycle.windows(2) {
            let mut changed = CellSet::default();
            changed.add_differences(&pair[0], &pair[1]);
            changes += changed.len();
        }
        let heat = changes as f64 / phases.len() as f64;

        let mut boxes: Vec<Rect> = phases.iter().filter_map(Cells::bounds).collect();
        if !is_moving {
            boxes = Vec::from_iter(boxes.into_iter().reduce(Rect::union));
        }
        let populations = phases.iter().map(Cells::population);
        Self {
            modulus: symmetry::modulus(rule, phases),
            heat,
            min_population: populations.clone().min().unwrap_or(0),
            max_population: populations.max().unwrap_or(0),
            box_width: boxes.iter().map(|rect| rect.size().width()).fold(0, u64::max),
            box_height: boxes.iter().map(|rect| rect.size().height()).fold(0, u64::max),
            rotor: (!is_moving).then(|| Rotor::measure(phases, heat)),
            symmetry: symmetry::name(rule.tiling(), &phases[0]),
            rule_range: rule_range(rule, phases),
        }
    }
}

impl Rotor {
    fn measure(phases: &[Cells], heat: f64) -> Self {
        let period = phases.len();
        let mut changing = CellSet::changing_over(1, phases);
        let rotor = changing.len();
        let unchanging = |stack| occupied(stack) & !changing.word(&(stack[0].z, stack[0].y, stack[0].x));
        let stator: u64 = phases[0].stacks().map(|stack| u64::from(unchanging(stack).count_ones())).sum();

        // A cell has the full period unless it repeats after the period divided by some prime.
        for prime in prime_factors(period) {
            let not_repeating = CellSet::changing_over(period / prime, phases);
            changing.0.iter_mut().for_each(|(key, bits)| *bits &= not_repeating.word(key));
        }
        let cells = (rotor + stator).max(1) as f64;
        Self {
            rotor,
            stator,
            volatility: rotor as f64 / cells,
            strict_volatility: changing.len() as f64 / cells,
            temperature: heat / cells,
        }
    }
}

/// The distinct primes that divide `number`.
fn prime_factors(number: usize) -> Vec<usize> {
    let mut primes = Vec::new();
    let mut rest = number;
    for candidate in 2..=number {
        if rest.is_multiple_of(candidate) {
            primes.push(candidate);
        }
        while rest.is_multiple_of(candidate) {
            rest /= candidate;
        }
    }
    primes
}

fn rule_range(rule: &Rule, phases: &[Cells]) -> Option<[Rule; 2]> {
    let Transition::MooreTable(_) = rule.schedule().single()? else { return None };
    let grid = rule.grid();
    let locate = |point| grid.locate(grid.twist().map_or(point, |twist| twist.locate(point)));
    let around = |centre: Point| (0..9).map(move |bit| centre.plus(MooreTable::offset(bit).into()));
    let mut is_used = [false; 512];
    for phase in phases {
        let mut centres: Vec<_> = phase.points().flat_map(around).filter_map(locate).collect();
        centres.sort_unstable_by_key(|point| (point.y, point.x));
        centres.dedup();
        // A dying cell only ages, whatever its neighbours are.
        for centre in centres.into_iter().filter(|&centre| phase.state_at(centre) <= 1) {
            let is_live = |point| locate(point).is_some_and(|point| phase.state_at(point) == 1);
            let index: usize =
                around(centre).enumerate().map(|(bit, point)| usize::from(is_live(point)) << bit).sum();
            is_used[index] = true;
        }
    }
    rule.range_preserving(|index| is_used[index])
}
