//! Computes generations in the background, so that a slow step never blocks a front end.

use std::sync::Arc;
use std::time::Duration;

use life_core::{BigUint, Pattern};

use crate::error::Result;
use crate::host::{Host, Worker};
use crate::jobs::{Job, Work};

/// Runs one step at a time.
#[derive(Default)]
pub(super) struct Runner {
    worker: Option<Box<dyn Worker>>,
    is_busy: bool,
    /// Whether the worker's universe holds the last result, and so can go on from it.
    can_continue: bool,
}

impl Runner {
    pub(super) fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Abandons the step under way and forgets the last result.
    pub(super) fn discard(&mut self) {
        *self = Self::default();
    }

    /// Starts to run `pattern` to generation `goal`. Call [`discard`](Self::discard) first unless `pattern` is the
    /// last result.
    pub(super) fn start(&mut self, host: &dyn Host, pattern: &Arc<Pattern>, goal: &BigUint) -> Result<()> {
        let mut worker = self.worker.take().map_or_else(|| host.start_worker(), Ok)?;
        let pattern = (!self.can_continue).then(|| pattern.clone());
        worker.post(Job { work: Work::Step { goal: goal.to_string() }, pattern });
        *self = Self { worker: Some(worker), is_busy: true, can_continue: false };
        Ok(())
    }

    /// The result of the step under way, if it arrives within `timeout`.
    pub(super) fn finish(&mut self, timeout: Duration) -> Option<Result<Pattern>> {
        let result = self.worker.as_mut().filter(|_| self.is_busy)?.take(timeout)?.into_pattern();
        match result {
            Ok(_) => (self.is_busy, self.can_continue) = (false, true),
            Err(_) => self.discard(),
        }
        Some(result)
    }
}
