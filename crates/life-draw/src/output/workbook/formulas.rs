//! The formulas that play a game.
//!
//! Each cell of a later board counts its neighbours in the board before. The hidden sheet [`WORKING`] has a row for
//! each board, which says whether the game has ended by then:
//!
//! | A: the board as text | B: the end so far | C: the number of steps so far |
//! |---|---|---|
//! | `k010010010` | | |
//! | `k000111000` | | |
//! | `k010010010` | `oscillation` | 3 |
//!
//! The arrow before a board is blank once the game is over, and then so are the board's cells and its caption.

use std::ops::RangeInclusive;

use life_core::{Grid, Rule};
use rust_xlsxwriter::utility::{cell_range, row_col_to_cell, row_col_to_cell_absolute};

pub(super) const GAMES: &str = "Games";
pub(super) const WORKING: &str = "Working";
pub(super) const ARROW: &str = "→";
pub(super) const EXTRA_STEP: &str = "extra step";
pub(super) const UNFINISHED: &str = "unfinished";

/// The cells of a sheet that hold one board.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) top: u32,
    pub(super) left: u16,
    pub(super) width: u16,
    pub(super) height: u32,
}

impl Place {
    /// The row and column of the arrow before the board.
    pub(super) fn arrow(self) -> (u32, u16) {
        (self.top + (self.height - 1) / 2, self.left - 1)
    }

    /// A condition that holds if the game is over before this board.
    fn is_unused(self) -> String {
        let (row, column) = self.arrow();
        format!("{}=\"\"", row_col_to_cell_absolute(row, column))
    }

    fn range(self, columns: &RangeInclusive<u32>, rows: &RangeInclusive<u32>) -> String {
        let [left, right] = [columns.start(), columns.end()].map(|&x| self.left + x as u16);
        cell_range(self.top + rows.start(), left, self.top + rows.end(), right)
    }

    /// The whole board, as another sheet refers to it.
    fn whole(self) -> String {
        format!("{GAMES}!{}", self.range(&(0..=u32::from(self.width) - 1), &(0..=self.height - 1)))
    }
}

/// A Life-like rule, as the formulas need it.
pub(super) struct Counts {
    /// The counts as digits.
    birth: String,
    survival: String,
    wraps: bool,
}

impl Counts {
    pub(super) fn new(rule: &Rule) -> Self {
        let digits = |counts: Option<Vec<u32>>| counts.iter().flatten().map(u32::to_string).collect();
        let wraps = matches!(rule.grid(), Grid::Torus(_));
        Self { birth: digits(rule.birth_counts()), survival: digits(rule.survival_counts()), wraps }
    }

    /// The cell in column `x` and row `y` of `board`.
    pub(super) fn cell(&self, board: Place, previous: Place, x: u16, y: u32) -> String {
        let mut counts = Vec::new();
        for rows in self.spans(y, previous.height) {
            for columns in self.spans(x.into(), previous.width.into()) {
                counts.push(format!("COUNTIF({},1)", previous.range(&columns, &rows)));
            }
        }
        let is_live = format!("{}=1", row_col_to_cell(previous.top + y, previous.left + x));
        let Self { birth, survival, .. } = self;
        let found =
            format!("FIND({}-({is_live}),IF({is_live},\"{survival}\",\"{birth}\"))", counts.join("+"));
        format!("IF({},\"\",IF(ISNUMBER({found}),1,0))", board.is_unused())
    }

    /// The coordinates within one of `middle`, along a side of `length`. On a torus they may include the far end.
    fn spans(&self, middle: u32, length: u32) -> impl Iterator<Item = RangeInclusive<u32>> + use<> {
        let last = length - 1;
        let before = (self.wraps && middle == 0).then_some(last..=last);
        let after = (self.wraps && middle == last).then_some(0..=0);
        [before, Some(middle.saturating_sub(1)..=last.min(middle + 1)), after].into_iter().flatten()
    }
}

/// The formulas of one board that involve its row of the sheet of working.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) board: Place,
    /// The number of boards before it in its game.
    pub(super) index: u32,
    /// Its row of the sheet of working, from 1.
    pub(super) row: u32,
}

impl Step {
    /// An array formula. The letter keeps the text from being taken for a number.
    pub(super) fn text(self) -> String {
        format!("\"k\"&_xlfn.CONCAT(--({}=1))", self.board.whole())
    }

    pub(super) fn end_so_far(self) -> String {
        let (row, first, previous) = (self.row, self.row - self.index, self.row - 1);
        let is_empty = format!("COUNTIF({},1)=0", self.board.whole());
        if self.index == 0 {
            return format!("IF({is_empty},\"death\",\"\")");
        }
        // MATCH and COUNTIF take texts of at most 255 characters.
        let repeat = format!("IF(SUMPRODUCT(--(A{first}:A{previous}=A{row}))>0,\"oscillation\",\"\")");
        let ending = format!("IF({is_empty},\"death\",IF(A{row}=A{previous},\"stable\",{repeat}))");
        format!("IF(B{previous}<>\"\",B{previous},{ending})")
    }

    /// The steps are counted as [`Ending::steps`](life_core::Ending::steps) counts them.
    pub(super) fn steps_so_far(self) -> String {
        let Self { index, row, .. } = self;
        let steps = format!("IF(B{row}=\"\",\"\",IF(B{row}=\"oscillation\",{},{}))", index + 1, index.max(2));
        if index == 0 { steps } else { format!("IF(C{0}<>\"\",C{0},{steps})", row - 1) }
    }

    pub(super) fn arrow(self) -> String {
        let steps = format!("{WORKING}!C{}", self.row - 1);
        format!("IF(OR({steps}=\"\",N({steps})>={}),\"{ARROW}\",\"\")", self.index)
    }

    pub(super) fn caption(self) -> String {
        let Self { board, index, row } = self;
        let label = format!("IF({WORKING}!C{row}={index},\"{EXTRA_STEP}\",\"step {}\")", index + 1);
        format!("IF({},\"\",{label})", board.is_unused())
    }

    /// For the last board of a game: its number of steps, and its end.
    pub(super) fn results(self) -> [String; 2] {
        let end = format!("{WORKING}!B{}", self.row);
        [format!("{WORKING}!C{}", self.row), format!("IF({end}=\"\",\"{UNFINISHED}\",{end})")]
    }
}
