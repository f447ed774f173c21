//! A first pass over a stream, which learns what its frames must share and keeps them for a second.

use std::io::{BufWriter, Seek, Write};
use std::iter;
use std::sync::Arc;

use life_core::format::{Format, ReadOptions, Reader, Writer};
use life_core::{Cells, Pattern, Point, Rect, Rule, Size, Tiling};
use tempfile::SpooledTempFile;

use crate::DrawError;
use crate::frame::{Frame, Memory};
use crate::look::Look;
use crate::view::Extent;

/// Frames go to a file once they are this many bytes of RLE.
const IN_MEMORY: usize = 1 << 20;

/// One or more patterns, to be drawn together. Its memory does not grow with their number.
pub struct Reel {
    first: Pattern,
    rest: BufWriter<SpooledTempFile>,
    writer: Writer,
    summary: Summary,
    may_be_diagram: bool,
}

/// What is known of all the frames.
#[derive(Clone)]
pub(crate) struct Summary {
    pub(crate) frames: u64,
    /// The rule with the most states.
    pub(crate) rule: Rule,
    pub(crate) has_one_tiling: bool,
    /// Whether each frame is a later generation of the one before.
    pub(crate) is_one_run: bool,
    pub(crate) last_generation: u64,
    pub(crate) most_population: u64,
    extent: Option<Extent>,
    /// The most that the live cells of any one frame span.
    longest_sides: [u64; 3],
}

fn spool_error(error: impl ToString) -> DrawError {
    DrawError::Spool(error.to_string())
}

impl Reel {
    /// A reel of one frame.
    pub fn new(first: Pattern) -> Self {
        let mut summary = Summary {
            frames: 0,
            rule: first.rule().clone(),
            has_one_tiling: true,
            is_one_run: true,
            last_generation: 0,
            most_population: 0,
            extent: None,
            longest_sides: [1; 3],
        };
        summary.add(&first);
        Self {
            first,
            rest: BufWriter::with_capacity(1 << 16, SpooledTempFile::new(IN_MEMORY)),
            writer: Writer::new(Format::Rle),
            summary,
            may_be_diagram: true,
        }
    }

    /// Adds a frame.
    pub fn push(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        self.summary.is_one_run &= self.goes_on_with(&pattern);
        self.summary.add(&pattern);
        self.writer.write(&pattern, &mut self.rest).map_err(spool_error)
    }

    /// Whether a pattern looks like a later generation of the last frame.
    pub fn goes_on_with(&self, pattern: &Pattern) -> bool {
        pattern.generation() > self.summary.last_generation
            && (pattern.name(), pattern.rule()) == (self.first.name(), self.first.rule())
    }

    /// The number of still pictures that it makes: one for each frame, or one diagram for a 1D run.
    pub fn stills(&self) -> u64 {
        if self.is_diagram() { 1 } else { self.summary.frames }
    }

    pub(crate) fn first(&self) -> &Pattern {
        &self.first
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether the frames are the rows of a space-time diagram.
    pub(crate) fn is_diagram(&self) -> bool {
        self.may_be_diagram && self.summary.is_one_run && self.first.rule().tiling() == Tiling::Line
    }

    /// The same reel, with each frame of a 1D run a picture of its own.
    pub(crate) fn without_diagram(self) -> Self {
        Self { may_be_diagram: false, ..self }
    }

    fn patterns(&mut self) -> Result<impl Iterator<Item = Result<Pattern, DrawError>>, DrawError> {
        self.rest.flush().and_then(|()| self.rest.get_mut().rewind()).map_err(spool_error)?;
        let rest = Reader::new(self.rest.get_mut(), ReadOptions::default()).map_err(spool_error)?;
        Ok(iter::once(Ok(self.first.clone())).chain(rest.map(|pattern| pattern.map_err(spool_error))))
    }

    /// The viewport that the frames share, or with `follow` its size.
    pub(crate) fn extent(&self, look: &Look) -> Extent {
        let (mut extent, tiling) =
            (self.summary.extent.clone().unwrap_or_default(), self.first.rule().tiling());
        if self.is_diagram() {
            let size = Size::new(extent.sides()[0], self.summary.frames);
            extent.area = size.and_then(|size| Rect::new(extent.area.corner(), size)).unwrap_or(extent.area);
        } else if look.follow {
            let spare = if matches!(tiling, Tiling::Triangular | Tiling::Pentagonal) { 4 } else { 2 };
            let [width, height, depth] = self.summary.longest_sides;
            extent = extent.resized(
                [width + spare, height + spare, depth + if tiling == Tiling::Cubic { spare } else { 0 }],
                tiling,
            );
        }
        Extent { area: look.view.unwrap_or(extent.area), ..extent }
    }

    /// Every frame. Those of a 1D run are its diagram as far as each row.
    pub(crate) fn frames(
        &mut self,
        look: &Look,
    ) -> Result<impl Iterator<Item = Result<Frame, DrawError>> + use<'_>, DrawError> {
        let diagram = self.is_diagram().then(|| self.diagram(look)).transpose()?;
        let (mut extent, follow, mut memory) = (self.extent(look), look.follow, Memory::new(look.colouring));
        Ok(self.patterns()?.zip(0..).map(move |(pattern, row)| {
            let pattern = pattern?;
            if diagram.is_some() {
                return Ok(Frame { last_row: row, ..Frame::new(pattern, diagram.clone(), extent.clone()) });
            }
            if let Some(live) = Extent::of_live_cells(&pattern).filter(|_| follow) {
                extent = live.resized(extent.sides(), pattern.rule().tiling());
            }
            let shown = memory.recolour(pattern.cells())?;
            Ok(Frame::new(pattern, shown, extent.clone()))
        }))
    }

    /// The frames that are [`stills`](Self::stills).
    pub(crate) fn still_frames(
        &mut self,
        look: &Look,
    ) -> Result<impl Iterator<Item = Result<Frame, DrawError>> + use<'_>, DrawError> {
        let skipped = self.summary.frames - self.stills();
        Ok(self.frames(look)?.skip(skipped as usize))
    }

    /// Each frame's cells in a row of their own.
    fn diagram(&mut self, look: &Look) -> Result<Arc<Cells>, DrawError> {
        let (mut memory, mut failure) = (Memory::new(look.colouring), Ok(()));
        let mut row = |pattern: Result<Pattern, DrawError>, y: i64| {
            let pattern = pattern?;
            let shown = memory.recolour(pattern.cells())?;
            Ok(shown
                .as_deref()
                .unwrap_or(pattern.cells())
                .states()
                .map(|(point, state)| (Point::new(point.x, y), state))
                .collect::<Vec<_>>())
        };
        let rows = self
            .patterns()?
            .zip(0..)
            .map_while(|(pattern, y)| row(pattern, y).map_err(|error| failure = Err(error)).ok());
        let cells = Cells::from_states(rows.flatten())?;
        failure.map(|()| Arc::new(cells))
    }
}

impl Summary {
    fn add(&mut self, pattern: &Pattern) {
        self.frames += 1;
        self.has_one_tiling &= pattern.rule().tiling() == self.rule.tiling();
        if pattern.rule().states() > self.rule.states() {
            self.rule = pattern.rule().clone();
        }
        self.last_generation = pattern.generation();
        self.most_population = self.most_population.max(pattern.cells().population());
        self.extent = [self.extent.take(), Extent::of(pattern)].into_iter().flatten().reduce(Extent::union);
        let sides = Extent::of_live_cells(pattern).unwrap_or_default().sides();
        self.longest_sides = [0, 1, 2].map(|axis| self.longest_sides[axis].max(sides[axis]));
    }
}
