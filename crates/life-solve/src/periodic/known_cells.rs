//! Works out what the known cells force, and where they contradict each other.

use super::goal::{Cell, Goal};
use crate::error::SearchError;
use crate::model::{Model, Variable};
use crate::position::add;
use crate::propagator::{Network, Propagator};

/// The value that the known cells force on each cell variable of `model`, if any.
pub(super) fn forced_values(
    goal: &Goal,
    model: &Model,
    variable: impl Fn(Cell) -> Variable,
) -> Result<Vec<Option<bool>>, SearchError> {
    let network = Network::new(model);
    let (Some(known), Some(mut propagator)) = (&goal.known, Propagator::new(&network)) else {
        return Ok(Vec::new());
    };
    for (position, generation, state) in known.cells() {
        let in_box = add(position, goal.known_origin);
        let mut values = goal.rule.history_of(state);
        if !values.all(|(age, is_live)| propagator.require(variable((in_box, generation - age)), is_live)) {
            return Err(SearchError::Contradiction { cell: position.into(), generation: generation as u64 });
        }
    }
    Ok((0..model.cells_end).map(|variable| propagator.value(variable)).collect())
}
