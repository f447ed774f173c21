//! A pattern taken apart into objects that repeat on their own.
//!
//! Objects that move alike are known never to come near one another. For those that do not, straight
//! lines say when they are near. At any other time the whole does just what its objects do alone.

pub(crate) mod census;
pub(crate) mod clusters;
pub(crate) mod collisions;
pub(crate) mod object;
pub(crate) mod pseudo_objects;

use std::ops::RangeInclusive;

use clusters::{ClusterBuilder, Clusters};

use crate::cells::Cells;
use crate::engine::Engine;
use crate::limits::LimitError;
use object::{Catalogue, PlacedObject, cells_at, common_period};

/// The most cells, over all generations, that are followed to see which belong together.
const MAX_FOLLOWED: u64 = 1 << 20;

/// Generation 0 is when the pattern was taken apart; earlier ones are negative.
pub(super) struct Ash {
    pub(super) objects: Vec<PlacedObject>,
    near: i64,
}

impl Ash {
    /// What `engine` holds, if the groups of cells that are apart just now each repeat within `longest`.
    pub(super) fn separate_by_distance(
        engine: &dyn Engine,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        let mut groups = ClusterBuilder::independent(&catalogue.context);
        groups.push(&engine.cells()?);
        Self::of_groups(&groups.finish(), 0, longest, catalogue)
    }

    /// The same, with all the cells taken as one object.
    pub(super) fn as_single_object(
        engine: &dyn Engine,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        let mut runs: Vec<_> = engine.cells()?.runs().collect();
        let object = catalogue.identify(&mut runs, longest)?;
        Ok(object.map(|object| Self { objects: vec![object], near: catalogue.context.near() }))
    }

    /// The same, after running on and grouping the cells by where they came from. Some objects are in
    /// pieces at times: a dying spark never rejoins its ship, and a glider in a loop seems to be free.
    pub(super) fn separate_by_ancestry(
        engine: &dyn Engine,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        let cells = engine.cells()?;
        let (mut future, mut followed, mut ahead) = (engine.fork(), 0, 0);
        let mut groups = ClusterBuilder::independent(&catalogue.context);
        groups.push(&cells);
        while ahead < longest && followed <= MAX_FOLLOWED || ahead % catalogue.context.beat != 0 {
            future.step(1)?;
            groups.push(&future.cells()?);
            (followed, ahead) = (followed + future.population(), ahead + 1);
        }
        let Some(mut ash) = Self::of_groups(&groups.finish(), ahead as usize, longest, catalogue)? else {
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
        groups: &Clusters,
        generation: usize,
        longest: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Self>, LimitError> {
        let mut ash = Self { objects: Vec::with_capacity(32), near: catalogue.context.near() };
        let all_repeat = groups.all(generation, |runs| {
            // A group that has died out has no runs.
            Ok(runs.is_empty()
                || catalogue.identify(runs, longest)?.map(|object| ash.objects.push(object)).is_some())
        })?;
        Ok((all_repeat && ash.merge_neighbours(longest, catalogue)?).then_some(ash))
    }

    /// Makes one object of any that move alike and come near. False if together they do not repeat.
    fn merge_neighbours(&mut self, longest: u64, catalogue: &mut Catalogue) -> Result<bool, LimitError> {
        loop {
            let pairs = collisions::neighbours(&mut self.objects, self.near);
            if pairs.is_empty() {
                return Ok(true);
            }
            let mut objects: Vec<_> = self.objects.drain(..).map(Some).collect();
            for pair in pairs {
                let pair: Vec<_> = pair.into_iter().filter_map(|index| objects[index].take()).collect();
                let period = common_period(&pair).unwrap_or(0);
                let mut runs: Vec<_> = cells_at(&pair, 0)?.runs().collect();
                let Some(merged) = catalogue.identify(&mut runs, period.max(longest))? else {
                    return Ok(false);
                };
                self.objects.push(merged);
            }
            self.objects.extend(objects.into_iter().flatten());
        }
    }

    /// The spans of generations in which objects that move differently may affect one another.
    pub(super) fn collision_intervals(&self) -> Vec<RangeInclusive<i64>> {
        collisions::collision_intervals(&self.objects, self.near)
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
}
