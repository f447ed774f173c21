//! Ash: a pattern separated into objects that are each periodic when run alone.
//!
//! Objects with the same velocity are merged into one if they ever come within the interaction distance, so those
//! that remain never interact. For objects with different velocities, [`collisions`] computes the intervals in
//! which they may interact. Outside those intervals, the pattern evolves exactly as its objects do separately.

mod box_tree;
mod census;
mod clusters;
mod collisions;
pub(super) mod escapes;
mod islands;
pub(super) mod object;
mod pseudo_objects;
mod snapshot;

use std::ops::RangeInclusive;

pub(super) use census::census_of;
use clusters::{ClusterBuilder, Clusters};
pub(super) use collisions::collision_interval;
use collisions::visit_collisions;
pub(super) use islands::IslandFinder;
use object::{ObjectCache, PlacedObject, cells_at, common_period};
pub(super) use snapshot::{Joining, Snapshot};

use super::context::RuleContext;
use crate::apgcode::Apgcode;
use crate::cells::Cells;
use crate::engine::Engine;
use crate::geometry::Point;
use crate::limits::LimitError;

/// [`Ash::separate_by_ancestry`] stops running ahead once it has traced this many cells, summed over generations.
const MAX_TRACED_CELLS: u64 = 1 << 20;

/// The number of objects to allocate room for at the start, so that a typical soup needs no reallocation.
const INITIAL_OBJECT_CAPACITY: usize = 32;

/// A set of periodic objects with their positions.
///
/// Generations are relative: 0 is the generation at which the pattern was separated, and earlier ones are negative.
#[derive(Clone)]
pub(super) struct Ash {
    objects: Vec<PlacedObject>,
    /// Cells further apart than this cannot interact.
    interaction_distance: i64,
}

impl Ash {
    pub(super) fn empty(context: &RuleContext) -> Self {
        Self { objects: Vec::new(), interaction_distance: context.interaction_distance() }
    }

    pub(super) fn clear(&mut self) {
        self.objects.clear();
    }

    /// Separates the cells of `engine` into clusters that are too far apart to interact in the current generation.
    /// Returns `None` unless every cluster repeats within `max_period` generations.
    pub(super) fn separate_by_distance(
        engine: &dyn Engine,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Self>, LimitError> {
        let mut clusters = ClusterBuilder::interacting(&object_cache.context);
        clusters.push_generation(&engine.cells()?);
        Self::from_clusters(&clusters.finish(), 0, max_period, object_cache)
    }

    /// Treats all the cells of `engine` as one object. Returns `None` unless they repeat within `max_period`
    /// generations.
    pub(super) fn as_single_object(
        engine: &dyn Engine,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Self>, LimitError> {
        let interaction_distance = object_cache.context.interaction_distance();
        let object = object_cache.identify_cells(&engine.cells()?, max_period)?;
        Ok(object.map(|object| Self { objects: vec![object], interaction_distance }))
    }

    /// Runs a copy of `engine` ahead, and clusters each cell with its ancestors and descendants. Returns `None`
    /// unless every cluster repeats within `max_period` generations.
    ///
    /// This method finds objects that are disconnected in some phases, which clustering by distance would split:
    /// a spaceship with a detached spark, or a glider loop whose glider seems to be free.
    pub(super) fn separate_by_ancestry(
        engine: &dyn Engine,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Self>, LimitError> {
        let cells = engine.cells()?;
        let mut clusters = ClusterBuilder::interacting(&object_cache.context);
        clusters.push_generation(&cells);

        let mut future = engine.fork();
        let mut generations_ahead = 0;
        let mut traced_cells = 0;
        // Under an alternating rule, the run must stop at a generation of the starting parity.
        while (generations_ahead < max_period && traced_cells <= MAX_TRACED_CELLS)
            || generations_ahead % object_cache.context.rule_period != 0
        {
            future.step(1)?;
            clusters.push_generation(&future.cells()?);
            traced_cells += future.population();
            generations_ahead += 1;
        }
        let future_ash =
            Self::from_clusters(&clusters.finish(), generations_ahead as usize, max_period, object_cache)?;
        let Some(mut ash) = future_ash else { return Ok(None) };

        // Rewind each object to the current generation. Together they must then give the current cells.
        for placed in &mut ash.objects {
            let current_phase = cells_at(std::slice::from_ref(placed), -(generations_ahead as i64))?;
            let Some(rewound) = object_cache.identify_cells(&current_phase, placed.object.period())? else {
                return Ok(None);
            };
            *placed = rewound;
        }
        Ok((ash.cells_at(0)? == cells).then_some(ash))
    }

    /// Makes an object of each cluster as it is in `generation`. Returns `None` unless every cluster repeats
    /// within `max_period` generations.
    fn from_clusters(
        clusters: &Clusters,
        generation: usize,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Self>, LimitError> {
        let mut objects = Vec::with_capacity(INITIAL_OBJECT_CAPACITY);
        let all_repeat = clusters.try_all(generation, |runs| {
            // A cluster that has died out has no runs, and leaves no object.
            if !runs.is_empty() {
                let Some(object) = object_cache.identify(runs, max_period)? else { return Ok(false) };
                objects.push(object);
            }
            Ok(true)
        })?;
        let mut ash = Self { objects, interaction_distance: object_cache.context.interaction_distance() };
        Ok((all_repeat && ash.merge_neighbours(max_period, object_cache)?).then_some(ash))
    }

    /// Merges objects that have the same velocity and come within the interaction distance of each other.
    /// Returns `false` if a merged pair is not periodic.
    fn merge_neighbours(
        &mut self,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<bool, LimitError> {
        loop {
            let pairs = collisions::neighbour_pairs(&mut self.objects, self.interaction_distance);
            if pairs.is_empty() {
                return Ok(true);
            }
            let mut unmerged: Vec<_> = self.objects.drain(..).map(Some).collect();
            for indices in pairs {
                let pair: Vec<_> = indices.into_iter().filter_map(|index| unmerged[index].take()).collect();
                let max_merged_period = common_period(&pair).unwrap_or(0).max(max_period);
                let Some(merged) = object_cache.identify_cells(&cells_at(&pair, 0)?, max_merged_period)?
                else {
                    return Ok(false);
                };
                self.objects.push(merged);
            }
            self.objects.extend(unmerged.into_iter().flatten());
        }
    }

    /// This ash with its neighbouring objects merged. Returns `None` if some neighbours disturb each other.
    pub(super) fn merged(
        &self,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Option<Self>, LimitError> {
        let mut ash = self.clone();
        Ok(ash.merge_neighbours(max_period, object_cache)?.then_some(ash))
    }

    /// Removes and returns the objects for which `predicate` holds.
    pub(super) fn extract(&mut self, mut predicate: impl FnMut(&PlacedObject) -> bool) -> Vec<PlacedObject> {
        self.objects.extract_if(.., |placed| predicate(placed)).collect()
    }

    pub(super) fn objects(&self) -> &[PlacedObject] {
        &self.objects
    }

    /// The cells at `generation` and the apgcode of each object, with pseudo-objects split as in a census.
    pub(super) fn parts_at(
        &self,
        generation: i64,
        context: &RuleContext,
    ) -> Result<Vec<(Cells, Apgcode)>, LimitError> {
        let mut parts = Vec::new();
        for placed in &self.objects {
            let object = &placed.object;
            let mut cycle = object.phases.clone();
            cycle.push(cycle[0].clone().moved(Point::default(), object.displacement)?);
            let (_, offset) = placed.phase_at(generation);
            let phase = generation.rem_euclid(object.period() as i64) as usize;
            for mut part in pseudo_objects::split(context, &cycle)? {
                let apgcode = pseudo_objects::encode_part(context, &part);
                parts.push((part.swap_remove(phase).moved(Point::default(), offset)?, apgcode));
            }
        }
        Ok(parts)
    }

    /// The intervals in which objects with different velocities may interact, if they overlap `generation..=0`.
    pub(super) fn collisions_since(&self, generation: i64) -> Vec<RangeInclusive<i64>> {
        let mut intervals = Vec::new();
        visit_collisions(&self.objects, self.interaction_distance, generation..=0, |interval, _| {
            intervals.push(interval);
        });
        intervals
    }

    /// The generation at which the first possible collision is over, of those that are not over yet.
    pub(super) fn first_collision_end(&self) -> Option<u64> {
        let mut first = None;
        visit_collisions(&self.objects, self.interaction_distance, 0..=i64::MAX, |interval, window| {
            *window = 0..=*interval.end().min(window.end());
            first = Some(*window.end() as u64);
        });
        first
    }

    /// The generation at which the last possible collision is over, unless they are all over already.
    pub(super) fn last_collision_end(&self) -> Option<u64> {
        let mut last = None;
        visit_collisions(&self.objects, self.interaction_distance, 0..=i64::MAX, |interval, window| {
            *window = *interval.end()..=i64::MAX;
            last = Some(*interval.end() as u64);
        });
        last
    }

    /// The cells at `generation`, assuming that no objects interact.
    pub(super) fn cells_at(&self, generation: i64) -> Result<Cells, LimitError> {
        cells_at(&self.objects, generation)
    }

    /// A function that gives the population at any generation, assuming that no objects interact.
    pub(super) fn population_function(&self) -> impl Fn(i64) -> u64 {
        // Most objects have a constant population, and are summed once here instead of in every call.
        let mut constant_total = 0;
        let mut varying = Vec::new();
        for placed in &self.objects {
            let populations = &placed.object.populations[..];
            if populations.iter().all(|&population| population == populations[0]) {
                constant_total += populations[0];
            } else {
                varying.push(populations);
            }
        }
        move |generation| {
            let mut total = constant_total;
            for populations in &varying {
                total += populations[generation.rem_euclid(populations.len() as i64) as usize];
            }
            total
        }
    }
}
