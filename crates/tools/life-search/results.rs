//! Writes the answers as they come, and shows progress between them.

use std::fs::File;
use std::io::Write;
use std::mem;
use std::ops::ControlFlow;

use anyhow::{Error, Result};
use life_cli::{Output, OutputArgs, Progress, Saver, format_thousands};
use life_core::format::{ReadOptions, Reader};
use life_core::{Cells, Pattern, Rule};
use life_solve::Event;

/// The number of steps in the progress bar.
const PROGRESS_STEPS: u64 = 1000;

/// The name and the comment that mark a partial result.
const PARTIAL_NAME: &str = "partial";
const PARTIAL_COMMENT: &str =
    "Partial result of an incomplete search: the front of a spaceship, with no back.";

fn is_partial(pattern: &Pattern) -> bool {
    pattern.comments().eq([PARTIAL_COMMENT])
}

pub(crate) struct Results {
    saver: Saver,
    /// The progress of the current search, and whether it has a known total.
    progress: Option<(Progress, bool)>,
    total_answers: u64,
    answers_in_search: u64,
    /// The length of the longest partial result, in a search that has such.
    longest: Option<u64>,
    /// The rest of the file that the output will replace, as long as the answers have repeated its records.
    earlier: Option<Reader<'static>>,
    /// The failure to write that ended the current search.
    error: Option<Error>,
}

impl Results {
    /// `can_resume` says that the output's file may be what an earlier run of this search left.
    pub(crate) fn open(args: &OutputArgs, can_resume: bool) -> Result<Self> {
        let saver = args.open_patterns(None)?;
        let file = saver.output().target().filter(|_| can_resume).and_then(|target| File::open(target).ok());
        let earlier = file.and_then(|file| Reader::new(file, ReadOptions::default()).ok());
        Ok(Self {
            saver,
            progress: None,
            total_answers: 0,
            answers_in_search: 0,
            longest: None,
            earlier,
            error: None,
        })
    }

    pub(crate) fn output(&self) -> &Output {
        self.saver.output()
    }

    /// Fails if the output can hold no answer under `rule`.
    pub(crate) fn check(&self, rule: &Rule) -> Result<()> {
        self.saver.check(&Pattern::try_new(Cells::default(), rule.clone())?)
    }

    /// Handles an event of the current search, and asks the search to stop if an answer cannot be written.
    pub(crate) fn take(&mut self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Answer(pattern) => self.error = self.write(&pattern).err(),
            Event::Progress(fraction_done) => self.show_progress(fraction_done),
        }
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn write(&mut self, pattern: &Pattern) -> Result<()> {
        self.total_answers += 1;
        self.answers_in_search += 1;
        self.earlier.take_if(|records| {
            records.next().is_some_and(|own| !own.is_ok_and(|own| own == *pattern || is_partial(&own)))
        });
        self.saver.write_work(pattern)?;
        if !self.output().is_file() {
            self.progress = None;
        }
        // The next answer may be hours away.
        self.output().flush_before_wait();
        Ok(self.output().clone().flush()?)
    }

    pub(crate) fn set_longest(&mut self, length: u64) {
        if self.longest.replace(length).is_none() {
            self.progress = None;
        }
    }

    fn show_progress(&mut self, fraction_done: Option<f64>) {
        let unit = if self.longest.is_some() { "searching; longest partial:" } else { "searching; answers:" };
        let has_total = fraction_done.is_some();
        self.progress.take_if(|(_, had_total)| *had_total != has_total);
        let (progress, _) = self.progress.get_or_insert_with(|| match has_total {
            true => (Progress::new("part", Some(PROGRESS_STEPS)), true),
            false => (Progress::new(unit, None), false),
        });
        let steps_done = fraction_done.map(|fraction| (fraction * PROGRESS_STEPS as f64) as u64);
        progress.update(steps_done.or(self.longest).unwrap_or(self.answers_in_search));
    }

    /// Clears the progress bar, and returns the number of answers that the search gave.
    pub(crate) fn end_search(&mut self) -> Result<u64> {
        self.progress = None;
        self.error.take().map_or(Ok(mem::take(&mut self.answers_in_search)), Err)
    }

    /// Puts the output in place. With no answer a file is emptied, so that no earlier answer stays in it.
    pub(crate) fn finish(self) -> Result<()> {
        self.saver.finish()
    }

    /// Finishes an incomplete result. It replaces a file only if that holds nothing but what the result repeats.
    fn finish_incomplete(mut self) -> Result<()> {
        let loses_nothing = self
            .earlier
            .as_mut()
            .is_some_and(|records| records.all(|own| own.is_ok_and(|own| is_partial(&own))));
        if loses_nothing { self.saver.finish() } else { self.saver.finish_incomplete() }
    }

    /// Keeps the answers of a search that ended with `error`, and returns that.
    pub(crate) fn abandon(self, error: Error) -> Error {
        self.saver.abandon(error)
    }

    /// Keeps the answers of an incomplete search, or else its partial result, and says what there is.
    pub(crate) fn keep_partial(mut self, partial: Option<&Pattern>) -> Result<String> {
        let count = self.total_answers;
        if count > 0 {
            self.finish_incomplete()?;
        } else if let Some(mut partial) = partial.cloned() {
            partial.set_name(PARTIAL_NAME);
            partial.set_comments([PARTIAL_COMMENT]);
            self.saver.write_work(&partial)?;
            self.finish_incomplete()?;
            return Ok("it found no answer, and its longest partial result is kept".to_owned());
        }
        Ok(match count {
            0 => "it found no answer, but there may be one".to_owned(),
            1 => "the one answer that it found is kept".to_owned(),
            _ => format!("the {} answers that it found are kept", format_thousands(count)),
        })
    }
}
