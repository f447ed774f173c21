//! `life-stats`: adds up the rows of `life-classify`, and totals of its own.

mod read;
mod report;
mod row;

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

/// Add up how games ended
///
/// Reads the rows of life-classify in any of its formats, and the JSON of life-stats itself, so totals
/// merge. If it is interrupted, it prints the totals so far.
#[derive(Parser)]
#[command(name = "life-stats", version, before_help = EXAMPLES)]
struct Args {
    /// Rows or totals; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The form of the report [default: from the ending of -o, or else text]
    #[arg(long)]
    format: Option<Format>,

    /// Succeed even if a shard is missing or cut short; the report still says so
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
    /// Tables for people
    Text,
    /// One object, which can be merged with others
    Json,
    /// One figure a row, for a spreadsheet
    Csv,
}

/// How often to look for a signal and show progress.
const TICK: Duration = Duration::from_millis(50);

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
    let (Totals { mut tally, has_merged }, is_interrupted) = gather(or_standard_input(args.files)?)?;
    if is_interrupted {
        tally.interrupt();
    } else if let Some(path) = args.output.path().filter(|_| !has_merged && tally.games() == 0) {
        bail!("no game came in, so {} was not written", path.display());
    }

    match format {
        Format::Text => report::text(&tally, output.clone())?,
        Format::Json => report::json(&tally, output.clone())?,
        Format::Csv => report::csv(&tally, &output)?,
    }
    output.finish()?;
    if is_interrupted {
        return Err(Interrupted)
            .context(format!("these totals of {} games are partial", format_thousands(tally.games())));
    }
    judge(&tally, has_merged, args.allow_partial)
}

/// Reads on another thread, so that a signal is answered even while the input is silent.
fn gather(files: Vec<PathBuf>) -> Result<(Totals, bool)> {
    let mut interrupt = InterruptGuard::at_once();
    let totals = Arc::new(Mutex::new(Totals::default()));
    let (sender, finished) = mpsc::channel();
    let shared = totals.clone();
    thread::Builder::new()
        .spawn(move || sender.send(files.iter().try_for_each(|file| read::read(file, &shared))))?;

    let mut progress = Progress::new("game", None);
    loop {
        let result = finished.recv_timeout(TICK);
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        // Ctrl-C also stops the tools before this one, and the row that they cut off is no error.
        if interrupt.is_interrupted() {
            return Ok((std::mem::take(&mut totals), true));
        }
        match result {
            Err(RecvTimeoutError::Timeout) => progress.update(totals.tally.games()),
            result => return result?.map(|()| (std::mem::take(&mut *totals), false)),
        }
    }
}

/// Fails if the totals are less than they seem. The rows of one whole shard are a job well done, though.
fn judge(tally: &Tally, has_merged: bool, allow_partial: bool) -> Result<()> {
    if tally.duplicates() > 0 {
        warn(format_args!(
            "{} of the games are soups that were counted before",
            format_thousands(tally.duplicates())
        ));
    }
    let gaps = tally.gaps();
    if gaps.is_empty() || !has_merged && tally.is_one_shard() {
        return Ok(());
    }
    let message = format!("these totals are partial: {}", report::list(&gaps));
    if !allow_partial {
        bail!("{message}; --allow-partial accepts that");
    }
    warn(message);
    Ok(())
}
