//! Writes records in a chosen format: for a file, either so that they run on unchanged or not at all.

use std::fmt;
use std::fs::File;
use std::io::Write;

use super::npy::NpyWriter;
use crate::cells::Cells;
use crate::format::board::CsvWriter;
use crate::format::error::WriteError;
use crate::format::kinds::{Format, Loss};
use crate::format::{life_10x, macrocell, mcell, plaintext, rle};
use crate::geometry::Cuboid;
use crate::pattern::history::{has_history, without_history};
use crate::pattern::{CellStorage, Pattern};
use crate::rule::Tiling;

/// Writes the records of one output.
///
/// ```
/// use life_core::format::{Format, Writer};
///
/// let mut text = Vec::new();
/// Writer::new(Format::Life106).write(&"2o!".parse()?, &mut text)?;
/// assert_eq!(text, b"#Life 1.06\n0 0\n1 0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer {
    format: Format,
    is_for_file: bool,
    is_first: bool,
    losses: Vec<Loss>,
    rle: rle::Encoder,
    csv: CsvWriter,
    npy: NpyWriter,
}

impl Writer {
    /// A writer that converts every pattern that it can, whatever is [lost](Format::losses).
    ///
    /// A format of two states gets every cell that is not in state 0, or under a History or Super rule only the
    /// live cells.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            is_for_file: false,
            is_first: true,
            losses: Vec::new(),
            rle: rle::Encoder::default(),
            csv: CsvWriter::default(),
            npy: NpyWriter::default(),
        }
    }

    /// A writer for work that is being saved. What it writes reads back as the same records, which run on as they
    /// would have once their rule and grid are given again. It pads a pattern or gives it a title where that is
    /// enough, and otherwise refuses. Call [`finish`](Self::finish) after the last record.
    pub fn for_file(format: Format) -> Self {
        Self { is_for_file: true, ..Self::new(format) }
    }

    /// Makes a writer [for a file](Self::for_file) put each name in CSV as a title, even where none is needed.
    pub fn keep_titles(&mut self) {
        self.csv.keeps_names = true;
    }

    /// Gives the writer an empty file in which to keep the records of an [array](Format::Npy) until the last has come.
    /// Without one, it keeps them in memory.
    pub fn spool_to(&mut self, file: File) {
        self.npy.file = Some(file);
    }

    /// Makes the boards of an [array](Format::Npy) on an unbounded grid cover `area`, even where no cell is live.
    pub fn reserve(&mut self, area: Cuboid) {
        self.npy.reserve(area);
    }

    /// The format that is written.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Each kind of loss in the records that have been written, in the order in which they first occurred.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// Fails if [`write`](Self::write) would refuse `pattern` for any reason but its size.
    pub fn check(&self, pattern: &Pattern) -> Result<(), WriteError> {
        self.accepted_losses(pattern).map(drop)
    }

    /// Writes one record. This makes many small writes, so `out` should be buffered.
    #[inline]
    pub fn write(&mut self, pattern: &Pattern, mut out: impl Write) -> Result<(), WriteError> {
        let losses = self.accepted_losses(pattern)?;
        match self.in_two_states(pattern)? {
            Some(flattened) => self.write_record(&flattened, &mut out)?,
            None => self.write_record(pattern, &mut out)?,
        }
        self.is_first = false;
        self.add_losses(losses);
        Ok(())
    }

    /// Writes what is still held back: the whole of an array or, in CSV, the first record until a second shows
    /// whether it needs a title.
    pub fn finish(&mut self, mut out: impl Write) -> Result<(), WriteError> {
        if self.format == Format::Npy {
            std::mem::take(&mut self.npy).finish(self.is_for_file, &mut out)?;
        }
        self.csv.finish(&mut out)?;
        self.add_losses(Vec::from_iter(self.csv.has_dropped_name.then_some(Loss::Name)));
        Ok(())
    }

    fn add_losses(&mut self, mut losses: Vec<Loss>) {
        losses.retain(|loss| !self.losses.contains(loss));
        self.losses.append(&mut losses);
    }

    #[inline]
    fn accepted_losses(&self, pattern: &Pattern) -> Result<Vec<Loss>, WriteError> {
        let has_layers = matches!(self.format, Format::Stream | Format::Rle | Format::Npy);
        if pattern.rule().tiling() == Tiling::Cubic && !has_layers {
            return Err(WriteError::Layers);
        }
        if self.format == Format::Mcell {
            mcell::game_and_rule(pattern.rule())?;
        }
        let mut losses = self.format.losses(pattern);
        if !self.is_for_file {
            return Ok(losses);
        }
        if self.format == Format::Csv {
            // `CsvWriter` knows which names it has dropped.
            losses.retain(|&loss| loss != Loss::Name);
        }
        if self.format.is_matrix() {
            // A matrix is padded to keep the parity.
            losses
                .iter_mut()
                .filter(|loss| **loss == Loss::PositionParity)
                .for_each(|loss| *loss = Loss::Position);
        }
        match losses.iter().find(|loss| loss.changes_the_run()) {
            Some(&loss) => Err(WriteError::WouldLose(loss)),
            None => Ok(losses),
        }
    }

    /// The pattern with its states reduced to two, if the format needs that.
    #[inline]
    fn in_two_states(&self, pattern: &Pattern) -> Result<Option<Pattern>, WriteError> {
        if !self.format.is_two_state() || pattern.storage.planes() <= 1 {
            return Ok(None);
        }
        let storage = match self.format {
            _ if has_history(pattern.rule()) => without_history(&pattern.storage)?,
            Format::Life106 => return Ok(None),
            _ => CellStorage::List(Cells::from_points(pattern.cells()?.points())?),
        };
        Ok(Some(Pattern { storage, ..pattern.clone() }))
    }

    fn write_record(&mut self, pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
        if matches!(self.format, Format::Plaintext | Format::Csv | Format::Mcell) {
            // Listing the cells can fail, and must do so before any output.
            pattern.cells()?;
        }
        match self.format {
            Format::Stream | Format::Rle if pattern.rule().tiling() == Tiling::Cubic => {
                Ok(rle::write_rle3(pattern, pattern.cells()?, out)?)
            }
            Format::Stream if pattern.prefers_quadtree() => macrocell::write(pattern, out),
            Format::Macrocell => macrocell::write(pattern, out),
            Format::Stream | Format::Rle => self.rle.write(pattern, self.is_for_file, out),
            Format::Mcell => mcell::write(pattern, out),
            Format::Plaintext => plaintext::write(pattern, self.is_first, out),
            Format::Life105 => Ok(life_10x::write_105(pattern, pattern.cells()?, out)?),
            Format::Life106 => life_10x::write_106(pattern, out),
            Format::Csv if self.is_for_file => self.csv.save(pattern, out),
            Format::Csv => self.csv.convert(pattern, out),
            Format::Npy => self.npy.push(pattern),
        }
    }
}

/// Formats the pattern as a record of [`Format::Stream`], including the final newline. Parsing the text gives
/// an equal pattern.
///
/// ```
/// let blinker: life_core::Pattern = "OOO".parse()?;
/// assert_eq!(blinker.to_string(), "#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23\n3o!\n");
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut record = Vec::new();
        // The stream format can store every pattern, and writing to a `Vec` cannot fail.
        Writer::new(Format::Stream).write(self, &mut record).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&record))
    }
}
