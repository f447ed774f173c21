//! How a tool ends: with 0 for success, 1 for bad input or a failed run, 2 for bad usage, or by the signal that
//! stopped it. A comparison ends as `diff` does.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use clap::Parser;
use life_core::SimdCap;

use crate::errors::{Interrupted, PIPE_WAS_CLOSED, UsageError, usage_error};
use crate::generate::{Document, ExitMeanings};
use crate::hints::hint_for;
use crate::interrupt::die_if_signalled;
use crate::messages::{TOOL_NAME, note};

const EXIT_USAGE: u8 = 2;

/// The exit codes of one kind of tool.
#[derive(Clone, Copy)]
struct Exits {
    meanings: ExitMeanings,
    failure: u8,
    /// The code when the reader of the output has gone, as with `| head`.
    closed_pipe: u8,
}

const FILTER_EXITS: Exits = Exits {
    meanings: [
        "Success, or the program reading the output has closed the pipe.",
        "Bad input, an unknown rule, or a run that failed.",
        "Bad usage, such as an unknown flag.",
    ],
    failure: 1,
    closed_pipe: 0,
};

/// A comparison writes only when it has found a difference, so a closed pipe means that there is one.
const COMPARISON_EXITS: Exits = Exits {
    meanings: [
        "All agrees.",
        "There is a difference.",
        "Trouble: bad input, bad usage, or a run that failed.",
    ],
    failure: 2,
    closed_pipe: Agreement::Different as u8,
};

/// What a comparison found, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// There is no difference.
    Same = 0,
    /// There is one.
    Different = 1,
}

/// The whole of a tool's `main`: parses the flags, runs `tool` and reports how it ended.
pub fn run<A: Parser>(tool: fn(A) -> Result<()>) -> ExitCode {
    run_with(FILTER_EXITS, |args| tool(args).map(|()| ExitCode::SUCCESS))
}

/// As [`run`], for a tool that exits with 1 for a difference and 2 for any failure.
pub fn run_comparison<A: Parser>(tool: fn(A) -> Result<Agreement>) -> ExitCode {
    run_with(COMPARISON_EXITS, |args| tool(args).map(|agreement| (agreement as u8).into()))
}

fn run_with<A: Parser>(exits: Exits, tool: impl FnOnce(A) -> Result<ExitCode>) -> ExitCode {
    let command = A::command().arg(Document::flag());
    TOOL_NAME.get_or_init(|| command.get_name().to_owned());
    let result = match command.try_get_matches() {
        Ok(matches) => match Document::requested(&matches) {
            Some(document) => finish_printing(document.print(A::command(), exits.meanings)),
            None => apply_simd_cap()
                .and_then(|()| tool(A::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))),
        },
        Err(error) if error.use_stderr() => error.exit(),
        // clap delivers --help and --version as errors, and its own `exit` ignores a failure to print them.
        Err(help) => finish_printing(help.print()),
    };
    let was_interrupted = result.as_ref().is_err_and(|error| error.is::<Interrupted>());
    let code = result.unwrap_or_else(|error| report(&error, A::command, exits));
    die_if_signalled(was_interrupted);
    code
}

/// Caps the instruction set as `$LIFE_SIMD` asks.
fn apply_simd_cap() -> Result<()> {
    let Some(name) = std::env::var_os("LIFE_SIMD").filter(|name| !name.is_empty()) else { return Ok(()) };
    let caps = [("baseline", SimdCap::Baseline), ("avx2", SimdCap::Avx2), ("avx512", SimdCap::Avx512)];
    let cap = caps.into_iter().find(|&(known, _)| name == known);
    cap.map(|(_, cap)| cap.apply()).ok_or_else(|| usage_error("LIFE_SIMD must be baseline, avx2 or avx512"))
}

/// Ends after the help or another document, whose reader may stop early.
fn finish_printing(printed: io::Result<()>) -> Result<ExitCode> {
    match printed.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write standard output")
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn report(error: &anyhow::Error, command: fn() -> clap::Command, exits: Exits) -> ExitCode {
    match error.downcast_ref() {
        Some(UsageError::NoInput) => {
            let _ = write!(io::stderr(), "{}", command().render_help());
            ExitCode::from(EXIT_USAGE)
        }
        Some(UsageError::BadFlags(message)) => {
            note(message);
            ExitCode::from(EXIT_USAGE)
        }
        None if PIPE_WAS_CLOSED.load(Ordering::Relaxed) => exits.closed_pipe.into(),
        None => {
            match hint_for(error) {
                Some(hint) => note(format_args!("{error:#} ({hint})")),
                None => note(format_args!("{error:#}")),
            }
            exits.failure.into()
        }
    }
}
