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
//! | solve | `rows`, `sat` | finds the model's solutions, knowing nothing of tilings or generations |
//! | check | `periodic::answers`, `parents` | runs each solution with `life-core`, and drops repeats |

mod control;
mod error;
mod function;
mod model;
mod parallel;
mod parents;
mod periodic;
mod position;
mod row_model;
mod rows;
mod sat;
mod searcher;
mod symmetry;
mod verify;

pub use error::SearchError;
pub use parents::Parents;
pub use periodic::Periodic;
pub use searcher::{Event, Method, Outcome, Searcher};
pub use symmetry::{ParseSymmetryError, Symmetry};

#[cfg(test)]
mod tests;
