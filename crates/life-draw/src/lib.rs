//! Draws Life patterns as text, images, animations and web pages.
//!
//! ```
//! use life_draw::{Animation, Film, Look, Reel};
//!
//! let glider = "bo$2bo$3o!".parse()?;
//! let mut text = Vec::new();
//! life_draw::write_text(&glider, &Look::default(), &mut text)?;
//! assert_eq!(text, b"!generation 0, population 5, position 0,0\n.O.\n..O\nOOO\n");
//!
//! let (mut reel, mut gif) = (Reel::new(glider), Vec::new());
//! reel.push("o$b2o$2o!".parse()?)?;
//! Film::moving(reel, &Look::default())?.write_animation(Animation::Gif, &mut gif)?;
//! assert!(gif.starts_with(b"GIF89a"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There is one description of a picture, and several outputs:
//!
//! ```text
//!  patterns ─ Reel ─ frames ─ stage ─ rectangles, polygons and text ─┬─ raster ─ PNG, APNG, GIF, terminal
//!                                     (sheets, strips, plots too)    └─ SVG
//! ```
//!
//! A [`Reel`] takes a first pass over a run, so that its frames can share a viewport. A *stage* says where each
//! cell of a frame lies in pixels, on any tiling, and draws it on a *surface*.

mod error;
mod options;
mod output;
mod render;
mod sequence;

pub use error::DrawError;
pub use options::{Colouring, Look, Sizing, Style, Theme};
pub use output::animation::Animation;
pub use output::plot::Plot;
pub use output::renderer::Film;
pub use output::sheet::write_sheet;
pub use output::strip::{write_strip_text, write_strips};
pub use output::terminal::{Colours, Screen};
pub use output::text::{write_reel_text, write_text};
pub use render::surface::Still;
pub use sequence::Reel;
