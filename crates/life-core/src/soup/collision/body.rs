//! Objects that repeat, and where two of them first meet. Nothing here runs an engine after the phases are known.

use std::ops::Range;

use num_integer::Integer;

use crate::cells::Cells;
use crate::engine::UniverseBuilder;
use crate::geometry::{Cuboid, Point};
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The longest period that is looked for.
const MAX_PERIOD: usize = 4096;
/// The most cells in the bounding boxes of all the phases of a body.
const MAX_VOLUME: i64 = 1 << 24;

/// A still life, oscillator or spaceship.
#[derive(Debug)]
pub(super) struct Body {
    /// One period from an even generation. Under a rule that alternates, their number is even.
    phases: Vec<Phase>,
    /// The move in one period.
    pub(super) displacement: Point,
}

#[derive(Debug)]
struct Phase {
    cells: Cells,
    bounds: Cuboid,
    /// The state of each cell in `bounds`, in reading order.
    states: Vec<u8>,
}

impl Body {
    /// `None` unless `pattern` has cells and comes back as it is, within the limits.
    pub(super) fn new(pattern: &Pattern) -> Result<Option<Self>, LimitError> {
        let cycle = pattern.rule().schedule().period();
        let mut universe = UniverseBuilder::default().start(pattern.clone())?;
        universe.step(pattern.parity() % cycle)?;
        let mut phases: Vec<Phase> = Vec::new();
        let mut volume = 0_i64;
        while phases.len() <= MAX_PERIOD {
            let cells = universe.pattern()?.storage.into_cells()?;
            let first = phases.first().filter(|_| (phases.len() as u64).is_multiple_of(cycle));
            if let Some(displacement) = first.and_then(|first| cells.translation_from(&first.cells))
                && pattern.rule().lattice().allows(displacement)
            {
                return Ok(Some(Self { phases, displacement }));
            }
            let Some(bounds) = cells.cuboid() else { break };
            volume = volume.saturating_add(bounds.volume());
            if volume > MAX_VOLUME {
                break;
            }
            let mut states = vec![0; bounds.volume() as usize];
            cells.states().for_each(|(point, state)| states[index_in(bounds, point)] = state);
            phases.push(Phase { cells, bounds, states });
            universe.step(1)?;
        }
        Ok(None)
    }

    pub(super) fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub(super) fn phases(&self) -> impl Iterator<Item = &Cells> {
        self.phases.iter().map(|phase| &phase.cells)
    }

    /// The body with its first phase at generation `delay`, moved by `offset`.
    pub(super) fn placed(&self, delay: i64, offset: Point) -> Path<'_> {
        Path { body: self, delay, offset }
    }
}

fn index_in(bounds: Cuboid, point: Point) -> usize {
    let [width, height, _] = bounds.sides();
    let Point { x, y, z } = point.minus(bounds.start.into());
    ((z * height + y) * width + x) as usize
}

fn scaled(point: Point, factor: i64) -> Point {
    <[i64; 3]>::from(point).map(|own| own * factor).into()
}

/// A body on its way, as it would be at every generation, past and future, if it were alone.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    body: &'a Body,
    delay: i64,
    offset: Point,
}

/// A body at one generation.
#[derive(Clone, Copy)]
pub(super) struct Snapshot<'a> {
    phase: &'a Phase,
    /// How far it lies from the cells of its phase.
    pub(super) shift: Point,
}

impl<'a> Snapshot<'a> {
    /// The cells before the shift.
    pub(super) fn cells(self) -> &'a Cells {
        &self.phase.cells
    }

    pub(super) fn bounds(self) -> Cuboid {
        let Cuboid { start, end } = self.phase.bounds;
        Cuboid { start: self.shift.plus(start.into()).into(), end: self.shift.plus(end.into()).into() }
    }

    /// The moves of `other` after which its bounding box is within `reach` of this one's.
    pub(super) fn moves_within(self, other: Self, reach: [i64; 3]) -> Cuboid {
        let (own, other) = (self.bounds().widened(reach), other.bounds());
        [0, 1, 2].map(|axis| own.start[axis] - other.end[axis] + 1..own.end[axis] - other.start[axis]).into()
    }

    fn state_at(self, point: Point) -> u8 {
        let (point, bounds) = (point.minus(self.shift), self.phase.bounds);
        if bounds.contains(point.into()) { self.phase.states[index_in(bounds, point)] } else { 0 }
    }
}

/// Where two bodies first affect each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The last generation in which both are as they would be alone.
    pub(super) generation: i64,
    /// A cell that is different in the next.
    pub(super) cell: Point,
}

impl<'a> Path<'a> {
    pub(super) fn at(self, generation: i64) -> Snapshot<'a> {
        let (periods, phase) = (generation - self.delay).div_mod_floor(&self.body.period());
        let shift = self.offset.plus(scaled(self.body.displacement, periods));
        Snapshot { phase: &self.body.phases[phase as usize], shift }
    }

    /// Whether the two stay the same distance apart.
    pub(super) fn keeps_pace_with(self, other: Self) -> bool {
        scaled(self.body.displacement, other.body.period())
            == scaled(other.body.displacement, self.body.period())
    }

    /// The generations from the first to the last in which the bounding boxes are within `reach` of each other, if
    /// they ever are. For bodies that keep pace, the range starts at `i64::MIN`.
    pub(super) fn near(self, other: Self, reach: [i64; 3]) -> Option<Range<i64>> {
        let period = self.body.period().lcm(&other.body.period());
        let [own, others] =
            [self, other].map(|path| scaled(path.body.displacement, period / path.body.period()));
        let drift: [i64; 3] = others.minus(own).into();
        // In each phase of the common period, the boxes are near after those numbers of periods that suit every axis.
        let in_phase = |phase: i64| {
            let moves = self.at(phase).moves_within(other.at(phase), reach);
            let (mut first, mut last) = (i64::MIN, i64::MAX);
            for (range, drift) in moves.ranges().into_iter().zip(drift) {
                let (low, high) = match drift {
                    0 if range.contains(&0) => continue,
                    0 => return None,
                    1.. => (range.start, range.end - 1),
                    _ => (1 - range.end, -range.start),
                };
                first = first.max(-(-low).div_euclid(drift.abs()));
                last = last.min(high.div_euclid(drift.abs()));
            }
            match first {
                i64::MIN => Some(i64::MIN..i64::MAX),
                _ => (first <= last).then(|| phase + first * period..phase + last * period + 1),
            }
        };
        (0..period).filter_map(in_phase).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    /// The first of `generations` after which the two together are not just each of them.
    pub(super) fn contact(self, other: Self, mut generations: Range<i64>, rule: &Rule) -> Option<Contact> {
        let radii = rule.schedule().radii();
        generations.find_map(|generation| {
            let [own, others] = [self, other].map(|path| path.at(generation));
            let [own_next, others_next] = [self, other].map(|path| path.at(generation + 1));
            let transition = rule.schedule().at(generation.rem_euclid(2) as u64);
            let is_affected = |&cell: &Point| {
                let together = transition.next(cell, |offset| {
                    let neighbour = cell.plus(offset.into());
                    own.state_at(neighbour) | others.state_at(neighbour)
                });
                match [own_next, others_next].map(|next| next.state_at(cell)) {
                    [0, alone] | [alone, 0] => together != alone,
                    _ => true,
                }
            };
            let sees_both = own.bounds().widened(radii).intersection(others.bounds().widened(radii));
            let cell = sees_both.positions().map(Point::from).find(is_affected)?;
            Some(Contact { generation, cell })
        })
    }
}
