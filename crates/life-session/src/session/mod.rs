//! The state of an experiment: the pattern, its past, the selection, and whether it is running.
//!
//! The pattern on the screen is always the session's own. The next one is computed in the background, and takes its
//! place when a front end calls [`Session::poll`]. An edit abandons that computation, so it applies to what the user
//! sees and never waits for a step.

mod editing;
mod ending_search;
mod region;
mod rules;
mod runner;
mod running;
mod selection;
mod timeline;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use ending_search::EndingSearch;
use life_core::{BigUint, Pattern};
pub(crate) use rules::Edges;
use runner::Runner;
use selection::Selection;
use timeline::Timeline;
pub(crate) use timeline::as_float;

use crate::host::Host;
use crate::speed::Speed;
use crate::start::Start;

const MAX_UNDO_STEPS: usize = 1000;

/// The most memory for the past. Two thirds are for undo, and the rest for stepping back.
const MAX_HISTORY_BYTES: u64 = 768 << 20;
/// The steps of undo that are stored with the work. They are written again after every change.
const MAX_STORED_STEPS: usize = 20;
const MAX_STORED_STEP_BYTES: u64 = 64 << 10;

/// A kind of change. Consecutive changes of one kind are undone together, except for `Other`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Run,
    /// A run that follows a stroke, which may not have ended yet.
    RunAfterStroke,
    Stroke,
    Move,
    Other,
}

/// What an undo or a redo returns to.
pub(crate) struct Snapshot {
    timeline: Timeline,
    selection: Option<Selection>,
}

impl Snapshot {
    /// A floating selection keeps what lies beneath it, which is about as large as the pattern.
    fn bytes(&self) -> u64 {
        let is_floating = self.selection.as_ref().is_some_and(|selection| selection.floating.is_some());
        self.timeline.bytes() << u8::from(is_floating)
    }
}

/// A pattern that a user is editing and running.
pub struct Session {
    pub(crate) timeline: Timeline,
    pub(crate) selection: Option<Selection>,
    pub(crate) undo: VecDeque<Snapshot>,
    pub(crate) redo: Vec<Snapshot>,
    last_action: Option<Action>,
    pub(crate) host: Box<dyn Host>,
    runner: Runner,
    ending_search: EndingSearch,
    /// Whether the run has been seen to reach its ending. It pauses there only once.
    has_reached_ending: bool,
    is_running: bool,
    speed: Speed,
    /// When a running session may show its next step, by the host's clock.
    next_step_time: Duration,
    /// The generation that the user has stepped to by hand, until it has been computed.
    goal: Option<BigUint>,
    /// Changes whenever the pattern does.
    version: u64,
    /// Changes whenever the pattern does other than by running.
    pub(crate) edit_count: u64,
    /// Whether the session began with the start of a rule, and not with a pattern of the user's.
    pub(crate) is_first_start: bool,
    /// What the user has yet to be told.
    notices: Vec<String>,
    history_bytes: u64,
}

impl Session {
    /// A paused session.
    pub fn new(pattern: Pattern, host: impl Host + 'static) -> Self {
        Self {
            timeline: Timeline::new(Arc::new(pattern)),
            selection: None,
            undo: VecDeque::new(),
            redo: Vec::new(),
            last_action: None,
            host: Box::new(host),
            runner: Runner::default(),
            ending_search: EndingSearch::default(),
            has_reached_ending: false,
            is_running: false,
            speed: Speed::DEFAULT,
            next_step_time: Duration::ZERO,
            goal: None,
            version: 0,
            edit_count: 0,
            is_first_start: false,
            notices: Vec::new(),
            history_bytes: MAX_HISTORY_BYTES,
        }
    }

    /// A session that is running `start`.
    pub fn running(start: Start, host: impl Host + 'static) -> Self {
        let mut session = Self { speed: start.speed, is_first_start: true, ..Self::new(start.pattern, host) };
        session.run();
        session
    }

    /// Lowers the limit on the memory that is kept for undo and for stepping back.
    #[must_use]
    pub fn max_history_memory(self, bytes: u64) -> Self {
        Self { history_bytes: bytes.min(MAX_HISTORY_BYTES), ..self }
    }

    /// The pattern as it is now.
    pub fn pattern(&self) -> &Arc<Pattern> {
        self.timeline.current()
    }

    /// A number that changes whenever the pattern does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// What the last commands did beyond what was asked, such as dropping cells. A front end must show it.
    pub fn take_notice(&mut self) -> Option<String> {
        (!self.notices.is_empty()).then(|| mem::take(&mut self.notices).join("; "))
    }

    /// Replaces the pattern, its rule and the speed with those of `start`, and runs it.
    pub fn run_start(&mut self, start: Start) {
        self.open(start.pattern);
        self.speed = start.speed;
        self.run();
    }

    /// Takes back the last edit or run.
    pub fn undo(&mut self) {
        if let Some(snapshot) = self.undo.pop_back() {
            let undone = self.restore(snapshot);
            self.redo.push(undone);
        }
    }

    /// Takes back the last undo.
    pub fn redo(&mut self) {
        if let Some(snapshot) = self.redo.pop() {
            let redone = self.restore(snapshot);
            self.undo.push_back(redone);
        }
    }

    /// Pauses, and starts a new timeline from `pattern`, under its rule.
    pub(crate) fn open(&mut self, pattern: impl Into<Arc<Pattern>>) {
        self.begin_change(Action::Other);
        self.is_running = false;
        self.selection = None;
        self.restart_run();
        self.timeline = Timeline::new(pattern.into());
    }

    /// The work to store, as pairs of a start and a current pattern: the present, and then some steps of undo, newest
    /// first. A large step is left out, so that it does not crowd out a small drawing before it.
    pub(crate) fn stored_work(&self) -> impl Iterator<Item = &Pattern> {
        let small = self.undo.iter().rev().filter(|snapshot| snapshot.bytes() <= MAX_STORED_STEP_BYTES);
        let timelines = small.take(MAX_STORED_STEPS).map(|snapshot| &snapshot.timeline);
        [&self.timeline].into_iter().chain(timelines).flat_map(|own| [&*own.start, &**own.current()])
    }

    /// Takes up what [`stored_work`](Self::stored_work) gave.
    pub(crate) fn resume(&mut self, work: &[[Pattern; 2]]) {
        for (index, [start, current]) in work.iter().rev().enumerate() {
            self.open(start.clone());
            self.timeline.change_rule(current.clone());
            if index == 0 {
                self.undo.clear();
            }
        }
    }

    pub(crate) fn tell(&mut self, notice: String) {
        self.notices.push(notice);
    }

    /// `remedy` is what brings the cells back.
    fn tell_of_dropped_cells(&mut self, count: u64, remedy: &str) {
        match count {
            0 => {}
            1 => self.tell(format!("1 cell did not fit and was removed; {remedy} brings it back")),
            _ => self.tell(format!("{count} cells did not fit and were removed; {remedy} brings them back")),
        }
    }

    /// Saves the present for undo, unless `action` continues the last one.
    fn begin_change(&mut self, action: Action) {
        if action == Action::Other || self.last_action != Some(action) {
            self.undo.push_back(self.snapshot());
            self.trim_undo();
        }
        self.last_action = Some(action);
        self.redo.clear();
        self.version += 1;
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { timeline: self.timeline.compact_copy(), selection: self.selection.clone() }
    }

    fn trim_undo(&mut self) {
        let max_bytes = self.history_bytes / 3 * 2;
        let bytes = |undo: &VecDeque<Snapshot>| undo.iter().map(Snapshot::bytes).sum::<u64>();
        while self.undo.len() > MAX_UNDO_STEPS || (self.undo.len() > 1 && bytes(&self.undo) > max_bytes) {
            self.undo.pop_front();
        }
    }

    /// Pauses, returns to `snapshot`, and gives the present that it replaces.
    fn restore(&mut self, snapshot: Snapshot) -> Snapshot {
        let present = self.snapshot();
        self.is_running = false;
        self.restart_run();
        self.last_action = None;
        self.version += 1;
        (self.timeline, self.selection) = (snapshot.timeline, snapshot.selection);
        present
    }

    /// Forgets all that was computed from the pattern, which is being replaced.
    fn restart_run(&mut self) {
        self.goal = None;
        self.runner.discard();
        self.ending_search = EndingSearch::default();
        self.has_reached_ending = false;
        self.edit_count += 1;
    }
}

#[cfg(test)]
mod tests;
