//! Reads the records of a tool's operands, one at a time.

use std::cell::Cell;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::vec;

use anyhow::{Result, anyhow, bail};
use life_core::format::{CellRange, Format, ReadError, ReadErrorKind, ReadOptions};
use life_core::{BigUint, Pattern, Size};
use life_import::Reader;

use crate::errors::{UsageError, with_location};
use crate::hints::hint_for_warning;
use crate::interrupt::time_since_signal;
use crate::lookup::{self, Contents};
use crate::messages::warn;
use crate::number::parse_size;
use crate::pipe::Pipe;
use crate::rule_args::RuleArgs;
use crate::rule_folders::RuleFolders;
use crate::save::{InputFailure, Output, Saver};

/// The operands of a tool that reads patterns, and the flags that change how they are read.
#[derive(Clone, Debug, clap::Args)]
pub struct InputArgs {
    /// Pattern files in any format, names of built-in patterns, or apgcodes [default: standard input, also written -]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<PathBuf>,

    /// The flags that replace the rule.
    #[command(flatten)]
    pub rule: RuleArgs,

    /// Put the input's cell 0,0 in the top-left corner of --grid, instead of centring each pattern
    #[arg(long, requires = "grid")]
    zero_based: bool,

    #[command(flatten)]
    live: LiveArgs,

    /// What to take from each input. Only a tool that has these flags sets this.
    #[arg(skip)]
    pub selection: SelectionArgs,
}

/// The flags that take only a part of each input, or say how its boards are laid out.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SelectionArgs {
    /// Take only the first record of each run; a run goes on while the generation increases, as in a game's row of boards
    #[arg(long)]
    starts: bool,

    /// Read this part of a workbook or a table as one board, as in B9:E12 or 'Games!B9:E12'; or the boards of one sheet, by its name [default: every board that is found]
    #[arg(long, value_name = "RANGE")]
    cells: Option<CellRange>,

    /// Read each row of a table or an array as a whole board of this size [default: only under a header such as cell_0,cell_1,...]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    flattened: Option<Size>,

    /// Whether each input is known to be the generations of a run.
    #[arg(skip)]
    pub is_run: bool,
}

/// The `--live` flag.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LiveArgs {
    /// The mark of a live cell in a board drawn in two marks, such as X or ⬛; for an image, dark or light [default: the one that is not a usual mark of a dead cell, such as . or 0]
    #[arg(long = "live", value_name = "MARK", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    mark: Option<String>,
}

impl InputArgs {
    /// For a tool that takes its patterns from a flag.
    pub fn new(patterns: Vec<PathBuf>, rule: RuleArgs, live: LiveArgs) -> Self {
        Self { patterns, rule, zero_based: false, live, selection: SelectionArgs::default() }
    }

    /// The same flags, with `operand` as the only operand.
    pub fn only(&self, operand: &Path) -> Self {
        Self { patterns: vec![operand.to_owned()], ..self.clone() }
    }

    /// The operands as they were typed.
    pub fn operands(&self) -> &[PathBuf] {
        &self.patterns
    }

    /// Takes `path` as the only operand.
    pub fn set_operand(&mut self, path: &Path) {
        self.patterns = vec![Path::new(".").join(path)];
    }

    /// The records of all the operands, for a result that is made from them and may not replace them.
    pub fn records(self, output: &Output) -> Result<Records> {
        Ok(self.sources(output)?.records_flushing(output))
    }

    /// The records of all the operands, for a tool that writes them out again, and so may replace their file.
    pub fn records_to_update(self, saver: &mut Saver) -> Result<Records> {
        Ok(self.sources_to_update(saver)?.records_flushing(saver.output()))
    }

    /// As [`records`](Self::records), for a tool that reads on one thread and writes `output` on another.
    pub fn sources(self, output: &Output) -> Result<Sources> {
        self.into_sources(output, || None)
    }

    /// As [`records_to_update`](Self::records_to_update), for a tool that reads on another thread.
    pub fn sources_to_update(self, saver: &mut Saver) -> Result<Sources> {
        self.into_sources(&saver.output().clone(), || Some(saver.prepare_update()))
    }

    /// `prepare_update` gives the format in which an operand's file will be replaced, if that is allowed.
    fn into_sources(
        self,
        output: &Output,
        mut prepare_update: impl FnMut() -> Option<Format>,
    ) -> Result<Sources> {
        let options = self.rule.options_for(&self.patterns)?;
        let options = if self.zero_based { options.zero_based() } else { options };
        let SelectionArgs { starts, cells, flattened, is_run } = self.selection;
        let options = if is_run { options.run() } else { options };
        let is_whole = !starts && cells.is_none() && flattened.is_none();
        let options = cells.into_iter().fold(options, ReadOptions::cells);
        let options = flattened.into_iter().fold(options, ReadOptions::flattened);
        let mut prepare_update = || is_whole.then(&mut prepare_update).flatten();
        let target = output.target();
        let is_replaced = |operand: &Path| {
            target.is_some() && lookup::file_of(operand).is_some_and(|file| output.replaces(&file))
        };
        if self.rule.neighbours_file().is_some_and(|file| is_replaced(file)) {
            return Err(input_would_be_lost(output));
        }
        let mut operands = Vec::new();
        for path in or_standard_input(self.patterns)? {
            let replacement =
                is_replaced(&path).then(|| prepare_update().ok_or_else(|| input_would_be_lost(output)));
            operands.push(Operand { replacement: replacement.transpose()?, path });
        }
        Ok(Sources {
            options: self.live.mark.iter().fold(options, |options, mark| options.live_mark(mark)),
            operands,
            takes_only_starts: starts,
            output_file: target,
            failure: output.input_failure(),
        })
    }
}

/// The error for an output file that is also an input, and that the result would not stand in for.
pub fn input_would_be_lost(output: &Output) -> anyhow::Error {
    let file = output.target().unwrap_or_default();
    anyhow!(
        "{} is an input, and this result does not hold what it does; save under another name",
        file.display()
    )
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
    operands: Vec<Operand>,
    options: ReadOptions,
    takes_only_starts: bool,
    output_file: Option<PathBuf>,
    failure: InputFailure,
}

struct Operand {
    path: PathBuf,
    /// The format in which the output will replace this file, if it will.
    replacement: Option<Format>,
}

impl Sources {
    fn records_flushing(self, output: &Output) -> Records {
        let output = output.clone();
        self.records(move || output.flush_before_wait())
    }

    /// Starts reading. `before_wait` is called before every wait for more input.
    pub fn records(self, before_wait: impl Fn() + 'static) -> Records {
        Records {
            has_several_operands: self.operands.len() > 1,
            is_in_place: self.operands.iter().any(|operand| operand.replacement.is_some()),
            operands: self.operands.into_iter(),
            options: self.options,
            takes_only_starts: self.takes_only_starts,
            before_wait: Rc::new(before_wait),
            current: None,
            output_file: self.output_file,
            may_be_truncated: false,
            has_given_record: false,
            failure: self.failure,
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
///
/// If the writer of a pipe fails after some records, the iteration just ends. The tool can then complete its work on
/// those, and [`Output::finish`] keeps that work and reports the failure.
pub struct Records {
    operands: vec::IntoIter<Operand>,
    is_in_place: bool,
    has_several_operands: bool,
    takes_only_starts: bool,
    options: ReadOptions,
    before_wait: Rc<dyn Fn()>,
    current: Option<OpenInput>,
    /// The file of `-o`. An empty input must not empty it: an earlier tool may have failed.
    output_file: Option<PathBuf>,
    has_given_record: bool,
    failure: InputFailure,
    may_be_truncated: bool,
}

struct OpenInput {
    reader: Reader<'static>,
    origin: Arc<str>,
    is_pipe: bool,
    /// The generation of the previous record, if only the starts of runs are taken.
    last_generation: Option<BigUint>,
    /// Whether a record with no name takes `origin` as its name, so that several files can be told apart.
    names_records: bool,
    /// Whether it is an error for the input to end now, with no record. It is for a named file, and for a pipe whose
    /// silence the other operands would hide from the file of `-o`.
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

    /// Whether the output will replace one of the inputs.
    pub fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    fn open(&self, Operand { path: operand, replacement }: &Operand) -> Result<OpenInput> {
        let lookup::Found { name, contents } = lookup::find(operand)?;
        let mut pipe = None;
        let bytes: Box<dyn Read> = match contents {
            Contents::Finite(bytes) => bytes,
            Contents::Pipe(file) => Box::new(pipe.insert(Pipe::new(file, self.before_wait.clone())).clone()),
        };
        let options = self.options.clone().rule_source(RuleFolders::beside(&[PathBuf::from(&name)]));
        let options = if pipe.is_none() { options.complete_input() } else { options };
        let options = replacement.iter().copied().fold(options, ReadOptions::to_be_replaced);
        let is_file = pipe.is_none() && operand != "-";
        Ok(OpenInput {
            reader: Reader::new(bytes, options).map_err(|error| with_location(&name, error))?,
            origin: name.into(),
            is_pipe: pipe.is_some(),
            last_generation: None,
            names_records: is_file && self.has_several_operands,
            needs_record: is_file
                || pipe.is_some() && self.has_several_operands && self.output_file.is_some(),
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
                    let file = self.output_file.take().filter(|_| !self.has_given_record)?;
                    return Some(Err(anyhow!(
                        "the input held no pattern, so {} was not written",
                        file.display()
                    )));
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
                let generation = pattern.generation();
                if self.takes_only_starts
                    && input
                        .last_generation
                        .replace(generation.clone())
                        .is_some_and(|last| last < *generation)
                {
                    continue;
                }
                if input.names_records && pattern.name().is_none() {
                    pattern.set_name(&input.origin);
                }
                input.needs_record = false;
                self.has_given_record = true;
            }
            match record {
                Some(Ok(pattern)) => return Some(Ok(Record { origin: input.origin.clone(), pattern })),
                Some(Err(error @ ReadError { kind: ReadErrorKind::Incomplete(_), .. }))
                    if input.is_pipe && self.has_given_record =>
                {
                    self.failure.get_or_init(|| format!("{:#}", with_location(&input.origin, error)));
                    self.operands = vec::IntoIter::default();
                    self.current = None;
                }
                Some(Err(error)) => return Some(Err(with_location(&input.origin, error))),
                None if input.needs_record => {
                    let kind = if input.is_pipe { "pipe" } else { "file" };
                    return Some(Err(anyhow!("{}: the {kind} is empty; it holds no pattern", input.origin)));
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
