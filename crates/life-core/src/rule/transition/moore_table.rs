//! A Boolean function of the 3x3 block, with optional decay.
//!
//! The *index* of a block is the sum of these over its cells in state 1:
//!
//! ```text
//!   256 128  64
//!    32  16   8
//!     4   2   1
//! ```

use super::{Neighbourhood, Offset, TransitionSchedule, decay};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MooreTable {
    /// A bit for each index: whether the middle cell is in state 1 next.
    table: [u64; 8],
    pub(crate) states: u16,
}

impl MooreTable {
    pub(crate) const CENTRE: usize = 16;
    pub(crate) const MOORE: usize = 0b111_101_111;
    pub(crate) const HEXAGONAL: usize = 0b110_101_011;
    pub(crate) const VON_NEUMANN: usize = 0b010_101_010;

    pub(crate) fn new(states: u16, lives: impl Fn(usize) -> bool) -> Self {
        let word = |word: usize| (0..64).fold(0, |bits, bit| bits | u64::from(lives(64 * word + bit)) << bit);
        Self { table: std::array::from_fn(word), states }
    }

    /// The offset that each bit of an index stands for, from the lowest.
    pub(crate) fn offset(bit: usize) -> Offset {
        [1 - bit as i64 % 3, 1 - bit as i64 / 3, 0]
    }

    /// The bit of an index that stands for an offset, if that is in the block.
    pub(crate) fn bit([x, y, z]: Offset) -> Option<usize> {
        (x.abs() <= 1 && y.abs() <= 1 && z == 0).then(|| (4 - 3 * y - x) as usize)
    }

    /// The number whose binary digits are these cells of a block, the most significant first.
    pub(crate) fn digits(index: usize, cells: &[usize]) -> usize {
        cells.iter().fold(0, |number, cell| 2 * number + usize::from(index & cell != 0))
    }

    #[inline]
    pub(crate) fn lives(&self, index: usize) -> bool {
        self.table[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn next(&self, cell: impl Fn(Offset) -> u8) -> u8 {
        let index = (0..9).fold(0, |index, bit| index | usize::from(cell(Self::offset(bit)) == 1) << bit);
        decay(cell([0; 3]), self.lives(index), self.states)
    }

    /// The bits of the neighbours that make a difference to some block.
    pub(crate) fn mask(&self) -> usize {
        let matters = |cell: &usize| (0..512).any(|index| self.lives(index) != self.lives(index ^ cell));
        (0..9).map(|bit| 1 << bit).filter(matters).sum::<usize>() & Self::MOORE
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        let mask = self.mask();
        Neighbourhood::of((0..9).filter(|bit| mask >> bit & 1 == 1).map(Self::offset))
    }

    /// The rule as counts of the neighbours in `mask`, if those are all that it depends on.
    pub(crate) fn totalistic(&self, mask: usize) -> Option<Totalistic> {
        let nearest = self.nearest_totalistic(mask);
        (0..512).all(|index| self.lives(index) == nearest.lives(index, mask)).then_some(nearest)
    }

    /// The counts of the neighbours in `mask` that agree with the rule on the most blocks.
    pub(crate) fn nearest_totalistic(&self, mask: usize) -> Totalistic {
        let mut votes = [[0; 9]; 2];
        for index in 0..512_usize {
            votes[index >> 4 & 1][(index & mask).count_ones() as usize] +=
                if self.lives(index) { 1 } else { -1 };
        }
        let [birth, survival] =
            votes.map(|votes| votes.iter().rfold(0, |set, &vote| 2 * set + u16::from(vote > 0)));
        Totalistic { birth, survival }
    }

    /// The rule that does to a moved pattern what this does to the pattern, if its cells stay in the block.
    pub(crate) fn moved(&self, motion: impl Fn(Offset) -> Offset) -> Option<Self> {
        let (mask, mut cells) = (self.mask() | Self::CENTRE, [0; 9]);
        for bit in (0..9).filter(|bit| mask >> bit & 1 == 1) {
            cells[8 - bit] = 1 << Self::bit(motion(Self::offset(bit)))?;
        }
        Some(Self::new(self.states, |index| self.lives(Self::digits(index, &cells))))
    }

    /// The law that keeps a pattern finite although empty space comes alive, as Golly does: what is stored
    /// is the complement of the true pattern in each generation whose background is live.
    pub(crate) fn kept_finite(self) -> TransitionSchedule {
        let block = |lives: &dyn Fn(usize) -> bool| Self::new(2, lives).into();
        match (self.lives(0), self.lives(511)) {
            (false, _) => self.into(),
            (true, true) => Self::new(2, |index| !self.lives(511 - index)).into(),
            (true, false) => TransitionSchedule::alternating(
                block(&|index| !self.lives(index)),
                block(&|index| self.lives(511 - index)),
            ),
        }
    }
}

/// Birth and survival by the number of live neighbours in the 3x3 block: bit `n` of a set stands for `n`.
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

    /// Whether the middle of a block lives, counting the neighbours in `mask`.
    pub(crate) fn lives(self, index: usize, mask: usize) -> bool {
        self.next(index & MooreTable::CENTRE != 0, (index & mask).count_ones() as usize)
    }
}
