//! The names that public items had in earlier releases, kept so that programs written then still compile.
//!
//! Renamed enums are re-exported rather than aliased, because `use End::Death` does not work through a type alias.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::tally::Tally;
use crate::{
    BigRect, Cells, CustomNeighbourhood, Downsampler, Edit, EditError, Grid, LimitError,
    ParseEndingKindError, Pattern, Point, Rect, Rule, RuleError, RuleSpec, SoupGenerator, SoupSpec,
    TwistedGrid, UniverseBuilder,
};
pub use crate::{EndingKind as End, GridSpec as GridChoice};

/// The earlier name of [`UniverseBuilder`].
#[deprecated = "renamed to `UniverseBuilder`"]
pub type Runner = UniverseBuilder;

/// The earlier name of [`BigRect`].
#[deprecated = "renamed to `BigRect`"]
pub type Bounds = BigRect;

/// The earlier name of [`Downsampler`].
#[deprecated = "renamed to `Downsampler`"]
pub type Overview = Downsampler;

/// The earlier name of [`RuleSpec`].
#[deprecated = "renamed to `RuleSpec`"]
pub type RuleChoice = RuleSpec;

/// The earlier name of [`CustomNeighbourhood`].
#[deprecated = "renamed to `CustomNeighbourhood`"]
pub type Neighbours = CustomNeighbourhood;

/// The earlier name of [`TwistedGrid`].
#[deprecated = "renamed to `TwistedGrid`"]
pub type Twist = TwistedGrid;

/// The earlier name of [`ParseEndingKindError`].
#[deprecated = "renamed to `ParseEndingKindError`"]
pub type UnknownEnd = ParseEndingKindError;

/// The earlier name of [`SoupSpec`].
#[deprecated = "renamed to `SoupSpec`"]
pub type Series = SoupSpec;

/// The earlier name of [`SoupGenerator`].
#[deprecated = "renamed to `SoupGenerator`"]
pub type Soups = SoupGenerator;

pub(crate) mod format {
    pub use crate::format::ReadErrorKind as Fault;
}

pub(crate) mod tally {
    pub use crate::tally::CoverageGap as Gap;
    use crate::tally::{CountWithExample, GameRecord};

    /// The earlier name of [`CountWithExample`].
    #[deprecated = "renamed to `CountWithExample`"]
    pub type Exemplified = CountWithExample;

    /// The earlier name of [`GameRecord`].
    #[deprecated = "renamed to `GameRecord`"]
    pub type Game<'a> = GameRecord<'a>;
}

#[doc(hidden)]
impl Point {
    #[deprecated = "renamed to `new_3d`"]
    pub const fn in_space(x: i64, y: i64, z: i64) -> Self {
        Self::new_3d(x, y, z)
    }
}

#[doc(hidden)]
impl Rect {
    #[deprecated = "renamed to `top_left`"]
    pub fn corner(self) -> Point {
        self.top_left()
    }

    #[deprecated = "renamed to `bottom_right`"]
    pub fn last(self) -> Point {
        self.bottom_right()
    }
}

#[doc(hidden)]
impl Pattern {
    #[deprecated = "renamed to `prefers_quadtree`"]
    pub fn is_vast(&self) -> bool {
        self.prefers_quadtree()
    }

    #[deprecated = "renamed to `display_rect`"]
    pub fn area(&self) -> Option<Rect> {
        self.display_rect()
    }

    #[deprecated = "renamed to `force_edit`"]
    pub fn edited_regardless(self, edit: &Edit) -> Result<Self, EditError> {
        self.force_edit(edit)
    }
}

#[doc(hidden)]
impl Rule {
    #[deprecated = "renamed to `with_grid`"]
    pub fn on(self, grid: Grid) -> Result<Self, RuleError> {
        self.with_grid(grid)
    }
}

#[doc(hidden)]
impl Downsampler {
    #[deprecated = "renamed to `downsample`"]
    pub fn dots(&self, pattern: &Pattern) -> Result<Cells, LimitError> {
        self.downsample(pattern)
    }
}

#[doc(hidden)]
impl UniverseBuilder {
    #[deprecated = "renamed to `stop_flag`"]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        self.stop_flag(stop)
    }
}

#[doc(hidden)]
impl Tally {
    #[deprecated = "renamed to `duplicates`"]
    pub fn repeats(&self) -> u64 {
        self.duplicates()
    }
}
