//! Pictures made of pixels: PNG with a palette, written a row at a time.

use std::io::{self, Write};
use std::num::NonZeroU32;

use life_core::{Cells, Size};

use crate::{DrawError, View};

const MAX_SIDE: u128 = 1 << 16;
const MAX_PIXELS: u128 = 1 << 30;

// With no size asked for, cells grow towards a handy picture, and shrink to keep to a usable one.
const HANDY_SIDE: u64 = 1024;
const USABLE_SIDE: u64 = 4096;
const HANDY_CELL: u64 = 16;

/// Cells of at least this many pixels get a faint edge, so that they can be counted.
const RULED_FROM: u32 = 8;

// The palette is a ramp from paper to ink, and these are places on it.
const PAPER: [u8; 3] = [255, 255, 255];
const INK: [u8; 3] = [20, 28, 48];
const EDGE: u8 = 24;
/// A scaled dot with any life in it is at least this dark, so a lone glider still shows.
const FAINTEST: u8 = 144;

/// A view, and the number of pixels along the side of each of its dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Canvas {
    view: View,
    dot: u32,
}

impl Canvas {
    /// Cells of 1 to 16 pixels, or scaled down if the image would pass 4,096 pixels a side.
    pub fn automatic(view: View) -> Self {
        let view = Size::new(USABLE_SIDE, USABLE_SIDE).map_or(view, |most| view.fitted(most));
        let (width, height) = view.dots();
        Self { view, dot: (HANDY_SIDE / width.max(height)).clamp(1, HANDY_CELL) as u32 }
    }

    /// The largest image of whole cells within this many pixels, scaled down if need be.
    pub fn fitted(view: View, pixels: Size) -> Result<Self, DrawError> {
        let view = view.fitted(pixels);
        let (width, height) = view.dots();
        let dot = (pixels.width() / width).min(pixels.height() / height);
        Self { view, dot: dot.try_into().unwrap_or(u32::MAX) }.checked()
    }

    /// Cells of exactly this many pixels.
    pub fn with_cell_size(view: View, pixels: NonZeroU32) -> Result<Self, DrawError> {
        Self { view, dot: pixels.get() }.checked()
    }

    /// The view, with the scale that it is drawn at.
    pub fn view(self) -> View {
        self.view
    }

    fn checked(self) -> Result<Self, DrawError> {
        let (across, down) = self.view.dots();
        let [width, height] = [across, down].map(|dots| u128::from(dots) * u128::from(self.dot));
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            return Err(DrawError::TooLarge {
                width,
                height,
                unit: "pixels",
                limit: "65,536 a side and 2^30 in all",
            });
        }
        Ok(self)
    }

    /// Writes the cells as a PNG image: dark on white, and shaded by density when scaled down.
    pub fn write_png(self, cells: &Cells, out: impl Write) -> Result<(), DrawError> {
        let (across, down) = self.view.dots();
        let mut encoder = png::Encoder::new(out, across as u32 * self.dot, down as u32 * self.dot);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let mut file = encoder.write_header().map_err(io::Error::from)?;
        let mut image = file.stream_writer().map_err(io::Error::from)?;

        let is_ruled = self.dot >= RULED_FROM;
        let (mut inner, mut edge) = (Vec::new(), Vec::new());
        self.view.for_each_row(cells, |dots| {
            inner.clear();
            edge.clear();
            for &live in dots {
                let shade = self.shade(live);
                let edge_shade = if is_ruled { shade.clamp(EDGE, u8::MAX - 2 * EDGE) } else { shade };
                inner.extend((1..self.dot).map(|_| shade).chain([edge_shade]));
                edge.extend((0..self.dot).map(|_| edge_shade));
            }
            (1..self.dot).try_for_each(|_| image.write_all(&inner))?;
            image.write_all(&edge)
        })?;
        image.finish().map_err(io::Error::from)?;
        Ok(file.finish().map_err(io::Error::from)?)
    }

    fn shade(self, live: u64) -> u8 {
        match (live, self.view.scale()) {
            (0, _) => 0,
            (_, 1) => u8::MAX,
            (_, scale) => FAINTEST + (live * u64::from(u8::MAX - FAINTEST) / scale / scale) as u8,
        }
    }
}

fn palette() -> Vec<u8> {
    let mix = |shade: u16, channel: usize| {
        ((u16::from(PAPER[channel]) * (255 - shade) + u16::from(INK[channel]) * shade) / 255) as u8
    };
    (0..=255).flat_map(|shade| [0, 1, 2].map(|channel| mix(shade, channel))).collect()
}
