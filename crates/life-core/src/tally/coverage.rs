//! Which soups have been counted, so that a shard that is missing, short or given twice shows.

use std::fmt;
use std::ops::Range;

use super::error::TallyError;
use crate::soup::{Shard, split_name};

// A filtered stream of soups is all holes. Unless it is sharded, it is followed only this far.
const MAX_RANGES: usize = 256;
const MAX_SEARCHES: usize = 256;

/// A way in which totals are not those of a whole search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CoverageGap {
    /// Counting was stopped before the games ran out.
    Interrupted,
    /// Only some of this shard's games are there.
    #[non_exhaustive]
    Short {
        /// The start of the soups' names, and the rule if it is not plain Life.
        series: String,
        /// The shard.
        shard: Shard,
    },
    /// None of the games of some shards are there.
    #[non_exhaustive]
    Missing {
        /// The start of the soups' names, and the rule if it is not plain Life.
        series: String,
        /// The first of them.
        first: Shard,
        /// The last of them.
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
    /// In order, and not touching.
    pub(super) numbers: Vec<Range<u128>>,
    /// The first shard of the search, if it is sharded.
    pub(super) plan: Option<Shard>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Coverage {
    /// In order of series and rule.
    pub(super) searches: Vec<Search>,
    pub(super) repeats: u64,
}

impl Coverage {
    pub(super) fn add(&mut self, name: &str, rule: &str, shard: Option<Shard>) -> Result<(), TallyError> {
        let Some((series, number)) = split_name(name).filter(|&(_, number)| number < u128::MAX) else {
            return Ok(());
        };
        self.cover(series, rule, shard, number..number + 1)
    }

    pub(super) fn merge(&mut self, other: Self) -> Result<(), TallyError> {
        self.repeats = self.repeats.saturating_add(other.repeats);
        for Search { series, rule, numbers, plan } in other.searches {
            numbers.into_iter().try_for_each(|numbers| self.cover(&series, &rule, plan, numbers))?;
        }
        Ok(())
    }

    pub(super) fn cover(
        &mut self,
        series: &str,
        rule: &str,
        shard: Option<Shard>,
        new: Range<u128>,
    ) -> Result<(), TallyError> {
        let index = match self
            .searches
            .binary_search_by(|search| (&*search.series, &*search.rule).cmp(&(series, rule)))
        {
            Ok(index) => index,
            Err(_) if shard.is_none() && self.searches.len() >= MAX_SEARCHES => return Ok(()),
            Err(index) => {
                self.searches.insert(
                    index,
                    Search { series: series.into(), rule: rule.into(), numbers: Vec::new(), plan: None },
                );
                index
            }
        };
        let Search { numbers, plan, .. } = &mut self.searches[index];
        if let Some(first) = shard.map(|shard| Shard { index: 1, ..shard })
            && *plan.get_or_insert(first) != first
        {
            return Err(TallyError::Mismatch { series: series.into() });
        }
        if let Some(last) = numbers.last_mut().filter(|last| last.end == new.start) {
            last.end = new.end;
            return Ok(());
        }

        let touching = numbers.partition_point(|old| old.end < new.start)
            ..numbers.partition_point(|old| old.start <= new.end);
        let mut joined = new.clone();
        for old in &numbers[touching.clone()] {
            let shared = old.start.max(new.start)..old.end.min(new.end);
            if plan.is_some() && !shared.is_empty() {
                return Err(TallyError::Twice { soup: format!("{series}-{}", shared.start) });
            }
            self.repeats =
                self.repeats.saturating_add((shared.end - shared.start).try_into().unwrap_or(u64::MAX));
            joined = joined.start.min(old.start)..joined.end.max(old.end);
        }
        if plan.is_some() || !touching.is_empty() || numbers.len() < MAX_RANGES {
            numbers.splice(touching, [joined]);
        }
        Ok(())
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = CoverageGap> {
        self.searches.iter().flat_map(Search::gaps)
    }
}

impl Search {
    pub(super) fn gaps(&self) -> Vec<CoverageGap> {
        let Some(plan) = self.plan else { return Vec::new() };
        let starts = [0].into_iter().chain(self.numbers.iter().map(|range| range.end));
        let ends = self.numbers.iter().map(|range| range.start.min(plan.total)).chain([plan.total]);
        let series = match self.rule.as_str() {
            "B3/S23" => self.series.clone(),
            rule => format!("{} under {rule}", self.series),
        };
        let mut gaps = Vec::new();
        for (start, end) in starts.zip(ends).filter(|(start, end)| start < end) {
            let (mut first, mut last) = (plan.holding(start), plan.holding(end - 1));
            let short = |shard| CoverageGap::Short { series: series.clone(), shard };
            let cut_at_end = (last.numbers().end != end).then(|| short(last));
            if first.numbers().start != start {
                gaps.push(short(first));
                first.index = first.index.saturating_add(1);
            }
            last.index -= u64::from(cut_at_end.is_some());
            if first.index <= last.index {
                gaps.push(CoverageGap::Missing { series: series.clone(), first, last });
            }
            gaps.extend(cut_at_end);
        }
        gaps.dedup();
        gaps
    }
}
