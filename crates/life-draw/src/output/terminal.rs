//! Draws a run for a terminal, one frame at a time, with a view that the user can pan and zoom.
//!
//! A frame is drawn as an image with two pixels per character, so every tiling, and 3D, looks as it does in a
//! file. This module only produces lines of text; the caller controls the terminal.

use std::collections::VecDeque;
use std::sync::Arc;

use life_core::{Cells, Downsampler, Pattern, Point, Rect, Size, Tiling};

use super::ansi::{ColourDepth, format_line};
use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::ages::AgeTracker;
use crate::render::cells::tiling::TilingLayout;
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::Frame;
use crate::render::palette::{BORDER, Palette};
use crate::render::surface::{Raster, Surface, Vec2};
use crate::render::viewport::{BoundingBox, listed_cells};

/// The largest side of a square cell in pixels, until the user zooms in. Other shapes may be twice as large.
const MAX_FITTED_CELL_PX: f64 = 4.0;
/// The range of the zoom, as powers of two.
const MIN_LOG2_ZOOM: f64 = -50.0;
const MAX_LOG2_ZOOM: f64 = 6.0;
/// A 3D picture is at most this many times the size of the terminal.
const MAX_3D_ZOOM: f64 = 16.0;
/// This many pan steps move the view by about its own width.
const PAN_STEPS_PER_VIEW: i64 = 10;
/// How far one pan step rotates a 3D pattern.
const DEGREES_PER_PAN_STEP: f64 = 10.0;
/// The number of generations of a 1D run that are kept for its space-time diagram.
const MAX_DIAGRAM_ROWS: usize = 1024;
/// The most dots along the side of a pattern that must be downsampled.
const DOWNSAMPLE_DOTS: u32 = 512;
/// Used only if the picture has no room at all, since the size is otherwise set by [`Sizing::Fit`].
const ONE_PIXEL: SizeLimits = SizeLimits { target_px: 1.0, max_px: 1.0, max_cell_px: 1.0 };

/// Draws the latest frame of a run as lines of text for a terminal, and keeps the pan and zoom between frames.
///
/// ```
/// use life_draw::{ColourDepth, RenderOptions, TerminalRenderer};
///
/// let mut renderer = TerminalRenderer::new(&RenderOptions::default());
/// renderer.show("2o$2o!".parse()?)?;
/// let lines = renderer.lines(40, 10, ColourDepth::None)?;
/// assert_eq!(lines.len(), 10);
/// assert!(lines.concat().contains('█'));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TerminalRenderer {
    options: RenderOptions,
    ages: AgeTracker,
    frame: Option<Frame>,
    /// The latest generations of a 1D run, newest first.
    diagram_rows: VecDeque<Cells>,
    /// A box around every frame of the run so far, with some padding.
    run_bounds: Option<BoundingBox>,
    /// The centre that the user panned to, or `None` to centre the view automatically.
    manual_centre: Option<Point>,
    /// The zoom that the user chose, or `None` to fit the run in the terminal.
    manual_zoom: Option<f64>,
    /// The view as it was last drawn, from which panning and zooming start.
    view: View,
}

/// The position and zoom of the picture.
struct View {
    centre: Point,
    /// Pixels along the side of a cell or, in 3D, the size of the picture relative to the terminal.
    zoom: f64,
    /// The number of cells across the terminal.
    columns: u64,
}

impl TerminalRenderer {
    /// Creates a renderer with no frame yet. Grid lines are off unless `options` turns them on.
    pub fn new(options: &RenderOptions) -> Self {
        Self {
            options: RenderOptions { grid_lines: options.grid_lines.or(Some(false)), ..options.clone() },
            ages: AgeTracker::new(options.colouring),
            frame: None,
            diagram_rows: VecDeque::new(),
            run_bounds: None,
            manual_centre: None,
            manual_zoom: None,
            view: View { centre: Point::default(), zoom: 1.0, columns: 1 },
        }
    }

    /// Makes `pattern` the current frame. It starts a new run unless it is a later generation in the same rule.
    pub fn show(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        let continues_run = self
            .pattern()
            .is_some_and(|last| last.generation() < pattern.generation() && last.rule() == pattern.rule());
        if !continues_run {
            self.run_bounds = None;
            self.diagram_rows = VecDeque::new();
            self.ages = AgeTracker::new(self.options.colouring);
        }
        let mut display_cells = self.ages.recolour(listed_cells(&pattern))?;
        if pattern.prefers_quadtree()
            && let Some(bounds) = pattern.bounds()
        {
            let downsampler = Downsampler::new(bounds, DOWNSAMPLE_DOTS);
            // The densities are dropped, so that every dot is drawn as a live cell.
            let dots = Cells::from_points(downsampler.downsample(&pattern)?.points())?;
            display_cells = Some(Arc::new(dots));
            self.run_bounds = Some(BoundingBox::flat(downsampler.area()));
        } else if let Some(bounds) = BoundingBox::of_pattern(&pattern) {
            self.run_bounds = Some(self.next_run_bounds(&pattern, bounds));
        }
        if pattern.rule().tiling() == Tiling::Line {
            self.diagram_rows.push_front(display_cells.as_deref().unwrap_or(listed_cells(&pattern)).clone());
            self.diagram_rows.truncate(MAX_DIAGRAM_ROWS);
        }
        // The frame's bounds depend on the size of the terminal, so `lines` sets them.
        self.frame = Some(Frame::new(pattern, display_cells, BoundingBox::default()));
        Ok(())
    }

    /// The pattern of the current frame.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.frame.as_ref().map(|frame| &frame.pattern)
    }

    /// Moves the view right and down, in steps of about a tenth of its width. A 3D pattern is rotated instead.
    pub fn pan(&mut self, right: i64, down: i64) {
        if self.pattern().is_some_and(|pattern| pattern.rule().tiling() == Tiling::Cubic) {
            self.options.yaw += DEGREES_PER_PAN_STEP * right as f64;
            self.options.pitch -= DEGREES_PER_PAN_STEP * down as f64;
            return;
        }
        // The step is even because the shapes of triangles and pentagons repeat every two cells.
        let step = (self.view.columns as i64 / PAN_STEPS_PER_VIEW).max(2) & !1;
        let centre = self.view.centre;
        self.view.centre =
            Point::new(centre.x.saturating_add(right * step), centre.y.saturating_add(down * step));
        self.manual_centre = Some(self.view.centre);
        self.manual_zoom = Some(self.view.zoom);
    }

    /// Zooms in by `steps` powers of two, or out if `steps` is negative.
    pub fn zoom(&mut self, steps: i32) {
        // A fitted zoom can lie between two powers of two. The first step then goes to the next power.
        let log2_zoom = self.view.zoom.log2();
        let start = if steps > 0 { log2_zoom.floor() } else { log2_zoom.ceil() };
        self.view.zoom = (start + f64::from(steps)).clamp(MIN_LOG2_ZOOM, MAX_LOG2_ZOOM).exp2();
        self.manual_zoom = Some(self.view.zoom);
    }

    /// Undoes panning and zooming, so that the whole run fits in the terminal again.
    pub fn fit(&mut self) {
        self.manual_centre = None;
        self.manual_zoom = None;
    }

    /// The number of cells along the side of a pixel. It is below 1 if cells are larger than pixels.
    pub fn scale(&self) -> f64 {
        1.0 / self.view.zoom
    }

    /// Draws the current frame as `rows` lines of `columns` characters. The lines are blank if there is no frame.
    pub fn lines(
        &mut self,
        columns: usize,
        rows: usize,
        depth: ColourDepth,
    ) -> Result<Vec<String>, DrawError> {
        let Some(mut frame) = self.frame.take() else { return Ok(vec![" ".repeat(columns); rows]) };
        let lines = self.draw(&mut frame, [columns.max(1), 2 * rows.max(1)], depth);
        self.frame = Some(frame);
        lines
    }

    /// The new value of `run_bounds` after a frame whose own box is `bounds`.
    fn next_run_bounds(&self, pattern: &Pattern, bounds: BoundingBox) -> BoundingBox {
        if pattern.rule().grid().size().is_some() {
            return bounds;
        }
        let tiling = pattern.rule().tiling();
        let union = match self.run_bounds.clone() {
            Some(old) if self.options.follow => {
                let sides = [0, 1, 2].map(|axis| old.sides()[axis].max(bounds.sides()[axis]));
                return bounds.resized(sides, tiling);
            }
            Some(old) if old.contains(&bounds) => return old,
            Some(old) => old.union(bounds),
            None => bounds,
        };
        // Padding each side by a quarter, plus four cells, keeps the view from changing whenever the pattern grows.
        let [width, height, depth] = union.sides().map(|side| side + side / 4 + 4);
        union.resized([width, height, if tiling == Tiling::Cubic { depth } else { 1 }], tiling)
    }

    /// Draws a frame as an image of `size` pixels, and converts the image to lines of text.
    fn draw(
        &mut self,
        frame: &mut Frame,
        size: [usize; 2],
        depth: ColourDepth,
    ) -> Result<Vec<String>, DrawError> {
        let screen_px = size.map(|pixels| pixels as f64);
        let tiling = frame.pattern.rule().tiling();
        let picture_px = match tiling {
            Tiling::Cubic => self.update_3d_view(frame, screen_px),
            _ => self.update_flat_view(frame, screen_px)?,
        };
        let sizing =
            Size::new(picture_px[0] as u64, picture_px[1] as u64).map_or(Sizing::Automatic, Sizing::Fit);
        let options = RenderOptions { sizing, ..self.options.clone() };
        let cells = CellRenderer::new(&frame.bounds, tiling, &options, ONE_PIXEL);

        let palette = Palette::new(&self.options, frame.pattern.rule());
        let mut raster = Raster::new(size, &palette);
        let origin = [0, 1].map(|axis| ((screen_px[axis] - cells.size[axis]) / 2.0).floor());
        cells.draw(&mut raster, origin, frame, &palette);
        if tiling == Tiling::Square && frame.pattern.rule().grid().bounds() == Some(frame.bounds.rect) {
            raster.border(origin, cells.size, 1, BORDER);
        }
        let lines = raster.pixels.chunks(2 * size[0]).map(|two_rows| {
            let (upper_row, lower_row) = two_rows.split_at(size[0]);
            format_line(upper_row, lower_row, &palette, depth)
        });
        Ok(lines.collect())
    }

    /// The box to show when the user has not panned or zoomed.
    fn automatic_bounds(&self, pattern: &Pattern) -> BoundingBox {
        let mut bounds = self.run_bounds.clone().unwrap_or_default();
        bounds.rect = self.options.view.unwrap_or(bounds.rect);
        if self.options.follow
            && let Some(live) = BoundingBox::of_live_cells(pattern)
        {
            return live.resized(bounds.sides(), pattern.rule().tiling());
        }
        bounds
    }

    /// Sets the view and the bounds of a 3D frame. Returns the size in pixels to draw the frame at.
    fn update_3d_view(&mut self, frame: &mut Frame, screen_px: Vec2) -> Vec2 {
        self.view.zoom = self.manual_zoom.unwrap_or(1.0).min(MAX_3D_ZOOM);
        frame.bounds = self.automatic_bounds(&frame.pattern);
        screen_px.map(|pixels| pixels * self.view.zoom)
    }

    /// Sets the view and the bounds of a 1D or 2D frame. Returns the size in pixels to draw the frame at.
    fn update_flat_view(&mut self, frame: &mut Frame, screen_px: Vec2) -> Result<Vec2, DrawError> {
        let tiling = frame.pattern.rule().tiling();
        let layout = TilingLayout::of(tiling);
        let span = |bounds: &BoundingBox| {
            let [width, height, _] = bounds.sides();
            layout.span([width as f64, height as f64])
        };
        let automatic = self.automatic_bounds(&frame.pattern);
        let zoom = self.manual_zoom.unwrap_or(fitted_zoom(span(&automatic), screen_px, tiling));
        let centre = self.manual_centre.unwrap_or(centre_of(automatic.rect));
        // The counts are rounded up so that the picture fills the terminal. Sheared rows need extra columns.
        let rows = (screen_px[1] / zoom / layout.step[1]).ceil();
        let columns = ((screen_px[0] / zoom + rows * layout.shear) / layout.step[0]).ceil();
        self.view = View { centre, zoom, columns: columns as u64 };

        let shows_whole_bounded_grid = self.manual_centre.is_none()
            && self.manual_zoom.is_none()
            && tiling != Tiling::Line
            && frame.pattern.rule().grid().bounds() == Some(automatic.rect);
        frame.bounds = if shows_whole_bounded_grid {
            automatic
        } else {
            let centre_cell = Size::new(1, 1).and_then(|size| Rect::new(centre, size)).unwrap_or_default();
            BoundingBox::flat(centre_cell).resized([columns as u64, rows as u64, 1], tiling)
        };
        if tiling == Tiling::Line {
            frame.display_cells =
                Some(Arc::new(self.diagram(frame.bounds.rect.top_left().y, rows as usize)?));
        }
        Ok(span(&frame.bounds).map(|side| (side * zoom).ceil()))
    }

    /// The space-time diagram of the latest `max_rows` generations of a 1D run, with the oldest in row `top`.
    fn diagram(&self, top: i64, max_rows: usize) -> Result<Cells, DrawError> {
        let oldest_first = self.diagram_rows.iter().take(max_rows).rev();
        let states = oldest_first
            .zip(top..)
            .flat_map(|(row, y)| row.states().map(move |(point, state)| (Point::new(point.x, y), state)));
        Ok(Cells::from_states(states)?)
    }
}

fn centre_of(rect: Rect) -> Point {
    let corner = rect.top_left();
    Point::new(corner.x + rect.size().width() as i64 / 2, corner.y + rect.size().height() as i64 / 2)
}

/// The greatest zoom at which a drawing of size `span`, in cell sides, fits in the terminal.
///
/// The result is a whole number of pixels per cell, or a whole number of cells per pixel.
fn fitted_zoom(span: Vec2, screen_px: Vec2, tiling: Tiling) -> f64 {
    let max_zoom = match tiling {
        Tiling::Line => 1.0,
        Tiling::Square => MAX_FITTED_CELL_PX,
        _ => 2.0 * MAX_FITTED_CELL_PX,
    };
    let zoom = (screen_px[0] / span[0]).min(screen_px[1] / span[1]).min(max_zoom);
    if zoom >= 1.0 { zoom.floor() } else { 1.0 / (1.0 / zoom).ceil() }
}
