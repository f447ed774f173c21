//! Proves the growth of guns, rakes and puffers.
//!
//! 1. **Find the sources.** Each active piece must reappear, in place or moved, after a common period. The pieces
//!    that move alike form one source. If that fails, the source takes in the ash around it that reappears in the
//!    same way: catalysts, gliders on their way between its parts, and debris that it has yet to destroy.
//! 2. **Separate the output.** A source is run alone for one period. What is there besides the source itself must
//!    be periodic objects.
//! 3. **Find the horizon.** Sources, streams of output and ash make a [`Model`] of all later generations, which is
//!    right as long as they do not disturb one another. Any two of them must either stop coming near each other, or
//!    keep meeting in the same few ways. The horizon is a time after which only those repeating encounters occur.
//! 4. **Check the model.** The real pattern must match the model for one common period from the horizon. Every later
//!    neighbourhood is a copy of one seen then, so the model holds for ever.

use std::sync::Arc;

use super::path::{Maximum, Path, Variable, Velocity, maximum};
use super::{Clues, MAX_ASH_PERIOD, Proof, divisors};
use crate::cells::{Builder, Cells};
use crate::ending::ash::object::{Object, ObjectCache, PlacedObject, cells_at, checked_lcm, common_period};
use crate::ending::ash::{Ash, Snapshot, census_of};
use crate::ending::context::RuleContext;
use crate::ending::verdict::{Growth, ObjectKind};
use crate::geometry::{Cuboid, Point};
use crate::limits::LimitError;

/// The source's period is looked for among this many multiples of the population's, and their divisors.
const MAX_PERIOD_MULTIPLE: u64 = 12;

/// The most sources with different velocities. A soup with eightfold symmetry can have this many switch engines.
const MAX_SOURCES: usize = 8;

/// The most cells that may be stored or compared for one period, summed over its generations. It is
/// less under a slow rule.
const MAX_CELLS_PER_PERIOD: u64 = 1 << 24;

/// The limit is this many times as high once the active pieces have reappeared.
const LIKELY_PERIOD_ALLOWANCE: u64 = 8;

/// A source first takes in the ash within this many times the rule's range of its activity.
const NEAR_MARGIN: i64 = 8;

/// Active cells that reappear together, and how far they have moved by then.
#[derive(Clone)]
struct Candidate {
    cells: Cells,
    displacement: Point,
}

/// A gun, rake or puffer.
struct Source {
    /// Its phases. The last ones include the output on its way out, which is gone again in phase 0.
    body: PlacedObject,
    /// What it has emitted after one period, as placed at that time.
    output: Ash,
}

impl Source {
    fn velocity(&self) -> Velocity {
        Velocity { displacement: self.body.object.displacement, period: self.body.object.period() }
    }
}

/// A prediction of every generation from the snapshot on.
struct Model<'a> {
    period: u64,
    sources: Vec<Source>,
    ash: &'a Ash,
}

pub(super) fn prove(
    snapshot: &Snapshot,
    clues: Clues,
    object_cache: &mut ObjectCache,
) -> Result<Option<Proof>, LimitError> {
    let mut future = snapshot.engine.fork();
    for factor in 1..=MAX_PERIOD_MULTIPLE {
        let multiple = factor * clues.population_period;
        // The first multiple is always affordable, since the run so far is several times as long.
        if factor > 1 && multiple * future.population() > MAX_CELLS_PER_PERIOD / object_cache.context.slowdown
        {
            break;
        }
        future.step(clues.population_period)?;
        let later = future.cells()?;
        let Some(bare) = find_candidates(&snapshot.active, &later, multiple, &object_cache.context)? else {
            continue;
        };
        let range = object_cache.context.range;
        let mut ash_count = None;
        let mut has_returned = false;
        for margin in [None, Some(NEAR_MARGIN * range), Some(multiple as i64 * range)] {
            let (mut candidates, mut ash) = (bare.clone(), snapshot.ash.clone());
            if let Some(margin) = margin {
                take_in_ash(&mut candidates, &mut ash, &later, multiple, margin)?;
            }
            if ash_count.replace(ash.objects().len()) == Some(ash.objects().len()) {
                continue;
            }
            let Some(period) = least_period(&candidates, multiple, &object_cache.context)? else { continue };
            for candidate in &mut candidates {
                candidate.displacement = scaled(candidate.displacement, period, multiple).unwrap_or_default();
            }
            if let Some(proof) = prove_sources(candidates, period, &ash, snapshot, clues, object_cache)? {
                return Ok(Some(proof));
            }
            has_returned = true;
        }
        if has_returned {
            break;
        }
    }
    Ok(None)
}

/// Tries the model in which `candidates`, which reappear after `period`, are the sources.
fn prove_sources(
    candidates: Vec<Candidate>,
    period: u64,
    ash: &Ash,
    snapshot: &Snapshot,
    clues: Clues,
    object_cache: &mut ObjectCache,
) -> Result<Option<Proof>, LimitError> {
    let Some(ash) = ash.merged(MAX_ASH_PERIOD, object_cache)? else { return Ok(None) };
    let mut sources = Vec::new();
    for Candidate { cells, displacement } in candidates {
        let Some(source) = run_source(cells, displacement, period, object_cache)? else { return Ok(None) };
        sources.push(source);
    }
    if sources.iter().all(|source| source.output.objects().is_empty()) {
        return Ok(None);
    }
    let model = Model { period, sources, ash: &ash };
    let Some(encounters) = model.encounters(object_cache.context.interaction_distance()) else {
        return Ok(None);
    };
    let holds = model.holds_for_ever(snapshot, &encounters, clues)?;
    Ok(if holds { model.proof(snapshot, &encounters, clues) } else { None })
}

/// Moves into each candidate the objects of `ash` that reappear with it in `later`, and lie within `margin` of the box
/// around its activity. That box also holds the objects that are disturbed in the `generations` until then.
fn take_in_ash(
    candidates: &mut [Candidate],
    ash: &mut Ash,
    later: &Cells,
    generations: u64,
    margin: i64,
) -> Result<(), LimitError> {
    let is_in_later = |placed: &PlacedObject, age: u64, shift: Point| {
        let (phase, offset) = placed.phase_at(age as i64);
        contains(later, phase, offset.plus(shift))
    };
    for Candidate { cells, displacement } in candidates {
        let reappears = |placed: &PlacedObject| is_in_later(placed, 0, *displacement);
        let is_used_up =
            |placed: &&_| reappears(placed) && !is_in_later(placed, generations, Point::default());
        let boxes = ash.objects().iter().filter(is_used_up).filter_map(|placed| placed.bounds_at(0));
        let area = boxes.chain(cells.cuboid()).reduce(Cuboid::union).unwrap_or_default().widened([margin; 3]);
        let parts = ash.extract(|placed| area.contains(placed.origin.into()) && reappears(placed));
        let mut whole = Builder::default();
        whole.put_cells(cells, Point::default());
        whole.put_cells(&cells_at(&parts, 0)?, Point::default());
        *cells = whole.finish()?;
    }
    Ok(())
}

/// Groups the `active` pieces by how far they have moved in `later`. Returns `None` if one has not reappeared.
fn find_candidates(
    active: &[Cells],
    later: &Cells,
    generations: u64,
    context: &RuleContext,
) -> Result<Option<Vec<Candidate>>, LimitError> {
    let mut groups: Vec<(Point, Builder)> = Vec::new();
    // The largest pieces come first. A small one, such as a spark, could match in many places.
    for piece in active {
        if let Some((_, cells)) =
            groups.iter_mut().find(|(displacement, _)| contains(later, piece, *displacement))
        {
            cells.put_cells(piece, Point::default());
            continue;
        }
        let Some(displacement) = find_displacement(piece, later, generations, context) else {
            return Ok(None);
        };
        if groups.len() == MAX_SOURCES {
            return Ok(None);
        }
        let mut cells = Builder::default();
        cells.put_cells(piece, Point::default());
        groups.push((displacement, cells));
    }
    let candidates = groups
        .into_iter()
        .map(|(displacement, cells)| Ok(Candidate { cells: cells.finish()?, displacement }));
    candidates.collect::<Result<_, _>>().map(Some)
}

/// The shortest move that takes `piece` into `later`, if light could make it in `generations`.
fn find_displacement(piece: &Cells, later: &Cells, generations: u64, context: &RuleContext) -> Option<Point> {
    let anchor = piece.points().next()?;
    let length = |shift: &Point| shift.x.abs().max(shift.y.abs()).max(shift.z.abs());
    let shifts = later.points().map(|point| point.minus(anchor));
    let possible = shifts.filter(|shift| {
        length(shift) <= context.range * generations as i64 && context.lattice.allows(*shift)
    });
    possible.filter(|&shift| contains(later, piece, shift)).min_by_key(length)
}

/// Whether `whole` has every cell of `part`, moved by `shift`.
fn contains(whole: &Cells, part: &Cells, shift: Point) -> bool {
    part.states().all(|(point, state)| whole.state_at(point.plus(shift)) == state)
}

/// `displacement * numerator / denominator`, if that is a whole number of cells.
fn scaled(displacement: Point, numerator: u64, denominator: u64) -> Option<Point> {
    let products = <[i64; 3]>::from(displacement).map(|distance| distance * numerator as i64);
    let is_whole = products.iter().all(|product| product % denominator as i64 == 0);
    is_whole.then(|| products.map(|product| product / denominator as i64).into())
}

/// The least divisor of `multiple` after which every candidate, run alone, has reappeared.
fn least_period(
    candidates: &[Candidate],
    multiple: u64,
    context: &RuleContext,
) -> Result<Option<u64>, LimitError> {
    let mut periods: Vec<_> =
        divisors(multiple).filter(|period| period.is_multiple_of(context.rule_period)).collect();
    for candidate in candidates {
        let mut alone = context.start_engine(&candidate.cells)?;
        let mut generation = 0;
        let mut confirmed = Vec::new();
        for period in periods {
            let displacement = scaled(candidate.displacement, period, multiple);
            let Some(displacement) = displacement.filter(|&shift| context.lattice.allows(shift)) else {
                continue;
            };
            // A false candidate may explode, so its population is watched on the way.
            while generation < period
                && alone.population() * period
                    <= LIKELY_PERIOD_ALLOWANCE * MAX_CELLS_PER_PERIOD / context.slowdown
            {
                alone.step(1)?;
                generation += 1;
            }
            if generation == period && contains(&alone.cells()?, &candidate.cells, displacement) {
                confirmed.push(period);
                if candidates.len() == 1 {
                    break;
                }
            }
        }
        periods = confirmed;
    }
    Ok(periods.first().copied())
}

/// Runs a source alone for one period, and separates its output into objects.
fn run_source(
    cells: Cells,
    displacement: Point,
    period: u64,
    object_cache: &mut ObjectCache,
) -> Result<Option<Source>, LimitError> {
    let mut alone = object_cache.context.start_engine(&cells)?;
    let mut phases = Vec::new();
    for _ in 0..period {
        phases.push(alone.cells()?);
        alone.step(1)?;
    }
    let later = alone.cells()?;
    let emitted = Cells::from_states(
        later.states().filter(|(point, _)| cells.state_at(point.minus(displacement)) == 0),
    )?;
    let emitted = object_cache.context.start_engine(&emitted)?;
    let max_period = period.max(MAX_ASH_PERIOD);
    let mut output = Ash::separate_by_distance(&*emitted, max_period, object_cache)?;
    if output.is_none() {
        output = Ash::separate_by_ancestry(&*emitted, max_period, object_cache)?;
    }
    let object = Arc::new(Object::from_phases(phases, displacement, Vec::new()));
    Ok(output.map(|output| Source { body: PlacedObject { object, origin: Point::default() }, output }))
}

/// What is known of the encounters between the parts of a [`Model`].
struct Encounters {
    /// The time of the last encounter that does not repeat.
    last_single: u64,
    /// A time by which each repeating encounter has happened once.
    first_repeating: u64,
    /// A period in which all the repeating encounters repeat.
    period: u64,
}

impl Encounters {
    /// Records the encounters of two paths. Returns `None` if they go on for ever without repeating.
    fn add(&mut self, a: &Path, b: &Path, distance: i64) -> Option<()> {
        match maximum(Variable::Time, a, b, distance) {
            Maximum::NeverNear => {}
            Maximum::At(time) => self.last_single = self.last_single.max(time),
            Maximum::Unbounded => {
                self.period = checked_lcm(checked_lcm(self.period, a.velocity.period)?, b.velocity.period)?;
                // An object that moves with a source meets each copy of its output in the same way, and so do
                // two streams from one source. Such pairs need to be followed only for the earlier one's copy 0.
                if a.source.unwrap_or(a.velocity) != b.source.unwrap_or(b.velocity) {
                    return self.add_parallel(a, b, distance);
                }
                for (earlier, later) in [(a, b), (b, a)] {
                    if earlier.source.is_some() || later.source.is_none() {
                        self.add_repeating(&earlier.first_copy(), later, distance)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Records one instance of an encounter that every period of the source repeats.
    fn add_repeating(&mut self, a: &Path, b: &Path, distance: i64) -> Option<()> {
        match maximum(Variable::Time, a, b, distance) {
            Maximum::NeverNear => {}
            Maximum::At(time) => self.first_repeating = self.first_repeating.max(time),
            Maximum::Unbounded => self.add_parallel(a, b, distance)?,
        }
        Some(())
    }

    /// Records paths that stay near each other for ever, which is fine if they are finitely many objects that all
    /// move alike.
    fn add_parallel(&mut self, a: &Path, b: &Path, distance: i64) -> Option<()> {
        if a.velocity != b.velocity {
            return None;
        }
        for (path, copy) in [(a, Variable::FirstCopy), (b, Variable::SecondCopy)] {
            let Some(source) = path.source else { continue };
            let last_copy = match maximum(copy, a, b, distance) {
                Maximum::NeverNear => 0,
                Maximum::At(last_copy) => last_copy,
                Maximum::Unbounded => return None,
            };
            let last_birth = last_copy.checked_mul(source.period)?.checked_add(path.birth)?;
            self.first_repeating = self.first_repeating.max(last_birth);
        }
        Some(())
    }

    /// A time from which only repeating encounters occur. By then each of them has also occurred among new
    /// objects alone, clear of the ash at the head of their streams.
    fn horizon(&self) -> u64 {
        self.last_single.saturating_add(1).saturating_add(self.first_repeating.saturating_mul(2))
    }
}

impl Model<'_> {
    fn encounters(&self, distance: i64) -> Option<Encounters> {
        let mut paths = Vec::new();
        let mut encounters = Encounters { last_single: self.period, first_repeating: 0, period: self.period };
        for source in &self.sources {
            paths.push(Path::of(&source.body, 0));
            for object in source.output.objects() {
                paths.push(Path { source: Some(source.velocity()), ..Path::of(object, self.period) });
            }
        }
        for (index, path) in paths.iter().enumerate() {
            // A stream is also paired with itself, since consecutive copies may be near each other.
            let earlier = &paths[..index + usize::from(path.source.is_some())];
            let ash = self.ash.objects().iter().map(|object| Path::of(object, 0));
            for other in earlier.iter().copied().chain(ash) {
                encounters.add(path, &other, distance)?;
            }
        }
        encounters.last_single = encounters.last_single.max(self.ash.last_collision_end().unwrap_or(0));
        Some(encounters)
    }

    fn cells_at(&self, time: u64) -> Result<Cells, LimitError> {
        let mut cells = Builder::default();
        let mut put = |object: &PlacedObject, age: u64, shift: Point| {
            let (phase, offset) = object.phase_at(age as i64);
            cells.put_cells(phase, offset.plus(shift));
        };
        self.ash.objects().iter().for_each(|object| put(object, time, Point::default()));
        for source in &self.sources {
            put(&source.body, time, Point::default());
            let mut shift = Point::default();
            for birth in (self.period..=time).step_by(self.period as usize) {
                source.output.objects().iter().for_each(|object| put(object, time - birth, shift));
                shift = shift.plus(source.body.object.displacement);
            }
        }
        cells.finish()
    }

    fn holds_for_ever(
        &self,
        snapshot: &Snapshot,
        encounters: &Encounters,
        clues: Clues,
    ) -> Result<bool, LimitError> {
        let horizon = encounters.horizon();
        if horizon > clues.max_generations_ahead {
            return Ok(false);
        }
        let mut real = snapshot.engine.fork();
        // Most false models fail early, so the cells are also compared at doubling times on the way.
        let mut time = 0;
        while time < horizon {
            let generations = time.max(self.period).min(horizon - time);
            real.step(generations)?;
            time += generations;
            if time < horizon && time > encounters.last_single && real.cells()? != self.cells_at(time)? {
                return Ok(false);
            }
        }
        if encounters.period.saturating_mul(real.population())
            > LIKELY_PERIOD_ALLOWANCE * MAX_CELLS_PER_PERIOD
        {
            return Ok(false);
        }
        for time in horizon..=horizon + encounters.period {
            if real.cells()? != self.cells_at(time)? {
                return Ok(false);
            }
            real.step(1)?;
        }
        Ok(true)
    }

    /// Describes the growth. Returns `None` if the output's common period is too long to run.
    fn proof(mut self, snapshot: &Snapshot, encounters: &Encounters, clues: Clues) -> Option<Proof> {
        // An oscillator or spaceship with a long period was taken for a source, but emits nothing.
        self.sources.retain(|source| !source.output.objects().is_empty());
        let displacement = self.sources.first()?.body.object.displacement;
        let output: Vec<_> =
            self.sources.iter().flat_map(|source| source.output.objects()).cloned().collect();
        let course_period = checked_lcm(encounters.period, common_period(&output)?)
            .filter(|&period| period <= clues.max_generations_ahead.max(encounters.period))?;
        let kind = if self.sources.iter().all(|source| !source.body.object.is_moving()) {
            ObjectKind::Gun
        } else if output.iter().all(|placed| placed.object.is_moving()) {
            ObjectKind::Rake
        } else {
            ObjectKind::Puffer
        };
        Some(Proof {
            period: self.period,
            gain: output.iter().filter_map(|placed| placed.object.populations.iter().min()).sum(),
            growth: Growth {
                kind,
                displacement: (self.sources.len() == 1).then_some(displacement),
                output: census_of(&output),
            },
            generations_ahead: snapshot.generations_ahead,
            horizon: encounters.horizon(),
            course_period,
            sources: self.sources.iter().map(|source| source.body.object.phases[0].clone()).collect(),
            ash: self.ash.clone(),
        })
    }
}
