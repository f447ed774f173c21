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

mod row_set;
mod transitions;
mod walker;

use transitions::Transitions;
use walker::RowWalker;

use super::plan::Plan;
use super::subtrees;
use crate::error::SearchError;
use crate::parallel::Pool;
use crate::row_model::RowModel;

/// The most memory for the tables. Larger ones would take longer to build than most searches take to run.
const MAX_TABLE_BYTES: u64 = 128 << 20;

/// Sends the solutions to the pool's sink. Returns `None` at once if the tables need more than half of `cache_bytes`.
pub(super) fn solve(
    model: &RowModel,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Option<Result<(), SearchError>> {
    let solve = match model.width {
        ..=6 => solve_with::<1>,
        7 => solve_with::<2>,
        8 => solve_with::<4>,
        9 => solve_with::<8>,
        _ => solve_with::<16>,
    };
    solve(model, plan, pool, cache_bytes)
}

fn solve_with<const WORDS: usize>(
    model: &RowModel,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Option<Result<(), SearchError>> {
    let table_bytes: u64 =
        model.layouts.iter().map(|layout| Transitions::<WORDS>::bytes(model, layout)).sum();
    if table_bytes > MAX_TABLE_BYTES.min(cache_bytes / 2) {
        return None;
    }
    let tables: Vec<_> =
        model.layouts.iter().map(|layout| Transitions::<WORDS>::new(model, layout)).collect();
    let control = pool.control;
    let new_walker = |dead_ends| RowWalker::new(model, &tables, plan, control, dead_ends);
    Some(subtrees::walk_all(pool, cache_bytes - table_bytes, new_walker))
}
