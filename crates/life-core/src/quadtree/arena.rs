//! Squares of cells that share their equal parts.
//!
//! A square of *level* k is 2^k cells a side. It is a leaf, or a node of four squares of the level below:
//! north-west, north-east, south-west and south-east. Equal squares have one number, and 0 is empty at any level.

use super::interner::{Interner, Key};

pub(crate) type NodeId = u32;
pub(crate) type Quad = [NodeId; 4];

/// Set in the id of a leaf, so that nodes of different levels never have the same children.
const LEAF: NodeId = 1 << 31;

/// `L` is a leaf, and each node has a `V` beside it.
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

/// The place of a square in its pool, and whether that is the pool of leaves.
#[inline]
pub(crate) fn place(id: NodeId) -> (usize, bool) {
    ((id & !LEAF) as usize, id & LEAF != 0)
}

impl<L: Key, V: Copy + Default> NodeArena<L, V> {
    #[inline]
    pub(crate) fn intern_leaf(&mut self, leaf: L) -> NodeId {
        match self.leaves.intern(leaf) {
            0 => 0,
            number => number | LEAF,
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
    pub(crate) fn grid(&self, [nw, ne, sw, se]: Quad) -> [[NodeId; 4]; 4] {
        let (a, b, c, d) = (self.children(nw), self.children(ne), self.children(sw), self.children(se));
        [
            [a[0], a[1], b[0], b[1]],
            [a[2], a[3], b[2], b[3]],
            [c[0], c[1], d[0], d[1]],
            [c[2], c[3], d[2], d[3]],
        ]
    }

    /// The square of twice the side with this node in its middle.
    pub(crate) fn expand(&mut self, node: NodeId) -> NodeId {
        let [nw, ne, sw, se] = self.children(node);
        let quad =
            [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]].map(|quad| self.intern_node(quad));
        self.intern_node(quad)
    }

    /// The least square about the same middle that holds all of a node, down to the level `least`.
    pub(crate) fn shrink(&mut self, mut node: NodeId, mut level: u32, least: u32) -> (NodeId, u32) {
        while level > least {
            let grid = self.grid(self.children(node));
            if grid[0] != [0; 4]
                || grid[3] != [0; 4]
                || [grid[1][0], grid[1][3], grid[2][0], grid[2][3]] != [0; 4]
            {
                break;
            }
            (node, level) = (self.intern_node(quad_at(&grid, 1, 1)), level - 1);
        }
        (node, level)
    }
}

/// The four squares of a grid whose north-west one is in this column and row.
#[inline]
pub(crate) fn quad_at<const N: usize>(grid: &[[NodeId; N]; N], x: usize, y: usize) -> Quad {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}
