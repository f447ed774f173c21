//! Works on records on several threads, and gives the results in the order of the input.
//!
//! One thread reads records into batches, which the workers take as they come. For each batch it also
//! queues the place where the result will arrive, and that queue is short, which bounds memory. A batch
//! is sent when it holds a few milliseconds of work, or when the input has to be waited for.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result};

use crate::input::{Record, Sources};

/// The work in a batch. Less would go on handing it over, and more would leave threads idle at the end.
const BATCH_TIME: Duration = Duration::from_millis(4);
const MAX_BATCH: usize = 1024;

/// The batches that may wait for a slow one before them, for each thread.
const QUEUE: usize = 8;

const MAX_THREADS: usize = 256;

/// The results of a batch, up to the first error.
type Done<T> = Vec<Result<T>>;
type Job<T> = (Vec<Result<Record>>, SyncSender<Done<T>>);

/// What came of waiting for a result.
pub enum Next<T> {
    /// The results of the next few records.
    Ready(Vec<Result<T>>),
    /// There is none yet.
    Waiting,
    /// The input has ended, and every result has been given.
    Finished,
}

/// The results of work that is going on in the background. Its threads end with the process.
pub struct InOrder<T> {
    queue: Receiver<Receiver<Done<T>>>,
    awaited: Option<Receiver<Done<T>>>,
}

impl<T: Send + 'static> InOrder<T> {
    /// Starts `threads` workers, or one for each core, each with a function of its own from `worker`.
    pub fn start<W>(sources: Sources, threads: Option<NonZeroUsize>, worker: impl Fn() -> W) -> Result<Self>
    where
        W: FnMut(Record) -> Result<T> + Send + 'static,
    {
        let threads = threads
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
            .min(MAX_THREADS);
        let (jobs, taken) = mpsc::channel();
        let (queued, queue) = mpsc::sync_channel(QUEUE * threads);
        let (taken, batch_size) = (Arc::new(Mutex::new(taken)), Arc::new(AtomicUsize::new(1)));
        for _ in 0..threads {
            let (taken, batch_size, work) = (taken.clone(), batch_size.clone(), worker());
            thread::Builder::new()
                .spawn(move || work_on(&taken, &batch_size, work))
                .context("cannot start a thread")?;
        }
        let batcher = Batcher { records: Vec::new(), jobs, queued };
        thread::Builder::new()
            .spawn(move || read(sources, batcher, &batch_size))
            .context("cannot start a thread")?;
        Ok(Self { queue, awaited: None })
    }

    /// Waits for the next results, for about this long at most.
    pub fn next(&mut self, patience: Duration) -> Next<T> {
        let awaited = match self.awaited.take().map_or_else(|| self.queue.recv_timeout(patience), Ok) {
            Ok(awaited) => awaited,
            Err(RecvTimeoutError::Timeout) => return Next::Waiting,
            Err(RecvTimeoutError::Disconnected) => return Next::Finished,
        };
        match awaited.recv_timeout(patience) {
            Ok(results) => Next::Ready(results),
            Err(RecvTimeoutError::Timeout) => {
                self.awaited = Some(awaited);
                Next::Waiting
            }
            Err(RecvTimeoutError::Disconnected) => {
                Next::Ready(vec![Err(anyhow::anyhow!("a thread has stopped"))])
            }
        }
    }
}

struct Batcher<T> {
    records: Vec<Result<Record>>,
    jobs: Sender<Job<T>>,
    queued: SyncSender<Receiver<Done<T>>>,
}

impl<T> Batcher<T> {
    /// False if nobody wants the results any more.
    fn send(&mut self) -> bool {
        if self.records.is_empty() {
            return true;
        }
        let (done, awaited) = mpsc::sync_channel(1);
        let next = Vec::with_capacity(self.records.len());
        self.queued.send(awaited).is_ok()
            && self.jobs.send((mem::replace(&mut self.records, next), done)).is_ok()
    }
}

fn read<T: 'static>(sources: Sources, batcher: Batcher<T>, batch_size: &AtomicUsize) {
    let batcher = Rc::new(RefCell::new(batcher));
    let before_wait = batcher.clone();
    for record in sources.records(move || _ = before_wait.borrow_mut().send()) {
        let (is_last, mut batcher) = (record.is_err(), batcher.borrow_mut());
        batcher.records.push(record);
        if is_last || batcher.records.len() >= batch_size.load(Ordering::Relaxed) && !batcher.send() {
            break;
        }
    }
    batcher.borrow_mut().send();
}

fn work_on<T>(
    jobs: &Mutex<Receiver<Job<T>>>,
    batch_size: &AtomicUsize,
    mut work: impl FnMut(Record) -> Result<T>,
) {
    while let Some((records, done)) = jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
        let (started, count) = (Instant::now(), records.len());
        let results = records.into_iter().map(|record| work(record?)).collect();
        // A batch at most doubles, since one quick record says little about the rest.
        let fitting = BATCH_TIME.as_nanos() * count as u128 / started.elapsed().as_nanos().max(1);
        let most = MAX_BATCH.min(2 * batch_size.load(Ordering::Relaxed));
        batch_size.store(fitting.clamp(1, most as u128) as usize, Ordering::Relaxed);
        // If nobody is waiting, the process is about to end.
        _ = done.send(results);
    }
}
