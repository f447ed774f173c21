//! Runs a session's jobs on threads, by the system's clock.

use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use life_session::{Host, Job, Wait};

/// HashLife recurses once for each level of its quadtree, so a job gets as much stack as a main thread.
pub(crate) const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Threads;

impl Host for Threads {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn start(&self, job: Job) -> io::Result<Wait> {
        let (sender, ended) = mpsc::channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            job();
            sender.send(())
        })?;
        Ok(Box::new(move |timeout| _ = ended.recv_timeout(timeout)))
    }
}
