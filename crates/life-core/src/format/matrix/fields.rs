//! Splits the lines of a matrix into fields, and classifies each field.

/// The separators that are recognised, in order of preference.
const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];

/// A character that occurs in no line, because input with a NUL byte is rejected.
const UNUSED_CHAR: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Empty,
    /// A whole number that is not negative. `false` and `true` count as 0 and 1.
    Number(u32),
    Text,
}

/// The first separator that occurs outside quotes in at least half of the non-blank lines.
pub(super) fn guess_separator<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<char> {
    let lines = lines.map(|line| line.trim_matches(' ')).filter(|line| !line.trim().is_empty());
    let total = lines.clone().count();
    SEPARATORS.into_iter().find(|&separator| {
        2 * lines.clone().filter(|line| contains_unquoted(line, separator)).count() >= total
    })
}

fn contains_unquoted(line: &str, separator: char) -> bool {
    line.split('"').step_by(2).any(|unquoted| unquoted.contains(separator))
}

pub(super) fn parse_row(line: &str, separator: Option<char>) -> Vec<Field> {
    let has_decimal_comma = matches!(separator, Some('\t' | ';'));
    let mut row = Vec::new();
    for_each_field(line, separator, |text| row.push(parse_field(text.trim(), has_decimal_comma)));
    row
}

/// The text of one field, for an error message.
pub(super) fn field_text(line: &str, separator: Option<char>, index: usize) -> String {
    let mut texts = Vec::new();
    for_each_field(line, separator, |text| texts.push(text.trim().to_owned()));
    texts.into_iter().nth(index).unwrap_or_default()
}

/// Calls `visit` with the text of each field. With no separator, a line of digits has one field per digit,
/// and any other line is a single field.
fn for_each_field(line: &str, separator: Option<char>, mut visit: impl FnMut(&str)) {
    let line = line.trim_matches(' ');
    if separator.is_none() && line.bytes().all(|byte| byte.is_ascii_digit()) {
        return (0..line.len()).for_each(|index| visit(&line[index..=index]));
    }
    let separator = separator.unwrap_or(UNUSED_CHAR);
    // Quotes that do not pair up are ordinary text.
    let quotes = line.matches('"').count();
    if quotes > 0 && quotes.is_multiple_of(2) {
        split_quoted(line, separator).iter().for_each(visit);
    } else if separator == ' ' {
        line.split(' ').filter(|text| !text.is_empty()).for_each(visit);
    } else {
        line.split(separator).for_each(visit);
    }
}

/// Splits a line that has quoted fields.
fn split_quoted(line: &str, separator: char) -> csv::StringRecord {
    // `csv` needs a one-byte delimiter, and an opening quote directly after the delimiter. Dropping the
    // spaces at the start of each field also makes a run of spaces one separator.
    let delimiter = if separator.is_ascii() { separator } else { UNUSED_CHAR };
    let mut strict = String::with_capacity(line.len());
    let mut is_quoted = false;
    let mut is_field_start = true;
    for character in line.chars() {
        if is_field_start && character == ' ' {
            continue;
        }
        is_quoted ^= character == '"';
        is_field_start = !is_quoted && character == separator;
        strict.push(if is_field_start { delimiter } else { character });
    }
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter as u8)
        .from_reader(strict.as_bytes());
    // Reading one record of UTF-8 from memory cannot fail.
    reader.into_records().next().and_then(Result::ok).unwrap_or_default()
}

fn parse_field(text: &str, has_decimal_comma: bool) -> Field {
    match text.as_bytes() {
        [] => Field::Empty,
        [digit @ b'0'..=b'9'] => Field::Number(u32::from(digit - b'0')),
        // 0001 is a whole row in one field, and not the number 1.
        [b'0', b'0'..=b'9', ..] => Field::Text,
        _ if text.eq_ignore_ascii_case("false") => Field::Number(0),
        _ if text.eq_ignore_ascii_case("true") => Field::Number(1),
        _ if has_decimal_comma => parse_decimal(&text.replace(',', ".")),
        _ => parse_decimal(text),
    }
}

/// Parses a whole number that may be written as a float, such as `1.0` or `1.000e+00`.
fn parse_decimal(text: &str) -> Field {
    match text.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number) => {
            Field::Number(number as u32)
        }
        _ => Field::Text,
    }
}

#[cfg(test)]
mod tests {
    use super::Field::{Empty, Number, Text};
    use super::*;

    #[test]
    fn quoted_fields_may_be_padded_and_hold_separators() {
        for (line, separator) in [
            (r#""","a,""b""",1"#, ','),
            (r#" "" , "a,b" , "1" "#, ','),
            (r#"""   "a b"  1"#, ' '),
            (r#"§"a§b"§"1""#, '§'),
            (r#","1,1"#, ','),
        ] {
            assert_eq!(parse_row(line, Some(separator)), [Empty, Text, Number(1)], "{line}");
        }
        assert_eq!(parse_row(r#""1""#, None), [Number(1)]);
    }
}
