//! Draws one frame. Sequences of frames are left to [`crate::sequence`] and [`crate::output`].
//!
//! - [`frame`]: a pattern with the cells to draw for it.
//! - [`viewport`]: which cells are visible, and at what scale.
//! - [`ages`]: cell ages and trails.
//! - [`palette`]: the colours.
//! - [`surface`]: rectangles, polygons and text, drawn as pixels or as SVG.
//! - [`cells`]: the shape and position of each cell, on every tiling.
//! - [`frame_renderer`]: the cells of a frame together with its caption.

pub(crate) mod ages;
pub(crate) mod cells;
pub(crate) mod frame;
pub(crate) mod frame_renderer;
pub(crate) mod palette;
pub(crate) mod surface;
pub(crate) mod viewport;
