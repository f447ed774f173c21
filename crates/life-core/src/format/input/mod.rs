//! From raw bytes to lines of text, and the state that the readers of all formats share.

pub(super) mod context;
mod encoding;
pub(super) mod file_kind;
mod gzip;
pub(super) mod lines;
pub(super) mod placement;
pub(super) mod text_lines;
