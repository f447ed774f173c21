//! The short cut for a grid that fits in a word: the same answers, with no engine to start.

use rustc_hash::FxHashMap;

use super::apgcode::Apgcode;
use super::ash::object::Catalogue;
use super::bounded::{Simulation, code, play};
use super::verdict::{Ending, Limits};
use crate::cells::Cells;
use crate::engine::BitboardGrid;
use crate::limits::LimitError;
use crate::rule::Rule;

/// When the codes of this many final boards are known, they are forgotten.
const MAX_CODES: usize = 1 << 16;

/// A game on a grid that fits in a word.
#[derive(Clone, Copy)]
struct Small<'a> {
    grid: &'a BitboardGrid,
    board: u64,
}

impl Small<'_> {
    /// Most games are so short that it is quickest to keep every board. `None` if this one is not.
    fn play_short(mut self, limits: Limits) -> Option<(Ending, Self)> {
        const SHORT: usize = 24;
        if limits.generations.min(limits.growth) < u64::BITS.into() {
            return None;
        }
        let mut boards = [0; SHORT];
        for now in 0..SHORT {
            if let Some(first) = boards[..now].iter().rposition(|&board| board == self.board) {
                return Some((Ending::repeat(first as u64, self.population(), (now - first) as u64), self));
            }
            (boards[now], self.board) = (self.board, self.grid.step(self.board));
        }
        None
    }
}

impl Simulation for Small<'_> {
    fn step(&mut self) -> Result<(), LimitError> {
        self.board = self.grid.step(self.board);
        Ok(())
    }

    fn fork(&self) -> Self {
        *self
    }

    fn population(&self) -> u64 {
        self.board.count_ones().into()
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        self.grid.cells(self.board)
    }

    fn equals(&self, other: &Self) -> Result<bool, LimitError> {
        Ok(self.board == other.board)
    }
}

/// Games on one grid that fits in a word. Millions of them end on the same few boards.
pub(super) struct BitboardClassifier {
    grid: BitboardGrid,
    codes: FxHashMap<u64, Option<Apgcode>>,
}

impl BitboardClassifier {
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        Some(Self { grid: BitboardGrid::new(rule)?, codes: FxHashMap::default() })
    }

    pub(super) fn classify(
        &mut self,
        cells: &Cells,
        limits: Limits,
        catalogue: &mut Catalogue,
    ) -> Result<Ending, LimitError> {
        let start = Small { grid: &self.grid, board: self.grid.board(cells) };
        let (mut ending, last) = start.play_short(limits).map_or_else(|| play(start, limits), Ok)?;
        let Some(period) = ending.period else { return Ok(ending) };
        if let Some(known) = self.codes.get(&last.board) {
            return Ok(Ending { apgcode: known.clone(), ..ending });
        }
        if self.codes.len() == MAX_CODES {
            self.codes.clear();
        }
        ending.apgcode = code(last, period, catalogue)?;
        self.codes.insert(last.board, ending.apgcode.clone());
        Ok(ending)
    }
}
