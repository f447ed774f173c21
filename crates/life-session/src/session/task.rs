//! A computation on a thread of its own, which can be abandoned at any moment.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::error::{Result, SessionError};

/// HashLife recurses once for each level of its quadtree, so a task gets as much stack as a main thread.
pub const STACK_BYTES: usize = 8 << 20;

/// A computation under way. Dropping it before it has finished raises its stop flag.
pub(crate) struct Task<T> {
    result: Receiver<Result<T>>,
    /// `None` once the result has been taken, so that the flag can serve another task.
    stop: Option<Arc<AtomicBool>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which should return soon after `stop` is raised.
    pub(crate) fn spawn(
        stop: Arc<AtomicBool>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let (sender, result) = mpsc::channel();
        // Sending fails only if the task was abandoned.
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = sender.send(work()))?;
        Ok(Self { result, stop: Some(stop) })
    }

    /// The result, if it arrives within `timeout`.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Option<Result<T>> {
        let result = match self.result.recv_timeout(timeout) {
            Ok(result) => result,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => Err(SessionError::Refused("the computation failed")),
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
