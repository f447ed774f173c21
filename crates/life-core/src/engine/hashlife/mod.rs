//! HashLife, Bill Gosper's engine for patterns that repeat themselves in space or in time.
//!
//! The plane is a quadtree in which each distinct node is stored once. A node of side 4n determines its centre, of
//! side 2n, for the next n generations, and that *result* is memoised in the node. It is computed in two rounds:
//! from the results of nine overlapping nodes of half the side, and then of the four nodes that those make up.
//!
//! ```text
//!   a node as 4x4       nine results, n/2 generations on     four results, n generations on
//!     a b c d
//!     e f g h              [abef] [bcfg] [cdgh]
//!     i j k l      ->      [efij] [fgjk] [ghkl]        ->          [ ] [ ]
//!     m n o p              [ijmn] [jkno] [klop]                    [ ] [ ]
//! ```
//!
//! For a step of fewer than n generations, the second round only takes the centres. The recursion ends at a node of
//! four leaves, which a [`LeafKernel`] runs cell by cell.
//!
//! Nearly all the time goes in cache misses. So the nodes of a level are solved in *batches*: each round is done for
//! the whole batch before the next, and many hash look-ups are in flight at once.
//!
//! A node is 24 bytes: four children, the result, and the step that the result is for. When there are too many
//! nodes, the garbage collector frees those that neither the pattern nor the current step can reach.

mod gc;
pub(super) mod leaves;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leaves::{LeafKernel, TRANSFER_LEVEL};
use rustc_hash::FxHashMap;

use crate::limits::{LimitError, MAX_LEVEL};
use crate::quadtree::{Key, NodeArena, NodeId, Quad, Quadtree, quad_at};

/// The memory allowed for a node: itself, its hash slots, and a share of the copy made when the pattern is read out.
const BYTES_PER_NODE: u64 = 72;

/// Node ids and hash slots are 32 bits, of which some are needed for tags.
const MAX_NODES: u64 = 1 << 29;

/// The most nodes that are solved together. Larger batches overflow the CPU's cache.
const MAX_BATCH_SIZE: usize = 512;

/// A node in a batch keeps 26 others alive on every level. Dividing the node limit by this figure leaves four fifths
/// of the memory free of them.
const NODES_PER_BATCH_ENTRY: usize = 128;

/// HashLife, whatever its kind of leaf.
pub(crate) trait HashLifeEngine: Send {
    /// Advances by 2^`log2_step` generations, starting from a generation of this `parity`.
    ///
    /// Returns false if the stop flag was raised. Then, as after an error, the pattern is unchanged.
    fn step_pow2(&mut self, log2_step: u32, parity: u64) -> Result<bool, LimitError>;

    fn to_quadtree(&self) -> Result<Quadtree, LimitError>;

    /// An independent copy of this engine, with its cache.
    fn fork(&self) -> Box<dyn HashLifeEngine>;
}

#[derive(Clone, Copy, Default)]
struct MemoResult {
    result: NodeId,
    /// The step size and parity that `result` is for, as packed by [`HashLife::solve`]; 0 if there is no result.
    step: u32,
}

/// Why a step was abandoned.
enum Abort {
    Stopped,
    Full,
}

#[derive(Clone)]
pub(super) struct HashLife<L: LeafKernel> {
    leaves: L,
    arena: NodeArena<L::Leaf, MemoResult>,
    root: NodeId,
    /// The root is 2^`level` cells a side.
    level: u32,
    /// The current step is 2^`log2_step` generations, and starts from a generation of this `parity`.
    log2_step: u32,
    parity: u32,
    /// The work stack of the current step. The collector keeps these nodes and their results.
    gc_roots: Vec<NodeId>,
    batch_size: usize,
    max_nodes: usize,
    /// How many times the collector has run.
    collections: u64,
    stop: Arc<AtomicBool>,
}

impl<L: LeafKernel> HashLife<L> {
    pub(super) fn new(leaves: L, tree: &Quadtree, memory: u64, stop: Arc<AtomicBool>) -> Self {
        let max_nodes = (memory / BYTES_PER_NODE).min(MAX_NODES) as usize;
        let mut arena = NodeArena::default();
        let mut source = Cow::Borrowed(&tree.arena);
        let mut root = tree.root;
        let mut level = tree.level;
        // The root must be above the transfer level, so that it is an inner node in both arenas.
        while level <= TRANSFER_LEVEL {
            root = source.to_mut().expand(root);
            level += 1;
        }
        let root = copy_tree(&source, &mut arena, root, level, &mut FxHashMap::default(), L::import);
        Self {
            leaves,
            arena,
            root,
            level,
            log2_step: 0,
            parity: 0,
            gc_roots: Vec::new(),
            batch_size: 1,
            max_nodes,
            collections: 0,
            stop,
        }
    }

    #[inline]
    fn result(&self, node: NodeId) -> NodeId {
        self.arena.nodes.get(node).1.result
    }

    /// Computes the result of each node in `gc_roots[first..]`: its centre after the current step, or after as many
    /// generations as its size allows.
    fn solve(&mut self, first: usize, level: u32) -> Result<(), Abort> {
        let end = self.gc_roots.len();
        self.push_unsolved(first, 2 * self.log2_step.min(level - 2) + self.parity + 1);
        let unsolved = end..self.gc_roots.len();
        if level == L::LEVEL + 1 {
            for at in unsolved {
                let node = self.gc_roots[at];
                let generations = 1 << self.log2_step.min(L::LEVEL - 1);
                self.arena.nodes.value_mut(node).result =
                    self.centre_of_leaves(self.arena.children(node), generations);
            }
        } else {
            for start in unsolved.clone().step_by(self.batch_size) {
                self.solve_batch(start..unsolved.end.min(start + self.batch_size), level)?;
            }
        }
        self.gc_roots.truncate(end);
        Ok(())
    }

    /// Pushes a second time those nodes of `gc_roots[first..]` that have no result for `step`. Each is tagged with
    /// the step at once, so a duplicate is pushed only once. The loop has no branch, as none could be predicted.
    #[inline]
    fn push_unsolved(&mut self, first: usize, step: u32) {
        let end = self.gc_roots.len();
        let mut count = 0;
        self.gc_roots.extend_from_within(first..);
        let unsolved = &mut self.gc_roots[end..];
        for at in 0..unsolved.len() {
            let node = unsolved[at];
            let memo = self.arena.nodes.value_mut(node);
            let is_unsolved = (memo.step != step) & (node != 0);
            *memo = MemoResult { result: if is_unsolved { 0 } else { memo.result }, step };
            unsolved[count] = node;
            count += usize::from(is_unsolved);
        }
        self.gc_roots.truncate(end + count);
    }

    /// Computes the results of the nodes in `gc_roots[batch]`, in the two rounds shown at the top of this file.
    fn solve_batch(&mut self, batch: Range<usize>, level: u32) -> Result<(), Abort> {
        if self.arena.nodes.len() + self.arena.leaves.len() > self.max_nodes {
            self.collect()?;
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Abort::Stopped);
        }
        let nines = self.gc_roots.len();
        self.push_nine_subnodes(batch.clone());
        self.solve(nines, level - 1)?;

        let fours = self.gc_roots.len();
        let is_full_step = self.log2_step >= level - 2;
        for index in 0..batch.len() {
            let quads = self.quads_of_results(nines, batch.len(), index);
            if is_full_step {
                self.arena.nodes.enqueue(quads);
            } else if level == L::LEVEL + 2 {
                let centres = quads.map(|quad| self.centre_of_leaves(quad, 0));
                self.gc_roots.extend(centres);
            } else {
                self.arena.nodes.enqueue(quads.map(|quad| quad_at(&self.arena.grid(quad), 1, 1)));
            }
        }
        self.arena.nodes.resolve_batch(&mut self.gc_roots);
        if is_full_step {
            self.solve(fours, level - 1)?;
        }

        for &four in self.gc_roots[fours..].as_chunks::<4>().0 {
            self.arena.nodes.enqueue([if is_full_step { four.map(|node| self.result(node)) } else { four }]);
        }
        self.gc_roots.truncate(nines);
        self.arena.nodes.resolve_batch(&mut self.gc_roots);
        for (&node, &result) in self.gc_roots[batch].iter().zip(&self.gc_roots[nines..]) {
            self.arena.nodes.value_mut(node).result = result;
        }
        self.gc_roots.truncate(nines);
        Ok(())
    }

    /// Pushes the four children of every node in the batch, and then for every node the five that straddle those.
    #[inline]
    fn push_nine_subnodes(&mut self, batch: Range<usize>) {
        let first = self.gc_roots.len();
        for at in batch {
            let children = self.arena.children(self.gc_roots[at]);
            children.iter().for_each(|&child| self.arena.nodes.prefetch(child));
            self.gc_roots.extend(children);
        }
        for &children in self.gc_roots[first..].as_chunks().0 {
            let grid = self.arena.grid(children);
            let at = |x, y| quad_at(&grid, x, y);
            self.arena.nodes.enqueue([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
        self.arena.nodes.resolve_batch(&mut self.gc_roots);
    }

    /// The four quads made of the nine first-round results of entry `index`, in a batch of `count` pushed at `first`.
    #[inline]
    fn quads_of_results(&self, first: usize, count: usize, index: usize) -> [Quad; 4] {
        let (children, across) = self.gc_roots[first..].split_at(4 * count);
        let result = |node| self.result(node);
        let [nw, ne, sw, se] = children.as_chunks().0[index].map(result);
        let [north, west, centre, east, south] = across.as_chunks().0[index].map(result);
        let nine = [[nw, north, ne], [west, centre, east], [sw, south, se]];
        [quad_at(&nine, 0, 0), quad_at(&nine, 1, 0), quad_at(&nine, 0, 1), quad_at(&nine, 1, 1)]
    }

    #[inline]
    fn centre_of_leaves(&mut self, [nw, ne, sw, se]: Quad, generations: usize) -> NodeId {
        let quad = [self.arena.leaf(nw), self.arena.leaf(ne), self.arena.leaf(sw), self.arena.leaf(se)];
        self.arena.intern_leaf(self.leaves.centre(quad, generations, self.parity.into()))
    }
}

impl<L: LeafKernel> HashLifeEngine for HashLife<L> {
    fn step_pow2(&mut self, log2_step: u32, parity: u64) -> Result<bool, LimitError> {
        let (mut root, mut level) = self.arena.shrink(self.root, self.level, TRANSFER_LEVEL + 1);
        // Nothing moves faster than one cell a generation, so with this much padding no cell leaves the result.
        let padded_level = (level + 2).max(log2_step + 3);
        while level < padded_level {
            root = self.arena.expand(root);
            level += 1;
        }
        if level > MAX_LEVEL + 3 {
            return Err(LimitError::Depth);
        }
        self.log2_step = log2_step;
        self.parity = parity as u32;
        self.gc_roots = vec![root];
        self.batch_size =
            (self.max_nodes / (NODES_PER_BATCH_ENTRY * level as usize)).clamp(1, MAX_BATCH_SIZE);
        if let Err(abort) = self.solve(0, level) {
            // Some of these were tagged with the step but never got their results.
            self.gc_roots.iter().for_each(|&node| *self.arena.nodes.value_mut(node) = MemoResult::default());
            return match abort {
                Abort::Stopped => Ok(false),
                Abort::Full => Err(LimitError::Memory),
            };
        }
        self.root = self.result(root);
        self.level = level - 1;
        Ok(true)
    }

    fn fork(&self) -> Box<dyn HashLifeEngine> {
        Box::new(self.clone())
    }

    fn to_quadtree(&self) -> Result<Quadtree, LimitError> {
        let mut arena = NodeArena::default();
        let root =
            copy_tree(&self.arena, &mut arena, self.root, self.level, &mut FxHashMap::default(), L::export);
        Quadtree::new(arena, root, self.level)
    }
}

/// Copies a subtree into an arena with another kind of leaf. `copy_small` converts a node of [`TRANSFER_LEVEL`].
fn copy_tree<A: Key, U: Copy + Default, B: Key, V: Copy + Default>(
    from: &NodeArena<A, U>,
    to: &mut NodeArena<B, V>,
    node: NodeId,
    level: u32,
    copies: &mut FxHashMap<NodeId, NodeId>,
    copy_small: impl Fn(&NodeArena<A, U>, NodeId, &mut NodeArena<B, V>) -> NodeId + Copy,
) -> NodeId {
    if let Some(&copy) = copies.get(&node).or((node == 0).then_some(&0)) {
        return copy;
    }
    let copy = if level == TRANSFER_LEVEL {
        copy_small(from, node, to)
    } else {
        let quad = from.children(node).map(|child| copy_tree(from, to, child, level - 1, copies, copy_small));
        to.intern_node(quad)
    };
    copies.insert(node, copy);
    copy
}

#[cfg(test)]
mod tests;
