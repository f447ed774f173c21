//! Reads the records of a tool's operands, one at a time.

use std::cell::Cell;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::vec;

use anyhow::{Result, anyhow, bail};
use life_core::Pattern;
use life_core::format::ReadOptions;
use life_import::{ImportError, Reader};

use crate::hints::hint_for_warning;
use crate::interrupt::time_since_signal;
use crate::lookup::{self, Contents};
use crate::output::Output;
use crate::pipe::Pipe;
use crate::report::{UsageError, warn};
use crate::rule_args::RuleArgs;

/// The operands of a tool that reads patterns, and the flags that change how they are read.
#[derive(Debug, clap::Args)]
pub struct InputArgs {
    /// Pattern files in any format, names of built-in patterns, or apgcodes [default: standard input, also written -]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<PathBuf>,

    /// The flags that replace the rule.
    #[command(flatten)]
    pub rule: RuleArgs,

    #[command(flatten)]
    live: LiveArgs,
}

/// The `--live` flag.
#[derive(Debug, clap::Args)]
pub struct LiveArgs {
    /// The mark of a live cell in a board drawn in two marks, such as X or ⬛; for an image, dark or light [default: the one that is not a usual mark of a dead cell, such as . or 0]
    #[arg(long = "live", value_name = "MARK", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    mark: Option<String>,
}

impl InputArgs {
    /// For a tool that takes its patterns from a flag.
    pub fn new(patterns: Vec<PathBuf>, rule: RuleArgs, live: LiveArgs) -> Self {
        Self { patterns, rule, live }
    }

    /// The operands as they were typed.
    pub fn operands(&self) -> &[PathBuf] {
        &self.patterns
    }

    /// The records of all the operands. `output` is flushed before every wait for more input.
    pub fn records(self, output: &Output) -> Result<Records> {
        let sources = self.check(output)?;
        let output = output.clone();
        Ok(sources.records(move || output.flush_pending()))
    }

    /// Checks the flags without reading yet, for a tool that reads on one thread and writes `output` on another.
    pub fn check(self, output: &Output) -> Result<Sources> {
        let options = self.rule.options_for(&self.patterns)?;
        Ok(Sources {
            options: self.live.mark.iter().fold(options, |options, mark| options.live_mark(mark)),
            operands: or_standard_input(self.patterns)?,
            output_file: output.target_name(),
        })
    }
}

/// The operands, or `-` if there are none. With none and a terminal on standard input, the user gets the usage.
pub fn or_standard_input(operands: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    if !operands.is_empty() {
        return Ok(operands);
    }
    if io::stdin().is_terminal() {
        bail!(UsageError::NoInput);
    }
    Ok(vec!["-".into()])
}

/// Operands that are yet to be read. Unlike [`Records`], this can be sent to another thread.
pub struct Sources {
    operands: Vec<PathBuf>,
    options: ReadOptions,
    output_file: Option<String>,
}

impl Sources {
    /// Starts reading. `before_wait` is called before every read that may have to wait.
    pub fn records(self, before_wait: impl Fn() + 'static) -> Records {
        Records {
            has_several_operands: self.operands.len() > 1,
            operands: self.operands.into_iter(),
            options: self.options,
            before_wait: Rc::new(before_wait),
            current: None,
            output_file: self.output_file,
            may_be_truncated: false,
        }
    }
}

/// A pattern, and where it came from.
#[derive(Debug)]
pub struct Record {
    /// The pattern.
    pub pattern: Pattern,
    /// The name of its input, for messages.
    pub origin: Arc<str>,
}

/// An iterator over records. It prints the readers' warnings as it goes.
pub struct Records {
    operands: vec::IntoIter<PathBuf>,
    has_several_operands: bool,
    options: ReadOptions,
    before_wait: Rc<dyn Fn()>,
    current: Option<OpenInput>,
    /// The file of `-o`, until the first record. An empty input must not empty it: an earlier tool may have failed.
    output_file: Option<String>,
    may_be_truncated: bool,
}

struct OpenInput {
    reader: Reader<'static>,
    origin: Arc<str>,
    /// Whether a record with no name takes `origin` as its name, so that several files can be told apart.
    names_records: bool,
    /// Whether it is an error for the input to end now, as it is for a named file that has given no record.
    needs_record: bool,
    /// The pipe being read, until its writer is seen to have finished before any signal.
    unfinished_pipe: Cell<Option<Pipe>>,
}

impl Records {
    /// Checks whether the writer of the current pipe has finished. A tool that is busy with one record calls this
    /// now and then, so that [`may_be_truncated`](Self::may_be_truncated) can be false after a signal.
    pub fn poll_pipe(&self) {
        if let Some(input) = &self.current {
            let pipe = input.unfinished_pipe.take();
            input.unfinished_pipe.set(pipe.filter(|pipe| !pipe.is_closed() || time_since_signal().is_some()));
        }
    }

    /// Whether a pipe ended only after a signal. Ctrl-C stops the writer too, so records may be missing.
    pub fn may_be_truncated(&self) -> bool {
        self.may_be_truncated
    }

    fn open(&self, operand: &Path) -> Result<OpenInput> {
        let lookup::Found { name, contents } = lookup::find(operand)?;
        let mut pipe = None;
        let bytes: Box<dyn Read> = match contents {
            Contents::Finite(bytes) => bytes,
            Contents::Pipe(file) => Box::new(pipe.insert(Pipe::new(file, self.before_wait.clone())).clone()),
        };
        let own_folder = Path::new(&name).parent().map(Path::to_owned);
        let options = self.options.clone().rule_folders(own_folder);
        let options = if pipe.is_none() { options.complete_input() } else { options };
        let is_file = pipe.is_none() && operand != "-";
        Ok(OpenInput {
            reader: Reader::new(bytes, options).map_err(|error| with_location(&name, error))?,
            origin: name.into(),
            names_records: is_file && self.has_several_operands,
            needs_record: is_file,
            unfinished_pipe: pipe.into(),
        })
    }
}

impl OpenInput {
    fn print_warnings(&mut self) {
        for warning in self.reader.warnings() {
            let hint = hint_for_warning(warning.kind).map(|hint| format!(" ({hint})")).unwrap_or_default();
            warn(format_args!("{}{}: {}{hint}", self.origin, warning.location, warning.message));
        }
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    #[inline]
    fn next(&mut self) -> Option<Result<Record>> {
        loop {
            let Some(input) = &mut self.current else {
                let Some(operand) = self.operands.next() else {
                    let file = self.output_file.take()?;
                    return Some(Err(anyhow!("the input held no pattern, so {file} was not written")));
                };
                match self.open(&operand) {
                    Ok(input) => self.current = Some(input),
                    Err(error) => return Some(Err(error)),
                }
                continue;
            };
            let mut record = input.reader.next();
            input.print_warnings();
            if let Some(Ok(pattern)) = &mut record {
                if input.names_records && pattern.name().is_none() {
                    pattern.set_name(&input.origin);
                }
                input.needs_record = false;
                self.output_file = None;
            }
            match record {
                Some(Ok(pattern)) => return Some(Ok(Record { origin: input.origin.clone(), pattern })),
                Some(Err(error)) => return Some(Err(with_location(&input.origin, error))),
                None if input.needs_record => {
                    return Some(Err(anyhow!("{}: the file is empty; it holds no pattern", input.origin)));
                }
                None => {
                    let was_unfinished = input.unfinished_pipe.take().is_some();
                    self.may_be_truncated |= was_unfinished && time_since_signal().is_some();
                    self.current = None;
                }
            }
        }
    }
}

/// Puts `FILE:LINE` or `FILE[SHEET]:ROW` before a read error.
pub(crate) fn with_location(origin: &str, error: ImportError) -> anyhow::Error {
    anyhow::Error::new(error.kind).context(format!("{origin}{}", error.location))
}
