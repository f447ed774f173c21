//! A search for a spaceship of any length, as an endless sequence of rows whose constraints repeat.
//!
//! A row is `row_bits` consecutive variables: a true row if there are [tables](crate::tables), and otherwise one cell.
//! Every row before the first is empty. The *depth* of a row is the number of rows before it.

use crate::model::Model;
use crate::tables::{RowRule, Triple};

/// The bit of the one comparison that is with a mirror image. It may stay open in an answer, and the others may not.
pub(crate) const MIRROR_COMPARISON: u8 = 1;

pub(crate) struct StripModel {
    pub(crate) shape: Shape,
    /// An answer has at least this many rows. It leaves room for the known cells, and for every phase of a start.
    pub(crate) min_depth: usize,
    /// The given values of the first variables.
    pub(crate) known: Vec<Option<bool>>,
    /// For each variable of a cycle, the pairs in which it is the later one.
    pub(crate) pairs: Vec<Vec<Pair>>,
    /// A bit for each comparison.
    pub(crate) comparisons: u8,
    pub(crate) constraints: Constraints,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) row_bits: usize,
    /// The number of rows after which the constraints repeat.
    pub(crate) cycle: usize,
    /// The number of latest rows that can affect what follows. It is at least a cycle.
    pub(crate) window: usize,
}

impl Shape {
    /// The number of rows in a level of the search tree.
    pub(crate) fn stride(self) -> usize {
        self.window / self.cycle * self.cycle
    }

    /// The index of a level's first row in a buffer that starts with a cycle and has room for the window before it.
    pub(crate) fn level_start(self) -> usize {
        self.window.next_multiple_of(self.cycle)
    }

    /// The length of that buffer, with a window after the level for looking ahead.
    pub(crate) fn buffer_len(self) -> usize {
        self.level_start() + self.stride() + self.window
    }

    /// The number of 64-bit words that hold a window.
    pub(crate) fn words(self) -> usize {
        (self.window * self.row_bits).div_ceil(64)
    }
}

/// Two variables to compare. A comparison is *open* while all its pairs have been equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pair {
    pub(crate) comparison: u8,
    /// How far back the other variable is, or `None` to compare with a dead cell.
    pub(crate) distance: Option<usize>,
}

pub(crate) enum Constraints {
    /// The rule, and for each row of a cycle the offsets to the rows that become it.
    Rows(RowRule, Vec<Triple<isize>>),
    /// The gates within one buffer.
    Cells(Box<Model>),
}
