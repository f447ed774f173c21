//! Where results go: standard output, or a file that is written whole or not at all.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use life_core::format::Format;
use tempfile::TempPath;

use crate::interrupt::create_unfinished;
use crate::report::{note_closed_pipe, warn};

/// The `-o` flag.
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write to FILE, whole or not at all, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// The file that was named, unless it is `-`.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    /// The ending of the file's name, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(self.path()?.extension()?.to_string_lossy().to_lowercase())
    }

    /// The value of a flag such as `--to` that the ending of the file's name stands for.
    pub fn implied<T: clap::ValueEnum>(&self) -> Option<T> {
        T::from_str(&self.extension()?, true).ok()
    }

    /// Opens the output for patterns. They go as the stream, unless the file's name says RLE or macrocell.
    pub fn open_stream(&self) -> Result<(Format, Output)> {
        let format = match self.extension().as_deref() {
            Some("mc") => Format::Macrocell,
            Some("rle") => Format::Rle,
            _ => Format::Stream,
        };
        Ok((format, self.open(&["rle", "mc"])?))
    }

    /// Opens the output for a format that goes by these endings. A name that promises another gets a warning.
    pub fn open(&self, endings: &[&str]) -> Result<Output> {
        const KNOWN: &str = "apng cells csv gif gz html json lif life mc mcl png rle svg tsv xlsx";
        if let Some(ending) = self.extension()
            && KNOWN.split(' ').any(|known| known == ending)
            && !endings.contains(&ending.as_str())
        {
            warn(format_args!(
                "the output is named .{ending}, but its format is that of .{}",
                endings.join(" or .")
            ));
        }
        self.path().map_or_else(|| Ok(Output::standard()), Output::create)
    }
}

/// A buffered output. Clones share it. If it is dropped unfinished, what was written to standard
/// output is sent on, and a file is left as it was.
#[derive(Clone)]
pub struct Output(Rc<RefCell<Sink>>);

struct Sink {
    writer: BufWriter<Box<dyn Write>>,
    name: String,
    is_terminal: bool,
    is_file: bool,
    /// The temporary file being written, and the file that it is to replace.
    replacing: Option<(TempPath, PathBuf)>,
    /// An error that came up when nobody was there to take it.
    deferred: Option<io::Error>,
}

impl Sink {
    fn new(writer: Box<dyn Write>, name: String) -> Self {
        let writer = BufWriter::with_capacity(1 << 16, writer);
        Self { writer, name, is_terminal: false, is_file: false, replacing: None, deferred: None }
    }

    fn on_file(file: File, name: String) -> Self {
        let (is_terminal, is_file) = (file.is_terminal(), file.metadata().is_ok_and(|about| about.is_file()));
        Self { is_terminal, is_file, ..Self::new(Box::new(PipeResizer { file, written: 0 }), name) }
    }
}

impl Output {
    fn new(sink: Sink) -> Self {
        Self(Rc::new(RefCell::new(sink)))
    }

    fn standard() -> Self {
        let name = "standard output".to_owned();
        // `Stdout` would search all that passes through it for line ends, and split writes there.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
            return Self::new(Sink::on_file(descriptor.into(), name));
        }
        Self::new(Sink { is_terminal: io::stdout().is_terminal(), ..Sink::new(Box::new(io::stdout()), name) })
    }

    /// Starts a file, which appears under `path` when it is finished.
    pub fn create(path: &Path) -> Result<Self> {
        if path == "/dev/stdout" {
            return Ok(Self::standard());
        }
        let name = path.display().to_string();
        let (file, replacing) = open_for_replacing(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self::new(Sink { replacing, ..Sink::on_file(file, name) }))
    }

    /// Whether the output is a file, so that nothing written to it can end up on the screen.
    pub fn is_file(&self) -> bool {
        self.0.borrow().is_file
    }

    /// The name of the file that finishing will put in place, if any.
    pub(crate) fn replaces(&self) -> Option<String> {
        let sink = self.0.borrow();
        sink.replacing.as_ref().map(|_| sink.name.clone())
    }

    /// Whether a person is watching the output.
    pub fn is_terminal(&self) -> bool {
        self.0.borrow().is_terminal
    }

    /// Sends on what has been written, before a wait. An error is kept for the next write.
    pub fn flush_pending(&self) {
        if let Err(error) = self.clone().flush() {
            self.0.borrow_mut().deferred = Some(error);
        }
    }

    /// Sends on all that is left and, for a file, puts it in place.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Some((temporary, path)) = self.0.borrow_mut().replacing.take() {
            let renamed = temporary.persist(&path).map_err(|failure| failure.error);
            renamed.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    fn with_writer<T>(
        &self,
        action: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<T>,
    ) -> io::Result<T> {
        let sink = &mut *self.0.borrow_mut();
        if let Some(error) = sink.deferred.take() {
            return Err(error);
        }
        action(&mut sink.writer).map_err(|error| {
            if error.kind() == ErrorKind::BrokenPipe {
                note_closed_pipe();
            }
            io::Error::new(error.kind(), format!("cannot write {}: {error}", sink.name))
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        // On a terminal, results keep their place among warnings.
        let at_once = self.is_terminal() && bytes.ends_with(b"\n");
        self.with_writer(|writer| {
            writer.write_all(bytes).and_then(|()| if at_once { writer.flush() } else { Ok(()) })
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_writer(Write::flush)
    }
}

/// A file that, if it is a pipe and proves busy, is given a larger buffer. The tools of a search then
/// stop for one another less often, which is worth about 5% on two cores.
struct PipeResizer {
    file: File,
    written: usize,
}

impl Write for PipeResizer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const WIDE: usize = 1 << 20;
        if self.written < WIDE {
            self.written += bytes.len();
            #[cfg(target_os = "linux")]
            if self.written >= WIDE {
                // It may not be a pipe, or the system may say no. Either way nothing is lost.
                _ = rustix::pipe::fcntl_setpipe_size(&self.file, WIDE);
            }
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Opens a temporary file beside `path`. A device or a pipe cannot be replaced, so is opened itself.
fn open_for_replacing(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let (path, permissions) = match fs::metadata(path) {
        Ok(existing) => {
            // Opening it also refuses a folder, and a file that we may not write.
            let file = File::options().write(true).open(path)?;
            if !existing.is_file() {
                return Ok((file, None));
            }
            (fs::canonicalize(path)?, Some(existing.permissions()))
        }
        Err(_) => (path.to_owned(), None),
    };
    let folder = path.parent().unwrap_or(Path::new("."));
    let (file, temporary) =
        tempfile::Builder::new().prefix(".life-").make_in(folder, create_unfinished)?.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file, Some((temporary, path))))
}
