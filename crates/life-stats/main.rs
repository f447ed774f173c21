//! `life-stats`: adds up the rows of `life-classify`, and merges totals that it saved earlier.

mod read;
mod report;
mod row;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};
use life_cli::{
    InterruptGuard, Interrupted, OutputArgs, Progress, format_thousands, or_standard_input, warn,
};
use life_core::tally::Tally;
use read::Totals;

/// Count how games ended, how long they lasted and which objects they left
///
/// A game is one pattern, run until its ending is known. The input is the output of life-classify, with one
/// row for each game, as TSV, CSV or JSON. Totals that life-stats saved as JSON can be read too, and are
/// added together. If you press Ctrl-C, the totals so far are printed.
#[derive(Parser)]
#[command(name = "life-stats", version, before_help = EXAMPLES)]
struct Args {
    /// Files of rows from life-classify, or of saved totals; - is standard input [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The format of the report [default: from the extension of the -o file, otherwise text]
    #[arg(long)]
    format: Option<Format>,

    /// Exit with success even if part of a search (see life-soup --shard) is missing or unfinished; the
    /// report still says that the totals are partial
    #[arg(long)]
    allow_partial: bool,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --seed 1 --count 1000 --shard 1/2 | life-classify | life-stats -o 1.json
  life-soup --seed 1 --count 1000 --shard 2/2 | life-classify | life-stats -o 2.json
  life-stats 1.json 2.json";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Tables and a histogram, for reading
    Text,
    /// One JSON object, which life-stats can read again to add totals together
    Json,
    /// One number on each row, for a spreadsheet
    Csv,
}

/// How often to check for Ctrl-C and update the progress line.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    life_cli::run(stats)
}

fn stats(args: Args) -> Result<()> {
    let format = args.format.or(args.output.implied()).unwrap_or(Format::Text);
    let output = args.output.open(match format {
        Format::Text => &["txt"],
        Format::Json => &["json"],
        Format::Csv => &["csv"],
    })?;
    let same_file =
        |a: &PathBuf, b| fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b));
    let is_in_place =
        args.output.path().is_some_and(|path| args.files.iter().any(|file| same_file(file, path)));
    let (Totals { mut tally, has_merged }, is_interrupted) = read_all(or_standard_input(args.files)?)?;
    if is_interrupted {
        tally.interrupt();
    } else if let Some(path) = args.output.path().filter(|_| !has_merged && tally.games() == 0) {
        bail!("the input has no games, so {} was not written", path.display());
    }

    match format {
        Format::Text => report::write_text(&tally, output.clone())?,
        Format::Json => report::write_json(&tally, output.clone())?,
        Format::Csv => report::write_csv(&tally, &output)?,
    }
    // Totals that were cut short must not replace a file that may have been one of their inputs.
    if is_interrupted && (has_merged || is_in_place) {
        output.finish_incomplete()?;
    } else {
        output.finish()?;
    }
    if is_interrupted {
        return Err(Interrupted)
            .context(format!("these totals of {} games are partial", format_thousands(tally.games())));
    }
    check_coverage(&tally, has_merged, args.allow_partial)
}

/// Returns the totals, and whether a signal interrupted the reading.
///
/// The files are read on another thread, so that a signal is handled even while no input is arriving.
fn read_all(files: Vec<PathBuf>) -> Result<(Totals, bool)> {
    let interrupt = InterruptGuard::at_once();
    let totals = Arc::new(Mutex::new(Totals::default()));
    let (sender, finished) = mpsc::channel();
    let shared = totals.clone();
    thread::Builder::new()
        .spawn(move || sender.send(files.iter().try_for_each(|file| read::read(file, &shared))))?;

    let mut progress = Progress::new("game", None);
    loop {
        let result = finished.recv_timeout(POLL_INTERVAL);
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        // Checked before `result`: Ctrl-C also stops the earlier tools in the pipeline, and a row that they leave
        // half written must not be reported as an error.
        if interrupt.is_interrupted() {
            return Ok((std::mem::take(&mut totals), true));
        }
        match result {
            Err(RecvTimeoutError::Timeout) => progress.update(totals.tally.games()),
            result => return result?.map(|()| (std::mem::take(&mut *totals), false)),
        }
    }
}

/// Warns of soups that were counted twice, and fails if part of a search is missing. The rows of one complete
/// shard pass, because that is the normal input of each job in a sharded search.
fn check_coverage(tally: &Tally, has_merged: bool, allow_partial: bool) -> Result<()> {
    if tally.duplicates() > 0 {
        warn(format_args!(
            "{} of the games are soups that were counted before",
            format_thousands(tally.duplicates())
        ));
    }
    let gaps = tally.gaps();
    if gaps.is_empty() || (!has_merged && tally.is_one_shard()) {
        return Ok(());
    }
    let message = format!("these totals are partial: {}", report::describe_gaps(&gaps));
    if !allow_partial {
        bail!("{message}; --allow-partial accepts that");
    }
    warn(message);
    Ok(())
}
