//! Runs tasks on several threads, and delivers their solutions in the order of the tasks.
//!
//! A worker that takes a task also queues the channel on which it will send that task's solutions. The queue keeps
//! the order. The channels are short, so a worker that gets far ahead waits instead of filling memory.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::control::{Control, Sink};
use crate::error::SearchError;
use crate::model::Solution;

/// The longest wait between two calls of [`Sink::tick`].
const TICK: Duration = Duration::from_millis(20);

/// How many solutions of one task can wait for the sink.
const CHANNEL_SOLUTIONS: usize = 32;

/// Where a worker puts the solutions of one task.
pub(crate) struct Outbox(SyncSender<Solution>);

impl Outbox {
    pub(crate) fn send(&self, solution: Solution) {
        // Sending fails only after the sink has had enough, and the search has then been halted.
        let _ = self.0.send(solution);
    }
}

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
        let threads = self.threads.min(tasks.len());
        let tasks = &Mutex::new(tasks);
        let control = self.control;
        let new_worker = &new_worker;
        thread::scope(|scope| {
            let (queue, channels) = mpsc::channel();
            for started in 0..threads {
                let queue = queue.clone();
                let work = move || take_tasks(tasks, &queue, control, new_worker());
                match thread::Builder::new().spawn_scoped(scope, work) {
                    Ok(_) => {}
                    Err(error) if started == 0 => return Err(SearchError::Thread(error)),
                    Err(_) => break,
                }
            }
            drop(queue);
            for (done, channel) in channels.into_iter().enumerate() {
                if self.deliver(&channel, progress(done)).is_break() {
                    control.halt();
                    break;
                }
            }
            Ok(())
        })
    }

    /// Passes the solutions of one task to the sink, until the task ends.
    fn deliver(&mut self, channel: &Receiver<Solution>, fraction_done: Option<f64>) -> ControlFlow<()> {
        loop {
            self.sink.tick(fraction_done);
            match channel.recv_timeout(TICK) {
                Ok(solution) => self.sink.accept(&solution)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
            }
        }
    }
}

fn take_tasks<T>(
    tasks: &Mutex<impl Iterator<Item = T>>,
    queue: &Sender<Receiver<Solution>>,
    control: &Control,
    mut worker: impl FnMut(T, &Outbox),
) {
    while !control.is_halted() {
        let (sender, receiver) = mpsc::sync_channel(CHANNEL_SOLUTIONS);
        // The lock is held until the channel is queued, so that channels are queued in the order of their tasks.
        let mut remaining = tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(task) = remaining.next() else { return };
        if queue.send(receiver).is_err() {
            return;
        }
        drop(remaining);
        worker(task, &Outbox(sender));
    }
}
