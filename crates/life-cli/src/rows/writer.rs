//! Writes a table a row at a time.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::format::{RowFormat, TableFormat, Value};
use crate::save::Output;

const COLUMN_GAP: usize = 2;

/// A table that is written a row at a time, with its header before the first.
pub struct TableWriter {
    layout: RowFormat,
    output: Output,
    /// On a terminal, the width of each column so far.
    widths: Option<Vec<usize>>,
    are_widths_fixed: bool,
    has_header: bool,
}

impl TableWriter {
    /// A table with these columns.
    pub fn new(format: TableFormat, keys: impl IntoIterator<Item = &'static str>, output: &Output) -> Self {
        let keys: Vec<_> = keys.into_iter().collect();
        let is_aligned = format == TableFormat::Tsv && output.is_terminal();
        let widths = is_aligned.then(|| keys.iter().map(|key| key.len()).collect());
        Self {
            layout: RowFormat { format, keys },
            output: output.clone(),
            widths,
            are_widths_fixed: false,
            has_header: false,
        }
    }

    /// Widens the columns for a row that will be written later. Rows are never held back to align them.
    pub fn make_room_for(&mut self, row: &[Value<'_>]) {
        for (width, value) in self.widths.iter_mut().flatten().zip(row) {
            *width = value.to_text().width().max(*width);
        }
    }

    /// The width of the terminal that the table is aligned on, if it is on one.
    fn terminal_width(&self) -> Option<usize> {
        const ASSUMED_WIDTH: usize = 80;
        self.widths.as_ref()?;
        Some(terminal_size::terminal_size().map_or(ASSUMED_WIDTH, |(width, _)| width.0.into()))
    }

    /// On a terminal, narrows the widest columns until the table fits. Longer fields are then cut short.
    pub fn fit_to_terminal(&mut self) {
        let Some(available) = self.terminal_width() else { return };
        let Some(widths) = &mut self.widths else { return };
        let gaps = COLUMN_GAP * widths.len().saturating_sub(1);
        while widths.iter().sum::<usize>() + gaps > available
            && let Some(widest) = widths.iter_mut().max().filter(|width| **width > 1)
        {
            *widest -= 1;
        }
        self.are_widths_fixed = true;
    }

    /// Writes a row, which has a value for each column.
    pub fn row(&mut self, row: &[Value<'_>]) -> io::Result<()> {
        if !self.are_widths_fixed {
            self.make_room_for(row);
        }
        self.header()?;
        let mut line = String::new();
        match &self.widths {
            None => self.layout.push_row(row, &mut line)?,
            Some(widths) => {
                for (field, width) in row.iter().map(Value::to_text).zip(widths) {
                    let field = truncate(field, *width);
                    line.extend([field.as_str(), &" ".repeat(width + COLUMN_GAP - field.width())]);
                }
                line.truncate(line.trim_end().len());
                line.push('\n');
            }
        }
        self.output.write_all(line.as_bytes())
    }

    /// The format, for making rows on other threads. `None` on a terminal, where rows are aligned with earlier ones.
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

/// Cuts a field to `width` columns, with an ellipsis if anything was cut.
fn truncate(mut field: String, width: usize) -> String {
    if field.width() > width {
        while field.width() >= width && field.pop().is_some() {}
        field.push('…');
    }
    field
}
