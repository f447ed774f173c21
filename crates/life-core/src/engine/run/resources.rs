//! What an engine may use: memory, and a pool of threads that costs nothing until there is enough work to share.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::limits::LimitError;

/// More threads than this only wait for each other, and take long to start.
const MAX_THREADS: usize = 256;

/// A need of at most this many bytes is granted without looking up a deferred limit.
const NEGLIGIBLE_BYTES: u128 = 4 << 20;

/// The most memory that an engine may use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum MemoryLimit {
    #[default]
    Unlimited,
    Bytes(u64),
    /// A function that gives the bytes, which a small run never calls.
    Deferred(fn() -> u64),
}

impl MemoryLimit {
    pub(crate) fn bytes(self) -> u64 {
        match self {
            Self::Unlimited => u64::MAX,
            Self::Bytes(bytes) => bytes,
            Self::Deferred(look_up) => look_up(),
        }
    }

    pub(crate) fn allows(self, bytes: u128) -> bool {
        matches!((self, bytes), (Self::Unlimited, _) | (Self::Deferred(_), ..=NEGLIGIBLE_BYTES))
            || bytes <= self.bytes().into()
    }
}

/// The default is one thread for each core, and no limit on memory. Clones share the pool.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    count: Option<NonZeroUsize>,
    memory: MemoryLimit,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Resources {
    pub(crate) fn new(count: NonZeroUsize) -> Self {
        Self { count: Some(count), ..Self::default() }
    }

    pub(crate) fn with_memory_limit(self, memory: MemoryLimit) -> Self {
        Self { memory, ..self }
    }

    /// Fails if an engine that needs `bytes` would pass the limit.
    pub(crate) fn check_memory(&self, bytes: u128) -> Result<(), LimitError> {
        if self.memory.allows(bytes) { Ok(()) } else { Err(LimitError::Memory) }
    }

    /// Keeps all work on the calling thread.
    pub(crate) fn single_threaded() -> Self {
        Self::new(NonZeroUsize::MIN)
    }

    /// The thread pool, or `None` if only one thread was asked for or no more can be started.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let count = self.count.or_else(|| thread::available_parallelism().ok())?.get();
            let builder = ThreadPoolBuilder::new().num_threads(count.min(MAX_THREADS));
            (count > 1).then(|| builder.build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }
}
