//! Writes records in a chosen format, and reports what each format cannot store.

use std::fmt;
use std::io::Write;

use super::error::WriteError;
use super::live_cells::{has_marks, without_marks};
use super::{board, life_10x, macrocell, mcell, plaintext, rle};
use crate::cells::Cells;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::{Grid, Tiling};
use crate::storage::CellStorage;

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The format for pipes: macrocell if the pattern [prefers a quadtree](Pattern::prefers_quadtree), and
    /// otherwise RLE.
    #[default]
    Stream,
    /// Golly's extended RLE, or in three dimensions its RLE3.
    Rle,
    /// Golly's macrocell format, a quadtree that stores each distinct node once.
    Macrocell,
    /// A picture in `.` and `O`, the `.cells` format.
    Plaintext,
    /// Pictures in `.` and `*`, each at its own position.
    Life105,
    /// A list of coordinates.
    Life106,
    /// A matrix of states, separated by commas.
    Csv,
    /// MCell's `.mcl`.
    Mcell,
}

impl Format {
    /// The names of the parts of `pattern` that would be lost by writing it in this format and reading it
    /// back: any of `rule`, `grid`, `states`, `position`, `generation`, `name` and `comments`.
    pub fn losses(self, pattern: &Pattern) -> Vec<&'static str> {
        if matches!(self, Self::Stream | Self::Rle | Self::Macrocell) {
            return Vec::new();
        }
        let rule = pattern.rule();
        let metadata = &pattern.metadata;
        let has_comments = metadata.author.is_some() || !metadata.comments.is_empty();
        let stores_metadata = !matches!(self, Self::Life106 | Self::Csv);
        let stores_comments = stores_metadata && (self != Self::Life105 || life_10x::has_room_for(metadata));
        let stores_rule = self == Self::Mcell || self == Self::Life105 && rule.file().is_empty();
        let parts = [
            ("rule", !stores_rule && !rule.is_life()),
            ("grid", !self.keeps_grid(rule.grid())),
            ("states", self.is_two_state() && pattern.storage.planes() > 1),
            ("position", !self.keeps_position(pattern)),
            ("generation", pattern.generation().bits() != 0),
            ("name", !stores_metadata && metadata.name.is_some()),
            ("comments", !stores_comments && has_comments),
        ];
        parts.into_iter().filter_map(|(part, is_lost)| is_lost.then_some(part)).collect()
    }

    fn keeps_grid(self, grid: Grid) -> bool {
        match self {
            Self::Stream | Self::Rle | Self::Macrocell => true,
            Self::Plaintext | Self::Life105 | Self::Life106 => grid == Grid::Infinite,
            Self::Mcell => !matches!(grid, Grid::Strip { .. } | Grid::Twisted(_)),
            Self::Csv => matches!(grid, Grid::Plane(_)),
        }
    }

    /// Plaintext is read back at the origin, MCell centred, and a matrix as a whole bounded grid.
    fn keeps_position(self, pattern: &Pattern) -> bool {
        let bounds = || pattern.cells().ok().and_then(Cells::bounds);
        let is_bounded = pattern.rule().grid() != Grid::Infinite;
        match self {
            Self::Stream | Self::Rle | Self::Macrocell | Self::Life105 | Self::Life106 => true,
            Self::Plaintext => {
                !is_bounded && bounds().is_none_or(|bounds| bounds.top_left() == Point::default())
            }
            Self::Mcell => {
                bounds().is_none_or(|bounds| bounds.top_left() == bounds.size().centred().top_left())
            }
            Self::Csv => is_bounded,
        }
    }

    fn is_two_state(self) -> bool {
        matches!(self, Self::Plaintext | Self::Life105 | Self::Life106)
    }

    /// Whether several records in one file are always read back as several. In CSV, only equal squares are.
    pub fn holds_many(self) -> bool {
        self != Self::Csv
    }
}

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
    is_first: bool,
    rle: rle::Encoder,
}

impl Writer {
    /// Creates a writer for a new output.
    pub fn new(format: Format) -> Self {
        Self { format, is_first: true, rle: rle::Encoder::default() }
    }

    /// Writes one record. This makes many small writes, so `out` should be buffered.
    ///
    /// A format of two states gets every cell that is not in state 0, or under a History or Super rule only the
    /// live cells.
    pub fn write(&mut self, pattern: &Pattern, mut out: impl Write) -> Result<(), WriteError> {
        if self.format.is_two_state() && has_marks(pattern.rule()) && pattern.storage.planes() > 1 {
            return self
                .write(&Pattern { storage: without_marks(&pattern.storage)?, ..pattern.clone() }, out);
        }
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
            Format::Csv => board::write(pattern, is_first, out),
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
