//! Rows as TSV, CSV or JSON. Text stays text: no spreadsheet takes a pattern's name for a formula.

use std::borrow::Cow;
use std::io::{self, Write};

use life_core::Apgcode;
use life_core::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::output::Output;

/// The columns that `life-classify` writes and `life-stats` reads.
///
/// `shard` is last and always there, so that a row that was cut off lacks a field.
pub const ENDING_KEYS: [&str; 13] = [
    "name",
    "rule",
    "end",
    "steps",
    "generation",
    "period",
    "dx",
    "dy",
    "dz",
    "population",
    "apgcode",
    "objects",
    "shard",
];

/// The `--format` of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    /// Tabs between fields, under a header; aligned on a terminal
    #[default]
    Tsv,
    /// Commas between fields, under a header
    Csv,
    /// One object a line
    Json,
}

impl TableFormat {
    /// The endings of a file in this format.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Tsv => &["tsv"],
            Self::Csv => &["csv"],
            Self::Json => &["json"],
        }
    }
}

/// One field of a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// The column does not apply: empty, or `null` in JSON.
    Null,
    /// A whole number.
    Number(i128),
    /// Text, which may come from a user's file.
    Text(Cow<'a, str>),
    /// Objects and their numbers: `xs4_33:8 xq4_153:6`, or an object in JSON.
    Census(&'a [(Apgcode, u64)]),
}

impl From<u64> for Value<'_> {
    fn from(value: u64) -> Self {
        Self::Number(value.into())
    }
}

impl From<i64> for Value<'_> {
    fn from(value: i64) -> Self {
        Self::Number(value.into())
    }
}

impl From<String> for Value<'_> {
    fn from(value: String) -> Self {
        Self::Text(value.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(value.into())
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A spreadsheet runs a field that starts with one of these, or takes it as quoted, unless a guard is first.
const RISKY: [char; 5] = ['=', '+', '-', '@', '"'];
const GUARD: char = '\'';

/// The text of a field of TSV or CSV, without the apostrophe that kept it from being a formula.
pub fn unguarded(field: &str) -> &str {
    field.strip_prefix(GUARD).filter(|text| text.starts_with(RISKY)).unwrap_or(field)
}

impl Value<'_> {
    fn push_plain(&self, line: &mut String) {
        match self {
            Self::Null => {}
            Self::Number(number) => push_number(*number, line),
            Self::Text(text) if text.bytes().all(|byte| byte.is_ascii_graphic()) => line.push_str(text),
            Self::Text(text) => line.push_str(&printable(text)),
            Self::Census(objects) => {
                for (index, (apgcode, count)) in objects.iter().enumerate() {
                    line.extend([if index == 0 { "" } else { " " }, apgcode.as_str(), ":"]);
                    push_number((*count).into(), line);
                }
            }
        }
    }

    fn push_guarded(&self, line: &mut String) {
        let start = line.len();
        self.push_plain(line);
        if matches!(self, Self::Text(_)) && line[start..].starts_with(RISKY) {
            line.insert(start, GUARD);
        }
    }

    fn push_json(&self, line: &mut String) -> io::Result<()> {
        match self {
            Self::Null => line.push_str("null"),
            Self::Number(number) => push_number(*number, line),
            Self::Text(text) => line.push_str(&serde_json::to_string(text)?),
            Self::Census(objects) => {
                line.push('{');
                for (index, (apgcode, count)) in objects.iter().enumerate() {
                    line.extend([if index == 0 { "\"" } else { ",\"" }, apgcode.as_str(), "\":"]);
                    push_number((*count).into(), line);
                }
                line.push('}');
            }
        }
        Ok(())
    }

    fn text(&self, push: fn(&Self, &mut String)) -> String {
        let mut text = String::new();
        push(self, &mut text);
        text
    }
}

fn push_number(number: i128, line: &mut String) {
    match u8::try_from(number) {
        Ok(digit @ 0..10) => line.push((b'0' + digit).into()),
        _ => line.push_str(itoa::Buffer::new().format(number)),
    }
}

/// A table that is written a row at a time, with its header before the first.
pub struct Table {
    format: TableFormat,
    output: Output,
    keys: Vec<&'static str>,
    /// On a terminal, the width of each column so far.
    widths: Option<Vec<usize>>,
    has_header: bool,
    /// Space for a row, kept to be used again.
    line: String,
}

impl Table {
    /// A table with these columns.
    pub fn new(format: TableFormat, keys: impl IntoIterator<Item = &'static str>, output: &Output) -> Self {
        let keys: Vec<_> = keys.into_iter().collect();
        let is_aligned = format == TableFormat::Tsv && output.is_terminal();
        let widths = is_aligned.then(|| keys.iter().map(|key| key.len()).collect());
        Self { format, output: output.clone(), keys, widths, has_header: false, line: String::new() }
    }

    /// Makes the columns wide enough for a row that is to come. Rows are not held back to align them.
    pub fn make_room_for(&mut self, row: &[Value<'_>]) {
        for (width, value) in self.widths.iter_mut().flatten().zip(row) {
            *width = value.text(Value::push_plain).width().max(*width);
        }
    }

    /// Writes a row, which has a value for each column.
    pub fn row(&mut self, row: &[Value<'_>]) -> io::Result<()> {
        self.make_room_for(row);
        self.header()?;
        let line = &mut self.line;
        line.clear();
        match (self.format, &self.widths) {
            (TableFormat::Json, _) => {
                for (index, (key, value)) in self.keys.iter().zip(row).enumerate() {
                    line.extend([if index == 0 { "{\"" } else { ",\"" }, key, "\":"]);
                    value.push_json(line)?;
                }
                line.push('}');
            }
            (_, Some(widths)) => {
                for (field, width) in row.iter().map(|value| value.text(Value::push_plain)).zip(widths) {
                    line.extend([field.as_str(), &" ".repeat(width + 2 - field.width())]);
                }
                line.truncate(line.trim_end().len());
            }
            (TableFormat::Tsv, None) => {
                for value in row {
                    value.push_guarded(line);
                    line.push('\t');
                }
                line.pop();
            }
            (TableFormat::Csv, None) => {
                // No field holds a line end, so these two are all that need quotes.
                for value in row {
                    let field = value.text(Value::push_guarded);
                    if field.contains([',', '"']) {
                        line.extend(["\"", &field.replace('"', "\"\""), "\""]);
                    } else {
                        line.push_str(&field);
                    }
                    line.push(',');
                }
                line.pop();
            }
        }
        line.push('\n');
        self.output.write_all(line.as_bytes())
    }

    /// Ends the table, which has its header even if it has no rows.
    pub fn finish(mut self) -> io::Result<()> {
        self.header()
    }

    fn header(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_header, true) || self.format == TableFormat::Json {
            return Ok(());
        }
        self.row(&self.keys.iter().map(|&key| key.into()).collect::<Vec<_>>())
    }
}
