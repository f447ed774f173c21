//! Draws the flat tilings: as true polygons where cells are large enough, and otherwise as dots.

use life_core::Tiling;

use super::{Stage, shrunk};
use crate::render::frame::Frame;
use crate::render::palette::{FAINT, LINE, Paint, Palette};
use crate::render::surface::{Spot, Surface};
use crate::render::viewport::View;

/// The height of a triangle whose side is 1, and so the distance between rows of hexagons that are 1 apart.
const HEIGHT: f64 = 0.866_025_403_784_438_6;
/// How far the corners of a square move to make it a Cairo pentagon: (3 - √3) / 6.
const STRETCH: f64 = 0.211_324_865_405_187_1;
/// Below this many pixels a cell, its shape cannot be seen.
const LEAST_POLYGON: f64 = 3.0;

/// How the array lies on the plane, in sides of a cell.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    /// From one cell to the next in a row, and from one row to the next.
    pub(crate) step: Spot,
    /// How far each row lies to the left of the one above.
    pub(crate) shear: f64,
    /// How far cells stick out past the last step, along each axis.
    overhang: Spot,
}

impl Projection {
    pub(crate) fn of(tiling: Tiling) -> Self {
        let (step, shear, overhang) = match tiling {
            Tiling::Hexagonal => ([1.0, HEIGHT], 0.5, [0.0, HEIGHT / 3.0]),
            Tiling::Triangular => ([0.5, HEIGHT], 0.0, [0.5, 0.0]),
            Tiling::Pentagonal => ([1.0, 1.0], 0.0, [2.0 * STRETCH; 2]),
            _ => ([1.0, 1.0], 0.0, [0.0; 2]),
        };
        Self { step, shear, overhang }
    }

    /// The size of an array of so many columns and rows.
    pub(crate) fn span(self, [columns, rows]: Spot) -> Spot {
        [
            columns * self.step[0] + (rows - 1.0) * self.shear + self.overhang[0],
            rows * self.step[1] + self.overhang[1],
        ]
    }

    /// The place of a cell, which its corners are counted from, in an array of so many rows.
    fn place(self, [column, row]: Spot, rows: f64) -> Spot {
        [column * self.step[0] + (rows - 1.0 - row) * self.shear, row * self.step[1]]
    }
}

/// The corners of the cell at a column and a row of the grid, of which only the parities matter.
pub(crate) fn corners(tiling: Tiling, x: i64, y: i64) -> ([Spot; 6], usize) {
    const T: f64 = STRETCH;
    const H: f64 = HEIGHT;
    let (corners, offset): (&[Spot], f64) = match (tiling, x & 1, y & 1) {
        (Tiling::Hexagonal, ..) => {
            (&[[0.5, 0.0], [1.0, H / 3.0], [1.0, H], [0.5, 4.0 * H / 3.0], [0.0, H], [0.0, H / 3.0]], 0.0)
        }
        (Tiling::Triangular, x, y) if x == y => (&[[0.0, 0.0], [1.0, 0.0], [0.5, H]], 0.0),
        (Tiling::Triangular, ..) => (&[[0.5, 0.0], [1.0, H], [0.0, H]], 0.0),
        (Tiling::Pentagonal, 0, 0) => {
            (&[[0.0, 0.0], [1.0 - T, -T], [1.0 + T, T], [1.0, 1.0], [T, 1.0 - T]], T)
        }
        (Tiling::Pentagonal, 1, 0) => {
            (&[[T, T], [1.0, 0.0], [1.0 + T, 1.0 - T], [1.0 - T, 1.0 + T], [0.0, 1.0]], T)
        }
        (Tiling::Pentagonal, 0, 1) => (&[[-T, T], [T, -T], [1.0, 0.0], [1.0 - T, 1.0 - T], [0.0, 1.0]], T),
        (Tiling::Pentagonal, ..) => (&[[0.0, 0.0], [1.0 - T, T], [1.0, 1.0], [T, 1.0 + T], [-T, 1.0 - T]], T),
        _ => (&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 0.0),
    };
    (std::array::from_fn(|index| corners[index % corners.len()].map(|place| place + offset)), corners.len())
}

impl Stage {
    pub(super) fn draw_flat(
        &self,
        surface: &mut dyn Surface,
        origin: Spot,
        frame: &Frame,
        palette: &Palette,
    ) {
        let view = View { area: frame.extent.area, scale: self.scale };
        let runs = frame.runs().filter_map(|run| Some((view.clip(&run)?, palette.of_state(run.state))));
        match self.tiling {
            Tiling::Square | Tiling::Line if self.scale == 1 => {
                self.draw_squares(surface, origin.map(|place| place as i64), view, runs)
            }
            _ if self.scale == 1 && self.pitch >= LEAST_POLYGON => {
                self.draw_polygons(surface, origin, view, runs)
            }
            _ => self.draw_dots(surface, origin, view, frame, palette),
        }
    }

    fn draw_squares(
        &self,
        surface: &mut dyn Surface,
        [left, top]: [i64; 2],
        view: View,
        runs: impl Iterator<Item = ([u64; 3], Paint)>,
    ) {
        let ([columns, rows], pitch) = (view.dots().map(|dots| dots as i64), self.pitch as i64);
        let runs = runs.map(|(run, paint)| (run.map(|cells| cells as i64 * pitch), paint));
        if !self.is_outlined {
            return runs
                .for_each(|([x, y, length], paint)| surface.rect([left + x, top + y, length, pitch], paint));
        }
        // A line takes the last pixel of each cell, but for those at the edge, where there is nothing to part.
        let inner = |start: i64, cells: i64| if start + pitch == cells * pitch { pitch } else { pitch - 1 };
        (1..columns).for_each(|column| surface.rect([left + column * pitch - 1, top, 1, rows * pitch], LINE));
        (1..rows).for_each(|row| surface.rect([left, top + row * pitch - 1, columns * pitch, 1], LINE));
        for ([x, y, length], paint) in runs {
            for x in (x..x + length).step_by(pitch as usize) {
                surface.rect([left + x, top + y, inner(x, columns), inner(y, rows)], paint);
            }
        }
    }

    fn draw_polygons(
        &self,
        surface: &mut dyn Surface,
        origin: Spot,
        view: View,
        runs: impl Iterator<Item = ([u64; 3], Paint)>,
    ) {
        let (projection, [columns, rows], first) =
            (Projection::of(self.tiling), view.dots(), view.area.top_left());
        let inradius = self.pitch * if self.tiling == Tiling::Triangular { HEIGHT / 3.0 } else { 0.5 };
        // With no gaps, cells overlap a little, so that no seam shows between them.
        let share =
            1.0 - if self.is_outlined { (self.pitch / 24.0).clamp(0.4, 1.5) } else { -0.3 } / inradius;
        let mut cell = |column: u64, row: u64, paint: Paint| {
            let place = projection.place([column as f64, row as f64], rows as f64);
            let (corners, count) = corners(self.tiling, first.x + column as i64, first.y + row as i64);
            let corners = corners
                .map(|corner| [0, 1].map(|axis| origin[axis] + (place[axis] + corner[axis]) * self.pitch));
            surface.polygon(&shrunk(corners, count, share)[..count], paint);
        };
        if self.is_outlined {
            (0..rows).for_each(|row| (0..columns).for_each(|column| cell(column, row, FAINT)));
        }
        runs.for_each(|([x, y, length], paint)| (x..x + length).for_each(|x| cell(x, y, paint)));
    }

    /// Each dot is a rectangle where its cells lie, shaded by how many are live.
    fn draw_dots(
        &self,
        surface: &mut dyn Surface,
        origin: Spot,
        view: View,
        frame: &Frame,
        palette: &Palette,
    ) {
        let (projection, rows, cells) =
            (Projection::of(self.tiling), view.dots()[1] as f64, (self.scale as f64).powi(2));
        let [width, height] = projection.step.map(|step| (step * self.pitch).ceil() as i64);
        // Drawing cannot fail.
        _ = view.for_each_row(frame.runs(), |row, dots| {
            for (column, dot) in dots.iter().enumerate().filter(|(_, dot)| dot.live > 0) {
                let place = projection.place([column as f64, row as f64], rows);
                let [x, y] = [0, 1].map(|axis| (origin[axis] + place[axis] * self.pitch) as i64);
                surface.rect([x, y, width, height], palette.of_density(dot.state, dot.live as f64 / cells));
            }
            Ok(())
        });
    }
}
