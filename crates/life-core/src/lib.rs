//! Patterns, rules, file formats and engines for Conway's Game of Life and its relatives.
//!
//! ```
//! use life_core::{Classifier, EndingKind, Pattern, Point, UniverseBuilder};
//!
//! let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
//! let mut universe = UniverseBuilder::default().start(glider)?;
//! universe.step(4)?;
//! let moved = universe.pattern()?;
//! assert_eq!(moved.cells()?.bounds().unwrap().top_left(), Point::new(1, 1));
//! let ending = Classifier::default().classify(&moved);
//! assert_eq!((ending.end, ending.period), (EndingKind::Spaceship, Some(4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read and write files | [`format::Reader`], [`format::Writer`], or `parse` and `to_string` on a [`Pattern`] |
//! | make a pattern | [`Cells`], [`Rule`] and [`Pattern`]; [`SoupGenerator`] for random ones; [`CollisionGenerator`] |
//! | move, turn, crop or combine | [`Edit`], [`Merger`], [`Arranger`] |
//! | compare patterns, or check a run | [`compare::compare`], [`compare::RunChecker`] |
//! | run | [`UniverseBuilder`], [`Universe`] |
//! | find how it ends | [`Classifier`], [`Ending`] |
//! | add up many endings | [`tally::Tally`] |
//! | count how many soups end | [`census::Census`] |
//!
//! The `examples` folder has short programs for these jobs.

mod apgcode;
mod arrange;
mod cells;
pub mod census;
pub mod compare;
mod edit;
mod ending;
mod engine;
pub mod format;
pub mod geometry;
mod limits;
pub mod parallel;
mod pattern;
mod quadtree;
mod rule;
mod soup;
pub mod tally;
pub mod text;

pub use apgcode::{Apgcode, ApgcodeError, apgcode_named, common_name};
pub use arrange::Arranger;
pub use cells::{Cells, Run};
pub use edit::{Axis, Edit, EditError, Merger};
pub use ending::{
    Classifier, Ending, EndingKind, Growth, Identity, Measurements, ObjectKind, ParseEndingKindError, Piece,
    Rotor, UndecidedReason, common_name_under,
};
pub use engine::{EngineKind, SimdCap, Universe, UniverseBuilder};
pub use geometry::{BigRect, Point, Rect, Size};
pub use limits::LimitError;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{DotView, Dots, Downsampler, Pattern, PatternError};
pub use rule::{
    Character, CustomNeighbourhood, Grid, GridMismatch, GridSpec, NamedRule, Rule, RuleError, RuleFamily,
    RuleFile, RuleRange, RuleSource, RuleSpec, RuleStart, Tiling, TwistedGrid, local_rule, named_rules,
};
pub use soup::{
    CollisionError, CollisionGenerator, CollisionSpec, Shard, SoupError, SoupGenerator, SoupSpec, Symmetry,
};
