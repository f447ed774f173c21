//! What a picture is drawn on. Places are in pixels from the top-left corner.

mod raster;
mod svg;

use std::io::Write;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster_width};
pub(crate) use raster::{Raster, png_encoder};
pub(crate) use svg::escaped;

use crate::DrawError;
use crate::render::palette::{Paint, Palette};

pub(crate) type Spot = [f64; 2];

/// The width of every character, and the height of a line of text.
pub(crate) const LETTER: f64 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f64;
pub(crate) const TEXT_HEIGHT: f64 = 16.0;

const MAX_SIDE: f64 = 65_535.0;
const MAX_PIXELS: f64 = (1 << 28) as f64;

pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER
}

/// A format for a picture that does not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Still {
    /// PNG, with a palette.
    Png,
    /// SVG.
    Svg,
}

/// It starts as paper, and what lies outside it is cut off.
pub(crate) trait Surface {
    /// A rectangle of whole pixels: its left, top, width and height.
    fn rect(&mut self, rect: [i64; 4], paint: Paint);

    /// A convex polygon with smooth edges.
    fn polygon(&mut self, corners: &[Spot], paint: Paint);

    /// A line of text, from its top-left corner.
    fn text(&mut self, corner: Spot, text: &str, paint: Paint);

    fn centred_text(&mut self, [middle, top]: Spot, text: &str, paint: Paint) {
        self.text([(middle - text_width(text) / 2.0).round(), top], text, paint);
    }

    /// A line with square ends.
    fn line(&mut self, [x0, y0]: Spot, [x1, y1]: Spot, width: f64, paint: Paint) {
        let length = (x1 - x0).hypot(y1 - y0);
        let (dx, dy) = if length > 0.0 { ((x1 - x0) / length, (y1 - y0) / length) } else { (1.0, 0.0) };
        let (dx, dy) = (dx * width / 2.0, dy * width / 2.0);
        self.polygon(
            &[
                [x0 - dx + dy, y0 - dy - dx],
                [x1 + dx + dy, y1 + dy - dx],
                [x1 + dx - dy, y1 + dy + dx],
                [x0 - dx - dy, y0 - dy + dx],
            ],
            paint,
        );
    }

    /// A border just outside a rectangle.
    fn border(&mut self, [left, top, width, height]: [i64; 4], thickness: i64, paint: Paint) {
        for y in [top - thickness, top + height] {
            self.rect([left - thickness, y, width + 2 * thickness, thickness], paint);
        }
        for x in [left - thickness, left + width] {
            self.rect([x, top, thickness, height], paint);
        }
    }
}

/// A size in whole pixels, unless it is past the limit.
pub(crate) fn checked_size(size: Spot) -> Result<[usize; 2], DrawError> {
    let [width, height] = size.map(|side| side.ceil().max(1.0));
    if width.max(height) <= MAX_SIDE && width * height <= MAX_PIXELS {
        return Ok([width as usize, height as usize]);
    }
    Err(DrawError::TooLarge {
        width: width as u128,
        height: height as u128,
        unit: "pixels",
        limit: "65,535 a side and 2^28 in all",
    })
}

/// Writes what `draw` draws. `notes` are a title and lines of description, for a format that keeps them.
pub(crate) fn write_still(
    format: Still,
    (size, palette, notes): (Spot, &Palette, &[&str]),
    mut out: impl Write,
    draw: impl FnOnce(&mut dyn Surface) -> Result<(), DrawError>,
) -> Result<(), DrawError> {
    let size = checked_size(size)?;
    match format {
        Still::Png => {
            let mut raster = Raster::new(size, palette);
            draw(&mut raster)?;
            raster.write_png(out)
        }
        Still::Svg => {
            let mut svg = svg::Svg::new(size, palette, notes, &mut out);
            draw(&mut svg)?;
            Ok(svg.finish()?)
        }
    }
}
