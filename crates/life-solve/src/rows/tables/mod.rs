//! The fast path for narrow spaceships: decides a whole row at a time from tables, as gfind and qfind do.
//!
//! Each row has a set of candidates, held as a bit set. Choosing a row fixes the candidates of the row below its
//! parent. Those must in turn be children of some candidates one generation earlier, which cuts off most choices at
//! once:
//!
//! ```text
//!   generation   t - 2        t - 1        t
//!   y - 1                     known
//!   y            known        known        chosen
//!   y + 1        candidates   candidates
//! ```
//!
//! Rows are tried from the greatest value down, so solutions come in the same order as they do cell by cell.

mod walker;

use walker::RowWalker;

use super::plan::Plan;
use super::subtrees;
use crate::error::SearchError;
use crate::parallel::Pool;
use crate::row_model::RowModel;
use crate::tables::{Transitions, for_width};

/// The most memory for the tables. Larger ones would take longer to build than most searches take to run.
const MAX_TABLE_BYTES: u64 = 128 << 20;

/// Sends the solutions to the pool's sink. Returns `None` at once if the tables need more than half of `cache_bytes`.
pub(super) fn solve(
    model: &RowModel,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Option<Result<(), SearchError>> {
    for_width!(model.rule.width, solve_with)(model, plan, pool, cache_bytes)
}

fn solve_with<const WORDS: usize>(
    model: &RowModel,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Option<Result<(), SearchError>> {
    let table_bytes = Transitions::<WORDS>::bytes(&model.rule);
    if table_bytes > MAX_TABLE_BYTES.min(cache_bytes / 2) {
        return None;
    }
    let tables = Transitions::<WORDS>::all(&model.rule);
    let control = pool.control;
    let new_walker = |dead_ends| RowWalker::new(model, &tables, plan, control, dead_ends);
    Some(subtrees::walk_all(pool, cache_bytes - table_bytes, new_walker))
}
