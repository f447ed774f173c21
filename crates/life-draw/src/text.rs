//! Pictures made of characters.

use std::io::Write;

use life_core::format::caption;
use life_core::{Pattern, Size};

use crate::{DrawError, View};

const MAX_DOTS: u128 = 1 << 30;
const MAX_WIDTH: u64 = 1 << 24;

/// The characters to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `.` and `O`, one dot to a character. Unscaled, the picture is a valid `.cells` file.
    #[default]
    Ascii,
    /// Half blocks, two dots to a character, which makes cells about square.
    Blocks,
    /// Braille, eight dots to a character.
    Braille,
}

impl Style {
    /// The dots that fit in a screen of this many characters.
    pub fn dots_in(self, characters: Size) -> Size {
        let (across, down) = (self.bits()[0].len() as u64, self.bits().len() as u64);
        Size::new(characters.width() * across, characters.height() * down).unwrap_or(characters)
    }

    /// The dots of one character, row by row, each as the bit that it sets.
    fn bits(self) -> &'static [&'static [u8]] {
        match self {
            Self::Ascii => &[&[1]],
            Self::Blocks => &[&[1], &[2]],
            Self::Braille => &[&[0x01, 0x08], &[0x02, 0x10], &[0x04, 0x20], &[0x40, 0x80]],
        }
    }

    fn character(self, bits: u8) -> char {
        match self {
            Self::Ascii => ['.', 'O'][usize::from(bits)],
            Self::Blocks => [' ', '▀', '▄', '█'][usize::from(bits)],
            Self::Braille => char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' '),
        }
    }
}

/// Writes a line of caption and the picture. A dot is set if any cell under it is live.
pub fn write_text(pattern: &Pattern, view: View, style: Style, mut out: impl Write) -> Result<(), DrawError> {
    let (width, height) = view.dots();
    if width > MAX_WIDTH || u128::from(width) * u128::from(height) > MAX_DOTS {
        let limit = "2^24 across and 2^30 in all";
        return Err(DrawError::TooLarge { width: width.into(), height: height.into(), unit: "cells", limit });
    }
    write!(out, "{}", caption(pattern, view.area().corner()))?;
    match view.scale() {
        1 => writeln!(out)?,
        scale => writeln!(out, ", scaled down 1:{scale}")?,
    }

    let (across, down) = (style.bits()[0].len(), style.bits().len() as u64);
    let mut characters = vec![0; (width as usize).div_ceil(across)];
    let (mut line, mut y) = (String::new(), 0);
    Ok(view.for_each_row(pattern.cells(), |dots| {
        let bits = style.bits()[(y % down) as usize];
        for (character, dots) in characters.iter_mut().zip(dots.chunks(across)) {
            *character |= dots.iter().zip(bits).map(|(&live, bit)| bit * u8::from(live > 0)).sum::<u8>();
        }
        y += 1;
        if y % down == 0 || y == height {
            line.clear();
            line.extend(characters.iter_mut().map(|bits| style.character(std::mem::take(bits))));
            line.push('\n');
            out.write_all(line.as_bytes())?;
        }
        Ok(())
    })?)
}
