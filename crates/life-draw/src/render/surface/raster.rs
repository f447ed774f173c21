//! A surface of pixels, each the number of a colour.
//!
//! A smooth edge mixes two colours and takes the nearest in the palette, whose ramps are there to be found.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::{LETTER, Spot, Surface};
use crate::DrawError;
use crate::render::palette::{PAPER, Paint, Palette, TRANSPARENT, mix};

/// The steps from not covering a pixel to covering it.
const COVERAGES: usize = 8;

pub(crate) struct Raster<'a> {
    pub(crate) size: [usize; 2],
    pub(crate) pixels: Vec<Paint>,
    palette: &'a Palette,
    /// One more than each mixture that has been worked out, by its two paints and its coverage.
    mixtures: Vec<Paint>,
}

impl<'a> Raster<'a> {
    pub(crate) fn new(size: [usize; 2], palette: &'a Palette) -> Self {
        Self {
            size,
            pixels: vec![PAPER; size[0] * size[1]],
            palette,
            mixtures: vec![0; 256 * 256 * COVERAGES],
        }
    }

    #[inline]
    fn blend(&mut self, index: usize, paint: Paint, coverage: f64) {
        let (under, step) = (self.pixels[index], (coverage * COVERAGES as f64 + 0.5) as usize);
        self.pixels[index] = match step {
            0 => under,
            COVERAGES.. => paint,
            _ => {
                let known =
                    &mut self.mixtures[(usize::from(paint) * 256 + usize::from(under)) * COVERAGES + step];
                if *known == 0 {
                    let mixture = mix(
                        self.palette.colour(under),
                        self.palette.colour(paint),
                        step as f64 / COVERAGES as f64,
                    );
                    *known = self.palette.nearest(mixture) + 1;
                }
                *known - 1
            }
        };
    }

    /// The pixels along an axis from one place up to another that are on the surface.
    #[inline]
    fn clipped(&self, axis: usize, from: i64, to: i64) -> std::ops::Range<usize> {
        let clip = |place: i64| place.clamp(0, self.size[axis] as i64) as usize;
        clip(from)..clip(to.max(from))
    }

    pub(crate) fn write_png(&self, out: impl Write) -> Result<(), DrawError> {
        let mut file = png_encoder(self.size, self.palette, out).write_header().map_err(io::Error::from)?;
        let mut image = file.stream_writer().map_err(io::Error::from)?;
        image.write_all(&self.pixels)?;
        image.finish().map_err(io::Error::from)?;
        Ok(file.finish().map_err(io::Error::from)?)
    }
}

pub(crate) fn png_encoder<W: Write>(
    [width, height]: [usize; 2],
    palette: &Palette,
    out: W,
) -> png::Encoder<'static, W> {
    let mut colours = palette.colours().concat();
    colours.resize(3 * (usize::from(TRANSPARENT) + 1), 0);
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder
}

impl Surface for Raster<'_> {
    #[inline]
    fn rect(&mut self, [left, top, width, height]: [i64; 4], paint: Paint) {
        let columns = self.clipped(0, left, left + width);
        for row in self.clipped(1, top, top + height) {
            match &mut self.pixels[row * self.size[0]..][columns.clone()] {
                [one] => *one = paint,
                [first, second] => (*first, *second) = (paint, paint),
                several => several.fill(paint),
            }
        }
    }

    /// A pixel is covered by as much as its middle is inside the nearest edge, plus a half.
    fn polygon(&mut self, corners: &[Spot], paint: Paint) {
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let turn = sides().map(|([x0, y0], [x1, y1])| x0 * y1 - x1 * y0).sum::<f64>();
        if turn.abs() < 1e-6 {
            return;
        }
        let mut edges = [[0.0, 0.0, 1.0]; 6];
        for (edge, ([x0, y0], [x1, y1])) in edges.iter_mut().zip(sides()) {
            let length = (x1 - x0).hypot(y1 - y0).copysign(turn);
            let (a, b) = ((y0 - y1) / length, (x1 - x0) / length);
            *edge = [a, b, 0.5 + a * (0.5 - x0) + b * (0.5 - y0)];
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let (least, most) = corners.iter().fold((f64::MAX, f64::MIN), |(least, most), corner| {
                (least.min(corner[axis]), most.max(corner[axis]))
            });
            self.clipped(axis, least.floor() as i64, most.ceil() as i64)
        });
        for y in rows {
            let edges = edges.map(|[a, b, c]| [a, b * y as f64 + c]);
            // A long thin line covers little of its box.
            let (from, to) = edges.iter().fold(
                (columns.start as f64, columns.end as f64),
                |(from, to), &[a, c]| match a {
                    1e-9.. => (from.max(-c / a), to),
                    ..-1e-9 => (from, to.min(1.0 - c / a)),
                    _ => (from, to),
                },
            );
            for x in from as usize..to as usize {
                let coverage = edges.iter().fold(1.0, |least: f64, [a, c]| least.min(a * x as f64 + c));
                self.blend(y * self.size[0] + x, paint, coverage);
            }
        }
    }

    fn text(&mut self, [left, top]: Spot, text: &str, paint: Paint) {
        let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for (index, glyph) in text.chars().filter_map(|letter| glyph(letter).or(glyph('?'))).enumerate() {
            for (row, y) in glyph.rows().zip(top as i64..) {
                for (&ink, x) in row.iter().zip((left + index as f64 * LETTER) as i64..) {
                    if (0..self.size[0] as i64).contains(&x) && (0..self.size[1] as i64).contains(&y) {
                        self.blend(
                            y as usize * self.size[0] + x as usize,
                            paint,
                            (f64::from(ink) / 230.0).powf(0.8),
                        );
                    }
                }
            }
        }
    }
}
