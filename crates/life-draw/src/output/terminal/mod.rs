//! Draws a run for a terminal, one frame at a time, with a view that the user can pan and zoom.
//!
//! A frame is drawn as an image with two pixels per character. Hexagons, triangles and pentagons need many pixels
//! to be told apart, so at a middle zoom each is drawn as a [symbol](symbols) instead. The view is fitted to the
//! first frame of a run and then holds still. This module only produces lines of text; the caller controls the
//! terminal.

mod symbols;

use std::collections::VecDeque;
use std::sync::Arc;

use life_core::{Cells, Downsampler, Pattern, Point, Rect, Rule, Size, Tiling};
use symbols::{MIN_POLYGON_ZOOM, SYMBOL_ZOOM, SymbolLayout, has_symbols};

use super::ansi::{ColourDepth, format_line};
use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::ages::AgeTracker;
use crate::render::cells::tiling::{TilingLayout, cell_corners};
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::Frame;
use crate::render::palette::{BORDER, Palette};
use crate::render::surface::{Raster, Surface, Vec2};
use crate::render::viewport::{BoundingBox, listed_cells};

/// The largest side of a square cell in pixels on a bounded grid, until the user zooms in.
const MAX_BOUNDED_CELL_PX: f64 = 4.0;
/// The same on an unbounded grid, where the pattern needs room to move and grow.
const MAX_UNBOUNDED_CELL_PX: f64 = 2.0;
/// The cells that are added to each side of the box of an unbounded 3D pattern, for the same reason.
const PADDING_3D_CELLS: u64 = 8;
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
    /// The box that the view is fitted to. It is `None` until the run has a frame with cells.
    fitted_bounds: Option<BoundingBox>,
    /// Whether the frame is too large to list, and is drawn whole as dots.
    is_downsampled: bool,
    /// The centre that the user panned to, or `None` to centre the view on `fitted_bounds`.
    manual_centre: Option<Point>,
    /// The zoom that the user chose, or `None` to fit `fitted_bounds` in the terminal.
    manual_zoom: Option<f64>,
    /// The view as it was last drawn, from which panning and zooming start.
    view: View,
}

/// The position and zoom of the picture.
#[derive(Default)]
struct View {
    centre: Point,
    /// Pixels along the side of a cell or, in 3D, the size of the picture relative to the terminal.
    zoom: f64,
    /// The number of cells across the terminal.
    columns: u64,
    /// The size of the terminal, and the position in it of the top-left corner of the picture.
    screen_px: Vec2,
    origin_px: Vec2,
}

impl TerminalRenderer {
    /// Creates a renderer with no frame yet. Squares and cubes have no grid lines unless `options` turns them on.
    pub fn new(options: &RenderOptions) -> Self {
        Self {
            options: options.clone(),
            ages: AgeTracker::new(options.colouring),
            frame: None,
            diagram_rows: VecDeque::new(),
            fitted_bounds: None,
            is_downsampled: false,
            manual_centre: None,
            manual_zoom: None,
            view: View { zoom: 1.0, ..View::default() },
        }
    }

    /// Makes `pattern` the current frame. It starts a new run unless it is a later generation in the same rule.
    pub fn show(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        if !self.is_continued_by(&pattern) {
            self.fitted_bounds = None;
        }
        self.update(pattern)
    }

    /// Like [`show`](Self::show), but never fits the view again, as suits a pattern that has been edited.
    pub fn update(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        if !self.is_continued_by(&pattern) {
            self.diagram_rows = VecDeque::new();
            self.ages = AgeTracker::new(self.options.colouring);
        }
        if self.is_downsampled != pattern.prefers_quadtree() {
            // Dots and cells have different coordinates, so the old view means nothing.
            self.fit();
            self.fitted_bounds = None;
            self.is_downsampled = pattern.prefers_quadtree();
        }
        let mut display_cells = self.ages.recolour(listed_cells(&pattern))?;
        if self.is_downsampled
            && let Some(bounds) = pattern.bounds()
        {
            let downsampler = Downsampler::new(bounds, DOWNSAMPLE_DOTS);
            // The densities are dropped, so that every dot is drawn as a live cell.
            let dots = Cells::from_points(downsampler.downsample(&pattern)?.points())?;
            display_cells = Some(Arc::new(dots));
            self.fitted_bounds = Some(BoundingBox::flat(downsampler.area()));
        } else if self.fitted_bounds.is_none() {
            self.fitted_bounds = bounds_to_fit(&pattern);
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
        if self.has_symbols() && self.view.zoom > SYMBOL_ZOOM && self.view.zoom < MIN_POLYGON_ZOOM {
            self.view.zoom = if steps > 0 { MIN_POLYGON_ZOOM } else { SYMBOL_ZOOM };
        }
        self.manual_zoom = Some(self.view.zoom);
    }

    /// Undoes panning and zooming, and fits the view to the current frame.
    pub fn fit(&mut self) {
        self.manual_centre = None;
        self.manual_zoom = None;
        if !self.is_downsampled {
            self.fitted_bounds = self.pattern().and_then(bounds_to_fit);
        }
        // A pan or a zoom that comes before the next drawing must start from the fitted view.
        if let Some(mut frame) = self.frame.take() {
            // An error here comes again, and is reported, when the frame is drawn.
            _ = self.update_view(&mut frame, self.view.screen_px.map(|pixels| pixels.max(1.0)));
            self.frame = Some(frame);
        }
    }

    /// The cell in the middle of the view.
    pub fn centre(&self) -> Point {
        self.view.centre
    }

    /// Moves the view so that `point` is in the middle.
    pub fn centre_on(&mut self, point: Point) {
        self.view.centre = Point::new(point.x, point.y);
        self.manual_centre = Some(self.view.centre);
        self.manual_zoom = Some(self.view.zoom);
    }

    /// The column and the row of the character that shows a cell in the latest [`lines`](Self::lines). `None` if the
    /// cell is out of view, or if the frame is 3D or too large to show single cells.
    pub fn position_of(&self, point: Point) -> Option<[usize; 2]> {
        let frame = self.frame.as_ref().filter(|_| !self.is_downsampled)?;
        let tiling = frame.pattern.rule().tiling();
        if self.shows_symbols() {
            return self.symbol_layout(tiling).position_of(point);
        }
        let corner = frame.bounds.rect.top_left();
        let rows = frame.bounds.rect.size().height() as f64;
        let row = match tiling {
            Tiling::Cubic => return None,
            Tiling::Line => (self.diagram_rows.len() as f64).min(rows) - 1.0,
            _ => point.y.saturating_sub(corner.y) as f64,
        };
        let position =
            TilingLayout::of(tiling).position([point.x.saturating_sub(corner.x) as f64, row], rows);
        let (corners, count) = cell_corners(tiling, point.x, point.y);
        let [x, y] = [0, 1].map(|axis| {
            let middle = corners[..count].iter().map(|corner| corner[axis]).sum::<f64>() / count as f64;
            self.view.origin_px[axis] + (position[axis] + middle) * self.view.zoom
        });
        let [width, height] = self.view.screen_px;
        ((0.0..width).contains(&x) && (0.0..height).contains(&y)).then_some([x as usize, y as usize / 2])
    }

    /// Whether some live cells lie outside the latest [`lines`](Self::lines).
    pub fn has_cells_out_of_view(&self) -> bool {
        self.frame.as_ref().is_some_and(|frame| {
            let mut shown = frame.bounds.clone();
            if frame.pattern.rule().tiling() == Tiling::Line {
                let row = Rect::new(Point::new(shown.rect.top_left().x, 0), shown.rect.size());
                shown.rect = row.unwrap_or(shown.rect);
            }
            shown.leaves_out_cells_of(&frame.pattern)
        })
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

    fn is_continued_by(&self, pattern: &Pattern) -> bool {
        self.pattern()
            .is_some_and(|last| last.generation() < pattern.generation() && last.rule() == pattern.rule())
    }

    fn has_symbols(&self) -> bool {
        !self.is_downsampled && self.pattern().is_some_and(|pattern| has_symbols(pattern.rule().tiling()))
    }

    fn shows_symbols(&self) -> bool {
        self.has_symbols() && self.view.zoom == SYMBOL_ZOOM
    }

    fn symbol_layout(&self, tiling: Tiling) -> SymbolLayout {
        let [width, height] = self.view.screen_px.map(|pixels| pixels as usize);
        SymbolLayout { tiling, centre: self.view.centre, size: [width, height / 2] }
    }

    /// Sets the view and the frame's bounds for a terminal of this size, and returns the size of the picture.
    fn update_view(&mut self, frame: &mut Frame, screen_px: Vec2) -> Result<Vec2, DrawError> {
        match frame.pattern.rule().tiling() {
            Tiling::Cubic => Ok(self.update_3d_view(frame, screen_px)),
            _ => self.update_flat_view(frame, screen_px),
        }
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
        let picture_px = self.update_view(frame, screen_px)?;
        self.view.screen_px = screen_px;
        let palette = Palette::new(&self.options, frame.pattern.rule());
        if has_symbols(tiling) && !self.is_downsampled && self.view.zoom == SYMBOL_ZOOM {
            return Ok(self.symbol_layout(tiling).lines(frame, &palette, depth));
        }
        let sizing =
            Size::new(picture_px[0] as u64, picture_px[1] as u64).map_or(Sizing::Automatic, Sizing::Fit);
        // Polygons run together unless there are gaps between them.
        let needs_gaps = has_symbols(tiling) && self.view.zoom >= MIN_POLYGON_ZOOM;
        let grid_lines = self.options.grid_lines.or(Some(needs_gaps));
        let options = RenderOptions { sizing, grid_lines, ..self.options.clone() };
        let cells = CellRenderer::new(&frame.bounds, tiling, &options, ONE_PIXEL);

        let mut raster = Raster::new(size, &palette);
        let origin = [0, 1].map(|axis| ((screen_px[axis] - cells.size[axis]) / 2.0).floor());
        self.view.origin_px = origin;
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
        self.fitted_bounds.clone().unwrap_or_default().viewed(pattern, &self.options)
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
        let zoom = self.manual_zoom.unwrap_or(fitted_zoom(span(&automatic), screen_px, frame.pattern.rule()));
        let centre = self.manual_centre.unwrap_or(centre_of(automatic.rect));
        // The counts are rounded up so that the picture fills the terminal. Sheared rows need extra columns.
        let rows = (screen_px[1] / zoom / layout.step[1]).ceil();
        let columns = ((screen_px[0] / zoom + rows * layout.shear) / layout.step[0]).ceil();
        self.view = View { centre, zoom, columns: columns as u64, ..self.view };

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

/// The whole of a bounded grid, or the box of the live cells with some room around it.
fn bounds_to_fit(pattern: &Pattern) -> Option<BoundingBox> {
    let bounds = BoundingBox::of_pattern(pattern)?;
    let rule = pattern.rule();
    if rule.grid().size().is_some() {
        return Some(bounds);
    }
    let [width, height, depth] = bounds.sides();
    let sides = match rule.tiling() {
        Tiling::Cubic => [width, height, depth].map(|side| side + PADDING_3D_CELLS),
        _ => [width + width / 8, height + height / 8, 1],
    };
    Some(bounds.resized(sides, rule.tiling()))
}

fn centre_of(rect: Rect) -> Point {
    let corner = rect.top_left();
    Point::new(corner.x + rect.size().width() as i64 / 2, corner.y + rect.size().height() as i64 / 2)
}

/// The greatest zoom at which a drawing of size `span`, in cell sides, fits in the terminal.
///
/// The result is a whole number of pixels per cell, or a whole number of cells per pixel.
fn fitted_zoom(mut span: Vec2, screen_px: Vec2, rule: &Rule) -> f64 {
    let tiling = rule.tiling();
    // A row of symbols is a whole character high, however close together the rows of the tiling are.
    span[1] /= TilingLayout::of(tiling).step[1];
    let max_zoom = match tiling {
        Tiling::Line => 1.0,
        _ if has_symbols(tiling) => SYMBOL_ZOOM,
        _ if rule.grid().size().is_some() => MAX_BOUNDED_CELL_PX,
        _ => MAX_UNBOUNDED_CELL_PX,
    };
    let zoom = (screen_px[0] / span[0]).min(screen_px[1] / span[1]).min(max_zoom);
    if zoom >= 1.0 { zoom.floor() } else { 1.0 / (1.0 / zoom).ceil() }
}
