//! Engines for two-state rules on the 3x3 neighbourhood, in which a cell is one bit.
//!
//! | Engine | Used for |
//! |---|---|
//! | [`tiles`] | patterns of any size, on the infinite plane, a bounded plane or a torus |
//! | [`small`] | small patterns on the infinite plane whose population is read every few generations |
//! | [`bitboard`] | bounded grids of at most 64 cells |
//! | [`sliced`] | many boards of one bounded grid at once |
//!
//! The first two remove escaped [`spaceships`] from the grid, and use an [`envelope`] to predict collisions.

pub(super) mod bitboard;
mod envelope;
pub(super) mod sliced;
pub(super) mod small;
mod spaceships;
pub(super) mod tiles;
