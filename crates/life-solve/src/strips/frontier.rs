//! Chooses the nodes to expand, drops repeated states, and keeps the nodes within their memory.
//!
//! When the memory fills, the dead ends are forgotten. If that frees too little, new nodes go on a stack, so that each
//! node from the queues is finished depth first, which takes almost no memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::nodes::{Node, Nodes, Status};
use super::state::SearchState;
use crate::strip_model::StripModel;

/// The most tasks in a round.
const MAX_TASKS: usize = 512;
/// With a larger window than this, a task takes much longer, so a round has fewer.
const SMALL_WINDOW_WORDS: usize = 3;
/// The number of levels that share a round. With far fewer, long ships are found late; with more, nothing is gained.
const LEVELS_PER_ROUND: usize = 32;
/// In a score, a cell in the newest quarter of the window counts this many times more.
const NEWEST_WEIGHT: u32 = 3;

/// More memory than this for the nodes would gain little, and make the saved state slow to write.
const MAX_BYTES: u64 = 1 << 30;
/// The memory of a node beyond its window: itself, and its entries in a queue and in the set of states, as they grow.
const BYTES_PER_NODE: u64 = 48;
const MIN_CAPACITY: usize = 1 << 14;
/// A round has a task for at most one in this many of the nodes for which there is room.
const ROOM_PER_TASK: usize = 2048;

pub(super) struct Frontier<'a> {
    model: &'a StripModel,
    pub(super) state: &'a mut SearchState,
    /// Whether a state may be reached by several fronts, so that every ship is found.
    wants_all: bool,
    /// For each level, its queued nodes by score. The low half of an entry is the node's index.
    queues: Vec<BinaryHeap<Reverse<u64>>>,
    stack: Vec<u32>,
    /// The nodes that start a level, by their states.
    seen: HashTable<u32>,
    capacity: usize,
    /// The number of nodes at which the dead ends are next dropped.
    limit: usize,
    is_full: bool,
}

fn hash(node: Node, window: &[u64]) -> u64 {
    FxBuildHasher.hash_one((node.open, window))
}

impl<'a> Frontier<'a> {
    pub(super) fn new(
        model: &'a StripModel,
        state: &'a mut SearchState,
        wants_all: bool,
        max_bytes: u64,
    ) -> Self {
        let words = model.shape.words();
        if state.nodes.is_empty() {
            state.nodes = Nodes::new(model.shape);
            let root = Node { parent: 0, depth: 0, open: model.comparisons, status: Status::Queued };
            state.nodes.push(root, &vec![0; words]);
        }
        let capacity =
            MIN_CAPACITY.max((max_bytes.min(MAX_BYTES) / (BYTES_PER_NODE + 8 * words as u64)) as usize);
        let (queues, stack, seen) = Default::default();
        let limit = capacity / 2;
        let mut frontier =
            Self { model, state, wants_all, queues, stack, seen, capacity, limit, is_full: false };
        frontier.index_all();
        frontier
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.stack.is_empty() && self.queues.iter().all(BinaryHeap::is_empty)
    }

    pub(super) fn has_room(&self) -> bool {
        self.state.nodes.len() < self.limit
    }

    /// Frees memory if that is due. Returns false if even the depth-first search has filled it.
    pub(super) fn make_room(&mut self) -> bool {
        if !self.has_room() {
            self.state.nodes.drop_dead_ends();
            self.index_all();
            let kept = self.state.nodes.len();
            self.is_full = kept > self.capacity / 3;
            self.limit = (kept + self.capacity) / 2;
            return kept < self.capacity - self.capacity / 16;
        }
        true
    }

    /// Leaves waiting only the nodes whose indices pass the test.
    pub(super) fn keep_waiting(&mut self, keeps: impl Fn(usize) -> bool) {
        let nodes = self.state.nodes.nodes.iter_mut().enumerate();
        nodes.filter(|&(id, _)| !keeps(id)).for_each(|(_, node)| node.status = Status::Done);
        self.index_all();
    }

    /// The tasks of a round.
    pub(super) fn take_tasks(&mut self) -> Nodes {
        let room = self.capacity.saturating_sub(self.state.nodes.len());
        let most = MAX_TASKS * SMALL_WINDOW_WORDS.pow(2) / self.state.nodes.words.pow(2);
        let count = (room / ROOM_PER_TASK).clamp(1, most.clamp(2, MAX_TASKS));
        let mut ids = self.stack.split_off(self.stack.len().saturating_sub(count));
        if ids.is_empty() {
            let mut queues = Vec::from_iter(self.queues.iter_mut().filter(|queue| !queue.is_empty()));
            if self.is_full {
                // The deepest nodes have the smallest subtrees.
                queues.drain(..queues.len().saturating_sub(1));
            }
            queues.truncate(LEVELS_PER_ROUND.min(count));
            let share = count / queues.len().max(1);
            for queue in queues {
                ids.extend(std::iter::from_fn(|| queue.pop()).take(share).map(|Reverse(entry)| entry as u32));
            }
        }
        let mut tasks = Nodes::new(self.model.shape);
        ids.into_iter().for_each(|id| self.move_to_tasks(id as usize, &mut tasks));
        tasks
    }

    /// A task for one node. Its entry stays in its queue until [`keep_waiting`](Self::keep_waiting) is called.
    pub(super) fn take_task(&mut self, id: usize) -> Nodes {
        let mut tasks = Nodes::new(self.model.shape);
        self.move_to_tasks(id, &mut tasks);
        tasks
    }

    fn move_to_tasks(&mut self, id: usize, tasks: &mut Nodes) {
        self.state.nodes.nodes[id].status = Status::Done;
        let node = self.state.nodes.nodes[id];
        let parent = if self.starts_level(node) { id as u32 } else { node.parent };
        tasks.push(Node { parent, ..node }, self.state.nodes.window(id));
    }

    /// Adds the results of a round.
    pub(super) fn add(&mut self, results: &[Nodes]) {
        let status = if self.is_full { Status::Stacked } else { Status::Queued };
        let row_bits = self.model.shape.row_bits;
        for children in results {
            // A task gives its deepest children first, and they belong on top of the stack.
            for (index, &child) in children.nodes.iter().enumerate().rev() {
                let window = children.window(index);
                if child.status == Status::Solved {
                    self.state.solutions.push(self.state.nodes.path(child, window, row_bits));
                } else if !self.is_repeat(child, window) {
                    self.state.nodes.push(Node { status, ..child }, window);
                    self.index(self.state.nodes.len() - 1);
                    if child.depth > self.state.greatest_depth {
                        self.state.greatest_depth = child.depth;
                        self.state.longest = self.state.nodes.path(child, window, row_bits);
                    }
                }
            }
        }
    }

    fn starts_level(&self, node: Node) -> bool {
        node.depth.is_multiple_of(self.model.shape.stride() as u32)
    }

    /// Whether the window and the open comparisons alone say what can follow a node.
    fn has_state(&self, node: Node) -> bool {
        self.starts_level(node) && node.depth as usize >= self.model.min_depth
    }

    fn is_repeat(&self, node: Node, window: &[u64]) -> bool {
        let nodes = &self.state.nodes;
        let is_same =
            |&id: &u32| nodes.window(id as usize) == window && nodes.nodes[id as usize].open == node.open;
        if !self.has_state(node) {
            false
        } else if self.wants_all {
            let ancestors =
                std::iter::successors(Some(node.parent), |&id| Some(nodes.nodes[id as usize].parent));
            ancestors.take_while(|&id| self.has_state(nodes.nodes[id as usize])).any(|id| is_same(&id))
        } else {
            self.seen.find(hash(node, window), is_same).is_some()
        }
    }

    fn index_all(&mut self) {
        (self.queues, self.stack, self.seen) = Default::default();
        (0..self.state.nodes.len()).for_each(|id| self.index(id));
    }

    /// Enters a node in the set of states, and in its queue or on the stack.
    fn index(&mut self, id: usize) {
        let nodes = &self.state.nodes;
        let node = nodes.nodes[id];
        if self.has_state(node) && !self.wants_all {
            let hash_of = |&id: &u32| hash(nodes.nodes[id as usize], nodes.window(id as usize));
            self.seen.insert_unique(hash_of(&(id as u32)), id as u32, hash_of);
        }
        match node.status {
            Status::Queued => {
                let level = (node.depth / self.model.shape.stride() as u32) as usize;
                if level >= self.queues.len() {
                    self.queues.resize_with(level + 1, BinaryHeap::new);
                }
                let entry = self.score(nodes.window(id)) << u32::BITS | id as u64;
                self.queues[level].push(Reverse(entry));
            }
            Status::Stacked => self.stack.push(id as u32),
            Status::Done | Status::Solved => {}
        }
    }

    /// The cells in a window. The newest count more, since a ship ends by having none there.
    fn score(&self, window: &[u64]) -> u64 {
        let newer_bits = self.model.shape.window.div_ceil(4) * self.model.shape.row_bits;
        let in_word = |(index, word): (usize, &u64)| {
            let older = u64::MAX.unbounded_shl(newer_bits.saturating_sub(64 * index) as u32);
            u64::from(word.count_ones() + NEWEST_WEIGHT * (word & !older).count_ones())
        };
        window.iter().enumerate().map(in_word).sum()
    }
}
