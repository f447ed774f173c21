//! Turns an image of a two-state pattern into a plaintext picture.

mod colours;
mod lattice;
mod pbm;
mod pixels;

use life_core::format::{ReadErrorKind, Warning};
pub(crate) use pbm::read as read_pbm;
use pixels::Pixels;

/// Limit on the pixels in an image, which is a square of 8,192 a side.
const MAX_PIXELS: u64 = 1 << 26;

pub(crate) struct Picture {
    /// The cells in the plaintext format.
    pub(crate) plaintext: Vec<u8>,
    /// The guesses that were needed to find them.
    pub(crate) warnings: Vec<Warning>,
}

impl Picture {
    /// `cells` says of each cell, row by row, whether it is live.
    fn new(width: usize, cells: impl Iterator<Item = bool>, warnings: Vec<Warning>) -> Self {
        let mut plaintext = b"!".to_vec();
        for (index, is_live) in cells.enumerate() {
            if index % width == 0 {
                plaintext.push(b'\n');
            }
            plaintext.push(if is_live { b'O' } else { b'.' });
        }
        Self { plaintext, warnings }
    }
}

fn check_size(width: u32, height: u32) -> Result<(), ReadErrorKind> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(ReadErrorKind::Syntax(format!(
            "a {width}x{height} image passes the limit of 2^26 pixels"
        )));
    }
    Ok(())
}

/// Reads a PNG. `live` is the user's word for the live cells: `dark` or `light`.
pub(crate) fn read_png(bytes: &[u8], live: Option<&str>) -> Result<Picture, ReadErrorKind> {
    let pixels = Pixels::from_png(bytes)?;
    let mut warnings = Vec::new();
    let (cells, line_colour) = lattice::find_cells(&pixels, &mut warnings)?;
    let live = colours::live_colour(&cells, line_colour, live, &mut warnings)?;
    Ok(Picture::new(cells.width, cells.colours.iter().map(|&colour| Some(colour) == live), warnings))
}
