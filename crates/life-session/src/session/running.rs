//! The commands that run, step and reset.

use std::time::Duration;

use life_core::{BigUint, EndingKind, Pattern};

use super::ending_search::KnownEnding;
use super::{Action, Session};
use crate::error::{Result, SessionError};
use crate::speed::Speed;

impl Session {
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

    /// How and when the run ended, once it has.
    pub fn ending_in_words(&self) -> Option<&str> {
        self.ending().map(|ending| ending.sentence.as_str())
    }

    pub(crate) fn ending(&self) -> Option<&KnownEnding> {
        self.ending_search.reached_by(self.pattern().generation())
    }

    pub(crate) fn can_step_back(&self) -> bool {
        self.timeline.earliest_generation() < self.pattern().generation()
    }

    pub(crate) fn can_reset(&self) -> bool {
        self.timeline.start.generation() < self.pattern().generation()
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

    /// Like [`step`](Self::step), but backward. The rule stays the one that is now chosen.
    pub fn step_back(&mut self) -> Result<()> {
        let earliest = self.timeline.earliest_generation();
        let available = self.goal_or_generation() - earliest;
        if available == BigUint::ZERO {
            return Err(SessionError::Refused("there is no earlier generation"));
        }
        self.go_to(self.goal_or_generation() - available.min(self.speed.stride()))
    }

    /// Returns to the cells as they were last edited, under the rule that is now chosen.
    pub fn reset(&mut self) -> Result<()> {
        self.pause();
        if self.can_reset() {
            let start = self.converted(&self.timeline.start.clone(), self.pattern().rule().clone())?;
            self.open(start);
        }
        Ok(())
    }

    /// Takes the next generation if it is due and is ready within `timeout`. An error pauses the session.
    pub fn poll(&mut self, timeout: Duration) -> Result<()> {
        self.take_step(timeout).and_then(|()| self.pause_at_ending()).inspect_err(|_| self.pause())
    }

    /// How long it is until [`poll`](Self::poll) may have a new pattern, or `None` if none is being computed.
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
        self.show(pattern)?;
        self.goal = None;
        // A step that came a little late does not delay the later ones, so the rate is kept on average.
        let interval = self.speed.interval();
        self.next_step_time = (self.next_step_time + interval).max(self.host.now().saturating_sub(interval));
        self.compute_ahead()
    }

    /// Makes a computed generation the current one.
    fn show(&mut self, pattern: Pattern) -> Result<()> {
        let current = self.pattern().clone();
        // Stepping back can lead to a generation that ran under an earlier rule.
        let has_old_rule = pattern.rule() != current.rule();
        let converted = has_old_rule.then(|| self.converted(&pattern, current.rule().clone())).transpose()?;
        if pattern.generation() > current.generation() {
            self.ending_search.advance(&*self.host, &current, &(pattern.generation() - current.generation()));
        }
        let follows_stroke = matches!(self.last_action, Some(Action::Stroke | Action::RunAfterStroke));
        self.begin_change(if follows_stroke { Action::RunAfterStroke } else { Action::Run });
        // The selected cells have moved on, so the box no longer means anything.
        self.select(None);
        if has_old_rule || !self.ending_search.covers(pattern.generation()) {
            self.restart_run();
        }
        self.timeline.move_to(pattern);
        if let Some(converted) = converted {
            self.timeline.change_rule(converted);
        }
        self.timeline.trim(self.history_bytes / 3);
        Ok(())
    }

    /// Ends a run at the generation at which it died or stopped changing.
    fn pause_at_ending(&mut self) -> Result<()> {
        self.ending_search.poll();
        let ending = self.ending().map(|ending| (ending.kind, ending.generation.clone()));
        let was_reached = std::mem::replace(&mut self.has_reached_ending, ending.is_some());
        match ending {
            Some((EndingKind::Death | EndingKind::Stable, generation)) if self.is_running && !was_reached => {
                self.pause();
                if generation < *self.pattern().generation()
                    && generation >= *self.timeline.earliest_generation()
                {
                    self.go_to(generation)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Starts on the next step of a running session, so that it is computed while this one is drawn.
    fn compute_ahead(&mut self) -> Result<()> {
        if self.is_running && !self.runner.is_busy() {
            let goal = self.pattern().generation() + self.speed.stride();
            self.runner.start(&*self.host, self.timeline.current(), &goal)?;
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
        self.runner.start(&*self.host, checkpoint.unwrap_or(self.timeline.current()), &goal)?;
        self.goal = Some(goal);
        Ok(())
    }

    fn abandon_step(&mut self) {
        self.goal = None;
        if self.runner.is_busy() {
            self.runner.discard();
        }
    }
}
