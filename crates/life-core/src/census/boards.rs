//! The soups of a series on a small bounded grid, as boards for the bit-sliced engine.

use std::ops::Range;

use super::symmetry::Symmetries;
use crate::apgcode::ApgcodeEncoder;
use crate::engine::{Lanes, SlicedGrid};
use crate::soup::{SoupError, SoupGenerator};
use crate::tally::GameLimits;

/// What the games of a series have in common.
pub(super) struct Boards {
    pub(super) grid: SlicedGrid,
    generator: SoupGenerator,
    /// If the series has every soup: the bit of a soup's number that each cell shows, row by row.
    pub(super) cell_bits: Option<Vec<Option<u8>>>,
    pub(super) symmetries: Symmetries,
    pub(super) max_generations: u64,
    /// 2 for a rule that alternates between two transitions, otherwise 1.
    pub(super) rule_period: u64,
    /// Whether odd generations are stored inverted, so that a board which looks still really blinks.
    pub(super) background_flashes: bool,
}

impl Boards {
    /// Returns `None` if these soups need the classifier.
    pub(super) fn new(generator: &SoupGenerator, numbers: &Range<u128>, limits: GameLimits) -> Option<Self> {
        let rule = generator.rule();
        let grid = SlicedGrid::new(rule).filter(|grid| grid.cells.len() as u64 <= limits.growth())?;
        let count = generator.spec().count();
        if count.is_some_and(|count| count > 1 << u64::BITS) {
            return None;
        }
        let mut boards = Self {
            grid,
            generator: generator.clone(),
            cell_bits: None,
            symmetries: Symmetries::default(),
            max_generations: limits.generations(),
            rule_period: rule.schedule().period(),
            background_flashes: ApgcodeEncoder::new(rule).background_flashes(),
        };
        if let Some(count) = count {
            let bits = count.ilog2() as u8;
            let mut cell_bits = vec![None; boards.grid.cells.len()];
            for bit in 0..bits {
                boards.for_each_live_cell(1 << bit, |cell| cell_bits[cell] = Some(bit)).ok()?;
            }
            // The images of a shard's soups are in other shards.
            if *numbers == (0..count) {
                boards.symmetries = Symmetries::new(rule, &cell_bits, bits);
            }
            boards.cell_bits = Some(cell_bits);
        }
        Some(boards)
    }

    fn for_each_live_cell(&self, number: u64, mut visit: impl FnMut(usize)) -> Result<(), SoupError> {
        let (corner, width) = (self.grid.bounds.top_left(), self.grid.bounds.size().width() as i64);
        for word in self.generator.cells(number.into())?.words() {
            let start = (word.y - corner.y) * width + word.x - corner.x;
            let mut bits = word.bits;
            while bits != 0 {
                visit((start + i64::from(bits.trailing_zeros())) as usize);
                bits &= bits - 1;
            }
        }
        Ok(())
    }

    /// Puts soup `number` in an empty lane of `vectors`.
    pub(super) fn load(&self, number: u64, lane: usize, vectors: &mut [Lanes]) -> Result<(), SoupError> {
        let Some(cell_bits) = &self.cell_bits else {
            return self.for_each_live_cell(number, |cell| vectors[self.grid.cells[cell]].put(lane, 1));
        };
        for (&cell, bit) in self.grid.cells.iter().zip(cell_bits) {
            vectors[cell].put(lane, bit.map_or(0, |bit| number >> bit));
        }
        Ok(())
    }
}
