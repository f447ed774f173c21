//! Separates the live cells of a History or Super pattern from its marks and trails.
//!
//! Under those rules the odd states are live. The other states only decorate the pattern, except for the wall.

use crate::cells::{Builder, Cells};
use crate::limits::LimitError;

/// The state that never changes and kills its live neighbours.
const WALL: u8 = 6;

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
