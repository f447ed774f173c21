//! Writes a file whole or not at all: the bytes go to a temporary file, which is synced and then renamed over it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::interrupt::create_temporary;

/// The most symbolic links followed in a row, as on Linux.
const MAX_LINKS: usize = 40;

/// A temporary file that is to replace `target`. Dropping this removes the temporary file.
pub(super) struct Replacement {
    file: File,
    temporary: TempPath,
    target: PathBuf,
}

/// Opens `path` for writing. A device, a pipe or an open descriptor cannot be replaced, so is written directly.
pub(super) fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    let mut target = path.to_owned();
    // Links are followed one by one, because the last may name a file that does not exist yet.
    for _ in 0..MAX_LINKS {
        #[cfg(unix)]
        if let Some(number) = descriptor_number(&target) {
            return Ok((crate::system::duplicate_descriptor(number)?, None));
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = target.with_file_name(link);
    }
    // Opening the old file also refuses a folder, a loop of links, and a file that we may not write.
    let permissions = match File::options().write(true).open(path) {
        Ok(existing) if !existing.metadata()?.is_file() => return Ok((existing, None)),
        Ok(existing) => Some(existing.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let (file, temporary) =
        tempfile::Builder::new().prefix(".life-").make_in(folder_of(&target), create_temporary)?.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file.try_clone()?, Some(Replacement { file, temporary, target })))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// The number in a path such as `/dev/fd/3` or `/proc/self/fd/3`.
#[cfg(unix)]
fn descriptor_number(path: &Path) -> Option<i32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    (fs::canonicalize(folder_of(path)).ok()? == fs::canonicalize("/dev/fd").ok()?).then_some(number)
}

/// A name beside `path` that no file has, such as `run.partial.rle` or `run.partial-2.rle`.
pub(super) fn unused_name(path: &Path, label: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let mut names = (1..u32::MAX).map(|number| {
        let label = if number == 1 { label.to_owned() } else { format!("{label}-{number}") };
        path.with_extension(label).with_added_extension(extension)
    });
    names.find(|name| !name.exists()).unwrap_or_default()
}

impl Replacement {
    pub(super) fn target(&self) -> &Path {
        &self.target
    }

    /// Aims at another name in the same folder.
    pub(super) fn redirect(&mut self, target: PathBuf) {
        self.target = target;
    }

    /// Puts the file in place. After a power cut the target then holds either all the old bytes or all the new.
    /// If that cannot be done, the error says where the result is kept.
    pub(super) fn commit(mut self) -> anyhow::Result<()> {
        let Err(error) = sync(&self.file).and_then(|()| fs::rename(&self.temporary, &self.target)) else {
            self.temporary.disable_cleanup(true);
            // Syncing the folder makes the rename last. Not every file system can, and the data is safe either way.
            let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
            return Ok(());
        };
        let kept = self.keep_elsewhere();
        Err(anyhow::anyhow!("{error}; the result is in {}", kept.display()))
    }

    /// Keeps the file beside its target or else, as when the folder is gone, among the system's temporary files.
    fn keep_elsewhere(&mut self) -> PathBuf {
        let beside = unused_name(&self.target, "unsaved");
        if fs::rename(&self.temporary, &beside).is_ok() {
            return beside;
        }
        self.copy_to_temporary_folder().unwrap_or_else(|_| {
            self.temporary.disable_cleanup(true);
            self.temporary.to_path_buf()
        })
    }

    fn copy_to_temporary_folder(&mut self) -> io::Result<PathBuf> {
        let name = format!("-{}", self.target.file_name().unwrap_or_default().display());
        let mut copy = tempfile::Builder::new().prefix("life-").suffix(&name).tempfile()?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut copy)?;
        Ok(copy.keep()?.1)
    }
}

/// Some network file systems refuse to sync. That says nothing against the data, unlike any other failure.
fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
        result => result,
    }
}
