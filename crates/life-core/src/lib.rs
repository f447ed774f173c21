//! Patterns, rules, file formats and engines for Conway's Game of Life and its relatives.
//!
//! ```
//! use life_core::{Classifier, EndingKind, Pattern, Point, UniverseBuilder};
//!
//! let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
//! let mut universe = UniverseBuilder::default().start(glider)?;
//! universe.step(4)?;
//! let moved = universe.pattern()?;
//! assert_eq!(moved.cells()?.bounds().unwrap().corner(), Point::new(1, 1));
//! let ending = Classifier::default().classify(&moved);
//! assert_eq!((ending.end, ending.period), (EndingKind::Spaceship, Some(4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Imports point one way. Cells, trees and rules come first, and a [`Pattern`] joins them. Formats, engines, edits and
//! soups each build on that without knowing of one another. Endings build on engines, and totals on endings.
//!
//! What is hidden from this documentation serves the tools, and is not part of the API.

mod cells;
mod deprecated;
mod downsample;
mod edit;
mod ending;
mod engine;
pub mod format;
mod geometry;
mod limits;
mod pattern;
mod quadtree;
mod rule;
mod soup;
mod storage;
pub mod tally;
#[doc(hidden)]
pub mod text;

pub use cells::{Cells, Run};
#[doc(hidden)]
#[allow(deprecated)]
pub use deprecated::{
    Bounds, End, GridChoice, Neighbours, Overview, RuleChoice, Runner, Series, Soups, Twist, UnknownEnd,
};
pub use downsample::Downsampler;
pub use edit::{Axis, Edit, EditError, Merger};
pub use ending::{Apgcode, Classifier, Ending, EndingKind, ParseEndingKindError, common_name};
pub use engine::{EngineKind, Universe, UniverseBuilder};
pub use geometry::{BigRect, Point, Rect, Size};
pub use limits::LimitError;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::{
    Character, CustomNeighbourhood, Grid, GridSpec, NamedRule, Rule, RuleError, RuleSpec, Tiling,
    TwistedGrid, named_rules,
};
pub use soup::{Shard, SoupError, SoupGenerator, SoupSpec, Symmetry};
