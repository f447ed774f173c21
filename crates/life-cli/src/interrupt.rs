//! Ctrl-C and other signals that ask a tool to stop.
//!
//! By default a tool removes its temporary files and dies of the signal at once. While an [`InterruptGuard`] exists, a signal
//! only sets a flag, so that the tool can save its work. Signals that the caller ignores stay ignored.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, OnceLock, PoisonError};
use std::time::{Duration, Instant};

static STOP_FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The number of the latest signal, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();
static IS_GUARDED: AtomicBool = AtomicBool::new(false);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// How long ago the first signal came, if one has.
pub(crate) fn time_since_signal() -> Option<Duration> {
    STOP_FLAG.load(Ordering::SeqCst).then(|| FIRST_SIGNAL.get_or_init(Instant::now).elapsed())
}

/// Whether a signal has come that the signal thread is about to end the tool for.
pub(crate) fn is_exit_pending() -> bool {
    STOP_FLAG.load(Ordering::SeqCst) && !IS_GUARDED.load(Ordering::SeqCst)
}

/// Lets a signal that has come have its default effect. A shell stops a script only if the command died of Ctrl-C.
/// `was_interrupted` covers a Ctrl-C that a full-screen display read as a key.
pub(crate) fn die_if_signalled(was_interrupted: bool) {
    let received = SIGNAL.load(Ordering::SeqCst).try_into().ok().filter(|&signal| signal != 0);
    if let Some(signal) = received.or(was_interrupted.then_some(signal_hook::consts::SIGINT)) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

/// Starts the thread that handles signals. Until then they have their default effect.
fn listen() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        // Without the thread a signal still ends the tool, so a failure here is not worth stopping for.
        #[cfg(unix)]
        let _ = spawn_signal_thread();
    });
}

#[cfg(unix)]
fn spawn_signal_thread() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};

    /// `timeout` signals a command and then its process group. Signals this close together are one request.
    const SAME_REQUEST: Duration = Duration::from_secs(1);
    const STACK_BYTES: usize = 1 << 16;

    let handled = [SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGXFSZ];
    let handled = handled.into_iter().filter(|&signal| !crate::system::is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(handled.clone())?;
    // The handler itself sets the flag. Ctrl-C also ends the writer of an input pipe, and the end of that pipe can be
    // read before the signal thread has woken.
    for signal in handled.filter(|&signal| signal != SIGXFSZ) {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        signal_hook::flag::register(signal, STOP_FLAG.clone())?;
    }
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // Catching SIGXFSZ turns a file that passes `ulimit -f` into an ordinary write error.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let first = FIRST_SIGNAL.get_or_init(Instant::now);
            let is_second_request = matches!(signal, SIGINT | SIGTERM) && first.elapsed() > SAME_REQUEST;
            if is_second_request || !IS_GUARDED.load(Ordering::SeqCst) {
                // Holding the lock keeps the main thread from making another file in the meantime.
                let files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
                remove_all(&files);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    })?;
    Ok(())
}

fn remove_all(files: &[PathBuf]) {
    for file in files {
        let _ = fs::remove_file(file);
    }
}

/// Removes the temporary files before an abrupt exit. It never blocks, since the allocator calls it.
pub(crate) fn remove_temporary_files() {
    if let Ok(files) = TEMPORARY_FILES.try_lock() {
        remove_all(&files);
    }
}

/// Creates a file that is removed if the tool is stopped before the file has been renamed.
pub(crate) fn create_temporary(path: &Path) -> io::Result<File> {
    listen();
    let mut files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    files.retain(|file| file.exists());
    File::options()
        .read(true)
        .write(true)
        .create_new(true)
        .open(path)
        .inspect(|_| files.push(path.to_owned()))
}

/// Turns signals into a flag, from its creation until the tool exits.
///
/// A second Ctrl-C or SIGTERM, a second or more after the first signal, still stops the tool at once.
pub struct InterruptGuard {
    created: Instant,
}

impl InterruptGuard {
    /// A job that ends within this time never pays for starting the signal thread.
    const START_DELAY: Duration = Duration::from_millis(2);

    /// A guard that takes effect now.
    pub fn at_once() -> Self {
        let guard = Self::delayed();
        listen();
        guard
    }

    /// A guard that takes effect when [`is_interrupted`](Self::is_interrupted) is called after a short delay.
    pub fn delayed() -> Self {
        IS_GUARDED.store(true, Ordering::SeqCst);
        Self { created: Instant::now() }
    }

    /// The flag that a signal sets, for library code that takes one.
    pub fn flag(&self) -> Arc<AtomicBool> {
        STOP_FLAG.clone()
    }

    /// Whether a signal has asked the tool to stop.
    pub fn is_interrupted(&self) -> bool {
        if self.created.elapsed() > Self::START_DELAY {
            listen();
        }
        STOP_FLAG.load(Ordering::Relaxed)
    }
}
