//! Errors, warnings and exit codes: 0 for success, 1 for bad input or a failed run, 2 for bad usage.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use clap::{FromArgMatches, Parser};
use life_core::text::printable;
use thiserror::Error;

use crate::generate::Document;

static TOOL: OnceLock<String> = OnceLock::new();

/// The warnings that wait to be printed, while there is a hold on them.
static HELD: Mutex<Option<Vec<String>>> = Mutex::new(None);
static PIPE_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Notes that a write failed because nobody was reading. Libraries wrap such an error in ways that hide
/// its kind, so it is noted where it happens.
pub(crate) fn note_closed_pipe() {
    PIPE_WAS_CLOSED.store(true, Ordering::Relaxed);
}

#[derive(Debug, Error)]
pub(crate) enum Usage {
    /// The user may not know what the tool is, so gets its help.
    #[error("no input")]
    NoInput,
    #[error("{0}")]
    Wrong(String),
}

/// The tool was stopped by a signal, and has written what it had. It exits with 130.
#[derive(Debug, Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A mistake in the flags that only shows after clap has parsed them.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    Usage::Wrong(message.to_string()).into()
}

/// The whole of a tool's `main`: parses the flags, runs `tool` and reports how it ended.
pub fn run<A: Parser>(tool: fn(A) -> anyhow::Result<()>) -> ExitCode {
    let command = A::command().arg(Document::flag());
    TOOL.get_or_init(|| command.get_name().to_owned());
    let matches = command.get_matches();
    let result = match Document::asked_for(&matches) {
        Some(document) => document.print(A::command()).or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error.into()) }
        }),
        None => tool(FromArgMatches::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    match error.downcast_ref() {
        Some(Usage::NoInput) => {
            let _ = write!(io::stderr(), "{}", A::command().render_help());
            ExitCode::from(2)
        }
        Some(Usage::Wrong(message)) => {
            say(message);
            ExitCode::from(2)
        }
        // Whoever was reading has all that they want, as with `| head`.
        None if PIPE_WAS_CLOSED.load(Ordering::Relaxed) => ExitCode::SUCCESS,
        None => {
            say(format_args!("{error:#}"));
            if error.is::<Interrupted>() { ExitCode::from(130) } else { ExitCode::FAILURE }
        }
    }
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    const MOST_HELD: usize = 100;
    match &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(held) if held.len() < MOST_HELD => held.push(message.to_string()),
        Some(_) => {}
        None => say(format_args!("warning: {message}")),
    }
}

/// Keeps warnings off a screen that is in other use, until what this gives is dropped.
pub fn hold_warnings() -> impl Drop {
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            let held = HELD.lock().unwrap_or_else(PoisonError::into_inner).take();
            held.into_iter().flatten().for_each(warn);
        }
    }
    *HELD.lock().unwrap_or_else(PoisonError::into_inner) = Some(Vec::new());
    Hold
}

fn say(message: impl Display) {
    let tool = TOOL.get().map_or("life-tools", String::as_str);
    // One write keeps the lines of a pipeline's tools apart. If it fails there is nobody to tell.
    let _ = io::stderr().write_all(format!("{tool}: {}\n", printable(&message.to_string())).as_bytes());
}
