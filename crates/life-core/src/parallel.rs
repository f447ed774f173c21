//! An ordered parallel map: threads take tasks as they come free, and the caller gets the results in task order.
//!
//! A thread that takes a task also queues the channel on which it will send that task's results. The queue keeps the
//! order. The queue and the channels are bounded, so a thread that gets far ahead waits instead of filling memory.
//!
//! ```
//! use std::time::Duration;
//!
//! let (tasks, mut results) = life_core::parallel::ordered(0..u64::MAX, 8, 1);
//! for tasks in vec![tasks; 4] {
//!     std::thread::spawn(move || tasks.for_each(|(number, outbox)| _ = outbox.send(number * number)));
//! }
//! let squares = std::iter::from_fn(|| results.recv_timeout(Duration::from_secs(60)).ok());
//! assert_eq!(Vec::from_iter(squares.take(5)), [0, 1, 4, 9, 16]);
//! ```

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Shares out `tasks`, each of which can give any number of results.
///
/// At most `max_tasks_ahead` tasks are begun beyond the one that is being read, and at most `max_waiting_results`
/// results of each wait to be read. Dropping the [`Results`] stops the work early.
pub fn ordered<I: Iterator, R>(
    tasks: I,
    max_tasks_ahead: usize,
    max_waiting_results: usize,
) -> (Tasks<I, R>, Results<R>) {
    let (queue, channels) = mpsc::sync_channel(max_tasks_ahead);
    let tasks = Tasks { remaining: Arc::new(Mutex::new(tasks)), queue, max_waiting_results };
    (tasks, Results { channels, current: None, finished_tasks: 0 })
}

/// The tasks, each with the sender for its results. Each thread iterates over its own clone.
pub struct Tasks<I, R> {
    remaining: Arc<Mutex<I>>,
    queue: SyncSender<Receiver<R>>,
    max_waiting_results: usize,
}

impl<I, R> Clone for Tasks<I, R> {
    fn clone(&self) -> Self {
        Self { remaining: self.remaining.clone(), queue: self.queue.clone(), ..*self }
    }
}

impl<I: Iterator, R> Iterator for Tasks<I, R> {
    type Item = (I::Item, SyncSender<R>);

    fn next(&mut self) -> Option<Self::Item> {
        let (outbox, channel) = mpsc::sync_channel(self.max_waiting_results);
        // The lock is held until the channel is queued, so that channels are queued in the order of their tasks.
        let mut remaining = self.remaining.lock().ok()?;
        let task = remaining.next()?;
        self.queue.send(channel).ok()?;
        Some((task, outbox))
    }
}

/// The results, in the order of their tasks.
pub struct Results<R> {
    channels: Receiver<Receiver<R>>,
    current: Option<Receiver<R>>,
    finished_tasks: usize,
}

impl<R> Results<R> {
    /// Waits for the next result. `Disconnected` means that every result has been read and every [`Tasks`] dropped.
    pub fn recv_timeout(&mut self, timeout: Duration) -> Result<R, RecvTimeoutError> {
        let started = Instant::now();
        loop {
            let time_left = timeout.saturating_sub(started.elapsed());
            match self.current.as_ref().map(|channel| channel.recv_timeout(time_left)) {
                None => self.current = Some(self.channels.recv_timeout(time_left)?),
                Some(Err(RecvTimeoutError::Disconnected)) => {
                    self.current = None;
                    self.finished_tasks += 1;
                }
                Some(result) => return result,
            }
        }
    }

    /// The number of tasks before the one that is being read.
    pub fn finished_tasks(&self) -> usize {
        self.finished_tasks
    }
}
