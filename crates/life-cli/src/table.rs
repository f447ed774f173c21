//! Writes a table a row at a time.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::layout::{RowFormat, TableFormat, Value};
use crate::output::Output;

/// A table that is written a row at a time, with its header before the first.
pub struct Table {
    layout: RowFormat,
    output: Output,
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
        Self { layout: RowFormat { format, keys }, output: output.clone(), widths, has_header: false }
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
        let mut line = String::new();
        match &self.widths {
            None => self.layout.push_row(row, &mut line)?,
            Some(widths) => {
                for (field, width) in row.iter().map(|value| value.text(Value::push_plain)).zip(widths) {
                    line.extend([field.as_str(), &" ".repeat(width + 2 - field.width())]);
                }
                line.truncate(line.trim_end().len());
                line.push('\n');
            }
        }
        self.output.write_all(line.as_bytes())
    }

    /// The means to make rows on other threads, unless each row depends on those before it.
    pub fn layout(&self) -> Option<RowFormat> {
        self.widths.is_none().then(|| self.layout.clone())
    }

    /// Writes rows that were made with the [`layout`](Self::layout).
    pub fn rows(&mut self, rows: &str) -> io::Result<()> {
        if !rows.is_empty() {
            self.header()?;
        }
        self.output.write_all(rows.as_bytes())
    }

    /// Ends the table, which has its header even if it has no rows.
    pub fn finish(mut self) -> io::Result<()> {
        self.header()
    }

    fn header(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_header, true) || self.layout.format == TableFormat::Json {
            return Ok(());
        }
        self.row(&self.layout.keys.iter().map(|&key| key.into()).collect::<Vec<_>>())
    }
}
