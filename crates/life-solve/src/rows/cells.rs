//! Decides one cell at a time, depth first. After each decision, every gate that it touches forces what it can, as
//! in lifesrc.

use super::dead_ends::{DeadEnds, Key};
use super::plan::{Cursor, FIRST_VALUE, Plan};
use super::subtrees::{self, Choice, Walk};
use crate::control::Control;
use crate::error::SearchError;
use crate::model::{Model, Solution};
use crate::parallel::Pool;
use crate::propagator::{Network, Propagator};

/// A dead end is remembered only if it took this many decisions to refute. Others are quicker to refute again.
const MIN_REMEMBERED_DECISIONS: u64 = 4;

/// A variable that was chosen and not forced.
struct Decision {
    cursor: Cursor,
    value: bool,
    has_alternative: bool,
    /// Whether the state before this decision can be remembered as a dead end.
    has_key: bool,
    /// The propagator's and the walker's counts before the decision.
    assigned: usize,
    decisions_made: u64,
    leaves_seen: u64,
}

struct CellWalker<'a> {
    plan: &'a Plan,
    control: &'a Control,
    propagator: Propagator<'a>,
    dead_ends: DeadEnds,
    decisions: Vec<Decision>,
    decisions_made: u64,
    leaves_seen: u64,
}

/// Sends the solutions to the pool's sink.
pub(super) fn solve(
    model: &Model,
    plan: &Plan,
    pool: &mut Pool<'_>,
    cache_bytes: u64,
) -> Result<(), SearchError> {
    let network = Network::new(model);
    let Some(root) = Propagator::new(&network) else { return Ok(()) };
    let control = pool.control;
    subtrees::walk_all(pool, cache_bytes, |dead_ends| CellWalker {
        plan,
        control,
        propagator: root.clone(),
        dead_ends,
        decisions: Vec::new(),
        decisions_made: 0,
        leaves_seen: 0,
    })
}

impl CellWalker<'_> {
    fn is_solved(&self, cursor: Cursor) -> bool {
        cursor.next as usize == self.plan.stages.len()
    }

    /// Tries a first value for the cursor's variable. Returns `None` if that fails, or the state is a dead end.
    #[inline]
    fn decide(&mut self, cursor: Cursor, prefix: &[Choice]) -> Option<Cursor> {
        let stage = &self.plan.stages[cursor.next as usize];
        let starts_row = self.decisions.last().is_some_and(|last| last.cursor.next < stage.row_start);
        let has_key = starts_row && self.plan.fits_key(cursor.next);
        if has_key && self.dead_ends.contains(&self.key(cursor)) {
            return None;
        }
        let given = prefix.get(self.decisions.len());
        let value = given.map_or(FIRST_VALUE, |&choice| choice == 1);
        self.decisions.push(Decision {
            cursor,
            value,
            has_alternative: given.is_none(),
            has_key,
            assigned: self.propagator.assigned(),
            decisions_made: self.decisions_made,
            leaves_seen: self.leaves_seen,
        });
        self.decisions_made += 1;
        self.propagator.assign(cursor.next, value).then_some(cursor)
    }

    /// Goes back to the latest decision below `prefix` whose other value is consistent, and takes that value.
    #[inline]
    fn backtrack(&mut self, prefix: &[Choice]) -> Option<Cursor> {
        loop {
            let decision = self.decisions.get_mut(prefix.len()..)?.last_mut()?;
            let cursor = decision.cursor;
            self.propagator.undo_to(decision.assigned);
            if decision.has_alternative {
                decision.has_alternative = false;
                decision.value = !decision.value;
                if self.propagator.assign(cursor.next, decision.value) {
                    return Some(cursor);
                }
            } else {
                let was_costly = self.decisions_made - decision.decisions_made >= MIN_REMEMBERED_DECISIONS;
                if decision.has_key && was_costly && decision.leaves_seen == self.leaves_seen {
                    self.dead_ends.insert(self.key(cursor));
                }
                self.decisions.pop();
            }
        }
    }

    #[inline]
    fn key(&self, cursor: Cursor) -> Key {
        self.plan.key(cursor, self.propagator.population(), self.propagator.live_bits())
    }
}

impl Walk for CellWalker<'_> {
    fn walk(&mut self, prefix: &[Choice], max_depth: usize, mut visit: impl FnMut(&Self)) {
        let root = self.propagator.assigned();
        let mut node = Some(self.plan.start());
        while let Some(cursor) = node.filter(|_| !self.control.is_halted()) {
            node = match self.plan.advance(cursor, |variable| self.propagator.value(variable)) {
                Some(cursor) if self.is_solved(cursor) || self.decisions.len() == max_depth => {
                    self.leaves_seen += 1;
                    visit(self);
                    None
                }
                Some(cursor) => self.decide(cursor, prefix),
                None => None,
            };
            node = node.or_else(|| self.backtrack(prefix));
        }
        self.decisions.clear();
        self.propagator.undo_to(root);
    }

    fn prefix(&self) -> Vec<Choice> {
        self.decisions.iter().map(|decision| decision.value.into()).collect()
    }

    fn solution(&self) -> Solution {
        self.propagator.live_bits().to_vec()
    }
}
