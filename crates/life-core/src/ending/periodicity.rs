//! Detects periodicity and linear growth in a series of populations.
//!
//! Periods and positions in this module are counted in samples (elements of the series), not in generations.

/// The number of equal samples after which the population counts as constant.
const CONSTANT_SAMPLES: usize = 4;

/// A series counts as periodic once it has repeated for two periods plus this many samples.
const CONFIRMATION_SAMPLES: usize = 12;

/// Growth must follow its course for three periods plus this many samples before a proof is attempted.
const MIN_GROWTH_SAMPLES: usize = 24;

/// A shorter series, or a smaller gain in cells over its last doubling, suggests no kind of growth.
const MIN_APPARENT_GROWTH_SAMPLES: usize = 16;
const MIN_APPARENT_GAIN: f64 = 50.0;

/// A regularity at the end of a series of populations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PopulationTrend {
    Repeats {
        period: usize,
    },
    /// The gain over one period is itself periodic. It need not be constant, since the objects that are added may
    /// vary in population, as a lightweight spaceship does.
    Grows {
        period: usize,
    },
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
    // No trend is accepted until the series has room for about three of its periods.
    let mut periods =
        (1..populations.len() / 3).filter(|&period| is_linear(populations, last - 2 * period, period));
    periods.find_map(|period| trend_with_period(populations, period))
}

/// Whether the three samples one `period` apart from `index` on lie on a straight line.
fn is_linear(populations: &[u64], index: usize, period: usize) -> bool {
    populations[index] + populations[index + 2 * period] == 2 * populations[index + period]
}

/// The trend with this period, if the end of the series has followed one for long enough.
fn trend_with_period(populations: &[u64], period: usize) -> Option<PopulationTrend> {
    let tail = |length: usize| populations.len().checked_sub(length + 1).map(|start| &populations[start..]);
    if let Some(tail) = tail(2 * period + CONFIRMATION_SAMPLES)
        && tail[period..] == tail[..tail.len() - period]
    {
        return Some(PopulationTrend::Repeats { period });
    }
    let tail = tail(3 * period + MIN_GROWTH_SAMPLES)?;
    let is_growing = tail[period] > tail[0] && linear_since(tail, period) == 0;
    is_growing.then_some(PopulationTrend::Grows { period })
}

/// The first index from which the samples one `period` apart always lie on straight lines.
fn linear_since(populations: &[u64], period: usize) -> usize {
    let checkable = populations.len().saturating_sub(2 * period);
    (0..checkable).rfind(|&index| !is_linear(populations, index, period)).map_or(0, |index| index + 1)
}

/// How a population seems to grow. Unlike a [`PopulationTrend`], it need not be followed exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ApparentGrowth {
    Linear,
    Quadratic,
    Cubic,
    /// Ever higher peaks with collapses between them.
    Replicator,
}

/// The growth that the series suggests, from four spans at its end, each twice as long as the one before.
pub(super) fn apparent_growth(populations: &[u64]) -> Option<ApparentGrowth> {
    let count = populations.len();
    if count < MIN_APPARENT_GROWTH_SAMPLES {
        return None;
    }
    let spans = [3, 2, 1, 0].map(|halvings| &populations[count >> (halvings + 1)..count >> halvings]);
    let peaks = spans.map(|span| span.iter().copied().fold(0, u64::max));
    let collapses = |index: usize| {
        let mut peak = peaks[index - 1];
        spans[index].iter().any(|&population| {
            peak = peak.max(population);
            3 * population < peak
        })
    };
    if (1..4).all(collapses) && peaks[3] >= 3 * peaks[0] {
        return Some(ApparentGrowth::Replicator);
    }
    let means = spans.map(|span| span.iter().sum::<u64>() as f64 / span.len() as f64);
    if !means.is_sorted() || means[3] - means[2] < MIN_APPARENT_GAIN {
        return None;
    }
    // If the gain is a power of time, each rise of the mean is 2 to that power times the one before.
    let power = |span: usize| ((means[span] - means[span - 1]) / (means[span - 1] - means[span - 2])).log2();
    // A methuselah can fit some power by chance, but seldom the same one twice.
    if (power(3) - power(2)).abs() > 0.5 {
        return None;
    }
    match power(3) {
        0.7..1.3 => Some(ApparentGrowth::Linear),
        1.7..2.3 => Some(ApparentGrowth::Quadratic),
        2.7..3.3 => Some(ApparentGrowth::Cubic),
        _ => None,
    }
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
    fn growth_is_found_even_if_the_gain_depends_on_the_phase() {
        let gun = |index| 1000 + index / 6 * (9 + 3 * (index % 2));
        assert_eq!(find_trend(&series(60, gun)), Some(PopulationTrend::Grows { period: 6 }));
        assert_eq!(linear_since(&series(60, gun), 6), 10);
        assert_eq!(find_trend(&series(40, gun)), None);
    }

    #[test]
    fn a_rough_series_suggests_its_kind_of_growth() {
        let suggested = |population: fn(u64) -> u64| {
            apparent_growth(&series(1000, |index| population(index) + index * index % 13))
        };
        assert_eq!(suggested(|index| 5000 + index), Some(ApparentGrowth::Linear));
        assert_eq!(suggested(|index| 50 + index * index / 9), Some(ApparentGrowth::Quadratic));
        assert_eq!(suggested(|index| index.pow(3)), Some(ApparentGrowth::Cubic));
        assert_eq!(suggested(|index| 12 << index.count_ones()), Some(ApparentGrowth::Replicator));
        assert_eq!(suggested(|index| 10 * index.min(300)), None);
        assert_eq!(suggested(|index| [0, 400, 450, 450, 650][(index / 125).min(4) as usize]), None);
        assert_eq!(suggested(|index| 10 + index % 50 * 40), None);
    }

    #[test]
    fn a_falling_population_has_no_trend() {
        assert_eq!(find_trend(&series(300, |index| 1000 - index)), None);
    }
}
