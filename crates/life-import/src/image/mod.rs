//! Turns an image of a two-state pattern into a plaintext picture.

mod colours;
mod lattice;
mod pixels;

use std::io::Cursor;

pub(crate) use colours::means_dark;
use image::codecs::pnm::{PnmDecoder, PnmSubtype};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use life_core::format::{ReadErrorKind, Warning, WarningKind};
use pixels::Pixels;

use crate::error::damaged;

/// Limit on the pixels in a file, which is a square of 8,192 a side.
const MAX_PIXELS: u64 = 1 << 26;

#[derive(Default)]
pub(crate) struct Picture {
    /// The cells in the plaintext format.
    pub(crate) plaintext: Vec<u8>,
    /// The guesses that were needed to find them.
    pub(crate) warnings: Vec<Warning>,
    pixels_read: u64,
}

fn unreadable(error: impl std::fmt::Display) -> ReadErrorKind {
    damaged("image", error)
}

impl Picture {
    /// Adds a record. `live` is the user's word for the live cells. In a bitmap each pixel is a cell, and black is live.
    fn add(
        &mut self,
        decoder: impl ImageDecoder,
        is_bitmap: bool,
        live: Option<&str>,
    ) -> Result<(), ReadErrorKind> {
        let (width, height) = decoder.dimensions();
        self.pixels_read += u64::from(width) * u64::from(height);
        if self.pixels_read > MAX_PIXELS {
            return Err(ReadErrorKind::Syntax(format!(
                "a {width}x{height} image passes the limit of 2^26 pixels in a file"
            )));
        }
        let image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        let pixels = Pixels::new(image).ok_or_else(|| unreadable("it has no pixels"))?;
        let (cells, live) = if is_bitmap {
            let shade = if live.and_then(means_dark).unwrap_or(live != Some("0")) { 0 } else { u8::MAX };
            (pixels, Some([shade, shade, shade, u8::MAX]))
        } else {
            let (cells, line_colour) = lattice::find_cells(&pixels, &mut self.warnings)?;
            let live = colours::live_colour(&cells, line_colour, live, &mut self.warnings)?;
            (cells, live)
        };
        self.plaintext.extend(b"!Name:\n");
        for row in cells.rows() {
            let mark = |&colour| if Some(colour) == live { b'O' } else { b'.' };
            self.plaintext.extend(row.iter().map(mark).chain([b'\n']));
        }
        Ok(())
    }
}

/// Reads a PNG, a GIF or a BMP. Of an animation, that is the first frame.
pub(crate) fn read(bytes: &[u8], live: Option<&str>) -> Result<Picture, ReadErrorKind> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut picture = Picture::default();
    if reader.format() == Some(ImageFormat::Gif) {
        picture
            .warnings
            .push(Warning::new(WarningKind::Other, "only the first frame of a GIF is read".into()));
    }
    picture.add(reader.into_decoder().map_err(unreadable)?, false, live)?;
    Ok(picture)
}

/// Reads PBM, PGM or PPM images, which may follow one another. Returns `None` for a text that only starts like one,
/// such as a board titled `P1`.
pub(crate) fn read_netpbm(bytes: &[u8], live: Option<&str>) -> Result<Option<Picture>, ReadErrorKind> {
    let mut picture = Picture::default();
    // The decoder needs white space after a last number.
    let bytes = [bytes, b"\n"].concat();
    let mut rest = &bytes[..];
    // Whether a failure means that the file is not an image: the sides are absent, or are digits of a board.
    let is_text = |(width, height)| width < 2 && height < 2 || bytes.is_ascii() && !bytes.contains(&b' ');
    while !rest.trim_ascii().is_empty() {
        let is_first = rest.len() == bytes.len();
        rest = rest.trim_ascii_start();
        let (sides, result) = match PnmDecoder::new(&mut rest) {
            Ok(decoder) => {
                let is_bitmap = matches!(decoder.subtype(), PnmSubtype::Bitmap(_));
                (decoder.dimensions(), picture.add(decoder, is_bitmap, live))
            }
            Err(error) => ((0, 0), Err(unreadable(error))),
        };
        let has_more_pixels = rest.trim_ascii_start().first().is_some_and(|byte| !b"P#".contains(byte));
        match result {
            _ if is_first && (result.is_err() || has_more_pixels) && is_text(sides) => return Ok(None),
            Err(_) if rest.is_empty() && sides != (0, 0) && picture.pixels_read <= MAX_PIXELS => {
                return Err(unreadable("it has fewer pixels than its size needs"));
            }
            Ok(()) if has_more_pixels => return Err(unreadable("it has more pixels than its size allows")),
            result => result?,
        }
    }
    Ok(Some(picture))
}
