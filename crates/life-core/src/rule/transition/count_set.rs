//! Sets of neighbour counts.

use std::ops::RangeInclusive;

/// A set of counts, stored as ranges because a large neighbourhood has about a million possible counts.
/// The ranges are sorted, and never overlap or touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CountSet(Vec<RangeInclusive<i64>>);

impl CountSet {
    /// The union of `ranges`, which may be in any order.
    pub(crate) fn new(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end().saturating_add(1);
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(ranges)
    }

    pub(crate) fn ranges(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    #[inline]
    pub(crate) fn contains(&self, count: i64) -> bool {
        self.0
            .get(self.0.partition_point(|range| *range.end() < count))
            .is_some_and(|range| *range.start() <= count)
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = i64> + '_ {
        self.0.iter().cloned().flatten()
    }

    pub(crate) fn smallest(&self) -> Option<i64> {
        self.0.first().map(|range| *range.start())
    }

    pub(crate) fn largest(&self) -> Option<i64> {
        self.0.last().map(|range| *range.end())
    }

    /// The members that lie in `limits`.
    pub(crate) fn within(&self, limits: RangeInclusive<i64>) -> Self {
        Self::new(
            self.0.iter().map(|range| *range.start().max(limits.start())..=*range.end().min(limits.end())),
        )
    }

    /// The set with `amount` added to each member.
    pub(crate) fn plus(&self, amount: i64) -> Self {
        Self::new(self.0.iter().map(|range| range.start() + amount..=range.end() + amount))
    }

    /// Formats each range as its two ends joined by `separator`. A range with fewer than `min_range_len`
    /// members is written as separate numbers.
    pub(crate) fn format_ranges(&self, separator: &str, min_range_len: i64) -> Vec<String> {
        let mut items = Vec::new();
        for range in &self.0 {
            let len = range.end() - range.start() + 1;
            if len < min_range_len {
                items.extend(range.clone().map(|count| count.to_string()));
            } else {
                items.push(format!("{}{separator}{}", range.start(), range.end()));
            }
        }
        items
    }
}

impl FromIterator<i64> for CountSet {
    fn from_iter<I: IntoIterator<Item = i64>>(counts: I) -> Self {
        Self::new(counts.into_iter().map(|count| count..=count))
    }
}
