//! Buffers the frames of a picture or an animation.
//!
//! Drawing takes two passes. The first, as patterns are pushed, finds what the frames must share: a bounding box,
//! a scale and a palette. The second reads the patterns back and turns each into a [`Frame`].

use std::io::{BufWriter, Seek, Write};
use std::iter;
use std::sync::Arc;

use life_core::format::{Format, ReadOptions, Reader, Writer};
use life_core::{BigRect, BigUint, Cells, Downsampler, Grid, Pattern, Point, Rect, Rule, Size, Tiling};
use tempfile::SpooledTempFile;

use crate::DrawError;
use crate::options::{Colouring, RenderOptions, Sizing};
use crate::render::ages::AgeTracker;
use crate::render::frame::Frame;
use crate::render::palette::Palette;
use crate::render::viewport::{BoundingBox, listed_cells, shape_depends_on_parity};

/// The frames move from memory to a temporary file once their RLE is longer than this. A browser has no files.
const MAX_BYTES_IN_MEMORY: usize = if cfg!(target_arch = "wasm32") { usize::MAX } else { 1 << 20 };
const WRITE_BUFFER_BYTES: usize = 1 << 16;
/// The default number of dots along the longer side of a downsampled frame.
const DEFAULT_DOWNSAMPLE_DOTS: u32 = 1024;
/// The most dots along the longer side of a downsampled frame, however large a size the options ask for.
const MAX_DOWNSAMPLE_DOTS: u64 = 4096;

/// One or more patterns to draw together. A long sequence is stored in a temporary file, so memory use is bounded.
///
/// ```
/// use life_draw::FrameSequence;
///
/// let mut sequence = FrameSequence::new("3o!".parse()?);
/// sequence.push("o$o$o!".parse()?)?;
/// assert_eq!(sequence.image_count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct FrameSequence {
    first: Pattern,
    /// The pattern that was pushed last, if any was.
    last: Option<Pattern>,
    /// Every pattern after the first, in the stream format.
    spool: BufWriter<SpooledTempFile>,
    writer: Writer,
    summary: Summary,
    /// Whether a 1D run is drawn as a space-time diagram.
    allows_diagram: bool,
    /// The most dots along the side of a downsampled frame, unless the options give a size.
    downsample_dots: u32,
}

/// What the first pass has learned about all the frames.
#[derive(Clone)]
pub(crate) struct Summary {
    pub(crate) frame_count: u64,
    /// The rule with the most states, from which the palette is made.
    pub(crate) rule: Rule,
    pub(crate) has_one_tiling: bool,
    /// Whether every frame is on an infinite grid.
    pub(crate) is_unbounded: bool,
    /// Whether each frame is a later generation of the one before.
    pub(crate) is_one_run: bool,
    pub(crate) last_generation: BigUint,
    pub(crate) max_population: BigUint,
    /// Whether any frame is too large to list its cells. If so, every frame is downsampled.
    needs_downsampling: bool,
    /// The union of the frames' bounding boxes in big integers, for downsampling.
    big_bounds: Option<BigRect>,
    /// The greatest width and the greatest height of any frame in big integers, for downsampling.
    max_big_sides: [BigUint; 2],
    /// The union of the frames' bounding boxes.
    bounds: Option<BoundingBox>,
    /// The greatest width, height and depth of the live cells of any frame.
    max_live_sides: [u64; 3],
}

fn spool_error(error: impl ToString) -> DrawError {
    DrawError::Spool(error.to_string())
}

impl FrameSequence {
    /// Creates a sequence of one frame.
    pub fn new(first: Pattern) -> Self {
        Self {
            summary: Summary::new(&first),
            first,
            last: None,
            spool: BufWriter::with_capacity(WRITE_BUFFER_BYTES, SpooledTempFile::new(MAX_BYTES_IN_MEMORY)),
            writer: Writer::new(Format::Stream),
            allows_diagram: true,
            downsample_dots: DEFAULT_DOWNSAMPLE_DOTS,
        }
    }

    /// Appends a frame.
    pub fn push(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        self.summary.is_one_run &= self.is_continued_by(&pattern);
        self.summary.add(&pattern);
        self.writer.write(&pattern, &mut self.spool).map_err(spool_error)?;
        self.last = Some(pattern);
        Ok(())
    }

    /// Whether `pattern` has the first frame's name and rule, and a later generation than the last frame.
    pub fn is_continued_by(&self, pattern: &Pattern) -> bool {
        *pattern.generation() > self.summary.last_generation
            && pattern.name() == self.first.name()
            && pattern.rule() == self.first.rule()
    }

    /// The number of patterns in the sequence.
    pub fn frame_count(&self) -> u64 {
        self.summary.frame_count
    }

    /// The number of separate images in the sequence: one per frame, or one space-time diagram for a 1D run.
    pub fn image_count(&self) -> u64 {
        if self.is_diagram() { 1 } else { self.summary.frame_count }
    }

    /// The number of cells along the side of a dot, if the frames are so large that they are drawn as densities.
    pub fn density_scale(&self, options: &RenderOptions) -> Option<BigUint> {
        self.downsampler(options).filter(Downsampler::is_zoomed_out).map(|downsampler| downsampler.scale())
    }

    pub(crate) fn first(&self) -> &Pattern {
        &self.first
    }

    pub(crate) fn last(&self) -> &Pattern {
        self.last.as_ref().unwrap_or(&self.first)
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether the frames are drawn as the rows of a space-time diagram.
    pub(crate) fn is_diagram(&self) -> bool {
        self.allows_diagram
            && !self.summary.needs_downsampling
            && self.summary.is_one_run
            && self.first.rule().tiling() == Tiling::Line
    }

    /// Makes each generation of a 1D run a separate picture instead of a row of a space-time diagram.
    pub(crate) fn without_diagram(self) -> Self {
        Self { allows_diagram: false, ..self }
    }

    /// Sets the most dots along the side of a downsampled frame.
    pub(crate) fn with_downsample_dots(self, downsample_dots: u32) -> Self {
        Self { downsample_dots, ..self }
    }

    /// The downsampler for the first frame, or `None` if the frames need no downsampling.
    pub(crate) fn downsampler(&self, options: &RenderOptions) -> Option<Downsampler> {
        self.summary.downsampler(&self.first, options, self.downsample_dots)
    }

    pub(crate) fn palette(&self, options: &RenderOptions) -> Palette {
        if self.density_scale(options).is_some() {
            Palette::for_densities(options)
        } else {
            Palette::new(options, &self.summary.rule)
        }
    }

    /// The box that every frame shows. With `options.follow`, each frame has a box of this size around its cells.
    pub(crate) fn bounds(&self, options: &RenderOptions) -> BoundingBox {
        if let Some(downsampler) = self.downsampler(options) {
            return BoundingBox::flat(downsampler.area());
        }
        let mut bounds = self.summary.bounds.clone().unwrap_or_default();
        if self.is_diagram() {
            let size = Size::new(bounds.rect.size().width(), self.summary.frame_count);
            bounds.rect =
                size.and_then(|size| Rect::new(bounds.rect.top_left(), size)).unwrap_or(bounds.rect);
        } else if options.follow {
            let tiling = self.first.rule().tiling();
            // One empty cell on each side, or two if the box can only move in steps of two cells.
            let padding = if shape_depends_on_parity(tiling) { 4 } else { 2 };
            let depth_padding = if tiling == Tiling::Cubic { padding } else { 0 };
            let [width, height, depth] = self.summary.max_live_sides;
            bounds = bounds.resized([width + padding, height + padding, depth + depth_padding], tiling);
        }
        bounds.rect = options.view.unwrap_or(bounds.rect);
        bounds
    }

    /// Every frame, in order. Frame n of a 1D run is the space-time diagram down to row n.
    pub(crate) fn frames(
        &mut self,
        options: &RenderOptions,
    ) -> Result<impl Iterator<Item = Result<Frame, DrawError>> + use<'_>, DrawError> {
        let diagram = if self.is_diagram() { Some(self.diagram(options.colouring)?) } else { None };
        let mut builder = FrameBuilder {
            summary: self.summary.clone(),
            options: options.clone(),
            downsample_dots: self.downsample_dots,
            diagram,
            bounds: self.bounds(options),
            ages: AgeTracker::new(options.colouring),
        };
        Ok(self.patterns()?.zip(0..).map(move |(pattern, index)| builder.build(pattern?, index)))
    }

    /// The frames that are written as separate images: all of them, or only the complete diagram of a 1D run.
    pub(crate) fn image_frames(
        &mut self,
        options: &RenderOptions,
    ) -> Result<impl Iterator<Item = Result<Frame, DrawError>> + use<'_>, DrawError> {
        let skipped = self.summary.frame_count - self.image_count();
        Ok(self.frames(options)?.skip(skipped as usize))
    }

    /// Reads the patterns back, from the first.
    pub(crate) fn patterns(&mut self) -> Result<impl Iterator<Item = Result<Pattern, DrawError>>, DrawError> {
        self.spool.flush().map_err(spool_error)?;
        self.spool.get_mut().rewind().map_err(spool_error)?;
        let reader = Reader::new(self.spool.get_mut(), ReadOptions::default()).map_err(spool_error)?;
        Ok(iter::once(Ok(self.first.clone())).chain(reader.map(|pattern| pattern.map_err(spool_error))))
    }

    /// The space-time diagram of a 1D run, with frame n in row n.
    fn diagram(&mut self, colouring: Colouring) -> Result<Arc<Cells>, DrawError> {
        let mut ages = AgeTracker::new(colouring);
        // The rows are streamed into `Cells`, so an error ends the iterator and is returned afterwards.
        let mut result = Ok(());
        let rows = self.patterns()?.zip(0..).map_while(|(pattern, y)| {
            match pattern.and_then(|pattern| diagram_row(&pattern, y, &mut ages)) {
                Ok(row) => Some(row),
                Err(error) => {
                    result = Err(error);
                    None
                }
            }
        });
        let cells = Cells::from_states(rows.flatten())?;
        result?;
        Ok(Arc::new(cells))
    }
}

/// The cells of a 1D pattern, moved to row `y`, each with its state, age or trail value.
fn diagram_row(pattern: &Pattern, y: i64, ages: &mut AgeTracker) -> Result<Vec<(Point, u8)>, DrawError> {
    let recoloured = ages.recolour(listed_cells(pattern))?;
    let cells = recoloured.as_deref().unwrap_or(listed_cells(pattern));
    Ok(cells.states().map(|(point, state)| (Point::new(point.x, y), state)).collect())
}

/// The state of the second pass, which turns each pattern in order into a frame.
struct FrameBuilder {
    summary: Summary,
    options: RenderOptions,
    downsample_dots: u32,
    diagram: Option<Arc<Cells>>,
    /// The box of the previous frame. When the view follows a pattern that has died, the box stays in place.
    bounds: BoundingBox,
    ages: AgeTracker,
}

impl FrameBuilder {
    fn build(&mut self, pattern: Pattern, index: i64) -> Result<Frame, DrawError> {
        let tiling = pattern.rule().tiling();
        if let Some(downsampler) = self.summary.downsampler(&pattern, &self.options, self.downsample_dots) {
            let bounds = if self.options.follow {
                BoundingBox::flat(downsampler.area()).resized(self.bounds.sides(), tiling)
            } else {
                self.bounds.clone()
            };
            let dots = Arc::new(downsampler.downsample(&pattern)?);
            return Ok(Frame::new(pattern, Some(dots), bounds));
        }
        if self.diagram.is_some() {
            let display_cells = self.diagram.clone();
            return Ok(Frame { pattern, display_cells, last_row: index, bounds: self.bounds.clone() });
        }
        if self.options.follow
            && let Some(live) = BoundingBox::of_live_cells(&pattern)
        {
            self.bounds = live.resized(self.bounds.sides(), tiling);
        }
        let recoloured = self.ages.recolour(listed_cells(&pattern))?;
        Ok(Frame::new(pattern, recoloured, self.bounds.clone()))
    }
}

impl Summary {
    fn new(first: &Pattern) -> Self {
        let mut summary = Self {
            frame_count: 0,
            rule: first.rule().clone(),
            has_one_tiling: true,
            is_unbounded: true,
            is_one_run: true,
            last_generation: BigUint::ZERO,
            max_population: BigUint::ZERO,
            needs_downsampling: false,
            big_bounds: None,
            max_big_sides: Default::default(),
            bounds: None,
            max_live_sides: [1; 3],
        };
        summary.add(first);
        summary
    }

    fn add(&mut self, pattern: &Pattern) {
        self.frame_count += 1;
        self.has_one_tiling &= pattern.rule().tiling() == self.rule.tiling();
        self.is_unbounded &= pattern.rule().grid() == Grid::Infinite;
        if pattern.rule().states() > self.rule.states() {
            self.rule = pattern.rule().clone();
        }
        self.last_generation.clone_from(pattern.generation());
        self.max_population = pattern.population().max(std::mem::take(&mut self.max_population));
        self.needs_downsampling |= pattern.prefers_quadtree();

        if let Some(big_bounds) = pattern.bounds() {
            let [max_width, max_height] = &self.max_big_sides;
            self.max_big_sides =
                [big_bounds.width().max(max_width).clone(), big_bounds.height().max(max_height).clone()];
            self.big_bounds = self.big_bounds.take().into_iter().chain([big_bounds]).reduce(BigRect::union);
        }
        self.bounds =
            self.bounds.take().into_iter().chain(BoundingBox::of_pattern(pattern)).reduce(BoundingBox::union);
        let live_sides = BoundingBox::of_live_cells(pattern).unwrap_or_default().sides();
        self.max_live_sides = [0, 1, 2].map(|axis| self.max_live_sides[axis].max(live_sides[axis]));
    }

    /// The downsampler for one frame, or `None` if the frames need none. Every frame gets the same scale.
    fn downsampler(
        &self,
        pattern: &Pattern,
        options: &RenderOptions,
        default_dots: u32,
    ) -> Option<Downsampler> {
        if !self.needs_downsampling {
            return None;
        }
        let window = match options.view {
            Some(view) => view.into(),
            None if options.follow => {
                // A window that fits the largest frame, with one empty cell on each side.
                let bounds = pattern.bounds().unwrap_or(Rect::default().into());
                let sides = self.max_big_sides.clone().map(|side| side + 2_u8);
                BigRect::new([bounds.x() - 1, bounds.y() - 1], sides)?
            }
            None => self.big_bounds.clone()?,
        };
        let dots = match options.sizing {
            Sizing::Fit(size) => size.width().max(size.height()).min(MAX_DOWNSAMPLE_DOTS) as u32,
            _ => default_dots,
        };
        Some(Downsampler::new(window, dots))
    }
}
