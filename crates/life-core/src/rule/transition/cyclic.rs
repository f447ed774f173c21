//! The transition of a cyclic cellular automaton.

use super::{Neighbourhood, Offset, successor};
use crate::geometry::Point;

/// A cell advances to the next state, modulo `states`, if at least `threshold` neighbours are in that state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cyclic {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) threshold: u16,
    pub(crate) states: u16,
}

impl Cyclic {
    #[inline]
    pub(super) fn next(&self, position: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let state = cell([0; 3]);
        let next_state = successor(state, self.states);
        let count =
            self.neighbourhood.at(position).iter().filter(|&&(offset, _)| cell(offset) == next_state).count();
        if count >= self.threshold.into() { next_state } else { state }
    }
}
