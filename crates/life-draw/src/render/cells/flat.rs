//! Draws 1D and 2D patterns: with the true shape of each cell if cells are large enough, and otherwise as dots.

use life_core::Tiling;

use super::tiling::{TRIANGLE_HEIGHT, TilingLayout, cell_corners};
use super::{CellRenderer, scale_polygon};
use crate::render::frame::Frame;
use crate::render::palette::{ColourIndex, DEAD_CELL, GRID_LINE, Palette};
use crate::render::surface::{Surface, Vec2};
use crate::render::viewport::Viewport;

/// A cell of fewer pixels than this is drawn as a dot, because its shape could not be seen, except in SVG.
const MIN_POLYGON_PX: f64 = 3.0;
/// To make grid lines, the edges of a polygon move inward by the cell size over this number.
const CELL_TO_INSET_RATIO: f64 = 24.0;
const MIN_INSET_PX: f64 = 0.4;
const MAX_INSET_PX: f64 = 1.5;
/// Without grid lines, the edges of a polygon move outward by this much, so that anti-aliasing leaves no seams.
const OVERLAP_PX: f64 = 0.3;
/// In SVG the overlap is at most this fraction of a cell, or the outline would have notches when it is enlarged.
const MAX_SCALABLE_OVERLAP: f64 = 0.01;

impl CellRenderer {
    pub(super) fn draw_flat(
        &self,
        surface: &mut dyn Surface,
        origin: Vec2,
        frame: &Frame,
        palette: &Palette,
    ) {
        let viewport = Viewport { rect: frame.bounds.rect, scale: self.scale };
        let is_square = matches!(self.tiling, Tiling::Square | Tiling::Line);
        if self.scale == 1 && is_square {
            self.draw_squares(surface, origin, viewport, frame, palette);
        } else if self.scale == 1 && (self.cell_px >= MIN_POLYGON_PX || surface.is_scalable()) {
            self.draw_polygons(surface, origin, viewport, frame, palette);
        } else {
            self.draw_dots(surface, origin, viewport, frame, palette);
        }
    }

    fn draw_squares(
        &self,
        surface: &mut dyn Surface,
        origin: Vec2,
        viewport: Viewport,
        frame: &Frame,
        palette: &Palette,
    ) {
        let [left, top] = origin.map(|pixels| pixels as i64);
        let [columns, rows] = viewport.size_in_dots().map(|dots| dots as i64);
        let cell_px = self.cell_px as i64;
        let to_pixels = |cells: u64| cells as i64 * cell_px;
        let runs = frame.runs().filter_map(|run| viewport.clip(&run));
        if !self.has_grid_lines {
            runs.for_each(|run| {
                let rect = [left + to_pixels(run.x), top + to_pixels(run.y), to_pixels(run.length), cell_px];
                surface.rect(rect, palette.state_index(run.state));
            });
            return;
        }

        // A grid line takes the last pixel of each column and row, except at the edge of the picture.
        for column in 1..columns {
            surface.rect([left + column * cell_px - 1, top, 1, rows * cell_px], GRID_LINE);
        }
        for row in 1..rows {
            surface.rect([left, top + row * cell_px - 1, columns * cell_px, 1], GRID_LINE);
        }
        let filled_px =
            |index: u64, count: i64| if index as i64 + 1 == count { cell_px } else { cell_px - 1 };
        for run in runs {
            let colour = palette.state_index(run.state);
            let height = filled_px(run.y, rows);
            for x in run.x..run.x + run.length {
                surface.rect(
                    [left + to_pixels(x), top + to_pixels(run.y), filled_px(x, columns), height],
                    colour,
                );
            }
        }
    }

    fn draw_polygons(
        &self,
        surface: &mut dyn Surface,
        origin: Vec2,
        viewport: Viewport,
        frame: &Frame,
        palette: &Palette,
    ) {
        let layout = TilingLayout::of(self.tiling);
        let [columns, rows] = viewport.size_in_dots();
        let top_left = viewport.rect.top_left();
        let factor = self.polygon_scale_factor(surface.is_scalable());
        let mut draw_cell = |column: u64, row: u64, colour: ColourIndex| {
            let position = layout.position([column as f64, row as f64], rows as f64);
            let to_pixels = |corner: Vec2| {
                [0, 1].map(|axis| origin[axis] + (position[axis] + corner[axis]) * self.cell_px)
            };
            let (corners, count) =
                cell_corners(self.tiling, top_left.x + column as i64, top_left.y + row as i64);
            surface.polygon(&scale_polygon(corners.map(to_pixels), count, factor)[..count], colour);
        };
        // The grid lines are the gaps between the polygons, so they show only if dead cells are drawn too.
        if self.has_grid_lines {
            for row in 0..rows {
                for column in 0..columns {
                    draw_cell(column, row, DEAD_CELL);
                }
            }
        }
        for run in frame.runs().filter_map(|run| viewport.clip(&run)) {
            for column in run.x..run.x + run.length {
                draw_cell(column, run.y, palette.state_index(run.state));
            }
        }
    }

    /// The factor that shrinks a polygon to leave grid lines, or enlarges it to overlap its neighbours.
    fn polygon_scale_factor(&self, is_scalable: bool) -> f64 {
        let inradius_px =
            self.cell_px * if self.tiling == Tiling::Triangular { TRIANGLE_HEIGHT / 3.0 } else { 0.5 };
        let inset_px = if self.has_grid_lines {
            (self.cell_px / CELL_TO_INSET_RATIO).clamp(MIN_INSET_PX, MAX_INSET_PX)
        } else if is_scalable {
            -OVERLAP_PX.min(MAX_SCALABLE_OVERLAP * self.cell_px)
        } else {
            -OVERLAP_PX
        };
        1.0 - inset_px / inradius_px
    }

    /// Draws each dot as a small rectangle, shaded by the fraction of its cells that is alive.
    fn draw_dots(
        &self,
        surface: &mut dyn Surface,
        origin: Vec2,
        viewport: Viewport,
        frame: &Frame,
        palette: &Palette,
    ) {
        let layout = TilingLayout::of(self.tiling);
        let rows = viewport.size_in_dots()[1] as f64;
        let cells_per_dot = (self.scale as f64).powi(2);
        let [width, height] = layout.step.map(|step| (step * self.cell_px).ceil() as i64);
        // `for_each_row` fails only if its callback does, and this one cannot.
        _ = viewport.for_each_row(frame.runs(), |row, dots| {
            for (column, dot) in dots.iter().enumerate().filter(|(_, dot)| dot.population > 0) {
                let position = layout.position([column as f64, row as f64], rows);
                let [x, y] = [0, 1].map(|axis| (origin[axis] + position[axis] * self.cell_px) as i64);
                let density = dot.population as f64 / cells_per_dot;
                surface.rect([x, y, width, height], palette.density_index(dot.state, density));
            }
            Ok(())
        });
    }
}
