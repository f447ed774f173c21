//! Reads one input file, which may mix rows of `life-classify` in any format with totals saved by `life-stats`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};
use life_core::format::{ReadError, ReadErrorKind, TextLines};
use life_core::tally::{GroupedTally, Grouping, TallyError};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::messages::warn;
use crate::rows::parse::{Columns, add_json_row};

/// Everything that has been counted so far.
#[derive(Default)]
pub struct Totals {
    /// The counts.
    pub tally: GroupedTally,
    /// Whether any input held saved totals, as opposed to rows only.
    pub has_merged: bool,
    /// Why the rows stopped short, if the program that wrote them failed.
    pub input_failure: Option<String>,
}

impl Totals {
    /// Totals of no games.
    pub fn new(grouping: Grouping) -> Self {
        Self { tally: GroupedTally::new(grouping), ..Self::default() }
    }
}

/// The key that distinguishes saved totals from a row: only totals have `games`.
#[derive(Deserialize)]
struct TotalsMarker {
    games: Option<IgnoredAny>,
    rule: Option<IgnoredAny>,
    density: Option<IgnoredAny>,
    size: Option<IgnoredAny>,
    population: Option<IgnoredAny>,
}

/// Adds the contents of a file (`-` is standard input) to `totals`, which is never locked while waiting for input.
///
/// If the totals are to replace the file, it must hold nothing that they do not.
pub fn read_totals(path: &Path, is_replaced: bool, totals: &Mutex<Totals>) -> Result<()> {
    let name = if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
    let bytes: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path).context(name.clone())?) };
    let with_location = |error: ReadError| anyhow!("{name}{}: {}", error.location, error.kind);
    let lock = || totals.lock().unwrap_or_else(PoisonError::into_inner);
    let mut lines = TextLines::new(bytes).map_err(with_location)?;
    let mut columns = Columns::default();
    let mut is_empty = true;
    loop {
        let (line_number, line) = match lines.next_line() {
            Ok(Some(line)) => line,
            Ok(None) => break,
            Err(error @ ReadError { kind: ReadErrorKind::Incomplete(_), .. }) => {
                lock().input_failure = Some(with_location(error).to_string());
                break;
            }
            Err(error) => return Err(with_location(error)),
        };
        // A spreadsheet writes a blank row as separators only.
        if line.bytes().all(|byte| b" \t,;".contains(&byte)) {
            continue;
        }
        is_empty = false;
        if line.trim_ascii_end() == "{" {
            let mut object = MultilineJson::new(&mut lines, line_number);
            let parsed = object.read_to_closing_brace();
            if let Some(error) = object.read_error {
                return Err(with_location(error));
            }
            parsed
                .and_then(|()| check_replaceable(&object.text, is_replaced, &lock()))
                .and_then(|()| add_json(&object.text, &mut lock()))
                .with_context(|| format!("{name}:{}", object.line_number))?;
        } else {
            let totals = &mut *lock();
            let added = check_replaceable(line, is_replaced, totals)
                .and_then(|()| add_line(line, &mut columns, totals));
            // A writer that is killed leaves a cut line. The rows that came through a pipe exist nowhere else.
            if added.as_ref().is_err_and(|error| !error.is::<TallyError>())
                && lines.lacks_line_end()
                && totals.tally.games() > 0
                && !path.is_file()
            {
                totals.input_failure = Some(format!("{name}:{line_number}: the input is cut short"));
                break;
            }
            added.with_context(|| format!("{name}:{line_number}"))?;
        }
    }
    if let Some(warning) = lines.warning() {
        warn(format_args!("{name}{}: {}", warning.location, warning.message));
    }
    if is_empty && path.is_file() {
        bail!("{name}: the file is empty; did the job that was to write it fail?");
    }
    Ok(())
}

/// Fails if `text` is in a file that the totals will replace, and is not totals that are grouped as they will be.
#[inline]
fn check_replaceable(text: &str, is_replaced: bool, totals: &Totals) -> Result<()> {
    let is_kept = |TotalsMarker { games, rule, density, size, population }| {
        let labels = [
            (rule, Grouping::Rule),
            (density, Grouping::Density),
            (size, Grouping::Size),
            (population, Grouping::Population),
        ];
        games.is_some()
            && labels.iter().all(|&(label, grouping)| label.is_none() || grouping == totals.tally.grouping())
    };
    if is_replaced && !serde_json::from_str(text).is_ok_and(is_kept) {
        bail!("saving over this file would lose its rows or its groups; save under another name");
    }
    Ok(())
}

/// Handles a line that is a whole JSON object, a table's header or a table's row.
fn add_line(line: &str, columns: &mut Columns, totals: &mut Totals) -> Result<()> {
    // A brace alone is not enough to mean JSON: a table's row starts with a name, which may start with a brace.
    if line.starts_with("{\"") || line.starts_with("{ \"") {
        add_json(line, totals)
    } else if let Some(header) = Columns::from_header(line) {
        *columns = header;
        Ok(())
    } else {
        columns.add_row(line, &mut totals.tally)
    }
}

/// Adds one JSON object. It is tried as a row first, because rows are far more common than saved totals.
fn add_json(text: &str, totals: &mut Totals) -> Result<()> {
    let Err(row_error) = add_json_row(text, &mut totals.tally) else { return Ok(()) };
    let marker: TotalsMarker = serde_json::from_str(text).map_err(describe_json_error)?;
    if marker.games.is_none() {
        return Err(row_error);
    }
    totals.has_merged = true;
    Ok(totals.tally.merge_json(text)?)
}

fn describe_json_error(error: serde_json::Error) -> anyhow::Error {
    if error.is_eof() {
        anyhow!("the JSON is cut short")
    } else {
        anyhow!("the JSON is damaged or cut short at column {}", error.column())
    }
}

/// A JSON object that spans several lines, as `jq` prints one. It takes a line from the input only when the JSON
/// parser asks for more, so the lines after the object stay unread.
struct MultilineJson<'a, 'input> {
    lines: &'a mut TextLines<'input>,
    /// The lines taken so far.
    text: String,
    /// How many bytes of `text` the parser has been given.
    position: usize,
    /// The number of the last line in `text`.
    line_number: u64,
    /// Why the next line could not be read. The parser sees this as the end of the input.
    read_error: Option<ReadError>,
}

impl<'a, 'input> MultilineJson<'a, 'input> {
    /// Starts an object whose opening brace has just been read, on a line of its own.
    fn new(lines: &'a mut TextLines<'input>, line_number: u64) -> Self {
        Self { lines, text: "{".to_owned(), position: 0, line_number, read_error: None }
    }

    /// Extends `self.text` to the line on which the object ends.
    fn read_to_closing_brace(&mut self) -> Result<()> {
        let mut values = serde_json::Deserializer::from_reader(self).into_iter::<IgnoredAny>();
        values.next().transpose().map_err(describe_json_error)?;
        Ok(())
    }
}

impl Read for MultilineJson<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position == self.text.len() {
            match self.lines.next_line() {
                Ok(Some((line_number, line))) => {
                    self.line_number = line_number;
                    self.text.push('\n');
                    self.text.push_str(line);
                }
                Ok(None) => {}
                Err(error) => self.read_error = Some(error),
            }
        }
        let length = (&self.text.as_bytes()[self.position..]).read(buffer)?;
        self.position += length;
        Ok(length)
    }
}
