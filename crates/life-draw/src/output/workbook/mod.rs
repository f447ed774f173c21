//! Writes games as an Excel workbook: totals at the top, and then each game as a row of boards.
//!
//! ```text
//!   blinker
//!   number of steps   3              0 1 0     0 0 0     0 1 0     0 0 0
//!   end               oscillation    0 1 0  →  1 1 1  →  0 1 0  →  1 1 1
//!   rule              B3/S23:P3,3    0 1 0     0 0 0     0 1 0     0 0 0
//!                                    step 1    step 2    step 3    extra step
//! ```
//!
//! Where they can be, all but the first board are [`formulas`]. Each is saved with its value, so the workbook reads
//! the same in a program that does not calculate.

mod formulas;
mod game;

use std::io::Write;

use formulas::{ARROW, Counts, EXTRA_STEP, GAMES, Place, Step, UNFINISHED, WORKING};
use game::{Game, Outcome};
use life_core::{EndingKind, Pattern, Rect, Tiling, UniverseBuilder};
use rust_xlsxwriter::utility::row_col_to_cell;
use rust_xlsxwriter::{
    Color, ConditionalFormatFormula, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder,
    Formula, Workbook, Worksheet, XlsxError,
};

use crate::DrawError;

/// The most cells of boards, captions and arrows. They are all held in memory, at about 500 bytes each.
const MAX_CELLS: u128 = 1 << 20;
/// The most blank boards after a complete game, for a new game that is longer.
const MAX_SPARE_BOARDS: u128 = 50;
/// The most cells of such boards in the whole workbook.
const MAX_SPARE_CELLS: u128 = 1 << 17;
/// The columns of a sheet. A longer game continues in another row of boards.
const SHEET_COLUMNS: u16 = 16_384;
/// The column of the first board. Two empty ones part it from the labels and their values.
const FIRST_COLUMN: u16 = 4;
/// The rows before the first game.
const TOTALS_ROWS: u32 = 11;
/// The side of a cell of a board, and the widths of the labels and their values.
const CELL_PIXELS: u32 = 20;
const LABEL_PIXELS: u32 = 130;
const VALUE_PIXELS: u32 = 110;
const STEPS_LABEL: &str = "number of steps";

/// Collects games, and writes them as an `.xlsx` workbook.
///
/// ```
/// let mut workbook = life_draw::GameWorkbook::default();
/// workbook.push("0,1,0\n0,1,0\n0,1,0\n".parse()?)?;
/// let mut bytes = Vec::new();
/// workbook.write(&mut bytes)?;
/// assert!(bytes.starts_with(b"PK"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct GameWorkbook {
    games: Vec<Game>,
    /// The cells that all the games but the last take.
    earlier_cells: u128,
}

impl GameWorkbook {
    /// Adds a board, to the last game if it [continues](Pattern::continues) that. Fails if the board is 3D, or the
    /// workbook would have more than 2^20 cells.
    pub fn push(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        if pattern.rule().tiling() == Tiling::Cubic {
            return Err(DrawError::Workbook("a workbook has no third dimension".into()));
        }
        pattern.cells()?;
        let cells_of = |game: &Game| game.cells_per_board().saturating_mul(game.boards.len() as u128);
        let area = pattern.display_rect();
        match self.games.last_mut() {
            Some(game) if game.boards.last().is_some_and(|last| pattern.continues(last)) => {
                game.area = game.area.into_iter().chain(area).reduce(Rect::union);
                game.boards.push(pattern);
            }
            last => {
                self.earlier_cells = self.earlier_cells.saturating_add(last.map_or(0, |game| cells_of(game)));
                self.games.push(Game { boards: vec![pattern], area });
            }
        }
        let fits = |game: &Game| {
            self.earlier_cells.saturating_add(cells_of(game)) <= MAX_CELLS
                && game.area().size().width() < u64::from(SHEET_COLUMNS - FIRST_COLUMN)
        };
        if self.games.last().is_some_and(fits) {
            return Ok(());
        }
        let limit = "a workbook holds at most 2^20 cells, and boards at most 16,379 wide; give it fewer or smaller games";
        Err(DrawError::Workbook(limit.into()))
    }

    /// Writes the workbook. The same games always give the same bytes.
    pub fn write(&self, mut out: impl Write) -> Result<(), DrawError> {
        let cells_per_spare_board =
            self.games.iter().map(Game::cells_per_board).fold(0, u128::saturating_add);
        let spare_boards = MAX_SPARE_BOARDS.min(MAX_SPARE_CELLS / cells_per_spare_board.max(1)) as usize;
        let mut sheets = Sheets::new()?;
        let mut outcomes = Vec::new();
        for (index, game) in self.games.iter().enumerate() {
            outcomes.push(sheets.add_game(game, index + 1, spare_boards)?);
        }
        sheets.add_totals(&outcomes)?;
        Ok(out.write_all(&sheets.finish()?)?)
    }
}

impl From<XlsxError> for DrawError {
    fn from(error: XlsxError) -> Self {
        Self::Workbook(format!("cannot make the workbook: {error}"))
    }
}

/// The two sheets, as they are filled from the top.
struct Sheets {
    games: Worksheet,
    working: Worksheet,
    /// The rows of each sheet, and the columns of the first, that are in use.
    rows: u32,
    working_rows: u32,
    columns: u16,
    builder: UniverseBuilder,
    bold: Format,
    centred: Format,
    flush_left: Format,
}

/// A formula with its value. `None` is the empty text.
fn saved(formula: String, value: Option<impl ToString>) -> Formula {
    Formula::new(formula).set_result(value.map(|value| value.to_string()).unwrap_or_default())
}

impl Sheets {
    fn new() -> Result<Self, XlsxError> {
        let [mut games, mut working] = [Worksheet::new(), Worksheet::new()];
        games.set_name(GAMES)?.set_formula_result_default("").set_screen_gridlines(false).set_landscape();
        working.set_name(WORKING)?.set_formula_result_default("").set_hidden(true);
        Ok(Self {
            games,
            working,
            rows: TOTALS_ROWS,
            working_rows: 0,
            columns: FIRST_COLUMN,
            builder: UniverseBuilder::default(),
            bold: Format::new().set_bold(),
            centred: Format::new().set_align(FormatAlign::Center),
            flush_left: Format::new().set_align(FormatAlign::Left),
        })
    }

    fn add_game(
        &mut self,
        game: &Game,
        number: usize,
        spare_boards: usize,
    ) -> Result<Option<Outcome>, DrawError> {
        let (first, size, outcome) = (&game.boards[0], game.area().size(), game.outcome());
        let counts = game.suits_formulas(&self.builder).then(|| Counts::new(first.rule()));
        let extra_step = outcome.map(|outcome| outcome.steps as usize);
        let is_complete = game.has_every_step() && extra_step == Some(game.boards.len() - 1);
        // Only a game that was played to its end stops wherever a new one ends. Any other keeps its length.
        let stops = is_complete && counts.is_some();
        let boards = game.boards.len() + if stops { spare_boards } else { 0 };

        let (top, width, height) = (self.rows + 1, size.width() as u16, size.height() as u32);
        let per_row = usize::from((SHEET_COLUMNS - FIRST_COLUMN) / (width + 1));
        let place = |index: usize| Place {
            top: top + (index / per_row) as u32 * (height + 2),
            left: FIRST_COLUMN + (index % per_row) as u16 * (width + 1),
            width,
            height,
        };
        let first_row = self.working_rows + 1;
        let step =
            |index: usize| Step { board: place(index), index: index as u32, row: first_row + index as u32 };
        for index in 0..boards {
            let (board, states) = (place(index), game.states(index)?);
            let previous = counts.as_ref().zip(index.checked_sub(1).map(place));
            self.add_board(board, states.as_deref(), previous)?;
            let caption = states.is_some().then(|| match index {
                _ if is_complete && extra_step == Some(index) => EXTRA_STEP.to_owned(),
                _ => format!("step {}", game.generation(index) + 1_u8),
            });
            let (row, column) = board.arrow();
            if stops && index > 0 {
                let arrow = saved(step(index).arrow(), states.is_some().then_some(ARROW));
                self.games.write_with_format(row, column, arrow, &self.centred)?;
                self.games.write(board.top + height, board.left, saved(step(index).caption(), caption))?;
            } else {
                if index > 0 {
                    self.games.write_with_format(row, column, ARROW, &self.centred)?;
                }
                self.games.write(board.top + height, board.left, caption)?;
            }
            if counts.is_some() {
                self.add_working(step(index), &states.unwrap_or(vec![0; size.area() as usize]), outcome)?;
            }
            self.columns = self.columns.max(board.left + width);
        }

        let title = first.name().map_or(format!("Game {number}"), str::to_owned);
        self.games.write_string_with_format(top - 1, 0, title, &self.bold)?;
        self.games.write_column(top, 0, [STEPS_LABEL, "end", "rule"])?;
        let (steps, end) =
            (outcome.map(|outcome| outcome.steps), outcome.map_or(UNFINISHED, |own| own.end.as_str()));
        if counts.is_some() {
            let [steps_formula, end_formula] = step(boards - 1).results();
            self.games.write_with_format(top, 1, saved(steps_formula, steps), &self.flush_left)?;
            self.games.write(top + 1, 1, saved(end_formula, Some(end)))?;
        } else {
            self.games.write_with_format(top, 1, steps, &self.flush_left)?.write(top + 1, 1, end)?;
        }
        self.games.write_string(top + 2, 1, first.rule().to_string())?;
        // A game has at least the three rows of its labels, and an empty row after it.
        self.rows = (place(boards - 1).top + height + 1).max(top + 3) + 1;
        Ok(outcome)
    }

    /// Writes the cells of a board: as formulas on the `previous` board if there is one. A spare board has no states.
    fn add_board(
        &mut self,
        board: Place,
        states: Option<&[u8]>,
        previous: Option<(&Counts, Place)>,
    ) -> Result<(), XlsxError> {
        let positions = (0..board.height).flat_map(|y| (0..board.width).map(move |x| (x, y)));
        for (index, (x, y)) in positions.enumerate() {
            let (row, column, state) = (board.top + y, board.left + x, states.map(|states| states[index]));
            match previous {
                Some((counts, previous)) => {
                    let formula = saved(counts.cell(board, previous, x, y), state);
                    self.games.write_with_format(row, column, formula, &self.centred)?
                }
                None => self.games.write_with_format(row, column, state, &self.centred)?,
            };
        }
        Ok(())
    }

    fn add_working(&mut self, step: Step, states: &[u8], outcome: Option<Outcome>) -> Result<(), XlsxError> {
        let row = self.working_rows;
        self.working_rows += 1;
        let text =
            String::from_iter(['k'].into_iter().chain(states.iter().map(|state| char::from(b'0' + state))));
        let so_far = outcome.filter(|outcome| outcome.evident_at <= u64::from(step.index));
        self.working.write_array_formula(row, 0, row, 0, saved(step.text(), Some(text)))?;
        self.working.write(row, 1, saved(step.end_so_far(), so_far.map(|outcome| outcome.end)))?;
        self.working.write(row, 2, saved(step.steps_so_far(), so_far.map(|outcome| outcome.steps)))?;
        Ok(())
    }

    fn add_totals(&mut self, outcomes: &[Option<Outcome>]) -> Result<(), XlsxError> {
        let [labels, values] =
            ['A', 'B'].map(|column| format!("{column}{TOTALS_ROWS}:{column}{}", self.rows));
        let count = |end| outcomes.iter().filter(|outcome| outcome.map(|own| own.end) == end).count();
        let total = |end: Option<EndingKind>| {
            let name = end.map_or(UNFINISHED, EndingKind::as_str);
            (name, saved(format!("COUNTIF({values},\"{name}\")"), Some(count(end))))
        };
        let mut totals =
            vec![("games", saved(format!("COUNTIF({labels},\"{STEPS_LABEL}\")"), Some(outcomes.len())))];
        // A changed board can give any of the first three, so they are counted even where there is none now.
        totals.extend([EndingKind::Death, EndingKind::Stable, EndingKind::Oscillation].map(Some).map(total));
        let unbounded_ends = [EndingKind::Spaceship, EndingKind::Mixed].map(Some);
        totals.extend(unbounded_ends.into_iter().filter(|&end| count(end) > 0).chain([None]).map(total));
        let finished = outcomes.len() - count(None);
        let steps: f64 = outcomes.iter().flatten().map(|outcome| outcome.steps as f64).sum();
        let average = format!("IFERROR(AVERAGEIF({labels},\"{STEPS_LABEL}\",{values}),\"\")");
        totals.push(("average steps", saved(average, (finished > 0).then(|| steps / finished as f64))));

        self.games.write_string_with_format(0, 0, "Totals", &self.bold)?;
        for (row, (label, formula)) in (1..).zip(totals) {
            self.games.write(row, 0, label)?.write_with_format(row, 1, formula, &self.flush_left)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<u8>, XlsxError> {
        let corner = row_col_to_cell(TOTALS_ROWS, FIRST_COLUMN);
        // The colours of live cells, of cells in higher states, and of dead cells.
        for (test, fill, ink) in
            [("=1", 0x20_2020, 0xff_ffff), (">1", 0x9d_b8d9, 0x20_2020), ("=0", 0xf7_f7f7, 0xa0_a0a0)]
        {
            let format = Format::new().set_background_color(Color::RGB(fill)).set_font_color(Color::RGB(ink));
            let rule = ConditionalFormatFormula::new()
                .set_rule(Formula::new(format!("AND(ISNUMBER({corner}),{corner}{test})")))
                .set_format(format.set_border(FormatBorder::Thin).set_border_color(Color::RGB(0xc8_c8c8)));
            self.games.add_conditional_format(TOTALS_ROWS, FIRST_COLUMN, self.rows, self.columns, &rule)?;
        }
        self.games.set_column_width_pixels(0, LABEL_PIXELS)?.set_column_width_pixels(1, VALUE_PIXELS)?;
        self.games.set_column_range_width_pixels(2, self.columns, CELL_PIXELS)?.set_freeze_panes(0, 2)?;

        let mut workbook = Workbook::new();
        // The default is the present time, which would make every file different.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        workbook.push_worksheet(self.games);
        if self.working_rows > 0 {
            workbook.push_worksheet(self.working);
        }
        workbook.save_to_buffer()
    }
}
