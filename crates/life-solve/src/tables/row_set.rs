//! A set of rows, as one bit for each value that a row can have.

use std::array;
use std::ops::{BitAnd, BitOrAssign};

use super::Row;

#[derive(Clone, Copy, Eq)]
pub(crate) struct RowSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> RowSet<WORDS> {
    pub(crate) const NONE: Self = Self([0; WORDS]);

    pub(crate) fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        let mut set = Self::NONE;
        for row in rows {
            set.0[usize::from(row) / 64] |= 1 << (row % 64);
        }
        set
    }

    #[inline]
    pub(crate) fn single(row: Row) -> Self {
        Self(array::from_fn(|index| u64::from(index == usize::from(row / 64)) << (row % 64)))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Removes and returns the greatest row.
    #[inline]
    pub(crate) fn pop_greatest(&mut self) -> Option<Row> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        let bit = self.0[index].ilog2();
        self.0[index] ^= 1 << bit;
        Some(64 * index as Row + bit as Row)
    }

    /// Removes and returns the least row.
    #[inline]
    pub(crate) fn pop_least(&mut self) -> Option<Row> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let bit = self.0[index].trailing_zeros();
        self.0[index] &= self.0[index] - 1;
        Some(64 * index as Row + bit as Row)
    }

    #[inline(always)]
    pub(crate) fn any(&self, mut test: impl FnMut(Row) -> bool) -> bool {
        // Most words are empty, and a branch for each would often be mispredicted.
        let mut used = self.0.iter().rfold(0_u32, |used, &word| used << 1 | u32::from(word != 0));
        while used != 0 {
            let index = used.trailing_zeros() as usize % WORDS;
            used &= used - 1;
            let mut word = self.0[index];
            while word != 0 {
                if test(64 * index as Row + word.trailing_zeros() as Row) {
                    return true;
                }
                word &= word - 1;
            }
        }
        false
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Row)) {
        self.any(|row| {
            visit(row);
            false
        });
    }
}

impl<const WORDS: usize> PartialEq for RowSet<WORDS> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Self(array::from_fn(|index| self.0[index] ^ other.0[index])).is_empty()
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
