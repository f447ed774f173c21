//! Runs a search: chooses the method, keeps to the limits, and reports answers and progress.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Instant;

use life_core::Pattern;

use crate::control::{Control, Sink};
use crate::error::{MAX_SHARDS, SearchError};
use crate::model::Model;
use crate::parallel::Pool;
use crate::parents::Parents;
use crate::periodic::{self, Answers, Goal, Periodic, Region, Strip};
use crate::position::Position;
use crate::reporter::{Event, Outcome, Report, Reporter, ToAnswer, Until};
use crate::row_model::RowModel;
use crate::strips::{self, SearchState};
use crate::verify::{cells_of, moved, phase};
use crate::{rows, sat};

const DEFAULT_MAX_BYTES: u64 = 2 << 30;

/// The memory that a program takes before it starts a search, which the search leaves out of its budget.
const PROGRAM_BYTES: u64 = 8 << 20;

/// The automatic method searches by rows if a cross-section of the box, through all generations, has at most this
/// many cells.
const MAX_ROWS_BREADTH: i64 = 1000;

/// The automatic method lists all parents by rows if their box has at most this many cells.
const MAX_ROWS_PARENT_AREA: i64 = 100;

/// One search with these settings.
type Search<'a> = dyn Fn(&Searcher, &mut Report<'_>) -> Result<Outcome, SearchError> + 'a;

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

/// The settings for searches. The answers and their order do not depend on the threads or the limits, unless a limit
/// ends the search or a search of one width fills its memory.
#[derive(Clone, Debug, Default)]
pub struct Searcher {
    until: Until,
    wants_fewest: bool,
    max_cells: Option<u64>,
    method: Method,
    shard: Option<(u64, u64)>,
    threads: Option<NonZeroUsize>,
    max_bytes: Option<u64>,
}

impl Searcher {
    /// Whether to find every answer. By default a search stops at the first.
    pub fn all(self, wants_all: bool) -> Self {
        Self { until: Until { wants_all, ..self.until }, ..self }
    }

    /// Whether to give only answers with the fewest cells. If a limit ends the search, it gives the best so far.
    pub fn fewest(self, wants_fewest: bool) -> Self {
        Self { wants_fewest, ..self }
    }

    /// Does only part `index` of a search [of one width](Periodic::of_width) that is split into `count`, counted from 1.
    pub fn shard(self, index: u64, count: u64) -> Self {
        Self { shard: Some((index, count)), ..self }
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
        Self { until: Until { deadline: Some(deadline), ..self.until }, ..self }
    }

    /// Sets a flag that another thread can raise to end a search.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { until: Until { stop, ..self.until }, ..self }
    }

    /// Searches for still lifes, oscillators or spaceships. `report` can return `Break` to end the search.
    pub fn find_periodic(
        &self,
        periodic: &Periodic,
        report: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Outcome, SearchError> {
        self.resume(periodic, &mut SearchState::default(), report, |_| {})
    }

    /// Like [`find_periodic`](Self::find_periodic), but a search [of one width](Periodic::of_width) goes on from `state`,
    /// and first reports the answers that it has had. It calls `checkpoint` many times a second, with a state to save.
    pub fn resume(
        &self,
        periodic: &Periodic,
        state: &mut SearchState,
        mut report: impl FnMut(Event) -> ControlFlow<()>,
        mut checkpoint: impl FnMut(&SearchState),
    ) -> Result<Outcome, SearchError> {
        let goal = periodic.check()?;
        if let Some(strip) = Strip::new(&goal) {
            return self.search_strip(periodic, &goal, &strip, state, &mut report, &mut checkpoint);
        }
        self.search(&mut report, &|searcher, report| {
            let smaller = if searcher.until.wants_all { Vec::new() } else { periodic.smaller_boxes(&goal) };
            for (inner, place) in &smaller {
                match searcher.search_box(inner, *place, &goal, report)? {
                    Outcome::Complete => {}
                    outcome => return Ok(outcome),
                }
            }
            searcher.search_box(&goal, [0; 3], &goal, report)
        })
    }

    /// Searches for parents. `report` can return `Break` to end the search.
    pub fn find_parents(
        &self,
        parents: &Parents,
        mut report: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<Outcome, SearchError> {
        let goal = parents.check()?;
        self.search(&mut report, &|searcher, report| {
            let uses_rows =
                searcher.uses_rows(searcher.until.wants_all && goal.area() <= MAX_ROWS_PARENT_AREA);
            let model = goal.build_model(searcher.max_cells);
            let mut answer = |solution: &[u64]| goal.answer(model.cells(solution)?).map(Some);
            searcher.solve(&model, None, uses_rows, &searcher.new_control(uses_rows), &mut answer, report)
        })
    }

    /// Runs a search in a box once, or as often as it takes to find the fewest cells by bisection.
    fn search(&self, report: &mut Report<'_>, search: &Search<'_>) -> Result<Outcome, SearchError> {
        if self.shard.is_some() {
            return Err(SearchError::NeedsWidth);
        } else if !self.wants_fewest {
            return search(self, report);
        }
        let mut trial = self.clone().all(false);
        let mut best: Option<(Pattern, u64)> = None;
        // No answer has fewer cells than this.
        let mut least = 0;
        let outcome = loop {
            let mut found = None;
            let outcome = search(&trial, &mut |event| match event {
                Event::Answer(pattern) => {
                    found = Some(pattern);
                    ControlFlow::Continue(())
                }
                progress => report(progress),
            })?;
            match (found, trial.max_cells) {
                (Some(pattern), _) => {
                    let count = pattern.cells()?.states().count() as u64;
                    best = Some((pattern, count));
                }
                (None, Some(most)) if outcome == Outcome::Complete => least = most.saturating_add(1),
                (None, _) => break outcome,
            }
            match best {
                Some((_, count)) if least < count => trial.max_cells = Some((least + count - 1) / 2),
                Some((_, count)) if self.until.wants_all => {
                    break search(&self.clone().max_cells(count), &mut |event| {
                        best.take_if(|_| matches!(event, Event::Answer(_)));
                        report(event)
                    })?;
                }
                Some(_) => break Outcome::Satisfied,
                None => break outcome,
            }
        };
        if let Some((pattern, _)) = best {
            let _ = report(Event::Answer(pattern));
        }
        Ok(outcome)
    }

    /// Searches the box of `inner`, which lies at `place` in that of `goal`.
    fn search_box(
        &self,
        inner: &Goal,
        place: Position,
        goal: &Goal,
        report: &mut Report<'_>,
    ) -> Result<Outcome, SearchError> {
        let wants_all = self.until.wants_all;
        let region = Region::new(inner, self.max_cells.is_some());
        // A SAT solver starts from the known cells, wherever they are.
        let uses_rows =
            self.uses_rows(region.breadth() <= MAX_ROWS_BREADTH && (wants_all || !goal.has_known_cells()));
        let model = periodic::build_model(&region, self.max_cells, uses_rows && !wants_all)?;
        let control = self.new_control(uses_rows);
        let mut answers = Answers::new(goal, &control);
        let row_model = if uses_rows { periodic::build_row_model(&region) } else { None };
        let mut answer = |solution: &[u64]| {
            let cells = model.cells(solution)?;
            answers.answer(if place == [0; 3] { cells } else { cells_of(moved(&phase(&cells), place))? })
        };
        self.solve(&model, row_model.as_ref(), uses_rows, &control, &mut answer, report)
    }

    fn search_strip(
        &self,
        periodic: &Periodic,
        goal: &Goal,
        strip: &Strip<'_>,
        state: &mut SearchState,
        report: &mut Report<'_>,
        checkpoint: &mut dyn FnMut(&SearchState),
    ) -> Result<Outcome, SearchError> {
        let (wants_all, shard @ (index, count)) = (self.until.wants_all, self.shard.unwrap_or((1, 1)));
        if self.wants_fewest || self.max_cells.is_some() || self.method == Method::Sat {
            return Err(SearchError::NeedsBox);
        } else if !(1..=count).contains(&index) || count > MAX_SHARDS {
            return Err(SearchError::Shard);
        }
        let wanted = if wants_all { "all" } else { "one" };
        state.describe(format!("{wanted} {index}/{count} {}", periodic.description()))?;
        if strip.is_empty() {
            return Ok(Outcome::Complete);
        }
        let control = Control::new(self.budget_bytes() / 4);
        let max_bytes = self.budget_bytes() - if wants_all { self.budget_bytes() / 4 } else { 0 };
        // Tables change the tree of the search, which must be the same in every shard and after a stop.
        let row_rule = strip.row_rule().filter(|rule| match state.row_bits() {
            Some(row_bits) => row_bits == rule.width as usize,
            None => count > 1 || strips::table_bytes(rule) <= max_bytes / 2,
        });
        let Some(max_bytes) = max_bytes.checked_sub(row_rule.as_ref().map_or(0, strips::table_bytes)) else {
            return Ok(Outcome::OutOfMemory);
        };
        let model = strip.build_model(row_rule, !wants_all)?;
        state.set_shape(model.shape)?;

        let mut answers = Answers::new(goal, &control);
        let mut answer = |solution: &[u64]| answers.answer(strip.cells(solution)?);
        let mut reporter = Reporter::new(&self.until, &control, &mut answer, report);
        let options = strips::Options { wants_all, shard, max_bytes, checkpoint };
        strips::solve(&model, state, &mut self.pool(&control, &mut reporter), options)?;
        let outcome = reporter.outcome();
        let longest = phase(&strip.cells(&state.longest)?);
        state.partial = (!longest.is_empty()).then(|| answers.in_picture(&longest)).transpose()?;
        outcome
    }

    fn pool<'a>(&self, control: &'a Control, sink: &'a mut dyn Sink) -> Pool<'a> {
        let threads = self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        Pool { threads, control, sink }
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
        answer: &mut ToAnswer<'_>,
        report: &mut Report<'_>,
    ) -> Result<Outcome, SearchError> {
        let mut reporter = Reporter::new(&self.until, control, answer, report);
        reporter.tick(None);
        control.reserve(model.bytes());
        if !control.is_halted() {
            let mut pool = self.pool(control, &mut reporter);
            if uses_rows {
                rows::solve(model, row_model, &mut pool, self.cache_bytes(uses_rows))?;
            } else {
                sat::solve(model, &mut pool)?;
            }
        }
        reporter.outcome()
    }
}
