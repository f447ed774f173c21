//! Writes patterns, and warns of or refuses what their format would lose.

use std::io;

use anyhow::{Context, Result};
use life_core::Pattern;
use life_core::format::{Format, WriteError, Writer};
use life_core::geometry::Cuboid;

use super::output::Output;
use super::replacement::{folder_of, unused_name};
use crate::errors::usage_error;
use crate::messages::warn;

/// The writer of every pattern that a tool puts out. Standard output gets whatever its format can hold, and a file
/// only what will [run on unchanged](Writer::for_file).
pub struct Saver {
    writer: Writer,
    output: Output,
    reported_losses: usize,
    is_empty: bool,
    /// Whether the output is a file that appears when it is finished, so that warnings can wait until then.
    is_saved_whole: bool,
}

impl Saver {
    /// Writes patterns to `output`.
    pub fn new(format: Format, output: Output) -> Self {
        let is_saved_whole = output.target().is_some();
        let writer = if is_saved_whole { Writer::for_file(format) } else { Writer::new(format) };
        if format != Format::Npy {
            output.mark_as_stream();
        }
        Self { writer, output, reported_losses: 0, is_empty: true, is_saved_whole }
    }

    /// Gives the writer of an array a temporary file for its records, so that they need no memory.
    pub(super) fn prepare_array(&mut self) -> Result<()> {
        if self.output.is_terminal() {
            return Err(usage_error("an array is not for a terminal; use -o FILE.npy, or a pipe"));
        }
        // The system's temporary folder may itself be in memory.
        let folder =
            self.output.target().map_or_else(std::env::temp_dir, |target| folder_of(&target).to_owned());
        let file = tempfile::tempfile_in(&folder);
        self.writer
            .spool_to(file.with_context(|| format!("cannot make a temporary file in {}", folder.display()))?);
        Ok(())
    }

    /// As [`Writer::reserve`].
    pub fn reserve(&mut self, area: Cuboid) {
        self.writer.reserve(area);
    }

    /// Where the patterns go.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Prepares to replace a file with its own records, and returns the format.
    pub(crate) fn prepare_update(&mut self) -> Format {
        self.writer.keep_titles();
        self.writer.format()
    }

    /// Fails if a pattern such as this would be refused, so that a tool can say so before its work.
    pub fn check(&self, pattern: &Pattern) -> Result<()> {
        self.writer.check(pattern).map_err(|error| self.refusal(error))
    }

    /// Writes a pattern that is quick to make again.
    pub fn write(&mut self, pattern: &Pattern) -> Result<()> {
        self.writer.write(pattern, &mut self.output).map_err(|error| self.refusal(error))?;
        self.is_empty = false;
        if !self.is_saved_whole {
            self.report_losses();
        }
        Ok(())
    }

    /// Writes a pattern that took work. If the file cannot hold it, it is kept beside the file.
    pub fn write_work(&mut self, pattern: &Pattern) -> Result<()> {
        self.write(pattern).or_else(|error| self.keep_refused(pattern, error))
    }

    #[cold]
    fn keep_refused(&mut self, pattern: &Pattern, error: anyhow::Error) -> Result<()> {
        let is_refusal = !matches!(error.downcast_ref(), Some(WriteError::Io(_)));
        let Some(target) = self.output.target().filter(|_| is_refusal) else { return Err(error) };
        let extension = if pattern.prefers_quadtree() { "mc" } else { "rle" };
        let path = unused_name(&target.with_extension(extension), "unsaved");
        let mut beside = Self::new(Format::Stream, Output::create(&path)?);
        beside.write(pattern)?;
        beside.output.commit()?;
        Err(error).with_context(|| format!("the result is in {}", path.display()))
    }

    /// Keeps the patterns so far beside the file, after `error` has ended the work. Returns that error.
    pub fn abandon(mut self, error: anyhow::Error) -> anyhow::Error {
        let can_write = !matches!(error.downcast_ref(), Some(WriteError::Io(_))) && !error.is::<io::Error>();
        if self.is_saved_whole && !self.is_empty && can_write {
            let kept = self.finish_writer().and_then(|()| self.output.finish_beside());
            kept.unwrap_or_else(|failure| warn(format_args!("{failure:#}")));
        }
        error
    }

    /// As [`Output::finish`].
    pub fn finish(mut self) -> Result<()> {
        self.finish_writer()?;
        self.output.finish()
    }

    /// As [`Output::finish_incomplete`].
    pub fn finish_incomplete(mut self) -> Result<()> {
        self.finish_writer()?;
        self.output.finish_incomplete()
    }

    fn finish_writer(&mut self) -> Result<()> {
        // An array has no way to tell the next tool that records are missing.
        if self.writer.format() == Format::Npy && !self.is_saved_whole {
            self.output.check_input()?;
        }
        self.writer.finish(&mut self.output)?;
        self.report_losses();
        Ok(())
    }

    #[cold]
    fn refusal(&self, error: WriteError) -> anyhow::Error {
        match self.output.target().filter(|_| !matches!(error, WriteError::Io(_))) {
            Some(target) => anyhow::Error::new(error).context(format!("cannot write {}", target.display())),
            None => error.into(),
        }
    }

    #[inline]
    fn report_losses(&mut self) {
        let new = &self.writer.losses()[self.reported_losses..];
        if !new.is_empty() {
            let names: Vec<_> = new.iter().map(ToString::to_string).collect();
            warn(format_args!("this format does not keep the {}", names.join(", ")));
            self.reported_losses += new.len();
        }
    }
}
