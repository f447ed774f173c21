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

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ThreadArgs {
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ThreadArgs {
    /// The number that was asked for, if one was.
    pub fn limit(self) -> Option<NonZeroUsize> {
        self.threads
    }
}

/// What a batch has made, and the error that stopped it if one did.
type Done<T> = (T, Result<()>);

struct Job<T> {
    records: Vec<Record>,
    /// Whether the input was sound after them.
    input: Result<()>,
    done: SyncSender<Done<T>>,
}

/// What came of waiting for a result.
pub enum Next<T> {
    /// What the next few records made, and the error that came after them if one did.
    Ready(T, Result<()>),
    /// There is none yet.
    Waiting,
    /// The input has ended, and every result has been given.
    Finished,
}

/// The results of work that is going on in the background. Its threads end with the process.
pub struct OrderedResults<T> {
    queue: Receiver<Receiver<Done<T>>>,
    awaited: Option<Receiver<Done<T>>>,
}

impl<T: Default + Send + 'static> OrderedResults<T> {
    /// Starts `threads` workers, or one for each core, each with a function of its own from `worker`.
    /// That adds what a record makes to what its batch has made.
    pub fn start<W>(sources: Sources, threads: Option<NonZeroUsize>, worker: impl Fn() -> W) -> Result<Self>
    where
        W: FnMut(&mut Record, &mut T) -> Result<()> + Send + 'static,
    {
        let threads = threads
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
            .min(MAX_THREADS);
        let ((jobs, taken), (give_back, used)) = (mpsc::channel(), mpsc::channel());
        let (queued, queue) = mpsc::sync_channel(QUEUE * threads);
        let (taken, batch_size) = (Arc::new(Mutex::new(taken)), Arc::new(AtomicUsize::new(1)));
        for _ in 0..threads {
            let (taken, give_back, batch_size, work) =
                (taken.clone(), give_back.clone(), batch_size.clone(), worker());
            thread::Builder::new()
                .spawn(move || work_on(&taken, &give_back, &batch_size, work))
                .context("cannot start a thread")?;
        }
        let batcher = Batcher { records: Vec::new(), jobs, queued, used };
        thread::Builder::new()
            .spawn(move || read(sources, batcher, &batch_size))
            .context("cannot start a thread")?;
        Ok(Self { queue, awaited: None })
    }

    /// Waits for the next results, for about this long at most.
    pub fn next(&mut self, interrupt: Duration) -> Next<T> {
        let awaited = match self.awaited.take().map_or_else(|| self.queue.recv_timeout(interrupt), Ok) {
            Ok(awaited) => awaited,
            Err(RecvTimeoutError::Timeout) => return Next::Waiting,
            Err(RecvTimeoutError::Disconnected) => return Next::Finished,
        };
        match awaited.recv_timeout(interrupt) {
            Ok((made, result)) => Next::Ready(made, result),
            Err(RecvTimeoutError::Timeout) => {
                self.awaited = Some(awaited);
                Next::Waiting
            }
            Err(RecvTimeoutError::Disconnected) => {
                Next::Ready(T::default(), Err(anyhow::anyhow!("a thread has stopped")))
            }
        }
    }
}

struct Batcher<T> {
    records: Vec<Record>,
    jobs: Sender<Job<T>>,
    queued: SyncSender<Receiver<Done<T>>>,
    /// Batches come back to be freed, which is several times as fast on the thread that allocated them.
    used: Receiver<Vec<Record>>,
}

impl<T> Batcher<T> {
    /// False if nobody wants the results any more.
    fn send(&mut self, input: Result<()>) -> bool {
        if self.records.is_empty() && input.is_ok() {
            return true;
        }
        let (done, awaited) = mpsc::sync_channel(1);
        let records = mem::replace(&mut self.records, self.used.try_iter().last().unwrap_or_default());
        self.records.clear();
        self.queued.send(awaited).is_ok() && self.jobs.send(Job { records, input, done }).is_ok()
    }
}

fn read<T: 'static>(sources: Sources, batcher: Batcher<T>, batch_size: &AtomicUsize) {
    let batcher = Rc::new(RefCell::new(batcher));
    let before_wait = batcher.clone();
    let input = sources.records(move || _ = before_wait.borrow_mut().send(Ok(()))).try_for_each(|record| {
        let mut batcher = batcher.borrow_mut();
        batcher.records.push(record?);
        let is_wanted = batcher.records.len() < batch_size.load(Ordering::Relaxed) || batcher.send(Ok(()));
        is_wanted.then_some(()).context("the results are not wanted")
    });
    batcher.borrow_mut().send(input);
}

fn work_on<T: Default>(
    jobs: &Mutex<Receiver<Job<T>>>,
    give_back: &Sender<Vec<Record>>,
    batch_size: &AtomicUsize,
    mut work: impl FnMut(&mut Record, &mut T) -> Result<()>,
) {
    while let Some(Job { mut records, input, done }) = jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
        let (started, mut made) = (Instant::now(), T::default());
        let result = records.iter_mut().try_for_each(|record| work(record, &mut made)).and(input);
        // A batch at most doubles, since one quick record says little about the rest.
        let fitting = BATCH_TIME.as_nanos() * records.len() as u128 / started.elapsed().as_nanos().max(1);
        let most = MAX_BATCH.min(2 * batch_size.load(Ordering::Relaxed));
        batch_size.store(fitting.clamp(1, most as u128) as usize, Ordering::Relaxed);
        // If nobody is waiting for either, the input or the process has ended.
        _ = (done.send((made, result)), give_back.send(records));
    }
}
