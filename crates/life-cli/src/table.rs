//! Rows as TSV, CSV or JSON. Text stays text: no spreadsheet takes a pattern's name for a formula.

use std::io::{self, Write};

use life_core::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::output::Output;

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
pub enum Value {
    /// The column does not apply: empty, or `null` in JSON.
    Null,
    /// A whole number.
    Number(i128),
    /// Text, which may come from a user's file.
    Text(String),
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl Value {
    fn on_terminal(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => printable(text),
        }
    }

    /// A spreadsheet runs a field that starts with one of these signs, unless an apostrophe is first.
    /// In TSV it also takes a leading quote as the start of a quoted field.
    fn in_spreadsheet(&self, format: TableFormat) -> String {
        let field = self.on_terminal();
        let is_risky =
            field.starts_with(['=', '+', '-', '@']) || format == TableFormat::Tsv && field.starts_with('"');
        if is_risky && matches!(self, Self::Text(_)) { format!("'{field}") } else { field }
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
}

impl Table {
    /// A table with these columns.
    pub fn new(format: TableFormat, keys: impl IntoIterator<Item = &'static str>, output: &Output) -> Self {
        let keys: Vec<_> = keys.into_iter().collect();
        let is_aligned = format == TableFormat::Tsv && output.is_terminal();
        let widths = is_aligned.then(|| keys.iter().map(|key| key.len()).collect());
        Self { format, output: output.clone(), keys, widths, has_header: false }
    }

    /// Makes the columns wide enough for a row that is to come. Rows are not held back to align them.
    pub fn make_room_for(&mut self, row: &[Value]) {
        for (width, value) in self.widths.iter_mut().flatten().zip(row) {
            *width = value.on_terminal().width().max(*width);
        }
    }

    /// Writes a row, which has a value for each column.
    pub fn row(&mut self, row: &[Value]) -> io::Result<()> {
        self.make_room_for(row);
        self.header()?;
        let mut line = Vec::new();
        match (self.format, &self.widths) {
            (TableFormat::Json, _) => self.json(row, &mut line)?,
            (_, Some(widths)) => {
                let pad = |(field, width): (String, &usize)| {
                    format!("{field}{}  ", " ".repeat(width - field.width()))
                };
                let padded: String = row.iter().map(Value::on_terminal).zip(widths).map(pad).collect();
                writeln!(line, "{}", padded.trim_end())?;
            }
            (TableFormat::Tsv, None) => {
                let fields: Vec<_> = row.iter().map(|value| value.in_spreadsheet(self.format)).collect();
                writeln!(line, "{}", fields.join("\t"))?;
            }
            (TableFormat::Csv, None) => {
                let mut csv = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut line);
                csv.write_record(row.iter().map(|value| value.in_spreadsheet(self.format)))?;
                csv.flush()?;
            }
        }
        self.output.write_all(&line)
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

    fn json(&self, row: &[Value], line: &mut Vec<u8>) -> io::Result<()> {
        for (index, (key, value)) in self.keys.iter().zip(row).enumerate() {
            write!(line, "{}\"{key}\":", if index == 0 { '{' } else { ',' })?;
            match value {
                Value::Null => write!(line, "null")?,
                Value::Number(number) => write!(line, "{number}")?,
                Value::Text(text) => serde_json::to_writer(&mut *line, text)?,
            }
        }
        writeln!(line, "}}")
    }
}
