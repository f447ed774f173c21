//! The result of classifying a pattern, and the limits on a classification.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::apgcode::Apgcode;
use crate::geometry::Point;
use crate::text::excerpt;

/// The number of generations to run past the generation limit. An ending can be detected only some time after it
/// begins, and one that begins just within the limit must still be found.
pub(super) const CONFIRMATION_GENERATIONS: u64 = 512;

/// The limits beyond which a pattern is undecided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// The last generation at which an ending may begin.
    pub(super) generations: u64,
    /// The number of cells by which the population may exceed its initial value.
    pub(super) growth: u64,
}

/// The kind of an [`Ending`]. A kind is displayed and parsed as its name in lower case.
///
/// ```
/// use life_core::EndingKind;
///
/// assert_eq!("spaceship".parse(), Ok(EndingKind::Spaceship));
/// assert_eq!(EndingKind::Death.to_string(), "death");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EndingKind {
    /// No cell is left.
    Death,
    /// The pattern no longer changes.
    Stable,
    /// The pattern repeats in place, with a period greater than 1.
    Oscillation,
    /// The pattern repeats at a different position.
    Spaceship,
    /// The pattern consists of still lifes, oscillators and spaceships that will never collide and that do not
    /// all have the same velocity.
    Mixed,
    /// The population was observed to rise by the same number of cells in every period.
    Growth,
    /// No ending was found within the classifier's limits.
    Undecided,
}

impl EndingKind {
    /// Every kind, in the order in which reports list them.
    pub const ALL: &[Self] = &[
        Self::Death,
        Self::Stable,
        Self::Oscillation,
        Self::Spaceship,
        Self::Mixed,
        Self::Growth,
        Self::Undecided,
    ];

    /// The kind's name in lower case.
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

/// The error for text that is not the name of an [`EndingKind`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error(
    "`{0}` is not a kind of ending; expected death, stable, oscillation, spaceship, mixed, growth or undecided"
)]
pub struct ParseEndingKindError(String);

impl FromStr for EndingKind {
    type Err = ParseEndingKindError;

    fn from_str(text: &str) -> Result<Self, ParseEndingKindError> {
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.as_str() == text)
            .ok_or_else(|| ParseEndingKindError(excerpt(text)))
    }
}

/// How a pattern ends, as found by a [`Classifier`](crate::Classifier).
///
/// ```
/// use life_core::{Classifier, EndingKind, Point};
///
/// let glider = Classifier::default().classify(&"bo$2bo$3o!".parse()?);
/// assert_eq!(glider.end, EndingKind::Spaceship);
/// assert_eq!(glider.period, Some(4));
/// assert_eq!(glider.displacement, Some(Point::new(1, 1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The kind of ending.
    pub end: EndingKind,
    /// The generation at which the ending begins, with the input as generation 0. For an undecided pattern, the
    /// generation at which a limit was reached.
    pub generation: u64,
    /// The population at [`generation`](Self::generation).
    pub population: u64,
    /// The shortest period. `None` if the pattern dies or is undecided, or if the period does not fit in 64 bits.
    pub period: Option<u64>,
    /// How far a spaceship moves in one period.
    pub displacement: Option<Point>,
    /// The number of cells that a growing pattern gains in one period.
    pub gain: Option<u64>,
    /// The apgcode of the whole final pattern. It is present if the rule has apgcodes, the pattern repeats, and
    /// the pattern is a single object or fits in 40x40 cells in some phase.
    pub apgcode: Option<Apgcode>,
    /// The census of the final pattern: each object with its count, commonest first. Empty on a bounded grid.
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

    /// The ending of a pattern that repeats in place: death, stability or oscillation.
    pub(super) fn repeating(generation: u64, population: u64, period: u64) -> Self {
        match (population, period) {
            (0, 1) => Self::new(EndingKind::Death, generation, 0),
            (_, 1) => Self { period: Some(1), ..Self::new(EndingKind::Stable, generation, population) },
            _ => Self { period: Some(period), ..Self::new(EndingKind::Oscillation, generation, population) },
        }
    }

    /// The length of the run, counted as for a game played by hand on a small board.
    ///
    /// The initial pattern is step 1, and a game has at least two steps. One further step is needed to tell which
    /// ending was reached, and is not counted. `None` for a pattern that grows or is undecided, or if the count
    /// does not fit in 64 bits.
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
