//! Statistics and a census over any number of *games*. A game is one pattern, run until it ends.
//!
//! Tallies can be merged, and the result does not depend on the order of the games or on how they were divided among
//! tallies. Where several games could serve as an example, the one with the shortest name is kept, and then the first
//! in alphabetical order.

mod coverage;
mod error;
mod grouped;
mod limits;
mod names;
mod search_note;
mod stored;
mod summary;

use std::collections::BTreeMap;
use std::ops::Range;

use coverage::Coverage;
pub use coverage::CoverageGap;
pub use error::TallyError;
pub use grouped::{GroupedTally, Grouping};
pub use limits::GameLimits;
use names::Unnamed;
pub use search_note::SearchNote;
pub use summary::Share;

use crate::ending::EndingKind;
use crate::soup::{Shard, SoupGenerator};

/// The result of one game, as the input to [`Tally::add`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameRecord<'a> {
    /// The name of the starting pattern.
    pub name: Option<&'a str>,
    /// The rule, which tells apart games that start from the same soup.
    pub rule: &'a str,
    /// How the game ended.
    pub end: EndingKind,
    /// The length of the game, as given by [`Ending::steps`](crate::Ending::steps).
    pub steps: Option<u64>,
    /// The period of the final pattern.
    pub period: Option<u64>,
    /// The apgcode and count of each kind of object in the ash.
    pub objects: &'a [(&'a str, u64)],
    /// The shard, if this game is its first soup.
    pub shard: Option<Shard>,
    /// The limits under which it was classified. They are recorded only for soups.
    pub limits: GameLimits,
}

impl GameRecord<'_> {
    /// A record with only the kind of ending. Set the other fields as they are known.
    pub fn new(end: EndingKind) -> Self {
        Self {
            name: None,
            rule: "",
            end,
            steps: None,
            period: None,
            objects: &[],
            shard: None,
            limits: GameLimits::default(),
        }
    }
}

/// A number, and the name of a game that it comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CountWithExample {
    /// The steps of the longest game, or the count of an object.
    pub number: u64,
    /// The game's name, if it had one.
    pub example: Option<String>,
}

impl CountWithExample {
    /// Makes `name` the example if it sorts before the current one. Shorter names sort first, so soup 9 precedes soup 10.
    fn consider_example(&mut self, name: Option<&str>) {
        if let Some(name) = name
            && self.example.as_deref().is_none_or(|example| (name.len(), name) < (example.len(), example))
        {
            self.example = Some(name.to_owned());
        }
    }
}

/// Totals over games.
///
/// ```
/// use life_core::tally::{GameRecord, Tally};
///
/// let mut game = GameRecord::new(life_core::EndingKind::Stable);
/// game.steps = Some(3);
/// game.objects = &[("xs4_33", 2)];
/// let mut tally = Tally::default();
/// tally.add(game)?;
/// tally.merge(Tally::from_json(&tally.to_json())?)?;
/// assert_eq!((tally.games(), tally.total_steps(), tally.objects()[0].1.number), (2, 6, 4));
/// # Ok::<(), life_core::tally::TallyError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    ends: BTreeMap<EndingKind, u64>,
    total_steps: u128,
    longest: Option<CountWithExample>,
    /// The number of games for each final period.
    periods: BTreeMap<u64, u64>,
    /// The number of games for each length, rounded down to two significant figures.
    lengths: BTreeMap<u64, u64>,
    /// The census, by apgcode.
    objects: BTreeMap<String, CountWithExample>,
    unnamed: Unnamed,
    coverage: Coverage,
    interruption: Interruption,
}

/// Whether counting stopped early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Interruption {
    #[default]
    None,
    /// It stopped within a search, so the totals are whole once the rest of that search is added.
    WithinSearch,
    /// It stopped, and there is no telling what is missing.
    Anywhere,
}

impl Tally {
    /// Adds one game. Fails if the game repeats a soup of a sharded search, or is a shard of a different search.
    pub fn add(&mut self, game: GameRecord<'_>) -> Result<(), TallyError> {
        if let Some(name) = game.name {
            self.coverage.add(name, game.rule, game.shard, game.limits)?;
        }
        self.add_games(game, 1);
        Ok(())
    }

    /// Adds `games` games like this one, without recording which soups they are.
    pub(crate) fn add_games(&mut self, game: GameRecord<'_>, games: u64) {
        add_count(&mut self.ends, game.end, games);
        if let Some(period) = game.period {
            add_count(&mut self.periods, period, games);
        }
        if let Some(steps) = game.steps {
            self.total_steps = self.total_steps.saturating_add(u128::from(steps) * u128::from(games));
            add_count(&mut self.lengths, two_significant_figures(steps), games);
            self.update_longest(steps, game.name);
        }
        self.unnamed.add_game(game.rule, game.objects);
        for &(apgcode, number) in game.objects {
            self.add_objects(apgcode, number.saturating_mul(games), game.name);
        }
    }

    /// Whether `game` is the longest so far or has a new object, and so would be an example whatever its name.
    pub(crate) fn lacks_example_for(&self, game: &GameRecord<'_>) -> bool {
        game.steps > self.longest.as_ref().map(|longest| longest.number)
            || game.objects.iter().any(|&(apgcode, _)| !self.objects.contains_key(apgcode))
    }

    /// Records which soups the games of [`add_games`](Self::add_games) were.
    pub(crate) fn record_soups(
        &mut self,
        series: &SoupGenerator,
        numbers: Range<u128>,
        shard: Option<Shard>,
        limits: GameLimits,
    ) -> Result<(), TallyError> {
        if numbers.is_empty() {
            return Ok(());
        }
        self.coverage.adopt(limits)?;
        self.coverage.add_range(&series.spec().to_string(), &series.rule().to_string(), shard, numbers)
    }

    /// Adds all the games of `other`. Fails for the same reasons as [`add`](Self::add).
    pub fn merge(&mut self, other: Self) -> Result<(), TallyError> {
        self.coverage.merge(other.coverage)?;
        self.unnamed.merge(other.unnamed);
        merge_counts(&mut self.ends, other.ends);
        merge_counts(&mut self.periods, other.periods);
        merge_counts(&mut self.lengths, other.lengths);
        self.total_steps = self.total_steps.saturating_add(other.total_steps);
        if let Some(longest) = other.longest {
            self.update_longest(longest.number, longest.example.as_deref());
        }
        for (apgcode, CountWithExample { number, example }) in other.objects {
            self.add_objects(&apgcode, number, example.as_deref());
        }
        self.interruption = self.interruption.max(other.interruption);
        Ok(())
    }

    /// Records that counting stopped early, so that the totals are reported as partial.
    pub fn interrupt(&mut self) {
        self.interrupt_at(self.games());
    }

    /// Records that counting stopped after `games` games.
    fn interrupt_at(&mut self, games: u64) {
        let is_within_search = self.coverage.accounts_for(games) && !self.coverage.is_complete();
        let interruption = if is_within_search { Interruption::WithinSearch } else { Interruption::Anywhere };
        self.interruption = self.interruption.max(interruption);
    }

    fn is_interrupted(&self) -> bool {
        match self.interruption {
            Interruption::None => false,
            Interruption::WithinSearch => !self.coverage.is_complete() && !self.is_one_shard(),
            Interruption::Anywhere => true,
        }
    }

    /// The limits under which the soups were classified.
    pub fn limits(&self) -> GameLimits {
        self.coverage.limits
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        sum(&self.ends)
    }

    /// The number of games with this kind of ending.
    pub fn games_ending(&self, end: EndingKind) -> u64 {
        self.ends.get(&end).copied().unwrap_or(0)
    }

    /// The sum of the lengths of all games that have a length.
    pub fn total_steps(&self) -> u128 {
        self.total_steps
    }

    /// The mean length of the games that have a length, or `None` if no game has one.
    pub fn average_steps(&self) -> Option<f64> {
        let games = sum(&self.lengths);
        (games > 0).then(|| self.total_steps as f64 / games as f64)
    }

    /// The length and the name of the longest game.
    pub fn longest(&self) -> Option<&CountWithExample> {
        self.longest.as_ref()
    }

    /// Each period and the number of games that ended with it, in increasing order.
    pub fn periods(&self) -> impl Iterator<Item = (u64, u64)> {
        self.periods.iter().map(|(&period, &games)| (period, games))
    }

    /// Each length, rounded down to two significant figures, and the number of games of that length, in increasing order.
    pub fn lengths(&self) -> impl Iterator<Item = (u64, u64)> {
        self.lengths.iter().map(|(&steps, &games)| (steps, games))
    }

    /// The census: each apgcode with its count and an example, the commonest first.
    pub fn objects(&self) -> Vec<(&str, &CountWithExample)> {
        let mut objects: Vec<_> =
            self.objects.iter().map(|(apgcode, entry)| (apgcode.as_str(), entry)).collect();
        objects.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.number));
        objects
    }

    /// The name in Life of an object of the census, unless it was counted under a rule in which it is another object.
    pub fn object_name(&self, apgcode: &str) -> Option<&'static str> {
        self.unnamed.name_of(apgcode)
    }

    /// The reasons why these totals do not cover a whole search. Empty if nothing is known to be missing.
    pub fn gaps(&self) -> Vec<CoverageGap> {
        let interrupted = self.is_interrupted().then_some(CoverageGap::Interrupted);
        interrupted.into_iter().chain(self.coverage.gaps()).collect()
    }

    /// Whether the tally has one complete shard, the same at each point of a sweep, and no other sharded soup.
    pub fn is_one_shard(&self) -> bool {
        let sharded = self.coverage.searches.iter().filter(|search| search.first_shard.is_some());
        let mut parts = sharded.map(|search| search.only_shard().map(|shard| (shard.index, shard.count)));
        parts.next().flatten().is_some_and(|first| parts.all(|part| part == Some(first)))
    }

    /// The number of games that repeated a soup already counted. In a sharded search, a repeat is an error instead.
    pub fn duplicates(&self) -> u64 {
        self.coverage.duplicates
    }

    fn update_longest(&mut self, steps: u64, name: Option<&str>) {
        let longest = self.longest.get_or_insert_default();
        if steps > longest.number {
            *longest = CountWithExample { number: steps, example: None };
        }
        if steps == longest.number {
            longest.consider_example(name);
        }
    }

    fn add_objects(&mut self, apgcode: &str, number: u64, name: Option<&str>) {
        let entry = match self.objects.get_mut(apgcode) {
            Some(entry) => entry,
            None => self.objects.entry(apgcode.to_owned()).or_default(),
        };
        entry.number = entry.number.saturating_add(number);
        entry.consider_example(name);
    }
}

fn add_count<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K, games: u64) {
    let count = counts.entry(key).or_default();
    *count = count.saturating_add(games);
}

fn merge_counts<K: Ord>(counts: &mut BTreeMap<K, u64>, other: BTreeMap<K, u64>) {
    for (key, games) in other {
        add_count(counts, key, games);
    }
}

fn sum<K>(counts: &BTreeMap<K, u64>) -> u64 {
    counts.values().fold(0, |sum, &games| sum.saturating_add(games))
}

/// Rounds `steps` down. Fixed buckets keep the histogram of lengths small, and let any two histograms merge.
fn two_significant_figures(steps: u64) -> u64 {
    if steps < 100 { steps } else { steps - steps % 10_u64.pow(steps.ilog10() - 1) }
}

#[cfg(test)]
mod tests;
