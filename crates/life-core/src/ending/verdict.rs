//! The answer to how a pattern ends.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::apgcode::Apgcode;
use crate::geometry::Point;
use crate::text::excerpt;

/// An ending shows only some time after it holds, so the watch goes on this long past the limit.
pub(super) const CONFIRMATION_GENERATIONS: u64 = 512;

/// How long and how large a run may be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub(super) generations: u64,
    /// The cells that it may gain.
    pub(super) growth: u64,
}

/// The kinds of ending. They print and parse as their names in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EndingKind {
    /// No cell is left.
    Death,
    /// The next generation is the same.
    Stable,
    /// It comes back after more than one generation.
    Oscillation,
    /// It comes back moved.
    Spaceship,
    /// It is still lifes, oscillators and spaceships that will never meet, and not all move alike.
    Mixed,
    /// It has been seen to gain the same number of cells every period.
    Growth,
    /// None of these within the limits.
    Undecided,
}

impl EndingKind {
    /// Every kind, in the order of reports.
    pub const ALL: &[Self] = &[
        Self::Death,
        Self::Stable,
        Self::Oscillation,
        Self::Spaceship,
        Self::Mixed,
        Self::Growth,
        Self::Undecided,
    ];

    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Death => "death",
            Self::Stable => "stable",
            Self::Oscillation => "oscillation",
            Self::Spaceship => "spaceship",
            Self::Mixed => "mixed",
            Self::Growth => "growth",
            Self::Undecided => "undecided",
        }
    }
}

impl fmt::Display for EndingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A word that is not the name of an [`EndingKind`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{0}` is not an end; expected death, stable, oscillation, spaceship, mixed, growth or undecided")]
pub struct ParseEndingKindError(String);

impl FromStr for EndingKind {
    type Err = ParseEndingKindError;

    fn from_str(text: &str) -> Result<Self, ParseEndingKindError> {
        Self::ALL
            .iter()
            .copied()
            .find(|end| end.as_str() == text)
            .ok_or_else(|| ParseEndingKindError(excerpt(text)))
    }
}

/// How a pattern ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The kind of ending.
    pub end: EndingKind,
    /// The first generation at which it holds, counted from the input; if undecided, the last one run.
    pub generation: u64,
    /// The population at that generation.
    pub population: u64,
    /// The least period, for all but death and undecided, unless it is past 64 bits.
    pub period: Option<u64>,
    /// How far a spaceship moves in its period.
    pub displacement: Option<Point>,
    /// The cells that a growing pattern gains in its period.
    pub gain: Option<u64>,
    /// The code of the whole, if the rule has codes and it repeats and is one object or fits in 40x40.
    pub apgcode: Option<Apgcode>,
    /// What is left on the infinite plane, the commonest first.
    pub objects: Vec<(Apgcode, u64)>,
}

impl Ending {
    pub(super) fn new(end: EndingKind, generation: u64, population: u64) -> Self {
        Self {
            end,
            generation,
            population,
            period: None,
            displacement: None,
            gain: None,
            apgcode: None,
            objects: Vec::new(),
        }
    }

    /// A pattern that comes back in place.
    pub(super) fn repeat(generation: u64, population: u64, period: u64) -> Self {
        match (population, period) {
            (0, 1) => Self::new(EndingKind::Death, generation, 0),
            (_, 1) => Self { period: Some(1), ..Self::new(EndingKind::Stable, generation, population) },
            _ => Self { period: Some(period), ..Self::new(EndingKind::Oscillation, generation, population) },
        }
    }

    /// The length of the game, as it is counted on paper: the first grid is step 1, there are at least
    /// two, and the extra step that shows which ending it is does not count.
    pub fn steps(&self) -> Option<u64> {
        match self.end {
            EndingKind::Death => Some(self.generation.max(2)),
            EndingKind::Stable => Some(self.generation.saturating_add(1).max(2)),
            EndingKind::Oscillation | EndingKind::Spaceship | EndingKind::Mixed => {
                self.generation.checked_add(self.period?)?.checked_add(1)
            }
            EndingKind::Growth | EndingKind::Undecided => None,
        }
    }
}
