//! The transition of a Margolus rule: the plane is divided into 2x2 blocks, and each block is replaced as a whole.
//!
//! A cell in state 2 or above is a *wall*, and a block that contains a wall never changes. Any other block has
//! a number, which is the sum of these values over its live cells:
//!
//! ```text
//!   1 2
//!   4 8
//! ```

use super::Offset;
use crate::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margolus {
    /// The number of the replacement for each block number.
    pub(crate) blocks: [u8; 16],
    /// The parity of both coordinates of a block's top-left cell.
    pub(crate) parity: i64,
}

impl Margolus {
    #[inline]
    pub(super) fn next(&self, position: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let column = (position.x + self.parity) & 1;
        let row = (position.y + self.parity) & 1;
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| cell([x - column, y - row, 0]));
        if block.iter().any(|&state| state > 1) {
            return cell([0; 3]);
        }
        let number = block.iter().rfold(0, |number, &state| 2 * number + usize::from(state));
        self.blocks[number] >> (column + 2 * row) & 1
    }
}
