//! Where the cells of a frame lie in pixels, and how they are drawn there.

mod cubes;
mod flat;

pub(crate) use flat::{Projection, corners};
use life_core::Tiling;

use crate::options::{Look, Sizing};
use crate::render::frame::Frame;
use crate::render::palette::Palette;
use crate::render::surface::{Spot, Surface};
use crate::render::viewport::{Extent, View};

/// Cells of at least this many pixels are outlined unless that is turned off, and may be from the second.
const OUTLINED_FROM: f64 = 8.0;
const LEAST_OUTLINED: f64 = 3.0;

/// With no size asked for, cells grow towards a handy picture, and shrink to keep to a usable one.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) handy: f64,
    pub(crate) usable: f64,
    /// The most pixels for a square. Other shapes may have more.
    pub(crate) largest_cell: f64,
}

pub(crate) struct Stage {
    tiling: Tiling,
    /// The pixels along the side of a cell or, when scaled down, of a dot.
    pitch: f64,
    /// The cells along the side of a dot.
    pub(crate) scale: u64,
    pub(crate) size: Spot,
    is_outlined: bool,
    camera: cubes::Camera,
}

impl Stage {
    /// A stage for frames whose extents are the size of this one.
    pub(crate) fn new(extent: &Extent, tiling: Tiling, look: &Look, room: Room) -> Self {
        let camera = cubes::Camera::new(look.yaw, look.pitch);
        let span = |[width, height, depth]: [u64; 3]| match tiling {
            Tiling::Cubic => camera.span([width, height, depth].map(|cells| cells as f64)),
            _ => Projection::of(tiling).span([width, height].map(|cells| cells as f64)),
        };
        let [width, height] = span(extent.sides());
        let largest =
            room.largest_cell * if matches!(tiling, Tiling::Square | Tiling::Line) { 1.0 } else { 2.0 };
        let pitch = match look.sizing {
            Sizing::CellSize(pixels) => pixels.get().into(),
            Sizing::Fit(pixels) => (pixels.width() as f64 / width).min(pixels.height() as f64 / height),
            Sizing::Automatic => {
                (room.handy / width.max(height)).clamp(1.0, largest).min(room.usable / width.max(height))
            }
        };
        let (pitch, scale, size) = if tiling == Tiling::Cubic {
            (pitch, (1.0 / pitch).ceil() as u64, [width * pitch, height * pitch])
        } else {
            let dots = [0, 1].map(|axis| (extent.sides()[axis] as f64 * pitch + 1e-6) as u64);
            let (view, pitch) = (View::fitted(extent.area, dots), (pitch + 1e-9).floor().max(1.0));
            (pitch, view.scale, span([view.dots()[0], view.dots()[1], 1]).map(|side| side * pitch))
        };
        let is_outlined = scale == 1
            && look.grid_lines.map_or(pitch >= OUTLINED_FROM, |wanted| wanted && pitch >= LEAST_OUTLINED);
        Self { tiling, pitch, scale, size: size.map(|side| (side - 1e-6).ceil()), is_outlined, camera }
    }

    /// Draws a frame with the stage's top-left corner at `origin`, which is in whole pixels.
    pub(crate) fn draw(&self, surface: &mut dyn Surface, origin: Spot, frame: &Frame, palette: &Palette) {
        match self.tiling {
            Tiling::Cubic => self.draw_cubes(surface, origin, frame),
            _ => self.draw_flat(surface, origin, frame, palette),
        }
    }
}

/// A polygon made smaller about its middle, to this share of its size.
fn shrunk<const N: usize>(corners: [Spot; N], count: usize, share: f64) -> [Spot; N] {
    let middle =
        [0, 1].map(|axis| corners[..count].iter().map(|corner| corner[axis]).sum::<f64>() / count as f64);
    corners.map(|corner| [0, 1].map(|axis| middle[axis] + (corner[axis] - middle[axis]) * share))
}
