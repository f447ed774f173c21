//! Things that repeat when they are run alone, and a catalogue of those met so far.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ending::apgcode::Apgcode;

use super::pseudo_objects;
use crate::cells::{Builder, Cells, Run};
use crate::ending::context::RuleContext;

use crate::geometry::Point;
use crate::limits::LimitError;

/// The most cells, over all its phases, that an object may have.
const MAX_OBJECT: u64 = 1 << 24;

/// When the catalogue's objects have this many cells over all their phases, they are forgotten.
const MAX_CATALOGUE: u64 = 1 << 17;

/// A still life, an oscillator or a spaceship, or several that move alike, from one of its phases on.
pub(crate) struct Object {
    /// The phases of its least period. The first cell of the first is at the origin, or as near as the tiling allows.
    pub(crate) phases: Vec<Cells>,
    pub(crate) populations: Vec<u64>,
    /// How far it moves in a period.
    pub(crate) displacement: Point,
    /// Cells a generation, along each axis.
    pub(crate) velocity: [f64; 3],
    /// The least and the most along each axis of a box that moves at that velocity and always holds it.
    pub(crate) envelope: [[f64; 2]; 3],
    /// How far that box reaches from the origin.
    pub(crate) radius: u64,
    pub(crate) parts: Vec<Apgcode>,
}

impl Object {
    /// `cycle` is every phase, and then the first again.
    fn new(context: &RuleContext, mut cycle: Vec<Cells>) -> Result<Self, LimitError> {
        let parts = pseudo_objects::split(context, &cycle)?;
        let displacement = cycle.pop().unwrap_or_default().corner().minus(cycle[0].corner());
        let velocity = <[i64; 3]>::from(displacement).map(|cells| cells as f64 / cycle.len() as f64);
        let mut envelope = [[f64::MAX, f64::MIN]; 3];
        for (generation, volume) in cycle.iter().filter_map(Cells::bounds_3d).enumerate() {
            for (([least, most], side), speed) in envelope.iter_mut().zip(volume).zip(velocity) {
                let travelled = speed * generation as f64;
                (*least, *most) =
                    (least.min(side.start as f64 - travelled), most.max((side.end - 1) as f64 - travelled));
            }
        }
        let radius = envelope.as_flattened().iter().map(|edge| edge.abs().ceil() as u64).fold(0, u64::max);
        let populations = cycle.iter().map(Cells::population).collect();
        Ok(Self { phases: cycle, populations, displacement, velocity, envelope, radius, parts })
    }

    pub(crate) fn is_still(&self) -> bool {
        self.period() == 1 && self.displacement == Point::default()
    }

    pub(crate) fn period(&self) -> u64 {
        self.phases.len() as u64
    }
}

/// An object, and where its origin is at generation 0 of some ash.
#[derive(Clone)]
pub(crate) struct PlacedObject {
    pub(crate) object: Arc<Object>,
    pub(crate) origin: Point,
}

impl PlacedObject {
    /// Its phase at a generation, which may be before 0, and where the origin is then.
    pub(crate) fn at(&self, generation: i64) -> (&Cells, Point) {
        let (period, Point { x, y, z }) = (self.object.period() as i64, self.object.displacement);
        let (periods, phase) = if period == 1 {
            (generation, 0)
        } else {
            (generation.div_euclid(period), generation.rem_euclid(period))
        };
        (
            &self.object.phases[phase as usize],
            self.origin.plus(Point::new_3d(periods * x, periods * y, periods * z)),
        )
    }
}

pub(crate) fn cells_at(objects: &[PlacedObject], generation: i64) -> Result<Cells, LimitError> {
    let mut cells = Builder::with_capacity(5 * objects.len());
    for (phase, origin) in objects.iter().map(|placed| placed.at(generation)) {
        cells.put_cells(phase, origin);
    }
    cells.finish()
}

/// The least multiple of all their periods, if it fits in 64 bits.
pub(crate) fn common_period<'a>(objects: impl IntoIterator<Item = &'a PlacedObject>) -> Option<u64> {
    objects.into_iter().try_fold(1, |period, placed| lcm(period, placed.object.period()))
}

fn lcm(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}

pub(crate) struct Catalogue {
    pub(crate) context: RuleContext,
    /// By the runs of the first phase.
    objects: FxHashMap<Box<[Run]>, Arc<Object>>,
    cells: u64,
}

impl Catalogue {
    pub(crate) fn new(context: RuleContext) -> Self {
        Self { context, objects: FxHashMap::default(), cells: 0 }
    }

    /// The object that these runs are, if they come back within `longest` generations when run alone.
    /// They are left moved to the origin.
    pub(crate) fn identify(
        &mut self,
        runs: &mut [Run],
        longest: u64,
    ) -> Result<Option<PlacedObject>, LimitError> {
        let Some(origin) = runs.first().map(|run| self.context.lattice.floor(run.start)) else {
            return Ok(None);
        };
        runs.iter_mut().for_each(|run| run.start = run.start.minus(origin));
        let object = match self.objects.get(runs) {
            // An answer must not depend on what happens to be known.
            Some(object) => (object.period() <= longest).then(|| object.clone()),
            None => self.learn(runs, longest)?,
        };
        Ok(object.map(|object| PlacedObject { object, origin }))
    }

    fn learn(&mut self, runs: &[Run], longest: u64) -> Result<Option<Arc<Object>>, LimitError> {
        let first = Cells::from_runs(runs.iter().copied())?;
        let start = self.context.watch(&first)?;
        let (mut alone, population) = (start.fork(), first.population());
        let (mut period, mut cells) = (0, 0);
        loop {
            alone.step(1)?;
            (period, cells) = (period + 1, cells + alone.population());
            if period > longest || cells > MAX_OBJECT || alone.population() == 0 {
                return Ok(None);
            }
            if alone.population() == population && self.context.repeats(&first, period, &alone.cells()?) {
                break;
            }
        }

        let (mut again, mut cycle) = (start, vec![first]);
        for _ in 0..period {
            again.step(1)?;
            cycle.push(again.cells()?);
        }
        if self.cells > MAX_CATALOGUE {
            (self.objects, self.cells) = Default::default();
        }
        self.cells += cells;
        let object = Arc::new(Object::new(&self.context, cycle)?);
        self.objects.insert(runs.into(), object.clone());
        Ok(Some(object))
    }
}
