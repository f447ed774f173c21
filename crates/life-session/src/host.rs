//! What a session needs from the program that it runs in: a clock, and somewhere to run long jobs.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use crate::error::{Result, SessionError};

/// A long computation, such as a step. It needs as much stack as a main thread has.
pub type Job = Box<dyn FnOnce() + Send>;
/// Returns when a job has ended, or after the given time.
pub type Wait = Box<dyn FnMut(Duration) + Send>;

/// The program that a session runs in.
pub trait Host: Sync {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Arranges for `job` to be run, in the background or else while it is waited for.
    fn start(&self, job: Job) -> io::Result<Wait>;
}

/// A job under way. Dropping it before it has finished raises its stop flag.
pub(crate) struct Task<T> {
    result: Receiver<Result<T>>,
    wait: Wait,
    /// `None` once the result has been taken, so that the flag can serve another task.
    stop: Option<Arc<AtomicBool>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which should return soon after `stop` is raised.
    pub(crate) fn start(
        host: &dyn Host,
        stop: Arc<AtomicBool>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let (sender, result) = mpsc::channel();
        // Sending fails only if the task was abandoned.
        let wait = host.start(Box::new(move || _ = sender.send(work())))?;
        Ok(Self { result, wait, stop: Some(stop) })
    }

    /// The result, if it arrives within `timeout`.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Option<Result<T>> {
        (self.wait)(timeout);
        let result = match self.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(SessionError::Refused("the computation failed")),
        };
        self.stop = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if let Some(stop) = &self.stop {
            stop.store(true, Ordering::Relaxed);
        }
    }
}
