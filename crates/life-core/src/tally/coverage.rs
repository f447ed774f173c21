//! Records which soups have been counted, to detect a shard that is missing, incomplete or given twice.

use std::fmt;
use std::ops::Range;

use super::error::TallyError;
use super::limits::GameLimits;
use crate::soup::{Shard, SoupSpec, split_name};

/// The most ranges of soup numbers kept for an unsharded search. A filtered stream of soups has a range for nearly
/// every soup, so without this limit memory would grow with the stream.
const MAX_RANGES: usize = 256;
/// Once this many searches are tracked, new unsharded ones are ignored, which also bounds memory.
const MAX_SEARCHES: usize = 256;

/// A reason why a tally does not cover a whole search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CoverageGap {
    /// Counting was stopped before the last game.
    Interrupted,
    /// Only some of this shard's games were counted.
    #[non_exhaustive]
    Short {
        /// The name of the series, with the rule if that is not B3/S23.
        series: String,
        /// The incomplete shard.
        shard: Shard,
    },
    /// No game of one or more consecutive shards was counted.
    #[non_exhaustive]
    Missing {
        /// The name of the series, with the rule if that is not B3/S23.
        series: String,
        /// The first missing shard.
        first: Shard,
        /// The last missing shard.
        last: Shard,
    },
}

impl fmt::Display for CoverageGap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => write!(f, "the count was interrupted"),
            Self::Short { series, shard } => {
                write!(f, "shard {}/{} of {series} is cut short", shard.index, shard.count)
            }
            Self::Missing { series, first, last } if first == last => {
                write!(f, "shard {}/{} of {series} is missing", first.index, first.count)
            }
            Self::Missing { series, first, last } => write!(
                f,
                "shards {0}/{2} to {1}/{2} of {series} are missing",
                first.index, last.index, first.count
            ),
        }
    }
}

/// The soups of one series that have been run under one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Search {
    pub(super) series: String,
    pub(super) rule: String,
    /// The numbers of the soups counted, as sorted ranges that neither overlap nor touch.
    pub(super) numbers: Vec<Range<u128>>,
    /// Shard 1 of a sharded search, which gives the number of shards and of soups to expect.
    pub(super) first_shard: Option<Shard>,
}

/// The soups counted in every search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Coverage {
    /// Sorted by series and then by rule.
    pub(super) searches: Vec<Search>,
    /// The number of times that a soup of an unsharded search was counted again.
    pub(super) duplicates: u64,
    /// The limits under which all the soups were classified.
    pub(super) limits: GameLimits,
}

impl Coverage {
    /// Records the soup called `name`. A name that is not a soup's is ignored.
    pub(super) fn add(
        &mut self,
        name: &str,
        rule: &str,
        shard: Option<Shard>,
        limits: GameLimits,
    ) -> Result<(), TallyError> {
        match split_name(name) {
            Some((series, number)) if number < u128::MAX => {
                self.adopt(limits)?;
                self.add_range(series, rule, shard, number..number + 1)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn adopt(&mut self, limits: GameLimits) -> Result<(), TallyError> {
        if limits != self.limits && !self.searches.is_empty() {
            return Err(TallyError::DifferentLimits(self.limits.to_string(), limits.to_string()));
        }
        self.limits = limits;
        Ok(())
    }

    pub(super) fn merge(&mut self, other: Self) -> Result<(), TallyError> {
        if !other.searches.is_empty() {
            self.adopt(other.limits)?;
        }
        self.duplicates = self.duplicates.saturating_add(other.duplicates);
        for search in other.searches {
            for range in search.numbers {
                self.add_range(&search.series, &search.rule, search.first_shard, range)?;
            }
        }
        Ok(())
    }

    /// Records a non-empty range of soups. `shard` is any shard of their search, if one is known.
    pub(super) fn add_range(
        &mut self,
        series: &str,
        rule: &str,
        shard: Option<Shard>,
        range: Range<u128>,
    ) -> Result<(), TallyError> {
        let found =
            self.searches.binary_search_by(|search| (&*search.series, &*search.rule).cmp(&(series, rule)));
        let index = match found {
            Ok(index) => index,
            Err(_) if shard.is_none() && self.searches.len() >= MAX_SEARCHES => return Ok(()),
            Err(index) => {
                let search = Search {
                    series: series.into(),
                    rule: rule.into(),
                    numbers: Vec::new(),
                    first_shard: None,
                };
                self.searches.insert(index, search);
                index
            }
        };
        let search = &mut self.searches[index];
        if let Some(shard) = shard {
            let first_shard = Shard { index: 1, ..shard };
            if *search.first_shard.get_or_insert(first_shard) != first_shard {
                return Err(TallyError::Mismatch { series: series.into() });
            }
        }
        let duplicates = search.insert(range)?;
        self.duplicates = self.duplicates.saturating_add(duplicates);
        Ok(())
    }

    /// The rule of every search, if they have the same one and their soups account for all of `games`.
    pub(super) fn only_rule(&self, games: u64) -> Option<&str> {
        let rule = &self.searches.first()?.rule;
        (self.accounts_for(games) && self.searches.iter().all(|search| search.rule == *rule)).then_some(rule)
    }

    /// Whether there are some `games`, and all of them are soups of these searches.
    pub(super) fn accounts_for(&self, games: u64) -> bool {
        let ranges = self.searches.iter().flat_map(|search| &search.numbers);
        let soups =
            ranges.map(|range| range.end - range.start).fold(self.duplicates.into(), u128::saturating_add);
        games > 0 && soups == games.into()
    }

    /// Whether the size of every search is known, and all its soups have been counted.
    pub(super) fn is_complete(&self) -> bool {
        self.searches
            .iter()
            .all(|search| search.total().is_some_and(|total| search.uncounted(total).next().is_none()))
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = CoverageGap> {
        self.searches.iter().flat_map(Search::gaps)
    }
}

impl Search {
    /// Adds a range of soups, and returns how many were already counted. In a sharded search, that is an error.
    fn insert(&mut self, new: Range<u128>) -> Result<u64, TallyError> {
        // Soups usually arrive in order.
        if let Some(last) = self.numbers.last_mut().filter(|last| last.end == new.start) {
            last.end = new.end;
            return Ok(0);
        }
        let is_sharded = self.first_shard.is_some();
        let first_touching = self.numbers.partition_point(|old| old.end < new.start);
        let touching = first_touching..self.numbers.partition_point(|old| old.start <= new.end);
        let mut joined = new.clone();
        let mut duplicates = 0;
        for old in &self.numbers[touching.clone()] {
            let overlap = old.start.max(new.start)..old.end.min(new.end);
            if is_sharded && !overlap.is_empty() {
                return Err(TallyError::Twice { soup: format!("{}-{}", self.series, overlap.start) });
            }
            duplicates += overlap.end - overlap.start;
            joined = joined.start.min(old.start)..joined.end.max(old.end);
        }
        if is_sharded || !touching.is_empty() || self.numbers.len() < MAX_RANGES {
            self.numbers.splice(touching, [joined]);
        }
        Ok(duplicates.try_into().unwrap_or(u64::MAX))
    }

    /// The series that the name describes.
    pub(super) fn spec(&self) -> Option<SoupSpec> {
        Some(SoupSpec::of_soup(&format!("{}-0", self.series))?.0)
    }

    /// The number of soups in the whole search, which is known if it is sharded or has every board of a size.
    fn total(&self) -> Option<u128> {
        let every_board = || self.spec()?.count();
        self.first_shard.map(|shard| shard.total).or_else(every_board)
    }

    /// The shard whose soups are exactly those counted, if there is one.
    pub(super) fn only_shard(&self) -> Option<Shard> {
        let [range] = &self.numbers[..] else { return None };
        Some(self.first_shard?.containing(range.start)).filter(|shard| shard.numbers() == *range)
    }

    /// The ranges of soup numbers below `total` that have not been counted.
    fn uncounted(&self, total: u128) -> impl Iterator<Item = Range<u128>> {
        let starts = [0].into_iter().chain(self.numbers.iter().map(|range| range.end));
        let ends = self.numbers.iter().map(move |range| range.start.min(total)).chain([total]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty())
    }

    /// The shards that are incomplete or missing, in order. An unsharded search has none.
    pub(super) fn gaps(&self) -> Vec<CoverageGap> {
        let Some(first_shard) = self.first_shard else { return Vec::new() };
        let series = match self.rule.as_str() {
            "B3/S23" => self.series.clone(),
            rule => format!("{} under {rule}", self.series),
        };
        let short = |shard| CoverageGap::Short { series: series.clone(), shard };
        let mut gaps = Vec::new();
        for uncounted in self.uncounted(first_shard.total) {
            // The shards at the two ends of the range may be partly counted. Those between them are missing.
            let mut first = first_shard.containing(uncounted.start);
            let mut last = first_shard.containing(uncounted.end - 1);
            if first.numbers().start != uncounted.start {
                gaps.push(short(first));
                first.index = first.index.saturating_add(1);
            }
            let mut short_last = None;
            if last.numbers().end != uncounted.end {
                short_last = Some(short(last));
                last.index -= 1;
            }
            if first.index <= last.index {
                gaps.push(CoverageGap::Missing { series: series.clone(), first, last });
            }
            gaps.extend(short_last);
        }
        gaps.dedup();
        gaps
    }
}
