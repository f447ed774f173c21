//! Draws a 3D pattern as shaded cubes in orthographic projection.
//!
//! Cubes are drawn from the far corner of the grid to the near one, so each covers those that it hides (the
//! painter's algorithm). Only faces that point toward the viewer and touch no other cube are drawn. Distant cubes
//! fade toward the background.
//!
//! *Grid coordinates* are x, y and z in cells. *View coordinates* are right, down and away from the viewer.

use super::{CellRenderer, scale_polygon};
use crate::render::frame::Frame;
use crate::render::palette::{BORDER, CUBE_SHADES, Palette};
use crate::render::surface::{Surface, Vec2};
use crate::render::viewport::Viewport;

type Vec3 = [f64; 3];

/// The index of the depth in view coordinates.
const AWAY: usize = 2;

/// The direction of the light in view coordinates: to the left, above, and on the viewer's side.
pub(crate) const LIGHT_DIRECTION: Vec3 = [-0.35, -0.8, -0.5];
/// The brightness that is added to every face, on a scale of 0 to 1.
pub(crate) const AMBIENT_LIGHT: f64 = 0.1;
/// Just below 1, so that the brightest face rounds down to the last shade.
const MAX_BRIGHTNESS: f64 = 0.999;
pub(crate) const EDGE_SHADE: usize = 0;
pub(crate) const DARKEST_FACE_SHADE: usize = 2;
/// Fading is spread over at least this depth in cells, so that a small pattern hardly fades.
const MIN_FADE_DEPTH: f64 = 12.0;

/// A cube of fewer pixels than this is drawn as a dot.
const MIN_CUBE_PX: f64 = 2.0;
/// A cube of fewer pixels than this is drawn without edge lines.
pub(crate) const MIN_EDGED_CUBE_PX: f64 = 6.0;
/// A face is drawn this much wider than its cube, so that anti-aliasing leaves no seams.
const FACE_OVERLAP_PX: f64 = 0.6;
/// With edge lines, the inside of a face is this much narrower than its cube.
const FACE_INSET_PX: f64 = 1.2;
/// A face is seen edge-on, and not drawn, if the depth component of its normal is no more than this.
const EDGE_ON_EPSILON: f64 = 1e-6;
/// The space around the picture, in cells, which keeps the outermost lines from being clipped.
const MARGIN_CELLS: f64 = 0.25;

/// The rotation from grid coordinates to view coordinates.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// The unit vectors of x, y and z, in view coordinates.
    axes: [Vec3; 3],
}

impl Camera {
    /// The angles are in degrees. With both 0, x points right, y points down and the first layer is in front.
    pub(super) fn new(yaw: f64, pitch: f64) -> Self {
        let (yaw_sin, yaw_cos) = yaw.to_radians().sin_cos();
        let (pitch_sin, pitch_cos) = pitch.to_radians().sin_cos();
        let tilt = |right: f64, down: f64, away: f64| {
            [right, down * pitch_cos - away * pitch_sin, down * pitch_sin + away * pitch_cos]
        };
        Self { axes: [tilt(yaw_cos, 0.0, -yaw_sin), tilt(0.0, 1.0, 0.0), tilt(yaw_sin, 0.0, yaw_cos)] }
    }

    fn rotate(&self, point: Vec3) -> Vec3 {
        [0, 1, 2].map(|view_axis| (0..3).map(|axis| self.axes[axis][view_axis] * point[axis]).sum())
    }

    /// The size in view coordinates of a box with the given sides.
    fn rotated_size(&self, sides: Vec3) -> Vec3 {
        [0, 1, 2].map(|view_axis| (0..3).map(|axis| self.axes[axis][view_axis].abs() * sides[axis]).sum())
    }

    /// The width and height, in cell sides, of the picture of a box with the given sides.
    pub(super) fn span(&self, sides: Vec3) -> Vec2 {
        let [width, height, _] = self.rotated_size(sides);
        [width + 2.0 * MARGIN_CELLS, height + 2.0 * MARGIN_CELLS]
    }

    /// The step along a grid axis, 1 or -1, that moves toward the viewer.
    fn toward_viewer(&self, axis: usize) -> i64 {
        if self.axes[axis][AWAY] < 0.0 { 1 } else { -1 }
    }

    /// The shade of the visible faces that are perpendicular to a grid axis.
    fn face_shade(&self, axis: usize) -> usize {
        let sign = self.toward_viewer(axis) as f64;
        let diffuse: f64 =
            (0..3).map(|view_axis| self.axes[axis][view_axis] * sign * LIGHT_DIRECTION[view_axis]).sum();
        let brightness = (diffuse + AMBIENT_LIGHT).clamp(0.0, MAX_BRIGHTNESS);
        DARKEST_FACE_SHADE + (brightness * (CUBE_SHADES - DARKEST_FACE_SHADE) as f64) as usize
    }
}

/// Maps points of a frame's bounding box, measured from its lowest corner, to pixels.
struct Projection {
    camera: Camera,
    /// The sides of the bounding box, in cells.
    sides: Vec3,
    /// The pixel at which the centre of the bounding box appears.
    centre: Vec2,
    cell_px: f64,
}

impl Projection {
    /// The view coordinates of a point, relative to the centre of the bounding box.
    fn view_coordinates(&self, point: Vec3) -> Vec3 {
        self.camera.rotate([0, 1, 2].map(|axis| point[axis] - self.sides[axis] / 2.0))
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        let rotated = self.view_coordinates(point);
        [0, 1].map(|view_axis| self.centre[view_axis] + rotated[view_axis] * self.cell_px)
    }

    /// The corners, in pixels, of the near or far face of a box that is perpendicular to `axis`.
    fn face(&self, box_corner: Vec3, box_sides: Vec3, axis: usize, is_near: bool) -> [Vec2; 4] {
        let is_at_high_end = is_near == (self.camera.toward_viewer(axis) > 0);
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[u, v]| {
            let mut unit_corner = [0.0; 3];
            unit_corner[axis] = f64::from(is_at_high_end);
            unit_corner[(axis + 1) % 3] = u;
            unit_corner[(axis + 2) % 3] = v;
            self.pixel([0, 1, 2].map(|axis| box_corner[axis] + unit_corner[axis] * box_sides[axis]))
        })
    }
}

impl CellRenderer {
    pub(super) fn draw_cubes(&self, surface: &mut dyn Surface, origin: Vec2, frame: &Frame) {
        let camera = self.camera;
        let sides = frame.bounds.sides().map(|cells| cells as f64);
        let centre = [0, 1].map(|axis| origin[axis] + self.size[axis] / 2.0);
        let projection = Projection { camera, sides, centre, cell_px: self.cell_px };
        if self.has_grid_lines || frame.pattern.rule().grid().size().is_some() {
            draw_far_walls(surface, &projection);
        }

        // Negating the axes that point away from the viewer makes a plain sort give the far-to-near order.
        let signs = [0, 1, 2].map(|axis| camera.toward_viewer(axis));
        let flip = |cell: [i64; 3]| [0, 1, 2].map(|axis| cell[axis] * signs[axis]);
        let mut flipped_cells: Vec<_> = visible_cells(frame).map(flip).collect();
        flipped_cells.sort_unstable();

        let box_depth = camera.rotated_size(sides)[AWAY];
        let fade_depth = box_depth.max(MIN_FADE_DEPTH);
        let shades = [0, 1, 2].map(|axis| camera.face_shade(axis));
        for &flipped in &flipped_cells {
            let corner = flip(flipped).map(|coordinate| coordinate as f64);
            let cube_centre = corner.map(|coordinate| coordinate + 0.5);
            let depth = (projection.view_coordinates(cube_centre)[AWAY] + box_depth / 2.0) / fade_depth;
            if self.cell_px < MIN_CUBE_PX {
                let [x, y] = projection.pixel(cube_centre);
                let side = self.cell_px.ceil() as i64;
                surface.rect([x as i64, y as i64, side, side], Palette::cube_index(CUBE_SHADES / 2, depth));
                continue;
            }
            for axis in (0..3).filter(|&axis| camera.axes[axis][AWAY].abs() > EDGE_ON_EPSILON) {
                let mut neighbour_in_front = flipped;
                neighbour_in_front[axis] += 1;
                if flipped_cells.binary_search(&neighbour_in_front).is_err() {
                    self.draw_face(
                        surface,
                        projection.face(corner, [1.0; 3], axis, true),
                        shades[axis],
                        depth,
                    );
                }
            }
        }
    }

    /// Draws one face of a cube. Edge lines are made by drawing a smaller face over a dark one.
    fn draw_face(&self, surface: &mut dyn Surface, face: [Vec2; 4], shade: usize, depth: f64) {
        let widened_by = |pixels: f64| scale_polygon(face, face.len(), 1.0 + pixels / self.cell_px);
        let colour = Palette::cube_index(shade, depth);
        if self.has_grid_lines && self.cell_px >= MIN_EDGED_CUBE_PX {
            surface.polygon(&widened_by(FACE_OVERLAP_PX), Palette::cube_index(EDGE_SHADE, depth));
            surface.polygon(&widened_by(-FACE_INSET_PX), colour);
        } else {
            surface.polygon(&widened_by(FACE_OVERLAP_PX), colour);
        }
    }
}

/// Outlines the three faces of the bounding box that are behind the cubes.
fn draw_far_walls(surface: &mut dyn Surface, projection: &Projection) {
    for axis in 0..3 {
        let wall = projection.face([0.0; 3], projection.sides, axis, false);
        for corner in 0..4 {
            surface.line(wall[corner], wall[(corner + 1) % 4], 1.0, BORDER);
        }
    }
}

/// The live cells inside the frame's bounding box, measured from its lowest corner.
fn visible_cells(frame: &Frame) -> impl Iterator<Item = [i64; 3]> {
    let viewport = Viewport::unscaled(frame.bounds.rect);
    let layers = &frame.bounds.layers;
    frame
        .runs()
        .filter(|run| layers.contains(&run.start.z))
        .filter_map(move |run| Some((viewport.clip(&run)?, run.start.z - layers.start())))
        .flat_map(|(run, z)| (run.x..run.x + run.length).map(move |x| [x as i64, run.y as i64, z]))
}
