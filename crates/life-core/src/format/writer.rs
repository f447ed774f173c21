//! Writes records in one format, and knows what each format cannot hold.

use std::fmt;
use std::io::Write;

use super::error::WriteError;
use super::{life_10x, macrocell, matrix, mcell, plaintext, rle};
use crate::cells::Cells;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::{Grid, Tiling};
use crate::storage::CellStorage;

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The stream between the tools: macrocell for a [vast](Pattern::is_vast) pattern, and otherwise RLE.
    #[default]
    Stream,
    /// Golly's extended RLE, or in three dimensions its RLE3.
    Rle,
    /// Golly's quadtree, which holds each distinct square once.
    Macrocell,
    /// A picture in `.` and `O`, the `.cells` format.
    Plaintext,
    /// Pictures in `.` and `*`, each at its own position.
    Life105,
    /// A list of coordinates.
    Life106,
    /// A matrix of states, with commas between.
    Csv,
    /// MCell's `.mcl`.
    Mcell,
}

impl Format {
    /// The parts of `pattern` that would not come back if it were written and read again, by name.
    pub fn losses(self, pattern: &Pattern) -> Vec<&'static str> {
        let (rule, notes) = (pattern.rule(), &pattern.metadata);
        let bounds = || pattern.cells().ok().and_then(Cells::bounds);
        if matches!(self, Self::Stream | Self::Rle | Self::Macrocell) {
            return Vec::new();
        }
        let corner = bounds().map_or(Point::default(), |bounds| bounds.top_left());
        let is_bounded = rule.grid() != Grid::Infinite;
        let has_comments = notes.author.is_some() || !notes.comments.is_empty();
        let (rule_lost, grid_lost, position_lost, name_lost, comments_lost) = match self {
            Self::Plaintext => (true, is_bounded, is_bounded || corner != Point::default(), false, false),
            Self::Life105 => {
                (!rule.file().is_empty(), is_bounded, false, false, !life_10x::has_room_for(notes))
            }
            Self::Life106 => (true, is_bounded, false, true, true),
            Self::Mcell => {
                let centred = bounds().map(|bounds| bounds.size().centred().top_left());
                (
                    false,
                    matches!(rule.grid(), Grid::Strip { .. } | Grid::Twisted(_)),
                    centred.is_some_and(|centred| centred != corner),
                    false,
                    false,
                )
            }
            _ => (true, !matches!(rule.grid(), Grid::Plane(_)), !is_bounded, true, true),
        };
        let parts = [
            ("rule", rule_lost && !rule.is_life()),
            ("grid", grid_lost),
            ("states", self.is_two_state() && pattern.storage.planes() > 1),
            ("position", position_lost),
            ("generation", pattern.generation().bits() != 0),
            ("name", name_lost && notes.name.is_some()),
            ("comments", comments_lost && has_comments),
        ];
        parts.into_iter().filter_map(|(part, lost)| lost.then_some(part)).collect()
    }

    fn is_two_state(self) -> bool {
        matches!(self, Self::Plaintext | Self::Life105 | Self::Life106)
    }

    /// Whether several records in one file are read back as several.
    pub fn holds_many(self) -> bool {
        self != Self::Csv
    }
}

/// Writes the records of one output.
#[derive(Debug)]
pub struct Writer {
    format: Format,
    is_first: bool,
    rle: rle::Encoder,
}

impl Writer {
    /// A writer that has written nothing yet.
    pub fn new(format: Format) -> Self {
        Self { format, is_first: true, rle: rle::Encoder::default() }
    }

    /// Writes one record, in many small pieces: `out` should be buffered.
    pub fn write(&mut self, pattern: &Pattern, mut out: impl Write) -> Result<(), WriteError> {
        let needs_list =
            matches!(self.format, Format::Plaintext | Format::Life105 | Format::Csv | Format::Mcell);
        if needs_list {
            // Listing the cells can fail, and must do so before any output.
            let cells = pattern.cells()?;
            if self.format.is_two_state() && cells.planes() > 1 {
                let storage = CellStorage::List(Cells::from_points(cells.points())?);
                return self.write_record(&Pattern { storage, ..pattern.clone() }, &mut out);
            }
        }
        self.write_record(pattern, &mut out)
    }

    fn write_record(&mut self, pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
        let is_first = std::mem::take(&mut self.is_first);
        match self.format {
            Format::Stream | Format::Rle if pattern.rule().tiling() == Tiling::Cubic => {
                Ok(rle::write_rle3(pattern, pattern.cells()?, out)?)
            }
            _ if pattern.rule().tiling() == Tiling::Cubic => Err(WriteError::Layers),
            Format::Mcell => mcell::write(pattern, out),
            Format::Stream if pattern.prefers_quadtree() => macrocell::write(pattern, out),
            Format::Macrocell => macrocell::write(pattern, out),
            Format::Stream | Format::Rle => self.rle.write(pattern, out),
            Format::Plaintext => plaintext::write(pattern, is_first, out),
            Format::Life105 => Ok(life_10x::write_105(pattern, pattern.cells()?, out)?),
            Format::Life106 => life_10x::write_106(pattern, out),
            Format::Csv => matrix::write(pattern, is_first, out),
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
