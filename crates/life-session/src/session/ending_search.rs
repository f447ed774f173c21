//! Finds out how a run will end, in the background and somewhat ahead of what is shown.
//!
//! Each search looks twice as far ahead as the one before, and starts when the run has reached the end of that one.
//! So a run costs only a few times as much as it would alone.

use std::sync::Arc;
use std::time::Duration;

use life_core::{BigUint, Classifier, EndingKind, Pattern};
use num_traits::ToPrimitive;

use crate::host::{Host, Worker};
use crate::jobs::{FoundEnding, Job, Work};

const FIRST_GENERATIONS_AHEAD: u64 = 2048;
/// A larger pattern is not searched, because that would slow its run.
const MAX_POPULATION: u64 = 1 << 21;

/// How a run ends, and from which generation.
pub(crate) struct KnownEnding {
    pub(crate) generation: BigUint,
    pub(crate) kind: EndingKind,
    pub(crate) sentence: String,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Searching(Box<dyn Worker>),
    Found(KnownEnding),
    GivenUp,
}

/// The search for the ending of one run. An edit calls for a new one.
#[derive(Default)]
pub(super) struct EndingSearch {
    state: State,
    /// The generation that the first search began at.
    first_generation: Option<BigUint>,
    /// No ending begins before this generation.
    searched_to: BigUint,
    generations_ahead: u64,
}

impl EndingSearch {
    /// Starts a search from `pattern` if one is due. The run is about to advance by `stride` generations.
    pub(super) fn advance(&mut self, host: &dyn Host, pattern: &Arc<Pattern>, stride: &BigUint) {
        let generation = pattern.generation();
        if !matches!(self.state, State::Idle) || generation + stride <= self.searched_to {
            return;
        }
        let is_affordable = !pattern.prefers_quadtree() && pattern.population() <= MAX_POPULATION.into();
        let Some(mut worker) = is_affordable.then(|| host.start_worker().ok()).flatten() else {
            self.state = State::GivenUp;
            return;
        };
        let wanted = stride.to_u64().unwrap_or(u64::MAX).max(self.generations_ahead).saturating_mul(2);
        self.generations_ahead = wanted.clamp(FIRST_GENERATIONS_AHEAD, Classifier::MAX_GENERATIONS);
        let follows_gap = self.first_generation.is_some() && *generation > self.searched_to;
        let work = Work::Ending { generations: self.generations_ahead, follows_gap };
        worker.post(Job { work, pattern: Some(pattern.clone()) });
        self.first_generation.get_or_insert_with(|| generation.clone());
        self.searched_to = generation + self.generations_ahead;
        self.state = State::Searching(worker);
    }

    /// Takes the result of the search under way, if it is ready.
    pub(super) fn poll(&mut self) {
        let State::Searching(worker) = &mut self.state else { return };
        let Some(outcome) = worker.take(Duration::ZERO) else { return };
        let found = outcome.into_message().ok().and_then(|message| serde_json::from_value(message.0).ok());
        self.state = match found {
            Some(FoundEnding::NotYet) => State::Idle,
            Some(FoundEnding::Ends { generation, kind, sentence }) => {
                match (generation.parse(), kind.parse()) {
                    (Ok(generation), Ok(kind)) => State::Found(KnownEnding { generation, kind, sentence }),
                    _ => State::GivenUp,
                }
            }
            _ => State::GivenUp,
        };
    }

    /// Whether what has been found holds for the run at `generation`. An earlier one may precede an edit.
    pub(super) fn covers(&self, generation: &BigUint) -> bool {
        self.first_generation.as_ref().is_none_or(|first| first <= generation)
    }

    /// The ending, if it has begun by `generation`.
    pub(super) fn reached_by(&self, generation: &BigUint) -> Option<&KnownEnding> {
        match &self.state {
            State::Found(ending) if ending.generation <= *generation => Some(ending),
            _ => None,
        }
    }
}
