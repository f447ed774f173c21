//! The depth-first walk over the cell variables.

use super::dead_ends::{DeadEnds, Key, MAX_WINDOW_VARIABLES};
use super::plan::Plan;
use super::propagator::Propagator;
use crate::control::Control;
use crate::model::{Solution, Variable};

/// The value that is tried first.
const FIRST_VALUE: bool = true;

/// A dead end is remembered only if it took this many decisions to refute. Others are quicker to refute again.
const MIN_REMEMBERED_DECISIONS: u64 = 4;

/// A subtree, named by the decisions that lead to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefix {
    pub(super) len: usize,
    /// Bit `n` is the value of decision `n`.
    values: u64,
}

impl Prefix {
    pub(super) const MAX_LEN: usize = u64::BITS as usize;
}

/// How far the walk has come. All the variables before `next` are known and checked.
#[derive(Clone, Copy)]
struct Cursor {
    next: Variable,
    /// The comparisons whose pairs have all been equal so far.
    open: u32,
}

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

pub(super) struct Walker<'a> {
    plan: &'a Plan,
    control: &'a Control,
    propagator: Propagator<'a>,
    dead_ends: DeadEnds,
    decisions: Vec<Decision>,
    decisions_made: u64,
    leaves_seen: u64,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        control: &'a Control,
        root: Propagator<'a>,
        dead_ends: DeadEnds,
    ) -> Self {
        Self {
            plan,
            control,
            propagator: root,
            dead_ends,
            decisions: Vec::new(),
            decisions_made: 0,
            leaves_seen: 0,
        }
    }

    /// Calls `visit` at each leaf below `prefix`, in order. A leaf is a solution, or a node at `max_depth` decisions.
    pub(super) fn walk(&mut self, prefix: Prefix, max_depth: usize, mut visit: impl FnMut(&Self)) {
        let root = self.propagator.assigned();
        let mut node = Some(Cursor { next: 0, open: self.plan.all_comparisons });
        while let Some(cursor) = node.filter(|_| !self.control.is_halted()) {
            node = match self.advance(cursor) {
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

    /// The decisions that lead to the current node, of which there must be at most [`Prefix::MAX_LEN`].
    pub(super) fn prefix(&self) -> Prefix {
        let values =
            self.decisions.iter().rfold(0, |values, decision| values << 1 | u64::from(decision.value));
        Prefix { len: self.decisions.len(), values }
    }

    pub(super) fn solution(&self) -> Solution {
        Solution(self.propagator.live_bits().to_vec())
    }

    fn is_solved(&self, cursor: Cursor) -> bool {
        cursor.next as usize == self.plan.stages.len()
    }

    /// Moves the cursor past the known variables. Returns `None` if a comparison fails on the way.
    #[inline]
    fn advance(&self, Cursor { mut next, mut open }: Cursor) -> Option<Cursor> {
        while let Some(stage) = self.plan.stages.get(next as usize)
            && self.propagator.value(next).is_some()
        {
            if open & stage.checked != 0 {
                for check in &stage.checks {
                    let [own, other] = check.pair.map(|variable| self.propagator.value(variable));
                    if open & check.bit != 0 && own != other {
                        if check.is_symmetry && own != Some(FIRST_VALUE) {
                            return None;
                        }
                        open &= !check.bit;
                    }
                }
            }
            if open & stage.due != 0 {
                return None;
            }
            next += 1;
        }
        Some(Cursor { next, open })
    }

    /// Tries a first value for the cursor's variable. Returns `None` if that fails, or the state is a dead end.
    #[inline]
    fn decide(&mut self, cursor: Cursor, prefix: Prefix) -> Option<Cursor> {
        let stage = &self.plan.stages[cursor.next as usize];
        let starts_row = self.decisions.last().is_some_and(|last| last.cursor.next < stage.row_start);
        let has_key = starts_row && cursor.next - stage.window_start <= MAX_WINDOW_VARIABLES;
        if has_key && self.dead_ends.contains(&self.key(cursor)) {
            return None;
        }
        let depth = self.decisions.len();
        let is_free = depth >= prefix.len;
        let value = if is_free { FIRST_VALUE } else { prefix.values >> depth & 1 == 1 };
        self.decisions.push(Decision {
            cursor,
            value,
            has_alternative: is_free,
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
    fn backtrack(&mut self, prefix: Prefix) -> Option<Cursor> {
        loop {
            let decision = self.decisions.get_mut(prefix.len..)?.last_mut()?;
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
    fn key(&self, Cursor { next, open }: Cursor) -> Key {
        let start = self.plan.stages[next as usize].window_start;
        Key::new(start, next, open, self.propagator.population(), self.propagator.live_bits())
    }
}
