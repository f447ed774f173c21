//! Boards as people type and save them: CSV, sheets, Markdown, nested lists, and pictures in any two marks.
//!
//! ```text
//! Step 1,,,,Step 2,,
//! 0,1,0,,0,0,0
//! 0,1,0,--->,1,1,1
//! 0,1,0,,0,0,0
//! ```
//!
//! All of them are read in the same three steps:
//!
//! 1. [`split`] turns the text into a [`Table`] of fields. A sheet of a workbook is a table already.
//! 2. [`marks`] decides which fields are cells, and which cells are live.
//! 3. [`layout`] finds the rectangles of cells among the titles, labels and margins.
//!
//! A table of cells becomes a bounded plane of its own size. A picture has no edges, like a plaintext file.

mod cell_list;
mod csv_writer;
mod delimited;
mod layout;
mod marks;
mod nested_list;
mod split;
mod symbols;
mod table;
#[cfg(test)]
mod tests;
mod typed;

pub(super) use csv_writer::CsvWriter;
pub use csv_writer::StripWriter;
use layout::{Board, Layout, not_a_cell};
use marks::{Choice, Doubt, Marks};
use table::Field;
pub use table::Table;

use super::error::{AtLine, ReadError, ReadErrorKind, Warning, WarningKind};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::input::lines::{Line, UNDECODED};
use crate::geometry::{Point, Rect, Size};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::text::{excerpt, strip_prefix_any_case};

/// A sheet holds boards only if at least this share of the values in its rows of cells are cells. The other
/// sheets of a workbook often hold tables of results, with some zeros and ones among their numbers.
const MIN_SHEET_CELL_PERCENT: usize = 75;

/// The same share for a text, which is meant to be a pattern.
const MIN_TEXT_CELL_PERCENT: usize = 50;

/// Reads the rest of the input as one or more boards.
pub(super) fn read_text(context: &mut ReadContext<'_>) -> Result<Vec<Pattern>, ReadError> {
    let mut lines = Vec::new();
    while context.lines.next()?.is_some() {
        lines.push(context.lines.take());
    }
    let first = lines.iter().find(|line| !line.text.trim().is_empty()).cloned().unwrap_or_default();
    if first.text.trim_start().starts_with('<') && first.text.contains(char::is_alphabetic) {
        let cause = "this is a web page (HTML) and not a pattern; download the raw file";
        return Err(ReadErrorKind::Format(cause.into()).at(first.number));
    }
    if let Some(line) = lines.iter().find(|line| line.text.contains("\"rule\":") && !context.replaces_rule())
    {
        context
            .warn(line.number, "a board has no rule of its own; Life is used unless you choose another rule");
    }
    let mut patterns = Vec::new();
    for table in split::tables(lines, context.default_rule().states())? {
        let boards = read_table(context, table, false)?;
        if boards.is_empty() {
            return Err(unknown_format(&first));
        }
        patterns.extend(boards);
    }
    Ok(patterns)
}

/// Boards are the last format to be tried, so text that holds none is in no known format.
fn unknown_format(first: &Line) -> ReadError {
    let cause = format!(
        "not a known pattern format: it starts `{}`; expected RLE, plaintext, Life 1.05 or 1.06, MCell, \
         an apgcode, or a board of 0 and 1 or of two marks",
        excerpt(&first.text)
    );
    ReadErrorKind::Format(cause).at(first.number)
}

/// Reads the boards of a table, which may have none.
pub(super) fn read_table(
    context: &mut ReadContext<'_>,
    mut table: Table,
    is_sheet: bool,
) -> Result<Vec<Pattern>, ReadError> {
    let rule = context.default_rule();
    let first_line = table.rows.first().map_or(1, |row| row.line);
    if table.width() as u128 * table.rows.len() as u128 > MAX_BOX_CELLS {
        return Err(ReadErrorKind::Format("the table passes the limit of 2^30 fields".into()).at(first_line));
    }
    if let Some(record) = cell_list::read(&table, &rule)? {
        return Ok(vec![context.finish(record, rule)?]);
    }
    table.find_labels(rule.states());
    let Choice { marks, doubt } = marks::choose(&mut table, context.options.chosen_live_mark());

    // Two different marks that could not be decoded would pass for one.
    if let Marks::Pair { live, dead } = marks
        && let Some(mark) = live.into_iter().chain(dead).find(|&mark| table.text(mark).contains(UNDECODED))
    {
        return Err(ReadErrorKind::Format(format!("{} cannot be a cell", table.quote(mark))).at(first_line));
    }
    let (cells, others) = count_cells(&table, marks, if is_sheet { rule.state_limit() } else { u16::MAX });
    let min_percent = if is_sheet { MIN_SHEET_CELL_PERCENT } else { MIN_TEXT_CELL_PERCENT };
    if cells == 0 || 100 * cells < min_percent * (cells + others) {
        if is_sheet && cells > others {
            context.warn(first_line, "skipped this sheet, because too many of its values are not cells");
        }
        return Ok(Vec::new());
    }
    let Layout { boards, mut warnings, .. } = Layout::of(&table, marks, rule.states())?;
    // A line of dashes or a single letter among prose is not a board.
    let is_stray = |board: &Board<'_>| board.rows.len() == 1 && (table.rows.len() > 1 || doubt.is_some());
    if marks != Marks::Numbers && boards.iter().all(is_stray) {
        return Ok(Vec::new());
    }
    let line = boards.first().map_or(first_line, |board| board.rows[0].line);
    match doubt {
        Some(Doubt::Unknown(cause)) => return Err(ReadErrorKind::UnknownLiveMark(cause).at(line)),
        Some(Doubt::Guessed(message)) => {
            context
                .warnings
                .push(Warning { kind: WarningKind::GuessedLiveMark, ..Warning::at(line, message) });
        }
        None => {}
    }
    context.warnings.append(&mut warnings);
    if is_sheet && let Some(board) = boards.iter().find(|board| board.is_sparse) {
        let message = "no dead cell is written, so the board ends at the outermost live cells; \
                       type 0 in its dead cells, or choose a grid";
        if !context.replaces_grid() {
            context.warn(board.rows[0].line, message);
        }
    }
    let values_on = |board: &Board<'_>| {
        let fields = board.rows.iter().flat_map(|row| row.slice(&board.columns));
        fields.filter(|&&field| field != Field::Empty).count() + usize::from(board.title.is_some())
    };
    if boards.iter().map(values_on).sum::<usize>() < table.rows.iter().map(|row| row.filled().count()).sum() {
        context.pass_over(first_line, || "the labels or notes around its boards".into())?;
    }
    boards.iter().map(|board| to_pattern(context, &table, marks, board)).collect()
}

/// The numbers of cells and of other values in the rows that have a cell. States start at 0 and end before `states`.
fn count_cells(table: &Table, marks: Marks, states: u16) -> (usize, usize) {
    let mut totals = (0, 0);
    for row in &table.rows {
        let values = || row.filled().filter(|field| !matches!(field, Field::Arrow | Field::Label));
        let is_cell = |&field: &Field| marks.state(field).is_some_and(|state| u16::from(state) < states);
        let cells = values().filter(is_cell).count();
        if cells > 0 {
            totals = (totals.0 + cells, totals.1 + values().count() - cells);
        }
    }
    totals
}

fn to_pattern(
    context: &mut ReadContext<'_>,
    table: &Table,
    marks: Marks,
    board: &Board<'_>,
) -> Result<Pattern, ReadError> {
    let rule = context.default_rule();
    let size =
        Size::new(board.columns.len() as u64, board.rows.len() as u64).ok_or(ReadErrorKind::NoSize).at(1)?;
    let is_digits = marks == Marks::Numbers || marks.state(Field::Number(0)).is_some();
    let is_bounded = is_digits || !table.is_picture;
    let top_left = if is_bounded { size.centred().top_left() } else { Point::default() };

    let mut record = RawRecord { frame: Rect::new(top_left, size), ..RawRecord::default() };
    let mut states = Vec::new();
    for (row, y) in board.rows.iter().zip(top_left.y..) {
        states.clear();
        for (&field, column) in row.slice(&board.columns).iter().zip(board.columns.start..) {
            states.push(match marks.state(field) {
                Some(state) => {
                    check_state(&rule, state.into(), || table.describe(row, column)).at(row.line)?
                }
                None if field == Field::Empty => 0,
                None => return Err(not_a_cell(table, marks, row, column)),
            });
        }
        record.cells.put_states(Point::new(top_left.x, y), &states);
    }
    record.notes.add_name(board.title.map_or("", name_in_title));
    let grid = if is_bounded { Grid::Plane(size) } else { Grid::Infinite };
    context.finish(record, rule.with_grid_unchecked(grid))
}

/// A title without the punctuation of a comment, a Markdown heading or a caption.
fn name_in_title(title: &str) -> &str {
    let title = title.strip_prefix("#N ").or(title.strip_prefix("#C ")).unwrap_or(title);
    let title = title.trim_start_matches(['#', '!', ' ']).trim_end_matches(':');
    strip_prefix_any_case(title, "Name:").unwrap_or(title)
}
