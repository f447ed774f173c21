//! One person's editing and running of a pattern: commands in, frames out.
//!
//! ```text
//!  web page ── JSON ── Controller ─┐
//!                                  ├─ Session ── Job ─▶ Worker ── Executor ── life-core's engines
//!                 terminal editor ─┘
//! ```
//!
//! A [`Session`] holds all the state, so a front end only sends commands and draws. It has no sockets, terminal or
//! threads: its [`Host`] starts the [`Worker`]s that do everything slow. This crate serves the commands of life-tools
//! and changes with them. Programs should build on `life-core` and `life-draw`.

mod cells;
mod error;
mod host;
mod jobs;
mod message;
mod protocol;
mod session;
mod speed;
mod start;
mod view;

pub use cells::centre;
pub use error::SessionError;
pub use host::{Host, Worker};
pub use jobs::{Executor, Job, Outcome};
pub use protocol::{Client, Controller};
pub use session::Session;
pub use speed::Speed;
pub use start::Start;
