//! The row search: decides the cells in order, row by row, and remembers its dead ends.
//!
//! It takes one cell at a time in [`cells`], or for a narrow spaceship one row at a time in [`tables`]. Once a row is
//! passed, only the last few rows can affect what follows:
//!
//! ```text
//!   . . O O . .    decided, and of no further effect
//!   . O . . O .  ┐ the window: with the open comparisons and the
//!   . . O . O .  ┘ population, it is the whole state of the search
//!   ? ? ? ? ? ?    to be decided
//! ```
//!
//! If no solution follows from a state, it is remembered, as in gfind, and no other path explores it again.
//!
//! The tree is cut into subtrees, which threads take in order. Solutions come in lexicographic order, which depends
//! neither on the cut nor on what each thread remembers.

mod cells;
mod dead_ends;
mod plan;
mod subtrees;
mod tables;

use plan::Plan;

use crate::error::SearchError;
use crate::model::Model;
use crate::parallel::Pool;
use crate::row_model::RowModel;

/// Sends the model's solutions to the pool's sink. `row_model` states the same problem in whole rows, if that can be
/// done. The tables and the caches of dead ends share `cache_bytes`.
pub(crate) fn solve(
    model: &Model,
    row_model: Option<&RowModel>,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Result<(), SearchError> {
    let plan = Plan::new(model);
    let by_tables = row_model.and_then(|row_model| tables::solve(row_model, &plan, pool, cache_bytes));
    by_tables.unwrap_or_else(|| cells::solve(model, &plan, pool, cache_bytes))
}
