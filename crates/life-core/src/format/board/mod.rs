//! Boards as people type and save them: CSV, sheets, Markdown, nested lists, and pictures in any two marks.
//!
//! ```text
//! deaths,1,,,,,,,
//! ,,,,,,,,
//! 0,1,0,,0,0,0,,
//! 0,1,0,--->,1,1,1,steps:,3
//! 0,1,0,,0,0,0,,
//! step 1,,,,step 2,,,,
//! ```
//!
//! A board is a rectangle of cell-like values, and all else is annotation. Each step does one part of that:
//!
//! 1. [`split`] turns the text into a [`Table`] of fields. A sheet of a workbook is a table already.
//! 2. [`marks`] turns the fields that are cell-like into the numbers of their states.
//! 3. [`blocks`] finds the rectangles that those fill.
//! 4. [`annotation`] sets aside the numbers that only look like cells: labels, sizes, totals and working.
//! 5. [`layout`] makes boards of the rectangles, and joins those whose dead cells were left empty.
//! 6. [`captions`] gives each board its name and generation, from the text and the arrows around it.
//!
//! Where two readings remain, the error or warning is of a kind that tells a tool which flag settles it. A header
//! can also say that a table is a [`cell_list`], or has a [`flattened`] board on each row.

mod annotation;
mod blocks;
mod captions;
mod cell_list;
mod csv_writer;
mod flattened;
mod layout;
mod marks;
mod nested_list;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod typed;

use blocks::{Block, Board};
pub(super) use csv_writer::CsvWriter;
pub use csv_writer::StripWriter;
use marks::Marks;
pub use table::Table;
use table::{Field, Row};

use super::error::{AtLine, ReadError, ReadErrorKind};
use super::input::context::{RawRecord, ReadContext, check_state};
use crate::geometry::{Point, Rect};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::text::excerpt;

/// Reads the rest of the input as one or more boards.
pub(super) fn read_text(context: &mut ReadContext<'_>) -> Result<Vec<Pattern>, ReadError> {
    let mut lines = Vec::new();
    while context.lines.next()?.is_some() {
        lines.push(context.lines.take());
    }
    let first = lines.iter().find(|line| !line.text.trim().is_empty()).cloned().unwrap_or_default();
    let refuse = |cause: &str| Err(ReadErrorKind::Format(cause.into()).at(first.number));
    let line_with = |key| lines.iter().find(|line| line.text.contains(key));
    if first.text.trim_start().starts_with('<') && first.text.contains(char::is_alphabetic) {
        return refuse("this is a web page (HTML) and not a pattern; download the raw file");
    }
    if line_with("\"games\":").and(line_with("\"ends\":")).is_some() {
        return refuse("these are the totals of many games, and not a pattern");
    }
    if let Some(line) = line_with("\"rule\":").filter(|_| !context.replaces_rule()) {
        let message = "a board has no rule of its own; Life is used unless you choose another rule";
        context.warn(line.number, message);
    }
    let mut patterns = Vec::new();
    for table in split::tables(lines, context.default_rule().states())? {
        let boards = read_table(context, table)?;
        if boards.is_empty() && context.options.chosen_cells().is_some() {
            return refuse("the range holds no board");
        } else if boards.is_empty() {
            // Boards are the last format to be tried.
            return refuse(&format!(
                "not a known pattern format: it starts `{}`; expected RLE, plaintext, Life 1.05 or 1.06, \
                 MCell, an apgcode, or a board of 0 and 1 or of two marks",
                excerpt(&first.text)
            ));
        }
        patterns.extend(boards);
    }
    Ok(patterns)
}

/// Reads the boards of a table, which may have none.
pub(super) fn read_table(context: &mut ReadContext<'_>, mut table: Table) -> Result<Vec<Pattern>, ReadError> {
    let rule = context.default_rule();
    let first_line = table.rows.first().map_or(1, |row| row.line);
    let width = table.rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    if width as u128 * table.rows.len() as u128 > MAX_BOX_CELLS {
        return Err(ReadErrorKind::Format("the table passes the limit of 2^30 fields".into()).at(first_line));
    }
    let range = context.options.chosen_cells().and_then(|cells| cells.area.clone());
    let flattened_size = context.options.flattened_size();
    if let Some([rows, columns]) = &range {
        table.crop(rows.clone(), columns);
    } else if let Some(records) = cell_list::read(&table, &rule, context)? {
        return records.into_iter().map(|record| context.finish(record, rule.clone())).collect();
    } else if let boards @ [_, ..] = &flattened::under_header(&table, flattened_size)?[..] {
        context.pass_over(first_line, || "its header".into())?;
        return boards.iter().map(|board| to_pattern(context, &table, &Marks::default(), board)).collect();
    } else {
        annotation::mark_labels(&mut table, rule.states());
    }
    let marks = marks::choose(&mut table, context.options.chosen_live_mark())?;
    let blocks = if let Some([rows, columns]) = &range {
        let block = Block { rows: 0..rows.len(), columns: 0..columns.len() };
        Vec::from_iter(table.rows.iter().any(Row::has_cells).then_some(block))
    } else {
        annotation::mark_row_names(&mut table);
        layout::remove_double_spacing(&mut table);
        let blocks = annotation::blocks_of_cells(&mut table, rule.state_limit(), &mut context.warnings);
        layout::boards(&table, &marks, &blocks, context.options.is_run, &mut context.warnings)?
    };
    let Some(top) = blocks.first().map(|block| &table.rows[block.rows.start]) else { return Ok(Vec::new()) };
    marks.report_doubt(top.line, &mut context.warnings)?;
    if table.is_sheet && !table.has(Field::DEAD) && range.is_none() && !context.replaces_grid() {
        let message = "no dead cell is written, so the board ends at the outermost live cells; \
                       type 0 in its dead cells, or draw its borders";
        context.warnings.push(top.doubt(message));
    }

    let mut boards = captions::describe(&table, &blocks, &mut context.warnings);
    let titles = boards
        .chunk_by(|a, b| a.name == b.name && a.generation < b.generation)
        .flat_map(|game| &game[0].name);
    let kept =
        titles.count() + blocks.iter().map(|block| block.count(&table, Field::is_filled)).sum::<usize>();
    if kept < table.rows.iter().flat_map(Row::filled).count() {
        context.pass_over(first_line, || "the labels or notes around its boards".into())?;
    }
    if let Some(size) = flattened_size {
        let rows = blocks.iter().flat_map(|block| block.rows.clone().map(move |y| (block, y)));
        boards =
            rows.map(|(block, y)| flattened::row_of(&table, block, y, size)).collect::<Result<_, _>>()?;
    }
    boards.iter().map(|board| to_pattern(context, &table, &marks, board)).collect()
}

/// A table of cells becomes a bounded plane of its own size. A picture has no edges, like a plaintext file.
fn to_pattern(
    context: &mut ReadContext<'_>,
    table: &Table,
    marks: &Marks,
    board: &Board,
) -> Result<Pattern, ReadError> {
    let Board { block, size, name, generation } = board;
    let rule = context.default_rule();
    let is_bounded = marks.has_digits() || !table.is_picture;
    let corner = if is_bounded { size.centred().top_left() } else { Point::default() };
    let frame = Rect::new(corner, *size);
    let mut record = RawRecord { frame, generation: (*generation).into(), ..RawRecord::default() };
    let mut states = Vec::new();
    for (row, y) in table.rows[block.rows.clone()].iter().zip(corner.y..) {
        states.clear();
        for (&field, x) in row.slice(&block.columns).iter().zip(block.columns.start..) {
            states.push(match field {
                Field::Empty => 0,
                Field::Number(n @ ..256) => {
                    check_state(&rule, n as u16, || table.describe(row, x)).at(row.line)?
                }
                _ => return Err(marks.not_a_cell(table, row, x)),
            });
        }
        // Only the row of a flattened board is longer than the board is wide.
        for (states, y) in states.chunks(size.width() as usize).zip(y..) {
            record.cells.put_states(Point::new(corner.x, y), states);
        }
    }
    record.notes.add_name(name.as_deref().unwrap_or_default());
    let grid = if is_bounded { Grid::Plane(*size) } else { Grid::Infinite };
    context.finish(record, rule.with_grid_unchecked(grid))
}
