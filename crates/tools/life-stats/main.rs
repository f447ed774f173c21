//! `life-stats`: adds up the rows of `life-classify`, and merges totals that it saved earlier.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use life_cli::{InterruptGuard, Progress, ReportArgs, Totals, or_standard_input, read_totals};
use life_core::tally::Grouping;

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

    #[command(flatten)]
    report: ReportArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --seed 1 --count 1000 --shard 1/2 | life-classify | life-stats -o 1.json
  life-soup --seed 1 --count 1000 --shard 2/2 | life-classify | life-stats -o 2.json
  life-stats 1.json 2.json
  life-parse pi-heptomino --rules B3/S23..B38/S238 | life-classify | life-stats --by rule --summary
  life-stats 1.json 2.json -o chart.png";

/// How often to check for Ctrl-C and update the progress line.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    life_cli::run(stats)
}

fn stats(args: Args) -> Result<()> {
    let mut report = args.report.open()?;
    let files: Vec<_> = or_standard_input(args.files)?
        .into_iter()
        .map(|path| InputFile { is_replaced: report.output().replaces(&path), path })
        .collect();
    if files.iter().any(|file| file.is_replaced) {
        report.replace_input()?;
    }
    let (totals, is_interrupted) = read_all(files, args.report.grouping())?;
    report.write(totals, is_interrupted)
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
        sender.send(files.iter().try_for_each(|file| read_totals(&file.path, file.is_replaced, &shared)))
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
