//! Writes boards as CSV: one below another, or each game as a row of boards with arrows between them.

use std::io::{self, Write};

use num_bigint::BigUint;

use crate::format::error::WriteError;
use crate::format::output::losses::padded;
use crate::format::syntax::picture;
use crate::geometry::{Rect, Size};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;
use crate::rule::Tiling;
use crate::text::quote_field;

/// The field between two steps of a game. Without the space, a spreadsheet would take it for a formula.
const ARROW: &str = " --->";

/// The most columns that Excel and LibreOffice open. A longer game continues in another row of boards.
const MAX_SHEET_COLUMNS: u64 = 16_384;

/// Writes boards one below another, with an empty line between two.
#[derive(Debug, Default)]
pub(in crate::format) struct CsvWriter {
    /// Whether every name is saved as a title.
    pub(in crate::format) keeps_names: bool,
    pub(in crate::format) has_dropped_name: bool,
    boards_written: u64,
    has_declared_separator: bool,
    /// The first board of a file, until it is known whether it needs a title.
    first: Option<(Pattern, Rect)>,
}

impl CsvWriter {
    /// Writes the cells alone.
    pub(in crate::format) fn convert(
        &mut self,
        board: &Pattern,
        out: &mut impl Write,
    ) -> Result<(), WriteError> {
        self.write(board, picture::rect_to_write(board)?.unwrap_or_default(), false, out)
    }

    /// Writes a board with the parity of its coordinates. Of several, each gets a title, so that they read back apart.
    pub(in crate::format) fn save(
        &mut self,
        board: &Pattern,
        out: &mut impl Write,
    ) -> Result<(), WriteError> {
        let area = padded(picture::rect_to_write(board)?.unwrap_or_default(), board.rule());
        if self.boards_written == 0 && self.first.is_none() {
            self.first = Some((board.clone(), area));
            return Ok(());
        }
        if let Some((first, area)) = self.first.take() {
            self.write(&first, area, true, out)?;
        }
        self.write(board, area, true, out)
    }

    pub(in crate::format) fn finish(&mut self, out: &mut impl Write) -> Result<(), WriteError> {
        let Some((only, area)) = self.first.take() else { return Ok(()) };
        self.write(&only, area, self.keeps_names && only.name().is_some(), out)
    }

    fn write(
        &mut self,
        board: &Pattern,
        area: Rect,
        has_title: bool,
        out: &mut impl Write,
    ) -> Result<(), WriteError> {
        self.boards_written += 1;
        if self.boards_written > 1 {
            writeln!(out)?;
        }
        // A line with no comma would leave the separator in doubt. But where no cell is written as 0, the empty
        // field after a comma would be read as a dead cell.
        let is_column = has_title && area.size().width() == 1;
        if is_column && self.boards_written == 1 && board.population() == BigUint::from(area.size().height())
        {
            self.has_declared_separator = true;
            writeln!(out, "sep=,")?;
        }
        let padding = if is_column && !self.has_declared_separator { "," } else { "" };
        if has_title {
            let title = board.name().map_or_else(|| format!("Board {}", self.boards_written), name_as_title);
            writeln!(out, "{title}{padding}{}", ",".repeat(area.size().width() as usize - 1))?;
        }
        self.has_dropped_name |= !has_title && board.name().is_some();
        let mut line = Vec::new();
        Ok(picture::for_each_row(board.cells()?, area, |row| {
            line.clear();
            push_states(row, &mut line)?;
            line.extend(padding.bytes().chain([b'\n']));
            out.write_all(&line)
        })?)
    }
}

/// A CSV field for a name. A name that could be taken for a cell, a label or a formula gets a prefix.
fn name_as_title(name: &str) -> String {
    let is_word = name.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
    let is_value = ["true", "false"].iter().any(|value| name.eq_ignore_ascii_case(value));
    let title = if is_word && !is_value { name.to_owned() } else { format!("Name: {name}") };
    if title.contains([',', ';', '|', '"']) { quote_field(&title) } else { title }
}

/// Appends the states with commas between them.
fn push_states(states: &[u8], line: &mut Vec<u8>) -> io::Result<()> {
    for &state in states {
        match state {
            0..10 => line.extend([b'0' + state, b',']),
            _ => write!(line, "{state},")?,
        }
    }
    line.pop();
    Ok(())
}

/// Writes each game as a row of titled boards in CSV. A [`Reader`](crate::format::Reader) reads back the boards.
///
/// A pattern continues the current game if it has the same name and rule and a later generation. On the
/// infinite plane, all the boards of a game show the same rectangle.
///
/// ```
/// use life_core::format::StripWriter;
///
/// let mut blinker: life_core::Pattern = "3o!".parse()?;
/// let mut csv = Vec::new();
/// let mut writer = StripWriter::new(&mut csv);
/// writer.push(blinker.clone())?;
/// blinker.set_generation(2_u8)?;
/// writer.push(blinker)?;
/// writer.finish()?;
/// assert_eq!(csv, b"Step 1,,,,Step 3,,\n1,1,1, --->,1,1,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct StripWriter<W> {
    out: W,
    game: Vec<Pattern>,
    /// The rectangle that contains every board of the game.
    area: Option<Rect>,
    is_first_row: bool,
}

impl<W: Write> StripWriter<W> {
    /// Creates a writer for a new output.
    pub fn new(out: W) -> Self {
        Self { out, game: Vec::new(), area: None, is_first_row: true }
    }

    /// Adds a board. If it starts a new game, the previous game is written. Fails if the boards of one game
    /// have more than 2^30 cells together.
    pub fn push(&mut self, pattern: Pattern) -> Result<(), WriteError> {
        if pattern.rule().tiling() == Tiling::Cubic {
            return Err(WriteError::Layers);
        }
        if self.game.last().is_some_and(|last| !pattern.continues(last)) {
            self.write_game()?;
        }
        self.area = self.area.into_iter().chain(picture::rect_to_write(&pattern)?).reduce(Rect::union);
        self.game.push(pattern);
        let board = self.area.unwrap_or_default().size();
        let row_width = board.width().saturating_mul(self.game.len() as u64);
        if board.area().saturating_mul(self.game.len() as u128) > MAX_BOX_CELLS {
            return Err(WriteError::TooLarge(Size::new(row_width, board.height()).unwrap_or(board)));
        }
        Ok(())
    }

    /// Writes the last game.
    pub fn finish(mut self) -> Result<(), WriteError> {
        self.write_game()
    }

    fn write_game(&mut self) -> Result<(), WriteError> {
        let area = self.area.take().unwrap_or_default();
        let boards_per_row = (MAX_SHEET_COLUMNS / (area.size().width() + 1)).max(1);
        for boards in std::mem::take(&mut self.game).chunks(boards_per_row as usize) {
            if !std::mem::take(&mut self.is_first_row) {
                writeln!(self.out)?;
            }
            let padding = ",".repeat(area.size().width() as usize - 1);
            let titles: Vec<_> = boards.iter().map(|board| title(board) + &padding).collect();
            writeln!(self.out, "{}", titles.join(",,"))?;
            write_side_by_side(boards, area, &mut self.out)?;
        }
        Ok(())
    }
}

/// The title of a board as a CSV field. The name comes last, so that it cannot start a formula.
fn title(board: &Pattern) -> String {
    let step = board.generation() + 1_u8;
    match board.name() {
        Some(name) => quote_field(&format!("Step {step} of {name}")),
        None => format!("Step {step}"),
    }
}

fn write_side_by_side(boards: &[Pattern], area: Rect, out: &mut impl Write) -> Result<(), WriteError> {
    let mut lines = vec![Vec::new(); area.size().height() as usize];
    let arrow_row = (lines.len() - 1) / 2;
    for (index, board) in boards.iter().enumerate() {
        let mut y = 0;
        picture::for_each_row(board.cells()?, area, |states| {
            if index > 0 {
                write!(lines[y], ",{},", if y == arrow_row { ARROW } else { "" })?;
            }
            y += 1;
            push_states(states, &mut lines[y - 1])
        })?;
    }
    for line in lines {
        out.write_all(&line)?;
        writeln!(out)?;
    }
    Ok(())
}
