//! One person's editing and running of a pattern: commands in, frames out.
//!
//! ```text
//!  web page ── JSON ── Controller ─┐
//!                                  ├─ Session ── life-core's engines, in jobs that the host runs
//!                 terminal editor ─┘
//! ```
//!
//! A [`Session`] holds all the state, so a front end only sends commands and draws. It has no sockets, terminal,
//! threads or clock: its [`Host`] tells the time and runs the jobs. This crate serves the commands of life-tools and
//! changes with them. Programs should build on `life-core` and `life-draw`.

mod error;
mod host;
mod protocol;
mod session;

pub use error::SessionError;
pub use host::{Host, Job, Wait};
pub use protocol::Controller;
pub use session::cells::centre;
pub use session::{Session, Speed};
