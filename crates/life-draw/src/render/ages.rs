//! Tracks the age of each cell, or the trail that it leaves, from one frame to the next.

use std::cmp::Ordering;
use std::iter;
use std::sync::Arc;

use life_core::{Cells, LimitError, Point};

use crate::options::Colouring;

/// The greatest age, in frames, that has its own colour. Older cells keep the colour of this age.
pub(crate) const MAX_AGE: u8 = 30;
/// The number of frames for which a dead cell leaves a trail.
pub(crate) const TRAIL_FRAMES: u8 = 20;

/// Replaces the state of each cell with a number that selects its colour.
///
/// For [`Colouring::Age`] the number is the age, from 1. For [`Colouring::Trails`] it is 1 for a live cell,
/// and counts up from 2 once the cell has died.
pub(crate) struct AgeTracker {
    colouring: Colouring,
    /// The result for the previous frame.
    previous: Arc<Cells>,
}

impl AgeTracker {
    pub(crate) fn new(colouring: Colouring) -> Self {
        Self { colouring, previous: Arc::default() }
    }

    /// Returns the ages or trails for the next frame, or `None` if cells are coloured by state.
    pub(crate) fn recolour(&mut self, cells: &Cells) -> Result<Option<Arc<Cells>>, LimitError> {
        let colouring = self.colouring;
        if colouring == Colouring::State {
            return Ok(None);
        }
        // Both lists are sorted by layer, row and column, so one merge visits every cell that is in either.
        let sort_key = |point: &Point| (point.z, point.y, point.x);
        let mut previous = self.previous.states().peekable();
        let mut live = cells.points().peekable();
        let merged = iter::from_fn(move || {
            let order = match (previous.peek(), live.peek()) {
                (Some((old, _)), Some(new)) => sort_key(old).cmp(&sort_key(new)),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let old = previous.next_if(|_| order.is_le());
            let new = live.next_if(|_| order.is_ge());
            let point = new.or(old.map(|(point, _)| point))?;
            let old_value = old.map_or(0, |(_, value)| value);
            Some((point, next_value(colouring, old_value, new.is_some())))
        });
        self.previous = Arc::new(Cells::from_states(merged)?);
        Ok(Some(self.previous.clone()))
    }
}

/// The age or trail value of a cell that is alive now or had a nonzero value in the previous frame.
fn next_value(colouring: Colouring, old_value: u8, is_live: bool) -> u8 {
    match (colouring, is_live) {
        (Colouring::Age, true) => (old_value + 1).min(MAX_AGE),
        (_, true) => 1,
        (Colouring::Trails, false) if old_value <= TRAIL_FRAMES => old_value + 1,
        _ => 0,
    }
}
