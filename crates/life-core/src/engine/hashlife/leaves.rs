//! The least squares of HashLife, and how four of them are run.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::engine::kernel::circuit::{AnyCircuit, Circuit, Scratch, with_circuit};
use crate::engine::kernel::tile::{self, Tile};
use crate::engine::kernel::transition_cache::TransitionCache;
use crate::geometry::Point;
use crate::quadtree::{self, Key, NodeArena, NodeId, set_state, state_at};
use crate::rule::Rule;
use crate::rule::transition::Transition;

/// The level of the squares that go whole between a tree and the engine: 16x16 cells.
pub(super) const CARRIED: u32 = 4;

pub(crate) trait LeafKernel: Send + 'static {
    type Leaf: Key + Send;
    const LEVEL: u32;

    /// The middle of four leaves after up to half a leaf's side of generations, from one of this parity.
    fn middle(&self, quad: [&Self::Leaf; 4], generations: usize, parity: u64) -> Self::Leaf;

    /// Copies a square of level [`CARRIED`] from a tree.
    fn import<V: Copy + Default>(
        from: &NodeArena<quadtree::Leaf>,
        square: NodeId,
        to: &mut NodeArena<Self::Leaf, V>,
    ) -> NodeId;

    /// Copies one to a tree.
    fn export<V: Copy + Default>(
        from: &NodeArena<Self::Leaf, V>,
        square: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId;
}

/// Two states, as 16x16 bits. Four make the 32x32 window of a [`tile`], whose kernel runs them.
///
/// Row `r` is bits `16 (r / 4)` and up of word `r % 4`, which is the order that the window has.
pub(crate) struct BinaryLeaves {
    pub(crate) logic: AnyCircuit,
    pub(crate) level: Level,
}

#[simd]
fn run_bits<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    [nw, ne, sw, se]: [&[u64; 4]; 4],
    generations: usize,
) -> [u64; 4] {
    let (mut window, mut scratch) = (Tile::default(), Scratch::new(simd));
    for (vector, rows) in window.0.iter_mut().enumerate() {
        for lane in 0..4 {
            let row = |west: &[u64; 4], east: &[u64; 4]| {
                u32::from((west[vector] >> (16 * lane)) as u16) | ((east[vector] >> (16 * lane)) as u32) << 16
            };
            (rows[lane], rows[lane + 4]) = (row(nw, ne), row(sw, se));
        }
    }
    for _ in 0..generations {
        tile::step(simd, circuit, &mut scratch, &mut window);
    }
    let mut middle = [0; 4];
    for (word, rows) in middle.iter_mut().zip(&window.0) {
        *word = rows[2..6].iter().rfold(0, |word, row| word << 16 | u64::from((row >> 8) as u16));
    }
    middle
}

impl LeafKernel for BinaryLeaves {
    type Leaf = [u64; 4];
    const LEVEL: u32 = 4;

    #[inline]
    fn middle(&self, quad: [&[u64; 4]; 4], generations: usize, _: u64) -> [u64; 4] {
        with_circuit!(&self.logic, circuit => dispatch!(self.level, simd => run_bits(simd, circuit, quad, generations)))
    }

    fn import<V: Copy + Default>(
        from: &NodeArena<quadtree::Leaf>,
        square: NodeId,
        to: &mut NodeArena<[u64; 4], V>,
    ) -> NodeId {
        let (quarters, mut leaf) = (from.children(square).map(|id| from.leaf(id)[0].to_le_bytes()), [0; 4]);
        for row in 0..16 {
            let cells = u16::from_le_bytes([0, 1].map(|side| quarters[row / 8 * 2 + side][row % 8]));
            leaf[row % 4] |= u64::from(cells) << (row / 4 * 16);
        }
        to.intern_leaf(leaf)
    }

    fn export<V: Copy + Default>(
        from: &NodeArena<[u64; 4], V>,
        square: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId {
        let leaf = from.leaf(square);
        let quad = [0, 1, 2, 3].map(|quarter: usize| {
            let rows = std::array::from_fn(|y| {
                (leaf[y % 4] >> ((quarter / 2 * 2 + y / 4) * 16 + quarter % 2 * 8)) as u8
            });
            to.intern_leaf([u64::from_le_bytes(rows), 0, 0, 0, 0, 0, 0, 0])
        });
        to.intern_node(quad)
    }
}

/// Any rule of range 1, as 4x4 bytes in reading order. The pattern's parts repeat at this size long before they
/// do at a larger one, so few are ever run.
pub(crate) struct MultistateLeaves {
    rule: Rule,
    memo: Option<TransitionCache>,
}

impl MultistateLeaves {
    pub(crate) fn new(rule: &Rule) -> Self {
        let memo = if let Transition::MultistateTable(lookup) = rule.schedule().at(0) {
            Some(TransitionCache::new(lookup.clone()))
        } else {
            None
        };
        Self { rule: rule.clone(), memo }
    }
}

fn bytes(leaf: &[u64; 2]) -> [u8; 16] {
    (u128::from(leaf[1]) << 64 | u128::from(leaf[0])).to_le_bytes()
}

fn leaf_of(state: impl FnMut(usize) -> u8) -> [u64; 2] {
    let all = u128::from_le_bytes(std::array::from_fn(state));
    [all as u64, (all >> 64) as u64]
}

impl LeafKernel for MultistateLeaves {
    type Leaf = [u64; 2];
    const LEVEL: u32 = 2;

    fn middle(&self, quad: [&[u64; 2]; 4], generations: usize, parity: u64) -> [u64; 2] {
        let mut cells = [0; 72];
        for (quarter, leaf) in quad.into_iter().enumerate() {
            for (y, row) in bytes(leaf).chunks(4).enumerate() {
                cells[(quarter / 2 * 4 + y) * 8 + quarter % 2 * 4..][..4].copy_from_slice(row);
            }
        }
        for done in 0..generations {
            let (before, transition, margin) =
                (cells, self.rule.schedule().at(parity + done as u64), 3 + done - generations);
            for (x, y) in (margin..8 - margin).flat_map(|y| (margin..8 - margin).map(move |x| (x, y))) {
                let at = 8 * y + x;
                cells[at] = match &self.memo {
                    Some(memo) => memo.next(&before, at, 8),
                    // Squares start in even columns and odd rows.
                    None => transition.next(Point::new(x as i64, y as i64 + 1), |[dx, dy, _]| {
                        before[(at as i64 + 8 * dy + dx) as usize]
                    }),
                };
            }
        }
        leaf_of(|cell| cells[(2 + cell / 4) * 8 + 2 + cell % 4])
    }

    fn import<V: Copy + Default>(
        from: &NodeArena<quadtree::Leaf>,
        square: NodeId,
        to: &mut NodeArena<[u64; 2], V>,
    ) -> NodeId {
        let quad = from.children(square).map(|id| {
            let part = |part: usize| {
                leaf_of(|cell| state_at(from.leaf(id), part % 2 * 4 + cell % 4, part / 2 * 4 + cell / 4))
            };
            let quad = [0, 1, 2, 3].map(|index| to.intern_leaf(part(index)));
            to.intern_node(quad)
        });
        to.intern_node(quad)
    }

    fn export<V: Copy + Default>(
        from: &NodeArena<[u64; 2], V>,
        square: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId {
        let quad = from.children(square).map(|node| {
            let mut leaf = quadtree::Leaf::default();
            for (part, id) in from.children(node).into_iter().enumerate() {
                for (cell, state) in
                    bytes(from.leaf(id)).into_iter().enumerate().filter(|&(_, state)| state != 0)
                {
                    set_state(&mut leaf, part % 2 * 4 + cell % 4, part / 2 * 4 + cell / 4, state);
                }
            }
            to.intern_leaf(leaf)
        });
        to.intern_node(quad)
    }
}
