//! Frees the squares that are no longer needed. None is moved, so the step in hand goes on.

use super::{Halt, HashLife, LeafKernel, MemoResult};
use crate::quadtree::{NodeId, place};

impl<L: LeafKernel> HashLife<L> {
    /// Keeps the results of all that is kept if that leaves room, and otherwise only those that are in use.
    #[cold]
    pub(super) fn collect(&mut self) -> Result<(), Halt> {
        self.collections += 1;
        let (mut marks, mut count) = self.mark(true);
        if 2 * count > self.most_squares {
            (marks, count) = self.mark(false);
        }
        // With less room than this, all the time would go on collecting.
        if 8 * count > 7 * self.most_squares {
            return Err(Halt::Full);
        }
        let is_marked = |id: NodeId| marks[usize::from(place(id).1)][place(id).0];
        self.arena.leaves.retain(|number, ()| marks[1][number as usize]);
        self.arena.nodes.retain(|number, known| {
            if !is_marked(known.result) {
                *known = MemoResult::default();
            }
            is_marked(number)
        });
        Ok(())
    }

    /// Which nodes and which leaves can be reached, and how many.
    fn mark(&self, follows_results: bool) -> ([Vec<bool>; 2], usize) {
        let mut marks = [self.arena.nodes.end(), self.arena.leaves.end()].map(|count| vec![false; count]);
        let mut waiting: Vec<NodeId> =
            self.held.iter().flat_map(|&node| [node, self.result(node)]).chain([0, self.root]).collect();
        let mut count = 0;
        while let Some(id) = waiting.pop() {
            let (index, is_leaf) = place(id);
            if std::mem::replace(&mut marks[usize::from(is_leaf)][index], true) {
                continue;
            }
            count += 1;
            if !is_leaf {
                waiting.extend(
                    self.arena.children(id).into_iter().chain(follows_results.then(|| self.result(id))),
                );
            }
        }
        (marks, count)
    }
}
