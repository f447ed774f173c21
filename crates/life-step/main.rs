//! `life-step`: runs patterns forward.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use clap::{Parser, ValueEnum};
use life_cli::{
    Count, InputArgs, InterruptGuard, Interrupted, MemoryArgs, Output, OutputArgs, Progress, Record,
    ThreadArgs, usage_error, warn,
};
use life_core::format::Writer;
use life_core::{
    BigUint, Classifier, EndingKind, EngineKind, LimitError, Pattern, Universe, UniverseBuilder,
};

/// Run patterns forward by a number of generations
///
/// If it is interrupted, it writes the generation that it reached and exits with 130.
#[derive(Parser)]
#[command(name = "life-step", version, before_help = EXAMPLES)]
struct Args {
    /// Run exactly N more generations: 1000, 1_000, 1e6 or 2^100 [default: 1]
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
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-step glider -n 4 --every 1 | life-render
  life-step gosper-gun -n 2^100 | life-parse --info
  life-step pi-heptomino --to-end | life-render
  life-soup --size 1000 --grid torus | life-step -n 1e4 | life-render -o ash.png";

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Whichever of the next two is seen to be faster as the run goes on
    Auto,
    /// SIMD that skips empty space and settled ash; for chaos
    Tiles,
    /// Leaps through whatever repeats; for rules of range 1 on the infinite plane
    Hashlife,
    /// Two arrays and a loop, to check the others by
    Reference,
}

/// Results are sent on at least this often during a run.
const LULL: Duration = Duration::from_millis(100);

struct Job {
    runner: UniverseBuilder,
    /// Whether HashLife was asked for, until it has been said that a pattern cannot have it.
    expects_hashlife: bool,
    /// With a classifier, the most.
    generations: BigUint,
    classifier: Option<Classifier>,
    every: Option<BigUint>,
    writer: Writer,
    output: Output,
    last_sent: Instant,
}

fn main() -> ExitCode {
    life_cli::run(step)
}

fn step(args: Args) -> Result<()> {
    let default = if args.to_end { Classifier::MAX_GENERATIONS } else { 1 };
    let generations = args.generations.map_or(Ok(default.into()), |count| count.big("-n"))?;
    let classifier = args
        .to_end
        .then(|| Classifier::default().max_generations(u64::try_from(&generations).unwrap_or(u64::MAX)));
    let every = args.every.map(|every| every.big("--every")).transpose()?;
    if every == Some(BigUint::ZERO) {
        return Err(usage_error("--every must be at least 1"));
    }
    let kind = match args.engine {
        Engine::Auto => EngineKind::Auto,
        Engine::Tiles => EngineKind::Tiles,
        Engine::Hashlife => EngineKind::HashLife,
        Engine::Reference => EngineKind::Reference,
    };
    let mut runner = UniverseBuilder::default()
        .engine(kind)
        .max_memory(args.memory.bytes())
        .stop_flag(InterruptGuard::flag());
    if let Some(threads) = args.threads.limit() {
        runner = runner.threads(threads);
    }
    let ((format, output), expects_hashlife) = (args.output.open_stream()?, kind == EngineKind::HashLife);
    let mut job = Job {
        runner,
        expects_hashlife,
        generations,
        classifier,
        every,
        writer: Writer::new(format),
        output,
        last_sent: Instant::now(),
    };
    for record in args.input.records(&job.output)? {
        let Record { pattern, origin } = record?;
        let generations = job.length(&pattern, &origin);
        if let Some(reached) = job.run(pattern, &generations, &origin).with_context(|| origin.clone())? {
            job.output.finish()?;
            return Err(anyhow!(Interrupted)
                .context(format!("{origin}: wrote generation {reached}, and no later record")));
        }
    }
    job.output.finish()
}

impl Job {
    /// The number of generations to run a pattern for.
    fn length(&mut self, pattern: &Pattern, origin: &str) -> BigUint {
        let Some(classifier) = &mut self.classifier else { return self.generations.clone() };
        let ending = classifier.classify(pattern);
        if ending.end == EndingKind::Undecided && pattern.prefers_quadtree() && ending.generation == 0 {
            warn(format_args!("{origin}: this is too vast to look for its ending, so it is not run"));
        } else if ending.end == EndingKind::Undecided {
            warn(format_args!(
                "{origin}: no ending was found in {} generations, so the run stops there",
                ending.generation
            ));
        }
        if ending.end == EndingKind::Growth {
            warn(format_args!(
                "{origin}: this grows for ever, so the run stops where that begins, at generation {}",
                ending.generation
            ));
        }
        // Step 1 is generation 0, so generation `steps` is the extra step.
        ending.steps().filter(|_| self.every == Some(1_u8.into())).unwrap_or(ending.generation).into()
    }

    /// Gives the generation that was reached if the run is interrupted.
    fn run(&mut self, pattern: Pattern, total: &BigUint, origin: &str) -> Result<Option<BigUint>> {
        let (start, end) = (pattern.generation().clone(), pattern.generation() + total);
        if self.every.is_some() || start == end {
            self.writer.write(&pattern, &mut self.output)?;
        }
        let mut universe = self.runner.start(pattern).map_err(|error| with_hint(error, &start))?;
        if universe.engine() != EngineKind::HashLife && std::mem::take(&mut self.expects_hashlife) {
            warn(format_args!(
                "{origin}: hashlife runs only rules of range 1 on the infinite plane, so tiles is used"
            ));
        }
        let (mut progress, mut interrupt) =
            (Progress::new("generation", total.try_into().ok()), InterruptGuard::default());
        let (mut written, mut goal) = (start.clone(), start.clone());
        while *universe.generation() < end {
            if *universe.generation() == goal {
                goal = self.every.as_ref().map_or(end.clone(), |every| (&goal + every).min(end.clone()));
            }
            if self.last_sent.elapsed() >= LULL {
                self.output.flush_pending();
                self.last_sent = Instant::now();
            }
            universe.step_toward(&goal).map_err(|error| with_hint(error, universe.generation()))?;
            let is_interrupted = interrupt.is_interrupted();
            if *universe.generation() == goal
                || is_interrupted && (*universe.generation() > written || self.every.is_none())
            {
                self.write(&universe, &mut progress)?;
                written = goal.clone();
            }
            if is_interrupted {
                return Ok(Some(universe.generation().clone()));
            }
            progress.update((universe.generation() - &start).try_into().unwrap_or(u64::MAX));
        }
        Ok(None)
    }

    fn write(&mut self, universe: &Universe, progress: &mut Progress) -> Result<()> {
        if !self.output.is_file() {
            progress.make_way();
        }
        let pattern = universe.pattern().map_err(|error| with_hint(error, universe.generation()))?;
        Ok(self.writer.write(&pattern, &mut self.output)?)
    }
}

fn with_hint(error: LimitError, generation: &BigUint) -> anyhow::Error {
    match error {
        LimitError::Memory => anyhow!("at generation {generation}, {error}; --max-memory raises the limit"),
        _ => anyhow!("at generation {generation}, {error}"),
    }
}
