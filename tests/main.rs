//! Tests of the built tools, as a user runs them. They share one program so that it is linked only once.
//! The tests that are shell scripts or pages of the manual are in `scripts/`.

mod census;
mod images;
#[cfg(target_os = "linux")]
mod launch;
mod library;
#[cfg(unix)]
mod play;
mod shell;
mod streaming;
#[cfg(unix)]
mod terminal;
