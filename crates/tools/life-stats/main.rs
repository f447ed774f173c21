//! `life-stats`: adds up the rows of `life-classify`, and merges totals that it saved earlier.

mod read;
mod report;
mod row;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{Parser, ValueEnum};
use life_cli::{
    InterruptGuard, Interrupted, OutputArgs, Progress, format_thousands, input_would_be_lost,
    or_standard_input, warn,
};
use life_core::tally::{GroupedTally, Grouping, Tally};
use life_core::text::excerpt;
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

    /// Keep separate totals for each value of this column [default: add all the games together]
    #[arg(long, value_name = "COLUMN")]
    by: Option<By>,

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
  life-stats 1.json 2.json
  life-parse pi-heptomino --rules B3/S23..B38/S238 | life-classify | life-stats --by rule";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Tables and a histogram, for reading
    Text,
    /// One JSON object (with --by, one on each line), which life-stats can read again to add totals together
    Json,
    /// One number on each row, for a spreadsheet
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    /// The rule, with its grid
    Rule,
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
    let files: Vec<_> = or_standard_input(args.files)?
        .into_iter()
        .map(|path| InputFile { is_replaced: output.replaces(&path), path })
        .collect();
    let is_in_place = files.iter().any(|file| file.is_replaced);
    if is_in_place && !matches!(format, Format::Json) {
        return Err(input_would_be_lost(&output));
    }
    let grouping = args.by.map_or(Grouping::Pooled, |By::Rule| Grouping::Rule);
    let (Totals { mut tally, has_merged, input_failure }, is_interrupted) = read_all(files, grouping)?;
    let failure =
        if is_interrupted { Some(anyhow!(Interrupted)) } else { input_failure.map(|cause| anyhow!(cause)) };
    if failure.is_some() {
        tally.interrupt();
    } else if let Some(path) = args.output.path().filter(|_| !has_merged && tally.games() == 0) {
        bail!("the input has no games, so {} was not written", path.display());
    }

    match format {
        Format::Text => report::write_text(&tally, output.clone())?,
        Format::Json => report::write_json(&tally, output.clone())?,
        Format::Csv => report::write_csv(&tally, &output)?,
    }
    if let Some(cause) = failure {
        output.finish_incomplete()?;
        return Err(
            cause.context(format!("these totals of {} games are partial", format_thousands(tally.games())))
        );
    }
    check_rules(&tally);
    let coverage = check_coverage(&tally, has_merged, args.allow_partial);
    // Totals that have been added to hold all that they did before, so they may be replaced while still partial.
    if coverage.is_ok() || is_in_place { output.finish() } else { output.finish_incomplete() }.and(coverage)
}

struct InputFile {
    path: PathBuf,
    /// Whether it is also the output.
    is_replaced: bool,
}

/// Returns the totals, and whether a signal interrupted the reading.
///
/// The files are read on another thread, so that a signal is handled even while no input is arriving.
fn read_all(files: Vec<InputFile>, grouping: Grouping) -> Result<(Totals, bool)> {
    let interrupt = InterruptGuard::at_once();
    let totals = Arc::new(Mutex::new(Totals::new(grouping)));
    let (sender, finished) = mpsc::channel();
    let shared = totals.clone();
    thread::Builder::new().spawn(move || {
        sender.send(files.iter().try_for_each(|file| read::read(&file.path, file.is_replaced, &shared)))
    })?;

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

/// Warns if games of different rules were added together, or could not be assigned to a rule.
fn check_rules(tallies: &GroupedTally) {
    if let Some([first, second]) = tallies.pooled_rules().map(|rules| rules.map(excerpt)) {
        warn(format_args!(
            "these totals mix games of different rules, such as {first} and {second}; --by rule keeps them apart"
        ));
    }
    if tallies.grouping() == Grouping::Rule
        && let Some((_, tally)) = tallies.groups().find(|(rule, tally)| rule.is_none() && tally.games() > 0)
    {
        warn(format_args!(
            "{} of the games have no rule in the input, and are counted on their own",
            format_thousands(tally.games())
        ));
    }
}

/// Warns of soups that were counted twice, and fails if part of a search is missing. The rows of one complete
/// shard pass, because that is the normal input of each job in a sharded search.
fn check_coverage(tallies: &GroupedTally, has_merged: bool, allow_partial: bool) -> Result<()> {
    let tallies = || tallies.groups().map(|(_, tally)| tally);
    let duplicates: u128 = tallies().map(|tally| u128::from(tally.duplicates())).sum();
    if duplicates > 0 {
        warn(format_args!(
            "{} of the games are soups that were counted before",
            format_thousands(duplicates)
        ));
    }
    let mut gaps: Vec<_> =
        tallies().filter(|tally| has_merged || !tally.is_one_shard()).flat_map(Tally::gaps).collect();
    // An interruption is recorded in every group.
    gaps.dedup();
    if gaps.is_empty() {
        return Ok(());
    }
    let message = format!("these totals are partial: {}", report::describe_gaps(&gaps));
    if !allow_partial {
        bail!("{message}; --allow-partial accepts that");
    }
    warn(message);
    Ok(())
}
