//! The full-screen terminal of `life-play --terminal` and `life-render --play`.

mod screen;
mod view;

pub use screen::{DEFAULT_COLUMNS, DEFAULT_ROWS, Input, Screen, Stream};
pub use view::{describe_view, move_view};
