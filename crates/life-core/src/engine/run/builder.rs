//! The settings of a run: which engine, how many threads and how much memory.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use web_time::Instant;

use super::compiled_rule::CompiledRule;
use super::resources::{MemoryLimit, Resources};
use crate::rule::Rule;

const DEFAULT_MEMORY_BYTES: u64 = 1 << 32;

/// The algorithm that computes generations. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// Switches between `Tiles` and `HashLife`, whichever is measured to be faster.
    #[default]
    Auto,
    /// Computes every generation with SIMD on several threads, skipping the parts of the grid that do not change.
    Tiles,
    /// HashLife, which skips ahead by remembering what repeats. It runs rules of range 1 on the infinite plane;
    /// for any other rule or grid, `Tiles` is used instead.
    HashLife,
    /// Two arrays and a loop over every cell: slow, and easy to check.
    Reference,
}

/// Gives the seconds since some fixed moment. Tests pass their own, to force any sequence of engine switches.
pub(super) type Clock = Arc<dyn Fn() -> f64 + Send + Sync>;

/// Starts [`Universe`](crate::Universe)s. They share one thread pool, which is created only when it is needed.
///
/// ```
/// use life_core::{EngineKind, UniverseBuilder};
///
/// let builder = UniverseBuilder::default().engine(EngineKind::HashLife).max_memory(100 << 20);
/// let mut glider = builder.start("bo$2bo$3o!".parse()?)?;
/// glider.step(1_000_000_000)?;
/// assert_eq!(glider.bounds()?.unwrap().x(), &250_000_000.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct UniverseBuilder {
    pub(super) kind: EngineKind,
    pub(super) resources: Resources,
    pub(super) memory: MemoryLimit,
    pub(super) stop: Arc<AtomicBool>,
    pub(super) clock: Clock,
    /// The rule compiled last, kept because the patterns of a stream mostly share one rule.
    last_rule: Arc<Mutex<Option<CompiledRule>>>,
}

impl Default for UniverseBuilder {
    fn default() -> Self {
        let origin = Instant::now();
        Self {
            kind: EngineKind::Auto,
            resources: Resources::default(),
            memory: MemoryLimit::Bytes(DEFAULT_MEMORY_BYTES),
            stop: Arc::default(),
            clock: Arc::new(move || origin.elapsed().as_secs_f64()),
            last_rule: Arc::default(),
        }
    }
}

impl UniverseBuilder {
    /// Chooses the engine. The default is [`EngineKind::Auto`].
    #[must_use]
    pub fn engine(self, kind: EngineKind) -> Self {
        Self { kind, ..self }
    }

    /// Limits the number of threads. The default is one for each core.
    #[must_use]
    pub fn threads(self, count: NonZeroUsize) -> Self {
        Self { resources: Resources::new(count), ..self }
    }

    /// Limits each universe to about this many bytes. The default is 4 GiB.
    ///
    /// HashLife discards cached results to stay within the limit. A pattern that itself needs more gives
    /// [`LimitError::Memory`](crate::LimitError::Memory). The reference engine has a fixed limit instead.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { memory: MemoryLimit::Bytes(bytes), ..self }
    }

    /// Like [`max_memory`](Self::max_memory), for a limit that takes time to find out. `bytes` is called only
    /// when a universe needs more than a few megabytes, and may then be called often.
    #[must_use]
    pub fn max_memory_with(self, bytes: fn() -> u64) -> Self {
        Self { memory: MemoryLimit::Deferred(bytes), ..self }
    }

    /// Sets a flag that another thread can raise to make a step return early, even in the middle of a HashLife step.
    #[must_use]
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// `rule` compiled for cells of `planes` bits.
    pub(super) fn compile(&self, rule: &Rule, planes: usize) -> CompiledRule {
        let mut last = self.last_rule.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|compiled| !compiled.suits(rule, planes));
        last.get_or_insert_with(|| CompiledRule::new(rule, planes)).clone()
    }
}

impl fmt::Debug for UniverseBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniverseBuilder")
            .field("engine", &self.kind)
            .field("max_memory", &self.memory.bytes())
            .finish_non_exhaustive()
    }
}
