//! Any function of the states in the 3x3 block: Golly's rule tables and rule trees, and History and Super rules.
//!
//! The cells of a block are numbered from 0 to 8 in reading order, so the centre is cell 4.

use super::MooreTable;

const CENTRE_CELL: usize = 4;

/// The number of pseudo-random blocks on which a rule is tested for symmetry.
const RANDOM_SAMPLES: u64 = 1 << 16;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum MultistateTable {
    /// A rule tree: a decision tree that branches on the state of one cell at each level.
    Tree {
        /// The cell that each level tests, from the root down.
        cells: &'static [usize],
        /// The nodes one after another, each with one entry per state. An entry is the index at which a child
        /// node starts, or at the lowest level the next state.
        branches: Vec<u32>,
        /// The index in `branches` at which the root node starts.
        root: u32,
    },
    /// A rule table: the first row that matches gives the next state. If no row matches, the cell is unchanged.
    Table {
        /// The cell that each column tests.
        cells: &'static [usize],
        /// `matching_rows[column][state]` is a bit set of the rows that accept that state in that column.
        matching_rows: Vec<Vec<Vec<u64>>>,
        /// The next state that each row gives.
        outcomes: Vec<u8>,
    },
    /// A History or Super rule: the two-state rule `base` with odd states live and even states dead. `mask`
    /// selects its neighbours, as bits of a [`MooreTable`] index.
    History { base: MooreTable, mask: usize },
}

impl MultistateTable {
    /// The next state of the centre cell of a block.
    pub(crate) fn next_state(&self, states: [u8; 9]) -> u8 {
        match self {
            Self::Tree { cells, branches, root } => {
                cells.iter().fold(*root, |node, &cell| branches[node as usize + usize::from(states[cell])])
                    as u8
            }
            Self::Table { cells, matching_rows, outcomes } => {
                for word in 0..outcomes.len().div_ceil(64) {
                    let mut rows = u64::MAX;
                    for (&cell, column) in cells.iter().zip(matching_rows) {
                        rows &= column[usize::from(states[cell])][word];
                    }
                    if rows != 0 {
                        return outcomes[64 * word + rows.trailing_zeros() as usize];
                    }
                }
                states[CENTRE_CELL]
            }
            Self::History { base, mask } => {
                let index = states.iter().fold(0, |index, state| 2 * index + usize::from(state & 1));
                let mut neighbour_states = 0;
                for (state, bit) in states.iter().zip((0..9).rev()) {
                    if mask >> bit & 1 == 1 {
                        neighbour_states |= 1 << state;
                    }
                }
                next_history_state(states[CENTRE_CELL], base.lives(index), neighbour_states)
            }
        }
    }

    /// The cells of the block that the rule reads.
    pub(super) fn cells(&self) -> Vec<usize> {
        match self {
            Self::Tree { cells, .. } | Self::Table { cells, .. } => cells.to_vec(),
            Self::History { mask, .. } => (0..9).filter(|cell| mask >> (8 - cell) & 1 == 1).collect(),
        }
    }

    /// Blocks that are likely to reveal an asymmetry: one for each row of a table, and many pseudo-random ones.
    pub(super) fn samples(&self, states: u16) -> impl Iterator<Item = [u8; 9]> {
        let rows = if let Self::Table { outcomes, .. } = self { outcomes.len() } else { 0 };
        let random_blocks = (0..RANDOM_SAMPLES).map(move |sample| random_block(sample, states));
        (0..rows).map(|row| self.block_matching(row)).chain(random_blocks)
    }

    /// A block that matches one row of a table, with the lowest accepted state in each cell.
    fn block_matching(&self, row: usize) -> [u8; 9] {
        let mut block = [0; 9];
        if let Self::Table { cells, matching_rows, .. } = self {
            for (&cell, column) in cells.iter().zip(matching_rows) {
                let state = column.iter().position(|rows| rows[row / 64] >> (row % 64) & 1 == 1);
                block[cell] = state.unwrap_or(0) as u8;
            }
        }
        block
    }
}

/// Pseudo-random block number `sample`. Successive samples force 0, 1, 2 and 3 quarters of their cells to
/// state 0, so that sparse blocks are tested too.
fn random_block(sample: u64, states: u16) -> [u8; 9] {
    std::array::from_fn(|cell| {
        // The two multipliers are from the SplitMix64 generator.
        let hash = (9 * sample + cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
        if hash % 4 < sample % 4 { 0 } else { (hash / 4 % u64::from(states)) as u8 }
    })
}

/// The next state under a Super rule, with Golly's state numbers. A History rule uses only states 0 to 6.
///
/// `lives` is the result of the two-state base rule. Bit `n` of `neighbour_states` is set if a neighbour is in
/// state `n`.
pub(crate) fn next_history_state(state: u8, lives: bool, neighbour_states: u32) -> u8 {
    /// The boundary state, which never changes and kills its live neighbours.
    const WALL: u8 = 6;
    const ODD_STATES: u32 = 0xaaaa_aaaa;
    let has = |state: u8| neighbour_states >> state & 1 == 1;
    let live_states = neighbour_states & ODD_STATES;
    match state {
        WALL => WALL,
        7 | 8 | 13.. if has(WALL) => 0,
        // Survival keeps the state.
        _ if state % 2 == 1 && lives && !has(WALL) => state,
        // Death: state 5 becomes the dead mark 4, states from 13 leave no trail, and others become their dead partner.
        5 => 4,
        13.. if state % 2 == 1 => 0,
        _ if state % 2 == 1 => state + 1,
        // Birth: the marked states 4 and 8 become their live partner.
        4 | 8 if lives => state - 1,
        _ if lives => newborn_state(live_states),
        // The dead states from 14 are labels, which react to their neighbours.
        14 => 0,
        16 if live_states != 0 || has(14) => 14,
        18 if has(22) => 22,
        20 if has(18) => 18,
        22 if has(20) => 20,
        24 if live_states != 0 || has(14) || has(18) => 18,
        _ => state,
    }
}

/// The state of a newborn cell under a Super rule. Bit `n` of `live_states` is set if a live neighbour is in
/// state `n`.
fn newborn_state(live_states: u32) -> u8 {
    const ONLY_STATE_3: u32 = 1 << 3;
    const ONLY_STATE_7: u32 = 1 << 7;
    const BELOW_12_EXCEPT_7: u32 = ((1 << 12) - 1) & !ONLY_STATE_7;
    let highest = live_states.checked_ilog2().unwrap_or(0) as u8;
    let others = live_states & !(1 << highest);
    match (highest, others) {
        // A state from 9 is inherited if the parents agree, apart from one marked state that is ignored.
        (9.., 0) | (13.., ONLY_STATE_3) | (9 | 11, ONLY_STATE_7) => highest,
        _ if live_states != 0 && live_states & BELOW_12_EXCEPT_7 == 0 => 13,
        _ => 1,
    }
}
