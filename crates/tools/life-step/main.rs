//! `life-step`: runs patterns forward.

mod job;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use job::{Job, Schedule};
use life_cli::{Count, InputArgs, InterruptGuard, MemoryArgs, SaveArgs, ThreadArgs, usage_error};
use life_core::{BigUint, Classifier, EngineKind};

/// Run patterns forward by a number of generations
///
/// If it is interrupted, it writes the current pattern at the generation reached and the later patterns unchanged.
#[derive(Parser)]
#[command(name = "life-step", version, before_help = EXAMPLES)]
struct Args {
    /// Run exactly N more generations: 1000, 1_000, 1e6 or 2^100 [default: 1]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<Count>,

    /// Stop when the pattern has died or settled, or after -n generations [default: 100000]; with --every 1, also write the step that shows the ending
    #[arg(long)]
    to_end: bool,

    /// Also write the start, and every Kth generation after it
    #[arg(long, value_name = "K")]
    every: Option<Count>,

    #[command(flatten)]
    input: InputArgs,

    /// The algorithm to use; they all give the same result
    #[arg(long, default_value = "auto")]
    engine: Engine,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    output: SaveArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-step glider -n 4 --every 1 | life-render
  life-step gosper-gun -n 2^100 | life-parse --info
  life-step pi-heptomino --to-end | life-render
  life-soup --size 1000 --grid torus | life-step -n 1e4 | life-render -o ash.png";

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Switch between tiles and hashlife, whichever is faster at the time
    Auto,
    /// Compute every generation, skipping areas that do not change; best for chaotic patterns
    Tiles,
    /// Skip ahead by remembering what repeats; for rules of range 1 on the infinite plane
    Hashlife,
    /// A plain loop over every cell; slow, for checking the others
    Reference,
}

fn main() -> ExitCode {
    life_cli::run(step)
}

fn step(args: Args) -> Result<()> {
    let default = if args.to_end { Classifier::MAX_GENERATIONS } else { 1 };
    let generations = args.generations.map_or(Ok(default.into()), |count| count.big("-n"))?;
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
    // Looking for an ending is one long call, so the guard cannot wait to be polled.
    let interrupt = if args.to_end { InterruptGuard::at_once() } else { InterruptGuard::delayed() };
    let mut builder = args.memory.universe_builder()?.engine(kind).stop_flag(interrupt.flag());
    if let Some(threads) = args.threads.limit() {
        builder = builder.threads(threads);
    }
    let mut saver = args.output.open()?;
    let records = args.input.records_to_update(&mut saver)?;
    let max_generations = u64::try_from(&generations).unwrap_or(u64::MAX);
    let classifier = args
        .to_end
        .then(|| Classifier::default().max_generations(max_generations).stop_flag(interrupt.flag()));
    let schedule = Schedule { generations, classifier, every };
    let expects_hashlife = kind == EngineKind::HashLife;
    Job { builder, expects_hashlife, schedule, interrupt, records, saver, last_flush: Instant::now() }.run()
}
