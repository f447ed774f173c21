//! Moves, turns, crops and joins trees. Each remembers what it has made of every square, so its time follows
//! the number of distinct squares and not the cells.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quad, Quadtree, occupied, place, quad_at};
use crate::geometry::BigRect;
use crate::limits::{LimitError, MAX_LEVEL};

/// A forest that is being added to, and what each job has come to so far.
struct MemoTransform<K> {
    arena: NodeArena<Leaf>,
    done: FxHashMap<K, NodeId>,
}

impl<K: Eq + std::hash::Hash> MemoTransform<K> {
    fn new(arena: NodeArena<Leaf>) -> Self {
        Self { arena, done: FxHashMap::default() }
    }

    fn once(&mut self, job: K, make: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        if let Some(&id) = self.done.get(&job) {
            return id;
        }
        let id = make(self);
        self.done.insert(job, id);
        id
    }

    fn node(&mut self, mut child: impl FnMut(&mut Self, usize) -> NodeId) -> NodeId {
        let quad = [child(self, 0), child(self, 1), child(self, 2), child(self, 3)];
        self.arena.intern_node(quad)
    }

    fn grown(&mut self, root: NodeId, levels: u32) -> NodeId {
        (0..levels).fold(root, |root, _| self.arena.expand(root))
    }
}

/// A turn or a mirror: x and y change places if the first is set, and then each is reversed if its flag is.
pub(crate) type Orientation = (bool, [bool; 2]);

/// Where a cell or a square comes from, in a square whose last column is `last`.
fn source((is_transposed, is_reversed): Orientation, [x, y]: [usize; 2], last: usize) -> [usize; 2] {
    let [x, y] = [(x, is_reversed[0]), (y, is_reversed[1])]
        .map(|(place, is_reversed)| if is_reversed { last - place } else { place });
    if is_transposed { [y, x] } else { [x, y] }
}

impl MemoTransform<NodeId> {
    /// A square of another forest, turned.
    fn copy(&mut self, from: &NodeArena<Leaf>, id: NodeId, orientation: Orientation) -> NodeId {
        self.once(id, |this| match place(id) {
            (0, _) => 0,
            (_, true) => this.arena.intern_leaf(from.leaf(id).map(|plane| {
                let bit = |bit: usize| source(orientation, [bit % 8, bit / 8], 7);
                (0..64)
                    .filter(|_| plane != 0)
                    .map(|to| (plane >> (bit(to)[0] + 8 * bit(to)[1]) & 1) << to)
                    .sum()
            })),
            (_, false) => this.node(|this, index| {
                let [x, y] = source(orientation, [index % 2, index / 2], 1);
                this.copy(from, from.children(id)[2 * y + x], orientation)
            }),
        })
    }
}

impl MemoTransform<Quad> {
    /// The square of `level` within four of that level whose corner is at the low bits of `offset`.
    fn window(&mut self, quad: Quad, level: u32, offset: &[BigInt; 2]) -> NodeId {
        if quad == [0; 4] {
            return 0;
        }
        let bits = |from: u32, count: u32| {
            [0, 1].map(|axis| {
                (from..from + count)
                    .rfold(0, |value, bit| 2 * value + usize::from(offset[axis].bit(bit.into())))
            })
        };
        self.once(quad, |this| {
            if level > LEAF_LEVEL {
                let (grid, [x, y]) = (this.arena.grid(quad), bits(level - 1, 1));
                return this.node(|this, index| {
                    this.window(quad_at(&grid, x + index % 2, y + index / 2), level - 1, offset)
                });
            }
            let ([x, y], leaves) = (bits(0, 3), quad.map(|id| *this.arena.leaf(id)));
            this.arena.intern_leaf(std::array::from_fn(|plane| {
                let row = |row: usize| {
                    u16::from_le_bytes(
                        [0, 1].map(|side| leaves[row / 8 * 2 + side][plane].to_le_bytes()[row % 8]),
                    )
                };
                u64::from_le_bytes(std::array::from_fn(|index| (row(y + index) >> x) as u8))
            }))
        })
    }
}

impl MemoTransform<(NodeId, [BigInt; 4])> {
    /// What lies from one column up to another and from one row up to another, counted from the square's corner.
    fn part(&mut self, id: NodeId, level: u32, edges: [BigInt; 4]) -> NodeId {
        let side = BigInt::from(1) << level;
        let edges = edges.map(|edge| edge.clamp(BigInt::ZERO, side.clone()));
        let [left, right, top, bottom] = &edges;
        if id == 0 || left >= right || top >= bottom {
            return 0;
        }
        if right - left == side && bottom - top == side {
            return id;
        }
        self.once((id, edges.clone()), |this| {
            if level == LEAF_LEVEL {
                let [left, right, top, bottom] = edges.map(|edge| u32::try_from(edge).unwrap_or(0));
                let mask: u64 = (top..bottom).map(|y| ((1 << right) - (1 << left)) << (8 * y)).sum();
                return this.arena.intern_leaf(this.arena.leaf(id).map(|plane| plane & mask));
            }
            this.node(|this, index| {
                let edges = std::array::from_fn(|edge| {
                    &edges[edge] - (BigInt::from(index >> (edge / 2) & 1) << (level - 1))
                });
                this.part(this.arena.children(id)[index], level - 1, edges)
            })
        })
    }
}

impl MemoTransform<[NodeId; 2]> {
    fn overlay(&mut self, under: NodeId, over: NodeId) -> NodeId {
        if under == 0 || over == 0 {
            return under | over;
        }
        self.once([under, over], |this| {
            if !place(under).1 {
                return this.node(|this, index| {
                    this.overlay(this.arena.children(under)[index], this.arena.children(over)[index])
                });
            }
            let (under, over) = (this.arena.leaf(under), this.arena.leaf(over));
            this.arena.intern_leaf(std::array::from_fn(|plane| under[plane] & !occupied(over) | over[plane]))
        })
    }
}

impl Quadtree {
    pub(crate) fn moved(&self, by: &[BigInt; 2]) -> Result<Self, LimitError> {
        let level = by.iter().map(BigInt::bits).fold(self.level.into(), u64::max) + 2;
        let level =
            u32::try_from(level).ok().filter(|&level| level <= MAX_LEVEL + 2).ok_or(LimitError::Depth)?;
        let mut shop = MemoTransform::<Quad>::new(self.arena.clone());
        let around = shop.grown(self.root, level + 1 - self.level);
        let root = shop.window(
            shop.arena.children(around),
            level,
            &[0, 1].map(|axis| (BigInt::from(1) << (level - 1)) - &by[axis]),
        );
        Self::new(shop.arena, root, level)
    }

    /// Each cell (x, y) goes where `orientation` takes it about the cell at the origin, and then moves by `then`.
    pub(crate) fn turned(&self, orientation: Orientation, then: [i64; 2]) -> Result<Self, LimitError> {
        let mut shop = MemoTransform::<NodeId>::new(NodeArena::default());
        let root = shop.copy(&self.arena, self.root, orientation);
        // That turned it about the middle of the root, which is the corner of the cell (0, 1).
        let (is_transposed, is_reversed) = orientation;
        let slip = |axis: usize| {
            let image_of_row = i64::from(is_transposed == (axis == 0));
            (if is_reversed[axis] { 1 - image_of_row } else { image_of_row }) - axis as i64
        };
        Self::new(shop.arena, root, self.level)?
            .moved(&[0, 1].map(|axis| BigInt::from(then[axis]) + slip(axis)))
    }

    pub(crate) fn cropped(&self, to: &BigRect) -> Result<Self, LimitError> {
        let [left, top] = [to.x() + self.reach(), to.y() - 1 + self.reach()];
        let edges = [
            left.clone(),
            left + BigInt::from(to.width().clone()),
            top.clone(),
            top + BigInt::from(to.height().clone()),
        ];
        let mut shop = MemoTransform::<(NodeId, [BigInt; 4])>::new(self.arena.clone());
        let root = shop.part(self.root, self.level, edges);
        Self::new(shop.arena, root, self.level)
    }

    /// Where both have a cell, that of `over` stands.
    pub(crate) fn under(&self, over: &Self) -> Result<Self, LimitError> {
        let (mut copier, level) =
            (MemoTransform::<NodeId>::new(self.arena.clone()), self.level.max(over.level));
        let copy = copier.copy(&over.arena, over.root, (false, [false; 2]));
        let mut shop = MemoTransform::<[NodeId; 2]>::new(copier.arena);
        let (under, over) = (shop.grown(self.root, level - self.level), shop.grown(copy, level - over.level));
        let root = shop.overlay(under, over);
        Self::new(shop.arena, root, level)
    }
}
