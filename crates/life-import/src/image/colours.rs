//! Decides which of an image's two colours is that of the live cells.

use life_core::format::{ReadErrorKind, Warning, WarningKind};

use super::pixels::{Colour, Pixels, TRANSPARENT};

/// The sum of red, green and blue in white.
const WHITE: u32 = 3 * 255;

/// Grid lines are faint if their brightness is within this much of the background's.
const MAX_FAINT_CONTRAST: u32 = WHITE / 4;

/// Whether the user's word for the live cells means the dark ones. `None` if it names no shade.
pub(crate) fn means_dark(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "dark" | "black" => Some(true),
        "light" | "white" => Some(false),
        _ => None,
    }
}

fn brightness([red, green, blue, _]: Colour) -> u32 {
    u32::from(red) + u32::from(green) + u32::from(blue)
}

/// The colour of the live cells, or `None` if all are dead. `cells` has one or two colours.
pub(super) fn live_colour(
    cells: &Pixels,
    line_colour: Option<Colour>,
    live_word: Option<&str>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Colour>, ReadErrorKind> {
    let mut palette = cells.palette(2);
    palette.sort_by_key(|&colour| (brightness(colour), colour == TRANSPARENT));
    let dark = palette[0];
    let light = palette[palette.len() - 1];
    let is_dark_live = live_word.and_then(means_dark);
    let has_faint_lines = |colour| {
        line_colour.is_some_and(|line| {
            line != colour && brightness(line).abs_diff(brightness(colour)) <= MAX_FAINT_CONTRAST
        })
    };
    if dark == light {
        let is_live = match is_dark_live {
            _ if dark == TRANSPARENT => false,
            Some(is_dark_live) => is_dark_live == (brightness(dark) < WHITE / 2),
            None if brightness(dark) == WHITE || has_faint_lines(dark) => false,
            None if line_colour.is_some() => true,
            None => {
                let cause = "the image has one colour, which could be the `dark` or `light` live cells or the background";
                return Err(ReadErrorKind::UnknownLiveMark(cause.into()));
            }
        };
        return Ok(is_live.then_some(dark));
    }
    let is_dark_live = match is_dark_live {
        // The background shows through what is transparent, so that is light only beside cells that are nearly black.
        _ if light == TRANSPARENT => is_dark_live != Some(false) || brightness(dark) > MAX_FAINT_CONTRAST / 2,
        Some(is_dark_live) => is_dark_live,
        // Grid lines are usually close to the background, but a worksheet has dark lines on white.
        None if has_faint_lines(dark) != has_faint_lines(light)
            && has_faint_lines(light) == is_light_purer(dark, light) =>
        {
            has_faint_lines(light)
        }
        None => is_dark_live_by_shape(cells, dark, light, warnings),
    };
    Ok(Some(if is_dark_live { dark } else { light }))
}

/// Whether `light` is at least as near to white as `dark` is to black.
fn is_light_purer(dark: Colour, light: Colour) -> bool {
    WHITE - brightness(light) <= brightness(dark)
}

/// The background is the colour nearer to pure white or black, unless the other fills the edge and most of the image.
fn is_dark_live_by_shape(cells: &Pixels, dark: Colour, light: Colour, warnings: &mut Vec<Warning>) -> bool {
    let is_dark_live = is_light_purer(dark, light);
    let live = if is_dark_live { dark } else { light };
    let is_mostly_live =
        2 * cells.colours.iter().filter(|&&colour| colour == live).count() > cells.colours.len();
    let is_edge_live = cells.rows().enumerate().all(|(y, row)| match y {
        _ if y == 0 || y + 1 == cells.height() => row.iter().all(|&colour| colour == live),
        _ => row[0] == live && row[cells.width - 1] == live,
    });
    let is_dark_live = is_dark_live != (is_mostly_live && is_edge_live);
    if is_mostly_live || is_edge_live {
        let shade = if is_dark_live { "dark" } else { "light" };
        let message =
            format!("either the `dark` or the `light` cells could be live; read the {shade} ones as live");
        warnings.push(Warning::new(WarningKind::GuessedLiveMark, message));
    }
    is_dark_live
}
