//! The inner loops for 3x3 rules. A kernel advances one small piece of the grid, and imports no engine.

pub(super) mod active_rows;
pub(super) mod circuit;
pub(super) mod pass;
pub(super) mod strip;
pub(super) mod tile;
pub(super) mod transition_cache;
