//! Tests of the built tools, as a user runs them. They are one program so that they link once.

mod docs;
mod golden;
mod images;
mod library;
#[cfg(unix)]
mod play;
mod shell;
mod streaming;
#[cfg(unix)]
mod terminal;
