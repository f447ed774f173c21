//! `life-step`: runs patterns forward.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};
use life_cli::{Count, InputArgs, Output, OutputArgs, Progress, Record, ThreadArgs, usage_error, warn};
use life_core::format::{Format, Writer};
use life_core::{Classifier, End, EngineKind, LimitError, Pattern, Runner};

/// Run patterns forward by a number of generations
#[derive(Parser)]
#[command(name = "life-step", version, before_help = EXAMPLES)]
struct Args {
    /// Run exactly N more generations: 1000, 1_000, 1e6 or 2^20 [default: 1]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<Count>,

    /// Stop at the pattern's ending, or after -n generations if that is sooner; with --every 1, write every step of the game and the extra one
    #[arg(long)]
    to_end: bool,

    /// Also write the start, and every Kth generation after it
    #[arg(long, value_name = "K")]
    every: Option<Count>,

    #[command(flatten)]
    input: InputArgs,

    /// How to compute; the result is the same
    #[arg(long, default_value = "auto")]
    engine: Engine,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-step r-pentomino -n 1103 | life-parse --info
  life-step glider -n 4 --every 1 | life-render
  life-step pi-heptomino --to-end | life-render
  life-soup --size 1000 --grid torus | life-step -n 1e4 | life-render -o ash.png";

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The fastest for the job
    Auto,
    /// Bit-sliced SIMD that skips empty space and settled ash
    Tiles,
    /// Two arrays and a double loop, to check the others by
    Reference,
    #[value(hide = true)]
    Hashlife,
}

/// A long run is cut into slices of about this long, to show progress and send on results between.
const SLICE: Duration = Duration::from_millis(100);

/// The shortest slice. The engine is fastest on multiples of this.
const LEAST_SLICE: u64 = 4;

struct Job {
    runner: Runner,
    /// With a classifier, the most.
    generations: u64,
    classifier: Option<Classifier>,
    every: Option<u64>,
    writer: Writer,
    output: Output,
    last_sent: Instant,
}

fn main() -> ExitCode {
    life_cli::run(step)
}

fn step(args: Args) -> Result<()> {
    let default = if args.to_end { Classifier::MAX_GENERATIONS } else { 1 };
    let generations = args.generations.map_or(Ok(default), |count| count.get("-n"))?;
    let classifier = args.to_end.then(|| Classifier::default().max_generations(generations));
    let every = args.every.map(|every| every.get("--every")).transpose()?;
    if every == Some(0) {
        return Err(usage_error("--every must be at least 1"));
    }
    let mut runner = Runner::default().engine(match args.engine {
        Engine::Auto => EngineKind::Auto,
        Engine::Tiles => EngineKind::Tiles,
        Engine::Reference => EngineKind::Reference,
        Engine::Hashlife => bail!("the hashlife engine is not supported yet"),
    });
    if let Some(threads) = args.threads.limit() {
        runner = runner.threads(threads);
    }

    let (writer, output) = (Writer::new(Format::Rle), args.output.open(&["rle"])?);
    let mut job = Job { runner, generations, classifier, every, writer, output, last_sent: Instant::now() };
    for record in args.input.records(&job.output)? {
        let Record { pattern, origin } = record?;
        let generations = job.length(&pattern, &origin);
        job.run(pattern, generations).context(origin)?;
    }
    job.output.finish()
}

impl Job {
    /// The number of generations to run a pattern for.
    fn length(&mut self, pattern: &Pattern, origin: &str) -> u64 {
        let Some(classifier) = &mut self.classifier else { return self.generations };
        let ending = classifier.classify(pattern);
        if ending.end == End::Undecided {
            warn(format_args!(
                "{origin}: no ending was found in {} generations, so the run stops there",
                ending.generation
            ));
        }
        if ending.end == End::Growth {
            warn(format_args!(
                "{origin}: this grows for ever, so the run stops where that begins, at generation {}",
                ending.generation
            ));
        }
        // Step 1 is generation 0, so generation `steps` is the extra step.
        ending.steps().filter(|_| self.every == Some(1)).unwrap_or(ending.generation)
    }

    fn run(&mut self, pattern: Pattern, total: u64) -> Result<()> {
        // The universe would say so too, but only when it got there.
        pattern.generation().checked_add(total).ok_or(LimitError::Generation)?;
        if self.every.is_some() || total == 0 {
            self.writer.write(&pattern, &mut self.output)?;
        }
        let mut universe = self.runner.start(pattern)?;
        let mut progress = Progress::new("generation", Some(total));
        let (mut done, mut slice) = (0, LEAST_SLICE);
        while done < total {
            let until_next_record =
                self.every.map_or(u64::MAX, |every| every - done % every).min(total - done);
            let (started, generations) = (Instant::now(), slice.min(until_next_record));
            if started - self.last_sent >= SLICE {
                self.output.catch_up();
                self.last_sent = started;
            }
            universe.step(generations)?;
            done += generations;
            if started.elapsed() > SLICE {
                slice = LEAST_SLICE.max(slice / 2);
            } else if generations == slice {
                slice = slice.checked_mul(2).unwrap_or(slice);
            }

            if generations == until_next_record {
                if !self.output.is_file() {
                    progress.make_way();
                }
                self.writer.write(&universe.pattern()?, &mut self.output)?;
            }
            progress.update(done);
        }
        Ok(())
    }
}
