//! A pattern taken apart into objects that repeat on their own.
//!
//! Objects that move alike are known never to come near one another. For those that do not, straight
//! lines say when they are near. At any other time the whole does just what its objects do alone.

use std::ops::RangeInclusive;

use super::apgcode::Apgcode;
use super::groups::{Groups, NEAR};
use super::object::{Catalogue, Placed};
use super::verdict::{End, Ending};
use crate::cells::{Builder, Cells, Run};
use crate::engine::Engine;
use crate::geometry::Point;
use crate::limits::LimitError;

/// The most cells, over all generations, that are followed to see which belong together.
const MAX_FOLLOWED: u64 = 1 << 20;

/// A pattern of several objects has a code if some phase fits in a square of this side.
const CODED_SIDE: u64 = 40;

/// The longest period for which a code of the whole is looked for.
const CODED_PERIOD: u64 = 100_000;

/// Generation 0 is when the pattern was taken apart; earlier ones are negative.
pub(super) struct Ash {
    objects: Vec<Placed>,
}

impl Ash {
    /// What `engine` holds, if it is objects with periods up to `longest`.
    pub(super) fn of(
        engine: &dyn Engine,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        let (cells, mut groups) = (engine.cells()?, Groups::default());
        groups.push(&cells, NEAR);
        if let Some(ash) = Self::of_groups(&mut groups, 0, longest, catalogue)? {
            return Ok(Some(ash));
        }

        // Some objects are in pieces at times, and a dying spark never rejoins the ship that made it.
        // So run on, and group the cells by where they came from.
        let (mut future, mut followed, mut ahead) = (engine.fork(), 0, 0);
        groups.clear();
        groups.push(&cells, NEAR);
        while ahead < longest && followed <= MAX_FOLLOWED {
            future.step(1)?;
            groups.push(&future.cells()?, NEAR);
            (followed, ahead) = (followed + future.population(), ahead + 1);
        }
        let Some(mut ash) = Self::of_groups(&mut groups, ahead as usize, longest, catalogue)? else {
            return Ok(None);
        };
        for placed in &mut ash.objects {
            let mut runs: Vec<_> = cells_at(std::slice::from_ref(placed), -(ahead as i64))?.runs().collect();
            let Some(earlier) = catalogue.identify(&mut runs, placed.object.period())? else {
                return Ok(None);
            };
            *placed = earlier;
        }
        Ok((ash.cells_at(0)? == cells).then_some(ash))
    }

    /// The ash that one generation of `groups` is, if each group repeats.
    fn of_groups(
        groups: &mut Groups,
        generation: usize,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        // A counting sort brings each group's runs together, still in reading order.
        let mut ends = vec![0; groups.label()];
        groups.labelled(generation).for_each(|(label, _)| ends[label] += 1);
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut runs: Vec<_> = groups.labelled(generation).map(|(_, run)| run).collect();
        for (label, run) in groups.labelled(generation) {
            runs[ends[label]] = run;
            ends[label] += 1;
        }

        let (mut objects, mut start) = (Vec::with_capacity(ends.len()), 0);
        // A group that has died out has no runs.
        ends.dedup();
        for end in ends.into_iter().filter(|&end| end > 0) {
            let Some(object) = catalogue.identify(&mut runs[start..end], longest)? else { return Ok(None) };
            objects.push(object);
            start = end;
        }
        let mut ash = Self { objects };
        Ok(ash.merge_neighbours(longest, catalogue)?.then_some(ash))
    }

    /// Makes one object of any that move alike and come near. False if together they do not repeat.
    fn merge_neighbours(&mut self, longest: u64, catalogue: &mut Catalogue) -> Result<bool, LimitError> {
        // Still lifes were apart when they were found, so only the others need to look around.
        let mut index = 0;
        while let Some(this) = self.objects.get(index) {
            let is_neighbour = |other: &usize| *other != index && are_neighbours(this, &self.objects[*other]);
            let is_still = this.object.period() == 1 && this.object.displacement == Point::default();
            let Some(other) = (!is_still).then(|| (0..self.objects.len()).find(is_neighbour)).flatten()
            else {
                index += 1;
                continue;
            };
            let pair = [index.max(other), index.min(other)].map(|index| self.objects.remove(index));
            let mut runs: Vec<Run> = cells_at(&pair, 0)?.runs().collect();
            let longest = lcm(pair[0].object.period(), pair[1].object.period()).unwrap_or(0).max(longest);
            let Some(merged) = catalogue.identify(&mut runs, longest)? else { return Ok(false) };
            self.objects.push(merged);
            index -= usize::from(other < index);
        }
        Ok(true)
    }

    /// The spans of generations in which objects that move differently may affect one another.
    pub(super) fn encounters(&self) -> Vec<RangeInclusive<i64>> {
        let mut spans = Vec::new();
        for (index, ship) in
            self.objects.iter().enumerate().filter(|(_, ship)| ship.object.velocity != [0.0; 2])
        {
            let is_done = |other: usize| other < index && self.objects[other].object.velocity != [0.0; 2];
            for (number, other) in self.objects.iter().enumerate() {
                if other.object.velocity != ship.object.velocity && !is_done(number) {
                    spans.extend(encounter(ship, other));
                }
            }
        }
        spans
    }

    pub(super) fn cells_at(&self, generation: i64) -> Result<Cells, LimitError> {
        cells_at(&self.objects, generation)
    }

    /// A function from a generation to the population then.
    pub(super) fn populations(&self) -> impl Fn(i64) -> u64 {
        let all = self.objects.iter().map(|placed| &placed.object.populations[..]);
        let is_steady =
            |populations: &&[u64]| populations.iter().all(|&population| population == populations[0]);
        let steady: u64 = all.clone().filter(is_steady).map(|populations| populations[0]).sum();
        let others: Vec<_> = all.filter(|populations| !is_steady(populations)).collect();
        move |generation| {
            steady
                + others
                    .iter()
                    .map(|each| each[generation.rem_euclid(each.len() as i64) as usize])
                    .sum::<u64>()
        }
    }

    /// The ending of a run that has been this ash since `generation`, when it had `population`.
    pub(super) fn ending(&self, generation: u64, population: u64) -> Result<Ending, LimitError> {
        let Some(first) = self.objects.first().map(|placed| &placed.object) else {
            return Ok(Ending::repeat(generation, 0, 1));
        };
        // Many oscillators together can have a period past 64 bits.
        let period = self.objects.iter().try_fold(1, |period, placed| lcm(period, placed.object.period()));
        let mut ending = Ending {
            period,
            objects: self.census(),
            ..Ending::repeat(generation, population, period.unwrap_or(0))
        };
        if self.objects.iter().any(|placed| placed.object.velocity != first.velocity) {
            return Ok(Ending { end: End::Mixed, ..ending });
        }
        let moves = first.displacement != Point::default();
        if moves {
            let scaled = |cells: i64| i64::try_from(period? / first.period()).ok()?.checked_mul(cells);
            ending.end = End::Spaceship;
            ending.displacement =
                scaled(first.displacement.x).zip(scaled(first.displacement.y)).map(|(x, y)| Point::new(x, y));
        }
        ending.apgcode = match (&ending.objects[..], period) {
            ([(only, 1)], _) => Some(only.clone()),
            (_, Some(period @ ..=CODED_PERIOD)) => self.code_if_small(period, moves)?,
            _ => None,
        };
        Ok(ending)
    }

    fn code_if_small(&self, period: u64, moves: bool) -> Result<Option<Apgcode>, LimitError> {
        let fits = |generation: i64| {
            let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
            for (phase, origin) in self.objects.iter().map(|placed| placed.at(generation)) {
                let (first, last) =
                    phase.bounds().map(|bounds| (bounds.corner(), bounds.last())).unwrap_or_default();
                least = [least[0].min(origin.x + first.x), least[1].min(origin.y + first.y)];
                most = [most[0].max(origin.x + last.x), most[1].max(origin.y + last.y)];
            }
            (0..2).all(|axis| most[axis].abs_diff(least[axis]) < CODED_SIDE)
        };
        if self.objects.len() as u64 > CODED_SIDE * CODED_SIDE || !(0..period as i64).any(fits) {
            return Ok(None);
        }
        let phases: Vec<_> =
            (0..period as i64).map(|generation| self.cells_at(generation)).collect::<Result<_, _>>()?;
        Ok(Some(Apgcode::of(&phases, moves)))
    }

    fn census(&self) -> Vec<(Apgcode, u64)> {
        let mut codes = Vec::with_capacity(self.objects.len());
        codes.extend(self.objects.iter().flat_map(|placed| &placed.object.parts));
        codes.sort_unstable();
        let mut census: Vec<_> =
            codes.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), same.len() as u64)).collect();
        census.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        census
    }
}

fn cells_at(objects: &[Placed], generation: i64) -> Result<Cells, LimitError> {
    let mut cells = Builder::with_capacity(5 * objects.len());
    for (phase, origin) in objects.iter().map(|placed| placed.at(generation)) {
        phase.words().iter().for_each(|word| cells.put(origin.x + word.x, origin.y + word.y, word.bits));
    }
    cells.finish()
}

/// The span of generations in which the boxes of two objects are near.
fn encounter(a: &Placed, b: &Placed) -> Option<RangeInclusive<i64>> {
    let (mut from, mut until) = (f64::MIN, f64::MAX);
    for (axis, apart) in [b.origin.x - a.origin.x, b.origin.y - a.origin.y].into_iter().enumerate() {
        // Rounding errs on the side of being near.
        let (apart, near) = (apart as f64, NEAR as f64 + 1e-6 + apart.abs() as f64 * 1e-14);
        let ([a_least, a_most], [b_least, b_most]) = (a.object.envelope[axis], b.object.envelope[axis]);
        // They are near while `a` has gained between these two distances on `b`.
        let (first, last) = (apart + b_least - a_most - near, apart + b_most - a_least + near);
        match a.object.velocity[axis] - b.object.velocity[axis] {
            0.0 if first > 0.0 || last < 0.0 => return None,
            0.0 => {}
            speed => {
                (from, until) = (
                    from.max((first / speed).min(last / speed)),
                    until.min((first / speed).max(last / speed)),
                )
            }
        }
    }
    (from <= until).then_some((from as i64).saturating_sub(i64::from(from < 0.0))..=until as i64)
}

/// Whether two objects move alike and have cells that may be near in some generation.
fn are_neighbours(a: &Placed, b: &Placed) -> bool {
    let reach = a.object.radius + b.object.radius + NEAR as u64;
    let is_far = (a.origin.x.abs_diff(b.origin.x) > reach) | (a.origin.y.abs_diff(b.origin.y) > reach);
    if is_far || a.object.velocity != b.object.velocity || encounter(a, b).is_none() {
        return false;
    }
    // The boxes of an oscillator and its neighbour are often near when their cells never are.
    let generations = lcm(a.object.period(), b.object.period()).filter(|&period| period <= CODED_PERIOD);
    generations.is_none_or(|generations| {
        (0..generations as i64).any(|generation| are_near(a.at(generation), b.at(generation)))
    })
}

fn are_near((a, a_origin): (&Cells, Point), (b, b_origin): (&Cells, Point)) -> bool {
    let (dx, dy) = (b_origin.x - a_origin.x, b_origin.y - a_origin.y);
    a.runs().any(|a| {
        b.runs().any(|b| {
            let left = b.start.x + dx;
            (b.start.y + dy - a.start.y).abs() <= NEAR
                && left < a.start.x + a.length as i64 + NEAR
                && a.start.x < left + b.length as i64 + NEAR
        })
    })
}

fn lcm(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}
