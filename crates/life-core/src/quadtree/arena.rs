//! Squares of cells that share their equal parts.
//!
//! A square of *level* k is 2^k cells a side. It is a leaf, or a node of four squares of the level below:
//! north-west, north-east, south-west and south-east. Equal squares have one number, and 0 is empty at any level.

use super::interner::{Key, Pool};

pub(crate) type Id = u32;
pub(crate) type Quad = [Id; 4];

/// Set in the id of a leaf, so that nodes of different levels never have the same children.
const LEAF: Id = 1 << 31;

/// `L` is a leaf, and each node has a `V` beside it.
#[derive(Clone)]
pub(crate) struct Forest<L, V = ()> {
    pub(crate) leaves: Pool<L>,
    pub(crate) nodes: Pool<Quad, V>,
}

impl<L: Key, V: Copy + Default> Default for Forest<L, V> {
    fn default() -> Self {
        Self { leaves: Pool::default(), nodes: Pool::default() }
    }
}

/// The place of a square in its pool, and whether that is the pool of leaves.
#[inline]
pub(crate) fn place(id: Id) -> (usize, bool) {
    ((id & !LEAF) as usize, id & LEAF != 0)
}

impl<L: Key, V: Copy + Default> Forest<L, V> {
    #[inline]
    pub(crate) fn plant(&mut self, leaf: L) -> Id {
        match self.leaves.number(leaf) {
            0 => 0,
            number => number | LEAF,
        }
    }

    #[inline]
    pub(crate) fn leaf(&self, id: Id) -> &L {
        &self.leaves.get(id & !LEAF).0
    }

    #[inline]
    pub(crate) fn join(&mut self, quad: Quad) -> Id {
        self.nodes.number(quad)
    }

    #[inline]
    pub(crate) fn children(&self, id: Id) -> Quad {
        self.nodes.get(id).0
    }

    /// The sixteen children of four nodes, row by row.
    #[inline]
    pub(crate) fn grid(&self, [nw, ne, sw, se]: Quad) -> [[Id; 4]; 4] {
        let (a, b, c, d) = (self.children(nw), self.children(ne), self.children(sw), self.children(se));
        [
            [a[0], a[1], b[0], b[1]],
            [a[2], a[3], b[2], b[3]],
            [c[0], c[1], d[0], d[1]],
            [c[2], c[3], d[2], d[3]],
        ]
    }

    /// The square of twice the side with this node in its middle.
    pub(crate) fn grown(&mut self, node: Id) -> Id {
        let [nw, ne, sw, se] = self.children(node);
        let quad = [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]].map(|quad| self.join(quad));
        self.join(quad)
    }

    /// The least square about the same middle that holds all of a node, down to the level `least`.
    pub(crate) fn trimmed(&mut self, mut node: Id, mut level: u32, least: u32) -> (Id, u32) {
        while level > least {
            let grid = self.grid(self.children(node));
            if grid[0] != [0; 4]
                || grid[3] != [0; 4]
                || [grid[1][0], grid[1][3], grid[2][0], grid[2][3]] != [0; 4]
            {
                break;
            }
            (node, level) = (self.join(quad_at(&grid, 1, 1)), level - 1);
        }
        (node, level)
    }
}

/// The four squares of a grid whose north-west one is in this column and row.
#[inline]
pub(crate) fn quad_at<const N: usize>(grid: &[[Id; N]; N], x: usize, y: usize) -> Quad {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}
