//! Extends a ship one cell at a time, under any rule. The gates of one buffer force what they can.

use super::expand::Walker;
use crate::model::{FIRST_CELL, Variable};
use crate::propagator::Propagator;
use crate::strip_model::StripModel;
use crate::tables::Row;

pub(super) struct CellWalker<'a> {
    model: &'a StripModel,
    propagator: Propagator<'a>,
    /// The number of variables that are assigned when the buffer is blank.
    constants: usize,
    /// For each cell: the number of variables that were assigned before it, and the next value to try.
    decisions: Vec<(usize, Row)>,
}

fn variable(index: usize) -> Variable {
    FIRST_CELL + index as Variable
}

impl<'a> CellWalker<'a> {
    pub(super) fn new(model: &'a StripModel, propagator: Propagator<'a>) -> Self {
        let decisions = vec![(0, 0); model.shape.buffer_len()];
        Self { model, constants: propagator.assigned(), propagator, decisions }
    }
}

impl Walker for CellWalker<'_> {
    fn start(&mut self, rows: &[Row], first: usize, depth: usize) -> bool {
        self.propagator.undo_to(self.constants);
        let window = (first - self.model.shape.window..first).map(|index| (index, rows[index] == 1));
        let known = (first..rows.len()).zip(self.model.known.iter().skip(depth));
        let mut values = window.chain(known.filter_map(|(index, &value)| Some((index, value?))));
        values.all(|(index, is_live)| self.propagator.require(variable(index), is_live))
    }

    #[inline]
    fn enter(&mut self, _: &[Row], index: usize) {
        self.decisions[index] = (self.propagator.assigned(), 0);
    }

    #[inline]
    fn advance(&mut self, rows: &mut [Row], index: usize) -> bool {
        let (assigned, next) = &mut self.decisions[index];
        while *next <= 1 {
            rows[index] = *next;
            *next += 1;
            self.propagator.undo_to(*assigned);
            if self.propagator.require(variable(index), rows[index] == 1) {
                return true;
            }
        }
        false
    }
}
