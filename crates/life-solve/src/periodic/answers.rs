//! Turns the solutions of a periodic search into answers: one phase and position for each, checked by the engine.

use life_core::geometry::Cuboid;
use life_core::{Cells, Pattern};
use rustc_hash::FxHashSet;

use super::Goal;
use crate::control::Control;
use crate::error::SearchError;
use crate::position::{AXES, Position, scale};
use crate::verify::{Phase, cells_of, generations, moved, phase};

/// The memory that the set of answers takes for each one beyond its cells, with room for the set to grow.
const BYTES_PER_ANSWER: u64 = 80;

pub(crate) struct Answers<'a> {
    goal: &'a Goal,
    control: &'a Control,
    /// The answers so far. Each cell is its index in the box, followed by eight bits for its state.
    seen: FxHashSet<Box<[u32]>>,
}

impl<'a> Answers<'a> {
    pub(crate) fn new(goal: &'a Goal, control: &'a Control) -> Self {
        Self { goal, control, seen: FxHashSet::default() }
    }

    /// The answer for a solution, or `None` if it was given before or does not fit the box.
    pub(crate) fn answer(&mut self, cells: Cells) -> Result<Option<Pattern>, SearchError> {
        let rule = self.goal.rule.local.rule();
        let phases = self.run(&Pattern::try_new(cells, rule.clone())?)?;
        if self.goal.known.is_some() {
            return self.in_picture(&phases[0]).map(Some);
        }
        let Some(chosen) = self.choose_phase(phases) else { return Ok(None) };
        let key = self.key(&chosen);
        let bytes = BYTES_PER_ANSWER + size_of_val(&*key) as u64;
        if !self.seen.insert(key) {
            return Ok(None);
        }
        self.control.reserve(bytes);
        let pattern = self.in_picture(&chosen)?;
        let phases = self.run(&pattern)?;
        let is_in_box = phases.iter().flatten().all(|&(position, _)| self.goal.contains(position));
        if is_in_box { Ok(Some(pattern)) } else { Err(SearchError::Unverified) }
    }

    /// The cells of the box as a pattern whose origin is the first of the known cells, if there are any.
    pub(crate) fn in_picture(&self, cells: &Phase) -> Result<Pattern, SearchError> {
        let cells = cells_of(moved(cells, scale(self.goal.known_origin, -1)))?;
        Ok(Pattern::try_new(cells, self.goal.rule.local.rule().clone())?)
    }

    /// Generations 0 to `period - 1`, once the engine has confirmed the least period and the displacement.
    fn run(&self, pattern: &Pattern) -> Result<Vec<Phase>, SearchError> {
        let goal = self.goal;
        let mut phases: Vec<_> = generations(pattern, goal.period as u64)?.iter().map(phase).collect();
        let repeats_after = |delay: i64| {
            goal.shift_after(delay).is_some_and(|shift| phases[delay as usize] == moved(&phases[0], shift))
        };
        if phases[0].is_empty() || (1..=goal.period).find(|&delay| repeats_after(delay)) != Some(goal.period)
        {
            return Err(SearchError::Unverified);
        }
        phases.pop();
        Ok(phases)
    }

    /// Of the phases from which a whole period fits the box, the one with the fewest cells, moved into the box.
    /// Every phase and position of one answer gives the same result.
    fn choose_phase(&self, mut phases: Vec<Phase>) -> Option<Phase> {
        let mut candidates = Vec::new();
        for start in 0..phases.len() {
            if (start as u64).is_multiple_of(self.goal.rule.local.cycle()) {
                let used = Cuboid::around(phases.iter().flatten().map(|&(position, _)| position))?;
                candidates.extend(self.shift_into_box(used).map(|shift| moved(&phases[start], shift)));
            }
            phases[start] = moved(&phases[start], self.goal.displacement);
        }
        candidates.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
    }

    /// The first allowed shift, in reading order, that puts `used` inside the box.
    fn shift_into_box(&self, used: Cuboid) -> Option<Position> {
        let end = AXES.map(|axis| match self.goal.open_axis {
            // A tiling repeats within two cells.
            Some(open) if open == axis => 2 - used.start[axis],
            _ => self.goal.bounds.end[axis] - used.end[axis] + 1,
        });
        Cuboid { start: scale(used.start, -1), end }.positions().find(|&shift| self.goal.allows_shift(shift))
    }

    fn key(&self, phase: &Phase) -> Box<[u32]> {
        let sides = self.goal.bounds.sides();
        let first = self.goal.open_axis.unwrap_or_default();
        let axes = AXES.map(|turn| (first + turn) % AXES.len());
        let index = |position: Position| {
            axes.iter().fold(0, |index, &axis| index * sides[axis] + position[axis]) as u32
        };
        phase.iter().map(|&(position, state)| index(position) << u8::BITS | u32::from(state)).collect()
    }
}
