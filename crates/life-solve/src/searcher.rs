//! Runs a search: chooses the method, keeps to the limits, and reports answers and progress.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use life_core::{Cells, Pattern};

use crate::control::{Control, Sink};
use crate::error::SearchError;
use crate::model::Model;
use crate::parallel::Pool;
use crate::parents::Parents;
use crate::periodic::{self, Answers, Periodic, Region};
use crate::row_model::RowModel;
use crate::{rows, sat};

const DEFAULT_MAX_BYTES: u64 = 2 << 30;

/// The memory that a program takes before it starts a search, which the search leaves out of its budget.
const PROGRAM_BYTES: u64 = 8 << 20;

/// The automatic method searches by rows if a cross-section of the box, through all generations, has at most this
/// many cells.
const MAX_ROWS_BREADTH: i64 = 1000;

/// The automatic method lists all parents by rows if their box has at most this many cells.
const MAX_ROWS_PARENT_AREA: i64 = 100;

/// How a search is made. The methods find the same answers, but in different orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Method {
    /// Choose from the rule and the size of the box.
    #[default]
    Auto,
    /// Row by row, remembering dead ends: for narrow boxes, and for listing many answers.
    Rows,
    /// With a SAT solver: for wide boxes, large neighbourhoods and parents.
    Sat,
}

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

/// The settings for searches. The answers and their order do not depend on the threads or the limits, unless a limit
/// ends the search.
#[derive(Clone, Debug, Default)]
pub struct Searcher {
    wants_all: bool,
    max_cells: Option<u64>,
    method: Method,
    threads: Option<NonZeroUsize>,
    max_bytes: Option<u64>,
    deadline: Option<Instant>,
    stop: Arc<AtomicBool>,
}

impl Searcher {
    /// Whether to find every answer. By default a search stops at the first.
    pub fn all(self, wants_all: bool) -> Self {
        Self { wants_all, ..self }
    }

    /// Accepts only answers of at most this many cells, dying ones included. An oscillator or spaceship is given in
    /// such a phase, and can have more cells in its others.
    pub fn max_cells(self, count: u64) -> Self {
        Self { max_cells: Some(count), ..self }
    }

    /// Chooses the method. The default is [`Method::Auto`].
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Limits the number of threads that search. The default is one for each core.
    pub fn threads(self, count: NonZeroUsize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Limits the memory, by the search's own estimate. The default is 2 GiB.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// Ends any search that is still running at this time.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Sets a flag that another thread can raise to end a search.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Searches for still lifes, oscillators or spaceships. `report` can return `Break` to end the search.
    pub fn find_periodic(
        &self,
        periodic: &Periodic,
        mut report: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Outcome, SearchError> {
        let goal = periodic.check()?;
        let region = Region::new(&goal, self.max_cells.is_none());
        let uses_rows = self.uses_rows(region.breadth() <= MAX_ROWS_BREADTH);
        let model = periodic::build_model(&region, self.max_cells, uses_rows && !self.wants_all);
        let control = self.new_control(uses_rows);
        let mut answers = Answers::new(&goal, &control);
        let row_model = if uses_rows { periodic::build_row_model(&region) } else { None };
        let mut answer = |cells| answers.answer(cells);
        self.solve(&model, row_model.as_ref(), uses_rows, &control, &mut answer, &mut report)
    }

    /// Searches for parents. `report` can return `Break` to end the search.
    pub fn find_parents(
        &self,
        parents: &Parents,
        mut report: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Outcome, SearchError> {
        let goal = parents.check()?;
        let uses_rows = self.uses_rows(self.wants_all && goal.area() <= MAX_ROWS_PARENT_AREA);
        let model = goal.build_model(self.max_cells);
        let control = self.new_control(uses_rows);
        self.solve(&model, None, uses_rows, &control, &mut |cells| goal.answer(cells).map(Some), &mut report)
    }

    fn uses_rows(&self, suits_rows: bool) -> bool {
        self.method == Method::Rows || self.method == Method::Auto && suits_rows
    }

    /// The memory that the search can use. Under a very low limit it is still enough for a small search.
    fn budget_bytes(&self) -> u64 {
        let max_bytes = self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        max_bytes.saturating_sub(PROGRAM_BYTES).max(max_bytes / 2)
    }

    /// The row search spends half of the budget on its caches.
    fn cache_bytes(&self, uses_rows: bool) -> u64 {
        if uses_rows { self.budget_bytes() / 2 } else { 0 }
    }

    fn new_control(&self, uses_rows: bool) -> Control {
        Control::new(self.budget_bytes() - self.cache_bytes(uses_rows))
    }

    fn solve(
        &self,
        model: &Model,
        row_model: Option<&RowModel>,
        uses_rows: bool,
        control: &Control,
        answer: &mut dyn FnMut(Cells) -> Result<Option<Pattern>, SearchError>,
        report: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Outcome, SearchError> {
        let mut reporter =
            Reporter { searcher: self, model, control, answer, report, end: None, is_closed: false };
        reporter.tick(None);
        control.reserve(model.bytes());
        if !control.is_halted() {
            let threads =
                self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
            let mut pool = Pool { threads, control, sink: &mut reporter };
            if uses_rows {
                rows::solve(model, row_model, &mut pool, self.cache_bytes(uses_rows))?;
            } else {
                sat::solve(model, &mut pool)?;
            }
        }
        let unless_ended = if control.is_out_of_memory() { Outcome::OutOfMemory } else { Outcome::Complete };
        reporter.end.unwrap_or(Ok(unless_ended))
    }

    fn limit_reached(&self) -> Option<Outcome> {
        if self.stop.load(Ordering::Relaxed) {
            return Some(Outcome::Interrupted);
        }
        self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Outcome::OutOfTime)
    }
}

/// Turns solutions into events, and ends the search when there is a reason to.
struct Reporter<'a> {
    searcher: &'a Searcher,
    model: &'a Model,
    control: &'a Control,
    /// Checks a solution, and gives its answer unless it is to be skipped.
    answer: &'a mut dyn FnMut(Cells) -> Result<Option<Pattern>, SearchError>,
    report: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    /// The first reason to end. Solutions that were found before a limit are still reported after it.
    end: Option<Result<Outcome, SearchError>>,
    /// Whether the caller wants no more events.
    is_closed: bool,
}

impl Reporter<'_> {
    fn end_with(&mut self, outcome: Outcome) {
        let is_out_of_memory = self.control.is_out_of_memory();
        self.end.get_or_insert(Ok(if is_out_of_memory { Outcome::OutOfMemory } else { outcome }));
        self.control.halt();
    }

    fn send(&mut self, event: Event) {
        let is_last = matches!(event, Event::Answer(_)) && !self.searcher.wants_all;
        if !self.is_closed && ((self.report)(event).is_break() || is_last) {
            self.is_closed = true;
            self.end_with(Outcome::Satisfied);
        }
    }
}

impl Sink for Reporter<'_> {
    fn accept(&mut self, solution: &[u64]) -> ControlFlow<()> {
        match self.model.cells(solution).map_err(SearchError::from).and_then(&mut *self.answer) {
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
        if let Some(limit) = self.searcher.limit_reached() {
            self.end_with(limit);
        }
    }
}
