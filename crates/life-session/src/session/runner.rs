//! Computes generations in the background, so that a slow step never blocks a front end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use life_core::{BigUint, Pattern, Universe, UniverseBuilder};

use super::task::Task;
use crate::error::Result;

/// A universe, and the flag that stops it.
struct Engine {
    universe: Universe,
    stop: Arc<AtomicBool>,
}

/// Runs one step at a time. The universe is kept between steps, and with it all that HashLife has learned.
pub(super) struct Runner {
    builder: UniverseBuilder,
    /// The engine that computed the last result, unless a step is under way.
    idle: Option<Engine>,
    step: Option<Task<(Engine, Pattern)>>,
}

impl Runner {
    pub(super) fn new(builder: UniverseBuilder) -> Self {
        Self { builder, idle: None, step: None }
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
        let stop = idle.as_ref().map_or_else(Arc::default, |engine| engine.stop.clone());
        let builder = self.builder.clone().stop_flag(stop.clone());
        self.step = Some(Task::spawn(stop.clone(), move || {
            let mut universe = match idle {
                Some(engine) => engine.universe,
                None => builder.start(Arc::unwrap_or_clone(pattern))?,
            };
            while *universe.generation() < goal && !stop.load(Ordering::Relaxed) {
                universe.step_toward(&goal)?;
            }
            let pattern = universe.pattern()?;
            Ok((Engine { universe, stop }, pattern))
        })?);
        Ok(())
    }

    /// The result of the step under way, if it arrives within `timeout`.
    pub(super) fn finish(&mut self, timeout: Duration) -> Option<Result<Pattern>> {
        let result = self.step.as_mut()?.wait(timeout)?;
        self.step = None;
        Some(result.map(|(engine, pattern)| {
            self.idle = Some(engine);
            pattern
        }))
    }
}
