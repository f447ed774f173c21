//! What a session needs from the program that it runs in: a clock, and workers for long jobs.

use std::io;
use std::time::Duration;

use crate::jobs::{Job, Outcome};

/// The program that a session runs in.
pub trait Host: Send + Sync {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Starts a worker that has no job yet.
    fn start_worker(&self) -> io::Result<Box<dyn Worker>>;
}

/// A thread or a Web Worker that gives one job at a time to its own [`Executor`](crate::Executor). Dropping it
/// stops the job under way.
pub trait Worker: Send {
    /// Starts a job. The outcome of the last one must have been taken.
    fn post(&mut self, job: Job);

    /// The outcome, if it is ready. A worker that can block waits for it for at most `timeout`.
    fn take(&mut self, timeout: Duration) -> Option<Outcome>;
}
