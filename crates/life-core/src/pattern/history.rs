//! Separates the live cells of a History or Super pattern from its marks and trails.
//!
//! Under those rules the odd states are live. The other states only decorate the pattern, except for the wall.

use super::CellStorage;
use crate::cells::{Builder, Cells};
use crate::limits::LimitError;
use crate::rule::{Rule, RuleFamily};

/// The state that never changes and kills its live neighbours.
const WALL: u8 = 6;

/// Whether only the odd states of `rule` are live.
pub(crate) fn has_history(rule: &Rule) -> bool {
    matches!(rule.family_kind(), RuleFamily::History | RuleFamily::Super)
}

/// As [`live_cells`], for a list or a quadtree.
pub(crate) fn without_history(storage: &CellStorage) -> Result<CellStorage, LimitError> {
    match storage {
        CellStorage::List(cells) => live_cells(cells).map(CellStorage::List),
        CellStorage::Quadtree(tree) => CellStorage::from_quadtree(tree.lowest_plane()?),
    }
}

/// The cells in odd states, as cells in state 1.
pub(crate) fn live_cells(cells: &Cells) -> Result<Cells, LimitError> {
    let mut live = Builder::default();
    for &word in cells.words().iter().filter(|word| word.plane == 0) {
        live.put_word(word);
    }
    live.finish()
}

/// Whether some cell is a wall, so that the live cells alone would evolve differently.
pub(crate) fn has_walls(cells: &Cells) -> bool {
    cells.runs().any(|run| run.state == WALL)
}
