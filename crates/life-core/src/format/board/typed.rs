//! Splits boards that are typed without a separator: with blanks between the cells, or one character to a cell.
//!
//! ```text
//! Step 1      Step 2        Step 1
//! 0 1 0       0 0 0         -X-
//! 0 1 0  ->   1 1 1         -X-
//! 0 1 0       0 0 0         -X-
//! ```

use rustc_hash::FxHashMap;

use super::symbols::{is_one_symbol, symbols};
use super::table::{Field, Row, Table, is_arrow, parse_number};
use super::{cell_list, delimited, marks};
use crate::format::input::lines::Line;

/// Boards with blanks between their cells are separate if at least this many blanks part them in every row.
const MIN_BOARD_GAP: usize = 3;

pub(super) fn table(mut lines: Vec<Line>, states: u16) -> Table {
    for line in lines.iter_mut().filter(|line| line.text.contains('>') || !line.text.is_ascii()) {
        let blank_out = |word: &str| " ".repeat(symbols(word).count());
        let words =
            line.text.split(' ').map(|word| if is_arrow(word) { blank_out(word) } else { word.into() });
        line.text = words.collect::<Vec<String>>().join(" ");
    }
    let mut table = Table::default();
    table.is_picture = true;
    if has_blanks_between_cells(&lines, states) {
        split_words(&lines, &mut table);
    } else {
        split_symbols(&lines, &mut table);
    }
    table
}

/// Parses a line such as `4 5` or `4x5`. Two numbers that are both 0 or 1 are cells.
pub(super) fn parse_size(text: &str) -> Option<[u32; 2]> {
    let (first, second) = text.trim().split_once(['x', '×']).or_else(|| text.trim().split_once(' '))?;
    let side = |text: &str| text.trim().parse().ok().filter(|_| !text.trim().starts_with('0'));
    Some([side(first)?, side(second)?]).filter(|&size| size != [1, 1])
}

/// The different symbols of a line, blanks aside, if there are one or two of them.
fn few_symbols(text: &str) -> Option<Vec<&str>> {
    let mut found = Vec::new();
    for symbol in symbols(text).filter(|symbol| !symbol.trim().is_empty()) {
        if !found.contains(&symbol) {
            found.push(symbol);
        }
        if found.len() > 2 {
            return None;
        }
    }
    (!found.is_empty()).then_some(found)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word can be a whole cell, and is not a row of cells such as `110`.
fn is_cell_word(word: &str, states: u16) -> bool {
    let word = word.trim_matches('"');
    is_one_symbol(word)
        || marks::is_known_word(word)
        || parse_number(word).is_some_and(|number| number < states.into() || !is_digits(word))
}

/// Whether more lines are words that are each a cell than are runs of marks.
fn has_blanks_between_cells(lines: &[Line], states: u16) -> bool {
    let mut spaced_rows = 0;
    let mut dense_rows = 0;
    let mut first_word = None;
    // In a picture whose only mark is the live one, the blanks are the dead cells.
    let mut has_dead_mark = false;
    for Line { text, .. } in lines {
        let words = || text.split_whitespace();
        if cell_list::is_header(words()) {
            return true;
        }
        let is_spaced = (words().nth(1).is_some() || !is_one_symbol(text.trim()) && !is_digits(text.trim()))
            && words().all(|word| is_cell_word(word, states));
        if is_spaced && let Some(word) = words().next() {
            let first = *first_word.get_or_insert(word);
            spaced_rows += 1;
            has_dead_mark |= parse_number(word.trim_matches('"')).is_some()
                || marks::is_usually_dead(word)
                || words().any(|word| word != first);
        } else if words().next().is_some() && parse_size(text).is_none() {
            dense_rows += usize::from(few_symbols(text).is_some() || is_digits(text.trim()));
        }
    }
    has_dead_mark && spaced_rows > dense_rows
}

/// The fields of a caption: one, or one for each board where several stand side by side.
fn caption_fields(text: &str, board_columns: &[usize], table: &mut Table) -> Vec<Field> {
    let parts: Vec<_> = text.split("  ").filter(|part| !part.trim().is_empty()).collect();
    if parts.len() < 2 || parts.len() != board_columns.len() {
        return vec![table.parse(text)];
    }
    let mut fields = Vec::new();
    for (part, &column) in parts.into_iter().zip(board_columns) {
        fields.resize(column, Field::Empty);
        fields.push(table.parse(part));
    }
    fields
}

/// The indices of the words that follow a gap much wider than the line's narrowest.
fn wide_gaps(text: &str) -> Vec<usize> {
    let gaps = || text.trim().split(|c| c != ' ').map(str::len).filter(|&gap| gap > 0);
    let narrowest = gaps().min().unwrap_or(0);
    (1..).zip(gaps()).filter(|&(_, gap)| gap >= MIN_BOARD_GAP.max(2 * narrowest)).map(|(at, _)| at).collect()
}

fn split_words(lines: &[Line], table: &mut Table) {
    let is_row = |text: &str| {
        let words = text.split_whitespace().count();
        let cells =
            text.split_whitespace().filter(|word| is_cell_word(word, 2) || word.parse::<f64>().is_ok());
        2 * cells.count() > words && !text.trim_end().ends_with(':')
    };
    let rows = lines.iter().filter(|line| is_row(&line.text) && parse_size(&line.text).is_none());
    let mut gaps_of_rows = rows.map(|line| wide_gaps(&line.text));
    let mut gaps = gaps_of_rows.next().unwrap_or_default();
    // One wide gap after the first word only sets off the row's label.
    if gaps.first() == Some(&1) || !gaps.is_empty() && !gaps_of_rows.all(|other| other == gaps) {
        gaps.clear();
    }
    let board_columns: Vec<_> = [0].into_iter().chain((1..).zip(&gaps).map(|(n, gap)| gap + n)).collect();

    for Line { number, text } in lines {
        let mut fields = Vec::new();
        if is_row(text) || cell_list::is_header(text.split_whitespace()) {
            delimited::for_each_field(text, ' ', |word| {
                if !fields.is_empty() && board_columns.binary_search(&(fields.len() + 1)).is_ok() {
                    fields.push(Field::Empty);
                }
                fields.push(table.parse(word));
            });
        } else if let Some(size) = parse_size(text) {
            fields.extend(size.map(Field::Number));
        } else if !text.trim().is_empty() {
            fields = caption_fields(text, &board_columns, table);
        }
        table.rows.push(Row { line: *number, fields });
    }
}

/// The commonest symbol in the lines that have at most two, and the commonest that shares a line with it.
fn picture_marks(lines: &[Line]) -> Vec<&str> {
    let rows: Vec<_> = lines.iter().filter_map(|line| Some((few_symbols(&line.text)?, &line.text))).collect();
    let commonest = |partner: Option<&str>, excluded: Option<&str>| {
        let mut counts = FxHashMap::<&str, usize>::default();
        for (found, text) in rows.iter().filter(|(found, _)| partner.is_none_or(|mark| found.contains(&mark)))
        {
            for &symbol in found.iter().filter(|&&symbol| Some(symbol) != excluded) {
                *counts.entry(symbol).or_default() += text.matches(symbol).count();
            }
        }
        counts.into_iter().max_by_key(|&(symbol, count)| (count, symbol)).map(|(symbol, _)| symbol)
    };
    let first = commonest(None, None);
    let second = commonest(first, first).or_else(|| commonest(None, first));
    first.into_iter().chain(second).collect()
}

fn split_symbols(lines: &[Line], table: &mut Table) {
    let marks = picture_marks(lines);
    let is_numeric = marks.iter().any(|mark| is_digits(mark)) || marks.is_empty();
    // A row with a mistake in it is still a row, so that the mistake is reported.
    let is_row = |text: &str| {
        let filled = symbols(text).filter(|symbol| !symbol.trim().is_empty());
        let lead: i64 = filled
            .map(|symbol| if marks.contains(&symbol) || is_numeric && is_digits(symbol) { 1 } else { -1 })
            .sum();
        text.trim().is_empty() || lead > 0 && (marks.contains(&":") || !text.trim_end().ends_with(':'))
    };
    let first_row = lines.iter().find(|line| !line.text.trim().is_empty() && is_row(&line.text));
    let board_columns = first_row.map(|line| word_columns(&line.text)).unwrap_or_default();
    // The dead cells of a row of digits are written out, so its indent means nothing.
    let ignores_indent = marks.contains(&"0") || marks.is_empty();

    for (index, Line { number, text }) in lines.iter().enumerate() {
        let starts_list = lines.get(index + 1).is_some_and(|next| parse_size(&next.text).is_some());
        let size = parse_size(text).filter(|_| !starts_list && (text.contains(' ') || !marks.contains(&"x")));
        let fields = match size {
            Some(size) => size.map(Field::Number).into(),
            None if is_row(text) => {
                let text = if ignores_indent { text.trim() } else { text };
                symbols(text).map(|symbol| table.parse(symbol)).collect()
            }
            None => caption_fields(text, &board_columns, table),
        };
        table.rows.push(Row { line: *number, fields });
    }
}

/// The columns at which the words of a line start.
fn word_columns(text: &str) -> Vec<usize> {
    let mut is_after_blank = true;
    let starts = symbols(text)
        .enumerate()
        .filter(|&(_, symbol)| std::mem::replace(&mut is_after_blank, symbol == " ") && symbol != " ");
    starts.map(|(column, _)| column).collect()
}
