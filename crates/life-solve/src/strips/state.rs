//! How far a search for ships of any length has got.

use life_core::Pattern;
use thiserror::Error;

use super::nodes::{Nodes, Status};
use crate::strip_model::Shape;

/// The state of a search for spaceships of any length. The default is that of a search which has not begun.
#[derive(Clone, Debug, Default)]
pub struct SearchState {
    pub(super) description: String,
    pub(super) shape: Shape,
    pub(super) nodes: Nodes,
    pub(super) solutions: Vec<Vec<u64>>,
    pub(super) greatest_depth: u32,
    /// The variables of the first node that had the greatest depth.
    pub(crate) longest: Vec<u64>,
    pub(crate) partial: Option<Pattern>,
}

/// Why a search cannot go on from a [`SearchState`].
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum StateError {
    /// The bytes are not those that were written.
    #[error("this is not the state of a search, or it is damaged")]
    Damaged,
    /// The state is larger than the memory that was allowed.
    #[error("the saved search needs more memory than is allowed")]
    TooLarge,
    /// The state belongs to another search.
    #[error("the saved search is not this one")]
    OtherSearch,
}

impl SearchState {
    /// The length of the longest front so far, in cells along the move.
    pub fn longest_length(&self) -> u64 {
        u64::from(self.greatest_depth) / self.shape.cycle.max(1) as u64
    }

    /// The longest front that the search had reached when it last returned. Its back is not yet that of a spaceship.
    pub fn partial(&self) -> Option<&Pattern> {
        self.partial.as_ref()
    }

    /// Whether the search has done any work that is worth saving.
    pub fn has_begun(&self) -> bool {
        self.nodes.nodes.first().is_some_and(|root| root.status == Status::Done)
    }

    /// The number of variables in a row, once that is settled.
    pub(crate) fn row_bits(&self) -> Option<usize> {
        (!self.nodes.is_empty()).then_some(self.shape.row_bits)
    }

    /// Makes a new state that of this search, and fails if a used one is not.
    pub(crate) fn describe(&mut self, description: String) -> Result<(), StateError> {
        settle(&mut self.description, description, self.nodes.is_empty())
    }

    /// Likewise for the shape of the search's rows.
    pub(crate) fn set_shape(&mut self, shape: Shape) -> Result<(), StateError> {
        settle(&mut self.shape, shape, self.nodes.is_empty())
    }
}

fn settle<T: PartialEq>(field: &mut T, value: T, is_new: bool) -> Result<(), StateError> {
    if !is_new && *field != value {
        return Err(StateError::OtherSearch);
    }
    *field = value;
    Ok(())
}
