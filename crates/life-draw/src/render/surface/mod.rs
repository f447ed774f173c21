//! Drawing primitives with two implementations: pixels and SVG. Positions are in pixels from the top-left corner.

mod raster;
mod svg;

use std::io::Write;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster_width};
pub(crate) use raster::{Raster, png_encoder};
pub(crate) use svg::escape_markup;

use super::palette::{ColourIndex, Palette};
use crate::DrawError;

/// A position `[x, y]` or a size `[width, height]`.
pub(crate) type Vec2 = [f64; 2];

/// The width of a character of the monospaced font, in pixels.
pub(crate) const CHAR_WIDTH: f64 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f64;
/// The height of a line of text, in pixels.
pub(crate) const TEXT_HEIGHT: f64 = 16.0;

/// The greatest width or height of an image, in pixels. GIF stores each in 16 bits.
const MAX_SIDE: f64 = 65_535.0;
/// The most pixels in an image: 256 MiB at one byte each.
const MAX_PIXELS: f64 = (1 << 28) as f64;

/// The width of a line of text, in pixels.
pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHAR_WIDTH
}

/// A file format for a single image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// PNG with indexed colour.
    Png,
    /// SVG.
    Svg,
}

/// Something to draw on. A surface starts filled with the background colour, and clips shapes to its edges.
pub(crate) trait Surface {
    /// Fills the rectangle `[left, top, width, height]`.
    fn rect(&mut self, rect: [i64; 4], colour: ColourIndex);

    /// Fills a convex polygon of at most six corners, with anti-aliased edges.
    fn polygon(&mut self, corners: &[Vec2], colour: ColourIndex);

    /// Whether the picture can be enlarged without loss, so that a shape of a pixel or two is worth drawing exactly.
    fn is_scalable(&self) -> bool {
        false
    }

    /// Draws one line of text.
    fn text(&mut self, top_left: Vec2, text: &str, colour: ColourIndex);

    /// Draws one line of text, given the middle of its top edge.
    fn centred_text(&mut self, [centre, top]: Vec2, text: &str, colour: ColourIndex) {
        self.text([(centre - text_width(text) / 2.0).round(), top], text, colour);
    }

    /// Draws a line with square caps. A line of length 0 is a square.
    fn line(&mut self, [x0, y0]: Vec2, [x1, y1]: Vec2, width: f64, colour: ColourIndex) {
        let length = (x1 - x0).hypot(y1 - y0);
        let direction = if length > 0.0 { [(x1 - x0) / length, (y1 - y0) / length] } else { [1.0, 0.0] };
        // Each corner is half the width beyond an end of the line, and half the width to one side.
        let [dx, dy] = direction.map(|component| component * width / 2.0);
        let corners = [
            [x0 - dx + dy, y0 - dy - dx],
            [x1 + dx + dy, y1 + dy - dx],
            [x1 + dx - dy, y1 + dy + dx],
            [x0 - dx - dy, y0 - dy + dx],
        ];
        self.polygon(&corners, colour);
    }

    /// Draws a border just outside a rectangle.
    fn border(&mut self, top_left: Vec2, size: Vec2, thickness: i64, colour: ColourIndex) {
        let [left, top] = top_left.map(|pixels| pixels as i64);
        let [width, height] = size.map(|pixels| pixels as i64);
        for y in [top - thickness, top + height] {
            self.rect([left - thickness, y, width + 2 * thickness, thickness], colour);
        }
        for x in [left - thickness, left + width] {
            self.rect([x, top, thickness, height], colour);
        }
    }
}

/// Rounds an image size up to whole pixels, or fails if the image would be too large.
pub(crate) fn checked_size(size: Vec2) -> Result<[usize; 2], DrawError> {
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

/// Creates a surface for `format`, calls `draw` on it, and writes the image to `out`.
///
/// `metadata` is a title followed by lines of description. Only SVG stores it.
pub(crate) fn write_image(
    format: ImageFormat,
    size: Vec2,
    palette: &Palette,
    metadata: &[&str],
    mut out: impl Write,
    draw: impl FnOnce(&mut dyn Surface) -> Result<(), DrawError>,
) -> Result<(), DrawError> {
    let size = checked_size(size)?;
    match format {
        ImageFormat::Png => {
            let mut raster = Raster::new(size, palette);
            draw(&mut raster)?;
            raster.write_png(out)
        }
        ImageFormat::Svg => {
            let mut svg = svg::Svg::new(size, palette, metadata, &mut out);
            draw(&mut svg)?;
            Ok(svg.finish()?)
        }
    }
}
