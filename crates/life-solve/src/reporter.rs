//! Turns a solver's solutions into events, and ends the search when there is a reason to.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use life_core::Pattern;

use crate::control::{Control, Sink};
use crate::error::SearchError;

/// What a running search tells its caller.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "an event is passed on at once and never stored")]
pub enum Event {
    /// An answer, which the engine has confirmed.
    Answer(Pattern),
    /// Sent many times a second. It has a rough fraction of the search that is done, if the method can tell.
    Progress(Option<f64>),
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every possibility was tried, so there is no other answer.
    Complete,
    /// One answer was wanted and has been found, or the caller asked for no more.
    Satisfied,
    /// The stop flag was raised.
    Interrupted,
    /// The time limit was reached.
    OutOfTime,
    /// The memory limit was reached.
    OutOfMemory,
}

/// The caller's handler of events.
pub(crate) type Report<'a> = dyn FnMut(Event) -> ControlFlow<()> + 'a;

/// Checks a solution, and gives its answer unless it is to be skipped.
pub(crate) type ToAnswer<'a> = dyn FnMut(&[u64]) -> Result<Option<Pattern>, SearchError> + 'a;

/// When a search ends before it has tried everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Until {
    pub(crate) wants_all: bool,
    pub(crate) deadline: Option<Instant>,
    pub(crate) stop: Arc<AtomicBool>,
}

impl Until {
    fn limit_reached(&self) -> Option<Outcome> {
        if self.stop.load(Ordering::Relaxed) {
            return Some(Outcome::Interrupted);
        }
        self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Outcome::OutOfTime)
    }
}

pub(crate) struct Reporter<'a> {
    until: &'a Until,
    control: &'a Control,
    answer: &'a mut ToAnswer<'a>,
    report: &'a mut Report<'a>,
    /// The first reason to end. Solutions that were found before a limit are still reported after it.
    end: Option<Result<Outcome, SearchError>>,
    /// Whether the caller wants no more events.
    is_closed: bool,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(
        until: &'a Until,
        control: &'a Control,
        answer: &'a mut ToAnswer<'a>,
        report: &'a mut Report<'a>,
    ) -> Self {
        Self { until, control, answer, report, end: None, is_closed: false }
    }

    pub(crate) fn outcome(self) -> Result<Outcome, SearchError> {
        let is_out_of_memory = self.control.is_out_of_memory();
        self.end.unwrap_or(Ok(if is_out_of_memory { Outcome::OutOfMemory } else { Outcome::Complete }))
    }

    fn end_with(&mut self, outcome: Outcome) {
        let is_out_of_memory = self.control.is_out_of_memory();
        self.end.get_or_insert(Ok(if is_out_of_memory { Outcome::OutOfMemory } else { outcome }));
        self.control.halt();
    }

    fn send(&mut self, event: Event) {
        let is_last = matches!(event, Event::Answer(_)) && !self.until.wants_all;
        if !self.is_closed && ((self.report)(event).is_break() || is_last) {
            self.is_closed = true;
            self.end_with(Outcome::Satisfied);
        }
    }
}

impl Sink for Reporter<'_> {
    fn accept(&mut self, solution: &[u64]) -> ControlFlow<()> {
        match (self.answer)(solution) {
            Ok(Some(pattern)) => self.send(Event::Answer(pattern)),
            Ok(None) => {}
            Err(error) => {
                self.end = Some(Err(error));
                self.is_closed = true;
            }
        }
        if self.is_closed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn tick(&mut self, fraction_done: Option<f64>) {
        self.send(Event::Progress(fraction_done));
        if let Some(limit) = self.until.limit_reached() {
            self.end_with(limit);
        }
    }
}
