//! Drops the extra states of a History or Super pattern, for a rule or a format that has two states.

use rustc_hash::FxHashMap;

use crate::limits::LimitError;
use crate::pattern::CellStorage;
use crate::pattern::history::live_cells;
use crate::quadtree::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quadtree};
use crate::rule::{Rule, RuleFamily};

/// Whether only the odd states of `rule` are live.
pub(crate) fn has_history(rule: &Rule) -> bool {
    matches!(rule.family_kind(), RuleFamily::History | RuleFamily::Super)
}

/// The cells in odd states, as cells in state 1.
pub(crate) fn without_history(storage: &CellStorage) -> Result<CellStorage, LimitError> {
    match storage {
        CellStorage::List(cells) => live_cells(cells).map(CellStorage::List),
        CellStorage::Quadtree(tree) => {
            let mut copier =
                LowestPlaneCopier { tree, arena: NodeArena::default(), copies: FxHashMap::default() };
            let root = copier.copy(tree.root, tree.level);
            CellStorage::from_quadtree(Quadtree::new(copier.arena, root, tree.level)?)
        }
    }
}

/// Copies a quadtree with only the lowest bit of each state.
struct LowestPlaneCopier<'a> {
    tree: &'a Quadtree,
    arena: NodeArena<Leaf>,
    copies: FxHashMap<NodeId, NodeId>,
}

impl LowestPlaneCopier<'_> {
    fn copy(&mut self, id: NodeId, level: u32) -> NodeId {
        if let Some(&copy) = self.copies.get(&id) {
            return copy;
        }
        let copy = if level == LEAF_LEVEL {
            let mut leaf = Leaf::default();
            leaf[0] = self.tree.arena.leaf(id)[0];
            self.arena.intern_leaf(leaf)
        } else {
            let children = self.tree.arena.children(id).map(|child| self.copy(child, level - 1));
            self.arena.intern_node(children)
        };
        self.copies.insert(id, copy);
        copy
    }
}
