//! `life-classify`: says how patterns end.

mod rows;
mod sentence;

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use life_cli::{Count, InOrder, InputArgs, Next, Output, OutputArgs, Progress, Record, TableFormat};
use life_core::format::{Format, Writer, is_apgcode};
use life_core::{Classifier, End, Ending, Shard};
use rows::{Outcome, Rows};

/// Say how patterns end, and what is left of them
///
/// The end is death, stable, oscillation, spaceship, mixed (objects that will never meet), growth or
/// undecided. Each pattern gives one row, in the order of the input, for life-stats to add up.
#[derive(Parser)]
#[command(name = "life-classify", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// In place of rows, pass on the patterns that have this end or leave this object; may be repeated
    #[arg(long, value_name = "END|APGCODE", value_parser = Wanted::parse, conflicts_with = "format")]
    keep: Vec<Wanted>,

    /// An ending that does not hold by generation N is undecided [default: 100000]
    #[arg(long, value_name = "N")]
    max_generations: Option<Count>,

    /// A pattern that gains more than N cells is undecided [default: 100000]
    #[arg(long, value_name = "N")]
    max_growth: Option<Count>,

    /// The form of the rows [default: tsv; on a terminal, a sentence for a single pattern]
    #[arg(long)]
    format: Option<TableFormat>,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-classify r-pentomino
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --count 1000 | life-classify --keep xq4_6frc | life-parse --info";

/// With no result for this long, there is a lull.
const LULL: Duration = Duration::from_millis(250);

#[derive(Clone)]
enum Wanted {
    End(End),
    Object(String),
}

impl Wanted {
    fn parse(text: &str) -> Result<Self, String> {
        if is_apgcode(text) || text.starts_with("ov_") {
            return Ok(Self::Object(text.to_owned()));
        }
        text.parse()
            .map(Self::End)
            .map_err(|error| format!("{error}, or an apgcode such as `life-parse lwss --to apgcode` gives"))
    }

    fn is_met_by(&self, ending: &Ending) -> bool {
        match self {
            Self::End(end) => ending.end == *end,
            Self::Object(code) => ending
                .objects
                .iter()
                .map(|(code, _)| code)
                .chain(&ending.apgcode)
                .any(|own| own.as_str() == code),
        }
    }
}

fn main() -> ExitCode {
    life_cli::run(classify)
}

fn classify(args: Args) -> Result<()> {
    let generations = args
        .max_generations
        .map_or(Ok(Classifier::MAX_GENERATIONS), |count| count.get("--max-generations"))?;
    let growth = args.max_growth.map_or(Ok(Classifier::MAX_GROWTH), |count| count.get("--max-growth"))?;
    let format = args.format.or(args.output.implied());
    let output = args.output.open(if args.keep.is_empty() {
        format.unwrap_or_default().endings()
    } else {
        &["rle"]
    })?;
    let results = InOrder::start(args.input.check(&output)?, args.threads, || {
        let mut classifier = Classifier::default().max_generations(generations).max_growth(growth);
        move |Record { mut pattern, origin }| {
            let ending = classifier.classify(&pattern).context(origin)?;
            Ok(Outcome { shard: Shard::take_from(&mut pattern), pattern, ending })
        }
    })?;

    if args.keep.is_empty() {
        let mut rows = Rows::new(format, &output);
        let result = drain(results, &output, |outcome| rows.write(outcome));
        // The rows before an error are written all the same.
        rows.finish(result.is_ok())?;
        result?;
    } else {
        let mut writer = Writer::new(Format::Rle);
        drain(results, &output, |outcome| match outcome {
            Some(Outcome { pattern, ending, .. })
                if args.keep.iter().any(|wanted| wanted.is_met_by(&ending)) =>
            {
                Ok(writer.write(&pattern, output.clone())?)
            }
            _ => Ok(()),
        })?;
    }
    output.finish()
}

/// Gives `each` every outcome in turn, and `None` whenever there is a lull.
fn drain(
    mut results: InOrder<Outcome>,
    output: &Output,
    mut each: impl FnMut(Option<Outcome>) -> Result<()>,
) -> Result<()> {
    // Down a pipe, life-stats shows the progress.
    let (mut progress, mut done) = (output.is_file().then(|| Progress::new("pattern", None)), 0);
    loop {
        match results.next(LULL) {
            Next::Finished => return Ok(()),
            Next::Waiting => each(None)?,
            Next::Ready(outcomes) => {
                done += outcomes.len() as u64;
                outcomes.into_iter().try_for_each(|outcome| each(Some(outcome?)))?;
            }
        }
        output.clone().flush()?;
        progress.iter_mut().for_each(|progress| progress.update(done));
    }
}
