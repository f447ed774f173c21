//! Draws a whole frame: its cells, with an optional caption under them.

use super::cells::CellRenderer;
use super::frame::Frame;
use super::palette::{Palette, TEXT};
use super::surface::{Surface, TEXT_HEIGHT, Vec2, text_width};

/// The space to the left and right of the caption, in pixels.
const CAPTION_PADDING_X: f64 = 6.0;
/// The space above and below the caption, in pixels.
const CAPTION_PADDING_Y: f64 = 4.0;

/// Draws frames that share one size and one palette.
pub(crate) struct FrameRenderer {
    pub(crate) cells: CellRenderer,
    pub(crate) palette: Palette,
    /// The size of the image in pixels, including the caption.
    pub(crate) size: Vec2,
    has_caption: bool,
}

impl FrameRenderer {
    /// `widest_caption` is the text to leave room for, or `None` to draw no captions.
    pub(crate) fn new(cells: CellRenderer, palette: Palette, widest_caption: Option<&str>) -> Self {
        let mut size = cells.size;
        if let Some(caption) = widest_caption {
            size[0] = size[0].max(text_width(caption) + 2.0 * CAPTION_PADDING_X);
            size[1] += TEXT_HEIGHT + 2.0 * CAPTION_PADDING_Y;
        }
        Self { cells, palette, size, has_caption: widest_caption.is_some() }
    }

    pub(crate) fn draw(&self, surface: &mut dyn Surface, frame: &Frame) {
        let [cells_width, cells_height] = self.cells.size;
        // A caption can be wider than the cells, which are then centred above it.
        let left = ((self.size[0] - cells_width) / 2.0).floor();
        self.cells.draw(surface, [left, 0.0], frame, &self.palette);
        if self.has_caption {
            surface.text([CAPTION_PADDING_X, cells_height + CAPTION_PADDING_Y], &frame.caption(), TEXT);
        }
    }
}
