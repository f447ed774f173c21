//! Ctrl-C and its like. A tool stops at once, leaving no half-written file, unless it has asked for time to stop in
//! its own way. A second signal stops it all the same.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_PATIENT: AtomicBool = AtomicBool::new(false);
/// The files to remove before stopping at once.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Starts the thread that waits for signals. Until then they do what they always do.
fn listen() {
    static STARTED: Once = Once::new();
    #[cfg(unix)]
    STARTED.call_once(|| {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        // Under nohup, a hangup is to go on being ignored.
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        let Ok(mut signals) = signal_hook::iterator::Signals::new(
            [SIGINT, SIGTERM].into_iter().chain(has_terminal.then_some(SIGHUP)),
        ) else {
            return;
        };
        _ = std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
            for _ in &mut signals {
                if !IS_PATIENT.load(Ordering::SeqCst) || IS_ASKED.swap(true, Ordering::SeqCst) {
                    let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
                    unfinished.iter().for_each(|file| _ = std::fs::remove_file(file));
                    signal_hook::low_level::exit(130);
                }
            }
        });
    });
}

/// Makes a file that is removed if the tool is stopped before it is renamed.
pub(crate) fn create_unfinished(path: &std::path::Path) -> std::io::Result<std::fs::File> {
    listen();
    let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    unfinished.retain(|file| file.exists());
    std::fs::File::create_new(path).inspect(|_| unfinished.push(path.to_owned()))
}

/// While there is one of these, a signal only asks the tool to stop.
pub struct InterruptGuard {
    since: Instant,
}

impl Default for InterruptGuard {
    /// It takes effect once it has been asked for a moment, so that a quick job never starts a thread.
    fn default() -> Self {
        IS_PATIENT.store(true, Ordering::SeqCst);
        Self { since: Instant::now() }
    }
}

impl InterruptGuard {
    /// One that takes effect now.
    pub fn at_once() -> Self {
        let interrupt = Self::default();
        listen();
        interrupt
    }

    /// What is set when the tool is asked to stop.
    pub fn flag() -> Arc<AtomicBool> {
        IS_ASKED.clone()
    }

    /// Whether the tool has been asked to stop.
    pub fn is_interrupted(&mut self) -> bool {
        if self.since.elapsed() > Duration::from_millis(2) {
            listen();
        }
        IS_ASKED.load(Ordering::Relaxed)
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        IS_PATIENT.store(false, Ordering::SeqCst);
    }
}
