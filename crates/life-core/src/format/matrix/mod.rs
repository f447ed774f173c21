//! A matrix of states, such as a spreadsheet saves as CSV. It is read as a bounded plane of its own size.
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
use crate::cells::Builder;
use crate::geometry::{Point, Size};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};
use crate::text::{excerpt, strip_prefix_any_case};
use fields::{Field, field_text, guess_separator, parse_row};

/// Numbers from this one up cannot be cell states.
const STATE_LIMIT: u32 = 256;

/// A row that counts up is taken for column numbers only if it is this long, since `0,1` is a row of cells.
const MIN_NUMBERED_COLUMNS: usize = 3;

/// The lines of a matrix, divided into headings and cells. Rows are parsed on each use, to save memory.
struct Table<'a> {
    headings: &'a [Line],
    rows: &'a [Line],
    separator: Option<char>,
    /// 1 if each row starts with a label, and otherwise 0.
    label_columns: usize,
}

/// The size of a table without its headings and labels, and how many fields of each kind it has.
#[derive(Default)]
struct FieldCounts {
    columns: usize,
    numbers: usize,
    zeros: usize,
    texts: usize,
}

/// Reads the rest of the input as one matrix.
pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut lines = Vec::new();
    while let Some(line) = context.lines.next()? {
        lines.push(line.clone());
    }
    let first_index = lines.iter().position(|line| !line.text.trim().is_empty()).unwrap_or(0);
    let first = lines.get(first_index).cloned().unwrap_or_default();
    let rule = context.default_rule();
    let table = match declared_separator(&first.text) {
        Some(separator) => Table::new(&lines[first_index + 1..], Some(separator), rule.states()),
        None => {
            Table::new(&lines, guess_separator(lines.iter().map(|line| line.text.as_str())), rule.states())
        }
    };

    let counts = table.count_fields();
    let size = Size::new(counts.columns as u64, table.rows.len() as u64)
        .filter(|_| counts.numbers >= counts.texts)
        .ok_or_else(|| unknown_format(&first))?;
    if counts.zeros == 0 {
        if let Some(line) = table.empty_row_above() {
            let message =
                "empty rows above the matrix are not part of the board; put a 0 in the first to keep them";
            context.warn(line, message);
        }
    } else if let Some(line) = table.empty_row_or_last_column(counts.columns) {
        let message =
            "the board includes an empty row or last column, though its dead cells are written as 0";
        context.warn(line, message);
    }

    let cells = table.cells(size.centred().top_left(), &rule)?;
    context.finish(RawRecord { cells, ..RawRecord::default() }, rule.with_grid_unchecked(Grid::Plane(size)))
}

impl<'a> Table<'a> {
    fn new(mut lines: &'a [Line], separator: Option<char>, states: u16) -> Self {
        while let [rest @ .., last] = lines
            && is_blank_or_code_fence(&last.text, separator)
        {
            lines = rest;
        }
        let parse = |line: &Line| parse_row(&line.text, separator);
        let heading_count = lines.iter().take_while(|line| is_heading(&parse(line), states)).count();
        let (headings, rows) = lines.split_at(heading_count);
        let last_heading = headings.iter().rev().map(parse).find(|row| !is_empty(row));
        let has_labels = last_heading.is_some_and(|heading| implies_row_labels(&heading));
        Self { headings, rows, separator, label_columns: usize::from(has_labels) }
    }

    fn parse(&self, line: &Line) -> Vec<Field> {
        parse_row(&line.text, self.separator)
    }

    fn count_fields(&self) -> FieldCounts {
        let mut counts = FieldCounts::default();
        for line in self.rows {
            let row = self.parse(line);
            counts.columns = counts.columns.max(row.len().saturating_sub(self.label_columns));
            for &field in row.iter().skip(self.label_columns) {
                counts.numbers += usize::from(matches!(field, Field::Number(_)));
                counts.zeros += usize::from(field == Field::Number(0));
                counts.texts += usize::from(field == Field::Text);
            }
        }
        counts
    }

    /// The number of the line directly above the cells, if that line has only separators. Where dead cells
    /// are left empty, the author may have meant it as a row.
    fn empty_row_above(&self) -> Option<u64> {
        let line = self.headings.last()?;
        let row = self.parse(line);
        (row.len() > 1 && is_empty(&row)).then_some(line.number)
    }

    /// The line number of the first empty row, or of the first row if the last column is empty. Spreadsheets
    /// often leave both by accident.
    fn empty_row_or_last_column(&self, columns: usize) -> Option<u64> {
        let last_column = self.label_columns + columns - 1;
        let mut is_last_column_used = false;
        for line in self.rows {
            let row = self.parse(line);
            if is_empty(&row) {
                return Some(line.number);
            }
            is_last_column_used |= row.get(last_column).is_some_and(|&field| field != Field::Empty);
        }
        if is_last_column_used { None } else { self.rows.first().map(|line| line.number) }
    }

    fn cells(&self, top_left: Point, rule: &Rule) -> Result<Builder, ReadError> {
        let mut cells = Builder::default();
        for (line, y) in self.rows.iter().zip(top_left.y..) {
            let fields = self.parse(line).into_iter().enumerate().skip(self.label_columns);
            for ((index, field), x) in fields.zip(top_left.x..) {
                let describe = || {
                    let text = excerpt(&field_text(&line.text, self.separator, index));
                    format!("`{text}` in row {}, column {}", line.number, index + 1)
                };
                match field {
                    Field::Empty | Field::Number(0) => {}
                    Field::Number(state @ ..STATE_LIMIT) => {
                        let state = check_state(rule, state as u16, describe).at(line.number)?;
                        cells.put_run(Point::new(x, y), 1, state).at(line.number)?;
                    }
                    _ => {
                        let message = format!("{} is not a cell; expected 0 or 1", describe());
                        return Err(ReadErrorKind::Syntax(message).at(line.number));
                    }
                }
            }
        }
        Ok(cells)
    }
}

/// The separator that a first line such as Excel's `sep=;` declares.
fn declared_separator(line: &str) -> Option<char> {
    strip_prefix_any_case(line.trim_matches('"'), "sep=")?.chars().next()
}

/// A line of tabs is not blank if tabs are the separator: it is a row of dead cells.
fn is_blank_or_code_fence(line: &str, separator: Option<char>) -> bool {
    line.starts_with("```") || line.chars().all(|c| c == ' ' || c == '\t' && separator != Some('\t'))
}

fn is_empty(row: &[Field]) -> bool {
    row.iter().all(|&field| field == Field::Empty)
}

/// Whether a row above the matrix is empty, a title, or the column numbers.
fn is_heading(row: &[Field], states: u16) -> bool {
    let filled = || row.iter().copied().filter(|&field| field != Field::Empty);
    if filled().all(|field| matches!(field, Field::Text | Field::Number(STATE_LIMIT..))) {
        return true;
    }
    // If the rule has enough states, numbers that count up are ordinary cells.
    let may_be_cells =
        row.iter().all(|&field| matches!(field, Field::Number(state) if state < states.into()));
    let counts_up_from = |first| filled().zip(first..).all(|(field, number)| field == Field::Number(number));
    filled().count() >= MIN_NUMBERED_COLUMNS && !may_be_cells && (counts_up_from(0) || counts_up_from(1))
}

/// pandas and R save a data frame with an empty field above the column of row labels.
fn implies_row_labels(heading: &[Field]) -> bool {
    matches!(heading, [Field::Empty, names @ ..] if names.len() >= 2 && !names.contains(&Field::Empty))
}

/// The matrix is the last format to be tried, so text that is not a matrix is in no known format.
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
