//! Moves, transforms, crops and combines quadtrees.
//!
//! Each operation memoises its result for every node, so its time depends on the number of distinct nodes and not
//! on the number of cells.

use std::array;
use std::hash::Hash;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::arena::EMPTY;
use super::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quad, Quadtree, occupied, quad_at, split_id};
use crate::geometry::{BigRect, Point, Transform};
use crate::limits::{LimitError, MAX_LEVEL};

/// The arena that receives the result of one operation, and the node computed for each input `K` so far.
struct MemoTransform<K> {
    arena: NodeArena<Leaf>,
    results: FxHashMap<K, NodeId>,
}

impl<K: Eq + Hash> MemoTransform<K> {
    fn new(arena: NodeArena<Leaf>) -> Self {
        Self { arena, results: FxHashMap::default() }
    }

    /// The result for `key`, which is computed only the first time.
    fn memoised(&mut self, key: K, compute: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        if let Some(&id) = self.results.get(&key) {
            return id;
        }
        let id = compute(self);
        self.results.insert(key, id);
        id
    }

    /// Builds a node by calling `child` with each quadrant's index, which is `2 * row + column`.
    fn build_node(&mut self, mut child: impl FnMut(&mut Self, usize) -> NodeId) -> NodeId {
        let quad = array::from_fn(|quadrant| child(self, quadrant));
        self.arena.intern_node(quad)
    }

    /// Surrounds `root` with empty space until it is `levels` levels higher.
    fn expand_by(&mut self, root: NodeId, levels: u32) -> NodeId {
        (0..levels).fold(root, |root, _| self.arena.expand(root))
    }
}

/// Where `transform` takes element `index` of a square array of `side` by `side` that is stored row by row.
fn transform_index(transform: Transform, index: usize, side: i64) -> usize {
    let point = Point::new(index as i64 % side, index as i64 / side);
    let image = transform.apply_within(point, side, side);
    (image.y * side + image.x) as usize
}

/// Transforms one bit plane of a leaf about the leaf's centre.
fn transform_plane(transform: Transform, mut plane: u64) -> u64 {
    let mut image = 0;
    while plane != 0 {
        image |= 1 << transform_index(transform, plane.trailing_zeros() as usize, 8);
        plane &= plane - 1;
    }
    image
}

impl MemoTransform<NodeId> {
    /// Copies the lowest `planes` bit planes of node `id` of the arena `source`, transformed about its centre.
    fn copy(&mut self, source: &NodeArena<Leaf>, id: NodeId, transform: Transform, planes: usize) -> NodeId {
        if id == EMPTY {
            return EMPTY;
        }
        self.memoised(id, |this| {
            if let (_, true) = split_id(id) {
                let mut leaf = *source.leaf(id);
                leaf[planes..].fill(0);
                return this.arena.intern_leaf(leaf.map(|plane| transform_plane(transform, plane)));
            }
            let mut children = [EMPTY; 4];
            for (quadrant, child) in source.children(id).into_iter().enumerate() {
                children[transform_index(transform, quadrant, 2)] = child;
            }
            this.build_node(|this, quadrant| this.copy(source, children[quadrant], transform, planes))
        })
    }
}

/// The number formed by `count` bits of `value` in two's complement, from bit `lowest` up.
fn bit_field(value: &BigInt, lowest: u32, count: u32) -> usize {
    (0..count).map(|bit| usize::from(value.bit((lowest + bit).into())) << bit).sum()
}

/// The 8x8 cells whose top-left cell is at (`x`, `y`) within a 2x2 block of leaves.
fn leaf_window(leaves: &[Leaf; 4], x: usize, y: usize) -> Leaf {
    array::from_fn(|plane| {
        let rows = array::from_fn(|index| {
            let row = y + index;
            let west = leaves[row / 8 * 2][plane].to_le_bytes()[row % 8];
            let east = leaves[row / 8 * 2 + 1][plane].to_le_bytes()[row % 8];
            (u16::from_le_bytes([west, east]) >> x) as u8
        });
        u64::from_le_bytes(rows)
    })
}

impl MemoTransform<Quad> {
    /// Cuts a node of `level` out of a 2x2 block of such nodes. Its top-left cell is at `offset` modulo 2^`level`.
    fn window(&mut self, quad: Quad, level: u32, offset: &[BigInt; 2]) -> NodeId {
        if quad == [EMPTY; 4] {
            return EMPTY;
        }
        self.memoised(quad, |this| {
            if level <= LEAF_LEVEL {
                let [x, y] = offset.each_ref().map(|offset| bit_field(offset, 0, LEAF_LEVEL));
                let leaves = quad.map(|id| *this.arena.leaf(id));
                return this.arena.intern_leaf(leaf_window(&leaves, x, y));
            }
            let [x, y] = offset.each_ref().map(|offset| bit_field(offset, level - 1, 1));
            let grid = this.arena.grid(quad);
            this.build_node(|this, quadrant| {
                this.window(quad_at(&grid, x + quadrant % 2, y + quadrant / 2), level - 1, offset)
            })
        })
    }
}

/// The left, right, top and bottom of a rectangle, from a node's top-left cell. Right and bottom are exclusive.
type Edges = [BigInt; 4];

impl MemoTransform<(NodeId, Edges)> {
    /// Clears the cells of node `id` that lie outside `edges`.
    fn crop(&mut self, id: NodeId, level: u32, edges: Edges) -> NodeId {
        let side = BigInt::from(1) << level;
        let edges = edges.map(|edge| edge.clamp(BigInt::ZERO, side.clone()));
        let [left, right, top, bottom] = &edges;
        if id == EMPTY || left >= right || top >= bottom {
            return EMPTY;
        }
        if right - left == side && bottom - top == side {
            return id;
        }
        self.memoised((id, edges.clone()), |this| {
            if level == LEAF_LEVEL {
                let [left, right, top, bottom] =
                    edges.each_ref().map(|edge| u32::try_from(edge).unwrap_or(0));
                let row_mask: u64 = (1 << right) - (1 << left);
                let mask: u64 = (top..bottom).map(|y| row_mask << (8 * y)).sum();
                return this.arena.intern_leaf(this.arena.leaf(id).map(|plane| plane & mask));
            }
            this.build_node(|this, quadrant| {
                let x = BigInt::from(quadrant % 2) << (level - 1);
                let y = BigInt::from(quadrant / 2) << (level - 1);
                let child_edges = [left - &x, right - &x, top - &y, bottom - &y];
                this.crop(this.arena.children(id)[quadrant], level - 1, child_edges)
            })
        })
    }
}

impl MemoTransform<[NodeId; 2]> {
    /// Combines two nodes of one level. Where one is empty the result is the other, and `join` combines two leaves.
    fn combine(&mut self, lower: NodeId, upper: NodeId, join: fn(&Leaf, &Leaf) -> Leaf) -> NodeId {
        if lower == EMPTY {
            return upper;
        }
        if upper == EMPTY {
            return lower;
        }
        self.memoised([lower, upper], |this| {
            let (_, is_leaf) = split_id(lower);
            if is_leaf {
                let leaf = join(this.arena.leaf(lower), this.arena.leaf(upper));
                return this.arena.intern_leaf(leaf);
            }
            this.build_node(|this, quadrant| {
                this.combine(this.arena.children(lower)[quadrant], this.arena.children(upper)[quadrant], join)
            })
        })
    }
}

impl Quadtree {
    /// Translates the cells by `offset` along x and y.
    pub(crate) fn moved(&self, offset: &[BigInt; 2]) -> Result<Self, LimitError> {
        // A root this many levels above both the old root and the offset is sure to hold the moved cells.
        const SPARE_LEVELS: u32 = 2;
        let bits = offset.iter().map(BigInt::bits).fold(self.level.into(), u64::max);
        if bits > u64::from(MAX_LEVEL) {
            return Err(LimitError::Depth);
        }
        let level = bits as u32 + SPARE_LEVELS;
        let mut memo = MemoTransform::<Quad>::new(self.arena.clone());
        // The new root is an off-centre window on a node of twice its side.
        let surrounding = memo.expand_by(self.root, level + 1 - self.level);
        let window_corner = offset.each_ref().map(|offset| (BigInt::from(1) << (level - 1)) - offset);
        let root = memo.window(memo.arena.children(surrounding), level, &window_corner);
        Self::new(memo.arena, root, level)
    }

    /// Applies one of the eight square transforms about cell (0, 0), and then translates by `offset`.
    pub(crate) fn transformed(&self, transform: Transform, offset: Point) -> Result<Self, LimitError> {
        let mut memo = MemoTransform::<NodeId>::new(NodeArena::default());
        let root = memo.copy(&self.arena, self.root, transform, self.planes);
        // `copy` works about the centre of the root, which is the centre of the 2x2 block whose top-left cell is
        // (-1, 0). Finding where that took the origin gives the translation that puts the origin back.
        let block_corner = Point::new(-1, 0);
        let origin_image =
            transform.apply_within(Point::default().minus(block_corner), 2, 2).plus(block_corner);
        let shift = offset.minus(origin_image);
        Self::new(memo.arena, root, self.level)?.moved(&[shift.x.into(), shift.y.into()])
    }

    /// Keeps only the lowest bit of each state.
    pub(crate) fn lowest_plane(&self) -> Result<Self, LimitError> {
        let mut memo = MemoTransform::<NodeId>::new(NodeArena::default());
        let root = memo.copy(&self.arena, self.root, Transform::IDENTITY, 1);
        Self::new(memo.arena, root, self.level)
    }

    /// Keeps only the cells inside `rect`.
    pub(crate) fn cropped(&self, rect: &BigRect) -> Result<Self, LimitError> {
        let left = rect.x() + self.half_side();
        let top = rect.y() - 1 + self.half_side();
        let right = &left + BigInt::from(rect.width().clone());
        let bottom = &top + BigInt::from(rect.height().clone());
        let mut memo = MemoTransform::<(NodeId, Edges)>::new(self.arena.clone());
        let root = memo.crop(self.root, self.level, [left, right, top, bottom]);
        Self::new(memo.arena, root, self.level)
    }

    /// The cells of both trees. Where both have a live cell, the state in `upper` wins.
    pub(crate) fn overlaid_with(&self, upper: &Self) -> Result<Self, LimitError> {
        self.combined(upper, |lower, upper| {
            array::from_fn(|plane| lower[plane] & !occupied(upper) | upper[plane])
        })
    }

    /// The exclusive or of the states at each position.
    pub(crate) fn xor(&self, other: &Self) -> Result<Self, LimitError> {
        self.combined(other, |own, other| array::from_fn(|plane| own[plane] ^ other[plane]))
    }

    fn combined(&self, upper: &Self, join: fn(&Leaf, &Leaf) -> Leaf) -> Result<Self, LimitError> {
        let level = self.level.max(upper.level);
        let mut copier = MemoTransform::<NodeId>::new(self.arena.clone());
        let upper_copy = copier.copy(&upper.arena, upper.root, Transform::IDENTITY, upper.planes);
        let mut memo = MemoTransform::<[NodeId; 2]>::new(copier.arena);
        let lower_root = memo.expand_by(self.root, level - self.level);
        let upper_root = memo.expand_by(upper_copy, level - upper.level);
        let root = memo.combine(lower_root, upper_root, join);
        Self::new(memo.arena, root, level)
    }
}
