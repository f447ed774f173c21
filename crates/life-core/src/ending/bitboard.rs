//! A fast path for bounded grids that fit in one `u64`. It gives the same results as [`super::bounded`] without
//! starting an engine for each pattern.

use rustc_hash::FxHashMap;

use super::ash::object::ObjectCache;
use super::bounded::{Simulation, apgcode_of_cycle, find_cycle};
use super::verdict::{Budget, Ending};
use crate::apgcode::Apgcode;
use crate::cells::Cells;
use crate::engine::BitboardGrid;
use crate::limits::LimitError;
use crate::rule::Rule;

/// The cache of apgcodes is cleared when it holds this many boards, to bound its memory.
const MAX_CACHED_APGCODES: usize = 1 << 16;

/// The number of generations that [`BitboardSimulation::find_early_cycle`] stores and compares.
const EARLY_GENERATIONS: usize = 24;

/// A [`Simulation`] whose cells are the bits of `board`.
#[derive(Clone, Copy)]
struct BitboardSimulation<'a> {
    grid: &'a BitboardGrid,
    board: u64,
}

impl BitboardSimulation<'_> {
    /// Looks for a repeat within [`EARLY_GENERATIONS`], and returns the ending and the simulation at the ending's
    /// generation. Most tiny patterns repeat so soon that storing every board is faster than Brent's algorithm.
    fn find_early_cycle(mut self, limits: Budget<'_>) -> Option<(Ending, Self)> {
        // The loop below ignores the limits. It runs fewer than 64 generations on at most 64 cells, so that is
        // safe if both limits are at least 64.
        if limits.generations.min(limits.growth) < u64::from(u64::BITS) {
            return None;
        }
        let mut history = [0; EARLY_GENERATIONS];
        for generation in 0..EARLY_GENERATIONS {
            if let Some(first_seen) = history[..generation].iter().rposition(|&board| board == self.board) {
                let period = (generation - first_seen) as u64;
                return Some((Ending::repeating(first_seen as u64, self.population(), period), self));
            }
            history[generation] = self.board;
            self.board = self.grid.step(self.board);
        }
        None
    }
}

impl Simulation for BitboardSimulation<'_> {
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

/// Classifies patterns under one rule, on one grid that fits in a `u64`.
pub(super) struct BitboardClassifier {
    grid: BitboardGrid,
    /// The apgcode of each final board seen so far. Millions of patterns end on the same few boards.
    apgcodes: FxHashMap<u64, Option<Apgcode>>,
}

impl BitboardClassifier {
    /// Returns `None` if `rule` and its grid cannot run on a bitboard.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        Some(Self { grid: BitboardGrid::new(rule)?, apgcodes: FxHashMap::default() })
    }

    pub(super) fn classify(
        &mut self,
        cells: &Cells,
        limits: Budget<'_>,
        object_cache: &mut ObjectCache,
    ) -> Result<Ending, LimitError> {
        let start = BitboardSimulation { grid: &self.grid, board: self.grid.board(cells) };
        let (mut ending, final_state) = match start.find_early_cycle(limits) {
            Some(found) => found,
            None => find_cycle(start, limits)?,
        };
        let Some(period) = ending.period else { return Ok(ending) };
        if let Some(cached) = self.apgcodes.get(&final_state.board) {
            return Ok(Ending { apgcode: cached.clone(), ..ending });
        }
        if self.apgcodes.len() == MAX_CACHED_APGCODES {
            self.apgcodes.clear();
        }
        ending.apgcode = apgcode_of_cycle(final_state, period, object_cache)?;
        self.apgcodes.insert(final_state.board, ending.apgcode.clone());
        Ok(ending)
    }
}
