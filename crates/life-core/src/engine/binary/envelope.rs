//! Bounding boxes that move and grow, and how long two of them are certain to stay apart.

use crate::engine::kernel::pass::HALO;
use crate::geometry::Box2;

/// Two objects with this many empty rows or columns between them at the start of a pass cannot interact
/// during that pass. Each can grow by [`HALO`] cells, and across a gap of 2 no cell is adjacent to both.
pub(crate) const MIN_SEPARATION: i64 = 2 * HALO as i64 + 2;

/// A box that contains an object, and the rates at which the box must move and grow to keep containing it.
#[derive(Clone)]
pub(crate) struct Envelope {
    pub(crate) extent: Box2,
    /// Cells per full pass, along x and y.
    pub(crate) velocity: [i64; 2],
    /// The cells per full pass by which each edge moves outwards.
    pub(crate) growth: i64,
}

impl Envelope {
    /// The envelope of cells whose future is unknown: it grows at the speed of light in every direction.
    pub(crate) fn worst_case(extent: Box2) -> Self {
        Self { extent, velocity: [0; 2], growth: HALO as i64 }
    }

    /// The envelope of cells that return to the same state after every pass.
    pub(crate) fn stationary(extent: Box2) -> Self {
        Self { extent, velocity: [0; 2], growth: 0 }
    }

    /// The number of full passes during which two objects cannot interact; `u64::MAX` if they never can.
    pub(crate) fn passes_clear_of(&self, other: &Self) -> u64 {
        // A gap in any one direction is enough.
        let along = |axis| self.passes_before(other, axis).max(other.passes_before(self, axis));
        along(0).max(along(1))
    }

    /// The number of full passes for which `self` stays at least [`MIN_SEPARATION`] west of `other`
    /// (axis 0) or north of `other` (axis 1).
    #[inline]
    fn passes_before(&self, other: &Self, axis: usize) -> u64 {
        let slack = other.extent[axis].start - self.extent[axis].end - MIN_SEPARATION;
        let closing_speed = self.velocity[axis] - other.velocity[axis] + self.growth + other.growth;
        if slack < 0 {
            0
        } else if closing_speed <= 0 {
            u64::MAX
        } else {
            (slack / closing_speed) as u64
        }
    }
}
