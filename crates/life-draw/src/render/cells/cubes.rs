//! Draws three dimensions as shaded cubes, seen from far away.
//!
//! Seen so, all cubes look alike, and going through the grid from the far corner paints each over those that
//! it hides. Only faces that look toward the viewer and have no cube in front are drawn. Far cubes are paler.

use life_core::Point;

use super::{Stage, shrunk};
use crate::render::frame::Frame;
use crate::render::palette::{BORDER, Palette, SHADES};
use crate::render::surface::{Spot, Surface};
use crate::render::viewport::View;

/// Toward the light, which is above the viewer and to the left: across, down and away.
const LIGHT: [f64; 3] = [-0.35, -0.8, -0.5];
/// Below this many pixels a cube is a dot.
const LEAST_CUBE: f64 = 2.0;
/// In cells, around the picture, so that no edge is cut.
const MARGIN: f64 = 0.25;

/// Where a step along x, y and z goes: across the picture, down it, and away from the viewer.
#[derive(Clone, Copy)]
pub(super) struct Camera([[f64; 3]; 3]);

impl Camera {
    /// With both angles 0, x is across, y is down and the first layer is in front.
    pub(super) fn new(yaw: f64, pitch: f64) -> Self {
        let ((turn_sin, turn_cos), (tip_sin, tip_cos)) =
            (yaw.to_radians().sin_cos(), pitch.to_radians().sin_cos());
        let tipped = |across: f64, down: f64, away: f64| {
            [across, down * tip_cos - away * tip_sin, down * tip_sin + away * tip_cos]
        };
        Self([tipped(turn_cos, 0.0, -turn_sin), tipped(0.0, 1.0, 0.0), tipped(turn_sin, 0.0, turn_cos)])
    }

    fn see(&self, place: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|way| (0..3).map(|axis| self.0[axis][way] * place[axis]).sum())
    }

    /// How far a box with these sides reaches across, down and away.
    fn reach(&self, sides: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|way| (0..3).map(|axis| self.0[axis][way].abs() * sides[axis]).sum())
    }

    pub(super) fn span(&self, sides: [f64; 3]) -> Spot {
        let [across, down, _] = self.reach(sides);
        [across + 2.0 * MARGIN, down + 2.0 * MARGIN]
    }

    /// 1 if the viewer is toward the far end of an axis, and otherwise -1.
    fn toward_viewer(&self, axis: usize) -> i64 {
        if self.0[axis][2] < 0.0 { 1 } else { -1 }
    }
}

impl Stage {
    pub(super) fn draw_cubes(&self, surface: &mut dyn Surface, origin: Spot, frame: &Frame) {
        let (camera, sides) = (self.camera, frame.extent.sides().map(|cells| cells as f64));
        let seen = |place: [f64; 3]| camera.see([0, 1, 2].map(|axis| place[axis] - sides[axis] / 2.0));
        let spot = |place: [f64; 3]| {
            let seen = seen(place);
            [0, 1].map(|way| origin[way] + self.size[way] / 2.0 + seen[way] * self.pitch)
        };
        let toward = [0, 1, 2].map(|axis| camera.toward_viewer(axis));
        // The side of a box at `corner` that lies across an axis, at its near end or its far one.
        let face = |corner: [f64; 3], sides: [f64; 3], axis: usize, is_near: bool| {
            [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| {
                let mut shares = [0.0; 3];
                (shares[axis], shares[(axis + 1) % 3], shares[(axis + 2) % 3]) =
                    (f64::from(is_near == (toward[axis] > 0)), u, v);
                spot([0, 1, 2].map(|axis| corner[axis] + shares[axis] * sides[axis]))
            })
        };
        if self.is_outlined || frame.pattern.rule().grid().size().is_some() {
            for wall in (0..3).map(|axis| face([0.0; 3], sides, axis, false)) {
                (0..4).for_each(|index| surface.line(wall[index], wall[(index + 1) % 4], 1.0, BORDER));
            }
        }

        // Flipping the axes that run away from the viewer makes the order of drawing a plain sort.
        let flipped = |cell: [i64; 3]| [0, 1, 2].map(|axis| cell[axis] * toward[axis]);
        let mut cells: Vec<_> = cells_in_view(frame).map(flipped).collect();
        cells.sort_unstable();
        let depth_span = camera.reach(sides)[2].max(12.0);
        let shades = [0, 1, 2].map(|axis| {
            let light: f64 = (0..3).map(|way| camera.0[axis][way] * toward[axis] as f64 * LIGHT[way]).sum();
            2 + ((light + 0.1).clamp(0.0, 0.999) * (SHADES - 2) as f64) as usize
        });
        for &cell in &cells {
            let corner = flipped(cell).map(|place| place as f64);
            let depth =
                (seen(corner.map(|place| place + 0.5))[2] + camera.reach(sides)[2] / 2.0) / depth_span;
            if self.pitch < LEAST_CUBE {
                let ([x, y], side) = (spot(corner.map(|place| place + 0.5)), self.pitch.ceil() as i64);
                surface.rect([x as i64, y as i64, side, side], Palette::of_cube(SHADES / 2, depth));
                continue;
            }
            for axis in (0..3).filter(|&axis| camera.0[axis][2].abs() > 1e-6) {
                let in_front = std::array::from_fn(|other| cell[other] + i64::from(other == axis));
                if cells.binary_search(&in_front).is_ok() {
                    continue;
                }
                let face = face(corner, [1.0; 3], axis, true);
                let is_edged = self.pitch >= 6.0 && self.is_outlined;
                surface.polygon(
                    &shrunk(face, 4, 1.0 + 0.6 / self.pitch),
                    Palette::of_cube(if is_edged { 0 } else { shades[axis] }, depth),
                );
                if is_edged {
                    surface.polygon(
                        &shrunk(face, 4, 1.0 - 1.2 / self.pitch),
                        Palette::of_cube(shades[axis], depth),
                    );
                }
            }
        }
    }
}

/// The cells within the frame's extent, counted from its least corner.
fn cells_in_view(frame: &Frame) -> impl Iterator<Item = [i64; 3]> {
    let (view, layers) = (View { area: frame.extent.area, scale: 1 }, &frame.extent.layers);
    let runs = frame
        .runs()
        .filter(|run| layers.contains(&run.start.z))
        .filter_map(move |run| Some((view.clip(&run)?, run.start)));
    runs.flat_map(move |([x, y, length], Point { z, .. })| {
        (x..x + length).map(move |x| [x as i64, y as i64, z - layers.start()])
    })
}
