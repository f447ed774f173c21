//! A progress bar on standard error: on a terminal only, and only once there has been a wait.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A job that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_secs(1);

/// Progress, towards a total if one is known. The bar is cleared when this is dropped.
pub struct Progress {
    unit: &'static str,
    total: Option<u64>,
    /// When the user last saw something happen. `None` if there is no terminal to draw on.
    quiet_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// Starts the clock. `unit` names what is counted, in the singular.
    pub fn new(unit: &'static str, total: Option<u64>) -> Self {
        Self { unit, total, quiet_since: io::stderr().is_terminal().then(Instant::now), bar: None }
    }

    /// Reports how many units are done, and draws the bar once the delay has passed.
    pub fn update(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        } else if self.quiet_since.is_some_and(|since| since.elapsed() >= DELAY) {
            let style = ProgressStyle::with_template(match self.total {
                Some(_) => "{prefix} {human_pos} of {human_len} [{wide_bar}] {eta} left",
                None => "{prefix} {human_pos} after {elapsed}",
            });
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
            let bar = self.total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_prefix(self.unit).with_position(done);
            bar.reset_eta();
            bar.tick();
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
    }

    /// Clears the bar and restarts the delay, before results are written to the screen.
    pub fn hide(&mut self) {
        self.bar = None;
        self.quiet_since = self.quiet_since.map(|_| Instant::now());
    }
}
