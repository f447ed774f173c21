//! Where results go: standard output, or the file of `-o`.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use life_core::Pattern;
use life_core::format::{Format, WriteError, Writer};

use crate::interrupt::is_exit_pending;
use crate::replacement::{self, Replacement};
use crate::report::{Interrupted, note_if_closed_pipe, warn};

const BUFFER_BYTES: usize = 1 << 16;

/// File extensions that promise a format, so that writing another under one of them deserves a warning.
const KNOWN_EXTENSIONS: &str =
    "apng cells csv gif gz html json lif life mc mcl ods pbm png rle svg tsv xls xlsx";

/// The `-o` flag.
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write to FILE, which is replaced only once the result is complete [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// The file that was named, unless it is `-`.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(self.path()?.extension()?.to_string_lossy().to_lowercase())
    }

    /// The value of a flag such as `--to` that has the same name as the file's extension.
    pub fn implied<T: clap::ValueEnum>(&self) -> Option<T> {
        T::from_str(&self.extension()?, true).ok()
    }

    /// Opens the output for patterns, in the format that the extension names, or else as the stream.
    pub fn open_stream(&self) -> Result<(Format, Output)> {
        let format = match self.extension().as_deref() {
            Some("mc") => Format::Macrocell,
            Some("rle") => Format::Rle,
            Some("cells") => Format::Plaintext,
            Some("csv") => Format::Csv,
            Some("lif" | "life") => Format::Life105,
            Some("mcl") => Format::Mcell,
            _ => return Ok((Format::Stream, self.open(&["rle"])?)),
        };
        Ok((format, self.open_unchecked()?))
    }

    /// Opens the output for a format with these extensions, and warns if the file's name promises another format.
    pub fn open(&self, extensions: &[&str]) -> Result<Output> {
        if let Some(extension) = self.extension()
            && KNOWN_EXTENSIONS.split(' ').any(|known| known == extension)
            && !extensions.contains(&extension.as_str())
        {
            let expected = extensions.join(" or .");
            warn(format_args!("the output is named .{extension}, but its format is that of .{expected}"));
        }
        self.open_unchecked()
    }

    fn open_unchecked(&self) -> Result<Output> {
        self.path().map_or_else(|| Ok(Output::standard()), Output::create)
    }
}

/// A [`Writer`] for the format of [`OutputArgs::open_stream`]. It warns, once for each, if the format loses the
/// rule, the grid or the states, which decide how a pattern runs.
#[derive(Debug)]
pub struct PatternWriter {
    writer: Writer,
    format: Format,
    unreported_losses: Vec<&'static str>,
}

impl PatternWriter {
    /// Creates a writer for a new output.
    pub fn new(format: Format) -> Self {
        Self { writer: Writer::new(format), format, unreported_losses: vec!["rule", "grid", "states"] }
    }

    /// Writes one record.
    #[inline]
    pub fn write(&mut self, pattern: &Pattern, out: impl Write) -> Result<(), WriteError> {
        self.writer.write(pattern, out)?;
        for loss in self.format.losses(pattern) {
            if self.unreported_losses.contains(&loss) {
                self.unreported_losses.retain(|&other| other != loss);
                warn_once_about(loss);
            }
        }
        Ok(())
    }
}

/// Each thread of a tool has its own writer, and they share the warnings.
fn warn_once_about(loss: &'static str) {
    static REPORTED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut reported = REPORTED.lock().unwrap_or_else(PoisonError::into_inner);
    if !reported.contains(&loss) {
        reported.push(loss);
        warn(format_args!("the output's format does not keep the {loss}; a file named .rle does"));
    }
}

/// A buffered output, shared by its clones.
///
/// If it is dropped without [`finish`](Self::finish), standard output is flushed and a file is left as it was.
#[derive(Clone)]
pub struct Output(Rc<RefCell<Sink>>);

struct Sink {
    writer: BufWriter<Box<dyn Write>>,
    /// What error messages call the output.
    name: String,
    is_terminal: bool,
    is_file: bool,
    replacement: Option<Replacement>,
    /// An error from [`Output::flush_pending`], which the next write returns.
    deferred_error: Option<io::Error>,
}

impl Sink {
    fn new(writer: Box<dyn Write>, name: String) -> Self {
        let writer = BufWriter::with_capacity(BUFFER_BYTES, writer);
        Self { writer, name, is_terminal: false, is_file: false, replacement: None, deferred_error: None }
    }

    fn from_file(file: File, name: String) -> Self {
        let is_terminal = file.is_terminal();
        let is_file = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self { is_terminal, is_file, ..Self::new(Box::new(PipeResizer { file, bytes_written: 0 }), name) }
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
        Self::new(Sink { is_terminal: io::stdout().is_terminal(), ..Sink::new(Box::new(io::stdout()), name) })
    }

    /// Starts a file, which appears under `path` when it is finished.
    pub fn create(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (file, replacement) = replacement::open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self::new(Sink { replacement, ..Sink::from_file(file, name) }))
    }

    /// Whether the output is a regular file, so that nothing written to it can reach the screen.
    pub fn is_file(&self) -> bool {
        self.0.borrow().is_file
    }

    /// The name of the file that [`finish`](Self::finish) will create or replace, if any.
    pub fn target_name(&self) -> Option<String> {
        let sink = self.0.borrow();
        sink.replacement.as_ref().map(|_| sink.name.clone())
    }

    /// Whether the output is a terminal.
    pub fn is_terminal(&self) -> bool {
        self.0.borrow().is_terminal
    }

    /// Flushes before a wait. An error is kept for the next write to return.
    pub fn flush_pending(&self) {
        if let Err(error) = self.clone().flush() {
            self.0.borrow_mut().deferred_error = Some(error);
        }
    }

    /// Flushes and, for a file, puts it in place.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        // The signal may have cut the input short.
        ensure!(!is_exit_pending(), Interrupted);
        let sink = &mut *self.0.borrow_mut();
        let committed = sink.replacement.take().map_or(Ok(()), Replacement::commit);
        committed.with_context(|| format!("cannot write {}", sink.name))
    }

    /// Finishes an output that lacks part of the input. An existing file may be that input, so it is not replaced:
    /// the result goes beside it, with a warning.
    pub fn finish_incomplete(self) -> Result<()> {
        {
            let Sink { replacement, name, .. } = &mut *self.0.borrow_mut();
            if let Some(beside) = replacement.as_mut().and_then(Replacement::spare_existing_target) {
                let beside = beside.display();
                warn(format_args!("{name} is unchanged, in case it was an input; the result is in {beside}"));
            }
        }
        self.finish()
    }

    fn with_writer<T>(
        &self,
        action: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<T>,
    ) -> io::Result<T> {
        let sink = &mut *self.0.borrow_mut();
        if let Some(error) = sink.deferred_error.take() {
            return Err(error);
        }
        action(&mut sink.writer).map_err(|error| {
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
        self.with_writer(|writer| {
            writer.write_all(bytes)?;
            if flushes { writer.flush() } else { Ok(()) }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_writer(Write::flush)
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
