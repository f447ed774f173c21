//! The file beside that of `-o`, to which a search with `--width` saves as it goes and from which it resumes.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use life_cli::{SaveTimer, note, warn};
use life_solve::{SearchState, StateError};

#[derive(Default)]
pub(crate) struct SavedSearch {
    pub(crate) state: SearchState,
    pub(crate) file: Option<StateFile>,
}

pub(crate) struct StateFile {
    path: PathBuf,
    timer: SaveTimer,
    /// Whether the search goes on from the file, and has yet to say so.
    is_resuming: bool,
    has_warned: bool,
}

impl StateFile {
    /// A failure is only a warning, since stopping would lose the work for certain.
    pub(crate) fn save_if_due(&mut self, state: &SearchState) {
        if std::mem::take(&mut self.is_resuming) {
            note(format_args!("going on from {}", self.path.display()));
        }
        if self.timer.is_due()
            && let Err(error) = self.save(state)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            warn(format_args!("{error:#}; the search goes on, and will try to save again"));
        }
    }

    fn save(&mut self, state: &SearchState) -> Result<()> {
        self.timer.save(&self.path, |output| state.write(output))
    }
}

impl SavedSearch {
    /// Reads the state that belongs to the file `output`, if there is one.
    pub(crate) fn open(output: Option<&Path>, max_bytes: u64) -> Result<Self> {
        let Some(path) = output.map(|output| output.with_added_extension("state")) else {
            return Ok(Self::default());
        };
        let state = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(SearchState::read(file.with_context(|| path.display().to_string())?, max_bytes)),
        };
        let file =
            StateFile { path, timer: SaveTimer::start(), is_resuming: state.is_some(), has_warned: false };
        let saved = Self { file: Some(file), ..Self::default() };
        let state = state.transpose().map_err(|error| saved.refusal(error))?;
        Ok(Self { state: state.unwrap_or_default(), ..saved })
    }

    /// Says why the search cannot go on from the file, and what to do.
    pub(crate) fn refusal(&self, error: StateError) -> Error {
        let advice = match error {
            StateError::OtherSearch => "go on with the flags that started it, or save under another name",
            StateError::TooLarge => "raise --max-memory",
            _ => "remove it to start again",
        };
        let path = self.file.as_ref().map_or(Path::new(""), |file| &file.path);
        anyhow!("{}: {error}; {advice}", path.display())
    }

    /// Saves a search that has been stopped, and gives the end of the message about it.
    pub(crate) fn save_for_later(&mut self) -> Result<String> {
        let Some(file) = self.file.as_mut().filter(|_| self.state.has_begun()) else {
            return Ok(String::new());
        };
        // A search that has yet to say that it goes on has changed nothing.
        if !file.is_resuming {
            file.save(&self.state)?;
        }
        Ok(format!("; the same command goes on from {}", file.path.display()))
    }

    /// Removes the file of a search that has ended.
    pub(crate) fn remove(self) -> Result<()> {
        match self.file {
            Some(StateFile { path, .. }) if path.exists() => {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
            }
            _ => Ok(()),
        }
    }
}
