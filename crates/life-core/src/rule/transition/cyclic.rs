//! States in a ring: a cell moves on to the next when enough of its neighbours are already there.

use super::{Neighbourhood, Offset, successor};
use crate::geometry::Point;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cyclic {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) threshold: u16,
    pub(crate) states: u16,
}

impl Cyclic {
    #[inline]
    pub(super) fn next(&self, place: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let state = cell([0; 3]);
        let ahead = successor(state, self.states);
        let count = self.neighbourhood.at(place).iter().filter(|&&(offset, _)| cell(offset) == ahead).count();
        if count >= self.threshold.into() { ahead } else { state }
    }
}
