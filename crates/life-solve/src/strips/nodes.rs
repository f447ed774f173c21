//! A list of nodes, with their windows packed into words.
//!
//! A window is one long number whose lowest bits are the latest row, so its bit `n` is the variable that was decided
//! `n` before the last.

use crate::strip_model::Shape;
use crate::tables::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// It waits in the queue of its level.
    Queued,
    /// It waits on the stack.
    Stacked,
    /// It has been expanded, or belongs to another shard.
    Done,
    /// It is a whole ship. Only the result of a task holds such a node.
    Solved,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The index of the last ancestor that starts a level. The window reaches back to it.
    pub(super) parent: u32,
    /// The number of rows so far.
    pub(super) depth: u32,
    /// The comparisons whose pairs have all been equal.
    pub(super) open: u8,
    pub(super) status: Status,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    pub(super) nodes: Vec<Node>,
    /// The number of words in a window.
    pub(super) words: usize,
    pub(super) windows: Vec<u64>,
}

impl Nodes {
    pub(super) fn new(shape: Shape) -> Self {
        Self { words: shape.words(), ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline]
    pub(super) fn window(&self, id: usize) -> &[u64] {
        &self.windows[id * self.words..][..self.words]
    }

    pub(super) fn push(&mut self, node: Node, window: &[u64]) {
        self.nodes.push(node);
        self.windows.extend(window);
    }

    /// Adds a node whose window is `rows`, the oldest first.
    #[inline]
    pub(super) fn push_rows(&mut self, node: Node, rows: &[Row], row_bits: usize) {
        self.nodes.push(node);
        let (mut word, mut filled) = (0, 0);
        for &row in rows.iter().rev() {
            word |= u64::from(row) << filled;
            filled += row_bits;
            if filled >= 64 {
                self.windows.push(word);
                filled -= 64;
                word = u64::from(row) >> (row_bits - filled);
            }
        }
        if filled > 0 {
            self.windows.push(word);
        }
    }

    /// Writes the window of a node to `rows`, the oldest first.
    #[inline]
    pub(super) fn unpack(&self, id: usize, rows: &mut [Row], row_bits: usize) {
        let window = self.window(id);
        for (age, row) in rows.iter_mut().rev().enumerate() {
            let (index, shift) = (age * row_bits / 64, age * row_bits % 64);
            let next = window.get(index + 1).map_or(0, |next| next << 1 << (63 - shift));
            *row = (window[index] >> shift | next) as Row & !(Row::MAX << row_bits);
        }
    }

    /// All the variables of a node that need not be in the list, as one bit each.
    pub(super) fn path<'a>(&'a self, mut node: Node, mut window: &'a [u64], row_bits: usize) -> Vec<u64> {
        let mut path = vec![0; (node.depth as usize * row_bits).div_ceil(64)];
        while node.depth > 0 {
            let parent = self.nodes[node.parent as usize];
            let variables = parent.depth as usize * row_bits..node.depth as usize * row_bits;
            for (age, variable) in variables.rev().enumerate() {
                path[variable / 64] |= (window[age / 64] >> (age % 64) & 1) << (variable % 64);
            }
            (node, window) = (parent, self.window(node.parent as usize));
        }
        path
    }

    /// Drops each node that is done and has no waiting descendant. The first node stays, and the others get new indices.
    pub(super) fn drop_dead_ends(&mut self) {
        const DROPPED: u32 = u32::MAX;
        let mut new_ids = vec![DROPPED; self.len()];
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if node.status != Status::Done || new_ids[id] != DROPPED || id == 0 {
                (new_ids[id], new_ids[node.parent as usize]) = (0, 0);
            }
        }
        let mut kept = 0;
        for id in 0..self.len() {
            if new_ids[id] != DROPPED {
                new_ids[id] = kept as u32;
                let node = self.nodes[id];
                self.nodes[kept] = Node { parent: new_ids[node.parent as usize], ..node };
                self.windows.copy_within(id * self.words..(id + 1) * self.words, kept * self.words);
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        self.windows.truncate(kept * self.words);
    }
}
