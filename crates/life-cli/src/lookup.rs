//! Finds what an operand names: a file, a built-in pattern or an apgcode.

use std::env;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use life_core::format::is_apgcode;
use life_core::text::{name_key, nearest};

use crate::number::Count;

pub(crate) struct Found {
    /// What messages call the input.
    pub(crate) name: String,
    pub(crate) contents: Contents,
}

pub(crate) enum Contents {
    /// A regular file or built-in text, which is sure to end.
    Finite(Box<dyn Read>),
    /// A pipe, a terminal or a device, where a read may wait.
    Pipe(File),
}

impl Contents {
    fn from_file(file: File) -> Self {
        let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        if is_regular { Self::Finite(Box::new(file)) } else { Self::Pipe(file) }
    }

    pub(crate) fn into_reader(self) -> Box<dyn Read> {
        match self {
            Self::Finite(bytes) => bytes,
            Self::Pipe(file) => Box::new(file),
        }
    }
}

/// The current folder, and those of `$LIFE_PATH`.
pub(crate) fn search_path() -> Vec<PathBuf> {
    let folders = env::var_os("LIFE_PATH").unwrap_or_default();
    [PathBuf::new()].into_iter().chain(env::split_paths(&folders)).collect()
}

fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
    Ok(handle.into())
}

/// Whether standard input is a pipe or a file, and not a device such as a terminal or `/dev/null`.
pub fn has_piped_input() -> bool {
    #[cfg(unix)]
    if let Ok(metadata) = standard_input().and_then(|file| file.metadata()) {
        return !std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type());
    }
    !io::IsTerminal::is_terminal(&io::stdin())
}

/// The file that an operand names: itself, or one in the current folder or `$LIFE_PATH`, with or without `.rle`.
pub(crate) fn file_of(operand: &Path) -> Option<PathBuf> {
    if operand == "-" || operand.to_string_lossy().contains(path::is_separator) {
        return Some(operand.to_owned());
    }
    search_path().into_iter().find_map(|folder| {
        let exact = folder.join(operand);
        if exact.exists() && !exact.is_dir() {
            return Some(exact);
        }
        // In `life-step acorn > acorn.rle` the shell has made an empty file before we start.
        Some(exact.with_added_extension("rle"))
            .filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0))
    })
}

/// Opens the operand's [file](file_of), or else finds it in the built-in library.
pub(crate) fn find(operand: &Path) -> Result<Found> {
    if operand == "-" {
        let file = standard_input().context("cannot read standard input")?;
        return Ok(Found { name: "<stdin>".into(), contents: Contents::from_file(file) });
    }
    if let Some(path) = file_of(operand) {
        return open(&path);
    }
    let name = operand.to_string_lossy().into_owned();
    let stem = name.strip_suffix(".rle").unwrap_or(&name);
    let key = name_key(stem);
    let text = match life_patterns::all().find(|(built_in, _)| name_key(built_in) == key) {
        Some((_, rle)) => rle.to_owned(),
        None if is_apgcode(&name) => name.clone(),
        None if name.parse::<Count>().is_ok() => {
            bail!("{name}: no such file or built-in pattern; a number needs a flag before it, such as -n")
        }
        None if operand.is_dir() => return open(operand),
        None => match &nearest(stem, life_patterns::all().map(|(name, _)| name))[..] {
            [] => bail!("{name}: no such file or built-in pattern; `life-parse --list patterns` lists them"),
            names => bail!("{name}: no such file or built-in pattern; did you mean {}?", names.join(" or ")),
        },
    };
    Ok(Found { name, contents: Contents::Finite(Box::new(Cursor::new(text))) })
}

fn open(path: &Path) -> Result<Found> {
    let name = path.display().to_string();
    if path.is_dir() {
        bail!("{name}: this is a folder; name the files in it, as in {}", path.join("*.rle").display());
    }
    let file = File::open(path).with_context(|| name.clone())?;
    Ok(Found { name, contents: Contents::from_file(file) })
}
