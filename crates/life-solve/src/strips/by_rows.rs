//! Extends a narrow ship a whole row at a time, from [tables](crate::tables).
//!
//! Each row that has yet to be decided has a set of candidates. Choosing a row gives the candidates of the row below its
//! parent, and three tests then cut off most choices:
//!
//! ```text
//!   generation   t - 3        t - 2        t - 1        t          t + 1
//!   y - 1                                  known        known
//!   y            known        known        known        CHOSEN     narrowed (2)
//!   y + 1        candidates   candidates   new (1)
//!   y + 2        implied      implied (3)
//! ```
//!
//! 1. Some candidates of the generation before must produce the new ones.
//! 2. The chosen row narrows the candidates of its child, and they those of theirs.
//! 3. As in qfind, the rows that the candidates imply one row further down must produce each other too.

use super::expand::Walker;
use crate::strip_model::StripModel;
use crate::tables::{Row, RowRule, RowSet, Transitions, Triple};

/// The rows around one row of the buffer, as indices.
#[derive(Clone, Copy)]
struct Step {
    parents: Triple,
    /// The row whose middle parent this is.
    child: usize,
    /// The row whose choice gives this one its candidates.
    source: usize,
}

/// What all the threads share.
pub(super) struct RowTables<const WORDS: usize> {
    /// One for each layout.
    transitions: Vec<Transitions<WORDS>>,
    steps: Vec<Step>,
    window: usize,
    every_row: RowSet<WORDS>,
    /// The values that the known cells allow at each of the first depths.
    known: Vec<RowSet<WORDS>>,
}

impl<const WORDS: usize> RowTables<WORDS> {
    pub(super) fn new(model: &StripModel, rule: &RowRule, parents: &[Triple<isize>]) -> Self {
        let len = model.shape.buffer_len();
        let step = |index: usize| {
            let Triple { above, middle, below, layout } = parents[index % parents.len()];
            let [above, middle, below] =
                [above, middle, below].map(|offset| index.saturating_add_signed(offset));
            Step { parents: Triple { above, middle, below, layout }, child: len, source: len }
        };
        let mut steps = Vec::from_iter((0..=len).map(step));
        for index in 0..len {
            let Triple { middle, below, .. } = steps[index].parents;
            steps[middle].child = index;
            if below < len {
                steps[below].source = index;
            }
        }
        let rows = || 0..1 << rule.width;
        let allowed = |values: &[Option<bool>]| {
            let bits = || values.iter().zip((0..rule.width).rev());
            RowSet::of(rows().filter(|row| bits().all(|(value, bit)| *value != Some(row >> bit & 1 == 0))))
        };
        Self {
            transitions: Transitions::all(rule),
            steps,
            window: model.shape.window,
            every_row: RowSet::of(rows()),
            known: model.known.chunks(rule.width as usize).map(allowed).collect(),
        }
    }
}

/// A row that is being decided.
#[derive(Clone, Copy)]
struct Decision<const WORDS: usize> {
    untried: RowSet<WORDS>,
    /// The values of the row below its parent that the generation before can produce.
    producible: RowSet<WORDS>,
    /// The length of the trail before the row.
    trail_len: usize,
}

pub(super) struct RowWalker<'a, const WORDS: usize> {
    tables: &'a RowTables<WORDS>,
    /// For each row whose source has been decided, the values that are still possible.
    candidates: Vec<RowSet<WORDS>>,
    decisions: Vec<Decision<WORDS>>,
    /// The index and the former candidates of each row that has been narrowed, oldest first.
    trail: Vec<(usize, RowSet<WORDS>)>,
    /// The depth of a row minus its index.
    depth_offset: isize,
}

impl<'a, const WORDS: usize> RowWalker<'a, WORDS> {
    pub(super) fn new(tables: &'a RowTables<WORDS>) -> Self {
        let blank = Decision { untried: RowSet::NONE, producible: RowSet::NONE, trail_len: 0 };
        let len = tables.steps.len();
        let (candidates, decisions) = (vec![RowSet::NONE; len], vec![blank; len]);
        Self { tables, candidates, decisions, trail: Vec::new(), depth_offset: 0 }
    }

    /// The parents of a row, and the table of their layout.
    #[inline(always)]
    fn parents(&self, index: usize) -> (Triple, &'a Transitions<WORDS>) {
        let parents = self.tables.steps[index].parents;
        (parents, &self.tables.transitions[parents.layout])
    }

    /// The values of a row that some candidate of its middle parent can become.
    #[inline(always)]
    fn producible(&self, rows: &[Row], index: usize) -> RowSet<WORDS> {
        let (parents, table) = self.parents(index);
        let mut producible = RowSet::NONE;
        self.candidates[parents.middle]
            .for_each(|middle| producible |= table.children(rows[parents.above], middle));
        producible
    }

    #[inline(always)]
    fn allowed(&self, index: usize) -> RowSet<WORDS> {
        *self.tables.known.get(index.wrapping_add_signed(self.depth_offset)).unwrap_or(&self.tables.every_row)
    }

    #[inline(always)]
    fn narrow(&mut self, index: usize, candidates: RowSet<WORDS>) {
        self.trail.push((index, self.candidates[index]));
        self.candidates[index] = candidates;
    }

    /// Test 2, for the row that has just been chosen.
    #[inline(always)]
    fn narrow_descendants(&mut self, rows: &[Row], chosen: usize) -> bool {
        let mut index = self.tables.steps[chosen].child;
        while self.tables.steps[index].source <= chosen {
            let narrowed = self.candidates[index] & self.producible(rows, index);
            if narrowed.is_empty() {
                return false;
            } else if narrowed == self.candidates[index] {
                break;
            }
            self.narrow(index, narrowed);
            index = self.tables.steps[index].child;
        }
        true
    }

    /// Test 3, for the row that has just got its candidates.
    #[inline(always)]
    fn has_next_rows(&self, rows: &[Row], new: usize) -> bool {
        let (parents, table) = self.parents(new);
        let (grandparents, earlier_table) = self.parents(parents.middle);
        let (above, earlier_above) = (rows[parents.above], rows[grandparents.above]);
        self.candidates[parents.middle].any(|parent| {
            let mut wanted = RowSet::NONE;
            (self.candidates[new] & table.children(above, parent))
                .for_each(|child| wanted |= table.rows_below(above, parent, child));
            !wanted.is_empty()
                && self.candidates[grandparents.middle].any(|grandparent| {
                    earlier_table
                        .rows_below(earlier_above, grandparent, parent)
                        .any(|below| !(earlier_table.children(grandparent, below) & wanted).is_empty())
                })
        })
    }
}

impl<const WORDS: usize> Walker for RowWalker<'_, WORDS> {
    fn start(&mut self, rows: &[Row], first: usize, depth: usize) -> bool {
        self.trail.clear();
        self.depth_offset = depth as isize - first as isize;
        let window = first - self.tables.window..first;
        for index in window.clone() {
            self.candidates[index] = RowSet::single(rows[index]);
        }
        for index in window {
            let (Triple { above, middle, below, .. }, table) = self.parents(index);
            if below >= first {
                let possible = table.rows_below(rows[above], rows[middle], rows[index]) & self.allowed(below);
                self.candidates[below] = possible & self.producible(rows, below);
            }
        }
        true
    }

    #[inline(always)]
    fn enter(&mut self, rows: &[Row], index: usize) {
        let (parents, table) = self.parents(index);
        self.decisions[index] = Decision {
            untried: self.candidates[index] & table.children(rows[parents.above], rows[parents.middle]),
            producible: self.producible(rows, parents.below) & self.allowed(parents.below),
            trail_len: self.trail.len(),
        };
    }

    #[inline(always)]
    fn advance(&mut self, rows: &mut [Row], index: usize) -> bool {
        let (parents, table) = self.parents(index);
        let (above, middle) = (rows[parents.above], rows[parents.middle]);
        while let Some(row) = self.decisions[index].untried.pop_least() {
            let Decision { producible, trail_len, .. } = &self.decisions[index];
            let below = table.rows_below(above, middle, row) & *producible;
            if below.is_empty() {
                continue;
            }
            for (narrowed, before) in self.trail.drain(*trail_len..).rev() {
                self.candidates[narrowed] = before;
            }
            rows[index] = row;
            self.narrow(index, RowSet::single(row));
            self.candidates[parents.below] = below;
            if self.narrow_descendants(rows, index) && self.has_next_rows(rows, parents.below) {
                return true;
            }
        }
        false
    }
}
