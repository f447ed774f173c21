//! `life-diff`: compares two streams of patterns, or checks that one is a true run.

mod report;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use life_cli::{Agreement, InputArgs, MemoryArgs, Output, Record, ThreadArgs, usage_error, warn};
use life_core::compare::{Ignore, RunChecker, Verdict, compare};
use report::Mismatch;

/// Compare two streams of patterns by their cells, or check that each pattern follows from the one before
///
/// It prints nothing and exits with 0 if all agrees. Otherwise it shows the first difference and exits with 1. Trouble,
/// such as a file that cannot be read, is exit code 2.
#[derive(Parser)]
#[command(name = "life-diff", version, before_help = EXAMPLES)]
#[command(
    override_usage = "life-diff [OPTIONS] EXPECTED FOUND\n       life-diff [OPTIONS] --run [PATTERN]..."
)]
struct Args {
    /// Check that each pattern is what the rule makes of the one before; patterns with no generation number are one step apart, and generation 0 after a later one starts a new run
    #[arg(long)]
    run: bool,

    /// Do not count these as differences, as in --ignore position,orientation
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<Aspect>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-step r-pentomino -n 100 --every 1 | life-diff --run
  life-step glider -n 4 | life-diff glider - --ignore position
  life-edit lwss --turn 90 | life-diff lwss - --ignore position,orientation
  life-step pi-heptomino -n 30 --every 1 -r HighLife | life-diff --run -r Life || echo 'not Life'";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Aspect {
    /// A move, which on a torus may wrap around
    Position,
    /// A rotation or reflection; without position, only about the origin or the middle of a bounded grid
    Orientation,
}

fn main() -> ExitCode {
    life_cli::run_comparison(|args: Args| {
        let [position, orientation] =
            [Aspect::Position, Aspect::Orientation].map(|own| args.ignore.contains(&own));
        let ignore = Ignore { position, orientation };
        let output = Output::standard();
        let mismatch = if args.run { check_run(args, ignore, &output) } else { diff(args, ignore, &output) }?;
        let Some(mismatch) = mismatch else { return Ok(Agreement::Same) };
        mismatch.write(ignore, output)?;
        Ok(Agreement::Different)
    })
}

fn diff(args: Args, ignore: Ignore, output: &Output) -> Result<Option<Mismatch>> {
    let [first, second] = args.input.operands() else {
        return Err(usage_error(
            "give two inputs to compare, with - for standard input, or check one with --run",
        ));
    };
    if first == "-" && second == "-" {
        return Err(usage_error("only one of the two inputs can be standard input"));
    }
    args.memory.enforce()?;
    let mut expected = args.input.only(first).records(output)?;
    let mut found = args.input.only(second).records(output)?;
    for number in 1.. {
        let pair = (expected.next().transpose()?, found.next().transpose()?);
        // An input that ends because its writer failed is trouble, and not a shorter stream.
        output.check_input()?;
        match pair {
            (None, None) => break,
            (Some(extra), None) => return Ok(Some(Mismatch::Ends { number, short: second.clone(), extra })),
            (None, Some(extra)) => return Ok(Some(Mismatch::Ends { number, short: first.clone(), extra })),
            (Some(expected), Some(found)) => {
                let difference = compare(&expected.pattern, &found.pattern, ignore);
                if let Some(difference) = difference.with_context(|| format!("record {number}"))? {
                    return Ok(Some(Mismatch::Cells {
                        number,
                        found,
                        source: Some(expected.origin),
                        difference,
                    }));
                }
            }
        }
    }
    Ok(None)
}

fn check_run(mut args: Args, ignore: Ignore, output: &Output) -> Result<Option<Mismatch>> {
    args.input.selection.is_run = true;
    let mut builder = args.memory.universe_builder()?;
    if let Some(threads) = args.threads.limit() {
        builder = builder.threads(threads);
    }
    let mut checker = RunChecker::new(builder, ignore);
    let (mut number, mut has_checked) = (0, false);
    let mut current_input = None;
    for record in args.input.records(output)? {
        let Record { pattern, origin } = record?;
        let is_same_input = current_input.replace(origin.clone()).as_ref() == Some(&origin);
        number = if is_same_input { number + 1 } else { 1 };
        match checker.check(pattern).with_context(|| format!("{origin}: record {number}"))? {
            Verdict::Starts => {}
            Verdict::Follows => has_checked = true,
            Verdict::Differs(difference) => {
                let found = Record { pattern: checker.latest().context("no record")?.clone(), origin };
                return Ok(Some(Mismatch::Cells { number, found, source: None, difference: *difference }));
            }
        }
    }
    output.check_input()?;
    // A program that crashes before it prints must not pass its test.
    ensure!(number > 0, "the input holds no pattern, so there is no run to check");
    if !has_checked {
        warn("no pattern comes after another of its run, so nothing was checked");
    }
    Ok(None)
}
