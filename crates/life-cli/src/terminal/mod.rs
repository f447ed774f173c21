//! The full-screen terminal of `life-play --terminal` and `life-render --play`.

mod screen;
mod view;

pub use screen::{DEFAULT_COLUMNS, DEFAULT_ROWS, Input, Screen, full_screen_picture};
pub use view::{describe_view, move_view};
