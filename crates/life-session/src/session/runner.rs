//! Computes generations in the background, so that a slow step never blocks a front end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use life_core::{BigUint, Pattern, Universe, UniverseBuilder};

use crate::error::Result;
use crate::host::{Host, Task};

/// Runs one step at a time. The universe is kept between steps, and with it all that HashLife has learned.
pub(super) struct Runner {
    builder: UniverseBuilder,
    host: &'static dyn Host,
    /// The universe that computed the last result, unless a step is under way.
    idle: Option<Universe>,
    /// The flag that stops the universe.
    stop: Arc<AtomicBool>,
    step: Option<Task<(Universe, Pattern)>>,
}

impl Runner {
    pub(super) fn new(builder: UniverseBuilder, host: &'static dyn Host) -> Self {
        Self { builder, host, idle: None, stop: Arc::default(), step: None }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.step.is_some()
    }

    /// Abandons the step under way and forgets the last result.
    pub(super) fn discard(&mut self) {
        self.idle = None;
        self.step = None;
    }

    /// Starts to run `pattern` to generation `goal`. Call [`discard`](Self::discard) first unless `pattern` is the
    /// last result.
    pub(super) fn start(&mut self, pattern: Arc<Pattern>, goal: BigUint) -> Result<()> {
        let idle = self.idle.take();
        if idle.is_none() {
            self.stop = Arc::default();
        }
        let stop = self.stop.clone();
        let builder = self.builder.clone().stop_flag(stop.clone());
        self.step = Some(Task::start(self.host, stop.clone(), move || {
            let mut universe = idle.map_or_else(|| builder.start(Arc::unwrap_or_clone(pattern)), Ok)?;
            while *universe.generation() < goal && !stop.load(Ordering::Relaxed) {
                universe.step_toward(&goal)?;
            }
            let pattern = universe.pattern()?;
            Ok((universe, pattern))
        })?);
        Ok(())
    }

    /// The result of the step under way, if it arrives within `timeout`.
    pub(super) fn finish(&mut self, timeout: Duration) -> Option<Result<Pattern>> {
        let result = self.step.as_mut()?.wait(timeout)?;
        self.step = None;
        Some(result.map(|(universe, pattern)| {
            self.idle = Some(universe);
            pattern
        }))
    }
}
