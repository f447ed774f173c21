//! Detects periodicity and linear growth in a series of populations.
//!
//! Periods and positions in this module are counted in samples (elements of the series), not in generations.

/// The number of equal samples after which the population counts as constant.
const CONSTANT_SAMPLES: usize = 4;

/// A series counts as periodic once it has repeated for two periods plus this many samples.
const CONFIRMATION_SAMPLES: usize = 12;

/// Growth must last for this many periods. The demands on growth are strict because it is not confirmed on cells.
const MIN_GROWTH_PERIODS: usize = 8;

/// Growth must last for this many samples, however short its period is.
const MIN_GROWTH_SAMPLES: usize = 250;

/// A regularity at the end of a series of populations.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PopulationTrend {
    Repeats { period: usize },
    Grows(LinearTail),
}

/// The end of a series, in which every sample is `gain` more than the sample one `period` before it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct LinearTail {
    pub(super) period: usize,
    pub(super) gain: u64,
    /// The index of the tail's first sample.
    pub(super) start: usize,
}

/// Whether the last [`CONSTANT_SAMPLES`] samples are equal.
pub(super) fn is_constant(populations: &[u64]) -> bool {
    // This test runs after every sample, so it ORs the differences together instead of branching on each.
    populations
        .last_chunk::<CONSTANT_SAMPLES>()
        .is_some_and(|last| last.iter().fold(0, |differences, sample| differences | (sample ^ last[0])) == 0)
}

/// The trend with the shortest period that the end of the series has followed for long enough.
pub(super) fn find_trend(populations: &[u64]) -> Option<PopulationTrend> {
    let last = populations.len().checked_sub(1)?;
    let previous = last.checked_sub(1)?;
    let last_change = populations[last].wrapping_sub(populations[previous]);
    // A cheap test that rejects most periods: the last change must also have happened one period earlier.
    let is_candidate = |&period: &usize| {
        populations[last - period].wrapping_sub(populations[previous - period]) == last_change
    };
    // No trend is accepted until the series has room for about three of its periods.
    (1..populations.len() / 3).filter(is_candidate).find_map(|period| trend_with_period(populations, period))
}

/// The trend with this period, if the end of the series has followed one for long enough.
fn trend_with_period(populations: &[u64], period: usize) -> Option<PopulationTrend> {
    let tail = linear_tail(populations, period)?;
    let duration = populations.len() - 1 - tail.start;
    if tail.gain == 0 {
        return (duration >= 2 * period + CONFIRMATION_SAMPLES)
            .then_some(PopulationTrend::Repeats { period });
    }
    let is_long = duration >= (MIN_GROWTH_PERIODS * period).max(MIN_GROWTH_SAMPLES);
    let covers_half_the_series = duration >= tail.start;
    (is_long && covers_half_the_series).then_some(PopulationTrend::Grows(tail))
}

/// The growth with the shortest period that divides `period_multiple` and that covers at least the last three
/// quarters of the series.
pub(super) fn shortest_growth(populations: &[u64], period_multiple: usize) -> Option<LinearTail> {
    (1..=period_multiple)
        .filter(|&period| period_multiple.is_multiple_of(period))
        .filter_map(|period| linear_tail(populations, period))
        .find(|tail| tail.gain > 0 && tail.start <= populations.len() / 4)
}

/// The longest tail with this period. `None` if the series is too short, or if it fell over its last period.
fn linear_tail(populations: &[u64], period: usize) -> Option<LinearTail> {
    let last_period_start = populations.len().checked_sub(period + 1)?;
    let gain = populations[last_period_start + period].checked_sub(populations[last_period_start])?;
    let last_mismatch =
        (0..last_period_start).rfind(|&index| populations[index] + gain != populations[index + period]);
    Some(LinearTail { period, gain, start: last_mismatch.map_or(0, |index| index + 1) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten irregular samples, followed by samples from `population`.
    fn series(length: u64, population: impl Fn(u64) -> u64) -> Vec<u64> {
        (0..length).map(|index| if index < 10 { index * index } else { population(index) }).collect()
    }

    #[test]
    fn a_period_is_reported_only_after_enough_repeats() {
        let oscillator = |index| 7 + index % 3;
        assert_eq!(find_trend(&series(40, oscillator)), Some(PopulationTrend::Repeats { period: 3 }));
        assert_eq!(find_trend(&series(24, oscillator)), None);
    }

    #[test]
    fn growth_is_reported_only_after_many_samples() {
        const GROWTH: LinearTail = LinearTail { period: 5, gain: 3, start: 10 };
        let gun = |index| 1000 + index / 5 * 3;
        assert_eq!(find_trend(&series(300, gun)), Some(PopulationTrend::Grows(GROWTH)));
        assert_eq!(shortest_growth(&series(300, gun), 20), Some(GROWTH));
        assert_eq!(find_trend(&series(200, gun)), None);
    }

    #[test]
    fn a_falling_population_has_no_trend() {
        assert_eq!(find_trend(&series(300, |index| 1000 - index)), None);
    }
}
