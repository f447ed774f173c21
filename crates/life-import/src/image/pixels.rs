//! A rectangle of colours, and its decoding from PNG.

use std::io::Cursor;

use life_core::format::ReadErrorKind;
use png::{Decoder, Transformations};

use super::check_size;
use crate::error::damaged;

/// Red, green, blue and opacity.
pub(super) type Colour = [u8; 4];

/// The one colour that stands for every transparent pixel.
pub(super) const TRANSPARENT: Colour = [255, 255, 255, 0];

/// At least one pixel, row by row.
pub(super) struct Pixels {
    pub(super) width: usize,
    pub(super) colours: Vec<Colour>,
}

impl Pixels {
    /// Decodes a PNG, or the first frame of an animated one.
    pub(super) fn from_png(bytes: &[u8]) -> Result<Self, ReadErrorKind> {
        let unreadable = |error| damaged("PNG image", error);
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let header = decoder.read_header_info().map_err(unreadable)?;
        check_size(header.width, header.height)?;
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        let pixels = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
        let colours = pixels.map(|pixel| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, opacity @ 1..=u8::MAX] => [grey, grey, grey, opacity],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [red, green, blue, opacity @ 1..=u8::MAX] => [red, green, blue, opacity],
            _ => TRANSPARENT,
        });
        Ok(Self { width: frame.width as usize, colours: colours.collect() })
    }

    pub(super) fn height(&self) -> usize {
        self.colours.len() / self.width
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Colour]> {
        self.colours.chunks_exact(self.width)
    }

    /// The rectangle inside a margin of the top-left pixel's colour. `None` if all pixels have that colour.
    pub(super) fn without_margin(&self) -> Option<Self> {
        let is_inside = |colour: &Colour| *colour != self.colours[0];
        let top = self.colours.iter().position(is_inside)? / self.width;
        let bottom = self.colours.iter().rposition(is_inside)? / self.width;
        let left = self.rows().filter_map(|row| row.iter().position(is_inside)).min()?;
        let right = self.rows().filter_map(|row| row.iter().rposition(is_inside)).max()?;
        let rows = self.rows().take(bottom + 1).skip(top);
        Some(Self {
            width: right + 1 - left,
            colours: rows.flat_map(|row| &row[left..=right]).copied().collect(),
        })
    }

    /// The different colours, in the order in which they first occur, but no more than `limit` of them.
    pub(super) fn palette(&self, limit: usize) -> Vec<Colour> {
        let mut palette = Vec::new();
        for colour in &self.colours {
            if palette.len() < limit && !palette.contains(colour) {
                palette.push(*colour);
            }
        }
        palette
    }
}
