//! Cuts a search tree into subtrees, which threads take in order.

use super::dead_ends::DeadEnds;
use crate::error::SearchError;
use crate::model::Solution;
use crate::parallel::{Outbox, Pool};

/// Subtrees differ in size by orders of magnitude, so it takes many to keep a thread busy to the end.
const SUBTREES_PER_THREAD: usize = 512;
const MAX_SUBTREES: usize = 1 << 15;
const MAX_PREFIX_LEN: usize = 64;

/// The most memory for the dead ends of one thread.
const MAX_CACHE_BYTES: u64 = 400 << 20;

/// The value that one decision gave to a cell or a row. A *prefix* is the choices that lead to a subtree.
pub(super) type Choice = u16;

/// A depth-first search.
pub(super) trait Walk {
    /// Calls `visit` at each leaf below `prefix`, in order. A leaf is a solution, or a node at `max_depth` decisions.
    fn walk(&mut self, prefix: &[Choice], max_depth: usize, visit: impl FnMut(&Self));

    /// The choices that lead to the current leaf.
    fn prefix(&self) -> Vec<Choice>;

    fn solution(&self) -> Solution;
}

/// Sends every solution to the pool's sink. The threads' caches of dead ends share `cache_bytes`.
pub(super) fn walk_all<W: Walk>(
    pool: &mut Pool<'_>,
    cache_bytes: u64,
    new_walker: impl Fn(DeadEnds) -> W + Sync,
) -> Result<(), SearchError> {
    let subtrees = split(new_walker(DeadEnds::new(0)), SUBTREES_PER_THREAD * pool.threads);
    let bytes_per_thread = MAX_CACHE_BYTES.min(cache_bytes / pool.threads as u64);
    let new_worker = || {
        let mut walker = new_walker(DeadEnds::new(bytes_per_thread));
        move |prefix: &Vec<Choice>, outbox: &Outbox| {
            walker.walk(prefix, usize::MAX, |leaf| _ = outbox.send(leaf.solution()));
        }
    };
    pool.run(subtrees.iter(), new_worker, |done| Some(done as f64 / subtrees.len().max(1) as f64))
}

/// Cuts the tree at the least depth that gives `wanted` subtrees, or as deep as the limits allow.
fn split(mut walker: impl Walk, wanted: usize) -> Vec<Vec<Choice>> {
    let mut subtrees = vec![Vec::new()];
    for depth in 1..=MAX_PREFIX_LEN {
        let mut deeper = Vec::new();
        walker.walk(&[], depth, |leaf| {
            if deeper.len() <= MAX_SUBTREES {
                deeper.push(leaf.prefix());
            }
        });
        if deeper.len() > MAX_SUBTREES {
            break;
        }
        subtrees = deeper;
        if subtrees.len() >= wanted || subtrees.iter().all(|prefix| prefix.len() < depth) {
            break;
        }
    }
    subtrees
}
