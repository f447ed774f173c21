//! Ctrl-C as a key. As a signal it would reach every tool of the pipeline, and end the one that is waiting for the
//! pattern.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

/// Keeps the terminal in raw mode, in which Ctrl-C sends no signal, until it is dropped.
pub(crate) struct InterruptKey(());

impl InterruptKey {
    /// Returns `None` unless standard error is a terminal that has this process in its foreground.
    pub(crate) fn capture() -> Option<Self> {
        (is_in_foreground() && enable_raw_mode().is_ok()).then_some(Self(()))
    }

    /// Waits for at most `timeout`, and returns whether Ctrl-C was pressed.
    pub(crate) fn is_pressed_within(&self, timeout: Duration) -> io::Result<bool> {
        if !is_in_foreground() {
            std::thread::sleep(timeout);
            return Ok(false);
        }
        // The shell restores its own settings while a job is stopped.
        enable_raw_mode()?;
        if !event::poll(timeout)? {
            return Ok(false);
        }
        let Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. }) = event::read()? else {
            return Ok(false);
        };
        #[cfg(unix)]
        if code == KeyCode::Char('z') {
            disable_raw_mode()?;
            rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        }
        Ok(code == KeyCode::Char('c'))
    }
}

impl Drop for InterruptKey {
    fn drop(&mut self) {
        // If the terminal has been closed, there is nothing to restore.
        _ = disable_raw_mode();
    }
}

/// A background job that changes the terminal's settings or reads from it is stopped.
#[cfg(unix)]
fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stderr()).is_ok_and(|group| group == rustix::process::getpgrp())
}

#[cfg(not(unix))]
fn is_in_foreground() -> bool {
    io::IsTerminal::is_terminal(&io::stderr())
}
