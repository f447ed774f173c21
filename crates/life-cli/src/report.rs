//! Errors, warnings and exit codes: 0 for success, 1 for bad input or a failed run, 2 for bad usage, and 130 after
//! a signal.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result};
use clap::Parser;
use life_core::text::printable;
use thiserror::Error;

use crate::generate::Document;
use crate::hints::hint_for;
use crate::interrupt::{EXIT_INTERRUPTED, remove_temporary_files};

const EXIT_USAGE: u8 = 2;

static TOOL_NAME: OnceLock<String> = OnceLock::new();
static PIPE_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// The warnings held back by [`hold_warnings`], or `None` if they are printed as they come.
static HELD_WARNINGS: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// Records whether a write failed because nobody was reading. Libraries wrap such an error in ways that hide its
/// kind, so it is recorded where it happens.
pub(crate) fn note_if_closed_pipe(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        PIPE_WAS_CLOSED.store(true, Ordering::Relaxed);
    }
}

#[derive(Debug, Error)]
pub(crate) enum UsageError {
    /// The tool was run on a terminal with nothing to read, so its help is printed.
    #[error("no input")]
    NoInput,
    #[error("{0}")]
    BadFlags(String),
}

/// The tool was stopped by a signal, and has written what it had. It exits with 130.
#[derive(Debug, Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A mistake in the flags that only shows after clap has parsed them. The tool exits with 2.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    UsageError::BadFlags(message.to_string()).into()
}

/// The whole of a tool's `main`: parses the flags, runs `tool` and reports how it ended.
pub fn run<A: Parser>(tool: fn(A) -> Result<()>) -> ExitCode {
    let command = A::command().arg(Document::flag());
    TOOL_NAME.get_or_init(|| command.get_name().to_owned());
    let result = match command.try_get_matches() {
        Ok(matches) => match Document::requested(&matches) {
            Some(document) => finish_printing(document.print(A::command())),
            None => tool(A::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())),
        },
        Err(error) if error.use_stderr() => error.exit(),
        // clap delivers --help and --version as errors, and its own `exit` ignores a failure to print them.
        Err(help) => finish_printing(help.print()),
    };
    result.map_or_else(|error| report(&error, A::command), |()| ExitCode::SUCCESS)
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
            if error.is::<Interrupted>() { ExitCode::from(EXIT_INTERRUPTED) } else { ExitCode::FAILURE }
        }
    }
}

/// Ends the tool with exit code 1, from any thread. It does not allocate, since the allocator calls it.
pub(crate) fn exit_out_of_memory(cause: &str) -> ! {
    remove_temporary_files();
    let _ = writeln!(io::stderr(), "{}: out of memory: {cause}", tool_name());
    signal_hook::low_level::exit(1)
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    const MAX_HELD: usize = 100;
    match &mut *HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(held) if held.len() < MAX_HELD => held.push(message.to_string()),
        Some(_) => {}
        None => note(format_args!("warning: {message}")),
    }
}

/// Holds warnings back while a full-screen display is up. They are printed when the result is dropped.
pub fn hold_warnings() -> impl Drop {
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            let held = HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).take();
            held.into_iter().flatten().for_each(warn);
        }
    }
    *HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner) = Some(Vec::new());
    Hold
}

/// Prints a line on standard error, after the tool's name.
pub fn note(message: impl Display) {
    // A single write keeps the lines of a pipeline's tools apart. If it fails there is nobody to tell.
    let line = format!("{}: {}\n", tool_name(), printable(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

fn tool_name() -> &'static str {
    TOOL_NAME.get().map_or("life-tools", String::as_str)
}
