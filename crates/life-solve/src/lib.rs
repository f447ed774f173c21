//! Searches for still lifes, oscillators, spaceships and parents in cellular automata.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use life_core::{Point, Rule};
//! use life_solve::{Event, Outcome, Periodic, Searcher};
//!
//! let ships = Periodic::new(Rule::default(), [4, 4, 1]).period(4).displacement(Point::new(1, 1));
//! let mut populations = Vec::new();
//! let outcome = Searcher::default().all(true).find_periodic(&ships, |event| {
//!     if let Event::Answer(pattern) = event {
//!         populations.push(pattern.population());
//!     }
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!((outcome, populations), (Outcome::Complete, vec![5_u32.into()]));
//! # Ok::<(), life_solve::SearchError>(())
//! ```
//!
//! A search has three stages:
//!
//! | Stage | Modules | Work |
//! |---|---|---|
//! | describe | `periodic`, `parents` | turns the question into a `model`: Boolean variables and the gates between them |
//! | solve | `rows`, `sat`, `strips` | finds the model's solutions, knowing nothing of tilings or generations; `strips` has no limit on length |
//! | check | `periodic::answers`, `parents` | runs each solution with `life-core`, and drops repeats |

mod control;
mod error;
mod function;
mod known;
mod model;
mod parallel;
mod parents;
mod periodic;
mod position;
mod propagator;
mod reporter;
mod row_model;
mod rows;
mod sat;
mod searcher;
mod strip_model;
mod strips;
mod symmetry;
mod tables;
mod verify;

pub use error::SearchError;
pub use known::{Known, ParseKnownError};
pub use parents::Parents;
pub use periodic::Periodic;
pub use reporter::{Event, Outcome};
pub use searcher::{Method, Searcher};
pub use strips::{SearchState, StateError};
pub use symmetry::{ParseSymmetryError, Symmetry};

#[cfg(test)]
mod tests;
