//! The search for spaceships of any length: best first, on every level at once.
//!
//! A *node* is the front of a ship. Only its *window*, the last few rows, affects what can follow, so there are finitely
//! many states, and a search that repeats none of them ends. A front is a whole ship once its window is empty.
//!
//! ```text
//!   . . O O . .    level 0
//!   . O . . O .
//!   . . O . O .  ┐ level 1, and the window of a node that starts level 2
//!   . O O . . .  ┘
//!   ? ? ? ? ? ?
//! ```
//!
//! A *task* extends a node depth first, to the end of its level or of a small budget. Whatever it has not explored
//! becomes new nodes. Each round takes the nodes with the fewest cells in their windows from each of the first levels
//! that have any. So short ships come first, and no dead end can hold the search.
//!
//! Threads expand one round while the one before is merged. Nothing depends on their number or on the clock.

mod by_cells;
mod by_rows;
mod expand;
mod frontier;
mod nodes;
mod state;
mod state_file;

use std::io;
use std::ops::Range;

use by_cells::CellWalker;
use by_rows::{RowTables, RowWalker};
use expand::expand;
use frontier::Frontier;
use nodes::Nodes;
use rayon::prelude::*;
pub use state::{SearchState, StateError};

use crate::error::SearchError;
use crate::parallel::Pool;
use crate::propagator::{Network, Propagator};
use crate::strip_model::{Constraints, StripModel};
use crate::tables::{RowRule, Transitions, Triple, for_width};

/// The rounds between two chances to stop or save, at each of which the threads wait for the merge.
const ROUNDS_PER_PAUSE: usize = 16;

/// The rows that a task may enter. With more, the order is less nearly best first; with fewer, starting tasks costs more.
const BUDGET: usize = 256;

/// The tasks that a thread takes at a time.
const TASKS_PER_CHUNK: usize = 16;

/// Subtrees differ in size by orders of magnitude, so a shard needs many of them.
const NODES_PER_SHARD: usize = 1024;
const MAX_SHARED_NODES: usize = 1 << 17;

/// How a search is run.
pub(crate) struct Options<'a> {
    pub(crate) wants_all: bool,
    /// The part to search, counted from 1, and the number of parts.
    pub(crate) shard: (u64, u64),
    /// The memory beyond the tables.
    pub(crate) max_bytes: u64,
    /// Called many times a second, whenever the state can be saved.
    pub(crate) checkpoint: &'a mut dyn FnMut(&SearchState),
}

/// Gives the children of some tasks, each of which may enter this many rows.
type Expander<'a> = dyn Fn(&Nodes, Range<usize>, usize) -> Nodes + Sync + 'a;

/// The memory that the tables for `rule` take.
pub(crate) fn table_bytes(rule: &RowRule) -> u64 {
    fn bytes<const WORDS: usize>(rule: &RowRule) -> u64 {
        Transitions::<WORDS>::bytes(rule)
    }
    for_width!(rule.width, bytes)(rule)
}

/// Goes on from `state`, and sends the solutions to the pool's sink, those that it already holds first.
pub(crate) fn solve(
    model: &StripModel,
    state: &mut SearchState,
    pool: &mut Pool<'_>,
    options: Options<'_>,
) -> Result<(), SearchError> {
    match &model.constraints {
        Constraints::Rows(rule, parents) => {
            for_width!(rule.width, solve_by_rows)(model, rule, parents, state, pool, options)
        }
        Constraints::Cells(gates) => {
            let network = Network::new(gates);
            let Some(root) = Propagator::new(&network) else { return Ok(()) };
            let expander = |tasks: &Nodes, range, budget| {
                let walker = CellWalker::new(model, root.clone());
                // Deciding a cell takes much less time than deciding a row.
                expand(model, walker, tasks, range, 4 * budget)
            };
            let max_bytes = options.max_bytes.saturating_sub(gates.bytes());
            run(model, &expander, state, pool, Options { max_bytes, ..options })
        }
    }
}

fn solve_by_rows<const WORDS: usize>(
    model: &StripModel,
    rule: &RowRule,
    parents: &[Triple<isize>],
    state: &mut SearchState,
    pool: &mut Pool<'_>,
    options: Options<'_>,
) -> Result<(), SearchError> {
    let tables = RowTables::<WORDS>::new(model, rule, parents);
    let expander =
        |tasks: &Nodes, range, budget| expand(model, RowWalker::new(&tables), tasks, range, budget);
    run(model, &expander, state, pool, options)
}

fn run(
    model: &StripModel,
    expander: &Expander<'_>,
    state: &mut SearchState,
    pool: &mut Pool<'_>,
    options: Options<'_>,
) -> Result<(), SearchError> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(pool.threads).build();
    let threads = threads.map_err(|error| SearchError::Thread(io::Error::other(error)))?;
    let is_new = !state.has_begun();
    let mut frontier = Frontier::new(model, state, options.wants_all, options.max_bytes);
    if is_new && options.shard.1 > 1 && !keep_shard(&mut frontier, expander, options.shard, pool) {
        *state = SearchState::default();
        return Ok(());
    }
    let mut reported = 0;
    loop {
        for solution in &frontier.state.solutions[reported..] {
            pool.control.reserve(size_of_val(solution) as u64 + size_of_val(&solution[..]) as u64);
            if pool.sink.accept(solution).is_break() {
                return Ok(());
            }
        }
        reported = frontier.state.solutions.len();
        if !frontier.make_room() {
            pool.control.run_out_of_memory();
        }
        pool.sink.tick(None);
        if frontier.is_exhausted() || pool.control.is_halted() {
            return Ok(());
        }
        (options.checkpoint)(frontier.state);
        threads.install(|| run_rounds(&mut frontier, expander));
        frontier.state.solutions[reported..].sort_by_key(Vec::len);
    }
}

fn run_rounds(frontier: &mut Frontier<'_>, expander: &Expander<'_>) {
    let solutions = frontier.state.solutions.len();
    let mut tasks = frontier.take_tasks();
    let mut children = Vec::new();
    let mut rounds = 0;
    while !tasks.is_empty() {
        rounds += 1;
        let chunks = (0..tasks.len()).into_par_iter().step_by(TASKS_PER_CHUNK).with_max_len(1);
        let expand_chunk = |start| expander(&tasks, start..tasks.len().min(start + TASKS_PER_CHUNK), BUDGET);
        let merge = || {
            frontier.add(&children);
            let goes_on = rounds < ROUNDS_PER_PAUSE && frontier.state.solutions.len() == solutions;
            if goes_on && frontier.has_room() { frontier.take_tasks() } else { Nodes::default() }
        };
        (tasks, children) = rayon::join(merge, || chunks.map(expand_chunk).collect());
    }
    frontier.add(&children);
}

/// Searches breadth first until there are nodes for every shard, and keeps this shard's. Every shard does the same, so
/// what is found on the way belongs to the first. Returns false if the search is halted meanwhile.
fn keep_shard(
    frontier: &mut Frontier<'_>,
    expander: &Expander<'_>,
    (index, count): (u64, u64),
    pool: &mut Pool<'_>,
) -> bool {
    let wanted = NODES_PER_SHARD.saturating_mul(count as usize).min(MAX_SHARED_NODES);
    let mut next = 0;
    while (1..wanted).contains(&(frontier.state.nodes.len() - next)) && next < wanted {
        pool.sink.tick(None);
        if pool.control.is_halted() {
            return false;
        }
        let task = frontier.take_task(next);
        frontier.add(&[expander(&task, 0..1, 0)]);
        next += 1;
    }
    frontier.keep_waiting(|id| id as u64 % count == index - 1);
    if index > 1 {
        frontier.state.solutions.clear();
    }
    true
}
