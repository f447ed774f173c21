//! How a pattern ends.
//!
//! An answer is never a guess. Populations only say when to look; what is reported has been confirmed on
//! the cells. The one exception is [`End::Growth`], which is an observation.
//!
//! - On a bounded grid the only ending is an exact repeat: [`bounded`].
//! - On the infinite plane a run is watched until it falls apart into [`object`]s that repeat on their own
//!   and can never meet, which is [`ash`]. Running those backward says when that began: [`unbounded`].
//!
//! It asks an engine only for steps, populations and cells, and a rule only for its range.

mod apgcode;
mod ash;
mod bounded;
mod groups;
mod meetings;
mod names;
mod object;
mod parts;
mod rhythm;
mod small;
mod summary;
mod unbounded;
mod verdict;

pub use apgcode::Apgcode;
pub use names::common_name;
use object::Catalogue;
use small::SmallGames;
use verdict::Limits;
pub use verdict::{End, Ending, UnknownEnd};

use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};

/// Finds how patterns end. It remembers the objects that it has met, so one should be kept for many
/// patterns, one to a thread. That changes the time that it takes, and never an answer.
///
/// ```
/// use life_core::{Classifier, End};
///
/// let ending = Classifier::default().classify(&"b2o$2o$bo!".parse()?);
/// assert_eq!((ending.end, ending.generation, ending.population), (End::Mixed, 1103, 116));
/// let (commonest, count) = &ending.objects[0];
/// assert_eq!((commonest.common_name(), *count), (Some("block"), 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Classifier {
    limits: Limits,
    /// What is known under the rule of the last pattern.
    rule: Rule,
    catalogue: Catalogue,
    small_games: Option<SmallGames>,
}

impl Default for Classifier {
    fn default() -> Self {
        let limits = Limits { generations: Self::MAX_GENERATIONS, growth: Self::MAX_GROWTH };
        Self { limits, rule: Rule::default(), catalogue: Catalogue::new(Rule::default()), small_games: None }
    }
}

impl Classifier {
    /// The default for [`max_generations`](Self::max_generations).
    pub const MAX_GENERATIONS: u64 = 100_000;

    /// The default for [`max_growth`](Self::max_growth).
    pub const MAX_GROWTH: u64 = 100_000;

    /// An ending that does not hold by this generation is [`End::Undecided`].
    #[must_use]
    pub fn max_generations(self, generations: u64) -> Self {
        Self { limits: Limits { generations, ..self.limits }, ..self }
    }

    /// A pattern that gains more cells than this is [`End::Undecided`].
    #[must_use]
    pub fn max_growth(self, cells: u64) -> Self {
        Self { limits: Limits { growth: cells, ..self.limits }, ..self }
    }

    /// How `pattern` ends. Generations are counted from the pattern as it is given.
    ///
    /// A run that goes past one of the library's own limits is undecided at generation 0.
    pub fn classify(&mut self, pattern: &Pattern) -> Ending {
        self.try_classify(pattern)
            .unwrap_or_else(|_| Ending::new(End::Undecided, 0, pattern.cells().population()))
    }

    fn try_classify(&mut self, pattern: &Pattern) -> Result<Ending, LimitError> {
        let (rule, cells) = (pattern.rule(), pattern.cells());
        if *rule != self.rule {
            self.rule = rule.clone();
            self.catalogue = Catalogue::new(rule.clone().on(Grid::Infinite));
            self.small_games = SmallGames::new(rule);
        }
        match (&mut self.small_games, rule.grid()) {
            (Some(small), _) => small.classify(cells, self.limits, &mut self.catalogue),
            (None, Grid::Infinite) => unbounded::classify(cells, self.limits, &mut self.catalogue),
            (None, _) => bounded::classify(rule, cells, self.limits, &mut self.catalogue),
        }
    }
}

#[cfg(test)]
mod tests;
