//! The output formats: images, animations, the data of web pages, text, terminal lines, contact sheets, strips, plots, charts,
//! differences and workbooks.

pub(crate) mod animation;
pub(crate) mod ansi;
pub(crate) mod chart;
pub(crate) mod difference;
mod framing;
mod lzw;
pub(crate) mod plot;
pub(crate) mod renderer;
pub(crate) mod sheet;
pub(crate) mod strip;
pub(crate) mod terminal;
pub(crate) mod text;
mod thumbnail;
pub mod web;
#[cfg(feature = "workbook")]
pub(crate) mod workbook;
