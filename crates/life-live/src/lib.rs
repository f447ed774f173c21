//! The live session behind `life-play`, and its two front ends: a web page and a terminal.
//!
//! ```text
//!  page/*.js ── WebSocket ── server ─┐
//!                                    ├─ session ── life-core's engines, on a background thread
//!                          terminal ─┘
//! ```
//!
//! A [`Session`] holds all the state, so a front end only sends commands and draws. This crate serves the commands
//! of life-tools and changes with them. Programs should build on `life-core` and `life-draw`.

mod error;
mod server;
mod session;
pub mod terminal;

pub use error::SessionError;
pub use server::Server;
pub use session::Session;
