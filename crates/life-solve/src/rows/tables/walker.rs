//! The depth-first walk over whole rows.

use crate::control::Control;
use crate::model::{FIRST_CELL, LIVE, Solution, Variable, is_live};
use crate::row_model::{RowModel, Step};
use crate::rows::dead_ends::{DeadEnds, Key};
use crate::rows::plan::{Cursor, Plan};
use crate::rows::subtrees::{Choice, Walk};
use crate::tables::{Row, RowSet, Transitions};

/// A dead end is remembered only if it took this many rows to refute. Others are quicker to refute again.
const MIN_REMEMBERED_ROWS: u64 = 4;

/// A row that is being decided.
struct Decision<const WORDS: usize> {
    untried: RowSet<WORDS>,
    /// The values of the row below its parent that the generation before can produce.
    producible: RowSet<WORDS>,
    /// The comparisons that were open before the row.
    open: u32,
    /// The walker's counts before the row.
    rows_entered: u64,
    leaves_seen: u64,
}

pub(super) struct RowWalker<'a, const WORDS: usize> {
    model: &'a RowModel,
    tables: &'a [Transitions<WORDS>],
    plan: &'a Plan,
    control: &'a Control,
    dead_ends: DeadEnds,
    /// For each step, the comparisons that involve its variables.
    watched: Vec<u32>,
    rows: Vec<Row>,
    /// For each row, the values that the rows before it still allow.
    candidates: Vec<RowSet<WORDS>>,
    /// One bit for each variable. Those after the current row are stale.
    live_bits: Vec<u64>,
    decisions: Vec<Decision<WORDS>>,
    rows_entered: u64,
    leaves_seen: u64,
}

impl<'a, const WORDS: usize> RowWalker<'a, WORDS> {
    pub(super) fn new(
        model: &'a RowModel,
        tables: &'a [Transitions<WORDS>],
        plan: &'a Plan,
        control: &'a Control,
        dead_ends: DeadEnds,
    ) -> Self {
        let watched = |step: &Step| {
            let stages = step.variables.clone().map(|variable| &plan.stages[variable as usize]);
            stages.fold(0, |watched, stage| watched | stage.checked | stage.due)
        };
        let mut live_bits = vec![0; plan.stages.len() / 64 + 2];
        live_bits[0] = 1 << LIVE;
        Self {
            model,
            tables,
            plan,
            control,
            dead_ends,
            watched: model.steps.iter().map(watched).collect(),
            rows: vec![0; model.row_count],
            candidates: vec![RowSet::of([0]); model.row_count],
            live_bits,
            decisions: Vec::new(),
            rows_entered: 0,
            leaves_seen: 0,
        }
    }

    /// Starts to decide the next row, unless the state is a known dead end.
    #[inline]
    fn enter(&mut self, open: u32, prefix: &[Choice]) {
        let depth = self.decisions.len();
        let step @ Step { parents, grandparents, .. } = &self.model.steps[depth];
        let children =
            self.tables[parents.layout].children(self.rows[parents.above], self.rows[parents.middle]);
        let mut untried = self.candidates[depth] & children;
        if let Some(&choice) = prefix.get(depth) {
            untried = untried & RowSet::of([choice]);
        }
        if untried.is_empty() || self.key(step, open).is_some_and(|key| self.dead_ends.contains(&key)) {
            return;
        }

        let table = &self.tables[grandparents.layout];
        let above = self.rows[grandparents.above];
        let mut producible = RowSet::NONE;
        self.candidates[grandparents.middle].for_each(|middle| producible |= table.children(above, middle));
        if self.model.steps.get(parents.below).is_none_or(|below| below.variables.is_empty()) {
            producible = producible & RowSet::of([0]);
        }
        let Self { rows_entered, leaves_seen, .. } = *self;
        self.decisions.push(Decision { untried, producible, open, rows_entered, leaves_seen });
        self.rows_entered += 1;
    }

    /// Gives the latest undecided row its next possible value, going back as far as needed. Returns the comparisons
    /// that are then open, or `None` at the end of the walk.
    #[inline]
    fn next_value(&mut self, prefix_len: usize) -> Option<u32> {
        loop {
            let depth = self.decisions.len().checked_sub(1)?;
            let step @ Step { parents, .. } = &self.model.steps[depth];
            let decision = &mut self.decisions[depth];
            let open = decision.open;
            let Some(row) = decision.untried.pop_greatest() else {
                let was_costly = self.rows_entered - decision.rows_entered >= MIN_REMEMBERED_ROWS;
                let is_dead_end = depth >= prefix_len && decision.leaves_seen == self.leaves_seen;
                if was_costly
                    && is_dead_end
                    && let Some(key) = self.key(step, open)
                {
                    self.dead_ends.insert(key);
                }
                self.decisions.pop();
                continue;
            };
            let table = &self.tables[parents.layout];
            let below = table.rows_below(self.rows[parents.above], self.rows[parents.middle], row);
            let below = below & decision.producible;
            if below.is_empty() {
                continue;
            }
            self.candidates[parents.below] = below;
            self.rows[depth] = row;
            self.store_bits(step, row);
            if open & self.watched[depth] == 0 {
                return Some(open);
            }
            if let Some(open) = self.compare(Cursor { next: step.variables.start, open }, step.variables.end)
            {
                return Some(open);
            }
        }
    }

    #[inline]
    fn store_bits(&mut self, Step { variables, .. }: &Step, row: Row) {
        let index = variables.start as usize / 64;
        let shift = variables.start % 64;
        let bits = u128::from(row.reverse_bits() >> (Row::BITS - self.model.rule.width)) << shift;
        self.live_bits[index] = self.live_bits[index] & !(u64::MAX << shift) | bits as u64;
        self.live_bits[index + 1] = (bits >> 64) as u64;
    }

    /// Advances the comparisons over the variables before `end`, and returns those that stay open.
    fn compare(&self, cursor: Cursor, end: Variable) -> Option<u32> {
        let value = |variable: Variable| (variable < end).then(|| is_live(&self.live_bits, variable));
        Some(self.plan.advance(cursor, value)?.open)
    }

    /// The state before `step`. Looking up every state would cost more than it saves, so only one generation has keys.
    #[inline]
    fn key(&self, step: &Step, open: u32) -> Option<Key> {
        let next = step.variables.start;
        let has_key = step.generation == 0 && !step.variables.is_empty() && self.plan.fits_key(next);
        has_key.then(|| self.plan.key(Cursor { next, open }, 0, &self.live_bits))
    }
}

impl<const WORDS: usize> Walk for RowWalker<'_, WORDS> {
    fn walk(&mut self, prefix: &[Choice], max_depth: usize, mut visit: impl FnMut(&Self)) {
        let leaf_depth = max_depth.min(self.model.steps.len());
        let mut node = self.compare(self.plan.start(), FIRST_CELL);
        while let Some(open) = node.filter(|_| !self.control.is_halted()) {
            if self.decisions.len() == leaf_depth {
                self.leaves_seen += 1;
                visit(self);
            } else {
                self.enter(open, prefix);
            }
            node = self.next_value(prefix.len());
        }
        self.decisions.clear();
    }

    fn prefix(&self) -> Vec<Choice> {
        self.rows[..self.decisions.len()].to_vec()
    }

    fn solution(&self) -> Solution {
        self.live_bits.clone()
    }
}
