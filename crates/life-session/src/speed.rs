//! How fast a session runs.

use std::fmt;
use std::time::Duration;

use life_core::BigUint;

/// The rates of the slow speeds, which advance one generation in each step.
const STEPS_PER_SECOND: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// The fastest level that still shows every generation.
const LAST_SLOW_LEVEL: u32 = STEPS_PER_SECOND.len() as u32 - 1;
/// The longest step is 2 to this power.
const MAX_LOG2_STRIDE: u32 = 64;
/// A longer step than 2 to this power is written as a power.
const MAX_PLAIN_LOG2_STRIDE: u32 = 13;

/// A level of speed. The low levels raise the rate of steps, and each level after them doubles their length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(u32);

impl Speed {
    pub(crate) const DEFAULT: Self = Self(4);
    pub(crate) const MAX_LEVEL: u32 = LAST_SLOW_LEVEL + MAX_LOG2_STRIDE;

    /// The speed of this level, or the highest if there is no such level.
    pub fn new(level: u32) -> Self {
        Self(level.min(Self::MAX_LEVEL))
    }

    /// The slowest speed that runs at least this many generations in a second.
    pub(crate) fn of_rate(generations_per_second: u32) -> Self {
        let is_enough =
            |speed: &Self| speed.stride() * speed.steps_per_second() >= generations_per_second.into();
        (0..Self::MAX_LEVEL).map(Self).find(is_enough).unwrap_or(Self(Self::MAX_LEVEL))
    }

    /// The level, counted from 0.
    pub fn level(self) -> u32 {
        self.0
    }

    /// The generations in one step.
    pub(crate) fn stride(self) -> BigUint {
        BigUint::from(1_u8) << self.log2_stride()
    }

    /// The time from one step to the next.
    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs(1) / self.steps_per_second()
    }

    fn log2_stride(self) -> u32 {
        self.0.saturating_sub(LAST_SLOW_LEVEL)
    }

    fn steps_per_second(self) -> u32 {
        STEPS_PER_SECOND[self.0.min(LAST_SLOW_LEVEL) as usize]
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.log2_stride() {
            0 => write!(f, "{} a second", self.steps_per_second()),
            1..=MAX_PLAIN_LOG2_STRIDE => write!(f, "{} a step", self.stride()),
            power => write!(f, "2^{power} a step"),
        }
    }
}
