//! What the row search does as it passes each cell variable: the comparisons to advance, and what still matters.

use super::dead_ends::{Key, MAX_COMPARISONS, MAX_WINDOW_VARIABLES};
use crate::model::{FIRST_CELL, Model, Variable};

/// The value that is tried first.
pub(super) const FIRST_VALUE: bool = true;

/// How far a search has come. All the variables before `next` are known and checked.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) next: Variable,
    /// The comparisons whose pairs have all been equal so far.
    pub(super) open: u32,
}

/// One pair of a comparison. It is tested while the comparison is *open*, which means equal so far.
#[derive(Clone, Copy)]
struct Check {
    /// The comparison's bit in the set of open comparisons.
    bit: u32,
    pair: [Variable; 2],
    /// Whether the comparison is with a symmetric image, and not a distinction.
    is_symmetry: bool,
}

/// The work at one variable.
#[derive(Clone, Default)]
pub(super) struct Stage {
    /// The pairs that can be tested once this variable and all before it are known.
    checks: Vec<Check>,
    /// The comparisons that `checks` belong to.
    pub(super) checked: u32,
    /// The distinctions that have no pair after these, and fail if they are still open.
    pub(super) due: u32,
    /// No constraint joins a variable before this one to the stage's own variable or a later one.
    window_start: Variable,
    pub(super) row_start: Variable,
}

pub(super) struct Plan {
    /// One stage for each constant and each cell variable.
    pub(super) stages: Vec<Stage>,
    /// A bit for each comparison.
    all_comparisons: u32,
}

impl Plan {
    pub(super) fn new(model: &Model) -> Self {
        let stage = |(window_start, &row_start)| Stage { window_start, row_start, ..Stage::default() };
        let mut plan = Self { stages: (0..).zip(&model.row_starts).map(stage).collect(), all_comparisons: 0 };
        for &span in &model.spans {
            plan.add_span(span);
        }
        for distinction in &model.distinctions {
            let mut pairs = distinction.clone();
            pairs.sort_by_key(|&[a, b]| a.max(b));
            plan.add_comparison(&pairs, false);
        }
        // Leaving out a symmetry only makes the search find more copies of each answer.
        for symmetry in model.symmetries.iter().take(MAX_COMPARISONS - model.distinctions.len()) {
            plan.add_comparison(symmetry, true);
        }
        let mut earliest = Variable::MAX;
        for stage in plan.stages.iter_mut().rev() {
            earliest = earliest.min(stage.window_start);
            stage.window_start = earliest;
        }
        plan
    }

    pub(super) fn start(&self) -> Cursor {
        Cursor { next: 0, open: self.all_comparisons }
    }

    /// Moves the cursor past the variables that have a value. Returns `None` if a comparison fails on the way.
    #[inline]
    pub(super) fn advance(
        &self,
        Cursor { mut next, mut open }: Cursor,
        value: impl Fn(Variable) -> Option<bool>,
    ) -> Option<Cursor> {
        while let Some(stage) = self.stages.get(next as usize)
            && value(next).is_some()
        {
            if open & stage.checked != 0 {
                for check in &stage.checks {
                    let [own, other] = check.pair.map(&value);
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

    /// Whether the variables that still matter when `next` is decided fit in a [`Key`].
    #[inline]
    pub(super) fn fits_key(&self, next: Variable) -> bool {
        next - self.stages[next as usize].window_start <= MAX_WINDOW_VARIABLES
    }

    /// The state of the search at a cursor for which [`fits_key`](Self::fits_key) holds.
    #[inline]
    pub(super) fn key(&self, Cursor { next, open }: Cursor, population: u32, live_bits: &[u64]) -> Key {
        Key::new(self.stages[next as usize].window_start, next, open, population, live_bits)
    }

    fn add_span(&mut self, [first, last]: [Variable; 2]) {
        let start = &mut self.stages[last as usize].window_start;
        *start = first.min(*start);
    }

    fn add_comparison(&mut self, pairs: &[[Variable; 2]], is_symmetry: bool) {
        let bit = self.all_comparisons + 1;
        self.all_comparisons |= bit;
        // The pairs are tested in order, so none is ready before those ahead of it.
        let mut ready = 0;
        for &pair in pairs.iter().filter(|[a, b]| a != b) {
            ready = ready.max(pair[0]).max(pair[1]);
            for variable in pair.into_iter().filter(|&variable| variable >= FIRST_CELL) {
                self.add_span([variable, ready]);
            }
            let stage = &mut self.stages[ready as usize];
            stage.checks.push(Check { bit, pair, is_symmetry });
            stage.checked |= bit;
        }
        if !is_symmetry {
            self.stages[ready as usize].due |= bit;
        }
    }
}
