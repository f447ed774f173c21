//! Patterns, rules, file formats and engines for Conway's Game of Life and its relatives.
//!
//! ```
//! use life_core::{Pattern, Point, Runner};
//!
//! let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
//! let mut universe = Runner::default().start(glider)?;
//! universe.step(4)?;
//! let moved = universe.pattern()?;
//! assert_eq!(moved.cells().bounds().unwrap().corner(), Point::new(1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Imports point one way. Cells and rules come first, a [`Pattern`] joins them, and formats, engines
//! and soups each build on that without knowing of one another. Endings build on engines, and totals on endings.

mod cells;
mod ending;
mod engine;
pub mod format;
mod geometry;
mod limits;
mod pattern;
mod rule;
mod soup;
pub mod tally;
pub mod text;

pub use cells::{Cells, Run};
pub use ending::{Apgcode, Classifier, End, Ending, UnknownEnd, common_name};
pub use engine::{EngineKind, Runner, Universe};
pub use geometry::{Point, Rect, Size};
pub use limits::LimitError;
pub use pattern::Pattern;
pub use rule::{
    Character, Grid, GridChoice, NamedRule, Neighbours, Rule, RuleChoice, RuleError, Tiling, named_rules,
};
pub use soup::{Series, Shard, SoupError, Soups, Symmetry};
