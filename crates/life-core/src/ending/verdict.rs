//! The result of classifying a pattern, and the limits on a classification.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};

use thiserror::Error;

use super::periodicity::ApparentGrowth;
use crate::apgcode::Apgcode;
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::text::excerpt;

/// The number of generations to run past the generation limit. An ending can be detected only some time after it
/// begins, and one that begins just within the limit must still be found.
pub(crate) const CONFIRMATION_GENERATIONS: u64 = 512;

/// The limits beyond which a pattern is undecided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget<'a> {
    /// The last generation at which an ending may begin.
    pub(super) generations: u64,
    /// The number of cells by which the population may exceed its initial value.
    pub(super) growth: u64,
    /// The most cells gained, summed over all generations.
    pub(super) work: u64,
    pub(super) stop: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    #[inline]
    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}

/// The limit that left a pattern undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UndecidedReason {
    /// [`Classifier::max_generations`](crate::Classifier::max_generations).
    Generations,
    /// [`Classifier::max_growth`](crate::Classifier::max_growth).
    Growth,
    /// [`Classifier::max_work`](crate::Classifier::max_work).
    Work,
    /// The [stop flag](crate::Classifier::stop_flag) was raised.
    Stopped,
    /// One of the library's own limits, which [`Ending::error`] names.
    Size,
}

/// What a pattern has become. A kind is displayed as its name in lower case, such as `still-life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectKind {
    /// It never changes.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats in a different place.
    Spaceship,
    /// It stands still and emits spaceships.
    Gun,
    /// It moves and emits only spaceships.
    Rake,
    /// It moves and leaves anything else behind.
    Puffer,
}

impl ObjectKind {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::StillLife, Self::Oscillator, Self::Spaceship, Self::Gun, Self::Rake, Self::Puffer];

    /// The kind's name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Rake => "rake",
            Self::Puffer => "puffer",
        }
    }
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The source of a pattern that grows for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// A gun, a rake or a puffer.
    pub kind: ObjectKind,
    /// How far the source moves in one period. `None` if there are several sources that move differently.
    pub displacement: Option<Point>,
    /// The objects added in one period, commonest first. Empty if what is added is one connected piece, as a wick is.
    pub output: Vec<(Apgcode, u64)>,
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
    /// A gun, rake or puffer returns in every period, having added the same cells, and nothing can ever stop it.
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
    /// The number of cells that a growing pattern gains in one period. Each new object counts in its smallest phase.
    pub gain: Option<u64>,
    /// The apgcode of the whole final pattern. It is present if the rule has apgcodes, the pattern repeats, and
    /// the pattern is a single object or fits in 40x40 cells in some phase.
    pub apgcode: Option<Apgcode>,
    /// The census of the final pattern: each object with its count, commonest first. Empty on a bounded grid.
    pub objects: Vec<(Apgcode, u64)>,
    /// The source of a growing pattern.
    pub growth: Option<Box<Growth>>,
    /// The limit that left the pattern undecided.
    pub limit: Option<UndecidedReason>,
    /// The library's own limit, if one was met. Either it left the pattern undecided, with [`UndecidedReason::Size`], or the
    /// rest of the ending stands, and what is missing is the apgcode, the partial census or the measurements.
    pub error: Option<LimitError>,
    /// For an undecided pattern, the period with which its population was last seen to repeat or to grow.
    pub(super) population_period: Option<u64>,
    /// For an undecided pattern, the growth that its population suggests.
    pub(super) apparent_growth: Option<ApparentGrowth>,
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
            growth: None,
            limit: None,
            error: None,
            population_period: None,
            apparent_growth: None,
        }
    }

    pub(super) fn undecided(limit: UndecidedReason, generation: u64, population: u64) -> Self {
        Self { limit: Some(limit), ..Self::new(EndingKind::Undecided, generation, population) }
    }

    /// The ending of a run that met one of the library's limits after reaching `generation`.
    pub(super) fn cut_short(error: LimitError, generation: u64, population: u64) -> Self {
        Self { error: Some(error), ..Self::undecided(UndecidedReason::Size, generation, population) }
    }

    /// The ending of a pattern that repeats in place: death, stability or oscillation.
    pub(crate) fn repeating(generation: u64, population: u64, period: u64) -> Self {
        match (population, period) {
            (0, 1) => Self::new(EndingKind::Death, generation, 0),
            (_, 1) => Self { period: Some(1), ..Self::new(EndingKind::Stable, generation, population) },
            _ => Self { period: Some(period), ..Self::new(EndingKind::Oscillation, generation, population) },
        }
    }

    /// What the pattern has become. `None` if it dies, is a mixture of objects, or is undecided.
    pub fn kind(&self) -> Option<ObjectKind> {
        match self.end {
            EndingKind::Stable => Some(ObjectKind::StillLife),
            EndingKind::Oscillation => Some(ObjectKind::Oscillator),
            EndingKind::Spaceship => Some(ObjectKind::Spaceship),
            _ => self.growth.as_ref().map(|growth| growth.kind),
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
