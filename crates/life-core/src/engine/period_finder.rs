//! Brent's cycle detection, which finds the period of a sequence while keeping only one of its states.
//!
//! Each new state is compared with a snapshot of an earlier one. The snapshot is replaced at steps 1, 3, 7, 15 and
//! so on, so it is soon both inside the cycle and left alone for a whole period.

pub(crate) struct CycleDetector<S> {
    snapshot: S,
    snapshot_step: u64,
    steps_since_snapshot: u64,
    /// The snapshot is replaced at this step for the last time.
    last_snapshot_step: u64,
}

impl<S> CycleDetector<S> {
    /// Starts at step 0. Only a cycle that has begun by `last_snapshot_step` will be found.
    pub(crate) fn new(start: S, last_snapshot_step: u64) -> Self {
        Self { snapshot: start, snapshot_step: 0, steps_since_snapshot: 0, last_snapshot_step }
    }

    /// Takes in the next step, and returns the period if its state equals the snapshot.
    ///
    /// The state is passed as two closures, because copying it costs far more than comparing it and is seldom needed.
    #[inline]
    pub(crate) fn observe<E>(
        &mut self,
        equals: impl FnOnce(&S) -> Result<bool, E>,
        copy: impl FnOnce() -> Result<S, E>,
    ) -> Result<Option<u64>, E> {
        self.steps_since_snapshot += 1;
        if equals(&self.snapshot)? {
            return Ok(Some(self.steps_since_snapshot));
        }
        let is_due = self.steps_since_snapshot > self.snapshot_step || self.step() == self.last_snapshot_step;
        if is_due && self.snapshot_step < self.last_snapshot_step {
            self.snapshot = copy()?;
            self.snapshot_step = self.step();
            self.steps_since_snapshot = 0;
        }
        Ok(None)
    }

    /// The number of steps observed.
    pub(crate) fn step(&self) -> u64 {
        self.snapshot_step + self.steps_since_snapshot
    }

    pub(crate) fn into_snapshot(self) -> S {
        self.snapshot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The period found within 1,000 steps of a counter that enters a cycle at step `start`.
    fn period_found(start: u64, period: u64, last_snapshot_step: u64) -> Option<u64> {
        let mut detector = CycleDetector::new(0, last_snapshot_step);
        (1..1000).find_map(|step: u64| {
            let state = if step < start { step } else { start + (step - start) % period };
            detector.observe::<()>(|&snapshot| Ok(snapshot == state), || Ok(state)).unwrap()
        })
    }

    #[test]
    fn finds_the_least_period_of_any_cycle_that_begins_in_time() {
        for start in 0..40 {
            for period in 1..40 {
                assert_eq!(period_found(start, period, 20), (start <= 20).then_some(period));
            }
        }
    }
}
