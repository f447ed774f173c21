//! A fast path for the ordinary soup: one that leaves only small spaceships and small objects of period 1 or 2.
//!
//! It follows the steps of the general path, but keeps one board and all its buffers from soup to soup, and compares
//! bitmaps where that path builds lists of cells. It gives the same ending, or none.

use std::ops::RangeInclusive;

use super::onset::first_lasting_match;
use crate::cells::Cells;
use crate::ending::ash::object::{ObjectCache, PlacedObject};
use crate::ending::ash::{Ash, IslandFinder, collision_interval};
use crate::ending::periodicity::{self, PopulationTrend};
use crate::ending::verdict::{Budget, CONFIRMATION_GENERATIONS, Ending};
use crate::engine::{BoardEngine, Frame, SAMPLE_INTERVAL, SavedBoard};
use crate::geometry::{Box2, Point};

/// The generations between checkpoints, and the number of recent ones that are kept.
const CHECKPOINT_INTERVAL: u64 = 64;
const CHECKPOINTS: usize = 4;

/// The generations between searches for a trend that only the general path can deal with.
const TREND_SEARCH_INTERVAL: u64 = 256;

/// The most generations that are run. One Life soup in a few thousand lasts longer.
const MAX_GENERATIONS: u64 = 20_000;

/// The most cells at the start. A larger pattern is sure to leave something rare.
const MAX_START_POPULATION: u64 = 2048;

/// While the population stays constant, the board is examined this many times, at doubling intervals.
const MAX_UNRECOGNISED: u32 = 4;

/// A soup that is given up is run twice. Once that has happened this many times more often than one time in
/// [`COST_OF_GIVING_UP`], the path is tried only now and then.
const MAX_DEBT: u32 = 64;
const COST_OF_GIVING_UP: u32 = 3;

/// Classifies ordinary soups under one rule.
pub(in crate::ending) struct CommonAshClassifier {
    engine: BoardEngine,
    /// The population every [`SAMPLE_INTERVAL`] generations.
    populations: Vec<u64>,
    checkpoints: [SavedBoard; CHECKPOINTS],
    islands: IslandFinder,
    ash: Ash,
    /// The spaceships in `ash`.
    ships: Vec<PlacedObject>,
    /// The cells and the population of the other objects, at even and at odd times.
    stationary: [Frame; 2],
    stationary_population: [u64; 2],
    /// When a spaceship was or will be near another object.
    encounters: Vec<RangeInclusive<i64>>,
    debt: u32,
}

/// What an examination of the board found.
enum Examination {
    Settled,
    /// A spaceship will be near another object for this many more generations.
    Encounter(u64),
    Unrecognised,
}

impl CommonAshClassifier {
    /// `None` unless the rule has two states and one 3x3 transition.
    pub(in crate::ending) fn new(object_cache: &ObjectCache) -> Option<Self> {
        Some(Self {
            engine: object_cache.context.empty_board().filter(|_| object_cache.context.rule_period == 1)?,
            populations: Vec::new(),
            checkpoints: Default::default(),
            islands: IslandFinder::default(),
            ash: Ash::empty(&object_cache.context),
            ships: Vec::new(),
            stationary: Default::default(),
            stationary_population: [0; 2],
            encounters: Vec::new(),
            debt: 0,
        })
    }

    /// The ending of `cells` without its apgcode, and the ash from which to find that, if the soup is ordinary.
    pub(in crate::ending) fn classify(
        &mut self,
        cells: &Cells,
        budget: Budget<'_>,
        object_cache: &mut ObjectCache,
    ) -> Option<(Ending, &Ash)> {
        let is_tried = self.debt <= MAX_DEBT;
        let onset = is_tried.then(|| self.run_to_ash(cells, budget, object_cache)).flatten();
        self.debt = match onset {
            None if is_tried && self.debt + COST_OF_GIVING_UP > MAX_DEBT => 2 * MAX_DEBT,
            None if is_tried => self.debt + COST_OF_GIVING_UP,
            _ => self.debt.saturating_sub(1),
        };
        let (generation, population) = onset?;
        Some((
            self.ash.ending_without_apgcode(generation, population, &object_cache.context.encoder),
            &self.ash,
        ))
    }

    /// Runs until the board is common ash. Returns the generation at which that began, and the population then.
    fn run_to_ash(
        &mut self,
        cells: &Cells,
        budget: Budget<'_>,
        object_cache: &mut ObjectCache,
    ) -> Option<(u64, u64)> {
        let start_population =
            Some(cells.population()).filter(|&population| population <= MAX_START_POPULATION)?;
        // With no more cells than this, the general path would meet neither its growth limit nor its work limit.
        let longest_run = budget.generations.saturating_add(2 * CONFIRMATION_GENERATIONS);
        let max_population = start_population.saturating_add(budget.growth.min(budget.work / longest_run));
        self.engine.restart(0, cells)?;
        self.populations.clear();
        let mut next_examination = 0;
        let mut unrecognised = 0;
        for generation in (0..=budget.generations.min(MAX_GENERATIONS)).step_by(SAMPLE_INTERVAL as usize) {
            let population =
                Some(self.engine.population()).filter(|&population| population <= max_population)?;
            self.populations.push(population);
            if generation.is_multiple_of(CHECKPOINT_INTERVAL) && generation > 0 {
                self.engine
                    .save(&mut self.checkpoints[(generation / CHECKPOINT_INTERVAL) as usize % CHECKPOINTS]);
                if generation.is_multiple_of(TREND_SEARCH_INTERVAL)
                    && (budget.is_stopped() || self.has_other_trend())
                {
                    return None;
                }
            }
            if !periodicity::is_constant(&self.populations) {
                (next_examination, unrecognised) = (0, 0);
            } else if generation >= next_examination {
                next_examination = match self.examine(object_cache)? {
                    Examination::Settled => return self.find_onset(cells, generation),
                    Examination::Encounter(generations) => generation.saturating_add(generations),
                    Examination::Unrecognised if unrecognised == MAX_UNRECOGNISED => return None,
                    Examination::Unrecognised => {
                        unrecognised += 1;
                        generation + ((2 * SAMPLE_INTERVAL) << unrecognised)
                    }
                };
                // Single steps keep to the kind of pass that the examination ran.
                (0..SAMPLE_INTERVAL - 2).try_for_each(|_| self.step(1))?;
                continue;
            }
            self.step(SAMPLE_INTERVAL)?;
        }
        None
    }

    #[inline]
    fn step(&mut self, generations: u64) -> Option<()> {
        (self.engine.run(generations) == 0).then_some(())
    }

    fn has_other_trend(&self) -> bool {
        periodicity::find_trend(&self.populations)
            .is_some_and(|trend| trend != PopulationTrend::Repeats { period: 1 })
    }

    /// Splits the board into objects, with the current generation as their time 0. This runs two generations.
    fn examine(&mut self, object_cache: &mut ObjectCache) -> Option<Examination> {
        let area = self.engine.hold_ships().ok()?.map(with_room_for_windows);
        self.ash.clear();
        self.islands.add_removed_ships(&self.engine, &mut self.ash, object_cache)?;
        for parity in 0..2 {
            self.engine.capture(area.as_ref(), &mut self.stationary[parity]);
            self.step(1)?;
        }
        if self.islands.add_islands(&mut self.stationary, &mut self.ash, object_cache).is_none() {
            return Some(Examination::Unrecognised);
        }

        self.ships.clear();
        self.encounters.clear();
        self.stationary_population = [0; 2];
        let objects = self.ash.objects();
        let distance = object_cache.context.interaction_distance();
        for (index, placed) in objects.iter().enumerate() {
            if placed.object.is_moving() {
                let others = objects
                    .iter()
                    .enumerate()
                    .filter(|(other, placed)| *other < index || !placed.object.is_moving());
                self.encounters
                    .extend(others.filter_map(|(_, other)| collision_interval(placed, other, distance)));
                self.ships.push(placed.clone());
            } else {
                let populations = &placed.object.populations;
                self.stationary_population[0] += populations[0];
                self.stationary_population[1] += populations[populations.len() - 1];
            }
        }
        Some(match self.encounters.iter().filter_map(|interval| u64::try_from(*interval.end()).ok()).min() {
            // Two spaceships that fly side by side may be one object.
            Some(end) if end > MAX_GENERATIONS => Examination::Unrecognised,
            Some(end) => Examination::Encounter(end + 1),
            None if self.matches_ash(2) => Examination::Settled,
            None => Examination::Unrecognised,
        })
    }

    fn ash_population(&self, time: i64) -> u64 {
        let of_ship = |ship: &PlacedObject| {
            ship.object.populations[time.rem_euclid(ship.object.period() as i64) as usize]
        };
        self.stationary_population[time as usize & 1] + self.ships.iter().map(of_ship).sum::<u64>()
    }

    /// Whether the engine's cells are those of the ash at `time`: it has them all, they are distinct, and it has
    /// no more.
    fn matches_ash(&self, time: i64) -> bool {
        let stationary = &self.stationary[time as usize & 1];
        let is_in_ship = |ship: &PlacedObject, cell: Point| {
            let (phase, offset) = ship.phase_at(time);
            offset.x.abs_diff(cell.x) <= ship.object.radius + SAMPLE_INTERVAL
                && phase.state_at(cell.minus(offset)) != 0
        };
        self.engine.population() == self.ash_population(time)
            && self.engine.has_all_of(stationary)
            && self.ships.iter().enumerate().all(|(index, ship)| {
                let (phase, offset) = ship.phase_at(time);
                phase.points().map(|cell| cell.plus(offset)).all(|cell| {
                    self.engine.is_live(cell.x, cell.y)
                        && !stationary.is_live(cell.x, cell.y)
                        && !self.ships[..index].iter().any(|other| is_in_ship(other, cell))
                })
            })
    }

    /// Replays the run that started from `cells` and was found to be ash at generation `now`.
    fn find_onset(&mut self, cells: &Cells, now: u64) -> Option<(u64, u64)> {
        let is_irregular = |&index: &usize| {
            self.populations[index]
                != self.ash_population((index as u64 * SAMPLE_INTERVAL) as i64 - now as i64)
        };
        let earliest = (0..self.populations.len())
            .rfind(is_irregular)
            .map_or(0, |index| index as u64 * SAMPLE_INTERVAL + 1);
        let checkpoint = earliest / CHECKPOINT_INTERVAL;
        if checkpoint > 0 && now / CHECKPOINT_INTERVAL - checkpoint < CHECKPOINTS as u64 {
            self.engine.restore(&self.checkpoints[checkpoint as usize % CHECKPOINTS]);
            self.step(earliest % CHECKPOINT_INTERVAL)?;
        } else {
            // Starting again must keep the board, to which the frames belong. It has room for the cells already.
            self.engine.restart(0, cells)?;
            self.step(earliest)?;
        }
        let encounters = std::mem::take(&mut self.encounters);
        let onset = first_lasting_match(earliest as i64 - now as i64, &encounters, |generations, time| {
            self.step(generations).map(|()| self.matches_ash(time)).ok_or(())
        });
        self.encounters = encounters;
        onset.ok().map(|time| (now.saturating_add_signed(time), self.ash_population(time)))
    }
}

/// Widens a box by a generation's growth, and so that a frame has a window, and the strip east of it, at every cell.
fn with_room_for_windows([columns, rows]: Box2) -> Box2 {
    const EAST_MARGIN: i64 = 2 * Frame::WINDOW_WIDTH;
    [
        columns.start - Frame::WINDOW_WIDTH / 2..columns.end + EAST_MARGIN,
        rows.start - 1..rows.end + Frame::WINDOW_HEIGHT as i64,
    ]
}
