//! A fast path for the ordinary soup: one that leaves only small spaceships and small objects of period 1 or 2.
//!
//! It follows the steps of the general path, but keeps one board and all its buffers from soup to soup, and compares
//! bitmaps where that path builds lists of cells. It gives the same ending, or none.

use std::ops::RangeInclusive;

use super::onset::first_lasting_match;
use super::recorded_run::RecordedRun;
use super::{Separation, try_separate};
use crate::cells::Cells;
use crate::ending::ash::object::{ObjectCache, PlacedObject};
use crate::ending::ash::{Ash, IslandFinder, collision_interval};
use crate::ending::periodicity::{self, PopulationTrend};
use crate::ending::verdict::{Budget, CONFIRMATION_GENERATIONS, Ending};
use crate::engine::{BoardEngine, Frame, SAMPLE_INTERVAL, SavedBoard};
use crate::geometry::{Box2, Point};
use crate::limits::MAX_COORDINATE;

/// The generations between checkpoints, which is how often the engine measures its bounds anyway, and the number
/// of recent ones that are kept.
const CHECKPOINT_INTERVAL: u64 = 48;
const CHECKPOINTS: usize = 4;

/// The generations between searches for a longer period in the population, or for growth.
const TREND_SEARCH_INTERVAL: u64 = 4 * CHECKPOINT_INTERVAL;

/// The most generations that are run. One Life soup in a few thousand lasts longer.
const MAX_GENERATIONS: u64 = 20_000;

/// The most cells at the start, and the most that may be gained. A larger pattern is sure to leave something rare.
const MAX_START_POPULATION: u64 = 2048;
const MAX_GAIN: u64 = 4096;

/// While the population stays constant, the board is examined this many times more, at doubling intervals.
const MAX_UNRECOGNISED: u32 = 2;

/// The longest period that is looked for when the ash is not common. It covers the pulsar and the pentadecathlon.
const MAX_RARE_PERIOD: u64 = 60;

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

/// What a soup seems to have settled into.
enum AshKind {
    /// The objects that the last examination found.
    Common,
    Rare,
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

    /// The ending of `cells`, if the soup is ordinary. It may lack its apgcode unless that is wanted.
    pub(in crate::ending) fn classify(
        &mut self,
        cells: &Cells,
        budget: Budget<'_>,
        wants_apgcode: bool,
        object_cache: &mut ObjectCache,
    ) -> Option<Ending> {
        let is_tried = self.debt <= MAX_DEBT;
        let ending = is_tried.then(|| match self.run_to_ash(cells, budget, object_cache)? {
            AshKind::Common => {
                let (generation, population) = self.find_onset(cells)?;
                let encoder = &object_cache.context.encoder;
                let ending = self.ash.ending_without_apgcode(generation, population, encoder);
                if wants_apgcode { self.ash.with_apgcode(ending, encoder).ok() } else { Some(ending) }
            }
            AshKind::Rare => self.separate_in_general(cells, object_cache),
        });
        let ending = ending.flatten();
        self.debt = match ending {
            None if is_tried && self.debt + COST_OF_GIVING_UP > MAX_DEBT => 2 * MAX_DEBT,
            None if is_tried => self.debt + COST_OF_GIVING_UP,
            _ => self.debt.saturating_sub(1),
        };
        ending
    }

    /// Runs until the pattern looks settled. The last sample is then of that generation.
    fn run_to_ash(
        &mut self,
        cells: &Cells,
        budget: Budget<'_>,
        object_cache: &mut ObjectCache,
    ) -> Option<AshKind> {
        let start_population =
            Some(cells.population()).filter(|&population| population <= MAX_START_POPULATION)?;
        let longest_run = budget.generations.saturating_add(2 * CONFIRMATION_GENERATIONS);
        let mut work = 0;
        // The general path reports a run that crosses the limit on coordinates.
        if cells.corner().x.abs().max(cells.corner().y.abs()) > MAX_COORDINATE / 2 {
            return None;
        }
        self.engine.restart(0, cells)?;
        self.populations.clear();
        let mut next_examination = 0;
        let mut unrecognised = 0;
        for generation in (0..=budget.generations.min(MAX_GENERATIONS)).step_by(SAMPLE_INTERVAL as usize) {
            let population = self.engine.population();
            let gained = Some(population.saturating_sub(start_population))
                .filter(|&gained| gained <= budget.growth.min(MAX_GAIN))?;
            work += gained * SAMPLE_INTERVAL;
            // The general path may take longer to notice the ending, and must be sure not to meet its limit meanwhile.
            let within_budget = |kind| {
                (gained.saturating_mul(longest_run).saturating_add(work) <= budget.work).then_some(kind)
            };
            self.populations.push(population);
            if generation.is_multiple_of(CHECKPOINT_INTERVAL) && generation > 0 {
                self.engine.update().ok()?;
                self.engine
                    .save(&mut self.checkpoints[(generation / CHECKPOINT_INTERVAL) as usize % CHECKPOINTS]);
                match generation
                    .is_multiple_of(TREND_SEARCH_INTERVAL)
                    .then(|| periodicity::find_trend(&self.populations))
                    .flatten()
                {
                    _ if budget.is_stopped() => return None,
                    Some(PopulationTrend::Grows { .. }) => return None,
                    Some(PopulationTrend::Repeats { period: 2.. }) => return within_budget(AshKind::Rare),
                    _ => {}
                }
            }
            if !periodicity::is_constant(&self.populations) {
                (next_examination, unrecognised) = (0, 0);
            } else if generation >= next_examination {
                if unrecognised == MAX_UNRECOGNISED {
                    return within_budget(AshKind::Rare);
                }
                next_examination = match self.examine(object_cache)? {
                    Examination::Settled => return within_budget(AshKind::Common),
                    Examination::Encounter(generations) => generation.saturating_add(generations),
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

    /// The generation of the last sample.
    fn now(&self) -> u64 {
        (self.populations.len() as u64 - 1) * SAMPLE_INTERVAL
    }

    /// The generations of the checkpoints that are kept, oldest first.
    fn checkpoint_generations(&self) -> impl DoubleEndedIterator<Item = (u64, &SavedBoard)> {
        let newest = self.now() / CHECKPOINT_INTERVAL;
        let numbers = newest.saturating_sub(CHECKPOINTS as u64) + 1..=newest;
        numbers.map(|number| (number * CHECKPOINT_INTERVAL, &self.checkpoints[number as usize % CHECKPOINTS]))
    }

    /// Hands the run so far to the general method of finding ash, which spares running it again.
    #[cold]
    fn separate_in_general(&self, cells: &Cells, object_cache: &mut ObjectCache) -> Option<Ending> {
        let start = (0, object_cache.context.start_engine(cells).ok()?.checkpoint());
        let recent = self
            .checkpoint_generations()
            .map(|(generation, saved)| (generation, self.engine.checkpoint_of(saved.clone())));
        let run = RecordedRun::resume(self.populations.clone(), [start].into_iter().chain(recent).collect())
            .ok()?;
        match try_separate(&run, MAX_RARE_PERIOD, false, object_cache).ok()? {
            Separation::Settled(classification) => Some(classification.ending),
            Separation::RetryAfter { .. } => None,
        }
    }

    /// Splits the board into objects, with the current generation as their time 0. This runs two generations.
    fn examine(&mut self, object_cache: &mut ObjectCache) -> Option<Examination> {
        // After an update, no spaceship leaves or rejoins the board while the two generations are captured.
        self.engine.update().ok()?;
        let bounds = self.engine.bounds();
        let area = bounds.clone().map(with_room_for_windows);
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
        let earliest = self.earliest_onset() as i64 - self.now() as i64;
        for (index, placed) in objects.iter().enumerate() {
            if placed.object.is_moving() {
                let has_left = bounds.as_ref().is_some_and(|bounds| has_left(placed, bounds, earliest));
                let others = objects.iter().enumerate().filter(|(other, placed)| {
                    if placed.object.is_moving() { *other < index } else { !has_left }
                });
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

    /// The generation after the last sample that differs from the current one. Samples are a whole number of the
    /// ash's periods apart, so it cannot have begun sooner.
    fn earliest_onset(&self) -> u64 {
        let last_irregular =
            self.populations.iter().rposition(|sample| Some(sample) != self.populations.last());
        last_irregular.map_or(0, |index| index as u64 * SAMPLE_INTERVAL + 1)
    }

    /// The generation at which the ash began, and the population then. This replays the run from `cells`.
    fn find_onset(&mut self, cells: &Cells) -> Option<(u64, u64)> {
        let (now, earliest) = (self.now(), self.earliest_onset());
        let checkpoint = self
            .checkpoint_generations()
            .map(|(saved_at, _)| saved_at)
            .rfind(|&saved_at| saved_at <= earliest);
        match checkpoint {
            Some(saved_at) => self
                .engine
                .restore(&self.checkpoints[(saved_at / CHECKPOINT_INTERVAL) as usize % CHECKPOINTS]),
            // This keeps the board, to which the frames belong, since it has room for the cells already.
            None => self.engine.restart(0, cells)?,
        }
        self.step(earliest - checkpoint.unwrap_or(0))?;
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

/// Whether from `time` on, `ship` is too far beyond `bounds` to interact with an object that has a phase within them.
fn has_left(ship: &PlacedObject, bounds: &Box2, time: i64) -> bool {
    /// The interaction distance, a generation's growth, and one cell more against rounding.
    const MARGIN: f64 = 4.0;
    [ship.origin.x, ship.origin.y].into_iter().enumerate().any(|(axis, origin)| {
        let velocity = ship.object.velocity[axis];
        let [low, high] = ship.object.envelope[axis].map(|edge| edge + velocity * time as f64);
        velocity > 0.0 && low > (bounds[axis].end - origin) as f64 + MARGIN
            || velocity < 0.0 && high < (bounds[axis].start - origin) as f64 - MARGIN
    })
}
