//! Writes boards as CSV: one below another, or each game as a row of boards with arrows between them.

use std::io::{self, Write};

use crate::format::error::WriteError;
use crate::format::picture;
use crate::geometry::{Point, Rect, Size};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;
use crate::rule::Tiling;

/// The field between two steps of a game. Without the space, a spreadsheet would take it for a formula.
const ARROW: &str = " --->";

/// The most columns that Excel and LibreOffice open. A longer game continues in another row of boards.
const MAX_SHEET_COLUMNS: u64 = 16_384;

pub(in crate::format) fn write(
    pattern: &Pattern,
    is_first: bool,
    out: &mut impl Write,
) -> Result<(), WriteError> {
    let area = picture::rect_to_write(pattern)?;
    if !is_first {
        writeln!(out)?;
    }
    let Some(area) = area else { return Ok(writeln!(out, "0")?) };
    let mut line = Vec::new();
    Ok(picture::for_each_row(pattern.cells()?, area, |row| {
        line.clear();
        push_states(row, &mut line)?;
        line.push(b'\n');
        out.write_all(&line)
    })?)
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
        let starts_game = self.game.last().is_some_and(|last| {
            pattern.generation() <= last.generation()
                || pattern.name() != last.name()
                || pattern.rule() != last.rule()
        });
        if starts_game {
            self.write_game()?;
        }
        self.area = self.area.into_iter().chain(picture::rect_to_write(&pattern)?).reduce(union);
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

fn union(a: Rect, b: Rect) -> Rect {
    let top_left = Point::new(a.top_left().x.min(b.top_left().x), a.top_left().y.min(b.top_left().y));
    let right = a.bottom_right().x.max(b.bottom_right().x);
    let bottom = a.bottom_right().y.max(b.bottom_right().y);
    Rect::spanning(top_left, Point::new(right, bottom)).unwrap_or(a)
}

/// The title of a board as a CSV field. The name comes last, so that it cannot start a formula.
fn title(board: &Pattern) -> String {
    let step = board.generation() + 1_u8;
    match board.name() {
        Some(name) => format!("\"Step {step} of {}\"", name.replace('"', "\"\"")),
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
