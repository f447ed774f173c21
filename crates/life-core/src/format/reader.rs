//! Reads the records of one input, in any format.

use std::io::{self, Read};
use std::str::FromStr;
use std::{mem, vec};

use super::detect::{InputKind, detect};
use super::error::{ReadError, ReadErrorKind, Warning};
use super::input::context::ReadContext;
use super::input::lines::{Lines, NOT_UTF8, UNDECODED};
use super::kinds::{Format, Loss};
use super::options::ReadOptions;
use super::{CellRange, Table, apgcode, board, life_10x, macrocell, mcell, plaintext, rle};
use crate::pattern::Pattern;
use crate::text::excerpt;

/// A format that a [`Reader`] can detect. The formats that can be written are in [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputFormat {
    /// RLE with or without a header, including Golly's extended RLE and its RLE3.
    Rle,
    /// Golly's macrocell format.
    Macrocell,
    /// A picture with one character per cell, such as a `.cells` file.
    Plaintext,
    /// Life 1.05.
    Life105,
    /// Life 1.06, or any list of coordinates.
    Life106,
    /// A board that was typed or saved as a table: CSV, a sheet, a nested list, or a picture in any two marks.
    Matrix,
    /// MCell's `.mcl` format.
    Mcell,
    /// An apgcode, such as `xq4_153`.
    Apgcode,
}

/// An iterator over the patterns in a file or a pipe. The iteration ends after the first error.
///
/// An RLE record is returned as soon as the line with its `!` has arrived, without waiting for more input.
///
/// ```
/// use life_core::format::{InputFormat, ReadOptions, Reader};
///
/// let mut reader = Reader::new(&b"#Life 1.06\n0 0\n1 0\n2 0\n"[..], ReadOptions::default())?;
/// let blinker = reader.next().unwrap()?;
/// assert_eq!(blinker.cells()?.population(), 3);
/// assert_eq!(reader.format(), Some(InputFormat::Life106));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'a> {
    context: ReadContext<'a>,
    state: State,
    format: Option<InputFormat>,
}

enum State {
    Start,
    /// A record of this kind has been read.
    After(InputKind),
    /// A sheet that has not been searched for boards yet.
    Sheet(Box<Table>),
    /// The rest of the input was a table, and these are its remaining boards.
    Boards(vec::IntoIter<Pattern>),
    Done,
}

impl<'a> Reader<'a> {
    /// Creates a reader. This reads the first few bytes, to detect compression and the text encoding.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        let lines = Lines::decoding(input)?;
        Ok(Self { context: ReadContext::new(lines, options), state: State::Start, format: None })
    }

    /// Creates a reader of the boards on one sheet of a workbook. A sheet with no board gives no pattern.
    pub fn from_table(mut table: Table, options: ReadOptions) -> Self {
        table.is_sheet = true;
        let context = ReadContext::new(Lines::new(Box::new(io::empty())), options);
        Self { context, state: State::Sheet(Box::new(table)), format: None }
    }

    /// Removes and returns the warnings collected since the previous call.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        self.context.warnings.drain(..)
    }

    /// The format of the most recent pattern, or `None` before the first. One input may mix formats.
    pub fn format(&self) -> Option<InputFormat> {
        self.format
    }

    /// Reads a record with the notes after it, and fails if `format` has no place for something that the input has.
    #[cold]
    fn read_for_replacement(&mut self, format: Format) -> Result<Option<Pattern>, ReadError> {
        let Some(mut pattern) = self.read()? else { return Ok(None) };
        let own_format = match self.format {
            Some(InputFormat::Rle | InputFormat::Macrocell) => {
                rle::read_trailing_notes(&mut self.context, &mut pattern.metadata)?;
                Format::Rle
            }
            Some(InputFormat::Plaintext) => Format::Plaintext,
            Some(InputFormat::Life105) => Format::Life105,
            Some(InputFormat::Matrix) => Format::Csv,
            Some(InputFormat::Mcell) => Format::Mcell,
            Some(InputFormat::Life106 | InputFormat::Apgcode) | None => Format::Life106,
        };
        // What the input's own format has no place for came from the options, unless a comment or a `#R` line gave it.
        let from_options = own_format.losses(&pattern);
        let options = &self.context.options;
        let lost = format.losses(&pattern).into_iter().find(|loss| match loss {
            Loss::Name => format != Format::Csv,
            Loss::Comments => true,
            Loss::Rule if own_format.is_two_state() && options.default_rule().is_life() => true,
            Loss::Grid if own_format.is_two_state() && options.grid.is_none() => true,
            _ => own_format != format && !from_options.contains(loss),
        });
        if let Some(loss) = lost {
            self.context.pass_over(self.context.lines.number(), || format!("the {loss}"))?;
        }
        Ok(Some(pattern))
    }

    #[inline(always)]
    fn read(&mut self) -> Result<Option<Pattern>, ReadError> {
        let context = &mut self.context;
        context.lines.start_record();
        let continued = match &mut self.state {
            State::Done => return Ok(None),
            State::Boards(boards) => return Ok(boards.next()),
            State::Sheet(table) => {
                let boards = board::read_table(context, mem::take(table))?;
                return Ok(self.first_board(boards));
            }
            State::After(InputKind::Rle | InputKind::HeaderlessRle | InputKind::Macrocell) => {
                Some(InputKind::Rle)
            }
            State::After(InputKind::Apgcodes) => Some(InputKind::Apgcodes),
            // The other readers stop only at the end of the input or at the first line of another record.
            State::Start | State::After(_) => None,
        };
        let kind = if continued.is_some() {
            continued
        } else {
            detect(&mut context.lines, context.options.chosen_live_mark())?
        };
        let Some(kind) = kind else { return Ok(None) };
        let kind = if context.options.expects_table() { as_table(kind, context)? } else { kind };
        self.state = State::After(kind);

        let (pattern, format) = match kind {
            InputKind::Rle => match rle::read(context, continued.is_none())? {
                rle::Next::Rle(pattern) => (pattern, InputFormat::Rle),
                rle::Next::Macrocell => (macrocell::read(context)?, InputFormat::Macrocell),
                rle::Next::Mcell => (mcell::read(context)?, InputFormat::Mcell),
                rle::Next::EndOfInput => return Ok(None),
            },
            InputKind::Apgcodes => match apgcode::read(context)? {
                Some(pattern) => (pattern, InputFormat::Apgcode),
                None => return Ok(None),
            },
            InputKind::HeaderlessRle => (rle::read_headerless(context)?, InputFormat::Rle),
            InputKind::Plaintext(dialect) => (plaintext::read(context, dialect)?, InputFormat::Plaintext),
            InputKind::Life105 => (life_10x::read_105(context)?, InputFormat::Life105),
            InputKind::Life106 => (life_10x::read_106(context)?, InputFormat::Life106),
            InputKind::Mcell => (mcell::read(context)?, InputFormat::Mcell),
            InputKind::Macrocell => (macrocell::read(context)?, InputFormat::Macrocell),
            InputKind::Boards => {
                let boards = board::read_text(context)?;
                return Ok(self.first_board(boards));
            }
        };
        self.format = Some(format);
        Ok(Some(pattern))
    }

    /// Adds to an error that quotes undecoded bytes, and otherwise warns of them: they were in a comment or a title.
    #[cold]
    fn report_undecoded(&mut self, line: u64, error: Option<&mut ReadError>) -> Result<(), ReadError> {
        match error.map(|error| &mut error.kind) {
            Some(ReadErrorKind::Format(cause) | ReadErrorKind::Syntax(cause))
                if cause.contains(UNDECODED) =>
            {
                cause.extend(["; ", NOT_UTF8]);
                return Ok(());
            }
            Some(_) => {}
            None => self.context.pass_over(line, || "the characters that are not UTF-8".into())?,
        }
        self.context.warn(line, NOT_UTF8);
        Ok(())
    }

    /// Returns the first of `boards`, and keeps the others for the next calls.
    fn first_board(&mut self, boards: Vec<Pattern>) -> Option<Pattern> {
        let mut boards = boards.into_iter();
        let first = boards.next()?;
        self.state = State::Boards(boards);
        self.format = Some(InputFormat::Matrix);
        Some(first)
    }
}

/// The kind of a text for which the options give a range or a flattened size. Only a table can have those.
#[cold]
fn as_table(kind: InputKind, context: &ReadContext<'_>) -> Result<InputKind, ReadErrorKind> {
    match (kind, context.options.chosen_cells().and_then(CellRange::sheet)) {
        (_, Some(sheet)) => Err(ReadErrorKind::Format(format!(
            "this is not a workbook, so it has no sheet `{}`; a range is written B9:E12",
            excerpt(sheet)
        ))),
        (InputKind::Boards | InputKind::Plaintext(_) | InputKind::Life106, _) => Ok(InputKind::Boards),
        _ => Err(ReadErrorKind::Format("this is a pattern, and not a table with rows and columns".into())),
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Pattern, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = match self.context.replacement() {
            None => self.read(),
            Some(format) => self.read_for_replacement(format),
        };
        if let Some(line) = self.context.lines.first_undecoded.take()
            && let Err(error) = self.report_undecoded(line, record.as_mut().err())
        {
            record = Err(error);
        }
        match record {
            Ok(Some(pattern)) => Some(Ok(pattern)),
            end => {
                self.state = State::Done;
                end.transpose()
            }
        }
    }
}

/// Parses the first record of a text in any format. Warnings are discarded.
impl FromStr for Pattern {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let first = Reader::new(text.as_bytes(), ReadOptions::default().complete_input())?.next();
        first.unwrap_or_else(|| Err(ReadErrorKind::Format("there is no pattern in the text".into()).at(1)))
    }
}
