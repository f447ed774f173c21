//! The generations that led to the current pattern. A rule cannot be run backward, so stepping back means running
//! forward again from a checkpoint.

use std::collections::VecDeque;
use std::sync::Arc;

use life_core::{BigUint, Pattern, Tiling};
use num_traits::ToPrimitive;

/// The most checkpoints kept. It also limits the rows of a 1D space-time diagram and the points of the population plot.
const MAX_CHECKPOINTS: usize = 1024;
/// The bytes for a word of 64 cells together with its position. Each bit of the state needs its own word.
const WORD_BYTES: u64 = 32;
/// The size that is assumed for a quadtree, whose real size is not available.
const QUADTREE_BYTES: u64 = 16 << 20;

/// An upper estimate of the memory that a pattern takes.
fn estimated_bytes(pattern: &Pattern, population: &BigUint) -> u64 {
    if pattern.prefers_quadtree() {
        return QUADTREE_BYTES;
    }
    let Ok(cells) = pattern.cells() else { return QUADTREE_BYTES };
    let size = cells.bounds().unwrap_or_default().size();
    // A row can start and end with a partial word. In 3D the layers are not known, so only the population counts.
    let words_in_box = match pattern.rule().tiling() {
        Tiling::Cubic => u64::MAX,
        _ => (size.width() / 64 + 2).saturating_mul(size.height()),
    };
    let planes = u64::from(pattern.rule().states().next_power_of_two().ilog2());
    population.to_u64().unwrap_or(u64::MAX).min(words_in_box) * planes * WORD_BYTES
}

/// How a checkpoint came about. Only a step can be computed again from an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Step,
    RuleChange,
    /// The first pattern, or a change to the cells.
    Edit,
}

#[derive(Clone)]
struct Checkpoint {
    pattern: Arc<Pattern>,
    origin: Origin,
    bytes: u64,
    /// Counting the cells of a large pattern takes as long as a step, so it is done once.
    population: BigUint,
}

/// The current pattern and its past.
#[derive(Clone)]
pub(crate) struct Timeline {
    /// The pattern that a reset returns to: the last one whose cells were edited.
    pub(crate) start: Arc<Pattern>,
    current: Checkpoint,
    /// In order of generation. The first is never a step, so every later generation can be computed again.
    earlier: VecDeque<Checkpoint>,
    /// The generation and the population after each recent step.
    pub(crate) populations: VecDeque<[f64; 2]>,
}

impl Checkpoint {
    fn new(pattern: Arc<Pattern>, origin: Origin) -> Self {
        let population = pattern.population();
        Self { bytes: estimated_bytes(&pattern, &population), pattern, origin, population }
    }
}

impl Timeline {
    pub(super) fn new(start: Arc<Pattern>) -> Self {
        let current = Checkpoint::new(start.clone(), Origin::Edit);
        let mut timeline = Self { start, current, earlier: VecDeque::new(), populations: VecDeque::new() };
        timeline.record_population();
        timeline
    }

    pub(super) fn current(&self) -> &Arc<Pattern> {
        &self.current.pattern
    }

    /// The current pattern and then the checkpoints, from the newest.
    pub(crate) fn newest_first(&self) -> impl Iterator<Item = &Arc<Pattern>> {
        [&self.current].into_iter().chain(self.earlier.iter().rev()).map(|checkpoint| &checkpoint.pattern)
    }

    pub(crate) fn population(&self) -> &BigUint {
        &self.current.population
    }

    /// The first generation that can be stepped back to.
    pub(super) fn earliest_generation(&self) -> &BigUint {
        self.earlier.front().unwrap_or(&self.current).pattern.generation()
    }

    /// Replaces the current pattern with an edited one of the same generation.
    pub(super) fn edit(&mut self, pattern: Pattern) {
        self.current = Checkpoint::new(Arc::new(pattern), Origin::Edit);
        self.start = self.current().clone();
        self.record_population();
    }

    /// Replaces the current pattern with one of the same or a later generation, which a reset does not return to.
    pub(super) fn change_rule(&mut self, pattern: Pattern) {
        if pattern.generation() <= self.start.generation() {
            return self.edit(pattern);
        }
        if pattern.generation() > self.current().generation() {
            self.earlier.push_back(self.current.clone());
        }
        self.current = Checkpoint::new(Arc::new(pattern), Origin::RuleChange);
        self.record_population();
    }

    /// Moves to a computed generation, which may be later or earlier than the current one.
    pub(super) fn move_to(&mut self, pattern: Pattern) {
        self.earlier.push_back(self.current.clone());
        // Checkpoints at or after the new generation are dropped. Stepping back onto one keeps its origin.
        let mut origin = Origin::Step;
        while let Some(dropped) =
            self.earlier.pop_back_if(|checkpoint| checkpoint.pattern.generation() >= pattern.generation())
        {
            origin = if dropped.pattern.generation() == pattern.generation() {
                dropped.origin
            } else {
                Origin::Step
            };
        }
        self.current = Checkpoint::new(Arc::new(pattern), origin);
        if self.current().generation() < self.start.generation() {
            let checkpoints = self.earlier.iter().chain([&self.current]);
            let last_edit = checkpoints.rev().find(|checkpoint| checkpoint.origin == Origin::Edit);
            self.start = last_edit.unwrap_or(&self.current).pattern.clone();
        }
        self.record_population();
    }

    /// A copy without the checkpoints that can be computed again, to keep for undo.
    pub(super) fn compact_copy(&self) -> Self {
        let mut copy = self.clone();
        copy.earlier.retain(|checkpoint| checkpoint.origin != Origin::Step);
        copy
    }

    /// The estimated memory of the current pattern and the checkpoints.
    pub(super) fn bytes(&self) -> u64 {
        self.current.bytes + self.earlier.iter().map(|checkpoint| checkpoint.bytes).sum::<u64>()
    }

    /// Drops old checkpoints until the rest are within the limits. An edit is dropped only if no computed one is left.
    pub(super) fn trim(&mut self, max_bytes: u64) {
        while self.earlier.len() > 1 && (self.earlier.len() > MAX_CHECKPOINTS || self.bytes() > max_bytes) {
            let oldest_computed =
                self.earlier.iter().position(|checkpoint| checkpoint.origin == Origin::Step);
            self.earlier.remove(oldest_computed.unwrap_or(0));
        }
    }

    fn record_population(&mut self) {
        let pattern = &self.current.pattern;
        let sample = [pattern.generation(), self.population()].map(as_float);
        self.populations.retain(|[generation, _]| *generation < sample[0]);
        self.populations.push_back(sample);
        if self.populations.len() > MAX_CHECKPOINTS {
            self.populations.pop_front();
        }
    }
}

/// A number as a float, capped so that JSON can hold it and the browser's scripts can compute with it.
pub(crate) fn as_float(number: &impl ToPrimitive) -> f64 {
    const CAP: f64 = 1e250;
    number.to_f64().unwrap_or(CAP).clamp(-CAP, CAP)
}
