//! Decides one cell at a time. After each decision, every gate that it touches forces what it can, as in lifesrc.

mod propagator;
mod walker;

use propagator::{Network, Propagator};
use walker::CellWalker;

use super::plan::Plan;
use super::subtrees;
use crate::error::SearchError;
use crate::model::Model;
use crate::parallel::Pool;

/// Sends the solutions to the pool's sink.
pub(super) fn solve(
    model: &Model,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Result<(), SearchError> {
    let network = Network::new(model);
    let Some(root) = Propagator::new(&network) else { return Ok(()) };
    let control = pool.control;
    subtrees::walk_all(pool, cache_bytes, |dead_ends| CellWalker::new(plan, control, root.clone(), dead_ends))
}
