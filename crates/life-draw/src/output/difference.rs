//! Draws a difference as three small pictures side by side: what was expected, what was found, and the wrong cells.

use std::io::Write;

use life_core::compare::Excerpt;
use life_core::{Pattern, Size, Tiling};

use super::text::write_text;
use crate::{DrawError, RenderOptions};

const HEADINGS: [&str; 3] = ["expected", "found", "wrong"];
const GAP: usize = 3;

/// The most cells of which three pictures fit in 80 columns and a few lines.
pub fn difference_size(tiling: Tiling) -> Size {
    let size = match tiling {
        Tiling::Hexagonal => Size::new(8, 8),
        Tiling::Pentagonal => Size::new(12, 6),
        _ => Size::new(24, 12),
    };
    size.expect("the sides are not 0")
}

/// Writes the three pictures of `excerpt` under their headings.
///
/// ```
/// use life_core::compare::{Ignore, compare};
///
/// let difference = compare(&"3o!".parse()?, &"obo!".parse()?, Ignore::default())?.unwrap();
/// let excerpt = difference.excerpt(life_draw::difference_size(difference.rule().tiling()))?;
/// let mut text = Vec::new();
/// life_draw::write_difference(&excerpt, &mut text)?;
/// assert_eq!(text, b"expected   found      wrong\nOOO        O.O        .O.\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_difference(excerpt: &Excerpt, mut out: impl Write) -> Result<(), DrawError> {
    let options = RenderOptions { view: Some(excerpt.view), ..RenderOptions::default() };
    let draw = |pattern: &Pattern| {
        let mut text = Vec::new();
        write_text(pattern, &options, &mut text).map(|_| String::from_utf8_lossy(&text).into_owned())
    };
    let pictures = [draw(&excerpt.expected)?, draw(&excerpt.found)?, draw(&excerpt.wrong)?];
    // Each heading takes the place of a picture's caption.
    let panels = [0, 1, 2]
        .map(|index| Vec::from_iter([HEADINGS[index]].into_iter().chain(pictures[index].lines().skip(1))));
    let width = panels.iter().flatten().map(|line| line.len()).max().unwrap_or(0) + GAP;
    for row in 0..panels.iter().map(Vec::len).max().unwrap_or(0) {
        let line: String =
            panels.iter().map(|panel| format!("{:width$}", panel.get(row).unwrap_or(&""))).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
