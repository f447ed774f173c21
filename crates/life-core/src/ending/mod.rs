//! How a pattern ends.
//!
//! An answer is never a guess. Populations only say when to look; what is reported has been confirmed on
//! the cells. The one exception is [`EndingKind::Growth`], which is an observation.
//!
//! - On a bounded grid the only ending is an exact repeat: [`bounded`].
//! - On the infinite plane a run is watched until it falls apart into [`object`]s that repeat on their own
//!   and can never meet, which is [`ash`]. Running those backward says when that began: [`unbounded`].
//!
//! It asks an engine only for steps, populations and cells, and a rule only for what is in [`context`].

mod apgcode;
mod ash;
mod bitboard;
mod bounded;
mod context;
mod names;
mod periodicity;
mod unbounded;
mod verdict;

pub use apgcode::Apgcode;
use ash::object::Catalogue;
use bitboard::BitboardClassifier;
use context::RuleContext;
pub use names::common_name;
use verdict::Limits;
pub use verdict::{Ending, EndingKind, ParseEndingKindError};

use crate::engine::CompiledRule;
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::Grid;
use crate::storage::CellStorage;

/// Finds how patterns end. It remembers the objects that it has met, so one should be kept for many
/// patterns, one to a thread. That changes the time that it takes, and never an answer.
///
/// ```
/// use life_core::{Classifier, EndingKind};
///
/// let ending = Classifier::default().classify(&"b2o$2o$bo!".parse()?);
/// assert_eq!((ending.end, ending.generation, ending.population), (EndingKind::Mixed, 1103, 116));
/// let (commonest, count) = &ending.objects[0];
/// assert_eq!((commonest.common_name(), *count), (Some("block"), 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Classifier {
    limits: Limits,
    known: Option<Known>,
}

/// What is known under the rule of the last pattern.
struct Known {
    plan: CompiledRule,
    catalogue: Catalogue,
    small_games: Option<BitboardClassifier>,
}

impl Default for Classifier {
    fn default() -> Self {
        Self { limits: Limits { generations: Self::MAX_GENERATIONS, growth: Self::MAX_GROWTH }, known: None }
    }
}

impl Classifier {
    /// The default for [`max_generations`](Self::max_generations).
    pub const MAX_GENERATIONS: u64 = 100_000;

    /// The default for [`max_growth`](Self::max_growth).
    pub const MAX_GROWTH: u64 = 100_000;

    /// An ending that does not hold by this generation is [`EndingKind::Undecided`].
    #[must_use]
    pub fn max_generations(self, generations: u64) -> Self {
        Self { limits: Limits { generations, ..self.limits }, ..self }
    }

    /// A pattern that gains more cells than this is [`EndingKind::Undecided`].
    #[must_use]
    pub fn max_growth(self, cells: u64) -> Self {
        Self { limits: Limits { growth: cells, ..self.limits }, ..self }
    }

    /// How `pattern` ends. Generations are counted from the pattern as it is given.
    ///
    /// A run that goes past one of the library's own limits, or a tree of millions of cells, is undecided at
    /// generation 0. Its population is then given as at most 2^64 - 1.
    pub fn classify(&mut self, pattern: &Pattern) -> Ending {
        self.try_classify(pattern).unwrap_or_else(|_| {
            Ending::new(EndingKind::Undecided, 0, pattern.population().try_into().unwrap_or(u64::MAX))
        })
    }

    fn try_classify(&mut self, pattern: &Pattern) -> Result<Ending, LimitError> {
        // A pattern does the same wherever it is, and one that is only far away can be listed once it is near.
        let near = match &pattern.storage {
            CellStorage::Quadtree(tree) if let Some(bounds) = &tree.bounds => {
                Some(CellStorage::from_quadtree(
                    tree.moved(&[bounds.x(), bounds.y()].map(|place| -(place >> 1_u8 << 1_u8)))?,
                )?)
            }
            _ => None,
        };
        let (rule, cells) =
            (pattern.rule(), near.as_ref().unwrap_or(&pattern.storage).as_list().ok_or(LimitError::Cells)?);
        self.known.take_if(|Known { plan, catalogue: Catalogue { context, .. }, .. }| {
            !plan.suits(rule, cells.planes()) || pattern.parity() & (context.beat - 1) != context.phase
        });
        let Known { plan, catalogue, small_games } = self.known.get_or_insert_with(|| Known {
            plan: CompiledRule::new(rule, cells.planes()),
            catalogue: Catalogue::new(RuleContext::new(rule, pattern.parity(), cells)),
            small_games: BitboardClassifier::new(rule),
        });
        match (small_games, rule.grid()) {
            (Some(small), _) => small.classify(cells, self.limits, catalogue),
            (None, Grid::Infinite) => unbounded::classify(cells, self.limits, catalogue),
            (None, _) => bounded::classify(plan, cells, self.limits, catalogue),
        }
    }
}

#[cfg(test)]
mod tests;
