//! The cells of a pattern as a quadtree, which is how one is held if it is too large to list.
//!
//! The root is centred as in Golly's macrocell files, on the top-left corner of the cell (0, 1). So within this
//! module a row is one less than outside it. A leaf is 8x8 cells: a word for each bit of the states, in which the
//! cell (x, y) is bit `8 y + x`.

mod arena;
mod convert;
mod edit;
mod interner;
mod prefetch;

use std::sync::OnceLock;

pub(crate) use arena::{NodeArena, NodeId, Quad, place, quad_at};
pub(crate) use interner::Key;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashSet;

use crate::cells::Cells;
use crate::geometry::BigRect;
use crate::limits::{LimitError, MAX_LEVEL};

pub(crate) type Leaf = [u64; 8];
pub(crate) const LEAF_LEVEL: u32 = 3;

/// The cells of a leaf that are not in state 0.
pub(crate) fn occupied(leaf: &Leaf) -> u64 {
    leaf.iter().fold(0, |any, plane| any | plane)
}

pub(crate) fn state_at(leaf: &Leaf, x: usize, y: usize) -> u8 {
    leaf.iter().rfold(0, |state, plane| state << 1 | (plane >> (8 * y + x)) as u8 & 1)
}

/// The cell must have been in state 0.
pub(crate) fn set_state(leaf: &mut Leaf, x: usize, y: usize, state: u8) {
    leaf.iter_mut().enumerate().for_each(|(bit, plane)| *plane |= u64::from(state >> bit & 1) << (8 * y + x));
}

pub(crate) struct Quadtree {
    pub(crate) arena: NodeArena<Leaf>,
    pub(crate) root: NodeId,
    /// The least that holds the cells, but above that of a leaf.
    pub(crate) level: u32,
    pub(crate) population: BigUint,
    pub(crate) bounds: Option<BigRect>,
    /// The number of bits that the highest state takes; at least 1.
    pub(crate) planes: usize,
    /// The cells as a list, once they have been asked for.
    flat: OnceLock<Result<Cells, LimitError>>,
}

impl Quadtree {
    /// `root` is a node of a forest from which nothing has been removed.
    pub(crate) fn new(mut arena: NodeArena<Leaf>, root: NodeId, level: u32) -> Result<Self, LimitError> {
        let (root, level) = arena.shrink(root, level, LEAF_LEVEL + 1);
        if level > MAX_LEVEL {
            return Err(LimitError::Depth);
        }
        let mut tree = Self {
            arena,
            root,
            level,
            population: BigUint::ZERO,
            bounds: None,
            planes: 1,
            flat: OnceLock::new(),
        };
        let planes_of = |leaf: &Leaf| leaf.iter().rposition(|&plane| plane != 0).map_or(1, |last| last + 1);
        tree.planes = tree
            .fold_nodes(planes_of, |parts| parts.into_iter().copied().fold(1, usize::max))
            .of(root)
            .to_owned();
        let populations = tree
            .fold_nodes(|leaf| BigUint::from(occupied(leaf).count_ones()), |parts| parts.into_iter().sum());
        tree.population = populations.of(root).clone();
        tree.bounds = (root != 0).then(|| {
            let [left, right, top, bottom] =
                [(0, false), (0, true), (1, false), (1, true)].map(|(axis, is_far)| tree.edge(axis, is_far));
            BigRect::spanning([left, top + 1], [right, bottom + 1])
        });
        Ok(tree)
    }

    /// Whether two trees hold the same cells.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let (mut waiting, mut seen) = (vec![(self.root, other.root)], FxHashSet::default());
        while let Some((own, theirs)) = waiting.pop() {
            match (place(own).1, place(theirs).1) {
                _ if (own == 0) != (theirs == 0) => return false,
                _ if !seen.insert((own, theirs)) => {}
                (false, false) => {
                    waiting.extend(self.arena.children(own).into_iter().zip(other.arena.children(theirs)))
                }
                (true, true) if self.arena.leaf(own) == other.arena.leaf(theirs) => {}
                _ => return false,
            }
        }
        true
    }

    /// Half the side of the root, which is how far it reaches each way from the middle.
    fn reach(&self) -> BigInt {
        BigInt::from(1) << (self.level - 1)
    }

    /// A value for every square, from those of its children. Children always have lower numbers.
    fn fold_nodes<T>(&self, of_leaf: impl Fn(&Leaf) -> T, of_children: impl Fn([&T; 4]) -> T) -> Sums<T> {
        let leaves = (0..self.arena.leaves.end() as u32)
            .map(|number| of_leaf(&self.arena.leaves.get(number).0))
            .collect();
        let mut sums = Sums { leaves, nodes: vec![of_leaf(&Leaf::default())] };
        for node in 1..self.arena.nodes.end() as NodeId {
            let sum = of_children(self.arena.children(node).map(|child| sums.of(child)));
            sums.nodes.push(sum);
        }
        sums
    }

    /// The first or the last column or row that has a cell, found by going down all the squares along that side.
    fn edge(&self, axis: usize, is_far: bool) -> BigInt {
        let (mut squares, mut start) = (vec![self.root], -self.reach());
        for level in (LEAF_LEVEL..self.level).rev() {
            let half = |is_second: bool| {
                let children =
                    squares.iter().flat_map(|&node| self.arena.children(node).into_iter().enumerate());
                children
                    .filter(|&(index, child)| child != 0 && (index >> axis & 1 == 1) == is_second)
                    .map(|(_, child)| child)
                    .collect::<Vec<_>>()
            };
            let outer = half(is_far);
            let is_second = outer.is_empty() != is_far;
            squares = if outer.is_empty() { half(is_second) } else { outer };
            squares.sort_unstable();
            squares.dedup();
            start += BigInt::from(u8::from(is_second)) << level;
        }
        let cells = squares.iter().fold(0, |any, &leaf| any | occupied(self.arena.leaf(leaf)));
        let lines = (0..64_u8).filter(|bit| cells >> bit & 1 == 1).map(|bit| bit >> (3 * axis) & 7);
        start + if is_far { lines.max() } else { lines.min() }.unwrap_or(0)
    }
}

struct Sums<T> {
    leaves: Vec<T>,
    nodes: Vec<T>,
}

impl<T> Sums<T> {
    fn of(&self, id: NodeId) -> &T {
        match place(id) {
            (number, true) => &self.leaves[number],
            (number, false) => &self.nodes[number],
        }
    }
}
