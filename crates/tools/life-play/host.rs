//! Runs a session's jobs on threads, by the system's clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use life_core::UniverseBuilder;
use life_session::{Executor, Host, Job, Outcome, Worker};

/// HashLife recurses once for each level of its quadtree, so a job gets as much stack as a main thread.
pub(crate) const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Threads {
    builder: UniverseBuilder,
    started: Instant,
}

impl Threads {
    /// The steps will be computed by the universes of `builder`.
    pub(crate) fn new(builder: UniverseBuilder) -> Self {
        Self { builder, started: Instant::now() }
    }
}

impl Host for Threads {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn start_worker(&self) -> io::Result<Box<dyn Worker>> {
        let stop = Arc::<AtomicBool>::default();
        let mut executor = Executor::new(self.builder.clone(), stop.clone());
        let (jobs, inbox) = mpsc::channel();
        let (outbox, outcomes) = mpsc::channel();
        let work = move || _ = inbox.iter().try_for_each(|job| outbox.send(executor.run(job)));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
        Ok(Box::new(Thread { jobs, outcomes, stop }))
    }
}

struct Thread {
    jobs: Sender<Job>,
    outcomes: Receiver<Outcome>,
    stop: Arc<AtomicBool>,
}

impl Worker for Thread {
    fn post(&mut self, job: Job) {
        // If the thread has ended, `take` says so.
        _ = self.jobs.send(job);
    }

    fn take(&mut self, timeout: Duration) -> Option<Outcome> {
        match self.outcomes.recv_timeout(timeout) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Outcome::failed("the computation failed")),
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
