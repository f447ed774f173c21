//! Totals over any number of games.
//!
//! A tally is a value that merges, and neither the order of the games nor how they were shared out
//! changes its
//! figures. Where one game stands for many, it is the one whose name comes first.

mod coverage;
mod error;
mod stored;

use std::collections::BTreeMap;

use coverage::Coverage;
pub use coverage::CoverageGap;
pub use error::TallyError;

#[doc(hidden)]
#[allow(deprecated)]
pub use crate::deprecated::tally::{Exemplified, Game, Gap};
use crate::ending::EndingKind;
use crate::soup::Shard;

/// What a tally needs to know of one game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameRecord<'a> {
    /// The name of the starting pattern.
    pub name: Option<&'a str>,
    /// The rule, which tells apart games that start from the same soup.
    pub rule: &'a str,
    /// How it ended.
    pub end: EndingKind,
    /// Its length, if it has one.
    pub steps: Option<u64>,
    /// The period that it ended with.
    pub period: Option<u64>,
    /// The apgcode and the number of each kind of object left.
    pub objects: &'a [(&'a str, u64)],
    /// The shard that it is the first of.
    pub shard: Option<Shard>,
}

impl GameRecord<'_> {
    /// A game of which only the end is known.
    pub fn new(end: EndingKind) -> Self {
        Self { name: None, rule: "", end, steps: None, period: None, objects: &[], shard: None }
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
    /// Shorter names come first, so that soup 9 comes before soup 10.
    fn offer(&mut self, name: Option<&str>) {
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
/// (game.steps, game.objects) = (Some(3), &[("xs4_33", 2)]);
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
    periods: BTreeMap<u64, u64>,
    lengths: BTreeMap<u64, u64>,
    objects: BTreeMap<String, CountWithExample>,
    coverage: Coverage,
    is_interrupted: bool,
}

impl Tally {
    /// Counts one game. It is an error if that is a soup of a shard that has been counted.
    pub fn add(&mut self, game: GameRecord<'_>) -> Result<(), TallyError> {
        if let Some(name) = game.name {
            self.coverage.add(name, game.rule, game.shard)?;
        }
        count(&mut self.ends, game.end, 1);
        if let Some(period) = game.period {
            count(&mut self.periods, period, 1);
        }
        if let Some(steps) = game.steps {
            self.total_steps = self.total_steps.saturating_add(steps.into());
            count(&mut self.lengths, two_figures(steps), 1);
            self.offer_longest(steps, game.name);
        }
        game.objects.iter().for_each(|&(apgcode, number)| self.add_objects(apgcode, number, game.name));
        Ok(())
    }

    /// Counts all the games of another tally, with the same proviso.
    pub fn merge(&mut self, other: Self) -> Result<(), TallyError> {
        self.coverage.merge(other.coverage)?;
        other.ends.into_iter().for_each(|(end, games)| count(&mut self.ends, end, games));
        other.periods.into_iter().for_each(|(period, games)| count(&mut self.periods, period, games));
        other.lengths.into_iter().for_each(|(steps, games)| count(&mut self.lengths, steps, games));
        self.total_steps = self.total_steps.saturating_add(other.total_steps);
        if let Some(longest) = other.longest {
            self.offer_longest(longest.number, longest.example.as_deref());
        }
        for (apgcode, CountWithExample { number, example }) in other.objects {
            self.add_objects(&apgcode, number, example.as_deref());
        }
        self.is_interrupted |= other.is_interrupted;
        Ok(())
    }

    /// Notes that counting was stopped before the games ran out.
    pub fn interrupt(&mut self) {
        self.is_interrupted = true;
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        sum(&self.ends)
    }

    /// The number that ended this way.
    pub fn games_ending(&self, end: EndingKind) -> u64 {
        self.ends.get(&end).copied().unwrap_or(0)
    }

    /// The steps of all the games that have a length.
    pub fn total_steps(&self) -> u128 {
        self.total_steps
    }

    /// Their average, if there are any.
    pub fn average_steps(&self) -> Option<f64> {
        Some(sum(&self.lengths))
            .filter(|&games| games > 0)
            .map(|games| self.total_steps as f64 / games as f64)
    }

    /// The steps and the name of the longest.
    pub fn longest(&self) -> Option<&CountWithExample> {
        self.longest.as_ref()
    }

    /// Each period and the number of games that ended with it, in order.
    pub fn periods(&self) -> impl Iterator<Item = (u64, u64)> {
        self.periods.iter().map(|(&period, &games)| (period, games))
    }

    /// Each length, rounded down to two figures, and the number of games of that length, in order.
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

    /// The ways in which these are not the totals of a whole search.
    pub fn gaps(&self) -> Vec<CoverageGap> {
        self.is_interrupted
            .then_some(CoverageGap::Interrupted)
            .into_iter()
            .chain(self.coverage.gaps())
            .collect()
    }

    /// Whether the only sharded soups here are all those of one shard.
    pub fn is_one_shard(&self) -> bool {
        let mut sharded =
            self.coverage.searches.iter().filter_map(|search| Some((search.plan?, &search.numbers[..])));
        matches!((sharded.next(), sharded.next()), (Some((plan, [numbers])), None) if plan.holding(numbers.start).numbers() == *numbers)
    }

    /// The number of games that were a soup counted before, outside any shard.
    pub fn duplicates(&self) -> u64 {
        self.coverage.repeats
    }

    fn offer_longest(&mut self, steps: u64, name: Option<&str>) {
        let longest = self.longest.get_or_insert_default();
        if steps > longest.number {
            *longest = CountWithExample { number: steps, example: None };
        }
        if steps == longest.number {
            longest.offer(name);
        }
    }

    fn add_objects(&mut self, apgcode: &str, number: u64, name: Option<&str>) {
        let entry = match self.objects.get_mut(apgcode) {
            Some(entry) => entry,
            None => self.objects.entry(apgcode.to_owned()).or_default(),
        };
        entry.number = entry.number.saturating_add(number);
        entry.offer(name);
    }
}

fn count<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K, games: u64) {
    let count = counts.entry(key).or_default();
    *count = count.saturating_add(games);
}

fn sum<K>(counts: &BTreeMap<K, u64>) -> u64 {
    counts.values().fold(0, |sum, &games| sum.saturating_add(games))
}

/// This keeps the histogram small however long the games are, and lets any two merge.
fn two_figures(steps: u64) -> u64 {
    if steps < 100 { steps } else { steps - steps % 10_u64.pow(steps.ilog10() - 1) }
}

#[cfg(test)]
mod tests;
