//! Chooses the size of a cell in pixels, and draws the cells of a frame on any tiling.

pub(crate) mod cubes;
mod flat;
pub(crate) mod tiling;

use life_core::Tiling;
use tiling::TilingLayout;

use super::frame::Frame;
use super::palette::Palette;
use super::surface::{Surface, Vec2};
use super::viewport::{BoundingBox, Viewport};
use crate::options::{RenderOptions, Sizing};

/// By default, grid lines are drawn for cells of at least this many pixels.
const DEFAULT_GRID_MIN_CELL_PX: f64 = 8.0;
/// Grid lines are never drawn for cells of fewer pixels than this.
const GRID_MIN_CELL_PX: f64 = 3.0;
/// Allowances for floating-point error, so that rounding a whole number does not move it by 1.
const IMAGE_SIZE_EPSILON: f64 = 1e-6;
const CELL_SIZE_EPSILON: f64 = 1e-9;

/// The limits within which [`Sizing::Automatic`] chooses a cell size.
#[derive(Clone, Copy)]
pub(crate) struct SizeLimits {
    /// Cells are enlarged until the longer side of the image reaches this many pixels.
    pub(crate) target_px: f64,
    /// The pattern is scaled down if the longer side would exceed this many pixels.
    pub(crate) max_px: f64,
    /// The largest side of a square cell, in pixels. Cells of other shapes may be twice as large.
    pub(crate) max_cell_px: f64,
}

/// Draws the cells of frames whose bounding boxes all have one size.
pub(crate) struct CellRenderer {
    tiling: Tiling,
    /// The side of a cell in pixels, or of a dot if a 1D or 2D pattern is scaled down.
    cell_px: f64,
    /// The number of cells along the side of a dot: 1 unless the pattern is scaled down.
    pub(crate) scale: u64,
    /// The size of the drawing in pixels.
    pub(crate) size: Vec2,
    has_grid_lines: bool,
    camera: cubes::Camera,
}

impl CellRenderer {
    /// A renderer for frames the size of `bounds`.
    pub(crate) fn new(
        bounds: &BoundingBox,
        tiling: Tiling,
        options: &RenderOptions,
        limits: SizeLimits,
    ) -> Self {
        let camera = cubes::Camera::new(options.yaw, options.pitch);
        let layout = TilingLayout::of(tiling);
        let sides = bounds.sides().map(|cells| cells as f64);
        let mut span = match tiling {
            Tiling::Cubic => camera.span(sides),
            _ => layout.span([sides[0], sides[1]]),
        };
        let mut cell_px = ideal_cell_px(span, tiling, options.sizing, limits);
        let scale = if tiling == Tiling::Cubic {
            (1.0 / cell_px).ceil() as u64
        } else {
            // A flat picture has a whole number of pixels per cell, or a whole number of cells per pixel.
            let max_dots = [sides[0], sides[1]].map(|side| (side * cell_px + IMAGE_SIZE_EPSILON) as u64);
            let viewport = Viewport::fitted(bounds.rect, max_dots);
            cell_px = (cell_px + CELL_SIZE_EPSILON).floor().max(1.0);
            span = layout.span(viewport.size_in_dots().map(|dots| dots as f64));
            viewport.scale
        };
        let size = span.map(|side| (side * cell_px - IMAGE_SIZE_EPSILON).ceil());
        let has_grid_lines = scale == 1
            && match options.grid_lines {
                Some(is_wanted) => is_wanted && cell_px >= GRID_MIN_CELL_PX,
                None => cell_px >= DEFAULT_GRID_MIN_CELL_PX,
            };
        Self { tiling, cell_px, scale, size, has_grid_lines, camera }
    }

    /// Draws a frame with its top-left corner at `origin`, which must be in whole pixels.
    pub(crate) fn draw(&self, surface: &mut dyn Surface, origin: Vec2, frame: &Frame, palette: &Palette) {
        match self.tiling {
            Tiling::Cubic => self.draw_cubes(surface, origin, frame),
            _ => self.draw_flat(surface, origin, frame, palette),
        }
    }
}

/// The side of a cell in pixels, before rounding, for a drawing whose width and height are given in cell sides.
fn ideal_cell_px([width, height]: Vec2, tiling: Tiling, sizing: Sizing, limits: SizeLimits) -> f64 {
    match sizing {
        Sizing::CellSize(pixels) => pixels.get().into(),
        Sizing::Fit(pixels) => (pixels.width() as f64 / width).min(pixels.height() as f64 / height),
        Sizing::Automatic => {
            let is_square = matches!(tiling, Tiling::Square | Tiling::Line);
            let max_cell_px = if is_square { limits.max_cell_px } else { 2.0 * limits.max_cell_px };
            let longer_side = width.max(height);
            (limits.target_px / longer_side).clamp(1.0, max_cell_px).min(limits.max_px / longer_side)
        }
    }
}

/// Scales a polygon about its centre. Only the first `count` corners belong to the polygon.
fn scale_polygon<const N: usize>(corners: [Vec2; N], count: usize, factor: f64) -> [Vec2; N] {
    let centre =
        [0, 1].map(|axis| corners[..count].iter().map(|corner| corner[axis]).sum::<f64>() / count as f64);
    corners.map(|corner| [0, 1].map(|axis| centre[axis] + (corner[axis] - centre[axis]) * factor))
}
