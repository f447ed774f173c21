//! Takes soups to totals in one process, with no name or text made for each.
//!
//! A [`Census`] of one series is cut into [`Task`]s, which any threads can run. The totals are those of classifying
//! every soup and adding it to a [`GroupedTally`], however the series was cut. Small bounded grids under a two-state
//! 3x3 rule run on the bit-sliced engine, and all other soups go to the [`Classifier`].
//!
//! ```
//! use life_core::census::Census;
//! use life_core::tally::{GameLimits, GroupedTally, Grouping};
//! use life_core::{Size, SoupGenerator, SoupSpec, Symmetry};
//!
//! let spec = SoupSpec::all(Size::new(4, 4).unwrap(), Symmetry::default())?;
//! let soups = SoupGenerator::new("B3/S23:P4,4".parse()?, spec)?;
//! let limits = GameLimits::default();
//! let (mut totals, mut classifier) = (GroupedTally::new(Grouping::Pooled), limits.classifier());
//! for task in Census::new(soups, 0..1 << 16, None, limits, Grouping::Pooled).tasks(0) {
//!     task.run(&mut classifier)?.add_to(&mut totals)?;
//! }
//! assert_eq!(totals.groups().next().unwrap().1.total_steps(), 316_786);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod checkpoint;
mod cycles;
mod games;
mod symmetry;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use boards::Boards;
pub use checkpoint::{Checkpoint, Plan};

use crate::ending::{Classifier, Ending, EndingKind};
use crate::limits::LimitError;
use crate::soup::{Shard, SoupError, SoupGenerator};
use crate::tally::{GameLimits, GameRecord, GroupedTally, Grouping, Tally, TallyError};

/// Fewer random soups than this are quicker one by one.
const MIN_SLICED_SOUPS: u128 = 32;

/// The totals that are wanted of a range of soups of one series.
pub struct Census {
    generator: SoupGenerator,
    rulestring: String,
    numbers: Range<u128>,
    shard: Option<Shard>,
    limits: GameLimits,
    by_population: bool,
    boards: Option<Boards>,
    /// The next task has up to 2 to this power soups. Each task that ends adjusts it.
    task_bits: AtomicU32,
}

impl Census {
    /// A census of the soups with these `numbers`, which are those of `shard` if there is one.
    pub fn new(
        generator: SoupGenerator,
        numbers: Range<u128>,
        shard: Option<Shard>,
        limits: GameLimits,
        grouping: Grouping,
    ) -> Self {
        let is_worth_slicing = numbers.end.saturating_sub(numbers.start) >= MIN_SLICED_SOUPS;
        let fits = numbers.end <= 1 << u64::BITS;
        let boards = (is_worth_slicing && fits).then(|| Boards::new(&generator, &numbers, limits)).flatten();
        Self {
            rulestring: generator.rule().to_string(),
            task_bits: AtomicU32::new(Pace::of(boards.is_some()).bits.start),
            by_population: grouping == Grouping::Population,
            generator,
            numbers,
            shard,
            limits,
            boards,
        }
    }

    /// The tasks in order, leaving out the soups before number `from`. Take each one only when it can be run, because
    /// its size follows from how long the earlier ones took.
    pub fn tasks(self, from: u128) -> impl Iterator<Item = Task> {
        let census = Arc::new(self);
        let mut start = from.max(census.numbers.start);
        std::iter::from_fn(move || {
            let last_of_block = start | ((1 << census.task_bits.load(Ordering::Relaxed)) - 1);
            let numbers = start..last_of_block.saturating_add(1).min(census.numbers.end);
            start = numbers.end;
            (!numbers.is_empty()).then(|| Task { census: census.clone(), numbers })
        })
    }

    /// Counts `games` games like soup `number`. Soups must come in order, so that only a new example needs a name.
    fn count(&self, tally: &mut Tally, number: u128, ending: Option<&Ending>, games: u64) {
        let objects = ending.iter().flat_map(|ending| &ending.objects);
        let objects = Vec::from_iter(objects.map(|(apgcode, count)| (apgcode.as_str(), *count)));
        let mut game = GameRecord::new(ending.map_or(EndingKind::Undecided, |ending| ending.end));
        game.rule = &self.rulestring;
        game.steps = ending.and_then(Ending::steps);
        game.period = ending.and_then(|ending| ending.period);
        game.objects = &objects;
        let name = tally.lacks_example_for(&game).then(|| self.generator.name(number));
        game.name = name.as_deref();
        tally.add_games(game, games);
    }
}

/// How the size of a task is chosen.
struct Pace {
    bits: Range<u32>,
    /// Tasks grow until they take this long.
    time: Duration,
}

impl Pace {
    /// The bit-sliced engine needs many boards to pack.
    fn of(is_sliced: bool) -> Self {
        let (bits, milliseconds) = if is_sliced { (9..26, 100) } else { (0..16, 15) };
        Self { bits, time: Duration::from_millis(milliseconds) }
    }
}

/// Some consecutive soups of a [`Census`].
pub struct Task {
    census: Arc<Census>,
    numbers: Range<u128>,
}

impl Task {
    /// Plays the games. `classifier` must have the limits of the census.
    pub fn run(self, classifier: &mut Classifier) -> Result<Part, SoupError> {
        let started = Instant::now();
        let (census, numbers) = (&*self.census, self.numbers.clone());
        let mut tallies = BTreeMap::<u64, Tally>::new();
        let mut errors = Vec::new();
        if let Some(boards) = &census.boards {
            let (first, last) = (numbers.start as u64, (numbers.end - 1) as u64);
            let mut counts = Vec::from_iter(games::play(boards, first, last, census.by_population)?);
            counts.sort_unstable_by_key(|(_, count)| count.first);
            for ((population, cycle), count) in counts {
                let (tally, ending) =
                    (tallies.entry(population).or_default(), cycle.map(|cycle| cycle.ending()));
                census.count(tally, count.first.into(), ending.as_ref(), count.games);
            }
        } else {
            for number in numbers.clone() {
                let soup = census.generator.unnamed_soup(number)?;
                let population = if census.by_population { soup.cells()?.population() } else { 0 };
                let ending = classifier.classify_for_census(&soup);
                census.count(tallies.entry(population).or_default(), number, Some(&ending), 1);
                errors.extend(ending.error.map(|error| (census.generator.name(number), error)));
            }
        }
        let Pace { bits, time } = Pace::of(census.boards.is_some());
        let (own_bits, elapsed) = ((numbers.end - numbers.start).ilog2(), started.elapsed());
        if elapsed < time {
            census.task_bits.fetch_max((own_bits + 1).min(bits.end), Ordering::Relaxed);
        } else if elapsed > 5 * time {
            census.task_bits.store(own_bits.saturating_sub(1).max(bits.start), Ordering::Relaxed);
        }
        Ok(Part { task: self, tallies, errors })
    }
}

/// The totals of a [`Task`].
pub struct Part {
    task: Task,
    /// By starting population, or all under 0.
    tallies: BTreeMap<u64, Tally>,
    errors: Vec<(String, LimitError)>,
}

impl Part {
    /// The number from which the census goes on after this part.
    pub fn next_soup(&self) -> u128 {
        self.task.numbers.end
    }

    /// The number of games that it counts.
    pub fn games(&self) -> u64 {
        self.tallies.values().map(Tally::games).sum()
    }

    /// The name of each soup that met one of the library's own limits, and that limit.
    pub fn errors(&self) -> &[(String, LimitError)] {
        &self.errors
    }

    /// Adds this part to the totals of the parts before it.
    ///
    /// A census that uses symmetry counts a soup together with its images, which lie all over the series. It therefore
    /// lists no soup as counted until its last part.
    pub fn add_to(mut self, totals: &mut GroupedTally) -> Result<(), TallyError> {
        let Task { census, numbers } = self.task;
        let uses_symmetry = census.boards.as_ref().is_some_and(|boards| boards.symmetries.order() > 1);
        let counted = match uses_symmetry {
            true => (numbers.end == census.numbers.end).then(|| census.numbers.clone()),
            false => Some(numbers),
        };
        if let Some((counted, tally)) = counted.zip(self.tallies.values_mut().next()) {
            tally.record_soups(&census.generator, counted, census.shard, census.limits)?;
        }
        let mut tallies = self.tallies.into_iter();
        tallies.try_for_each(|(population, tally)| {
            totals.merge_series(&census.generator, Some(population), tally)
        })
    }
}

#[cfg(test)]
mod tests;
