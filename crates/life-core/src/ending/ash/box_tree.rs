//! Finds the boxes that overlap a given box, without trying them all.
//!
//! The boxes are sorted by their first axis, then by the second and the third. Each node of a binary tree over that
//! list holds the box around its part. A search is fast if it is narrow along the first two axes.

use std::array;
use std::ops::Range;

/// `[min, max]` for each axis.
pub(super) type Bounds = [[f64; 2]; 3];

/// The most boxes that are tried one by one.
const LEAF_SIZE: usize = 32;

pub(super) struct BoxTree {
    /// Each box with its index in the input.
    items: Vec<(Bounds, usize)>,
    /// The children of node `i` are nodes `2i + 1` and `2i + 2`. Empty if all the items fit in one leaf.
    nodes: Vec<Bounds>,
}

impl BoxTree {
    pub(super) fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut tree = Self { items: boxes.zip(0..).collect(), nodes: Vec::new() };
        let count = tree.items.len();
        if count > LEAF_SIZE {
            tree.items.sort_by_cached_key(|(bounds, _)| bounds.map(|[min, _]| min.floor() as i64));
            tree.nodes = vec![Bounds::default(); 2 * count.div_ceil(LEAF_SIZE).next_power_of_two()];
            tree.build(0, 0..count);
        }
        tree
    }

    fn build(&mut self, node: usize, range: Range<usize>) -> Bounds {
        let union = |a: Bounds, b: Bounds| array::from_fn(|i| [a[i][0].min(b[i][0]), a[i][1].max(b[i][1])]);
        self.nodes[node] = match halves(&range) {
            Some([low, high]) => union(self.build(2 * node + 1, low), self.build(2 * node + 2, high)),
            None => self.items[range].iter().map(|item| item.0).fold([[f64::MAX, f64::MIN]; 3], union),
        };
        self.nodes[node]
    }

    /// Calls `visit` with the index of each box that overlaps `query`. It may shrink the query as it goes.
    pub(super) fn search(&self, mut query: Bounds, mut visit: impl FnMut(usize, &mut Bounds)) {
        self.search_node(0, 0..self.items.len(), &mut query, &mut visit);
    }

    fn search_node(
        &self,
        node: usize,
        range: Range<usize>,
        query: &mut Bounds,
        visit: &mut impl FnMut(usize, &mut Bounds),
    ) {
        if self.nodes.get(node).is_some_and(|bounds| !overlap(bounds, query)) {
            return;
        }
        if let Some([low, high]) = halves(&range) {
            self.search_node(2 * node + 1, low, query, visit);
            return self.search_node(2 * node + 2, high, query, visit);
        }
        for (bounds, index) in &self.items[range] {
            if overlap(bounds, query) {
                visit(*index, query);
            }
        }
    }
}

/// The items of a node's children, or `None` for a leaf.
fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start.midpoint(range.end);
    (range.len() > LEAF_SIZE).then_some([range.start..middle, middle..range.end])
}

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    a.iter().zip(b).all(|(a, b)| a[0] <= b[1] && b[0] <= a[1])
}
