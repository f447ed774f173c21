//! Reads a pipe or a terminal, where a read may wait for ever.

use std::fs::File;
use std::io::{self, Read};
use std::rc::Rc;
use std::time::Duration;

use crate::interrupt::time_since_signal;

/// How long a pipe is still read after a signal. Nothing tells an endless pipe from a long one.
const READ_AFTER_SIGNAL: Duration = Duration::from_millis(500);

/// How often a waiting read checks for a signal.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// After a read of at least this many bytes, the writer is taken to be busy and not waiting for a reply.
const BULK_READ_BYTES: usize = 2048;

/// A gap this short in a busy writer's output does not count as a wait.
const SHORT_GAP: Duration = Duration::from_millis(20);

/// An open pipe. Clones share it.
#[derive(Clone)]
pub(crate) struct Pipe {
    file: Rc<File>,
    /// Called before a wait, so that results are buffered while input flows and never held back while it does not.
    before_wait: Rc<dyn Fn()>,
    is_writer_busy: bool,
}

impl Pipe {
    pub(crate) fn new(file: File, before_wait: Rc<dyn Fn()>) -> Self {
        Self { file: Rc::new(file), before_wait, is_writer_busy: false }
    }

    /// Whether every writer has closed the pipe, so that all the rest is in its buffer.
    pub(crate) fn is_closed(&self) -> bool {
        poll(&self.file, Duration::ZERO) == Readiness::Closed
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut readiness = poll(&self.file, if self.is_writer_busy { SHORT_GAP } else { Duration::ZERO });
        if readiness == Readiness::Empty || cfg!(not(unix)) {
            (self.before_wait)();
        }
        loop {
            let is_overdue = time_since_signal().is_some_and(|time| time > READ_AFTER_SIGNAL);
            match readiness {
                Readiness::Empty | Readiness::Readable if is_overdue => {
                    return Err(io::Error::other("the input had not ended"));
                }
                Readiness::Empty => readiness = poll(&self.file, POLL_INTERVAL),
                Readiness::Readable | Readiness::Closed => {
                    let length = (&*self.file).read(buffer)?;
                    self.is_writer_busy = length >= BULK_READ_BYTES;
                    return Ok(length);
                }
            }
        }
    }
}

#[derive(PartialEq)]
enum Readiness {
    Empty,
    Readable,
    Closed,
}

#[cfg(unix)]
fn poll(file: &File, timeout: Duration) -> Readiness {
    use rustix::event::{PollFd, PollFlags, Timespec};
    let mut files = [PollFd::new(file, PollFlags::IN)];
    match rustix::event::poll(&mut files, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(0) | Err(rustix::io::Errno::INTR) => Readiness::Empty,
        Ok(_) if files[0].revents().contains(PollFlags::HUP) => Readiness::Closed,
        _ => Readiness::Readable,
    }
}

#[cfg(not(unix))]
fn poll(_: &File, _: Duration) -> Readiness {
    Readiness::Readable
}
