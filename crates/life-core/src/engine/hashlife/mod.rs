//! HashLife, Bill Gosper's engine for patterns that repeat themselves in space or in time.
//!
//! The plane is a [`NodeArena`] of squares, each distinct one held once. A square of side 4n decides its middle, of
//! side 2n, for n generations, and that *result* is remembered beside it. It is made from the results of nine
//! overlapping squares of half the side, and then of the four that those make up:
//!
//! ```text
//!   a square as 4x4     nine results, n/2 generations on     four results, n generations on
//!     a b c d
//!     e f g h              [abef] [bcfg] [cdgh]
//!     i j k l      ->      [efij] [fgjk] [ghkl]        ->          [ ] [ ]
//!     m n o p              [ijmn] [jkno] [klop]                    [ ] [ ]
//! ```
//!
//! For a shorter step the second round only takes the middles. The least squares are run by their [`LeafKernel`].
//!
//! Nearly all the time goes in waiting for memory. So the squares of a level are run in *batches*: each round is
//! taken for all of them together, and their look-ups are in flight at once.
//!
//! A node is 24 bytes: four children, the result, and the step that it is for. When there are too many, those that
//! neither the pattern nor the work in hand can reach are freed, in the middle of a step if need be.

mod gc;
pub(super) mod leaves;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leaves::{CARRIED, LeafKernel};
use rustc_hash::FxHashMap;

use crate::limits::{LimitError, MAX_LEVEL};
use crate::quadtree::{NodeArena, NodeId, Quad, Quadtree, quad_at};

/// What a square costs at most, with its slot in the table and room for both to grow.
const BYTES_A_SQUARE: u64 = 64;
const MOST_SQUARES: u64 = 1 << 29;
const LARGEST_BATCH: usize = 512;

/// An engine that steps by powers of two.
pub(crate) trait HashLifeEngine: Send {
    /// Goes on by 2^`power` generations from one of this parity. False if it was stopped, and has not moved.
    fn step_pow2(&mut self, power: u32, parity: u64) -> Result<bool, LimitError>;

    fn tree(&self) -> Result<Quadtree, LimitError>;
}

#[derive(Clone, Copy, Default)]
struct MemoResult {
    result: NodeId,
    /// The step that the result is for, or 0 if there is none.
    step: u32,
}

/// Why a step was given up.
enum Halt {
    Stopped,
    Full,
}

pub(super) struct HashLife<L: LeafKernel> {
    leaves: L,
    arena: NodeArena<L::Leaf, MemoResult>,
    root: NodeId,
    level: u32,
    /// The step in hand is 2 to this power, from a generation of this parity.
    power: u32,
    parity: u32,
    /// The squares that the step in hand still needs, and with them their results.
    held: Vec<NodeId>,
    /// The most squares that are run together.
    batch: usize,
    most_squares: usize,
    collections: u64,
    stop: Arc<AtomicBool>,
}

impl<L: LeafKernel> HashLife<L> {
    pub(super) fn new(leaves: L, tree: &Quadtree, memory: u64, stop: Arc<AtomicBool>) -> Self {
        let most_squares = (memory / BYTES_A_SQUARE).min(MOST_SQUARES) as usize;
        let (arena, held) = (NodeArena::default(), Vec::new());
        let mut engine = Self {
            leaves,
            arena,
            root: 0,
            level: tree.level,
            power: 0,
            parity: 0,
            held,
            batch: 1,
            most_squares,
            collections: 0,
            stop,
        };
        // The least root is a level above what is carried, so that it is a node in both forests.
        let mut source = tree.arena.clone();
        let mut root = tree.root;
        while engine.level <= CARRIED {
            (root, engine.level) = (source.expand(root), engine.level + 1);
        }
        engine.root =
            carry(&source, &mut engine.arena, root, engine.level, &mut FxHashMap::default(), L::import);
        engine
    }

    #[inline]
    fn result(&self, square: NodeId) -> NodeId {
        self.arena.nodes.get(square).1.result
    }

    /// Gives a result to each square that is held from `first` on: its middle, as many generations later as the step
    /// in hand or its size allows.
    fn solve(&mut self, first: usize, level: u32) -> Result<(), Halt> {
        let end = self.held.len();
        self.hold_unsolved(first, 2 * self.power.min(level - 2) + self.parity + 1);
        let unsolved = end..self.held.len();
        if level == L::LEVEL + 1 {
            for at in unsolved {
                let (square, generations) = (self.held[at], 1 << self.power.min(L::LEVEL - 1));
                self.arena.nodes.value_mut(square).result =
                    self.middle_of_leaves(self.arena.children(square), generations);
            }
        } else {
            for start in unsolved.clone().step_by(self.batch) {
                self.run(start..unsolved.end.min(start + self.batch), level)?;
            }
        }
        self.held.truncate(end);
        Ok(())
    }

    /// Holds once more those squares from `first` on that have no result for this step. Each is given the step now,
    /// so one that comes twice is taken once. No branch asks which they are, since it could not be foreseen.
    #[inline]
    fn hold_unsolved(&mut self, first: usize, step: u32) {
        let (end, mut count) = (self.held.len(), 0);
        self.held.extend_from_within(first..);
        let unsolved = &mut self.held[end..];
        for at in 0..unsolved.len() {
            let square = unsolved[at];
            let known = self.arena.nodes.value_mut(square);
            let is_unsolved = (known.step != step) & (square != 0);
            *known = MemoResult { result: if is_unsolved { 0 } else { known.result }, step };
            unsolved[count] = square;
            count += usize::from(is_unsolved);
        }
        self.held.truncate(end + count);
    }

    /// Works out the results of a batch of the held squares.
    fn run(&mut self, batch: Range<usize>, level: u32) -> Result<(), Halt> {
        if self.arena.nodes.len() + self.arena.leaves.len() > self.most_squares {
            self.collect()?;
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Halt::Stopped);
        }
        let nines = self.held.len();
        self.hold_nines(batch.clone());
        self.solve(nines, level - 1)?;

        let (fours, is_long) = (self.held.len(), self.power >= level - 2);
        for index in 0..batch.len() {
            let quads = self.quads_of_results(nines, batch.len(), index);
            if is_long {
                self.arena.nodes.enqueue(quads);
            } else if level == L::LEVEL + 2 {
                let middles = quads.map(|quad| self.middle_of_leaves(quad, 0));
                self.held.extend(middles);
            } else {
                self.arena.nodes.enqueue(quads.map(|quad| quad_at(&self.arena.grid(quad), 1, 1)));
            }
        }
        self.arena.nodes.resolve_batch(&mut self.held);
        if is_long {
            self.solve(fours, level - 1)?;
        }

        for &four in self.held[fours..].as_chunks::<4>().0 {
            self.arena.nodes.enqueue([if is_long { four.map(|square| self.result(square)) } else { four }]);
        }
        self.held.truncate(nines);
        self.arena.nodes.resolve_batch(&mut self.held);
        for (&square, &result) in self.held[batch].iter().zip(&self.held[nines..]) {
            self.arena.nodes.value_mut(square).result = result;
        }
        self.held.truncate(nines);
        Ok(())
    }

    /// Holds the four children of each square of a batch, and after all those the five that lie across them.
    #[inline]
    fn hold_nines(&mut self, batch: Range<usize>) {
        let first = self.held.len();
        for at in batch {
            let children = self.arena.children(self.held[at]);
            children.iter().for_each(|&child| self.arena.nodes.prefetch(child));
            self.held.extend(children);
        }
        for &children in self.held[first..].as_chunks().0 {
            let grid = self.arena.grid(children);
            let at = |x, y| quad_at(&grid, x, y);
            self.arena.nodes.enqueue([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
        self.arena.nodes.resolve_batch(&mut self.held);
    }

    /// The four squares that the results make up, for one of `count` nines that are held from `first` on.
    #[inline]
    fn quads_of_results(&self, first: usize, count: usize, index: usize) -> [Quad; 4] {
        let ((children, across), result) =
            (self.held[first..].split_at(4 * count), |square| self.result(square));
        let [nw, ne, sw, se] = children.as_chunks().0[index].map(result);
        let [north, west, middle, east, south] = across.as_chunks().0[index].map(result);
        let nine = [[nw, north, ne], [west, middle, east], [sw, south, se]];
        [quad_at(&nine, 0, 0), quad_at(&nine, 1, 0), quad_at(&nine, 0, 1), quad_at(&nine, 1, 1)]
    }

    #[inline]
    fn middle_of_leaves(&mut self, [nw, ne, sw, se]: Quad, generations: usize) -> NodeId {
        let quad = [self.arena.leaf(nw), self.arena.leaf(ne), self.arena.leaf(sw), self.arena.leaf(se)];
        self.arena.intern_leaf(self.leaves.middle(quad, generations, self.parity.into()))
    }
}

impl<L: LeafKernel> HashLifeEngine for HashLife<L> {
    fn step_pow2(&mut self, power: u32, parity: u64) -> Result<bool, LimitError> {
        let (mut root, mut level) = self.arena.shrink(self.root, self.level, CARRIED + 1);
        // Nothing moves faster than a cell a generation, so it stays within the middle half.
        let wanted = (level + 2).max(power + 3);
        while level < wanted {
            (root, level) = (self.arena.expand(root), level + 1);
        }
        if level > MAX_LEVEL + 3 {
            return Err(LimitError::Depth);
        }
        (self.power, self.parity, self.held) = (power, parity as u32, vec![root]);
        // Each square of a batch holds 26 more, on every level. Those must leave most of the memory free.
        self.batch = (self.most_squares / (128 * level as usize)).clamp(1, LARGEST_BATCH);
        if let Err(halt) = self.solve(0, level) {
            // Some were given the step and never got their results.
            self.held.iter().for_each(|&square| *self.arena.nodes.value_mut(square) = MemoResult::default());
            return match halt {
                Halt::Stopped => Ok(false),
                Halt::Full => Err(LimitError::Memory),
            };
        }
        (self.root, self.level) = (self.result(root), level - 1);
        Ok(true)
    }

    fn tree(&self) -> Result<Quadtree, LimitError> {
        let mut arena = NodeArena::default();
        let root =
            carry(&self.arena, &mut arena, self.root, self.level, &mut FxHashMap::default(), L::export);
        Quadtree::new(arena, root, self.level)
    }
}

/// Copies a square into a forest with another kind of leaf. `least` does that for a square of level [`CARRIED`].
fn carry<A: crate::quadtree::Key, U: Copy + Default, B: crate::quadtree::Key, V: Copy + Default>(
    from: &NodeArena<A, U>,
    to: &mut NodeArena<B, V>,
    square: NodeId,
    level: u32,
    copies: &mut FxHashMap<NodeId, NodeId>,
    least: impl Fn(&NodeArena<A, U>, NodeId, &mut NodeArena<B, V>) -> NodeId + Copy,
) -> NodeId {
    if let Some(&copy) = copies.get(&square).or((square == 0).then_some(&0)) {
        return copy;
    }
    let copy = if level == CARRIED {
        least(from, square, to)
    } else {
        let quad = from.children(square).map(|child| carry(from, to, child, level - 1, copies, least));
        to.intern_node(quad)
    };
    copies.insert(square, copy);
    copy
}

#[cfg(test)]
mod tests;
