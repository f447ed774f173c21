//! Runs a pattern: compiles its rule, picks an engine, and switches engines when another is faster.

mod backend;
pub(super) mod builder;
pub(super) mod compiled_rule;
pub(super) mod resources;
mod selector;
pub(super) mod universe;

#[cfg(test)]
mod tests;
