//! The inner loops for rules on the 3x3 neighbourhood. A kernel advances one piece of the grid; an
//! engine decides which pieces to advance. Nothing in this folder imports an engine.
//!
//! | Module | Contents |
//! |---|---|
//! | [`circuit`], [`exceptions`] | a two-state rule as logic gates |
//! | [`table`] | a two-state rule as a table that byte shuffles read |
//! | [`binary_rule`] | the choice between those two, for the three kernels below |
//! | [`tile`] | the kernel for a square of 24x24 cells |
//! | [`strip`] | the kernel for a strip of 56 columns, all rows |
//! | [`active_rows`] | the kernel for strips of 24 columns, changing rows only |
//! | [`pass`] | the constants and settings that those kernels share |
//! | [`ternary`], [`aligned`] | gates with three inputs, and buffers that start on a cache line |
//! | [`transition_cache`] | cached look-ups for multistate rule files |

pub(super) mod active_rows;
pub(super) mod aligned;
pub(super) mod binary_rule;
pub(super) mod circuit;
mod exceptions;
pub(super) mod group_set;
pub(super) mod pass;
pub(super) mod strip;
pub(super) mod table;
pub(super) mod ternary;
pub(super) mod tile;
pub(super) mod transition_cache;
