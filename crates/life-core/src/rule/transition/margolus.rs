//! The plane is cut into 2x2 blocks, and each is replaced whole.
//!
//! A block's number is the sum of these over its cells in state 1. One with any higher state, a *wall*, stays.
//!
//! ```text
//!   1 2
//!   4 8
//! ```

use super::Offset;
use crate::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margolus {
    /// What each block becomes.
    pub(crate) blocks: [u8; 16],
    /// The parity of both coordinates of a block's top-left cell.
    pub(crate) parity: i64,
}

impl Margolus {
    #[inline]
    pub(super) fn next(&self, place: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let (column, row) = ((place.x + self.parity) & 1, (place.y + self.parity) & 1);
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| cell([x - column, y - row, 0]));
        if block.iter().any(|&state| state > 1) {
            return cell([0; 3]);
        }
        let number = block.iter().rfold(0, |number, &state| 2 * number + usize::from(state));
        self.blocks[number] >> (column + 2 * row) & 1
    }
}
