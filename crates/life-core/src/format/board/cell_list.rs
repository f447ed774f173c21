//! A table that lists the live cells: under a header such as `x,y` or `row,column`, or as bare pairs.

use rustc_hash::FxHashSet;

use super::marks::is_among;
use super::table::{Field, Row, Table};
use crate::format::error::{AtLine, ReadError, ReadErrorKind};
use crate::format::input::context::{RawRecord, ReadContext, check_state};
use crate::geometry::Point;
use crate::rule::Rule;

/// The names of the columns for x, for y and for the state.
const NAMES: [&[&str]; 3] = [&["x", "col", "column"], &["y", "row"], &["state", "alive", "live", "value"]];

/// Where the words name x, y and the state, if they name both coordinates.
pub(super) fn named_columns(words: &[&str]) -> Option<(usize, usize, Option<usize>)> {
    let [x, y, state] = NAMES.map(|names| words.iter().position(|word| is_among(names, word)));
    Some((x?, y?, state))
}

/// Reads the table as a list of cells, or as one for each generation of a run. Returns `None` if it is no list.
pub(super) fn read(
    table: &Table,
    rule: &Rule,
    context: &mut ReadContext<'_>,
) -> Result<Option<Vec<RawRecord>>, ReadError> {
    let rows: Vec<_> = table.rows.iter().filter(|row| !row.is_blank()).collect();
    let has_numbers = |row: &&Row| row.filled().any(|field| integer(table, field).is_some());
    let Some((headings, rows)) = rows.iter().position(has_numbers).map(|top| rows.split_at(top)) else {
        return Ok(None);
    };
    let is_coordinate = |field: Field| integer(table, field).is_some() && !field.is_state(rule.states());
    let words: Vec<_> =
        headings.last().iter().flat_map(|row| &row.fields).map(|&field| table.text(field)).collect();
    // A data frame's index has an empty name.
    let word_count = words.iter().filter(|word| !word.is_empty()).count();
    let (rows, (x, y, state_column)) = match named_columns(&words) {
        Some(columns @ (.., state)) if word_count == 2 + state.iter().len() => (rows, columns),
        // Letters such as W, X and Y may label the columns of a board, whose values are then all states.
        Some((x, y, _))
            if rows.iter().any(|row| is_coordinate(row.field(x)) || is_coordinate(row.field(y))) =>
        {
            let cause = "a list of cells can have only the columns x, y and state; remove the others";
            return Err(ReadErrorKind::Syntax(cause.into()).at(headings[headings.len() - 1].line));
        }
        _ if table.is_sheet || table.is_picture => return Ok(None),
        _ if let Some(pairs) = bare_pairs(table, rows, word_count > 1, rule.states())? => {
            (pairs, (0, 1, None))
        }
        _ => return Ok(None),
    };
    let lists = Vec::from_iter(rows.chunk_by(|row, next| next.line <= row.line + 1));
    // Lists of one cell each are one list with double spacing.
    let has_gaps = lists.len() > 1 && lists.len() < rows.len();
    if has_gaps && !context.options.is_run {
        context.warn(lists[1][0].line, "the cells below an empty line are read as part of the same pattern");
    }
    let (mut records, mut record, mut next_line) = (Vec::new(), RawRecord::default(), u64::MAX);
    for row in rows {
        if std::mem::replace(&mut next_line, row.line + 1) < row.line && has_gaps && context.options.is_run {
            records.push(std::mem::take(&mut record));
        }
        let error =
            |x, cause| ReadErrorKind::Syntax(format!("{} {cause}", table.describe(row, x))).at(row.line);
        if let Some(extra) = (words.len().max(2)..row.fields.len()).find(|&x| row.field(x).is_filled()) {
            return Err(error(extra, "has no heading"));
        }
        let number = |x| integer(table, row.field(x)).ok_or_else(|| error(x, "is not a whole number"));
        let state = state_column.map_or(Ok(1), |x| {
            let state = number(x)?.try_into().unwrap_or(u16::MAX);
            check_state(rule, state, || table.describe(row, x)).at(row.line)
        })?;
        record.cells.put_run(Point::new(number(x)?, number(y)?), 1, state).at(row.line)?;
    }
    records.push(record);
    Ok(Some(records))
}

/// The pairs of a list with no header, which may start with their number. `None` if they could be a narrow board.
fn bare_pairs<'a>(
    table: &Table,
    rows: &'a [&Row],
    has_header: bool,
    states: u16,
) -> Result<Option<&'a [&'a Row]>, ReadError> {
    let count = integer(table, rows[0].field(0)).filter(|_| rows[0].filled().count() == 1);
    let pairs = &rows[count.iter().len()..];
    let is_pair =
        |row: &&Row| row.filled().count() == 2 && (0..2).all(|x| integer(table, row.field(x)).is_some());
    let coordinates =
        |rows: &[&Row]| rows.iter().flat_map(|row| row.filled()).filter(|f| !f.is_state(states)).count();
    let is_size = rows[0].fields.contains(&Field::Number(2))
        && rows[0].fields.contains(&Field::Number(rows.len() as u32 - 1));
    if !pairs.iter().all(is_pair)
        || count.is_none() && (has_header || is_size && coordinates(&rows[1..]) == 0)
    {
        return Ok(None);
    }
    // One number that is not a state is a mistake in a board, unless there are three rows or more and all differ.
    let are_distinct =
        pairs.iter().map(|row| row.slice(&(0..2))).collect::<FxHashSet<_>>().len() == pairs.len().max(3);
    let is_counted = count.is_none_or(|count| count == pairs.len() as i64);
    let is_list =
        coordinates(pairs) > 1 || are_distinct && (coordinates(pairs) == 1 || count.is_some() && is_counted);
    if is_list && !is_counted {
        let cause = format!("this line should give the number of cells, but {} are listed", pairs.len());
        return Err(ReadErrorKind::Syntax(cause).at(rows[0].line));
    }
    Ok(is_list.then_some(pairs))
}

fn integer(table: &Table, field: Field) -> Option<i64> {
    if let Field::Number(number) = field {
        return Some(number.into());
    }
    // 01 is a row of cells.
    let text = Some(table.text(field)).filter(|text| !text.starts_with('0'))?.replace('−', "-");
    text.strip_suffix(".0").unwrap_or(&text).parse().ok()
}
