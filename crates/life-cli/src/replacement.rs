//! Writes a file whole or not at all: the bytes go to a temporary file, which is synced and then renamed over it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::interrupt::create_temporary;

/// The most symbolic links followed in a row, as on Linux.
const MAX_LINKS: usize = 40;

/// A temporary file that is to replace `target`. Dropping this removes the temporary file.
pub(crate) struct Replacement {
    file: File,
    temporary: TempPath,
    target: PathBuf,
}

/// Opens `path` for writing. A device, a pipe or an open descriptor cannot be replaced, so is written directly.
pub(crate) fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    let mut target = path.to_owned();
    // Links are followed one by one, because the last may name a file that does not exist yet.
    for _ in 0..MAX_LINKS {
        #[cfg(unix)]
        if let Some(number) = descriptor_number(&target) {
            return Ok((crate::system::duplicate_descriptor(number)?, None));
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    // Opening the old file also refuses a folder, a loop of links, and a file that we may not write.
    let permissions = match File::options().write(true).open(path) {
        Ok(existing) if !existing.metadata()?.is_file() => return Ok((existing, None)),
        Ok(existing) => Some(existing.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let (file, temporary) =
        tempfile::Builder::new().prefix(".life-").make_in(folder_of(&target), create_temporary)?.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file.try_clone()?, Some(Replacement { file, temporary, target })))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// The number in a path such as `/dev/fd/3` or `/proc/self/fd/3`.
#[cfg(unix)]
fn descriptor_number(path: &Path) -> Option<i32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    (fs::canonicalize(folder_of(path)).ok()? == fs::canonicalize("/dev/fd").ok()?).then_some(number)
}

impl Replacement {
    /// If the target exists, aims at an unused name beside it instead, such as `run.partial.rle`, and returns that.
    pub(crate) fn spare_existing_target(&mut self) -> Option<&Path> {
        if !self.target.exists() {
            return None;
        }
        let extension = self.target.extension().unwrap_or_default();
        let mut names = (1..u32::MAX).map(|number| {
            let label = if number == 1 { "partial".to_owned() } else { format!("partial-{number}") };
            self.target.with_extension(label).with_added_extension(extension)
        });
        self.target = names.find(|name| !name.exists())?;
        Some(&self.target)
    }

    /// Puts the file in place. After a power cut the target then holds either all the old bytes or all the new.
    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.temporary.persist(&self.target).map_err(|failure| failure.error)?;
        // Syncing the folder makes the rename last. Not every file system can, and the data is safe either way.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
