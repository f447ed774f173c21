//! A strip: the generations of one run side by side, numbered from step 1 and joined by arrows.
//!
//! The picture of each generation is called a *board*.

mod image;
mod labels;
mod text;

pub use image::write_strips;
pub use text::write_strip_text;
