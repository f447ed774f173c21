//! A set of counts, held as ranges since those of a wide neighbourhood run into millions.

use std::ops::RangeInclusive;

/// The ranges ascend, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CountSet(Vec<RangeInclusive<i64>>);

impl CountSet {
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

    pub(crate) fn least(&self) -> Option<i64> {
        self.0.first().map(|range| *range.start())
    }

    pub(crate) fn most(&self) -> Option<i64> {
        self.0.last().map(|range| *range.end())
    }

    /// The members that lie in `limits`.
    pub(crate) fn within(&self, limits: RangeInclusive<i64>) -> Self {
        Self::new(
            self.0.iter().map(|range| *range.start().max(limits.start())..=*range.end().min(limits.end())),
        )
    }

    /// Each member plus `amount`.
    pub(crate) fn plus(&self, amount: i64) -> Self {
        Self::new(self.0.iter().map(|range| range.start() + amount..=range.end() + amount))
    }

    /// Each range with `to` between its ends, or member by member if it is shorter than `shortest_range`.
    pub(crate) fn pieces(&self, to: &str, shortest_range: i64) -> Vec<String> {
        let piece = |range: &RangeInclusive<i64>| match range.end() - range.start() + 1 {
            length if length < shortest_range => range.clone().map(|count| count.to_string()).collect(),
            _ => vec![format!("{}{to}{}", range.start(), range.end())],
        };
        self.0.iter().flat_map(piece).collect()
    }
}

impl FromIterator<i64> for CountSet {
    fn from_iter<I: IntoIterator<Item = i64>>(counts: I) -> Self {
        Self::new(counts.into_iter().map(|count| count..=count))
    }
}
