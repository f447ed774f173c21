//! A table that lists the live cells under a header such as `x,y` or `row,column`.

use super::table::{Field, Row, Table};
use crate::format::error::{AtLine, ReadError, ReadErrorKind};
use crate::format::input::context::{RawRecord, check_state};
use crate::geometry::Point;
use crate::rule::Rule;

const X_NAMES: [&str; 3] = ["x", "col", "column"];
const Y_NAMES: [&str; 2] = ["y", "row"];
const STATE_NAMES: [&str; 4] = ["state", "alive", "live", "value"];

fn is_among(names: &[&str], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether the words name the two coordinates, and perhaps the state. A data frame's index has an empty name.
pub(super) fn is_header<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut counts = [0; 3];
    for word in words.filter(|word| !word.is_empty()) {
        let lists: [&[&str]; 3] = [&X_NAMES, &Y_NAMES, &STATE_NAMES];
        let Some(index) = lists.iter().position(|names| is_among(names, word)) else { return false };
        counts[index] += 1;
    }
    matches!(counts, [1, 1, 0 | 1])
}

/// Reads the table as a list of cells, or returns `None` if it has no header above rows of numbers.
pub(super) fn read(table: &Table, rule: &Rule) -> Result<Option<RawRecord>, ReadError> {
    let has_numbers = |row: &Row| row.filled().any(|field| integer(table, field).is_some());
    let headings = table.rows.iter().take_while(|row| !has_numbers(row)).count();
    let header = table.rows[..headings].iter().rfind(|row| row.filled().next().is_some());
    let Some(header) = header else { return Ok(None) };
    let column = |names| header.fields.iter().position(|&field| is_among(names, table.text(field)));
    let (Some(x), Some(y)) = (column(&X_NAMES), column(&Y_NAMES)) else { return Ok(None) };
    if headings == table.rows.len() {
        return Ok(None);
    }
    if !is_header(header.filled().map(|field| table.text(field))) {
        // Letters such as W, X and Y may label the columns of a board, whose values are then all states.
        let is_coordinate =
            |field| integer(table, field).is_some_and(|n| !(0..rule.states().into()).contains(&n));
        if table.rows[headings..]
            .iter()
            .any(|row| [x, y].iter().any(|&column| is_coordinate(row.field(column))))
        {
            let cause = "a list of cells can have only the columns x, y and state; remove the others";
            return Err(ReadErrorKind::Syntax(cause.into()).at(header.line));
        }
        return Ok(None);
    }
    let state_column = column(&STATE_NAMES);

    let mut record = RawRecord::default();
    for row in table.rows[headings..].iter().filter(|row| row.filled().next().is_some()) {
        let error = |column, cause| ReadErrorKind::Syntax(format!("{} {cause}", table.describe(row, column)));
        if let Some(extra) = (header.fields.len()..row.fields.len()).find(|&at| row.field(at) != Field::Empty)
        {
            return Err(error(extra, "has no heading").at(row.line));
        }
        let number = |column| {
            integer(table, row.field(column))
                .ok_or_else(|| error(column, "is not a whole number").at(row.line))
        };
        let state = match state_column {
            Some(column) => {
                let state = number(column)?.try_into().unwrap_or(u16::MAX);
                check_state(rule, state, || table.describe(row, column)).at(row.line)?
            }
            None => 1,
        };
        record.cells.put_run(Point::new(number(x)?, number(y)?), 1, state).at(row.line)?;
    }
    Ok(Some(record))
}

fn integer(table: &Table, field: Field) -> Option<i64> {
    match field {
        Field::Number(number) => Some(number.into()),
        _ => {
            let text = table.text(field).replace('−', "-");
            text.strip_suffix(".0").unwrap_or(&text).parse().ok()
        }
    }
}
