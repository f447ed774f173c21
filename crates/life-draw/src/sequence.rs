//! A first pass over a stream, which learns what its frames must share and keeps them for a second.

use std::io::{BufWriter, Seek, Write};
use std::iter;
use std::sync::Arc;

use life_core::format::{Format, ReadOptions, Reader, Writer};
use life_core::{BigRect, BigUint, Cells, Downsampler, Pattern, Point, Rect, Rule, Size, Tiling};
use tempfile::SpooledTempFile;

use crate::DrawError;
use crate::options::{Look, Sizing};
use crate::render::frame::{Frame, Memory};
use crate::render::palette::Palette;
use crate::render::viewport::{Extent, listed};

/// Frames go to a file once they are this many bytes of RLE.
const IN_MEMORY: usize = 1 << 20;

/// One or more patterns, to be drawn together. Its memory does not grow with their number.
pub struct Reel {
    first: Pattern,
    rest: BufWriter<SpooledTempFile>,
    writer: Writer,
    summary: Summary,
    may_be_diagram: bool,
    /// The most dots along the side of an overview, unless a size is given.
    dots: u32,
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
    pub(crate) last_generation: BigUint,
    pub(crate) most_population: BigUint,
    prefers_quadtree: bool,
    bounds: Option<BigRect>,
    /// The most that any one frame spans, however vast.
    vastest: [BigUint; 2],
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
            last_generation: BigUint::ZERO,
            most_population: BigUint::ZERO,
            prefers_quadtree: false,
            bounds: None,
            vastest: Default::default(),
            extent: None,
            longest_sides: [1; 3],
        };
        summary.add(&first);
        Self {
            first,
            rest: BufWriter::with_capacity(1 << 16, SpooledTempFile::new(IN_MEMORY)),
            writer: Writer::new(Format::Stream),
            summary,
            may_be_diagram: true,
            dots: 1024,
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
        *pattern.generation() > self.summary.last_generation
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
        self.may_be_diagram
            && !self.summary.prefers_quadtree
            && self.summary.is_one_run
            && self.first.rule().tiling() == Tiling::Line
    }

    /// The same reel, with each frame of a 1D run a picture of its own.
    pub(crate) fn without_diagram(self) -> Self {
        Self { may_be_diagram: false, ..self }
    }

    /// The same reel, for a picture with so many dots along a side.
    pub(crate) fn with_dots(self, dots: u32) -> Self {
        Self { dots, ..self }
    }

    /// How the frames are zoomed out, if any is vast.
    pub(crate) fn overview(&self, look: &Look) -> Option<Downsampler> {
        self.summary.overview(&self.first, look, self.dots)
    }

    /// If the frames are so vast that an image shows their density, the number of cells along the side of a dot.
    pub fn zoomed_out(&self, look: &Look) -> Option<BigUint> {
        self.overview(look).filter(Downsampler::is_zoomed_out).map(|overview| overview.scale())
    }

    pub(crate) fn palette(&self, look: &Look) -> Palette {
        if self.zoomed_out(look).is_some() {
            Palette::of_densities(look)
        } else {
            Palette::new(look, &self.summary.rule)
        }
    }

    fn patterns(&mut self) -> Result<impl Iterator<Item = Result<Pattern, DrawError>>, DrawError> {
        self.rest.flush().and_then(|()| self.rest.get_mut().rewind()).map_err(spool_error)?;
        let rest = Reader::new(self.rest.get_mut(), ReadOptions::default()).map_err(spool_error)?;
        Ok(iter::once(Ok(self.first.clone())).chain(rest.map(|pattern| pattern.map_err(spool_error))))
    }

    /// The viewport that the frames share, or with `follow` its size.
    pub(crate) fn extent(&self, look: &Look) -> Extent {
        if let Some(overview) = self.overview(look) {
            return Extent { area: overview.area(), ..Extent::default() };
        }
        let (mut extent, tiling) =
            (self.summary.extent.clone().unwrap_or_default(), self.first.rule().tiling());
        if self.is_diagram() {
            let size = Size::new(extent.sides()[0], self.summary.frames);
            extent.area =
                size.and_then(|size| Rect::new(extent.area.top_left(), size)).unwrap_or(extent.area);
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
        let (summary, own_look, dots) = (self.summary.clone(), look.clone(), self.dots);
        let (mut extent, follow, mut memory) = (self.extent(look), look.follow, Memory::new(look.colouring));
        Ok(self.patterns()?.zip(0..).map(move |(pattern, row)| {
            let pattern = pattern?;
            if let Some(overview) = summary.overview(&pattern, &own_look, dots) {
                let own = Extent { area: overview.area(), ..Extent::default() }
                    .resized(extent.sides(), pattern.rule().tiling());
                let dots = Arc::new(overview.downsample(&pattern)?);
                return Ok(Frame::new(pattern, Some(dots), if follow { own } else { extent.clone() }));
            }
            if diagram.is_some() {
                return Ok(Frame { last_row: row, ..Frame::new(pattern, diagram.clone(), extent.clone()) });
            }
            if let Some(live) = Extent::of_live_cells(&pattern).filter(|_| follow) {
                extent = live.resized(extent.sides(), pattern.rule().tiling());
            }
            let shown = memory.recolour(listed(&pattern))?;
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
            let shown = memory.recolour(listed(&pattern))?;
            Ok(shown
                .as_deref()
                .unwrap_or(listed(&pattern))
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
    /// How a frame is zoomed out, if any is vast. Every frame is at the same scale.
    fn overview(&self, pattern: &Pattern, look: &Look, dots: u32) -> Option<Downsampler> {
        if !self.prefers_quadtree {
            return None;
        }
        let followed = |own: BigRect| {
            BigRect::new([own.x() - 1, own.y() - 1], self.vastest.clone().map(|side| side + 2_u8))
        };
        let window = match look.view {
            Some(view) => view.into(),
            None if look.follow => followed(pattern.bounds().unwrap_or(Rect::default().into()))?,
            None => self.bounds.clone()?,
        };
        let dots = if let Sizing::Fit(size) = look.sizing {
            size.width().max(size.height()).min(4096) as u32
        } else {
            dots
        };
        Some(Downsampler::new(window, dots))
    }

    fn add(&mut self, pattern: &Pattern) {
        self.frames += 1;
        self.has_one_tiling &= pattern.rule().tiling() == self.rule.tiling();
        if pattern.rule().states() > self.rule.states() {
            self.rule = pattern.rule().clone();
        }
        self.last_generation.clone_from(pattern.generation());
        self.most_population = pattern.population().max(std::mem::take(&mut self.most_population));
        if let Some(own) = pattern.bounds() {
            self.vastest =
                [own.width().max(&self.vastest[0]).clone(), own.height().max(&self.vastest[1]).clone()];
        }
        self.prefers_quadtree |= pattern.prefers_quadtree();
        self.bounds = [self.bounds.take(), pattern.bounds()].into_iter().flatten().reduce(BigRect::union);
        self.extent = [self.extent.take(), Extent::of(pattern)].into_iter().flatten().reduce(Extent::union);
        let sides = Extent::of_live_cells(pattern).unwrap_or_default().sides();
        self.longest_sides = [0, 1, 2].map(|axis| self.longest_sides[axis].max(sides[axis]));
    }
}
