//! Rows as TSV, CSV or JSON. Text stays text: no spreadsheet takes a pattern's name for a formula.

use std::borrow::Cow;
use std::io;

use life_core::text::{is_plain, printable};
use life_core::{Apgcode, BigInt, BigUint};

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
    /// The digits of one of any size.
    Digits(String),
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

impl From<&BigInt> for Value<'_> {
    fn from(value: &BigInt) -> Self {
        value.try_into().map_or_else(|_| Self::Digits(value.to_string()), Self::Number)
    }
}

impl From<&BigUint> for Value<'_> {
    fn from(value: &BigUint) -> Self {
        value.try_into().map_or_else(|_| Self::Digits(value.to_string()), Self::Number)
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
pub fn unescape_formula(field: &str) -> &str {
    field.strip_prefix(GUARD).filter(|text| text.starts_with(RISKY)).unwrap_or(field)
}

impl Value<'_> {
    #[inline(always)]
    pub(crate) fn push_plain(&self, line: &mut String) {
        match self {
            Self::Null => {}
            Self::Number(number) => push_number(*number, line),
            Self::Digits(digits) => line.push_str(digits),
            Self::Text(text) if is_plain(text) => line.push_str(text),
            Self::Text(text) => line.push_str(&printable(text)),
            Self::Census(objects) => {
                for (index, (apgcode, count)) in objects.iter().enumerate() {
                    line.extend([if index == 0 { "" } else { " " }, apgcode.as_str(), ":"]);
                    push_number((*count).into(), line);
                }
            }
        }
    }

    #[inline(always)]
    fn push_guarded(&self, line: &mut String) {
        if matches!(self, Self::Text(text) if !text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.trim_start().starts_with(RISKY))
        {
            line.push(GUARD);
        }
        self.push_plain(line);
    }

    fn push_json(&self, line: &mut String) -> io::Result<()> {
        match self {
            Self::Null => line.push_str("null"),
            Self::Number(number) => push_number(*number, line),
            Self::Digits(digits) => line.push_str(digits),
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

    pub(crate) fn text(&self, push: fn(&Self, &mut String)) -> String {
        let mut text = String::new();
        push(self, &mut text);
        text
    }
}

#[inline]
fn push_number(number: i128, line: &mut String) {
    match u8::try_from(number) {
        Ok(digit @ 0..10) => line.push((b'0' + digit).into()),
        Ok(small) => line.push_str(itoa::Buffer::new().format(small)),
        _ => line.push_str(itoa::Buffer::new().format(number)),
    }
}

/// The format and the columns of a table.
#[derive(Clone, Debug)]
pub struct RowFormat {
    pub(crate) format: TableFormat,
    pub(crate) keys: Vec<&'static str>,
}

impl RowFormat {
    /// Adds a row, which has a value for each column, to `line`.
    #[inline]
    pub fn push_row(&self, row: &[Value<'_>], line: &mut String) -> io::Result<()> {
        match self.format {
            TableFormat::Json => {
                for (index, (key, value)) in self.keys.iter().zip(row).enumerate() {
                    line.extend([if index == 0 { "{\"" } else { ",\"" }, key, "\":"]);
                    value.push_json(line)?;
                }
                line.push('}');
            }
            TableFormat::Tsv => {
                for value in row {
                    value.push_guarded(line);
                    line.push('\t');
                }
                line.pop();
            }
            TableFormat::Csv => {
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
        Ok(())
    }
}
