//! The records of a tool's operands, one at a time.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::vec;

use anyhow::{Result, anyhow, bail};
use life_core::format::{ReadError, ReadErrorKind, ReadOptions, Reader};
use life_core::{Pattern, RuleError};

use crate::lookup;
use crate::output::Output;
use crate::report::{Usage, warn};
use crate::rule_args::RuleArgs;

/// The operands of a tool that reads patterns, and the flags that change what they mean.
#[derive(Debug, clap::Args)]
pub struct InputArgs {
    /// Files in any format, names of built-in patterns, or apgcodes; none, or -, is standard input
    #[arg(value_name = "PATTERN")]
    patterns: Vec<PathBuf>,

    /// The flags that replace the rule.
    #[command(flatten)]
    pub rule: RuleArgs,
}

impl InputArgs {
    /// The records of all the operands. `output` is sent on before every wait for more input.
    pub fn records(self, output: &Output) -> Result<Records> {
        let (sources, output) = (self.check(output)?, output.clone());
        Ok(sources.records(move || output.flush_pending()))
    }

    /// Checks the flags, for a tool that reads on another thread than it writes `output` on.
    pub fn check(self, output: &Output) -> Result<Sources> {
        Ok(Sources {
            options: self.rule.options_for(&self.patterns)?,
            operands: or_standard_input(self.patterns)?,
            at_stake: output.replaces(),
        })
    }
}

/// The operands, or `-` if there are none. With none and a terminal to read, the user gets the usage.
pub fn or_standard_input(operands: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    match operands {
        none if none.is_empty() && io::stdin().is_terminal() => bail!(Usage::NoInput),
        none if none.is_empty() => Ok(vec!["-".into()]),
        operands => Ok(operands),
    }
}

/// Operands that are yet to be read.
pub struct Sources {
    operands: Vec<PathBuf>,
    options: ReadOptions,
    at_stake: Option<String>,
}

impl Sources {
    /// Their records. `before_wait` is called before every read that may have to wait.
    pub fn records(self, before_wait: impl Fn() + 'static) -> Records {
        let Self { operands, options, at_stake } = self;
        Records {
            operands: operands.into_iter(),
            options,
            before_wait: Rc::new(before_wait),
            current: None,
            at_stake,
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

/// An iterator over records. It prints warnings as it goes.
pub struct Records {
    operands: vec::IntoIter<PathBuf>,
    options: ReadOptions,
    before_wait: Rc<dyn Fn()>,
    current: Option<OpenInput>,
    /// Until a record comes, the file that would be emptied if an earlier tool has failed.
    at_stake: Option<String>,
}

struct OpenInput {
    reader: Reader<'static>,
    origin: Arc<str>,
    owes_a_record: bool,
}

impl Records {
    fn read(&mut self) -> Result<Option<Record>> {
        loop {
            let Some(input) = &mut self.current else {
                let Some(operand) = self.operands.next() else {
                    return self
                        .at_stake
                        .take()
                        .map_or(Ok(None), |file| bail!("no pattern came in, so {file} was not written"));
                };
                let lookup::Found { name, mut bytes, is_stream } = lookup::find(&operand)?;
                if is_stream {
                    bytes = Box::new(FlushBeforeRead { bytes, before_wait: self.before_wait.clone() });
                }
                let beside = Path::new(&name).parent().map(Path::to_owned);
                let reader = Reader::new(bytes, self.options.clone().rule_folders(beside))
                    .map_err(|error| located(&name, &error))?;
                self.current = Some(OpenInput { reader, origin: name.into(), owes_a_record: !is_stream });
                continue;
            };
            let record = input.reader.next();
            for warning in input.reader.warnings() {
                warn(format_args!("{}:{}: {}", input.origin, warning.line, warning.message));
            }
            match record {
                Some(Ok(pattern)) => {
                    (input.owes_a_record, self.at_stake) = (false, None);
                    return Ok(Some(Record { pattern, origin: input.origin.clone() }));
                }
                Some(Err(error)) => return Err(located(&input.origin, &error)),
                None if input.owes_a_record => {
                    bail!("{}: the file is empty; it holds no pattern", input.origin)
                }
                None => self.current = None,
            }
        }
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.read().transpose()
    }
}

fn located(origin: &str, error: &ReadError) -> anyhow::Error {
    let cure = match &error.fault {
        ReadErrorKind::Rule(RuleError::Unknown { nearest, .. }) if nearest.is_empty() => {
            "; --rule replaces it"
        }
        _ => "",
    };
    anyhow!("{origin}:{}: {}{cure}", error.line, error.fault)
}

/// Lets results be buffered while input is plentiful, and never holds one back while it is not.
struct FlushBeforeRead {
    bytes: Box<dyn Read>,
    before_wait: Rc<dyn Fn()>,
}

impl Read for FlushBeforeRead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.before_wait)();
        self.bytes.read(buffer)
    }
}
