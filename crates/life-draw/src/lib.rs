//! Draws Life patterns as text and as images.
//!
//! A [`View`] says which cells to show and how many of them make one *dot*. Every output draws the
//! same dots: as a character, part of one, or a square of pixels.
//!
//! ```
//! use life_draw::{Style, View};
//!
//! let glider = "bo$2bo$3o!".parse()?;
//! let mut text = Vec::new();
//! life_draw::write_text(&glider, View::of(&glider), Style::Ascii, &mut text)?;
//! assert_eq!(text, b"!generation 0, population 5, position 0,0\n.O.\n..O\nOOO\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod image;
mod text;
mod view;

pub use error::DrawError;
pub use image::Canvas;
pub use text::{Style, write_text};
pub use view::View;
