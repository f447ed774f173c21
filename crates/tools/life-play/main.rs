//! `life-play`: lets the user draw and run a pattern by hand, and passes on the result.

mod editor;
mod host;
mod interrupt_key;
mod launch;
mod server;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use life_cli::{
    InputArgs, InterruptGuard, Interrupted, MemoryArgs, OutputArgs, Record, Saver, ThreadArgs, note,
    usage_error, warn,
};
use life_core::format::{ReadOptions, Reader};
use life_core::text::name_key;
use life_core::{Pattern, Rule, UniverseBuilder, named_rules};
use life_session::{Session, Start};

use crate::interrupt_key::InterruptKey;
use crate::server::Server;

/// How often the tool looks whether the user has finished.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Draw, run and experiment by hand, in a browser or in the terminal
///
/// When you press Done or Ctrl-C, the pattern is written as you left it. With no input you go on with the file
/// of -o if it exists. Otherwise a rule that is given by name opens running, on a start that suits it, and so does
/// Life if there are no flags for a rule, a grid or a file. A rulestring or --grid gives an empty grid.
/// Only the first pattern is played, and any others are passed on unchanged.
#[derive(Parser)]
#[command(name = "life-play", version, before_help = EXAMPLES)]
struct Args {
    /// Play in the terminal instead of a browser
    #[arg(long, conflicts_with_all = ["port", "no_open"])]
    terminal: bool,

    /// Serve the page on this port of 127.0.0.1 [default: any free port]
    #[arg(long)]
    port: Option<u16>,

    /// Only print the address of the page, without opening a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-play
  life-play --rule 'Cyclic spirals'
  life-play gosper-gun | life-classify
  life-play --rule B2/S35H -o drawing.rle
  life-soup --size 256 --grid torus | life-play
  life-play --terminal r-pentomino";

fn main() -> ExitCode {
    life_cli::run(play)
}

fn play(mut args: Args) -> Result<()> {
    if args.terminal && !io::stderr().is_terminal() {
        return Err(usage_error("--terminal needs a terminal on standard error"));
    }
    // The engine gets half of the memory, and the past a quarter. The rest is for the pattern and its pictures.
    let max_bytes = args.memory.limit();
    let mut builder = UniverseBuilder::default().max_memory(max_bytes / 2);
    if let Some(threads) = args.threads.limit() {
        builder = builder.threads(threads);
    }
    let mut saver = args.output.open_patterns(None)?;
    let mut has_input = !args.input.operands().is_empty() || life_cli::has_piped_input();
    let drawing = saver.output().target().filter(|file| file.metadata().is_ok_and(|file| file.len() > 0));
    if let Some(drawing) = drawing.filter(|_| !has_input) {
        args.input.set_operand(&drawing);
        has_input = true;
    }
    let empty_grid_options = args.input.operands().is_empty().then(|| args.input.rule.options());
    let rule_text = args.input.rule.rule_text().map(str::to_owned);
    let has_file = saver.output().target().is_some();
    let mut records =
        has_input.then(|| args.input.records_to_update(&mut saver)).transpose()?.into_iter().flatten();
    let host = host::Threads::new(builder);
    let session = match records.next() {
        Some(record) => Session::new(record?.pattern, host),
        None => {
            let options = empty_grid_options.context("the input holds no pattern")??;
            let rule = options.default_rule();
            let wants_start = match &rule_text {
                Some(text) => is_name_of(&rule, text),
                None => rule.is_life() && !has_file,
            };
            if wants_start && options.chosen_grid().is_none() {
                Session::running(Start::of(&rule)?, host)
            } else {
                Session::new(empty_pattern(options)?, host)
            }
        }
    };

    let interrupt = InterruptGuard::at_once();
    let mut session = session.max_history_memory(max_bytes / 4);
    let (pattern, played) = if args.terminal {
        let played = editor::edit(&mut session, &interrupt.flag());
        session.pause();
        (session.pattern().clone(), played)
    } else {
        (play_in_browser(session, args.port.unwrap_or(0), !args.no_open, &interrupt)?, Ok(()))
    };

    // The user's work exists nowhere else, so it is written out whatever fails from here on.
    let later_records = match saver.write(&pattern) {
        Ok(()) => played.and_then(|()| copy_records(records, &mut saver, &interrupt)),
        Err(error) => return rescue(&pattern, has_file, error),
    };
    let later_records = later_records.and_then(|()| saver.output().check_input());
    let finished = if later_records.is_ok() { saver.finish() } else { saver.finish_incomplete() };
    finished.or_else(|error| rescue(&pattern, has_file, error)).and(later_records)
}

/// Keeps a pattern that could not be saved: on standard output if it was meant for a file, or else in a temporary file.
fn rescue(pattern: &Pattern, has_file: bool, error: anyhow::Error) -> Result<()> {
    let text = pattern.to_string();
    // An `Output` would take a closed pipe for success, and hide `error`.
    if has_file && io::stdout().write_all(text.as_bytes()).is_ok() {
        return Err(error.context("the pattern is on standard output"));
    }
    let (mut file, path) = tempfile::Builder::new().prefix("life-play-").suffix(".rle").tempfile()?.keep()?;
    file.write_all(text.as_bytes())?;
    note(format_args!("the pattern could not be passed on, so it is in {}", path.display()));
    Err(error)
}

/// Passes on the records that were not played.
fn copy_records(
    records: impl Iterator<Item = Result<Record>>,
    saver: &mut Saver,
    interrupt: &InterruptGuard,
) -> Result<()> {
    let was_ended_by_signal = interrupt.is_interrupted();
    for record in records {
        if interrupt.is_interrupted() && !was_ended_by_signal {
            return Err(Interrupted.into());
        }
        saver.write(&record?.pattern)?;
    }
    Ok(())
}

/// Whether `text` is one of the names of `rule`, with or without its family's prefix.
fn is_name_of(rule: &Rule, text: &str) -> bool {
    let key = |name: &str| name.rsplit(':').next().map(name_key);
    named_rules().iter().any(|named| {
        named.rule.rulestring() == rule.rulestring() && named.name.as_deref().and_then(key) == key(text)
    })
}

/// A pattern with no cells, on the rule and the grid that the flags ask for.
fn empty_pattern(options: ReadOptions) -> Result<Pattern> {
    let pattern =
        Reader::new(&b"x = 0, y = 0\n!\n"[..], options)?.next().context("there is no empty pattern")?;
    Ok(pattern.map_err(|error| error.kind)?)
}

/// Serves the page until the user presses Done or Ctrl-C, and returns the pattern as they left it.
fn play_in_browser(
    session: Session,
    port: u16,
    opens_browser: bool,
    interrupt: &InterruptGuard,
) -> Result<Arc<Pattern>> {
    let server = Server::start(session, port).with_context(|| format!("cannot listen on port {port}"))?;
    // The key is captured before the address is shown, so that Ctrl-C is safe from then on.
    let key = InterruptKey::capture();
    note(format_args!("playing at {} until you press Done there, or Ctrl-C here", server.url()));
    let redirect_file = opens_browser.then(|| launch::open_in_browser(&server.url()));
    if let Some(Err(error)) = &redirect_file {
        warn(format_args!("cannot start a browser ({error}); open the address yourself"));
    }
    if key.is_some() {
        // In raw mode, the end of a line does not return the cursor to the margin.
        _ = io::stderr().write_all(b"\r");
    }
    while !server.is_done() && !interrupt.is_interrupted() {
        match &key {
            // A terminal that has been closed ends the session too, so that the pattern is not lost.
            Some(key) if key.is_pressed_within(POLL_INTERVAL).unwrap_or(true) => break,
            Some(_) => {}
            None => thread::sleep(POLL_INTERVAL),
        }
    }
    Ok(server.finish())
}
