//! Any function of the states of the 3x3 block: Golly's rule tables and trees, and History and Super rules.
//!
//! The cells of a block are numbered in reading order, so the cell itself is 4.

use super::MooreTable;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum MultistateTable {
    /// A walk down from the root, which takes the branch of each cell's state in turn.
    Tree {
        cells: &'static [usize],
        /// The nodes end to end, each an entry for every state: where a lower node starts, or at last a state.
        branches: Vec<u32>,
        root: u32,
    },
    /// The first of some rows that fits. If none does, the cell stays.
    Table {
        cells: &'static [usize],
        /// For each of those cells and each state, a bit for every row that lets the cell be in that state.
        fits: Vec<Vec<Vec<u64>>>,
        outcomes: Vec<u8>,
    },
    /// A rule of two states, run on the odd states, with marks and trails. `mask` is its neighbours.
    History { block: MooreTable, mask: usize },
}

impl MultistateTable {
    pub(crate) fn of_block(&self, states: [u8; 9]) -> u8 {
        match self {
            Self::Tree { cells, branches, root } => {
                cells.iter().fold(*root, |node, &cell| branches[node as usize + usize::from(states[cell])])
                    as u8
            }
            Self::Table { cells, fits, outcomes } => {
                let fitting = |word: usize| {
                    cells
                        .iter()
                        .zip(fits)
                        .fold(!0, |rows, (&cell, fits)| rows & fits[usize::from(states[cell])][word])
                };
                let first = (0..outcomes.len().div_ceil(64))
                    .map(|word| (word, fitting(word)))
                    .find(|&(_, rows)| rows != 0);
                first.map_or(states[4], |(word, rows)| outcomes[64 * word + rows.trailing_zeros() as usize])
            }
            Self::History { block, mask } => {
                let index = states.iter().fold(0, |index, state| 2 * index + usize::from(state & 1));
                let around = states
                    .iter()
                    .zip((0..9).rev())
                    .filter(|(_, bit)| mask >> bit & 1 == 1)
                    .fold(0, |set, (state, _)| set | 1 << state);
                with_history(states[4], block.lives(index), around)
            }
        }
    }

    /// The cells that it reads.
    pub(super) fn cells(&self) -> Vec<usize> {
        match self {
            Self::Tree { cells, .. } | Self::Table { cells, .. } => cells.to_vec(),
            Self::History { mask, .. } => (0..9).filter(|cell| mask >> (8 - cell) & 1 == 1).collect(),
        }
    }

    /// Blocks that are likely to tell it from another rule: one for each row of a table, and many at random.
    pub(super) fn samples(&self, states: u16) -> impl Iterator<Item = [u8; 9]> {
        let rows = if let Self::Table { outcomes, .. } = self { outcomes.len() } else { 0 };
        let of_row = move |row: usize| {
            let mut block = [0; 9];
            if let Self::Table { cells, fits, .. } = self {
                for (&cell, fits) in cells.iter().zip(fits) {
                    block[cell] =
                        fits.iter().position(|rows| rows[row / 64] >> (row % 64) & 1 == 1).unwrap_or(0) as u8;
                }
            }
            block
        };
        let at_random = move |sample: u64| {
            std::array::from_fn(|cell| {
                let mixed = (9 * sample + cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
                if mixed % 4 < sample % 4 { 0 } else { (mixed / 4 % u64::from(states)) as u8 }
            })
        };
        (0..rows).map(of_row).chain((0..1 << 16).map(at_random))
    }
}

/// `lives` is what the plain rule gives. `around` has a bit for each state that some neighbour is in.
fn with_history(state: u8, lives: bool, around: u32) -> u8 {
    const WALL: u8 = 6;
    let has = |state: u8| around >> state & 1 == 1;
    let live = around & 0xaaaa_aaaa;
    match state {
        WALL => WALL,
        7 | 8 | 13.. if has(WALL) => 0,
        _ if state % 2 == 1 && lives && !has(WALL) => state,
        5 => 4,
        13.. if state % 2 == 1 => 0,
        _ if state % 2 == 1 => state + 1,
        4 | 8 if lives => state - 1,
        _ if lives => born_of(live),
        14 => 0,
        16 if live != 0 || has(14) => 14,
        18 if has(22) => 22,
        20 if has(18) => 18,
        22 if has(20) => 20,
        24 if live != 0 || has(14) || has(18) => 18,
        _ => state,
    }
}

/// The state of a newborn cell, from the set of its live neighbours' states.
fn born_of(live: u32) -> u8 {
    let highest = live.checked_ilog2().unwrap_or(0) as u8;
    match (highest, live & !(1 << highest)) {
        (9.., 0) | (13.., 0b1000) | (9 | 11, 0b1000_0000) => highest,
        _ if live != 0 && live & 0b1111_0111_1111 == 0 => 13,
        _ => 1,
    }
}
