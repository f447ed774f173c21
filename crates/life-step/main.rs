//! `life-step`: runs patterns forward.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};
use life_cli::{Count, InputArgs, Output, OutputArgs, Progress, Record, usage_error};
use life_core::format::{Format, Writer};
use life_core::{EngineKind, LimitError, Pattern, Runner};

/// Run patterns forward by a number of generations
#[derive(Parser)]
#[command(name = "life-step", version, before_help = EXAMPLES)]
struct Args {
    /// Run exactly N more generations: 1000, 1_000, 1e6 or 2^20
    #[arg(short = 'n', long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    generations: Count,

    /// Also write the start, and every Kth generation after it
    #[arg(long, value_name = "K")]
    every: Option<Count>,

    #[command(flatten)]
    input: InputArgs,

    /// How to compute; the result is the same
    #[arg(long, default_value = "auto")]
    engine: Engine,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-step r-pentomino -n 1103 | life-parse --info
  life-step glider -n 4 --every 1 | life-render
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
    generations: u64,
    every: Option<u64>,
    writer: Writer,
    output: Output,
    last_sent: Instant,
}

fn main() -> ExitCode {
    life_cli::run(step)
}

fn step(args: Args) -> Result<()> {
    let generations = args.generations.get("-n")?;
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
    if let Some(threads) = args.threads {
        runner = runner.threads(threads);
    }

    let (writer, output) = (Writer::new(Format::Rle), args.output.open(&["rle"])?);
    let mut job = Job { runner, generations, every, writer, output, last_sent: Instant::now() };
    for record in args.input.records(&job.output)? {
        let Record { pattern, origin } = record?;
        job.run(pattern).context(origin)?;
    }
    job.output.finish()
}

impl Job {
    fn run(&mut self, pattern: Pattern) -> Result<()> {
        pattern.generation().checked_add(self.generations).ok_or(LimitError::Generation)?;
        if self.every.is_some() || self.generations == 0 {
            self.writer.write(&pattern, &mut self.output)?;
        }
        let mut universe = self.runner.start(pattern)?;
        let mut progress = Progress::new("generation", self.generations);
        let (mut done, mut slice) = (0, LEAST_SLICE);
        while done < self.generations {
            let until_next_record =
                self.every.map_or(u64::MAX, |every| every - done % every).min(self.generations - done);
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
