//! Turns lines of text into a [`Table`], by whichever means the text keeps its cells apart.

use super::cell_list::named_columns;
use super::marks::may_be_mark;
use super::table::{Field, Row, Table, has_word, parse_number};
use super::{nested_list, typed};
use crate::format::error::ReadError;
use crate::format::input::lines::Line;
use crate::text::{for_each_field, strip_prefix_any_case};

/// The separators that are recognised, in order of preference.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// The tables in a text. Only nested lists can give more than one. `states` is the rule's number of states.
pub(super) fn tables(mut lines: Vec<Line>, states: u16) -> Result<Vec<Table>, ReadError> {
    let lists = nested_list::tables(&lines, states)?;
    if !lists.is_empty() {
        return Ok(lists);
    }
    for line in &mut lines {
        // A program may print each row as `[0, 1, 0],`.
        let inside = line.text.trim().trim_end_matches(',').strip_prefix(['[', '(']);
        let inside = inside.and_then(|text| text.strip_suffix([']', ')']));
        if line.text.starts_with("```") {
            line.text.clear();
        } else if let Some(inside) = inside.filter(|text| !text.contains(['[', ']', '(', ')'])) {
            line.text = inside.to_owned();
        }
    }
    // Excel declares the separator in a first line such as `sep=;`.
    let first = lines.iter().position(|line| !line.text.trim().is_empty()).unwrap_or(0);
    let declared =
        lines.get(first).and_then(|line| strip_prefix_any_case(line.text.trim_matches('"'), "sep="));
    if let Some(separator) = declared.and_then(|text| text.chars().next()) {
        return Ok(vec![split_at(separator, &lines[first + 1..])]);
    }
    join_size_lines(&mut lines);
    remove_tab_indent(&mut lines);
    if lines.iter().any(|line| line.text.trim_start().starts_with('|')) {
        lines.retain(|line| {
            !(line.text.trim().starts_with('+') && line.text.trim().chars().all(|c| "+-=".contains(c)))
        });
    }
    if guess_separator(&lines) == Some('|') {
        remove_frame(&mut lines);
    }
    Ok(vec![match guess_separator(&lines) {
        Some(separator) => split_at(separator, &lines),
        None => typed::table(lines, states),
    }])
}

/// Makes one size line of a height and a width that each have a line.
fn join_size_lines(lines: &mut Vec<Line>) {
    let Some(at) = lines.iter().position(|line| line.text.trim().starts_with(|c: char| c.is_ascii_digit()))
    else {
        return;
    };
    let [first, second, below @ ..] = &lines[at..] else { return };
    let text = format!("{} {}", first.text.trim(), second.text.trim());
    let mut rows = below.iter().map(|line| line.text.trim().len()).filter(|&length| length > 0);
    let is_size = |sides: [u32; 2]| {
        rows.next().is_some_and(|length| length > first.text.trim().len().max(second.text.trim().len()))
            // `10` and `11` may be rows of cells.
            && (text.contains(|c| matches!(c, '2'..='9')) || sides.contains(&(rows.count() as u32 + 1)))
    };
    if typed::parse_size(&text).is_some_and(is_size) {
        lines[at].text = text;
        lines.remove(at + 1);
    }
}

/// The first separator that occurs outside quotes in at least half of the lines that are not blank or prose.
fn guess_separator(lines: &[Line]) -> Option<char> {
    let may_be_cell = |text: &str| text.is_empty() || may_be_mark(text) || parse_number(text).is_some();
    let is_prose = |text: &str| {
        !text.split(SEPARATORS).any(|field| may_be_cell(field.trim_matches([' ', '"']))) && has_word(text)
    };
    let texts = lines.iter().map(|line| &line.text).filter(|text| !text.trim().is_empty());
    let (prose, rows): (Vec<_>, Vec<_>) = texts.partition(|text| is_prose(text));
    // Where every line is words, those may be the marks.
    let rows = if rows.is_empty() { prose } else { rows };
    let has = |text: &str, c| text.split('"').step_by(2).any(|unquoted| unquoted.contains(c));
    let separates = |&c: &char| 2 * rows.iter().filter(|text| has(text, c)).count() >= rows.len().max(1);
    SEPARATORS.into_iter().find(separates).or_else(|| is_cell_list(lines).then_some(' '))
}

/// Whether the text is coordinates with blanks between them, under a header or a count.
fn is_cell_list(lines: &[Line]) -> bool {
    let mut rows = lines.iter().rev().map(|line| line.text.trim()).filter(|text| !text.is_empty());
    let is_number = |word: &str| word.parse::<f64>().is_ok() && (word == "0" || !word.starts_with('0'));
    let is_cell = |text: &&str| text.contains(' ') && text.split_whitespace().all(is_number);
    let widths: Vec<_> =
        rows.clone().take_while(is_cell).map(|text| text.split_whitespace().count()).collect();
    let top = rows.nth(widths.len()).filter(|_| !widths.is_empty()).unwrap_or_default();
    let is_count = top.parse() == Ok(widths.len()) || is_number(top) && top.contains(|c| c > '1');
    named_columns(&Vec::from_iter(top.split(' '))).is_some()
        || is_count && widths.iter().all(|&width| width == 2)
}

/// Removes the tabs that indent every line of a text whose cells are not separated by tabs.
fn remove_tab_indent(lines: &mut [Line]) {
    let depth = |line: &Line| line.text.bytes().take_while(|&byte| byte == b'\t').count();
    let is_indent = lines.iter().all(|line| !line.text.trim().contains('\t'))
        && lines.iter().any(|line| line.text.trim().len() > "FALSE".len() || line.text.contains([',', ';']));
    let indent = lines.iter().filter(|line| is_indent && !line.text.trim().is_empty()).map(depth).min();
    lines.iter_mut().for_each(|line| drop(line.text.drain(..indent.unwrap_or(0).min(depth(line)))));
}

/// Removes the horizontal rules and the outer bars of a Markdown table, or of a picture in a frame.
fn remove_frame(lines: &mut Vec<Line>) {
    let is_drawn = |text: &str| text.chars().all(|character| "|+-=: ".contains(character));
    let inside_bars = |text: &str| Some(text.trim().strip_prefix('|')?.strip_suffix('|')?.to_owned());
    // Where dashes are dead cells, `|-|-|` is a row and not a rule.
    let has_dash_cells = lines.iter().any(|line| line.text.contains("-|") && !is_drawn(&line.text));
    lines.retain(|Line { text, .. }| {
        let is_rule = is_drawn(text) && ["--", "==", ":", "-|"].iter().any(|part| text.contains(part));
        !is_rule || has_dash_cells && text.trim().starts_with('|')
    });
    if lines.iter().all(|line| !line.text.contains('|') || inside_bars(&line.text).is_some()) {
        lines
            .iter_mut()
            .for_each(|line| line.text = inside_bars(&line.text).unwrap_or_else(|| line.text.clone()));
    }
}

fn split_at(separator: char, lines: &[Line]) -> Table {
    let has_decimal_comma = matches!(separator, '\t' | ';');
    let mut table = Table::default();
    for Line { number, text } in lines {
        let mut fields = Vec::new();
        if !text.contains(separator)
            && let Some(size) = typed::parse_size(text)
        {
            fields.extend(size.map(Field::Number));
        } else if text.contains(separator) || !text.trim().is_empty() {
            for_each_field(text, separator, |text| {
                let has_comma = has_decimal_comma && text.contains(',');
                let decimal = has_comma.then(|| parse_number(&text.trim().replace(',', "."))).flatten();
                fields.push(decimal.map_or_else(|| table.parse(text), Field::Number));
            });
        }
        table.rows.push(Row { line: *number, fields });
    }
    table
}
