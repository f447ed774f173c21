//! How a tool ends: with 0 for success, 1 for bad input or a failed run, 2 for bad usage, or by the signal that
//! stopped it.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use clap::Parser;
use life_core::SimdCap;

use crate::errors::{Interrupted, PIPE_WAS_CLOSED, UsageError, note_if_closed_pipe, usage_error};
use crate::generate::Document;
use crate::hints::hint_for;
use crate::interrupt::die_if_signalled;
use crate::messages::{TOOL_NAME, note};

const EXIT_USAGE: u8 = 2;

/// The whole of a tool's `main`: parses the flags, runs `tool` and reports how it ended.
pub fn run<A: Parser>(tool: fn(A) -> Result<()>) -> ExitCode {
    let command = A::command().arg(Document::flag());
    TOOL_NAME.get_or_init(|| command.get_name().to_owned());
    let result = match command.try_get_matches() {
        Ok(matches) => match Document::requested(&matches) {
            Some(document) => finish_printing(document.print(A::command())),
            None => apply_simd_cap()
                .and_then(|()| tool(A::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))),
        },
        Err(error) if error.use_stderr() => error.exit(),
        // clap delivers --help and --version as errors, and its own `exit` ignores a failure to print them.
        Err(help) => finish_printing(help.print()),
    };
    let was_interrupted = result.as_ref().is_err_and(|error| error.is::<Interrupted>());
    let code = result.map_or_else(|error| report(&error, A::command), |()| ExitCode::SUCCESS);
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

fn finish_printing(printed: io::Result<()>) -> Result<()> {
    let flushed = printed.and_then(|()| io::stdout().flush());
    flushed.inspect_err(note_if_closed_pipe).context("cannot write standard output")
}

fn report(error: &anyhow::Error, command: fn() -> clap::Command) -> ExitCode {
    match error.downcast_ref() {
        Some(UsageError::NoInput) => {
            let _ = write!(io::stderr(), "{}", command().render_help());
            ExitCode::from(EXIT_USAGE)
        }
        Some(UsageError::BadFlags(message)) => {
            note(message);
            ExitCode::from(EXIT_USAGE)
        }
        // The reader has all that it wants, as with `| head`.
        None if PIPE_WAS_CLOSED.load(Ordering::Relaxed) => ExitCode::SUCCESS,
        None => {
            match hint_for(error) {
                Some(hint) => note(format_args!("{error:#} ({hint})")),
                None => note(format_args!("{error:#}")),
            }
            ExitCode::FAILURE
        }
    }
}
