//! Converts pixels to terminal text. Each character shows two pixels, one above the other.

use std::fmt::Write;

use crate::options::TextStyle;
use crate::render::palette::{BACKGROUND, ColourIndex, Palette, Rgb, TEXT};

/// The parameters of the ANSI escape codes that set the foreground and the background colour.
pub(super) const SET_FOREGROUND: u8 = 38;
pub(super) const SET_BACKGROUND: u8 = 48;
pub(super) const RESET_COLOURS: &str = "\x1b[0m";
/// Without colour, a pixel is drawn only if text has less than this many times its contrast with the background.
const MAX_CONTRAST_RATIO: u32 = 5;

/// The range of colours that a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColourDepth {
    /// No colour. The output has no escape codes.
    None,
    /// The 256 colours of xterm.
    Indexed,
    /// 24-bit colour.
    True,
}

/// Converts two rows of pixels to one line of text.
pub(super) fn format_line(
    upper_row: &[ColourIndex],
    lower_row: &[ColourIndex],
    palette: &Palette,
    depth: ColourDepth,
) -> String {
    let pairs = upper_row.iter().copied().zip(lower_row.iter().copied());
    if depth == ColourDepth::None {
        let bit = |colour| u8::from(is_visible_in_monochrome(colour, palette));
        return pairs
            .map(|(upper, lower)| TextStyle::Blocks.character(bit(upper) | bit(lower) << 1))
            .collect();
    }
    // The upper pixel is the foreground of a half block, and the lower pixel is its background.
    let mut line = String::new();
    let mut foreground = None;
    let mut background = None;
    for (upper, lower) in pairs {
        // Two equal pixels are drawn as a space, which needs no foreground colour.
        if upper != lower && foreground != Some(upper) {
            push_colour_code(&mut line, SET_FOREGROUND, palette.colour(upper), depth);
            foreground = Some(upper);
        }
        if background != Some(lower) {
            push_colour_code(&mut line, SET_BACKGROUND, palette.colour(lower), depth);
            background = Some(lower);
        }
        line.push(if upper == lower { ' ' } else { '▀' });
    }
    line + RESET_COLOURS
}

fn is_visible_in_monochrome(colour: ColourIndex, palette: &Palette) -> bool {
    let background = palette.colour(BACKGROUND);
    let contrast = |colour: ColourIndex| -> u32 {
        let channels = palette.colour(colour).into_iter().zip(background);
        channels.map(|(level, background_level)| u32::from(level.abs_diff(background_level))).sum()
    };
    colour != BACKGROUND && MAX_CONTRAST_RATIO * contrast(colour) > contrast(TEXT)
}

/// Appends the escape code that sets a colour. `target` is [`SET_FOREGROUND`] or [`SET_BACKGROUND`].
pub(super) fn push_colour_code(line: &mut String, target: u8, colour: Rgb, depth: ColourDepth) {
    let [red, green, blue] = colour;
    _ = match depth {
        ColourDepth::True => write!(line, "\x1b[{target};2;{red};{green};{blue}m"),
        _ => write!(line, "\x1b[{target};5;{}m", nearest_xterm_colour(colour)),
    };
}

/// The closest of xterm's 256 colours, leaving out the first 16, which users can redefine.
fn nearest_xterm_colour(colour: Rgb) -> u8 {
    /// Colours 16 to 231 are a 6x6x6 cube. The levels of each channel are 0, 95, 135, 175, 215 and 255.
    const FIRST_CUBE_COLOUR: u8 = 16;
    /// Colours 232 to 255 are greys. Their levels are 8, 18, and so on up to 238.
    const FIRST_GREY: u8 = 232;
    /// A colour counts as grey if its channels differ by less than this.
    const GREY_TOLERANCE: u8 = 24;
    /// From this level up, a colour is matched in the cube, which has white.
    const NEAR_WHITE: u8 = 244;

    let [red, green, blue] = colour;
    let min = red.min(green).min(blue);
    let max = red.max(green).max(blue);
    if max - min < GREY_TOLERANCE && max < NEAR_WHITE {
        let nearest_grey = min.midpoint(max).saturating_sub(3) / 10;
        return FIRST_GREY.saturating_add(nearest_grey);
    }
    let [red, green, blue] = colour.map(|level| match level {
        0..48 => 0,
        48..115 => 1,
        115..155 => 2,
        155..195 => 3,
        195..235 => 4,
        235.. => 5,
    });
    FIRST_CUBE_COLOUR + 36 * red + 6 * green + blue
}
