//! Engines for two-state rules on the 3x3 neighbourhood, in which a cell is one bit.

pub(super) mod bitboard;
pub(super) mod envelope;
pub(super) mod small;
pub(super) mod tiles;
