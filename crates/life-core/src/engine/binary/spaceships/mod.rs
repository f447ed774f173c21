//! Escaped spaceships, which an engine removes from its grid and moves by arithmetic.
//!
//! Late in a run, most of the cells that still change belong to gliders that are leaving. An engine
//! avoids computing those cells in three steps:
//!
//! 1. **Identify.** Run an isolated group of cells alone for one full pass (four generations). If the
//!    same shape comes back in another position, it is a [`Spaceship`]. This test works under any rule,
//!    for any spaceship of period 1, 2 or 4.
//! 2. **Remove** the spaceship from the grid, for as long as [`Spaceship::passes_clear_of`] proves that
//!    nothing can interact with it.
//! 3. **Reinsert** the spaceship at its new position before that time runs out.
//!
//! The result is exactly the same as computing every cell. Each engine has its own way of finding
//! isolated cells and of storing a spaceship's shape.

mod phases;

pub(super) use phases::Phases;

use super::envelope::Envelope;
use crate::engine::kernel::pass::HALO;
use crate::geometry::Box2;
use crate::limits::{LimitError, MAX_COORDINATE};

/// A spaceship whose period divides the length of a full pass. `S` stores its cells.
#[derive(Clone)]
pub(super) struct Spaceship<S> {
    /// The cells, at the position where the spaceship was identified.
    pub(super) shape: S,
    /// A box around the cells, at the position where the spaceship was identified.
    initial_extent: Box2,
    /// Cells per full pass, along x and y.
    velocity: [i64; 2],
    /// The generations since the spaceship was identified.
    age: u64,
}

impl<S> Spaceship<S> {
    /// A spaceship that now lies within `extent`, and moves by `velocity` cells in each full pass.
    pub(super) fn new(shape: S, extent: Box2, velocity: [i64; 2]) -> Self {
        Self { shape, initial_extent: extent, velocity, age: 0 }
    }

    /// Moves the spaceship on by a few generations, without checking the coordinate limit.
    #[inline]
    pub(super) fn advance(&mut self, generations: u64) {
        self.age += generations;
    }

    /// Moves the spaceship on by any number of full passes, unless it would cross the coordinate limit.
    pub(super) fn translate(&mut self, passes: u64) -> Result<(), LimitError> {
        for (side, speed) in self.envelope().extent.iter().zip(self.velocity) {
            let destination = i128::from(side.start) + i128::from(speed) * i128::from(passes);
            if destination.abs() > MAX_COORDINATE.into() {
                return Err(LimitError::Coordinate);
            }
        }
        self.advance(passes * HALO as u64);
        Ok(())
    }

    /// How far the spaceship has moved along x and y in the full passes since it was identified.
    #[inline]
    pub(super) fn displacement(&self) -> [i64; 2] {
        let passes = (self.age / HALO as u64) as i64;
        self.velocity.map(|speed| speed * passes)
    }

    /// The spaceship's current box and its velocity.
    #[inline]
    pub(super) fn envelope(&self) -> Envelope {
        let [dx, dy] = self.displacement();
        let [columns, rows] = &self.initial_extent;
        let extent = [columns.start + dx..columns.end + dx, rows.start + dy..rows.end + dy];
        Envelope { extent, velocity: self.velocity, growth: 0 }
    }

    /// The number of full passes during which this spaceship cannot interact with any of `obstacles` or
    /// `other_ships`; `u64::MAX` if it never can.
    #[inline]
    pub(super) fn passes_clear_of(&self, obstacles: &[Envelope], other_ships: &[Self]) -> u64 {
        let envelope = self.envelope();
        let mut passes = u64::MAX;
        for obstacle in obstacles {
            passes = passes.min(envelope.passes_clear_of(obstacle));
        }
        for ship in other_ships {
            passes = passes.min(envelope.passes_clear_of(&ship.envelope()));
        }
        passes
    }
}
