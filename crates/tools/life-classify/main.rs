//! `life-classify`: says how patterns end.

mod keep;
mod rows;
mod sentence;
mod unique;

use std::collections::HashSet;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use keep::Test;
use life_cli::{
    Answer, ColumnArgs, IDENTITY_KEYS, InputArgs, LimitArgs, MemoryArgs, Next, OrderedResults, Output,
    OutputArgs, Progress, Record, TableFormat, ThreadArgs,
};
use life_core::tally::{GameLimits, SearchNote};
use life_core::{Classifier, Pattern, Piece, Shard};
use rows::{RowBatch, Rows};
use unique::Key;

/// Say how patterns end, and what is left of them
///
/// The end is death, stable, oscillation, spaceship, mixed (objects that will never meet), growth (a gun, rake or
/// puffer) or undecided. Each pattern gives one row, in the order of the input, which life-stats can add up.
#[derive(Parser)]
#[command(name = "life-classify", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Also say what each pattern is: its kind, mod, heat, symmetry, range of rules and more
    #[arg(long, conflicts_with_all = ["keep", "split", "unique"])]
    identify: bool,

    /// Instead of rows, write the patterns that pass TEST: an end (mixed), a kind (gun), an object that is left (toad, xp2_7e, 'xp*') or a comparison ('period>=3'); repeat it to keep those that pass any
    #[arg(long, value_name = "TEST", value_parser = Test::parse, conflicts_with_all = ["format", "columns"])]
    keep: Vec<Test>,

    /// Instead of rows, write each object of the ending as a pattern of its own; --keep then tests the objects
    #[arg(long, conflicts_with_all = ["format", "columns"])]
    split: bool,

    /// With --split, write only the first of each object; otherwise, only the first pattern that leaves each set of objects
    #[arg(long, conflicts_with_all = ["format", "columns"])]
    unique: bool,

    /// For a growing or undecided pattern, list the objects that have settled or escaped so far
    #[arg(long)]
    partial: bool,

    #[command(flatten)]
    limits: LimitArgs,

    /// The format of the rows [default: tsv; on a terminal, a single pattern is described in words]
    #[arg(long)]
    format: Option<TableFormat>,

    #[command(flatten)]
    columns: ColumnArgs,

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
  life-classify gosper-gun --identify
  life-classify glider lwss pulsar --columns name,period,heat
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --seed 1 --count 1000 | life-classify --keep lwss | life-parse --info
  life-soup --seed 1 --count 1000 | life-classify --split --keep 'period>2' --unique | life-render";

/// How long to wait for a result before writing what has been held back.
const WAIT: Duration = Duration::from_millis(250);

/// The settings from which each worker thread makes its own classifier.
#[derive(Clone, Copy)]
struct Settings {
    limits: GameLimits,
    partial: bool,
}

impl Settings {
    fn classifier(self) -> Classifier {
        self.limits.classifier().partial_census(self.partial)
    }
}

fn main() -> ExitCode {
    life_cli::run(|args: Args| {
        args.memory.watch()?;
        let settings = Settings { limits: args.limits.limits()?, partial: args.partial };
        if args.split || args.unique || !args.keep.is_empty() {
            write_patterns(args, settings)
        } else {
            write_rows(args, settings)
        }
    })
}

fn write_rows(args: Args, settings: Settings) -> Result<()> {
    let format = args.format.or(args.output.implied());
    let output = args.output.open(format.unwrap_or_default().extensions())?;
    output.mark_as_stream();
    let identifies = args.identify || args.columns.names().any(|name| IDENTITY_KEYS.contains(&name));
    let mut rows = Rows::new(format, identifies, &args.columns, &output)?;
    let results = OrderedResults::start(args.input.sources(&output)?, args.threads, || {
        let mut classifier = settings.classifier();
        let mut formatter = rows.formatter();
        move |Record { pattern, origin }: &mut Record, batch: &mut Batch<RowBatch>| {
            let is_countable = !pattern.prefers_quadtree() || pattern.population().bits() <= u64::BITS.into();
            ensure!(is_countable, "{origin}: a pattern of 2^64 cells or more cannot be classified");
            let answer = Answer::find(&mut classifier, pattern, identifies, origin);
            let note = SearchNote::take_from(pattern, settings.limits);
            batch.records += 1;
            formatter.add(pattern, answer, note, &mut batch.output)
        }
    })?;
    let result = drain(results, &output, |batch| rows.write(batch));
    // The rows before an error are written all the same.
    rows.finish(result.is_ok())?;
    result?;
    output.finish()
}

fn write_patterns(args: Args, settings: Settings) -> Result<()> {
    let mut saver = args.output.open_patterns(None)?;
    let output = saver.output().clone();
    let (splits, is_unique) = (args.split, args.unique);
    let identifies = args.keep.iter().any(Test::needs_identity);
    let sources = if splits { args.input.sources(&output) } else { args.input.sources_to_update(&mut saver) };
    let results = OrderedResults::start(sources?, args.threads, || {
        let mut classifier = settings.classifier();
        let tests = args.keep.clone();
        move |Record { pattern, origin }: &mut Record, batch: &mut Batch<Vec<(Pattern, Option<Key>)>>| {
            // A selection from a shard is not a shard.
            Shard::take_from(pattern);
            batch.records += 1;
            let passes = |candidate: &Pattern, answer: &Answer| {
                tests.is_empty() || tests.iter().any(|test| test.is_passed_by(candidate, answer))
            };
            if !splits {
                let answer = Answer::find(&mut classifier, pattern, identifies, origin);
                if passes(pattern, &answer) {
                    batch
                        .output
                        .push((pattern.clone(), is_unique.then(|| Key::of_ending(pattern, answer.ending()))));
                }
                return Ok(());
            }
            for Piece { pattern: object, apgcode, .. } in
                objects_of(pattern, &mut classifier).context(origin.clone())?
            {
                if tests.is_empty()
                    || passes(&object, &Answer::find(&mut classifier, &object, identifies, origin))
                {
                    let key = is_unique.then(|| Key::of_object(&object, apgcode));
                    batch.output.push((object, key));
                }
            }
            Ok(())
        }
    })?;
    let mut seen = HashSet::new();
    let mut write = |(pattern, key): (Pattern, Option<Key>)| {
        if key.is_none_or(|key| seen.insert(key)) { saver.write_work(&pattern) } else { Ok(()) }
    };
    match drain(results, &output, |kept| kept.into_iter().flatten().try_for_each(&mut write)) {
        Ok(()) => saver.finish(),
        Err(error) => Err(saver.abandon(error)),
    }
}

/// The objects that `pattern` ends as. Each is named by its apgcode or kind, and a comment says where it came from.
fn objects_of(pattern: &Pattern, classifier: &mut Classifier) -> Result<Vec<Piece>> {
    let (ending, mut pieces) = classifier.split(pattern)?;
    for Piece { pattern: object, apgcode, .. } in &mut pieces {
        let kind = ending.kind().map_or("object", |kind| kind.as_str());
        object.set_name(apgcode.as_ref().map_or(kind, |apgcode| apgcode.as_str()));
        object.set_comments(pattern.name().map(|name| format!("From {name}.")));
    }
    Ok(pieces)
}

/// A worker's output for a batch of records, and the number of those records.
#[derive(Default)]
struct Batch<T> {
    output: T,
    records: u64,
}

/// Passes each batch's output to `write` in order, and passes `None` whenever the next one is slow to come.
fn drain<T: Default + Send + 'static>(
    mut results: OrderedResults<Batch<T>>,
    output: &Output,
    mut write: impl FnMut(Option<T>) -> Result<()>,
) -> Result<()> {
    // In a pipeline, life-stats shows the progress.
    let mut progress = output.is_file().then(|| Progress::new("pattern", None));
    let mut records_done = 0;
    loop {
        match results.next(WAIT) {
            Next::Finished => return Ok(()),
            Next::Idle => output.flush_before_wait(),
            Next::Waiting => write(None)?,
            Next::Ready(batch, result) => {
                write(Some(batch.output)).and(result)?;
                records_done += batch.records;
            }
        }
        output.clone().flush()?;
        if let Some(progress) = &mut progress {
            progress.update(records_done);
        }
    }
}
