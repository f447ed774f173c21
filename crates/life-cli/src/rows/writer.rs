//! Writes a table a row at a time, with all its columns or those of `--columns`.

use std::io::{self, Write};

use anyhow::Result;
use life_core::text::{excerpt, nearest};

use super::aligned::AlignedTable;
use super::format::{RowFormat, TableFormat, Value};
use crate::errors::usage_error;
use crate::messages::note;
use crate::save::Output;
use crate::terminal::DEFAULT_COLUMNS;

/// The `--columns` flag.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ColumnArgs {
    /// Write only these columns of the table, in this order, as in name,rule [default: all, or on a terminal as many as fit]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
}

impl ColumnArgs {
    /// The names that were given, if any.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|name| name.trim())
    }
}

/// The position of `name` among `keys`, or a message that suggests another name.
pub fn find_column(name: &str, keys: &[&str]) -> Result<usize, String> {
    keys.iter().position(|&key| key == name).ok_or_else(|| {
        let advice = match nearest(name, keys.iter().copied()).first() {
            Some(near) => format!("did you mean {near}?"),
            None => format!("the columns are {}", keys.join(", ")),
        };
        format!("there is no column `{}`; {advice}", excerpt(name))
    })
}

/// A table that is written a row at a time, with its header before the first.
pub struct TableWriter {
    layout: RowFormat,
    output: Output,
    /// Present on a terminal.
    aligned: Option<AlignedTable>,
    has_header: bool,
}

impl TableWriter {
    /// A table whose rows have these keys. Fails if `columns` names any other.
    pub fn new(
        format: TableFormat,
        keys: impl IntoIterator<Item = &'static str>,
        columns: &ColumnArgs,
        output: &Output,
    ) -> Result<Self> {
        let mut keys = Vec::from_iter(keys);
        let selection: Vec<_> = columns
            .names()
            .map(|name| find_column(name, &keys))
            .collect::<Result<_, _>>()
            .map_err(usage_error)?;
        let selection = (!selection.is_empty()).then_some(selection);
        if let Some(selection) = &selection {
            keys = selection.iter().map(|&index| keys[index]).collect();
        }
        let aligned = (format == TableFormat::Tsv && output.is_terminal()).then(|| {
            let width = terminal_size::terminal_size().map_or(DEFAULT_COLUMNS, |(width, _)| width.0);
            AlignedTable::new(&keys, selection.is_none().then_some(width.into()))
        });
        Ok(Self {
            layout: RowFormat { format, keys, selection },
            output: output.clone(),
            aligned,
            has_header: false,
        })
    }

    /// Names the columns that a narrow terminal shows first, in order of importance.
    #[must_use]
    pub fn preferring(mut self, keys: &'static [&'static str]) -> Self {
        if let Some(aligned) = &mut self.aligned {
            aligned.preferred = keys;
        }
        self
    }

    /// Writes a row, which has a value for each key. On a terminal it may be held until a [`flush`](Self::flush).
    pub fn row(&mut self, row: &[Value<'_>]) -> io::Result<()> {
        let Some(aligned) = &mut self.aligned else {
            let mut line = String::new();
            self.layout.push_row(row, &mut line)?;
            return self.rows(&line);
        };
        if aligned.push(&self.layout.select(row)) { self.flush() } else { Ok(()) }
    }

    /// The format, for making rows on other threads. `None` on a terminal, where rows are aligned with one another.
    pub fn layout(&self) -> Option<RowFormat> {
        self.aligned.is_none().then(|| self.layout.clone())
    }

    /// Writes rows that were made with the [`layout`](Self::layout).
    pub fn rows(&mut self, rows: &str) -> io::Result<()> {
        if !rows.is_empty() {
            self.header()?;
        }
        self.output.write_all(rows.as_bytes())
    }

    /// Writes the rows that are held for a terminal. Call it before a wait, and after an error.
    pub fn flush(&mut self) -> io::Result<()> {
        let Some(aligned) = &mut self.aligned else { return Ok(()) };
        self.output.write_all(aligned.take_lines(false).as_bytes())
    }

    /// Ends the table, which has its header even if it has no rows.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some(aligned) = &mut self.aligned else { return self.header() };
        self.output.write_all(aligned.take_lines(true).as_bytes())?;
        let hidden = aligned.hidden_keys();
        if !hidden.is_empty() {
            note(format_args!("--columns can also show {}", hidden.join(", ")));
        }
        Ok(())
    }

    fn header(&mut self) -> io::Result<()> {
        let separator = match self.layout.format {
            _ if std::mem::replace(&mut self.has_header, true) => return Ok(()),
            TableFormat::Json => return Ok(()),
            TableFormat::Tsv => "\t",
            TableFormat::Csv => ",",
        };
        self.output.write_all((self.layout.keys.join(separator) + "\n").as_bytes())
    }
}
