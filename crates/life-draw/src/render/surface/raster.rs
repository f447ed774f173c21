//! A surface of pixels, each stored as a palette index.
//!
//! Anti-aliasing blends two colours and picks the nearest palette entry. The palette has ramps from the
//! background to each colour, so there is usually a close one.

use std::io::{self, Write};
use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::{CHAR_WIDTH, Surface, Vec2};
use crate::DrawError;
use crate::render::palette::{BACKGROUND, ColourIndex, Palette, mix};

/// The fraction of a pixel that a shape covers is rounded to a multiple of one over this number.
const COVERAGE_STEPS: usize = 8;
/// The most edges of a polygon: those of a hexagon.
const MAX_EDGES: usize = 6;
/// A polygon is skipped if twice its area, in square pixels, is less than this.
const MIN_DOUBLE_AREA: f64 = 1e-6;
/// An edge counts as horizontal if the x component of its unit normal is smaller than this.
const MIN_NORMAL_X: f64 = 1e-9;
/// A font pixel of this intensity, out of 255, is drawn as fully covered. With the gamma, this makes text bolder.
const GLYPH_FULL_INTENSITY: f64 = 230.0;
const GLYPH_GAMMA: f64 = 0.8;
/// The zlib compression level of PNG output, from 1 (fastest) to 9 (smallest).
const PNG_COMPRESSION_LEVEL: u8 = 4;

/// An image in memory.
pub(crate) struct Raster<'a> {
    size: [usize; 2],
    /// The pixels, row by row from the top.
    pub(crate) pixels: Vec<ColourIndex>,
    palette: &'a Palette,
    /// The result of each blend plus 1, or 0 if not yet computed. Indexed by new colour, old colour and coverage.
    blend_cache: Vec<ColourIndex>,
}

impl<'a> Raster<'a> {
    pub(crate) fn new(size: [usize; 2], palette: &'a Palette) -> Self {
        Self {
            size,
            pixels: vec![BACKGROUND; size[0] * size[1]],
            palette,
            blend_cache: vec![0; 256 * 256 * COVERAGE_STEPS],
        }
    }

    /// Draws `colour` over the fraction `coverage` of one pixel.
    #[inline]
    fn blend(&mut self, pixel: usize, colour: ColourIndex, coverage: f64) {
        let old_colour = self.pixels[pixel];
        let step = (coverage * COVERAGE_STEPS as f64 + 0.5) as usize;
        self.pixels[pixel] = match step {
            0 => old_colour,
            COVERAGE_STEPS.. => colour,
            _ => {
                let key = (usize::from(colour) * 256 + usize::from(old_colour)) * COVERAGE_STEPS + step;
                let cached = &mut self.blend_cache[key];
                if *cached == 0 {
                    let fraction = step as f64 / COVERAGE_STEPS as f64;
                    let blended = mix(self.palette.colour(old_colour), self.palette.colour(colour), fraction);
                    *cached = self.palette.nearest_index(blended) + 1;
                }
                *cached - 1
            }
        };
    }

    /// The part of `start..end` that is inside the image. `axis` is 0 for columns and 1 for rows.
    #[inline]
    fn clip(&self, axis: usize, start: i64, end: i64) -> Range<usize> {
        let clamp = |coordinate: i64| coordinate.clamp(0, self.size[axis] as i64) as usize;
        clamp(start)..clamp(end.max(start))
    }

    /// The columns (`axis` 0) or rows (`axis` 1) of the image that a polygon's bounding box touches.
    #[inline]
    fn polygon_range(&self, axis: usize, corners: &[Vec2]) -> Range<usize> {
        let mut min = f64::MAX;
        let mut max = f64::MIN;
        for corner in corners {
            min = min.min(corner[axis]);
            max = max.max(corner[axis]);
        }
        self.clip(axis, min.floor() as i64, max.ceil() as i64)
    }

    pub(crate) fn write_png(&self, out: impl Write) -> Result<(), DrawError> {
        let mut file = png_encoder(self.size, self.palette, out).write_header().map_err(io::Error::from)?;
        let mut image = file.stream_writer().map_err(io::Error::from)?;
        image.write_all(&self.pixels)?;
        image.finish().map_err(io::Error::from)?;
        Ok(file.finish().map_err(io::Error::from)?)
    }
}

/// An encoder for an indexed-colour PNG or APNG.
pub(crate) fn png_encoder<W: Write>(
    [width, height]: [usize; 2],
    palette: &Palette,
    out: W,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.to_bytes());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(PNG_COMPRESSION_LEVEL));
    encoder
}

/// For each edge of a convex polygon, the coefficients `[a, b, c]` of its coverage function `a * x + b * y + c`.
///
/// The function is the distance by which the centre of pixel (x, y) is inside the edge, plus 0.5. Unused entries
/// are the constant 1. Returns `None` if the polygon has no area.
#[inline]
fn edge_functions(corners: &[Vec2]) -> Option<[[f64; 3]; MAX_EDGES]> {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    // The shoelace formula. The sign says whether the corners run clockwise, and so which side is inside.
    let double_area: f64 = edges().map(|([x0, y0], [x1, y1])| x0 * y1 - x1 * y0).sum();
    if double_area.abs() < MIN_DOUBLE_AREA {
        return None;
    }
    let mut functions = [[0.0, 0.0, 1.0]; MAX_EDGES];
    for (function, ([x0, y0], [x1, y1])) in functions.iter_mut().zip(edges()) {
        let length = (x1 - x0).hypot(y1 - y0).copysign(double_area);
        let a = (y0 - y1) / length;
        let b = (x1 - x0) / length;
        *function = [a, b, 0.5 + a * (0.5 - x0) + b * (0.5 - y0)];
    }
    Some(functions)
}

impl Surface for Raster<'_> {
    #[inline]
    fn rect(&mut self, [left, top, width, height]: [i64; 4], colour: ColourIndex) {
        let columns = self.clip(0, left, left + width);
        for row in self.clip(1, top, top + height) {
            // Spans of one or two pixels are common, and storing them directly avoids a call to `memset`.
            match &mut self.pixels[row * self.size[0]..][columns.clone()] {
                [only] => *only = colour,
                [first, second] => {
                    *first = colour;
                    *second = colour;
                }
                span => span.fill(colour),
            }
        }
    }

    /// The coverage of a pixel is the smallest value of the polygon's [`edge_functions`] there.
    fn polygon(&mut self, corners: &[Vec2], colour: ColourIndex) {
        let Some(edges) = edge_functions(corners) else { return };
        let columns = self.polygon_range(0, corners);
        for y in self.polygon_range(1, corners) {
            // Within one row, each edge function is `slope * x + offset`.
            let row_edges = edges.map(|[a, b, c]| [a, b * y as f64 + c]);
            // A long thin line covers little of its bounding box, so skip the columns outside any edge.
            let mut start = columns.start as f64;
            let mut end = columns.end as f64;
            for [slope, offset] in row_edges {
                if slope >= MIN_NORMAL_X {
                    start = start.max(-offset / slope);
                } else if slope < -MIN_NORMAL_X {
                    end = end.min(1.0 - offset / slope);
                }
            }
            for x in start as usize..end as usize {
                let coverage =
                    row_edges.iter().map(|[slope, offset]| slope * x as f64 + offset).fold(1.0, f64::min);
                self.blend(y * self.size[0] + x, colour, coverage);
            }
        }
    }

    fn text(&mut self, [left, top]: Vec2, text: &str, colour: ColourIndex) {
        let [width, height] = self.size;
        let find_glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
        let glyphs = text.chars().filter_map(|character| find_glyph(character).or(find_glyph('?')));
        for (index, glyph) in glyphs.enumerate() {
            let glyph_left = (left + index as f64 * CHAR_WIDTH) as i64;
            for (row, y) in glyph.rows().zip(top as i64..) {
                for (&intensity, x) in row.iter().zip(glyph_left..) {
                    if (0..width as i64).contains(&x) && (0..height as i64).contains(&y) {
                        let coverage = (f64::from(intensity) / GLYPH_FULL_INTENSITY).powf(GLYPH_GAMMA);
                        self.blend(y as usize * width + x as usize, colour, coverage);
                    }
                }
            }
        }
    }
}
