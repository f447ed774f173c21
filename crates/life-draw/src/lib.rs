//! Draws Life patterns as text, images, animations and web pages.
//!
//! ```
//! use life_draw::{AnimationFormat, FrameSequence, RenderOptions, Renderer};
//!
//! let glider = "bo$2bo$3o!".parse()?;
//! let options = RenderOptions::default();
//!
//! let mut text = Vec::new();
//! life_draw::write_text(&glider, &options, &mut text)?;
//! assert_eq!(text, b"!generation 0, population 5, position 0,0\n.O.\n..O\nOOO\n");
//!
//! let mut sequence = FrameSequence::new(glider);
//! sequence.push("o$b2o$2o!".parse()?)?;
//! let mut gif = Vec::new();
//! Renderer::for_animation(sequence, &options)?.write_animation(AnimationFormat::Gif, &mut gif)?;
//! assert!(gif.starts_with(b"GIF89a"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every image format is drawn by the same code:
//!
//! ```text
//!  patterns ─ FrameSequence ─ frames ─ rectangles, polygons and text ─┬─ pixels ─ PNG, APNG, GIF, terminal
//!                                                                     └─ SVG
//! ```
//!
//! A [`FrameSequence`] reads all the patterns before any is drawn, so that every frame can show the same
//! rectangle of the grid. [`RenderOptions`] holds the choices of size, colour and style.

mod error;
mod options;
mod output;
mod render;
mod sequence;

pub use error::DrawError;
pub use options::{Colouring, RenderOptions, Sizing, TextStyle, Theme};
pub use output::animation::AnimationFormat;
pub use output::ansi::ColourDepth;
pub use output::chart::write_chart;
pub use output::difference::{difference_size, write_difference};
pub use output::plot::Plot;
pub use output::renderer::Renderer;
pub use output::sheet::write_sheet;
pub use output::strip::{write_strip_text, write_strips};
pub use output::terminal::TerminalRenderer;
pub use output::text::{write_sequence_text, write_text};
#[doc(hidden)]
pub use output::web;
#[cfg(feature = "workbook")]
pub use output::workbook::GameWorkbook;
pub use render::surface::ImageFormat;
pub use sequence::FrameSequence;
