//! Reads one input, in which rows of any format and stored totals may follow one another.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};
use life_core::format::{ReadError, TextLines};
use life_core::tally::Tally;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::row::{self, Columns};

#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) tally: Tally,
    /// Whether stored totals went into the tally.
    pub(crate) has_merged: bool,
}

/// Just enough of a JSON object to tell totals from a row.
#[derive(Deserialize)]
struct Kind {
    games: Option<IgnoredAny>,
}

pub(crate) fn read(path: &Path, totals: &Mutex<Totals>) -> Result<()> {
    let name = if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
    let bytes: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path).context(name.clone())?) };
    let located = |error: ReadError| anyhow!("{name}:{}: {}", error.line, error.fault);
    let mut lines = TextLines::new(bytes).map_err(located)?;
    let mut input = Input { columns: Columns::default(), json: String::new(), is_empty: true };
    let mut last = 0;
    while let Some((number, line)) = lines.next_line().map_err(located)? {
        let totals = &mut totals.lock().unwrap_or_else(PoisonError::into_inner);
        input.line(line, totals).with_context(|| format!("{name}:{number}"))?;
        last = number;
    }
    if !input.json.is_empty() {
        bail!("{name}:{last}: the JSON is cut short");
    }
    if input.is_empty && path.is_file() {
        bail!("{name}: the file is empty; did the job that was to write it fail?");
    }
    Ok(())
}

struct Input {
    columns: Columns,
    /// The lines so far of an object that is spread over several, as `jq` prints one.
    json: String,
    is_empty: bool,
}

impl Input {
    fn line(&mut self, line: &str, totals: &mut Totals) -> Result<()> {
        if line.bytes().all(|byte| b" \t,;".contains(&byte)) {
            return Ok(());
        }
        self.is_empty = false;
        if line.trim_ascii_end() == "{" || !self.json.is_empty() {
            self.json.push_str(line);
            return if line.trim_ascii_end() == "}" {
                json(&std::mem::take(&mut self.json), totals)
            } else {
                Ok(())
            };
        }
        // A row of a table may start with a brace too, since a name may.
        if line.starts_with("{\"") || line.starts_with("{ \"") {
            return json(line, totals);
        }
        match Columns::of_header(line) {
            Some(columns) => {
                self.columns = columns;

                Ok(())
            }
            None => self.columns.add_row(line, &mut totals.tally),
        }
    }
}

fn json(text: &str, totals: &mut Totals) -> Result<()> {
    let Err(row_error) = row::add_json(text, &mut totals.tally) else { return Ok(()) };
    match serde_json::from_str(text) {
        Ok(Kind { games: Some(_) }) => {
            totals.has_merged = true;
            Ok(totals.tally.merge(Tally::from_json(text)?)?)
        }
        Ok(Kind { games: None }) => Err(row_error),
        Err(error) if error.is_eof() => bail!("the JSON is cut short"),
        Err(error) => bail!("the JSON is damaged or cut short at column {}", error.column()),
    }
}
