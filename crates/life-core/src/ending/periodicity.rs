//! Finds periods in a series of populations.

/// Samples that must be equal before it is worth looking at the cells.
const STEADY: usize = 4;

/// A repeat must have lasted for two periods, and this many samples more.
const CONFIRMATION_SAMPLES: usize = 12;

// Growth cannot be confirmed on the cells, so it must last for this many periods, for this many samples,
// and for half of the run.
const GROWTH_PERIODS: usize = 8;
const GROWTH_SAMPLES: usize = 250;

/// Periods and places are counted in samples.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PopulationTrend {
    Repeats { period: usize },
    Grows { period: usize, since: usize },
}

pub(super) fn is_steady(populations: &[u64]) -> bool {
    populations
        .last_chunk::<STEADY>()
        .is_some_and(|last| last.iter().fold(0, |any, sample| any | sample ^ last[0]) == 0)
}

/// The shortest rhythm that the end of the series keeps.
pub(super) fn find(populations: &[u64]) -> Option<PopulationTrend> {
    let (last, before) = (populations.len().checked_sub(1)?, populations.len().checked_sub(2)?);
    let last_change = populations[last].wrapping_sub(populations[before]);
    let may_fit = |&period: &usize| {
        populations[last - period].wrapping_sub(populations[before - period]) == last_change
    };
    (1..populations.len() / 3).filter(may_fit).find_map(|period| {
        let (gain, since) = regular_tail(populations, period)?;
        let lasted = last - since;
        match gain {
            0 => (lasted >= 2 * period + CONFIRMATION_SAMPLES).then_some(PopulationTrend::Repeats { period }),
            _ => (lasted >= (GROWTH_PERIODS * period).max(GROWTH_SAMPLES).max(since))
                .then_some(PopulationTrend::Grows { period, since }),
        }
    })
}

/// The least period that divides `multiple` and with which most of a series grows, its gain, and the
/// place from which it does.
pub(super) fn exact_growth(populations: &[u64], multiple: usize) -> Option<(usize, u64, usize)> {
    (1..=multiple).filter(|&period| multiple.is_multiple_of(period)).find_map(|period| {
        let (gain, since) = regular_tail(populations, period)?;
        (gain > 0 && since <= populations.len() / 4).then_some((period, gain, since))
    })
}

/// What the last period gained, unless it lost, and the first place from which every period gains that.
fn regular_tail(populations: &[u64], period: usize) -> Option<(u64, usize)> {
    let last = populations.len().checked_sub(period + 1)?;
    let gain = populations[last + period].checked_sub(populations[last])?;
    let irregular = (0..last).rfind(|&place| populations[place] + gain != populations[place + period]);
    Some((gain, irregular.map_or(0, |place| place + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(length: u64, population: impl Fn(u64) -> u64) -> Vec<u64> {
        (0..length).map(|place| if place < 10 { place * place } else { population(place) }).collect()
    }

    #[test]
    fn a_repeat_needs_evidence() {
        assert_eq!(find(&series(40, |place| 7 + place % 3)), Some(PopulationTrend::Repeats { period: 3 }));
        assert_eq!(find(&series(24, |place| 7 + place % 3)), None);
    }

    #[test]
    fn growth_needs_more() {
        let gun = |place| 1000 + place / 5 * 3;
        assert_eq!(find(&series(300, gun)), Some(PopulationTrend::Grows { period: 5, since: 10 }));
        assert_eq!(exact_growth(&series(300, gun), 20), Some((5, 3, 10)));
        assert_eq!(find(&series(200, gun)), None);
        assert_eq!(find(&series(300, |place| 1000 - place)), None);
    }
}
