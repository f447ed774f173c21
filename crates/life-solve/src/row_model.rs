//! A search for a spaceship in a box, as a problem about whole rows that [tables](crate::tables) can solve.

use std::ops::Range;

use crate::model::Variable;
use crate::tables::{RowRule, Triple};

pub(crate) struct RowModel {
    pub(crate) rule: RowRule,
    /// Step `n` decides row `n`.
    pub(crate) steps: Vec<Step>,
    /// The number of rows that the steps refer to. Those that no step decides are empty.
    pub(crate) row_count: usize,
}

/// The rows around the one that is to be decided, as indices.
pub(crate) struct Step {
    /// The row's variables. A row outside the box has none, and must be empty.
    pub(crate) variables: Range<Variable>,
    pub(crate) generation: i64,
    /// The rows that become this one.
    pub(crate) parents: Triple,
    /// The rows that become `parents.below`.
    pub(crate) grandparents: Triple,
}
