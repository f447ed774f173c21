//! The order in which a search decides the cells.
//!
//! A search sweeps along one axis. A *row* is the cells of one generation that share a coordinate on that axis, which
//! in three dimensions is a plane. Rows are taken in the order in which a spaceship would meet them, as in gfind. For a
//! ship that moves one cell up in three generations, the *ranks* of the rows are:
//!
//! ```text
//!   generation   0  1  2
//!   y = 0        0  1  2
//!   y = 1        3  4  5      row 1 of generation 0 is also row 0 of generation 3
//! ```
//!
//! Starting such a ship a generation later only changes all its ranks by the same amount.

use super::goal::{Cell, Goal};
use crate::position::{Position, along};

#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) axis: usize,
    /// 1 if the search goes towards greater coordinates, and otherwise -1.
    pub(super) direction: i64,
}

impl Sweep {
    /// From the front of a spaceship to its back.
    pub(super) fn new(goal: &Goal, axis: usize) -> Self {
        Self { axis, direction: if goal.displacement[axis] > 0 { -1 } else { 1 } }
    }

    pub(super) fn rank(self, goal: &Goal, (position, generation): Cell) -> i64 {
        self.direction * (position[self.axis] * goal.period - generation * goal.displacement[self.axis])
    }

    /// The offset from a row to the one that is `rows` further on.
    pub(super) fn down(self, rows: i64) -> Position {
        along(self.axis, self.direction * rows)
    }

    /// A key that puts the cells of a row in reading order.
    pub(super) fn place_in_row(self, [x, y, z]: Position) -> Position {
        let mut place = [z, y, x];
        place[2 - self.axis] = 0;
        place
    }
}
