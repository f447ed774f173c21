//! The range and the tick marks of an axis of a plot.

use std::iter;

use super::series::Series;

/// The label under the horizontal axis.
pub(super) const X_AXIS_TITLE: &str = "generation";
/// The least space between two labels of the horizontal axis, in characters.
const LABEL_GAP_CHARS: usize = 6;

/// A range of whole numbers, with a tick at each multiple of a round interval.
pub(crate) struct Axis {
    pub(crate) min: u64,
    pub(crate) max: u64,
    /// The distance between ticks: 1, 2 or 5 times a power of ten.
    pub(crate) tick_interval: u64,
}

impl Axis {
    /// The horizontal axis, from the first generation to the last, with labels that fit in `width_chars`.
    pub(super) fn for_generations(runs: &[Series], width_chars: usize) -> Self {
        let generations = || runs.iter().flat_map(Series::samples).map(|sample| sample.generation);
        let first = generations().min().unwrap_or(0);
        let last = generations().max().unwrap_or(0);
        Self::new(first, last, width_chars / (last.to_string().len() + LABEL_GAP_CHARS))
    }

    /// The vertical axis, from 0 to the first tick that is at least the highest population.
    pub(super) fn for_populations(runs: &[Series], max_intervals: usize) -> Self {
        let highest = runs.iter().flat_map(Series::samples).map(|sample| sample.population).max();
        Self::new(0, highest.unwrap_or(0), max_intervals).widened_to_ticks()
    }

    /// Moves both ends outward to the nearest ticks.
    pub(crate) fn widened_to_ticks(self) -> Self {
        let max = self.max.checked_next_multiple_of(self.tick_interval).unwrap_or(self.max);
        Self { min: self.min - self.min % self.tick_interval, max, ..self }
    }

    /// An axis with the smallest round interval that divides the range into at most `max_intervals` parts.
    pub(crate) fn new(min: u64, max: u64, max_intervals: usize) -> Self {
        let length = (max - min).max(1);
        let tick_interval = (0..=u64::MAX.ilog10())
            .flat_map(|power| [1, 2, 5].map(|digit| 10_u64.pow(power).saturating_mul(digit)))
            .find(|&interval| length.div_ceil(interval) <= max_intervals.max(1) as u64)
            .unwrap_or(length);
        Self { min, max: min.saturating_add(length), tick_interval }
    }

    pub(crate) fn ticks(&self) -> impl Iterator<Item = u64> {
        let first = self.min.checked_next_multiple_of(self.tick_interval);
        iter::successors(first, |tick| tick.checked_add(self.tick_interval))
            .take_while(|&tick| tick <= self.max)
    }

    /// The position of a value on the axis, from 0 at `min` to 1 at `max`.
    pub(crate) fn fraction(&self, value: u64) -> f64 {
        (value - self.min) as f64 / (self.max - self.min).max(1) as f64
    }

    pub(super) fn max_label_chars(&self) -> usize {
        self.max.to_string().len()
    }
}
