//! When a long job saves its state.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Output;

const FIRST_SAVE: Duration = Duration::from_secs(1);
const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A large state is saved less often, so that saving takes at most one part in this many of the time.
const WORK_PER_SAVE: u32 = 20;

/// Spaces out the saves of a job.
pub struct SaveTimer {
    next_save: Instant,
}

impl SaveTimer {
    /// Starts the clock.
    pub fn start() -> Self {
        Self { next_save: Instant::now() + FIRST_SAVE }
    }

    /// Whether it is time to save.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    /// Replaces the file at `path` with what `write` gives, and sets the time of the next save.
    pub fn save(&mut self, path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        let started = Instant::now();
        let saved = Output::create(path).and_then(|mut output| {
            write(&mut output)?;
            output.finish()
        });
        self.next_save = started + SAVE_INTERVAL.max(WORK_PER_SAVE * started.elapsed());
        saved
    }
}
