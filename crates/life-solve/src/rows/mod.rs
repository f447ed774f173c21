//! The row search: decides the cells in order, row by row, and remembers its dead ends.
//!
//! After each decision, every gate that it touches forces what it can, as in lifesrc. Once a row is passed, only
//! the last few rows can affect what follows:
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

mod dead_ends;
mod plan;
mod propagator;
mod walker;

use dead_ends::DeadEnds;
use plan::Plan;
use propagator::{Network, Propagator};
use walker::{Prefix, Walker};

use crate::error::SearchError;
use crate::model::Model;
use crate::parallel::{Outbox, Pool};

/// Subtrees differ in size by orders of magnitude, so it takes many to keep a thread busy to the end.
const SUBTREES_PER_THREAD: usize = 512;
const MAX_SUBTREES: usize = 1 << 14;

/// The most memory for the dead ends of one thread.
const MAX_CACHE_BYTES: u64 = 400 << 20;

/// Sends the model's solutions to the pool's sink. The caches of dead ends share `cache_bytes`.
pub(crate) fn solve(model: &Model, pool: &mut Pool<'_>, cache_bytes: u64) -> Result<(), SearchError> {
    let network = Network::new(model);
    let Some(root) = Propagator::new(&network) else { return Ok(()) };
    let plan = Plan::new(model);
    let control = pool.control;
    let new_walker = |bytes| Walker::new(&plan, control, root.clone(), DeadEnds::new(bytes));

    let subtrees = split(new_walker(0), MAX_SUBTREES.min(SUBTREES_PER_THREAD * pool.threads));
    let bytes_per_thread = MAX_CACHE_BYTES.min(cache_bytes / pool.threads as u64);
    let new_worker = || {
        let mut walker = new_walker(bytes_per_thread);
        move |prefix, outbox: &Outbox| walker.walk(prefix, usize::MAX, |leaf| outbox.send(leaf.solution()))
    };
    pool.run(subtrees.iter().copied(), new_worker, |done| Some(done as f64 / subtrees.len() as f64))
}

/// Cuts the tree at the least depth that gives `wanted` subtrees, or as deep as a prefix can go.
fn split(mut walker: Walker<'_>, wanted: usize) -> Vec<Prefix> {
    let mut subtrees = vec![Prefix::default()];
    for depth in 1..=Prefix::MAX_LEN {
        subtrees.clear();
        walker.walk(Prefix::default(), depth, |leaf| subtrees.push(leaf.prefix()));
        if subtrees.len() >= wanted || subtrees.iter().all(|prefix| prefix.len < depth) {
            break;
        }
    }
    subtrees
}
