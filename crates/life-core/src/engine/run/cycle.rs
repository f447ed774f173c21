//! Notices that a long run has come back to where it was, so that whole turns can be skipped.

use crate::cells::Cells;
use crate::engine::Engine;
use crate::limits::LimitError;

/// The generations between looks. Common periods divide it, and it is even, so parity is kept.
const INTERVAL: u64 = 240;

/// Brent's search, on every so many generations.
#[derive(Default)]
pub(crate) struct CycleDetector {
    /// The population and the cells that are waited for, and for how long they will be.
    mark: Option<(u64, Cells)>,
    patience: u64,
    since_mark: u64,
    /// Some multiple of the period, once one is known.
    pub(crate) length: Option<u64>,
}

impl CycleDetector {
    /// The most generations that may be run before the next look.
    pub(crate) fn until_look(&self) -> u64 {
        INTERVAL - self.since_mark % INTERVAL
    }

    /// Takes note that the engine has run so many generations more.
    pub(crate) fn follow(&mut self, engine: &dyn Engine, generations: u64) -> Result<(), LimitError> {
        self.since_mark += generations;
        if !self.since_mark.is_multiple_of(INTERVAL) {
            return Ok(());
        }
        let population = engine.population();
        match &self.mark {
            Some((marked, cells)) if *marked == population && *cells == engine.cells()? => {
                self.length = Some(self.since_mark)
            }
            _ if self.since_mark < self.patience => {}
            _ => {
                (self.mark, self.patience, self.since_mark) =
                    (Some((population, engine.cells()?)), 2 * self.since_mark, 0)
            }
        }
        Ok(())
    }
}
