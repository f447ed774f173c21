//! What the parsers of `@TABLE` and `@TREE` sections share.

use crate::rule::grid::Tiling;
use crate::rule::transition::MultistateTable;

/// A line number, counted from 1, and the text of that line without its comment.
pub(super) type NumberedLine = (usize, String);

/// A line number, counted from 1, and what is wrong with that line.
pub(super) type LineError = (usize, String);

/// A parsed `@TABLE` or `@TREE` section.
pub(super) struct Section {
    pub(super) states: u16,
    pub(super) table: MultistateTable,
    pub(super) tiling: Tiling,
    /// A sentence about the section for `Rule::explain`.
    pub(super) summary: String,
}

/// The value of a line of the form `key:value` or `key=value`. The key may be in any case, and in British spelling.
pub(super) fn setting_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (written, value) = line.split_once([':', '='])?;
    (written.trim_end().to_ascii_lowercase().replace("bour", "bor") == key).then(|| value.trim())
}

/// The line number and value of the setting called `key`. A setting may be repeated only with the same value.
pub(super) fn setting<'a>(lines: &'a [NumberedLine], key: &str) -> Result<(usize, &'a str), LineError> {
    let mut found = lines.iter().filter_map(|(number, line)| Some((*number, setting_value(line, key)?)));
    let Some((number, value)) = found.next() else {
        let first_line = lines.first().map_or(1, |(number, _)| *number);
        return Err((first_line, format!("there is no line for {key}")));
    };
    match found.find(|(_, other)| !other.eq_ignore_ascii_case(value)) {
        Some((other, _)) => {
            Err((other, format!("{key} has another value on line {number}; a rule has only one")))
        }
        None => Ok((number, value)),
    }
}

/// Reads the number of states from the setting called `key`.
pub(super) fn state_count(lines: &[NumberedLine], key: &str) -> Result<u16, LineError> {
    let (line, text) = setting(lines, key)?;
    match text.parse() {
        Ok(states @ 2..=256) => Ok(states),
        _ => Err((line, format!("{key} must be from 2 to 256"))),
    }
}
