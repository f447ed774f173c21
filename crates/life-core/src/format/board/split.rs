//! Turns lines of text into a [`Table`], by whichever means the text keeps its cells apart.

use super::table::{Field, Row, Table, parse_number};
use super::{delimited, nested_list, typed};
use crate::format::error::ReadError;
use crate::format::input::lines::Line;

/// The tables in a text. Only nested lists can give more than one. `states` is the rule's number of states.
pub(super) fn tables(mut lines: Vec<Line>, states: u16) -> Result<Vec<Table>, ReadError> {
    let lists = nested_list::tables(&lines, states)?;
    if !lists.is_empty() {
        return Ok(lists);
    }
    for line in &mut lines {
        if line.text.starts_with("```") {
            line.text.clear();
        } else if let Some(inside) = inside_brackets(&line.text) {
            line.text = inside.to_owned();
        }
    }
    if lines.iter().any(|line| line.text.trim_start().starts_with('|')) {
        lines.retain(|line| !is_grid_line(&line.text));
    }
    let first = lines.iter().position(|line| !line.text.trim().is_empty()).unwrap_or(0);
    if let Some(separator) = lines.get(first).and_then(|line| delimited::declared_separator(&line.text)) {
        return Ok(vec![split_at(separator, &lines[first + 1..])]);
    }
    delimited::remove_tab_indent(&mut lines);
    if delimited::guess_separator(&lines) == Some('|') {
        delimited::remove_frame(&mut lines);
    }
    Ok(vec![match delimited::guess_separator(&lines) {
        Some(separator) => split_at(separator, &lines),
        None => typed::table(lines, states),
    }])
}

/// Whether a line such as `+---+---+` lies between the rows of a typed grid.
fn is_grid_line(text: &str) -> bool {
    let text = text.trim();
    text.starts_with('+') && text.matches('+').count() > 2 && text.chars().all(|c| "+-=".contains(c))
}

/// The contents of a line such as `[0, 1, 0],`, which a program prints for each row.
fn inside_brackets(text: &str) -> Option<&str> {
    let inside = text.trim().trim_end_matches(',').strip_prefix(['[', '('])?.strip_suffix([']', ')'])?;
    (!inside.contains(['[', ']', '(', ')'])).then_some(inside)
}

fn split_at(separator: char, lines: &[Line]) -> Table {
    let has_decimal_comma = matches!(separator, '\t' | ';');
    let mut table = Table::default();
    for line in lines {
        let mut fields = Vec::new();
        if let Some(size) = typed::parse_size(&line.text).filter(|_| !line.text.contains(separator)) {
            fields.extend(size.map(Field::Number));
        } else if line.text.contains(separator) || !line.text.trim().is_empty() {
            delimited::for_each_field(&line.text, separator, |text| {
                let has_comma = has_decimal_comma && text.contains(',');
                let decimal = has_comma.then(|| parse_number(&text.trim().replace(',', "."))).flatten();
                fields.push(decimal.map_or_else(|| table.parse(text), Field::Number));
            });
        }
        table.rows.push(Row { line: line.number, fields });
    }
    table
}
