//! The full-screen terminal of `life-play --terminal` and `life-render --play`.

mod screen;

use life_draw::TerminalRenderer;
pub use screen::{DEFAULT_COLUMNS, DEFAULT_ROWS, Screen, Stream, colour_depth};

/// The zoom, for a status line, with a reminder if the view does not hold the whole pattern.
pub fn describe_view(renderer: &TerminalRenderer) -> String {
    let scale = renderer.scale();
    let zoom =
        if scale > 1.0 { format!("1:{}", scale.round()) } else { format!("{}:1", (1.0 / scale).round()) };
    let reminder = if renderer.has_cells_out_of_view() { "  f shows all" } else { "" };
    format!("zoom {zoom}{reminder}")
}
