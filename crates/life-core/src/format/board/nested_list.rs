//! Finds the lists of rows in JSON, in source code, and in what numpy prints.
//!
//! ```text
//! grid = [[0, 1, 0],      [[0 1 0]      [".#.",      [{"x": 1, "y": 0},
//!         [0, 0, 1]]       [0 0 1]]      "..#"]       {"x": 2, "y": 1}]
//! ```

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till};
use nom::character::complete::{char, multispace1, one_of};
use nom::combinator::{recognize, verify};
use nom::multi::{many0_count, many1};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::cell_list::named_columns;
use super::table::Table;
use crate::format::error::{ReadError, ReadErrorKind};
use crate::format::input::lines::Line;
use crate::text::symbols;

/// A list of rows, each as the text between its brackets or quotes.
type Rows<'a> = Vec<&'a str>;

/// A table for each list of rows in the text. Whatever surrounds the lists is ignored. `states` is the rule's
/// number of states.
pub(super) fn tables(lines: &[Line], states: u16) -> Result<Vec<Table>, ReadError> {
    if !lines.iter().any(|line| line.text.contains(['[', '(', '{'])) {
        return Ok(Vec::new());
    }
    let text: String = lines.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect();
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let offset_of = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let line_of =
        |part: &str| lines[0].number + line_ends.partition_point(|&end| end < offset_of(part)) as u64;
    let unclosed =
        |rest| ReadErrorKind::expected("another row or the `]` that ends the list", rest).at(line_of(rest));

    let lists = find_lists(&text, bracketed_row).map_err(unclosed)?;
    let has_strings = lists.is_empty();
    let lists = if has_strings { find_lists(&text, string_row).unwrap_or_default() } else { lists };
    let to_table = |rows: Rows<'_>| {
        let mut table = Table::default();
        table.is_picture = has_strings;
        let keys = keys(rows[0]).filter(|_| !has_strings);
        if let Some(keys) = &keys {
            table.push_row(line_of(rows[0]), keys);
        } else if !has_strings && are_coordinates(&rows, &text[..offset_of(rows[0])], states) {
            table.push_row(line_of(rows[0]), ["x", "y"]);
        }
        for row in rows {
            let items = if has_strings { symbols(row).collect() } else { items(row) };
            let value =
                |key: &&str| items.chunks_exact(2).find(|pair| pair[0] == *key).map_or("", |pair| pair[1]);
            table.push_row(
                line_of(row),
                keys.as_ref().map_or(items.clone(), |keys| keys.iter().map(value).collect()),
            );
        }
        table
    };
    Ok(lists.into_iter().map(to_table).collect())
}

/// Whether the rows are pairs of coordinates: they form a Python set of tuples, or some cannot be states. `before` is
/// the text before the first row.
fn are_coordinates(rows: &Rows<'_>, before: &str, states: u16) -> bool {
    let pair = |row: &&str| match items(row)[..] {
        [x, y] => Some([x.parse::<i64>().ok()?, y.parse().ok()?]),
        _ => None,
    };
    let Some(pairs) = rows.iter().map(pair).collect::<Option<Vec<_>>>() else { return false };
    let is_set = before.strip_suffix('(').is_some_and(|before| before.trim_end().ends_with('{'));
    is_set || pairs.as_flattened().iter().any(|number| !(0..states.into()).contains(number))
}

/// Every list whose elements `row` parses. If a list is broken, the error is the text where it breaks off.
fn find_lists<'a>(text: &'a str, row: fn(&str) -> IResult<&str, &str>) -> Result<Vec<Rows<'a>>, &'a str> {
    let mut lists = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(['[', '(', '{', '#']) {
        let bracket = rest.as_bytes()[start];
        rest = &rest[start + 1..];
        if bracket == b'#' {
            // A list in a comment is not a board.
            let is_comment =
                text[..text.len() - rest.len() - 1].chars().next_back().is_none_or(char::is_whitespace);
            rest = if is_comment { rest.trim_start_matches(|c| c != '\n') } else { rest };
            continue;
        }
        let starts_with_list = rest.trim_start().starts_with(['[', '{']);
        rest = filler(rest).map_or(rest, |(after, _)| after);
        let Ok((after, rows)) = many1(terminated(row, filler)).parse(rest) else { continue };
        // `zeros((5, 5))` and `grid["a"]` are not boards.
        let is_board = rows.len() > 1 || bracket == b'[' && starts_with_list;
        match after.strip_prefix([']', ')', '}']) {
            Some(_) if is_board => lists.push(rows),
            None if is_board => return Err(after),
            _ => {}
        }
        rest = after;
    }
    Ok(lists)
}

/// What may stand between rows: commas, white space and comments.
fn filler(text: &str) -> IResult<&str, usize> {
    let comment = recognize((alt((tag("#"), tag("//"))), take_till(|c| c == '\n')));
    many0_count(alt((multispace1, tag(","), comment))).parse(text)
}

fn bracketed_row(text: &str) -> IResult<&str, &str> {
    let inside = verify(is_not("[](){}"), |row: &str| !row.contains(':') || keys(row).is_some());
    delimited(one_of("[({"), inside, one_of("])}")).parse(text)
}

/// The keys of an object that gives the coordinates of a cell.
fn keys(row: &str) -> Option<Vec<&str>> {
    let keys: Vec<_> = items(row).into_iter().step_by(2).collect();
    (row.contains(':') && named_columns(&keys).is_some()).then_some(keys)
}

fn string_row(text: &str) -> IResult<&str, &str> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote || c == '\n'), char(quote));
    alt((quoted('"'), quoted('\''))).parse(text)
}

/// The items of a row without their quotes. They are separated by commas, colons or white space.
fn items(row: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let is_separator = |c: char| c == ',' || c == ':' || c.is_whitespace();
    let mut rest = row.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let (after, item) = string_row(rest).unwrap_or_else(|_| {
            let (item, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
            (after, item)
        });
        items.push(item);
        rest = after.trim_start_matches(is_separator);
    }
    items
}
