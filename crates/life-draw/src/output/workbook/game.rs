//! One game of a workbook: its boards, how it ends, and whether formulas can play it.

use life_core::compare::{Ignore, RunChecker, Verdict};
use life_core::{BigUint, Classifier, EndingKind, Grid, LimitError, Pattern, Rect, Tiling, UniverseBuilder};

/// A board is compared with earlier ones as a text with a character for each cell, and Excel allows 32,767.
const MAX_FORMULA_BOARD_CELLS: u128 = 32_000;

/// The generations of one run. There is at least one.
#[derive(Debug)]
pub(super) struct Game {
    pub(super) boards: Vec<Pattern>,
    /// The rectangle that every board shows, or `None` if all are empty and unbounded.
    pub(super) area: Option<Rect>,
}

/// An ending that the boards of a game reach.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) end: EndingKind,
    pub(super) steps: u64,
    /// The first generation, counted from the first board, that is empty or repeats an earlier one.
    pub(super) evident_at: u64,
}

impl Game {
    pub(super) fn area(&self) -> Rect {
        self.area.unwrap_or_default()
    }

    /// The cells of a sheet that one board takes, with its caption and its arrow.
    pub(super) fn cells_per_board(&self) -> u128 {
        let size = self.area().size();
        u128::from(size.width() + 1) * u128::from(size.height() + 1)
    }

    /// The generation of board `index`, counted from the first board.
    pub(super) fn generation(&self, index: usize) -> BigUint {
        self.boards[index].generation() - self.boards[0].generation()
    }

    /// Whether the boards are one generation apart.
    pub(super) fn has_every_step(&self) -> bool {
        let last = self.boards.len() - 1;
        self.generation(last) == last.into()
    }

    /// How the first board ends, if that shows by the generation of the last.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        let span = u64::try_from(self.generation(self.boards.len() - 1)).unwrap_or(u64::MAX);
        let limit = span.min(Classifier::MAX_GENERATIONS);
        let ending = Classifier::default().max_generations(limit).classify(&self.boards[0]);
        let steps = ending.steps()?;
        let evident_at = ending.generation + ending.period.unwrap_or(0);
        (evident_at <= span).then_some(Outcome { end: ending.end, steps, evident_at })
    }

    /// Whether formulas would give exactly these boards: they are every step of a Life-like game on a plane or a torus.
    pub(super) fn suits_formulas(&self, builder: &UniverseBuilder) -> bool {
        let rule = self.boards[0].rule();
        let is_life_like = rule.tiling() == Tiling::Square
            && (rule.states(), rule.neighbour_count()) == (2, Some(8))
            && rule.birth_counts().is_some_and(|births| !births.contains(&0));
        let mut checker = RunChecker::new(builder.clone(), Ignore::default());
        let follows =
            |board: &Pattern| matches!(checker.check(board.clone()), Ok(Verdict::Starts | Verdict::Follows));
        is_life_like
            && matches!(rule.grid(), Grid::Plane(_) | Grid::Torus(_))
            && self.area().size().area() <= MAX_FORMULA_BOARD_CELLS
            && self.has_every_step()
            && self.boards.iter().all(follows)
    }

    /// The states of board `index` in reading order, or `None` past the last board.
    pub(super) fn states(&self, index: usize) -> Result<Option<Vec<u8>>, LimitError> {
        let Some(board) = self.boards.get(index) else { return Ok(None) };
        let (corner, size) = (self.area().top_left(), self.area().size());
        let mut states = vec![0; size.area() as usize];
        for (point, state) in board.cells()?.states() {
            states[((point.y - corner.y) * size.width() as i64 + point.x - corner.x) as usize] = state;
        }
        Ok(Some(states))
    }
}
