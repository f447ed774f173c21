//! Tests of the built tools, as a user runs them. They are one program so that they link once.

mod docs;
mod golden;
mod images;
mod library;
#[cfg(unix)]
mod play;
#[path = "released/api.rs"]
mod released_api;
mod shell;
mod streaming;
#[cfg(unix)]
mod terminal;
