//! The four edges of a bounding box, along which the engine looks for escaping spaceships.

use std::ops::Range;

use crate::geometry::Box2;

#[derive(Clone, Copy)]
pub(super) enum Edge {
    West,
    East,
    North,
    South,
}

impl Edge {
    pub(super) const ALL: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    /// The position of this edge of a box, with the sign chosen so that further out is greater.
    #[inline]
    pub(super) fn outward_position(self, [columns, rows]: &Box2) -> i64 {
        match self {
            Self::West => -columns.start,
            Self::East => columns.end,
            Self::North => -rows.start,
            Self::South => rows.end,
        }
    }

    /// The columns or rows that lie at the distances `depth` inwards from this edge of a box.
    #[inline]
    pub(super) fn band(self, [columns, rows]: &Box2, depth: Range<i64>) -> Box2 {
        let from_start = |side: &Range<i64>| side.start + depth.start..side.start + depth.end;
        let from_end = |side: &Range<i64>| side.end - depth.end..side.end - depth.start;
        match self {
            Self::West => [from_start(columns), rows.clone()],
            Self::East => [from_end(columns), rows.clone()],
            Self::North => [columns.clone(), from_start(rows)],
            Self::South => [columns.clone(), from_end(rows)],
        }
    }
}
