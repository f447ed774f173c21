//! HashLife's mark-and-sweep garbage collector. It moves no node, so it can run in the middle of a step.

use super::{Abort, HashLife, LeafKernel, MemoResult};
use crate::quadtree::{NodeId, split_id};

impl<L: LeafKernel> HashLife<L> {
    /// Frees unreachable nodes. The memoised results of live nodes are kept too, if half the room is then free.
    #[cold]
    pub(super) fn collect(&mut self) -> Result<(), Abort> {
        self.collections += 1;
        let (mut marks, mut count) = self.mark(true);
        if 2 * count > self.max_nodes {
            (marks, count) = self.mark(false);
        }
        // With less than an eighth free, nearly all the time would go in collecting.
        if 8 * count > 7 * self.max_nodes {
            return Err(Abort::Full);
        }
        let is_marked = |id: NodeId| marks[usize::from(split_id(id).1)][split_id(id).0];
        self.arena.leaves.retain(|number, ()| marks[1][number as usize]);
        self.arena.nodes.retain(|number, memo| {
            if !is_marked(memo.result) {
                *memo = MemoResult::default();
            }
            is_marked(number)
        });
        Ok(())
    }

    /// Marks what is reachable. Returns the marks of inner nodes and of leaves, and how many are set.
    fn mark(&self, follows_results: bool) -> ([Vec<bool>; 2], usize) {
        let mut marks = [self.arena.nodes.end(), self.arena.leaves.end()].map(|count| vec![false; count]);
        let mut stack: Vec<NodeId> =
            self.gc_roots.iter().flat_map(|&node| [node, self.result(node)]).chain([0, self.root]).collect();
        let mut count = 0;
        while let Some(id) = stack.pop() {
            let (index, is_leaf) = split_id(id);
            if std::mem::replace(&mut marks[usize::from(is_leaf)][index], true) {
                continue;
            }
            count += 1;
            if !is_leaf {
                stack.extend(
                    self.arena.children(id).into_iter().chain(follows_results.then(|| self.result(id))),
                );
            }
        }
        (marks, count)
    }
}
