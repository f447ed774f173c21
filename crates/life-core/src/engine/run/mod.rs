//! Runs a pattern: compiles its rule, picks an engine, and switches engines when another is faster.

pub(super) mod cycle;
pub(super) mod plan;
pub(super) mod resources;
pub(super) mod selector;
pub(super) mod universe;
