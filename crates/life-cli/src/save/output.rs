//! Where results go: standard output, or the file of `-o`.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::replacement::{self, Replacement};
use super::stream::StreamBuffer;
use crate::errors::{Interrupted, note_if_closed_pipe};
use crate::interrupt::is_exit_pending;
use crate::messages::warn;

/// Why the input stopped short, which its reader sets from any thread.
pub(crate) type InputFailure = Arc<OnceLock<String>>;

/// A buffered output, shared by its clones.
///
/// If it is dropped without [`finish`](Self::finish), a file is left as it was, and standard output is flushed. A
/// stream in a pipe then ends with a line that makes the next tool fail too.
#[derive(Clone)]
pub struct Output(Rc<RefCell<Sink>>);

struct Sink {
    buffer: StreamBuffer<Box<dyn Write>>,
    /// What error messages call the output.
    name: String,
    is_terminal: bool,
    is_file: bool,
    is_complete: bool,
    replacement: Option<Replacement>,
    input_failure: InputFailure,
    /// An error from [`Output::flush_before_wait`], which the next write returns.
    deferred_error: Option<io::Error>,
}

impl Sink {
    fn new(writer: Box<dyn Write>, name: String, is_terminal: bool, is_file: bool) -> Self {
        Self {
            buffer: StreamBuffer::new(writer, !is_terminal && !is_file),
            name,
            is_terminal,
            is_file,
            is_complete: false,
            replacement: None,
            input_failure: InputFailure::default(),
            deferred_error: None,
        }
    }

    fn from_file(file: File, name: String) -> Self {
        let is_terminal = file.is_terminal();
        let is_file = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self::new(Box::new(PipeResizer { file, bytes_written: 0 }), name, is_terminal, is_file)
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        if !self.is_complete && self.replacement.is_none() {
            // The tool is already failing, so a further error has nobody to go to.
            let _ = self.buffer.abandon();
        }
    }
}

impl Output {
    fn new(sink: Sink) -> Self {
        Self(Rc::new(RefCell::new(sink)))
    }

    /// Standard output.
    pub fn standard() -> Self {
        let name = "standard output".to_owned();
        // `Stdout` is line-buffered: it would search every write for a newline and split it there.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
            return Self::new(Sink::from_file(descriptor.into(), name));
        }
        Self::new(Sink::new(Box::new(io::stdout()), name, io::stdout().is_terminal(), false))
    }

    /// Starts a file, which appears under `path` when it is finished.
    pub fn create(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (file, replacement) = replacement::open(path).with_context(|| format!("cannot write {name}"))?;
        let mut sink = Sink::from_file(file, name);
        sink.replacement = replacement;
        Ok(Self::new(sink))
    }

    /// Declares that another tool may read this output, and must be able to tell if it stops short.
    pub fn mark_as_stream(&self) {
        let sink = &mut *self.0.borrow_mut();
        sink.buffer.cuts_lines = !sink.is_terminal && sink.replacement.is_none();
    }

    /// Whether the output is a regular file, so that nothing written to it can reach the screen.
    pub fn is_file(&self) -> bool {
        self.0.borrow().is_file
    }

    /// Whether the output is a terminal.
    pub fn is_terminal(&self) -> bool {
        self.0.borrow().is_terminal
    }

    /// The file that [`finish`](Self::finish) will create or replace, if any.
    pub fn target(&self) -> Option<PathBuf> {
        Some(self.0.borrow().replacement.as_ref()?.target().to_owned())
    }

    /// Whether [`finish`](Self::finish) will replace the file `input`, which is `-` for standard input.
    pub fn replaces(&self, input: &Path) -> bool {
        // Opening a named pipe would wait for its writer.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let Some(target) = self.target().and_then(|target| open(&target)) else { return false };
        Some(target) == if input == "-" { Handle::stdin().ok() } else { open(input) }
    }

    pub(crate) fn input_failure(&self) -> InputFailure {
        self.0.borrow().input_failure.clone()
    }

    /// Fails if the input stopped short, because the program that wrote it failed.
    pub fn check_input(&self) -> Result<()> {
        self.input_failure().get().map_or(Ok(()), |cause| bail!("{cause}"))
    }

    /// Sends everything, the end of the last line too. An error is kept for the next write to return.
    pub fn flush_before_wait(&self) {
        if let Err(error) = self.with_buffer(|buffer| buffer.send(true)) {
            self.0.borrow_mut().deferred_error = Some(error);
        }
    }

    /// Flushes and, for a file, puts it in place. If the input stopped short, this fails, and the result is kept
    /// beside the file.
    pub fn finish(self) -> Result<()> {
        match self.check_input() {
            Ok(()) => self.commit(),
            failure => self.finish_beside().and(failure),
        }
    }

    /// Finishes a result that lacks something. It replaces no file: it goes beside an existing one.
    pub fn finish_incomplete(self) -> Result<()> {
        let is_new_file = self.target().is_some_and(|target| !target.exists());
        if is_new_file && self.check_input().is_ok() { self.commit() } else { self.finish_beside() }
    }

    /// Keeps an incomplete result under a name such as `run.partial.rle`, and says so.
    pub(super) fn finish_beside(self) -> Result<()> {
        let Some(target) = self.target() else { return Ok(self.with_buffer(|buffer| buffer.send(false))?) };
        let beside = replacement::unused_name(&target, "partial");
        if let Some(replacement) = &mut self.0.borrow_mut().replacement {
            replacement.redirect(beside.clone());
        }
        self.commit()?;
        let (target, beside) = (target.display(), beside.display());
        warn(format_args!("the result is incomplete, so it is in {beside} and not in {target}"));
        Ok(())
    }

    pub(super) fn commit(self) -> Result<()> {
        self.with_buffer(|buffer| buffer.send(true))?;
        // The signal may have cut the input short.
        ensure!(!is_exit_pending(), Interrupted);
        let sink = &mut *self.0.borrow_mut();
        sink.is_complete = true;
        let committed = sink.replacement.take().map_or(Ok(()), Replacement::commit);
        committed.with_context(|| format!("cannot write {}", sink.name))
    }

    #[inline]
    fn with_buffer(
        &self,
        action: impl FnOnce(&mut StreamBuffer<Box<dyn Write>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let sink = &mut *self.0.borrow_mut();
        if let Some(error) = sink.deferred_error.take() {
            return Err(error);
        }
        action(&mut sink.buffer).map_err(|error| {
            note_if_closed_pipe(&error);
            io::Error::new(error.kind(), format!("cannot write {}: {error}", sink.name))
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        // On a terminal each line is flushed, so that results and warnings appear in order.
        let flushes = self.is_terminal() && bytes.ends_with(b"\n");
        self.with_buffer(|buffer| {
            buffer.write(bytes)?;
            if flushes { buffer.send(true) } else { Ok(()) }
        })
    }

    /// Sends what has been written, except the end of a stream's last line.
    fn flush(&mut self) -> io::Result<()> {
        self.with_buffer(|buffer| buffer.send(false))
    }
}

/// A writer that enlarges its pipe once much has gone through it. The tools of a search then wait for one another
/// less often, which saves about 5% on two cores.
struct PipeResizer {
    file: File,
    bytes_written: usize,
}

impl Write for PipeResizer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const LARGE_PIPE_BYTES: usize = 1 << 20;
        if self.bytes_written < LARGE_PIPE_BYTES {
            self.bytes_written += bytes.len();
            #[cfg(target_os = "linux")]
            if self.bytes_written >= LARGE_PIPE_BYTES {
                // This fails harmlessly if the file is not a pipe, or the system's limit is lower.
                let _ = rustix::pipe::fcntl_setpipe_size(&self.file, LARGE_PIPE_BYTES);
            }
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
