//! HashLife, Bill Gosper's engine for patterns that repeat themselves in space or in time.
//!
//! The plane is a [`Forest`] of squares, each distinct one held once. A square of side 4n decides its middle, of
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
//! For a shorter step the second round only takes the middles. The least squares are run by their [`Leaves`].
//!
//! A node is 24 bytes: four children, the result, and the step that it is for. When there are too many, those that
//! neither the pattern nor the work in hand can reach are freed, in the middle of a step if need be.

mod collect;
pub(super) mod leaves;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leaves::{CARRIED, Leaves};
use rustc_hash::FxHashMap;

use crate::limits::{LimitError, MAX_LEVEL};
use crate::tree::{Forest, Id, Quad, Tree, quad_at};

/// What a square costs at most, with its slot in the table and room for both to grow.
const BYTES_A_SQUARE: u64 = 64;
const MOST_SQUARES: u64 = 1 << 29;

/// An engine that steps by powers of two.
pub(super) trait Leaping: Send {
    /// Goes on by 2^`power` generations from one of this parity. False if it was stopped, and has not moved.
    fn leap(&mut self, power: u32, parity: u64) -> Result<bool, LimitError>;

    fn tree(&self) -> Result<Tree, LimitError>;
}

#[derive(Clone, Copy, Default)]
struct Known {
    result: Id,
    /// The step that the result is for, or 0 if there is none.
    step: u32,
}

/// Why a step was given up.
enum Halt {
    Stopped,
    Full,
}

pub(super) struct HashLife<L: Leaves> {
    leaves: L,
    forest: Forest<L::Leaf, Known>,
    root: Id,
    level: u32,
    /// The step in hand is 2 to this power, from a generation of this parity.
    power: u32,
    parity: u32,
    /// The squares that the step in hand still needs, and with them their results.
    held: Vec<Id>,
    most_squares: usize,
    collections: u64,
    stop: Arc<AtomicBool>,
}

impl<L: Leaves> HashLife<L> {
    pub(super) fn new(leaves: L, tree: &Tree, memory: u64, stop: Arc<AtomicBool>) -> Self {
        let most_squares = (memory / BYTES_A_SQUARE).min(MOST_SQUARES) as usize;
        let (forest, held) = (Forest::default(), Vec::new());
        let mut engine = Self {
            leaves,
            forest,
            root: 0,
            level: tree.level,
            power: 0,
            parity: 0,
            held,
            most_squares,
            collections: 0,
            stop,
        };
        // The least root is a level above what is carried, so that it is a node in both forests.
        let mut source = tree.forest.clone();
        let mut root = tree.root;
        while engine.level <= CARRIED {
            (root, engine.level) = (source.grown(root), engine.level + 1);
        }
        engine.root =
            carry(&source, &mut engine.forest, root, engine.level, &mut FxHashMap::default(), L::import);
        engine
    }

    /// The middle of a square, as many generations on as the step in hand or the square's size allows.
    #[inline(always)]
    fn result(&mut self, square: Id, level: u32) -> Result<Id, Halt> {
        let step = 2 * self.power.min(level - 2) + self.parity + 1;
        match self.forest.nodes.get(square).1 {
            known if known.step == step || square == 0 => Ok(known.result),
            _ => {
                let result = if level == L::LEVEL + 1 {
                    self.run_leaves(square)
                } else {
                    self.run_node(square, level)?
                };
                *self.forest.nodes.value_mut(square) = Known { result, step };
                Ok(result)
            }
        }
    }

    fn run_leaves(&mut self, square: Id) -> Id {
        self.middle_of_leaves(self.forest.children(square), 1 << self.power.min(L::LEVEL - 1))
    }

    #[inline]
    fn middle_of_leaves(&mut self, [nw, ne, sw, se]: Quad, generations: usize) -> Id {
        let quad = [self.forest.leaf(nw), self.forest.leaf(ne), self.forest.leaf(sw), self.forest.leaf(se)];
        self.forest.plant(self.leaves.middle(quad, generations, self.parity.into()))
    }

    fn run_node(&mut self, square: Id, level: u32) -> Result<Id, Halt> {
        if self.forest.nodes.len() + self.forest.leaves.len() > self.most_squares {
            self.collect()?;
        }
        if self.stop.load(Ordering::Relaxed) {
            return Err(Halt::Stopped);
        }
        let (quad @ [nw, ne, sw, se], held) = (self.forest.children(square), self.held.len());
        let grid = self.forest.grid(quad);
        let at = |x, y| quad_at(&grid, x, y);
        let [north, west, middle, east, south] =
            self.forest.nodes.numbers([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        let mut nine = [[nw, north, ne], [west, middle, east], [sw, south, se]];
        self.held.extend_from_slice(nine.as_flattened());
        for part in nine.as_flattened_mut() {
            *part = self.result(*part, level - 1)?;
        }
        let quads = [quad_at(&nine, 0, 0), quad_at(&nine, 1, 0), quad_at(&nine, 0, 1), quad_at(&nine, 1, 1)];
        let mut four;
        if self.power >= level - 2 {
            four = self.forest.nodes.numbers(quads);
            self.held.extend_from_slice(&four);
            for part in &mut four {
                *part = self.result(*part, level - 1)?;
            }
        } else if level == L::LEVEL + 2 {
            four = quads.map(|quad| self.middle_of_leaves(quad, 0));
        } else {
            four = self.forest.nodes.numbers(quads.map(|quad| quad_at(&self.forest.grid(quad), 1, 1)));
        }
        self.held.truncate(held);
        Ok(self.forest.join(four))
    }
}

impl<L: Leaves> Leaping for HashLife<L> {
    fn leap(&mut self, power: u32, parity: u64) -> Result<bool, LimitError> {
        let (mut root, mut level) = self.forest.trimmed(self.root, self.level, CARRIED + 1);
        // Nothing moves faster than a cell a generation, so it stays within the middle half.
        let wanted = (level + 2).max(power + 3);
        while level < wanted {
            (root, level) = (self.forest.grown(root), level + 1);
        }
        if level > MAX_LEVEL + 3 {
            return Err(LimitError::Depth);
        }
        (self.power, self.parity, self.held) = (power, parity as u32, vec![root]);
        match self.result(root, level) {
            Ok(result) => (self.root, self.level) = (result, level - 1),
            Err(Halt::Stopped) => return Ok(false),
            Err(Halt::Full) => return Err(LimitError::Memory),
        }
        Ok(true)
    }

    fn tree(&self) -> Result<Tree, LimitError> {
        let mut forest = Forest::default();
        let root =
            carry(&self.forest, &mut forest, self.root, self.level, &mut FxHashMap::default(), L::export);
        Tree::new(forest, root, self.level)
    }
}

/// Copies a square into a forest with another kind of leaf. `least` does that for a square of level [`CARRIED`].
fn carry<A: crate::tree::Key, U: Copy + Default, B: crate::tree::Key, V: Copy + Default>(
    from: &Forest<A, U>,
    to: &mut Forest<B, V>,
    square: Id,
    level: u32,
    copies: &mut FxHashMap<Id, Id>,
    least: impl Fn(&Forest<A, U>, Id, &mut Forest<B, V>) -> Id + Copy,
) -> Id {
    if let Some(&copy) = copies.get(&square).or((square == 0).then_some(&0)) {
        return copy;
    }
    let copy = if level == CARRIED {
        least(from, square, to)
    } else {
        let quad = from.children(square).map(|child| carry(from, to, child, level - 1, copies, least));
        to.join(quad)
    };
    copies.insert(square, copy);
    copy
}

#[cfg(test)]
mod tests;
