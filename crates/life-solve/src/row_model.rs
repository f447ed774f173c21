//! A spaceship search as a problem about whole rows, which the row search can solve by table look-ups.
//!
//! A row is the cells of one generation across the direction of travel. It is held as a number, in which the row's
//! first variable is the highest bit. Three adjacent rows give the middle one's next generation. "Above" means
//! nearer the front of the ship.

use std::ops::Range;

use crate::model::Variable;

/// The most variables in a row. The tables take 16 times the memory for every two more.
pub(crate) const MAX_WIDTH: u32 = 10;

pub(crate) type Row = u16;

pub(crate) struct RowModel {
    /// The number of variables in a row.
    pub(crate) width: u32,
    /// The next value of a cell, indexed by its 3x3 block: bit `3 * row + column`, counted from the row above.
    pub(crate) next_values: Vec<bool>,
    /// The columns of an ordinary generation. If the ship also moves sideways, those of its last generation follow.
    pub(crate) layouts: Vec<Vec<Column>>,
    /// Step `n` decides row `n`.
    pub(crate) steps: Vec<Step>,
    /// The number of rows that the steps refer to. Those that no step decides are empty.
    pub(crate) row_count: usize,
}

/// Where one cell and its neighbours are in their rows. A bit of `None` stands for a cell that must be dead.
pub(crate) struct Column {
    /// The bits of the previous column, this column and the next column.
    pub(crate) inputs: [Option<u32>; 3],
    /// The cell's bit in the next generation.
    pub(crate) output: Option<u32>,
    /// The bit of this column, or of the nearest one in the box.
    pub(crate) nearest: u32,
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

/// Three adjacent rows of one generation. The search decides the row that they become before it decides `below`.
#[derive(Clone, Copy)]
pub(crate) struct Triple {
    pub(crate) above: usize,
    pub(crate) middle: usize,
    pub(crate) below: usize,
    /// An index into [`RowModel::layouts`].
    pub(crate) layout: usize,
}
