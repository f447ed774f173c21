//! HashLife's base case: how leaves are stored, and how a node of four leaves is run.

use std::sync::Arc;

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

use crate::engine::kernel::binary_rule::{BinaryRule, Logic};
use crate::engine::kernel::circuit::{Circuit, Scratch, with_circuit};
use crate::engine::kernel::tile::{self, Window};
use crate::engine::kernel::transition_cache::TransitionCache;
use crate::engine::simd::dispatch;
use crate::geometry::Point;
use crate::quadtree::{self, Key, NodeArena, NodeId, set_state, state_at};
use crate::rule::Rule;
use crate::rule::transition::Transition;

/// Cells are converted between a pattern's quadtree and HashLife's in nodes of this level: 16x16 cells.
pub(super) const TRANSFER_LEVEL: u32 = 4;

pub(crate) trait LeafKernel: Clone + Send + 'static {
    type Leaf: Key + Send;

    /// A leaf is 2^`LEVEL` cells a side.
    const LEVEL: u32;

    /// The centre of four leaves after `generations`, at most half a leaf's side, starting from one of this `parity`.
    fn centre(&self, quad: [&Self::Leaf; 4], generations: usize, parity: u64) -> Self::Leaf;

    /// Copies a node of level [`TRANSFER_LEVEL`] from a pattern's quadtree.
    fn import<V: Copy + Default>(
        from: &NodeArena<quadtree::Leaf>,
        node: NodeId,
        to: &mut NodeArena<Self::Leaf, V>,
    ) -> NodeId;

    /// Copies a node of level [`TRANSFER_LEVEL`] to a pattern's quadtree.
    fn export<V: Copy + Default>(
        from: &NodeArena<Self::Leaf, V>,
        node: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId;
}

/// Leaves for two-state rules: 16x16 bits. Four make the 32x32 window of a [`tile`], whose kernel runs them.
///
/// Row `r` is bits `16 (r / 4)` and up of word `r % 4`, which is the order that the window has.
#[derive(Clone)]
pub(crate) struct BinaryLeaves {
    pub(crate) rule: BinaryRule,
    pub(crate) level: Level,
}

/// Runs a rule that is one circuit. The window stays in registers from one generation to the next.
#[simd]
fn run_circuit<S: Simd, C: Circuit>(
    simd: S,
    circuit: C,
    quad: [&[u64; 4]; 4],
    generations: usize,
) -> [u64; 4] {
    let mut window = window_of(quad);
    let mut scratch = Scratch::new(simd);
    for _ in 0..generations {
        tile::step(simd, circuit, &mut scratch, &mut window);
    }
    centre_of(&window)
}

/// Runs any rule, starting from a generation of this `parity`.
#[simd]
fn run_rule<S: Simd>(
    simd: S,
    rule: &BinaryRule,
    quad: [&[u64; 4]; 4],
    generations: usize,
    parity: u64,
) -> [u64; 4] {
    let mut windows = [window_of(quad)];
    for generation in parity..parity + generations as u64 {
        tile::step_all(simd, rule.at(generation), &mut windows);
    }
    centre_of(&windows[0])
}

#[inline(always)]
fn window_of([nw, ne, sw, se]: [&[u64; 4]; 4]) -> Window {
    let mut window = Window::default();
    for (vector, rows) in window.0.iter_mut().enumerate() {
        for lane in 0..4 {
            let row = |west: &[u64; 4], east: &[u64; 4]| {
                u32::from((west[vector] >> (16 * lane)) as u16) | ((east[vector] >> (16 * lane)) as u32) << 16
            };
            rows[lane] = row(nw, ne);
            rows[lane + 4] = row(sw, se);
        }
    }
    window
}

#[inline(always)]
fn centre_of(window: &Window) -> [u64; 4] {
    let mut centre = [0; 4];
    for (word, rows) in centre.iter_mut().zip(&window.0) {
        *word = rows[2..6].iter().rfold(0, |word, row| word << 16 | u64::from((row >> 8) as u16));
    }
    centre
}

impl LeafKernel for BinaryLeaves {
    type Leaf = [u64; 4];
    const LEVEL: u32 = 4;

    #[inline]
    fn centre(&self, quad: [&[u64; 4]; 4], generations: usize, parity: u64) -> [u64; 4] {
        match self.rule.single() {
            Some(Logic::Circuit { circuit, .. }) => with_circuit!(circuit, circuit => {
                dispatch!(self.level, simd => run_circuit(simd, circuit, quad, generations))
            }),
            _ => dispatch!(self.level, simd => run_rule(simd, &self.rule, quad, generations, parity)),
        }
    }

    fn import<V: Copy + Default>(
        from: &NodeArena<quadtree::Leaf>,
        node: NodeId,
        to: &mut NodeArena<[u64; 4], V>,
    ) -> NodeId {
        let quarters = from.children(node).map(|id| from.leaf(id)[0].to_le_bytes());
        let mut leaf = [0; 4];
        for row in 0..16 {
            let cells = u16::from_le_bytes([0, 1].map(|side| quarters[row / 8 * 2 + side][row % 8]));
            leaf[row % 4] |= u64::from(cells) << (row / 4 * 16);
        }
        to.intern_leaf(leaf)
    }

    fn export<V: Copy + Default>(
        from: &NodeArena<[u64; 4], V>,
        node: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId {
        let leaf = from.leaf(node);
        let quad = [0, 1, 2, 3].map(|quarter: usize| {
            let rows = std::array::from_fn(|y| {
                (leaf[y % 4] >> ((quarter / 2 * 2 + y / 4) * 16 + quarter % 2 * 8)) as u8
            });
            to.intern_leaf([u64::from_le_bytes(rows), 0, 0, 0, 0, 0, 0, 0])
        });
        to.intern_node(quad)
    }
}

/// Leaves for any rule of range 1: 4x4 bytes in reading order. They are small because few distinct ones then occur,
/// so the slow cell-by-cell kernel is seldom run.
#[derive(Clone)]
pub(crate) struct MultistateLeaves {
    rule: Rule,
    cache: Option<Arc<TransitionCache>>,
}

impl MultistateLeaves {
    pub(crate) fn new(rule: &Rule) -> Self {
        let cache = if let Transition::MultistateTable(lookup) = rule.schedule().at(0) {
            Some(Arc::new(TransitionCache::new(lookup.clone())))
        } else {
            None
        };
        Self { rule: rule.clone(), cache }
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

    fn centre(&self, quad: [&[u64; 2]; 4], generations: usize, parity: u64) -> [u64; 2] {
        // 8x8 cells, and a spare row because the cache reads one byte past a neighbourhood.
        let mut cells = [0; 72];
        for (quarter, leaf) in quad.into_iter().enumerate() {
            for (y, row) in bytes(leaf).chunks(4).enumerate() {
                cells[(quarter / 2 * 4 + y) * 8 + quarter % 2 * 4..][..4].copy_from_slice(row);
            }
        }
        for done in 0..generations {
            let before = cells;
            let transition = self.rule.schedule().at(parity + done as u64);
            // Only the cells that can still affect the centre are computed.
            let margin = 3 + done - generations;
            for (x, y) in (margin..8 - margin).flat_map(|y| (margin..8 - margin).map(move |x| (x, y))) {
                let at = 8 * y + x;
                cells[at] = match &self.cache {
                    Some(cache) => cache.next(&before, at, 8),
                    // Nodes start in even columns and odd rows.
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
        node: NodeId,
        to: &mut NodeArena<[u64; 2], V>,
    ) -> NodeId {
        let quad = from.children(node).map(|id| {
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
        node: NodeId,
        to: &mut NodeArena<quadtree::Leaf>,
    ) -> NodeId {
        let quad = from.children(node).map(|node| {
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
