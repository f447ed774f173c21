//! Storage for quadtree nodes, in which equal nodes are stored once (hash-consing).
//!
//! A node of *level* k covers a square of 2^k cells a side. It is either a leaf, or has four children of level k - 1.
//! Equal nodes have the same id, and id 0 is the empty node of every level.

use super::interner::{Interner, Key};

pub(crate) type NodeId = u32;
/// Four nodes of one level, in the order north-west, north-east, south-west, south-east.
pub(crate) type Quad = [NodeId; 4];

/// The id of the node with no live cells, at every level.
pub(super) const EMPTY: NodeId = 0;

/// This bit is set in the id of a non-empty leaf, so that nodes of different levels never have the same children.
const LEAF: NodeId = 1 << 31;

/// The nodes of one or more quadtrees. `L` is the cells of a leaf, and `V` is extra data kept for each inner node.
#[derive(Clone)]
pub(crate) struct NodeArena<L, V = ()> {
    pub(crate) leaves: Interner<L>,
    pub(crate) nodes: Interner<Quad, V>,
}

impl<L: Key, V: Copy + Default> Default for NodeArena<L, V> {
    fn default() -> Self {
        Self { leaves: Interner::default(), nodes: Interner::default() }
    }
}

/// Splits an id into the node's index in its interner, and whether the node is a leaf.
#[inline]
pub(crate) fn split_id(id: NodeId) -> (usize, bool) {
    ((id & !LEAF) as usize, id & LEAF != 0)
}

impl<L: Key, V: Copy + Default> NodeArena<L, V> {
    #[inline]
    pub(crate) fn intern_leaf(&mut self, leaf: L) -> NodeId {
        match self.leaves.intern(leaf) {
            0 => EMPTY,
            index => index | LEAF,
        }
    }

    #[inline]
    pub(crate) fn leaf(&self, id: NodeId) -> &L {
        &self.leaves.get(id & !LEAF).0
    }

    #[inline]
    pub(crate) fn intern_node(&mut self, quad: Quad) -> NodeId {
        self.nodes.intern(quad)
    }

    #[inline]
    pub(crate) fn children(&self, id: NodeId) -> Quad {
        self.nodes.get(id).0
    }

    /// The sixteen children of four nodes, row by row.
    #[inline]
    pub(crate) fn grid(&self, quad: Quad) -> [[NodeId; 4]; 4] {
        let nw = self.children(quad[0]);
        let ne = self.children(quad[1]);
        let sw = self.children(quad[2]);
        let se = self.children(quad[3]);
        [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ]
    }

    /// The node one level higher that has `node` at its centre, surrounded by dead cells.
    pub(crate) fn expand(&mut self, node: NodeId) -> NodeId {
        let [nw, ne, sw, se] = self.children(node);
        let quad =
            [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]].map(|quad| self.intern_node(quad));
        self.intern_node(quad)
    }

    /// Removes empty borders from `node`, keeping its centre, down to `min_level`. Returns the new node and its level.
    pub(crate) fn shrink(&mut self, mut node: NodeId, mut level: u32, min_level: u32) -> (NodeId, u32) {
        while level > min_level {
            let grid = self.grid(self.children(node));
            let sides = [grid[1][0], grid[1][3], grid[2][0], grid[2][3]];
            if grid[0] != [EMPTY; 4] || grid[3] != [EMPTY; 4] || sides != [EMPTY; 4] {
                break;
            }
            node = self.intern_node(quad_at(&grid, 1, 1));
            level -= 1;
        }
        (node, level)
    }
}

/// The 2x2 block of `grid` whose north-west node is in column `x` and row `y`.
#[inline]
pub(crate) fn quad_at<const N: usize>(grid: &[[NodeId; N]; N], x: usize, y: usize) -> Quad {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}
