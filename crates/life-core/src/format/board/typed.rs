//! Splits boards that are typed without a separator: with blanks between the cells, or one character to a cell.
//!
//! ```text
//! Step 1      Step 2        Step 1
//! 0 1 0       0 0 0         -X-
//! 0 1 0  ->   1 1 1         -X-
//! 0 1 0       0 0 0         -X-
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::runs;
use super::marks::{is_usually_dead, may_be_mark};
use super::table::{Field, Row, Table, is_arrow, parse_number};
use crate::format::input::lines::Line;
use crate::text::{for_each_field, symbols};

/// Boards with blanks between their cells are separate if at least this many blanks part them in every row.
const MIN_BOARD_GAP: usize = 3;

pub(super) fn table(mut lines: Vec<Line>, states: u16) -> Table {
    let arrows: Vec<_> = lines.iter_mut().map(|line| remove_arrows(&mut line.text)).collect();
    let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
    let mut table = Table::default();
    table.is_picture = true;
    let is_spaced = has_blanks_between_cells(&texts, states);
    let rows = if is_spaced { split_words(&texts, &mut table) } else { split_symbols(&texts, &mut table) };
    let first_row = rows.iter().flatten().find(|fields| fields.len() > 2);
    let starts: Vec<_> =
        runs(first_row.map_or(&[][..], Vec::as_slice), |f| f.is_filled()).map(|run| run.start).collect();
    for ((Line { number, text }, fields), arrows) in lines.iter().zip(rows).zip(arrows) {
        let mut fields = fields.unwrap_or_else(|| caption_fields(text, &starts, &mut table));
        // Blanks that are dead cells keep their columns. Elsewhere an arrow takes the gaps between the boards.
        let keeps_columns = !is_spaced && fields.len() == symbols(text).count();
        fields.resize(fields.len().max(arrows.len().min(1)), Field::Empty);
        let gaps =
            fields.iter_mut().enumerate().filter(|(_, field)| !field.is_filled() && !arrows.is_empty());
        gaps.filter(|(x, _)| !keeps_columns || arrows.contains(x)).for_each(|(_, gap)| *gap = Field::Arrow);
        table.rows.push(Row { line: *number, fields });
    }
    table
}

/// Replaces the arrows by blanks, and returns their columns. A `>` may only quote the line.
fn remove_arrows(text: &mut String) -> Vec<usize> {
    let mut arrows = Vec::new();
    if text.contains('>') || !text.is_ascii() {
        let mut x = 0;
        let words = text.split(' ').map(|word| {
            let width = symbols(word).count();
            arrows.extend((is_arrow(word) && word != ">").then_some(x));
            x += width + 1;
            if is_arrow(word) { " ".repeat(width) } else { word.into() }
        });
        *text = words.collect::<Vec<_>>().join(" ");
    }
    arrows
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
    may_be_mark(word) || parse_number(word).is_some_and(|number| number < states.into() || !is_digits(word))
}

/// Whether more lines are words that are each a cell than are runs of marks.
fn has_blanks_between_cells(texts: &[&str], states: u16) -> bool {
    let texts = || texts.iter().map(|text| text.trim_end()).filter(|text| !text.is_empty());
    let is_one_run = |text: &str| symbols(text.trim()).nth(1).is_none() || is_digits(text.trim());
    let is_spaced =
        |text: &&str| !is_one_run(text) && text.split_whitespace().all(|w| is_cell_word(w, states));
    let (spaced, dense): (Vec<_>, Vec<_>) =
        texts().filter(|text| parse_size(text).is_none()).partition(is_spaced);
    let dense = dense.iter().filter(|text| few_symbols(text).is_some() || is_digits(text.trim()));

    // In a picture whose only mark is the live one, the blanks are dead cells. Only evenly spaced ones are a matrix.
    let longest = spaced.iter().max_by_key(|text| text.len()).unwrap_or(&"");
    let gaps: FxHashSet<_> = longest.trim().split('1').filter(|gap| !gap.is_empty()).collect();
    let mut ones = texts().filter(|text| text.trim_matches([' ', '1']).is_empty());
    let is_even = gaps.len() == 1 && ones.all(|text| longest.starts_with(text));
    let mut words = spaced.iter().flat_map(|text| text.split_whitespace());
    let first = words.next().unwrap_or_default();
    let is_number = parse_number(first.trim_matches('"')).is_some() && (first != "1" || is_even);
    (is_number || is_usually_dead(first) || words.any(|word| word != first)) && spaced.len() > dense.count()
}

/// The fields of a line that is not a row: a size, a caption, or a caption for each board that `starts` a column.
fn caption_fields(text: &str, starts: &[usize], table: &mut Table) -> Vec<Field> {
    let parts: Vec<_> = text.split("  ").filter(|part| !part.trim().is_empty()).collect();
    if let Some(size) = parse_size(text) {
        return size.map(Field::Number).into();
    } else if parts.len() < 2 || parts.len() != starts.len() {
        return Vec::from_iter(parts.first().map(|_| table.parse(text)));
    }
    let mut fields = Vec::new();
    for (part, &start) in parts.into_iter().zip(starts) {
        fields.resize(start, Field::Empty);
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

/// The fields of each line that is a row, with an empty one between two boards.
fn split_words(texts: &[&str], table: &mut Table) -> Vec<Option<Vec<Field>>> {
    let is_row = |text: &str| {
        let cells =
            text.split_whitespace().filter(|word| is_cell_word(word, 2) || word.parse::<f64>().is_ok());
        2 * cells.count() > text.split_whitespace().count() && !text.trim_end().ends_with(':')
    };
    let mut gaps_of_rows =
        texts.iter().filter(|text| is_row(text) && parse_size(text).is_none()).map(|text| wide_gaps(text));
    // One wide gap after the first word only sets off the row's label.
    let gaps = gaps_of_rows.next().filter(|gaps| gaps.first().is_some_and(|&first| first > 1));
    let gaps = gaps.filter(|gaps| gaps_of_rows.all(|other| other == *gaps)).unwrap_or_default();
    let mut split = |text| {
        let mut fields = Vec::new();
        for_each_field(text, ' ', |word| fields.push(table.parse(word)));
        let length = fields.len();
        gaps.iter().rev().filter(|&&gap| gap < length).for_each(|&gap| fields.insert(gap, Field::Empty));
        fields
    };
    texts.iter().map(|text| is_row(text).then(|| split(text))).collect()
}

/// The commonest symbol in the lines that have at most two, and the commonest that shares a line with it.
fn picture_marks<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let rows: Vec<_> = texts.iter().filter_map(|text| Some((few_symbols(text)?, text))).collect();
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
    first.into_iter().chain(commonest(first, first).or_else(|| commonest(None, first))).collect()
}

/// The fields of each line that is a row, one for each symbol.
fn split_symbols(texts: &[&str], table: &mut Table) -> Vec<Option<Vec<Field>>> {
    let marks = picture_marks(texts);
    let is_numeric = marks.iter().any(|mark| is_digits(mark)) || marks.is_empty();
    // The dead cells of a row of digits are written out, so its indent means nothing.
    let ignores_indent = marks.contains(&"0") || marks.is_empty();
    let split = |(index, &text): (usize, &&str)| {
        // A row with a mistake in it is still a row, so that the mistake is reported.
        let vote = |symbol| if marks.contains(&symbol) || is_numeric && is_digits(symbol) { 1 } else { -1 };
        let lead: i64 = symbols(text).filter(|symbol| !symbol.trim().is_empty()).map(vote).sum();
        let is_row =
            text.trim().is_empty() || lead > 0 && (marks.contains(&":") || !text.trim_end().ends_with(':'));
        // `11 11` may be a row, if it is as long as the next or the previous line.
        let neighbours = texts.iter().take(index + 2).skip(index.saturating_sub(1));
        let is_aligned = neighbours.filter(|other| other.trim().len() == text.trim().len()).count() > 1;
        let is_marks = symbols(text).all(|symbol| symbol == " " || marks.contains(&symbol));
        let is_size =
            parse_size(text).is_some() && !(is_marks && (is_aligned || marks == ["1"] || text.contains('x')));
        let text = if ignores_indent { text.trim() } else { text };
        (is_row && !is_size).then(|| symbols(text).map(|symbol| table.parse(symbol)).collect())
    };
    texts.iter().enumerate().map(split).collect()
}
