//! A Boolean function of the 3x3 block, with optional decay.
//!
//! The table has 512 entries. A block's *index* is the sum of these values over its cells in state 1:
//!
//! ```text
//!   256 128  64
//!    32  16   8
//!     4   2   1
//! ```

use super::{Neighbourhood, Offset, TransitionSchedule, decay};

/// The transition of a range-1 rule with two states, or with Generations-style decay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MooreTable {
    /// One bit per index, set if the centre cell is born or survives.
    table: [u64; 8],
    pub(crate) states: u16,
}

impl MooreTable {
    // Masks of index bits: the centre cell, and the three standard neighbourhoods.
    pub(crate) const CENTRE: usize = 16;
    pub(crate) const MOORE: usize = 0b111_101_111;
    pub(crate) const HEXAGONAL: usize = 0b110_101_011;
    pub(crate) const VON_NEUMANN: usize = 0b010_101_010;

    /// Builds the table by calling `lives` with each index.
    pub(crate) fn new(states: u16, lives: impl Fn(usize) -> bool) -> Self {
        let mut table = [0; 8];
        for index in 0..512 {
            table[index / 64] |= u64::from(lives(index)) << (index % 64);
        }
        Self { table, states }
    }

    /// The offset of the cell for bit number `bit` of an index. Bit 0 is the south-east cell.
    pub(crate) fn offset(bit: usize) -> Offset {
        [1 - bit as i64 % 3, 1 - bit as i64 / 3, 0]
    }

    /// The bit number for an offset, or `None` outside the 3x3 block. The inverse of [`Self::offset`].
    pub(crate) fn bit([x, y, z]: Offset) -> Option<usize> {
        (x.abs() <= 1 && y.abs() <= 1 && z == 0).then(|| (4 - 3 * y - x) as usize)
    }

    /// Packs the bits of `index` that `cells` selects into a number. Each of `cells` is a one-bit mask, and the
    /// first gives the most significant bit.
    pub(crate) fn gather_bits(index: usize, cells: &[usize]) -> usize {
        cells.iter().fold(0, |number, cell| 2 * number + usize::from(index & cell != 0))
    }

    /// Whether the centre cell of the block `index` is born or survives.
    #[inline]
    pub(crate) fn lives(&self, index: usize) -> bool {
        self.table[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn next(&self, cell: impl Fn(Offset) -> u8) -> u8 {
        let index = (0..9).fold(0, |index, bit| index | usize::from(cell(Self::offset(bit)) == 1) << bit);
        decay(cell([0; 3]), self.lives(index), self.states)
    }

    /// The index bits of the neighbours that can affect the result.
    pub(crate) fn mask(&self) -> usize {
        let matters = |cell: &usize| (0..512).any(|index| self.lives(index) != self.lives(index ^ cell));
        (0..9).map(|bit| 1 << bit).filter(matters).sum::<usize>() & Self::MOORE
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        let mask = self.mask();
        Neighbourhood::of((0..9).filter(|bit| mask >> bit & 1 == 1).map(Self::offset))
    }

    /// The rule as counts of the neighbours in `mask`, or `None` if it is not outer-totalistic over them.
    pub(crate) fn totalistic(&self, mask: usize) -> Option<Totalistic> {
        let nearest = self.nearest_totalistic(mask);
        (0..512).all(|index| self.lives(index) == nearest.lives(index, mask)).then_some(nearest)
    }

    /// The outer-totalistic rule over the neighbours in `mask` that agrees with this table on the most blocks.
    pub(crate) fn nearest_totalistic(&self, mask: usize) -> Totalistic {
        // For each centre state and neighbour count: the blocks that live minus the blocks that die.
        let mut votes = [[0; 9]; 2];
        for index in 0..512_usize {
            let centre = usize::from(index & Self::CENTRE != 0);
            let count = (index & mask).count_ones() as usize;
            votes[centre][count] += if self.lives(index) { 1 } else { -1 };
        }
        let [birth, survival] =
            votes.map(|votes| votes.iter().rfold(0, |set, &vote| 2 * set + u16::from(vote > 0)));
        Totalistic { birth, survival }
    }

    /// The table after a rotation or reflection, or `None` if `transform` takes a neighbour out of the 3x3 block.
    pub(crate) fn transformed(&self, transform: impl Fn(Offset) -> Offset) -> Option<Self> {
        let mask = self.mask() | Self::CENTRE;
        let mut cells = [0; 9];
        for bit in (0..9).filter(|bit| mask >> bit & 1 == 1) {
            cells[8 - bit] = 1 << Self::bit(transform(Self::offset(bit)))?;
        }
        Some(Self::new(self.states, |index| self.lives(Self::gather_bits(index, &cells))))
    }

    /// Emulates B0 as Golly does, so that a finite pattern stays finite: in each generation whose background
    /// is live, the stored cells are the complement of the true cells. A table without B0 is unchanged.
    pub(crate) fn emulate_b0(self) -> TransitionSchedule {
        const ALL_LIVE: usize = 511;
        if !self.lives(0) {
            return self.into();
        }
        if self.lives(ALL_LIVE) {
            // The background stays live, so both the input and the output are complemented.
            return Self::new(2, |index| !self.lives(ALL_LIVE - index)).into();
        }
        // The background is live in odd generations only.
        let complement_output = Self::new(2, |index| !self.lives(index));
        let complement_input = Self::new(2, |index| self.lives(ALL_LIVE - index));
        TransitionSchedule::alternating(complement_output.into(), complement_input.into())
    }
}

/// An outer-totalistic rule of range 1. Bit `n` of each mask is set if the condition holds with `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

impl Totalistic {
    pub(crate) const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub(crate) fn next(self, alive: bool, neighbours: usize) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts >> neighbours & 1 == 1
    }

    /// Whether the centre cell of the block `index` is born or survives, counting the neighbours in `mask`.
    pub(crate) fn lives(self, index: usize, mask: usize) -> bool {
        self.next(index & MooreTable::CENTRE != 0, (index & mask).count_ones() as usize)
    }
}
