//! `life-classify`: says how patterns end.

mod rows;
mod sentence;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use life_cli::{
    Count, InputArgs, MemoryArgs, Next, OrderedResults, Output, OutputArgs, Progress, Record, TableFormat,
    ThreadArgs,
};
use life_core::format::{Format, ReadError, Writer, is_apgcode};
use life_core::{Apgcode, Classifier, Ending, EndingKind, Shard};
use rows::{RowBatch, Rows};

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

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,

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
    End(EndingKind),
    /// An apgcode as it was typed, and as it is canonical if it is an object of Life.
    Object([String; 2]),
}

impl Wanted {
    fn parse(text: &str) -> Result<Self, String> {
        if text.starts_with("ov_") {
            return Ok(Self::Object([text, text].map(str::to_owned)));
        }
        if is_apgcode(text) {
            let ending = Classifier::default()
                .max_generations(0)
                .classify(&text.parse().map_err(|error: ReadError| error.fault.to_string())?);
            let canonical = ending.apgcode.as_ref().map_or(text, Apgcode::as_str);
            return Ok(Self::Object([text, canonical].map(str::to_owned)));
        }
        text.parse()
            .map(Self::End)
            .map_err(|error| format!("{error}, or an apgcode such as `life-parse lwss --to apgcode` gives"))
    }

    fn is_met_by(&self, ending: &Ending) -> bool {
        match self {
            Self::End(end) => ending.end == *end,
            Self::Object(codes) => ending
                .objects
                .iter()
                .map(|(code, _)| code)
                .chain(&ending.apgcode)
                .any(|own| codes.iter().any(|code| own.as_str() == code)),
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
    args.memory.enforce()?;
    let format = args.format.or(args.output.implied());
    let (kept, output) = match args.keep[..] {
        [] => (Format::Stream, args.output.open(format.unwrap_or_default().extensions())?),
        _ => args.output.open_stream()?,
    };
    let sources = args.input.check(&output)?;
    let classifier = || Classifier::default().max_generations(generations).max_growth(growth);

    if args.keep.is_empty() {
        let mut rows = Rows::new(format, &output);
        let results = OrderedResults::start(sources, args.threads, || {
            let (mut classifier, mut formatter) = (classifier(), rows.formatter());
            move |record: &mut Record, made: &mut Batch<RowBatch>| {
                ensure!(
                    !record.pattern.prefers_quadtree() || record.pattern.population().bits() <= 64,
                    "{}: a pattern of 2^64 cells or more cannot be classified",
                    record.origin
                );
                let (ending, shard) =
                    (classifier.classify(&record.pattern), Shard::take_from(&mut record.pattern));
                made.records += 1;
                formatter.add(&record.pattern, ending, shard, &mut made.made)
            }
        })?;
        let result = drain(results, &output, |made| rows.write(made));
        // The rows before an error are written all the same.
        rows.finish(result.is_ok())?;
        result?;
    } else {
        let results = OrderedResults::start(sources, args.threads, || {
            let (mut classifier, mut writer, keep) = (classifier(), Writer::new(kept), args.keep.clone());
            move |record: &mut Record, kept: &mut Batch<Vec<u8>>| {
                let ending = classifier.classify(&record.pattern);
                // What is kept of a shard is not a shard.
                Shard::take_from(&mut record.pattern);
                kept.records += 1;
                if keep.iter().any(|wanted| wanted.is_met_by(&ending)) {
                    writer.write(&record.pattern, &mut kept.made)?;
                }
                Ok(())
            }
        })?;
        drain(results, &output, |kept| Ok(output.clone().write_all(&kept.unwrap_or_default())?))?;
    }
    output.finish()
}

/// What some records have made, and how many they were.
#[derive(Default)]
struct Batch<T> {
    made: T,
    records: u64,
}

/// Gives `each` what every batch made in turn, and `None` whenever there is a lull.
fn drain<T: Default + Send + 'static>(
    mut results: OrderedResults<Batch<T>>,
    output: &Output,
    mut each: impl FnMut(Option<T>) -> Result<()>,
) -> Result<()> {
    // Down a pipe, life-stats shows the progress.
    let (mut progress, mut done) = (output.is_file().then(|| Progress::new("pattern", None)), 0);
    loop {
        match results.next(LULL) {
            Next::Finished => return Ok(()),
            Next::Waiting => each(None)?,
            Next::Ready(Batch { made, records }, result) => {
                each(Some(made)).and(result)?;
                done += records;
            }
        }
        output.clone().flush()?;
        progress.iter_mut().for_each(|progress| progress.update(done));
    }
}
