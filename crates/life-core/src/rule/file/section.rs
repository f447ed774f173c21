//! What the parsers of `@TABLE` and `@TREE` sections share.

use crate::rule::tiling::Tiling;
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

/// Finds the first line of the form `key:value` or `key=value`, and returns its line number and value.
pub(super) fn setting<'a>(lines: &'a [NumberedLine], key: &str) -> Result<(usize, &'a str), LineError> {
    for (number, line) in lines {
        if let Some(rest) = line.strip_prefix(key)
            && let Some(value) = rest.trim_start().strip_prefix([':', '='])
        {
            return Ok((*number, value.trim()));
        }
    }
    let first_line = lines.first().map_or(1, |(number, _)| *number);
    Err((first_line, format!("there is no line for {key}")))
}

/// Reads the number of states from the setting called `key`.
pub(super) fn state_count(lines: &[NumberedLine], key: &str) -> Result<u16, LineError> {
    let (line, text) = setting(lines, key)?;
    match text.parse() {
        Ok(states @ 2..=256) => Ok(states),
        _ => Err((line, format!("{key} must be from 2 to 256"))),
    }
}
