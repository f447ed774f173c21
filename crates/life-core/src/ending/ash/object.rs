//! Periodic objects, and an object cache that identifies and caches them.

use std::sync::Arc;

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::pseudo_objects;
use crate::apgcode::Apgcode;
use crate::cells::{Builder, Cells, Run};
use crate::ending::context::RuleContext;
use crate::geometry::{Cuboid, Point};
use crate::limits::LimitError;

/// The most cells that an object may have, summed over its phases.
const MAX_OBJECT_CELLS: u64 = 1 << 24;

/// The object cache is cleared when its objects have more cells than this, summed over their phases.
const MAX_CACHED_CELLS: u64 = 1 << 19;

/// An estimate of the words of storage per object, for preallocation. A small object takes one word per row.
const TYPICAL_WORDS_PER_OBJECT: usize = 5;

/// A still life, oscillator or spaceship, or a group of them with one velocity, starting in a particular phase.
pub(in crate::ending) struct Object {
    /// The phases of one period. The first cell of phase 0 is at the origin, or as close as the rule's lattice of
    /// translations allows.
    pub(in crate::ending) phases: Vec<Cells>,
    /// The population of each phase.
    pub(in crate::ending) populations: Vec<u64>,
    /// How far the object moves in one period.
    pub(in crate::ending) displacement: Point,
    /// The velocity along x, y and z, in cells per generation.
    pub(in crate::ending) velocity: [f64; 3],
    /// A box that moves at `velocity` and always contains the object: `[min, max]` for each axis at generation 0.
    pub(in crate::ending) envelope: [[f64; 2]; 3],
    /// The greatest distance along any axis from the origin to an edge of `envelope`, rounded up.
    pub(in crate::ending) radius: u64,
    /// The codes to count in a census: one for a strict object, and one per part for a pseudo-object.
    pub(in crate::ending) part_codes: Vec<Apgcode>,
}

impl Object {
    /// `cycle` holds the phases of one period, followed by the repeat of the first phase.
    fn new(context: &RuleContext, mut cycle: Vec<Cells>) -> Result<Self, LimitError> {
        let parts = pseudo_objects::split(context, &cycle)?;
        let part_codes = parts.iter().map(|part| pseudo_objects::encode_part(context, part)).collect();
        let repeat = cycle.pop().unwrap_or_default();
        let displacement = repeat.corner().minus(cycle[0].corner());
        Ok(Self::from_phases(cycle, displacement, part_codes))
    }

    pub(in crate::ending) fn from_phases(
        phases: Vec<Cells>,
        displacement: Point,
        part_codes: Vec<Apgcode>,
    ) -> Self {
        let velocity = <[i64; 3]>::from(displacement).map(|distance| distance as f64 / phases.len() as f64);
        let envelope = envelope(&phases, velocity);
        let radius = envelope.as_flattened().iter().map(|edge| edge.abs().ceil() as u64).fold(0, u64::max);
        let populations = phases.iter().map(Cells::population).collect();
        Self { phases, populations, displacement, velocity, envelope, radius, part_codes }
    }

    pub(in crate::ending) fn is_still_life(&self) -> bool {
        self.period() == 1 && !self.is_moving()
    }

    pub(in crate::ending) fn is_moving(&self) -> bool {
        self.displacement != Point::default()
    }

    pub(in crate::ending) fn period(&self) -> u64 {
        self.phases.len() as u64
    }
}

/// The smallest box that contains every phase while moving at `velocity`: `[min, max]` for each axis.
fn envelope(phases: &[Cells], velocity: [f64; 3]) -> [[f64; 2]; 3] {
    let mut envelope = [[f64::MAX, f64::MIN]; 3];
    for (generation, bounds) in phases.iter().filter_map(Cells::bounds_3d).enumerate() {
        for (axis, [min, max]) in envelope.iter_mut().enumerate() {
            let travelled = velocity[axis] * generation as f64;
            *min = min.min(bounds[axis].start as f64 - travelled);
            *max = max.max((bounds[axis].end - 1) as f64 - travelled);
        }
    }
    envelope
}

/// An object with a position.
#[derive(Clone)]
pub(in crate::ending) struct PlacedObject {
    pub(in crate::ending) object: Arc<Object>,
    /// The offset to add to the object's own coordinates at generation 0 of the ash.
    pub(in crate::ending) origin: Point,
}

impl PlacedObject {
    /// The object's phase at `generation`, which may be negative, and the offset to add to that phase's cells.
    pub(in crate::ending) fn phase_at(&self, generation: i64) -> (&Cells, Point) {
        let period = self.object.period() as i64;
        // Most objects are still lifes, for which the division can be skipped.
        let (whole_periods, phase) = if period == 1 {
            (generation, 0)
        } else {
            (generation.div_euclid(period), generation.rem_euclid(period))
        };
        let Point { x, y, z } = self.object.displacement;
        let travelled = Point::new_3d(whole_periods * x, whole_periods * y, whole_periods * z);
        (&self.object.phases[phase as usize], self.origin.plus(travelled))
    }

    /// The bounding box at `generation`.
    pub(in crate::ending) fn bounds_at(&self, generation: i64) -> Option<Cuboid> {
        let (phase, offset) = self.phase_at(generation);
        let Cuboid { start, end } = phase.cuboid()?;
        let [start, end] = [start, end].map(|corner| offset.plus(corner.into()).into());
        Some(Cuboid { start, end })
    }
}

/// The union of the cells of `objects` at `generation`.
pub(in crate::ending) fn cells_at(objects: &[PlacedObject], generation: i64) -> Result<Cells, LimitError> {
    let mut cells = Builder::with_capacity(TYPICAL_WORDS_PER_OBJECT * objects.len());
    for placed in objects {
        let (phase, offset) = placed.phase_at(generation);
        cells.put_cells(phase, offset);
    }
    cells.finish()
}

/// The least common multiple of the periods of `objects`, if it fits in 64 bits.
pub(in crate::ending) fn common_period<'a>(
    objects: impl IntoIterator<Item = &'a PlacedObject>,
) -> Option<u64> {
    objects.into_iter().try_fold(1, |period, placed| checked_lcm(period, placed.object.period()))
}

pub(in crate::ending) fn checked_lcm(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b)
}

/// Identifies objects under one rule, and caches them so that each shape is simulated only once.
pub(in crate::ending) struct ObjectCache {
    pub(in crate::ending) context: RuleContext,
    /// The known objects, keyed by the runs of cells in their first phase.
    objects: FxHashMap<Box<[Run]>, Arc<Object>>,
    /// The number of cells in all phases of all known objects.
    cell_count: u64,
}

impl ObjectCache {
    pub(in crate::ending) fn new(context: RuleContext) -> Self {
        Self { context, objects: FxHashMap::default(), cell_count: 0 }
    }

    /// The object that `cells` form, if they repeat within `max_period` generations when run alone.
    pub(in crate::ending) fn identify_cells(
        &mut self,
        cells: &Cells,
        max_period: u64,
    ) -> Result<Option<PlacedObject>, LimitError> {
        let mut runs: Vec<_> = cells.runs().collect();
        self.identify(&mut runs, max_period)
    }

    /// The object that the cells in `runs` form, if they repeat within `max_period` generations when run alone.
    ///
    /// `runs` is translated to the origin in place, so that it can serve as the cache key without a copy.
    pub(in crate::ending) fn identify(
        &mut self,
        runs: &mut [Run],
        max_period: u64,
    ) -> Result<Option<PlacedObject>, LimitError> {
        let Some(first_run) = runs.first() else { return Ok(None) };
        let origin = self.context.lattice.floor(first_run.start);
        for run in runs.iter_mut() {
            run.start = run.start.minus(origin);
        }
        let object = match self.objects.get(runs) {
            // `max_period` applies to cached objects too, so that the result does not depend on the cache.
            Some(object) => (object.period() <= max_period).then(|| object.clone()),
            None => self.simulate_and_cache(runs, max_period)?,
        };
        Ok(object.map(|object| PlacedObject { object, origin }))
    }

    /// Simulates the cells in `runs`, and adds them to the object cache if they repeat within `max_period` generations.
    fn simulate_and_cache(
        &mut self,
        runs: &[Run],
        max_period: u64,
    ) -> Result<Option<Arc<Object>>, LimitError> {
        let first_phase = Cells::from_runs(runs.iter().copied())?;
        let first_population = first_phase.population();
        let mut engine = self.context.start_engine(&first_phase)?;

        // Find the period on a copy, without storing phases, in case the cells never repeat.
        let mut probe = engine.fork();
        let mut period = 0;
        let mut cell_count = 0;
        loop {
            probe.step(1)?;
            let population = probe.population();
            period += 1;
            cell_count += population;
            if period > max_period || cell_count > MAX_OBJECT_CELLS || population == 0 {
                return Ok(None);
            }
            if population == first_population && self.context.is_repeat(&first_phase, period, &probe.cells()?)
            {
                break;
            }
        }

        let mut cycle = vec![first_phase];
        for _ in 0..period {
            engine.step(1)?;
            cycle.push(engine.cells()?);
        }
        if self.cell_count > MAX_CACHED_CELLS {
            self.objects = FxHashMap::default();
            self.cell_count = 0;
        }
        self.cell_count += cell_count;
        let object = Arc::new(Object::new(&self.context, cycle)?);
        self.objects.insert(runs.into(), object.clone());
        Ok(Some(object))
    }
}
