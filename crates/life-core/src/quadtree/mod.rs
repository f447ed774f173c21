//! A quadtree of cells, which stores patterns that are too large for a list.
//!
//! As in Golly's macrocell files, the centre of the root is the top-left corner of cell (0, 1). Row y of a pattern is
//! therefore row y - 1 of the tree.
//!
//! A leaf is 8x8 cells, stored as one `u64` for each bit of the state. Cell (x, y) of the leaf is bit `8 * y + x`.

mod arena;
mod convert;
mod edit;
mod interner;
mod prefetch;

use std::sync::OnceLock;

use arena::EMPTY;
pub(crate) use arena::{NodeArena, NodeId, Quad, quad_at, split_id};
pub(crate) use interner::Key;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashSet;

use crate::cells::Cells;
use crate::geometry::BigRect;
use crate::limits::{LimitError, MAX_LEVEL};

/// The eight bit planes of 8x8 cells, least significant first.
pub(crate) type Leaf = [u64; 8];
/// A leaf is 2^3 cells a side.
pub(crate) const LEAF_LEVEL: u32 = 3;

/// A mask of the live cells of a leaf.
pub(crate) fn occupied(leaf: &Leaf) -> u64 {
    leaf.iter().fold(0, |any, plane| any | plane)
}

pub(crate) fn state_at(leaf: &Leaf, x: usize, y: usize) -> u8 {
    leaf.iter().rfold(0, |state, plane| state << 1 | (plane >> (8 * y + x)) as u8 & 1)
}

/// Sets the state of cell (`x`, `y`) of a leaf. The cell must be dead beforehand.
pub(crate) fn set_state(leaf: &mut Leaf, x: usize, y: usize, state: u8) {
    for (bit, plane) in leaf.iter_mut().enumerate() {
        *plane |= u64::from(state >> bit & 1) << (8 * y + x);
    }
}

/// An immutable quadtree, with its population and bounding box computed in advance.
pub(crate) struct Quadtree {
    pub(crate) arena: NodeArena<Leaf>,
    pub(crate) root: NodeId,
    /// The level of the root: the lowest that contains all the cells, but always above `LEAF_LEVEL`.
    pub(crate) level: u32,
    pub(crate) population: BigUint,
    pub(crate) bounds: Option<BigRect>,
    /// The number of bit planes that the highest state needs; at least 1.
    pub(crate) planes: usize,
    /// The cells as a list, cached on first use.
    cached_cells: OnceLock<Result<Cells, LimitError>>,
}

impl Quadtree {
    /// No node may ever have been removed from `arena`, because `fold_nodes` needs children to precede their parents.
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
            cached_cells: OnceLock::new(),
        };
        tree.planes = tree.count_planes();
        tree.population = tree.count_population();
        tree.bounds = tree.find_bounds();
        Ok(tree)
    }

    fn count_planes(&self) -> usize {
        let of_leaf = |leaf: &Leaf| leaf.iter().rposition(|&plane| plane != 0).map_or(1, |last| last + 1);
        *self.fold_nodes(of_leaf, |children| children.into_iter().copied().fold(1, usize::max)).of(self.root)
    }

    fn count_population(&self) -> BigUint {
        let of_leaf = |leaf: &Leaf| BigUint::from(occupied(leaf).count_ones());
        self.fold_nodes(of_leaf, |children| children.into_iter().sum()).of(self.root).clone()
    }

    fn find_bounds(&self) -> Option<BigRect> {
        if self.root == EMPTY {
            return None;
        }
        let [top_left, bottom_right] = [0, 1].map(|end| [self.extreme(0, end), self.extreme(1, end) + 1]);
        Some(BigRect::spanning(top_left, bottom_right))
    }

    /// The highest state of any cell.
    pub(crate) fn highest_state(&self) -> u8 {
        let of_leaf = |leaf: &Leaf| (0..64).map(|bit| state_at(leaf, bit % 8, bit / 8)).fold(0, u8::max);
        *self.fold_nodes(of_leaf, |children| children.into_iter().copied().fold(0, u8::max)).of(self.root)
    }

    /// Whether two trees hold the same cells. Their ids cannot be compared, because each has its own arena.
    pub(crate) fn has_same_cells(&self, other: &Self) -> bool {
        let mut pending = vec![(self.root, other.root)];
        let mut seen = FxHashSet::default();
        while let Some((ours, theirs)) = pending.pop() {
            let (_, is_leaf) = split_id(ours);
            let (_, other_is_leaf) = split_id(theirs);
            if (ours == EMPTY) != (theirs == EMPTY) || is_leaf != other_is_leaf {
                return false;
            }
            if !seen.insert((ours, theirs)) {
                continue;
            }
            if !is_leaf {
                pending.extend(self.arena.children(ours).into_iter().zip(other.arena.children(theirs)));
            } else if self.arena.leaf(ours) != other.arena.leaf(theirs) {
                return false;
            }
        }
        true
    }

    /// Half the side of the root, in cells.
    fn half_side(&self) -> BigInt {
        BigInt::from(1) << (self.level - 1)
    }

    /// Computes a value for every node from the values of its children. One pass in order of id is enough, because
    /// children are always interned before their parents.
    fn fold_nodes<T>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
        of_children: impl Fn([&T; 4]) -> T,
    ) -> NodeValues<T> {
        let leaf_indices = 0..self.arena.leaves.end() as u32;
        let leaves = leaf_indices.map(|index| of_leaf(self.arena.leaf(index))).collect();
        let mut values = NodeValues { leaves, nodes: vec![of_leaf(&Leaf::default())] };
        for node in 1..self.arena.nodes.end() as NodeId {
            let value = of_children(self.arena.children(node).map(|child| values.of(child)));
            values.nodes.push(value);
        }
        values
    }

    /// The coordinate of the live cell furthest into the first (0) or second (1) half along `axis`: 0 for x, 1 for y.
    ///
    /// The search descends one level at a time, keeping only the distinct nodes of the outermost non-empty strip.
    fn extreme(&self, axis: usize, outer_half: usize) -> BigInt {
        let mut strip = vec![self.root];
        let mut strip_start = -self.half_side();
        for level in (LEAF_LEVEL..self.level).rev() {
            let mut half = outer_half;
            let mut children = self.children_in_half(&strip, axis, half);
            if children.is_empty() {
                half = 1 - outer_half;
                children = self.children_in_half(&strip, axis, half);
            }
            strip = children;
            strip_start += BigInt::from(half) << level;
        }
        let live = strip.iter().fold(0, |live, &leaf| live | occupied(self.arena.leaf(leaf)));
        let live_bits = (0..64_u8).filter(|bit| live >> bit & 1 == 1);
        let coordinates = live_bits.map(|bit| if axis == 0 { bit % 8 } else { bit / 8 });
        let within_leaf = if outer_half == 0 { coordinates.min() } else { coordinates.max() };
        strip_start + within_leaf.unwrap_or(0)
    }

    /// The distinct non-empty children of `nodes` in their first (0) or second (1) half along `axis`.
    fn children_in_half(&self, nodes: &[NodeId], axis: usize, half: usize) -> Vec<NodeId> {
        let mut children = Vec::new();
        for &node in nodes {
            for (quadrant, child) in self.arena.children(node).into_iter().enumerate() {
                if child != EMPTY && quadrant >> axis & 1 == half {
                    children.push(child);
                }
            }
        }
        children.sort_unstable();
        children.dedup();
        children
    }
}

/// A value for each node of an arena.
struct NodeValues<T> {
    leaves: Vec<T>,
    nodes: Vec<T>,
}

impl<T> NodeValues<T> {
    fn of(&self, id: NodeId) -> &T {
        let (index, is_leaf) = split_id(id);
        if is_leaf { &self.leaves[index] } else { &self.nodes[index] }
    }
}
