//! Formats one row of a table as TSV, CSV or JSON. Text is escaped so that no spreadsheet runs it as a formula.

use std::borrow::Cow;
use std::io;

use life_core::text::{is_plain, printable, quote_field};
use life_core::{Apgcode, BigInt, BigUint};
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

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
    /// The file extensions of this format.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Tsv => &["tsv"],
            Self::Csv => &["csv"],
            Self::Json => &["json"],
        }
    }
}

/// One field of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// The column does not apply: empty, or `null` in JSON.
    Null,
    /// A whole number.
    Number(i128),
    /// A number already in digits, such as one too large for `Number`.
    Digits(String),
    /// A number with a fractional part, which is written to four decimal places at most.
    Fraction(f64),
    /// Text, which may come from a user's file.
    Text(Cow<'a, str>),
    /// Objects and their counts: `xs4_33:8 xq4_153:6`, or an object in JSON.
    Census(&'a [(Apgcode, u64)]),
}

impl From<u64> for Value<'_> {
    fn from(value: u64) -> Self {
        Self::Number(value.into())
    }
}

impl From<f64> for Value<'_> {
    fn from(value: f64) -> Self {
        Self::Fraction((value * 1e4).round() / 1e4)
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

/// A spreadsheet takes a field that starts with one of these as a formula or as quoted, unless it is escaped.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '"'];
const ESCAPE: char = '\'';

/// The text of a field of TSV or CSV, without the apostrophe that kept it from being a formula.
pub(super) fn unescape_formula(field: &str) -> &str {
    field.strip_prefix(ESCAPE).filter(|text| text.starts_with(FORMULA_STARTS)).unwrap_or(field)
}

impl Value<'_> {
    #[inline(always)]
    fn push_plain(&self, line: &mut String) {
        match self {
            Self::Null => {}
            Self::Number(number) => push_number(*number, line),
            Self::Digits(digits) => line.push_str(digits),
            Self::Fraction(fraction) => line.push_str(&fraction.to_string()),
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
    fn push_escaped(&self, line: &mut String) {
        if let Self::Text(text) = self
            && !text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.trim_start().starts_with(FORMULA_STARTS)
        {
            line.push(ESCAPE);
        }
        self.push_plain(line);
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        self.push_plain(&mut text);
        text
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Number(number) => serializer.serialize_i128(*number),
            Self::Digits(digits) => {
                RawValue::from_string(digits.clone()).map_err(S::Error::custom)?.serialize(serializer)
            }
            Self::Fraction(fraction) => serializer.serialize_f64(*fraction),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Census(objects) => {
                serializer.collect_map(objects.iter().map(|(apgcode, count)| (apgcode.as_str(), count)))
            }
        }
    }
}

/// Most fields are tiny numbers, and formatting them as 128-bit ones is several times slower.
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
    pub(super) format: TableFormat,
    /// The keys of the columns that are written.
    pub(super) keys: Vec<&'static str>,
    /// Where their values are in a row, unless they are the whole row.
    pub(super) selection: Option<Vec<usize>>,
}

impl RowFormat {
    /// The values of a whole row that are written.
    #[inline]
    pub(super) fn select<'a>(&self, row: &'a [Value<'a>]) -> Cow<'a, [Value<'a>]> {
        let selected = |selection: &Vec<usize>| selection.iter().map(|&index| row[index].clone()).collect();
        self.selection.as_ref().map_or(Cow::Borrowed(row), selected)
    }

    /// Appends the selected values of a whole row, and a line end.
    #[inline]
    pub fn push_row(&self, row: &[Value<'_>], text: &mut String) -> io::Result<()> {
        let row = &*self.select(row);
        let separator = match self.format {
            TableFormat::Tsv => '\t',
            TableFormat::Csv => ',',
            TableFormat::Json => {
                let mut line = Vec::new();
                serde_json::Serializer::new(&mut line).collect_map(self.keys.iter().zip(row))?;
                text.extend([&*String::from_utf8_lossy(&line), "\n"]);
                return Ok(());
            }
        };
        for value in row {
            let start = text.len();
            value.push_escaped(text);
            if separator == ',' && text[start..].contains([',', '"']) {
                text.replace_range(start.., &quote_field(&text[start..]));
            }
            text.push(separator);
        }
        text.pop();
        text.push('\n');
        Ok(())
    }
}
