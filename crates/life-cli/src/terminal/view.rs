//! The keys that pan and zoom, and the words for the result.

use crossterm::event::KeyCode;
use life_draw::TerminalRenderer;

/// Pans, zooms or fits the view, if `key` is one of the keys for that.
pub fn move_view(renderer: &mut TerminalRenderer, key: KeyCode) {
    match key {
        KeyCode::Left | KeyCode::Char('h') => renderer.pan(-1, 0),
        KeyCode::Right | KeyCode::Char('l') => renderer.pan(1, 0),
        KeyCode::Up | KeyCode::Char('k') => renderer.pan(0, -1),
        KeyCode::Down | KeyCode::Char('j') => renderer.pan(0, 1),
        KeyCode::Char('+' | '=') => renderer.zoom(1),
        KeyCode::Char('-' | '_') => renderer.zoom(-1),
        KeyCode::Char('f' | '0') => renderer.fit(),
        _ => {}
    }
}

/// The zoom, for a status line, with a reminder if the view does not hold the whole pattern.
pub fn describe_view(renderer: &TerminalRenderer) -> String {
    let scale = renderer.scale();
    let zoom =
        if scale > 1.0 { format!("1:{}", scale.round()) } else { format!("{}:1", (1.0 / scale).round()) };
    let reminder = if renderer.has_cells_out_of_view() { "  f shows all" } else { "" };
    format!("zoom {zoom}{reminder}")
}
