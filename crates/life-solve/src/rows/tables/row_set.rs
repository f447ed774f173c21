//! A set of rows, as one bit for each value that a row can have.

use std::array;
use std::ops::{BitAnd, BitOrAssign};

use crate::row_model::Row;

#[derive(Clone, Copy)]
pub(super) struct RowSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> RowSet<WORDS> {
    pub(super) const NONE: Self = Self([0; WORDS]);

    pub(super) fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        let mut set = Self::NONE;
        for row in rows {
            set.0[usize::from(row) / 64] |= 1 << (row % 64);
        }
        set
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Removes and returns the greatest row.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Row> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        let bit = self.0[index].ilog2();
        self.0[index] ^= 1 << bit;
        Some(64 * index as Row + bit as Row)
    }

    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(Row)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index as Row + word.trailing_zeros() as Row);
                word &= word - 1;
            }
        }
    }
}

impl<const WORDS: usize> BitAnd for RowSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> BitOrAssign for RowSet<WORDS> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 = array::from_fn(|index| self.0[index] | other.0[index]);
    }
}
