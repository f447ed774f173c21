//! A matrix of states, as a spreadsheet saves it. It is a board: a bounded plane of its own size.
//!
//! ```text
//! 0,1,0
//! 0,0,1
//! 1,1,1
//! ```

mod fields;

use std::io::Write;

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::input::lines::Line;
use super::picture;
use crate::geometry::{Point, Size};
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::text::{excerpt, strip_prefix_any_case};
use fields::{Field, Value, guess_separator, split};

pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut lines = Vec::new();
    while let Some(line) = context.lines.next()? {
        lines.push(line.clone());
    }
    let start = lines.iter().position(|line| !line.text.trim().is_empty()).unwrap_or(0);
    let first = lines.get(start).cloned().unwrap_or_default();
    let (mut lines, separator) = match named_separator(&first.text) {
        Some(separator) => (&lines[start + 1..], Some(separator)),
        None => (&lines[..], guess_separator(lines.iter().map(|line| line.text.as_str()))),
    };
    let is_blank = |line: &Line| {
        line.text.starts_with("```")
            || line.text.chars().all(|c| c == ' ' || c == '\t' && separator != Some('\t'))
    };
    while let [rest @ .., last] = lines
        && is_blank(last)
    {
        lines = rest;
    }

    let states = context.default_rule().states();
    let headings = lines.iter().take_while(|line| is_heading(&split(&line.text, separator), states)).count();
    let (above, rows) = lines.split_at(headings);
    let rows = || rows.iter().map(|line| (line.number, split(&line.text, separator)));
    let mut above = above.iter().rev().map(|line| split(&line.text, separator));
    let has_labels = above.clone().find(|row| !is_empty(row)).is_some_and(|row| leaves_room_for_labels(&row));
    let labels = usize::from(has_labels);

    let (mut width, mut height, mut numbers, mut texts, mut zeros) = (0, 0, 0, 0, 0);
    for (_, row) in rows() {
        (width, height) = (width.max(row.len().saturating_sub(labels)), height + 1);
        for field in row.iter().skip(labels) {
            numbers += usize::from(matches!(field.value, Value::Number(_)));
            zeros += usize::from(field.value == Value::Number(0));
            texts += usize::from(field.value == Value::Text);
        }
    }
    let size =
        Size::new(width as u64, height).filter(|_| numbers >= texts).ok_or_else(|| unknown_format(&first))?;
    if zeros == 0 && above.next().is_some_and(|row| row.len() > 1 && is_empty(&row)) {
        let message =
            "empty rows above the matrix are not part of the board; put a 0 in the first to keep them";
        context.warn(lines[headings - 1].number, message);
    }

    if zeros > 0
        && let Some(line) = padding(rows(), width + labels)
    {
        context.warn(
            line,
            "the board includes an empty row or last column, though its dead cells are written as 0",
        );
    }

    let (rule, corner) = (context.default_rule(), size.centred().top_left());
    let mut record = RawRecord::default();
    for ((number, row), y) in rows().zip(corner.y..) {
        for ((index, field), x) in row.iter().enumerate().skip(labels).zip(corner.x..) {
            let place = || format!("`{}` in row {number}, column {}", excerpt(field.text), index + 1);
            match field.value {
                Value::Empty | Value::Number(0) => {}
                Value::Number(state @ ..256) => {
                    let state = check_state(&rule, state as u16, place).at(number)?;
                    record.cells.put_run(Point::new(x, y), 1, state).at(number)?;
                }
                _ => {
                    return Err(ReadErrorKind::Syntax(format!("{} is not a cell; expected 0 or 1", place()))
                        .at(number));
                }
            }
        }
    }
    context.finish(record, rule.with_grid_unchecked(Grid::Plane(size)))
}

/// Excel's `sep=;`
fn named_separator(line: &str) -> Option<char> {
    strip_prefix_any_case(line.trim_matches('"'), "sep=")?.chars().next()
}

fn is_empty(row: &[Field<'_>]) -> bool {
    row.iter().all(|field| field.value == Value::Empty)
}

/// The first line of a row or a last column with nothing in it. Spreadsheets leave these by accident.
fn padding<'a>(rows: impl Iterator<Item = (u64, Vec<Field<'a>>)>, width: usize) -> Option<u64> {
    let (mut first, mut last_column_is_used) = (None, false);
    for (number, row) in rows {
        if is_empty(&row) {
            return Some(number);
        }
        first.get_or_insert(number);
        last_column_is_used |= row.get(width - 1).is_some_and(|field| field.value != Value::Empty);
    }
    first.filter(|_| !last_column_is_used)
}

/// Whether a row above the matrix is empty, a title, or the numbers of the columns.
fn is_heading(row: &[Field<'_>], states: u16) -> bool {
    let filled = row.iter().map(|field| field.value).filter(|&value| value != Value::Empty);
    let counts_from =
        |first| filled.clone().zip(first..).all(|(value, number)| value == Value::Number(number));
    let is_title = filled.clone().all(|value| matches!(value, Value::Text | Value::Number(256..)));
    // Under a rule with as many states, numbers that count up are cells like any others.
    let may_be_cells =
        row.iter().all(|field| matches!(field.value, Value::Number(state) if state < states.into()));
    is_title || filled.clone().count() >= 3 && !may_be_cells && (counts_from(0) || counts_from(1))
}

/// A data frame is saved with an empty corner above its row labels.
fn leaves_room_for_labels(heading: &[Field<'_>]) -> bool {
    matches!(heading, [corner, names @ ..] if corner.value == Value::Empty
        && names.len() >= 2
        && names.iter().all(|name| name.value != Value::Empty))
}

/// A matrix is the last guess, so text that is not one is not a pattern at all.
fn unknown_format(first: &Line) -> ReadError {
    let cause = if first.text.trim_start().starts_with('<') {
        "this is a web page (HTML) and not a pattern; download the raw file".to_owned()
    } else {
        format!(
            "not a known pattern format: it starts `{}`; expected RLE, plaintext, Life 1.05 or 1.06, MCell, \
             an apgcode or a matrix of 0 and 1",
            excerpt(&first.text)
        )
    };
    ReadErrorKind::Format(cause).at(first.number)
}

pub(super) fn write(pattern: &Pattern, is_first: bool, out: &mut impl Write) -> Result<(), WriteError> {
    let area = picture::rect_to_write(pattern)?;
    if !is_first {
        writeln!(out)?;
    }
    let Some(area) = area else { return Ok(writeln!(out, "0")?) };
    let mut line = Vec::new();
    Ok(picture::for_each_row(pattern.cells()?, area, |row| {
        line.clear();
        for &mut state in row {
            match state {
                0..10 => line.extend([b'0' + state, b',']),
                _ => write!(line, "{state},")?,
            }
        }
        line.pop();
        line.push(b'\n');
        out.write_all(&line)
    })?)
}
