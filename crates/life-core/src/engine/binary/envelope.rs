//! Rectangles as engines use them, and how soon two moving ones can meet.

use std::ops::Range;

use crate::cells::Cells;
use crate::engine::kernel::pass::HALO;

/// The columns and rows of a rectangle. Unlike a `Rect`, it may reach past the limit on coordinates.
pub(crate) type Box2 = [Range<i64>; 2];

pub(crate) fn bounding_box(cells: &Cells) -> Option<Box2> {
    cells.bounds().map(|rect| {
        [rect.top_left().x..rect.bottom_right().x + 1, rect.top_left().y..rect.bottom_right().y + 1]
    })
}

pub(crate) fn union(a: Box2, b: Box2) -> Box2 {
    [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
}

/// Two things this far apart at the start of a pass cannot affect each other during it: each may grow
/// by a margin, and across a gap of 2 no cell is a neighbour of both.
const MIN_SEPARATION: i64 = 2 * HALO as i64 + 2;

/// A box, and how far its edges can move in a pass. Each array is for x, then y.
pub(crate) struct Envelope {
    pub(crate) extent: Box2,
    pub(crate) velocity: [i64; 2],
    pub(crate) growth: i64,
}

impl Envelope {
    /// The number of passes for which the two certainly stay apart.
    pub(crate) fn passes_clear_of(&self, other: &Self) -> u64 {
        let along = |axis: usize, first: &Self, second: &Self| {
            let room = second.extent[axis].start - first.extent[axis].end - MIN_SEPARATION;
            let closing = first.velocity[axis] - second.velocity[axis] + first.growth + second.growth;
            match (room, closing) {
                (..0, _) => 0,
                (_, ..=0) => u64::MAX,
                _ => (room / closing) as u64,
            }
        };
        (0..2).map(|axis| along(axis, self, other).max(along(axis, other, self))).fold(0, u64::max)
    }

    /// Whatever lies in `extent`, if nothing is known of what it will do.
    pub(crate) fn worst_case(extent: Box2) -> Self {
        Self { extent, velocity: [0; 2], growth: HALO as i64 }
    }
}
