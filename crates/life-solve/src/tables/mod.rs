//! A two-state 3x3 rule as look-up tables over whole rows, for the searches for narrow spaceships.
//!
//! A row is the cells of one generation across the direction of travel. It is held as a number, in which the row's
//! first variable is the highest bit. Three adjacent rows give the middle one's next generation. "Above" means
//! nearer the front of the ship.

mod row_set;
mod transitions;

pub(crate) use row_set::RowSet;
pub(crate) use transitions::Transitions;

/// The most variables in a row. The tables take 16 times the memory for every two more.
pub(crate) const MAX_WIDTH: u32 = 10;

pub(crate) type Row = u16;

/// What the tables are made from.
pub(crate) struct RowRule {
    /// The number of variables in a row.
    pub(crate) width: u32,
    /// The next value of a cell, indexed by its 3x3 block: bit `3 * row + column`, counted from the row above.
    pub(crate) next_values: Vec<bool>,
    /// The columns of an ordinary generation. If the last one is also moved sideways or reflected, its columns follow.
    pub(crate) layouts: Vec<Vec<Column>>,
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

/// Three adjacent rows of one generation. A search decides the row that they become before it decides `below`.
#[derive(Clone, Copy)]
pub(crate) struct Triple<T = usize> {
    pub(crate) above: T,
    pub(crate) middle: T,
    pub(crate) below: T,
    /// An index into [`RowRule::layouts`].
    pub(crate) layout: usize,
}

/// The instance of a function for rows of `$width` variables. Its constant parameter is the size of a [`RowSet`].
macro_rules! for_width {
    ($width:expr, $function:ident) => {
        match $width {
            ..=6 => $function::<1>,
            7 => $function::<2>,
            8 => $function::<4>,
            9 => $function::<8>,
            _ => $function::<16>,
        }
    };
}
pub(crate) use for_width;
