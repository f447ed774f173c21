//! One frame of a picture or an animation, and the text that labels it.

use std::sync::Arc;

use life_core::{BigUint, Cells, Pattern, Run};

use super::viewport::{BoundingBox, listed_cells};

/// A number with more digits than this is written in scientific notation.
const MAX_PLAIN_DIGITS: usize = 15;

/// A pattern, with the cells to draw for it and the part of the grid to show.
pub(crate) struct Frame {
    pub(crate) pattern: Pattern,
    /// Cells to draw instead of the pattern's own: ages, trails, a space-time diagram or a downsampled copy.
    pub(crate) display_cells: Option<Arc<Cells>>,
    /// Rows below this one are not drawn. This lets the frames of a 1D run share one space-time diagram.
    pub(crate) last_row: i64,
    /// The part of the grid to show.
    pub(crate) bounds: BoundingBox,
}

impl Frame {
    pub(crate) fn new(pattern: Pattern, display_cells: Option<Arc<Cells>>, bounds: BoundingBox) -> Self {
        Self { pattern, display_cells, last_row: i64::MAX, bounds }
    }

    /// The horizontal runs of cells to draw, sorted by layer, row and column.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        let cells = self.display_cells.as_deref().unwrap_or(listed_cells(&self.pattern));
        cells.runs().take_while(|run| run.start.y <= self.last_row)
    }

    pub(crate) fn caption(&self) -> String {
        caption(self.pattern.generation(), &self.pattern.population())
    }
}

/// The line of text under an image.
pub(crate) fn caption(generation: &BigUint, population: &BigUint) -> String {
    format!("generation {}, population {}", format_number(generation), format_number(population))
}

/// Writes a number in full, or as `1.234e56` if it is long.
pub(crate) fn format_number(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= MAX_PLAIN_DIGITS {
        return digits;
    }
    format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

/// Shortens a label to `max_chars` characters. The start is dropped, because soup names differ at the end.
pub(crate) fn truncate_start(label: &str, max_chars: usize) -> String {
    const ELLIPSIS: &str = "..";
    let length = label.chars().count();
    if length <= max_chars {
        return label.to_owned();
    }
    ELLIPSIS.chars().chain(label.chars().skip(length + ELLIPSIS.len() - max_chars)).collect()
}

/// A title, followed by the pattern's author and comments. Empty if the pattern has no name, author or comments.
///
/// The title is the pattern's name or, if it has none, the family of its rule.
pub(crate) fn metadata_lines(pattern: &Pattern) -> Vec<&str> {
    let description: Vec<_> = pattern.author().into_iter().chain(pattern.comments()).collect();
    let fallback_title = (!description.is_empty()).then_some(pattern.rule().family_kind().name());
    pattern.name().or(fallback_title).into_iter().chain(description).collect()
}
