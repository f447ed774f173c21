//! Runs tasks on several threads, and delivers their solutions in the order of the tasks.

use std::sync::mpsc::{RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use life_core::parallel;

use crate::control::{Control, Sink};
use crate::error::SearchError;
use crate::model::Solution;

/// The longest wait between two calls of [`Sink::tick`].
const TICK: Duration = Duration::from_millis(20);

/// How many solutions of one task can wait for the sink.
const CHANNEL_SOLUTIONS: usize = 32;

/// Where a worker puts the solutions of one task. Sending fails only once the search has been halted.
pub(crate) type Outbox = SyncSender<Solution>;

/// The threads of a search and the sink that they feed.
pub(crate) struct Pool<'a> {
    pub(crate) threads: usize,
    pub(crate) control: &'a Control,
    pub(crate) sink: &'a mut dyn Sink,
}

impl Pool<'_> {
    /// Runs the tasks until they are done or the search is halted. Each thread calls `new_worker` once.
    /// `progress` turns the number of finished tasks into the argument of [`Sink::tick`].
    pub(crate) fn run<T, W: FnMut(T, &Outbox)>(
        &mut self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        new_worker: impl Fn() -> W + Sync,
        progress: impl Fn(usize) -> Option<f64>,
    ) -> Result<(), SearchError> {
        let (control, task_count, new_worker) = (self.control, tasks.len(), &new_worker);
        // Tasks differ in size by orders of magnitude, so a thread may get any number of them ahead.
        let (tasks, mut solutions) =
            parallel::ordered(tasks.take_while(|_| !control.is_halted()), task_count, CHANNEL_SOLUTIONS);
        thread::scope(move |scope| {
            for (started, tasks) in vec![tasks; self.threads.min(task_count)].into_iter().enumerate() {
                let work = move || {
                    let mut worker = new_worker();
                    tasks.for_each(|(task, outbox)| worker(task, &outbox));
                };
                match thread::Builder::new().spawn_scoped(scope, work) {
                    Ok(_) => {}
                    Err(error) if started == 0 => return Err(SearchError::Thread(error)),
                    Err(_) => break,
                }
            }
            loop {
                self.sink.tick(progress(solutions.finished_tasks()));
                match solutions.recv_timeout(TICK) {
                    Ok(solution) if self.sink.accept(&solution).is_break() => break control.halt(),
                    Err(RecvTimeoutError::Disconnected) => break,
                    _ => {}
                }
            }
            // A worker may be waiting to send, and the scope waits for the workers.
            drop(solutions);
            Ok(())
        })
    }
}
