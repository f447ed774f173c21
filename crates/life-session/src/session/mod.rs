//! The state of an experiment: the pattern, its past, the selection, and whether it is running.
//!
//! The pattern on the screen is always the session's own. The next one is computed in the background, and takes its
//! place when a front end calls [`Session::poll`]. An edit abandons that computation, so it applies to what the user
//! sees and never waits for a step.

pub(crate) mod cells;
mod editing;
pub(crate) mod rules;
mod runner;
mod speed;
mod timeline;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use editing::Floating;
use life_core::{BigUint, Pattern, Rect, UniverseBuilder};
use runner::Runner;
pub use speed::Speed;
use timeline::Timeline;
pub(crate) use timeline::as_float;

use crate::error::{Result, SessionError};
use crate::host::Host;

const MAX_UNDO_STEPS: usize = 1000;

/// The most memory for the past. Two thirds are for undo, and the rest for stepping back.
const MAX_HISTORY_BYTES: u64 = 768 << 20;

/// A kind of change. Consecutive changes of one kind are undone together, except for `Other`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Run,
    Stroke,
    Move,
    Other,
}

/// A pattern that a user is editing and running.
pub struct Session {
    pub(crate) timeline: Timeline,
    pub(crate) undo: VecDeque<Timeline>,
    pub(crate) redo: Vec<Timeline>,
    last_action: Option<Action>,
    pub(crate) selection: Option<Rect>,
    floating: Option<Floating>,
    pub(crate) host: &'static dyn Host,
    runner: Runner,
    is_running: bool,
    speed: Speed,
    /// When a running session may show its next step, by the host's clock.
    next_step_time: Duration,
    /// The generation that the user has stepped to by hand, until it has been computed.
    goal: Option<BigUint>,
    /// Changes whenever the pattern does.
    version: u64,
    history_bytes: u64,
}

impl Session {
    /// A paused session whose steps are computed by the universes of `builder`.
    pub fn new(pattern: Pattern, builder: UniverseBuilder, host: &'static dyn Host) -> Self {
        Self {
            timeline: Timeline::new(Arc::new(pattern)),
            undo: VecDeque::new(),
            redo: Vec::new(),
            last_action: None,
            selection: None,
            floating: None,
            host,
            runner: Runner::new(builder, host),
            is_running: false,
            speed: Speed::DEFAULT,
            next_step_time: Duration::ZERO,
            goal: None,
            version: 0,
            history_bytes: MAX_HISTORY_BYTES,
        }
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

    /// Whether the session steps by itself.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Whether a step that the user asked for is still being computed.
    pub fn is_stepping(&self) -> bool {
        self.goal.is_some()
    }

    /// How fast the session runs, and how far a step goes.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub(crate) fn can_step_back(&self) -> bool {
        self.timeline.earliest_generation() < self.pattern().generation()
    }

    pub(crate) fn can_reset(&self) -> bool {
        !Arc::ptr_eq(&self.timeline.start, self.pattern())
    }

    /// Starts running.
    pub fn run(&mut self) {
        self.pause();
        self.is_running = true;
        self.next_step_time = self.host.now();
    }

    /// Stops running, and abandons any step under way.
    pub fn pause(&mut self) {
        self.is_running = false;
        self.abandon_step();
    }

    /// Changes the speed, at once if the session is running.
    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.next_step_time = self.host.now();
        if self.is_running {
            self.abandon_step();
        }
    }

    /// Pauses, and starts to compute one step forward. Steps that are asked for in quick succession add up.
    pub fn step(&mut self) -> Result<()> {
        let goal = self.goal_or_generation() + self.speed.stride();
        self.go_to(goal)
    }

    /// Like [`step`](Self::step), but backward.
    pub fn step_back(&mut self) -> Result<()> {
        let earliest = self.timeline.earliest_generation();
        let available = self.goal_or_generation() - earliest;
        if available == BigUint::ZERO {
            return Err(SessionError::Refused("there is no earlier generation"));
        }
        self.go_to(self.goal_or_generation() - available.min(self.speed.stride()))
    }

    /// Returns to the first generation.
    pub fn reset(&mut self) {
        self.pause();
        if self.can_reset() {
            self.open(self.timeline.start.clone());
        }
    }

    /// Takes back the last edit or run.
    pub fn undo(&mut self) {
        if let Some(timeline) = self.undo.pop_back() {
            let undone = self.restore(timeline);
            self.redo.push(undone);
        }
    }

    /// Takes back the last undo.
    pub fn redo(&mut self) {
        if let Some(timeline) = self.redo.pop() {
            let redone = self.restore(timeline);
            self.undo.push_back(redone);
        }
    }

    /// Takes the next generation if it is due and is ready within `timeout`. An error pauses the session.
    pub fn poll(&mut self, timeout: Duration) -> Result<()> {
        self.take_step(timeout).inspect_err(|_| self.pause())
    }

    /// How long it is until [`poll`](Self::poll) may have something new, or `None` if nothing is being computed.
    pub fn time_to_next_step(&self) -> Option<Duration> {
        if self.is_running {
            return Some(self.next_step_time.saturating_sub(self.host.now()));
        }
        self.is_stepping().then_some(Duration::ZERO)
    }

    fn take_step(&mut self, timeout: Duration) -> Result<()> {
        self.compute_ahead()?;
        // A step that is due within the timeout is taken now, or it would miss a refresh of the screen.
        if self.time_to_next_step().is_none_or(|wait| wait > timeout) {
            return Ok(());
        }
        let Some(pattern) = self.runner.finish(timeout).transpose()? else { return Ok(()) };
        self.begin_change(Action::Run);
        self.timeline.move_to(pattern);
        self.timeline.trim(self.history_bytes / 3);
        self.goal = None;
        self.next_step_time = self.host.now().max(self.next_step_time + self.speed.interval());
        self.compute_ahead()
    }

    /// Starts on the next step of a running session, so that it is computed while this one is drawn.
    fn compute_ahead(&mut self) -> Result<()> {
        if self.is_running && !self.runner.is_busy() {
            let goal = self.pattern().generation() + self.speed.stride();
            self.runner.start(self.pattern().clone(), goal)?;
        }
        Ok(())
    }

    fn goal_or_generation(&self) -> &BigUint {
        self.goal.as_ref().unwrap_or(self.pattern().generation())
    }

    fn go_to(&mut self, goal: BigUint) -> Result<()> {
        self.pause();
        if goal < *self.pattern().generation() {
            self.runner.discard();
        }
        let checkpoint = self.timeline.newest_first().find(|pattern| *pattern.generation() <= goal);
        self.runner.start(checkpoint.unwrap_or(self.pattern()).clone(), goal.clone())?;
        self.goal = Some(goal);
        Ok(())
    }

    fn abandon_step(&mut self) {
        self.goal = None;
        if self.runner.is_busy() {
            self.runner.discard();
        }
    }

    /// Saves the present for undo, unless `action` continues the last one.
    fn begin_change(&mut self, action: Action) {
        if action == Action::Other || self.last_action != Some(action) {
            self.undo.push_back(self.timeline.compact_copy());
            self.trim_undo();
        }
        self.last_action = Some(action);
        self.redo.clear();
        self.floating = None;
        self.version += 1;
    }

    fn trim_undo(&mut self) {
        let max_bytes = self.history_bytes / 3 * 2;
        let bytes = |undo: &VecDeque<Timeline>| undo.iter().map(Timeline::bytes).sum::<u64>();
        while self.undo.len() > MAX_UNDO_STEPS || (self.undo.len() > 1 && bytes(&self.undo) > max_bytes) {
            self.undo.pop_front();
        }
    }

    /// Replaces the pattern with an edited one of the same generation.
    fn edit(&mut self, action: Action, pattern: Pattern) {
        self.begin_change(action);
        self.forget_universe();
        self.timeline.edit(pattern);
    }

    /// Starts a new timeline from `pattern`, under its rule.
    pub(crate) fn open(&mut self, pattern: impl Into<Arc<Pattern>>) {
        self.begin_change(Action::Other);
        self.forget_universe();
        self.selection = None;
        self.timeline = Timeline::new(pattern.into());
    }

    /// Pauses, switches to `timeline`, and returns the one that it replaces.
    fn restore(&mut self, timeline: Timeline) -> Timeline {
        self.is_running = false;
        self.forget_universe();
        self.select(None);
        self.last_action = None;
        self.version += 1;
        mem::replace(&mut self.timeline, timeline).compact_copy()
    }

    fn forget_universe(&mut self) {
        self.goal = None;
        self.runner.discard();
    }
}

#[cfg(test)]
mod tests;
