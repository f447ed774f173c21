//! Works on records on several threads, and gives the results in the order of the input.
//!
//! One thread reads records into batches, which are the tasks of [`life_core::parallel`]. A batch is sent when it
//! holds a few milliseconds of work, or when the reader has to wait for input.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result, anyhow};
use life_core::parallel::{self, Results};

use crate::input::{Record, Sources};

/// The time that a batch should take. Shorter ones cost more to hand over; longer ones idle threads at the end.
const BATCH_TIME: Duration = Duration::from_millis(4);
const MAX_BATCH_RECORDS: usize = 1024;

/// How many finished batches may wait behind a slow one, for each thread.
const QUEUED_BATCHES_PER_THREAD: usize = 8;

const MAX_THREADS: usize = 256;

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ThreadArgs {
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ThreadArgs {
    /// The number of threads that the flag gave, if it was used.
    pub fn limit(self) -> Option<NonZeroUsize> {
        self.threads
    }

    /// The number of threads to use: the flag's, or one for each core.
    pub fn count(self) -> usize {
        let count = self.threads.or_else(|| thread::available_parallelism().ok());
        count.map_or(1, NonZeroUsize::get).min(MAX_THREADS)
    }
}

/// A batch of records, and the error that the reader met after them, if any. `None` says that the reader had to wait.
type Job = Option<(Vec<Record>, Result<()>)>;

/// The outcome of [`OrderedResults::next`].
pub enum Next<T> {
    /// The output for the next batch of records, and the error that came after them, if any.
    Ready(T, Result<()>),
    /// Every result so far has been given, and the reader is waiting for input.
    Idle,
    /// No batch finished within the timeout.
    Waiting,
    /// The input has ended, and every result has been given.
    Finished,
}

/// The results of work that is going on in the background. Its threads end with the process.
pub struct OrderedResults<T> {
    results: Results<Next<T>>,
    received: usize,
}

impl<T: Default + Send + 'static> OrderedResults<T> {
    /// Starts the workers. `make_worker` gives each one a function that adds a record's output to that of its batch.
    pub fn start<W>(sources: Sources, threads: ThreadArgs, make_worker: impl Fn() -> W) -> Result<Self>
    where
        W: FnMut(&mut Record, &mut T) -> Result<()> + Send + 'static,
    {
        let threads = threads.count();
        let (jobs, job_receiver) = mpsc::sync_channel(threads);
        let (tasks, results) =
            parallel::ordered(job_receiver.into_iter(), QUEUED_BATCHES_PER_THREAD * threads, 1);
        let (give_back, used) = mpsc::channel();
        let batch_size = Arc::new(AtomicUsize::new(1));
        for (tasks, give_back, batch_size) in vec![(tasks, give_back, batch_size.clone()); threads] {
            let work = make_worker();
            thread::Builder::new()
                .spawn(move || work_on(tasks, &give_back, &batch_size, work))
                .context("cannot start a thread")?;
        }
        let batcher = Batcher { records: Vec::new(), jobs, used };
        thread::Builder::new()
            .spawn(move || read(sources, batcher, &batch_size))
            .context("cannot start a thread")?;
        Ok(Self { results, received: 0 })
    }

    /// Waits up to about `timeout` for the next batch.
    pub fn next(&mut self, timeout: Duration) -> Next<T> {
        match self.results.recv_timeout(timeout) {
            // Every job gives one result, unless its thread panics.
            _ if self.results.finished_tasks() > self.received => {
                Next::Ready(T::default(), Err(anyhow!("a thread has stopped")))
            }
            Ok(next) => {
                self.received += 1;
                next
            }
            Err(RecvTimeoutError::Timeout) => Next::Waiting,
            Err(RecvTimeoutError::Disconnected) => Next::Finished,
        }
    }
}

struct Batcher {
    records: Vec<Record>,
    jobs: SyncSender<Job>,
    /// Batches come back to be freed, which is several times as fast on the thread that allocated them.
    used: Receiver<Vec<Record>>,
}

impl Batcher {
    /// Sends the records gathered so far to the workers. Returns false if nobody wants the results any more.
    fn send(&mut self, input: Result<()>) -> bool {
        if self.records.is_empty() && input.is_ok() {
            return true;
        }
        let records = mem::replace(&mut self.records, self.used.try_iter().last().unwrap_or_default());
        self.records.clear();
        self.jobs.send(Some((records, input))).is_ok()
    }
}

fn read(sources: Sources, batcher: Batcher, batch_size: &AtomicUsize) {
    let batcher = Rc::new(RefCell::new(batcher));
    let waiting = batcher.clone();
    let before_wait = move || {
        let mut batcher = waiting.borrow_mut();
        _ = batcher.send(Ok(())) && batcher.jobs.send(None).is_ok();
    };
    let input = sources.records(before_wait).try_for_each(|record| {
        let mut batcher = batcher.borrow_mut();
        batcher.records.push(record?);
        let is_wanted = batcher.records.len() < batch_size.load(Ordering::Relaxed) || batcher.send(Ok(()));
        is_wanted.then_some(()).context("the results are not wanted")
    });
    batcher.borrow_mut().send(input);
}

fn work_on<T: Default>(
    jobs: impl Iterator<Item = (Job, SyncSender<Next<T>>)>,
    give_back: &Sender<Vec<Record>>,
    batch_size: &AtomicUsize,
    mut work: impl FnMut(&mut Record, &mut T) -> Result<()>,
) {
    for (job, done) in jobs {
        let Some((mut records, input)) = job else {
            let _ = done.send(Next::Idle);
            continue;
        };
        let started = Instant::now();
        let mut output = T::default();
        let result = records.iter_mut().try_for_each(|record| work(record, &mut output)).and(input);
        // A batch at most doubles, since one quick record says little about the rest.
        let ideal_size = BATCH_TIME.as_nanos() * records.len() as u128 / started.elapsed().as_nanos().max(1);
        let max_size = MAX_BATCH_RECORDS.min(2 * batch_size.load(Ordering::Relaxed));
        batch_size.store(ideal_size.clamp(1, max_size as u128) as usize, Ordering::Relaxed);
        // These fail only when the tool is already ending.
        let _ = done.send(Next::Ready(output, result));
        let _ = give_back.send(records);
    }
}
