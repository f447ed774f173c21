//! Splits the lines of a spreadsheet's text into fields, and says what each field holds.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{eof, peek, recognize};
use nom::multi::{many0_count, separated_list0};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

/// In order of preference.
const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Empty,
    Number(u32),
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'a> {
    pub(super) text: &'a str,
    pub(super) value: Value,
}

/// The first separator that stands outside quotes in at least half of the lines that are not empty.
pub(super) fn guess_separator<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<char> {
    let lines = lines.map(|line| line.trim_matches(' ')).filter(|line| !line.trim().is_empty());
    let has = |line: &str, separator| line.split('"').step_by(2).any(|unquoted| unquoted.contains(separator));
    let total = lines.clone().count();
    SEPARATORS
        .into_iter()
        .find(|&separator| 2 * lines.clone().filter(|line| has(line, separator)).count() >= total)
}

pub(super) fn split(line: &str, separator: Option<char>) -> Vec<Field<'_>> {
    let line = line.trim_matches(' ');
    let texts = match separator {
        None if line.bytes().all(|byte| byte.is_ascii_digit()) => {
            (0..line.len()).map(|at| &line[at..=at]).collect()
        }
        // No line holds a line end, so the whole line is then one field.
        _ => texts(line, separator.unwrap_or('\n')).map_or_else(|_| vec![line], |(_, texts)| texts),
    };
    let decimal_comma = matches!(separator, Some('\t' | ';'));
    texts.into_iter().map(str::trim).map(|text| Field { text, value: value(text, decimal_comma) }).collect()
}

fn texts(line: &str, separator: char) -> IResult<&str, Vec<&str>> {
    let spaces = || take_while(|c| c == ' ');
    let padding = take_while(|c| c == ' ' && separator != ' ');
    let inside = recognize(many0_count(alt((is_not("\""), tag("\"\"")))));
    let field_end = (padding, peek(alt((recognize(char(separator)), eof))));
    let quoted = terminated(delimited(char('"'), inside, char('"')), field_end);
    // Spaces after a separator never count, which also makes a run of spaces one separator.
    separated_list0((char(separator), spaces()), alt((quoted, take_till(|c| c == separator)))).parse(line)
}

fn value(text: &str, decimal_comma: bool) -> Value {
    let decimal = || {
        let number: f64 = if decimal_comma { text.replace(',', ".").parse() } else { text.parse() }.ok()?;
        (number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number)).then_some(number as u32)
    };
    match text.as_bytes() {
        [] => Value::Empty,
        [digit @ b'0'..=b'9'] => Value::Number(u32::from(digit - b'0')),
        // A row of digits in one field, such as 0001, is not the number 1.
        [b'0', b'0'..=b'9', ..] => Value::Text,
        _ if text.eq_ignore_ascii_case("false") => Value::Number(0),
        _ if text.eq_ignore_ascii_case("true") => Value::Number(1),
        _ => decimal().map_or(Value::Text, Value::Number),
    }
}
