//! Finds how a pattern ends: whether it dies, repeats, settles into separate objects or keeps growing.
//!
//! Populations only suggest when to examine the cells; every ending is confirmed on the cells themselves. The
//! one exception is [`EndingKind::Growth`], which is observed in the population and not proved.
//!
//! - [`bounded`]: on a bounded grid the only ending is an exact repeat. [`bitboard`] is a fast path for tiny grids.
//! - [`unbounded`]: on the infinite plane the pattern runs until it is [`ash`], a set of periodic objects that
//!   can never collide. Extrapolating the objects backward then gives the generation at which it settled.
//!
//! This module uses engines only to step and to read populations and cells. [`context`] holds all that it needs
//! to know about a rule.

mod ash;
mod bitboard;
mod bounded;
mod context;
mod periodicity;
mod unbounded;
mod verdict;

use ash::object::Catalogue;
use bitboard::BitboardClassifier;
use context::RuleContext;
use verdict::Limits;
pub use verdict::{Ending, EndingKind, ParseEndingKindError};

use crate::cells::Cells;
use crate::engine::CompiledRule;
use crate::limits::LimitError;
use crate::marks;
use crate::pattern::{Metadata, Pattern};
use crate::rule::Grid;
use crate::storage::CellStorage;

/// Finds how patterns end.
///
/// A classifier caches the objects that it has identified, so keep one per thread and reuse it for many
/// patterns. The cache affects only the speed, never the result.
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
    cache: Option<RuleCache>,
}

/// What a classifier keeps from one pattern to the next while the rule stays the same.
struct RuleCache {
    /// The rule, compiled for the pattern's own grid.
    compiled_rule: CompiledRule,
    catalogue: Catalogue,
    /// The fast path, if the grid fits in a `u64`.
    bitboard: Option<BitboardClassifier>,
}

impl RuleCache {
    fn new(pattern: &Pattern, cells: &Cells) -> Self {
        let rule = pattern.rule();
        Self {
            compiled_rule: CompiledRule::new(rule, cells.planes()),
            catalogue: Catalogue::new(RuleContext::new(rule, pattern.parity(), cells)),
            bitboard: BitboardClassifier::new(rule),
        }
    }

    fn is_valid_for(&self, pattern: &Pattern, cells: &Cells) -> bool {
        self.compiled_rule.suits(pattern.rule(), cells.planes())
            && self.catalogue.context.matches_parity(pattern.parity())
    }
}

impl Default for Classifier {
    fn default() -> Self {
        Self { limits: Limits { generations: Self::MAX_GENERATIONS, growth: Self::MAX_GROWTH }, cache: None }
    }
}

impl Classifier {
    /// The default for [`max_generations`](Self::max_generations).
    pub const MAX_GENERATIONS: u64 = 100_000;

    /// The default for [`max_growth`](Self::max_growth).
    pub const MAX_GROWTH: u64 = 100_000;

    /// Sets the generation limit. A pattern that has not reached its ending by then is [`EndingKind::Undecided`].
    #[must_use]
    pub fn max_generations(self, generations: u64) -> Self {
        Self { limits: Limits { generations, ..self.limits }, ..self }
    }

    /// Sets the growth limit. A pattern that gains more cells than this is [`EndingKind::Undecided`].
    #[must_use]
    pub fn max_growth(self, cells: u64) -> Self {
        Self { limits: Limits { growth: cells, ..self.limits }, ..self }
    }

    /// Finds how `pattern` ends. The pattern as given counts as generation 0.
    ///
    /// Where [`try_classify`](Self::try_classify) returns an error, this method returns
    /// [`EndingKind::Undecided`] at generation 0, with the population capped at `u64::MAX`.
    pub fn classify(&mut self, pattern: &Pattern) -> Ending {
        self.try_classify(pattern).unwrap_or_else(|_| {
            Ending::new(EndingKind::Undecided, 0, pattern.population().try_into().unwrap_or(u64::MAX))
        })
    }

    /// Finds how `pattern` ends, or reports which of the library's limits prevented that.
    ///
    /// Reaching [`max_generations`](Self::max_generations) or [`max_growth`](Self::max_growth) is not an error:
    /// the result is then [`EndingKind::Undecided`].
    ///
    /// # Errors
    ///
    /// Fails if the run exceeds a limit such as the range of coordinates, or if the pattern has so many cells
    /// that it is stored as a quadtree.
    ///
    /// ```
    /// use life_core::{Classifier, LimitError};
    ///
    /// let glider_at_the_edge = "#CXRLE Pos=999999999999999997,0\nbo$2bo$3o!".parse()?;
    /// assert_eq!(Classifier::default().try_classify(&glider_at_the_edge), Err(LimitError::Coordinate));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn try_classify(&mut self, pattern: &Pattern) -> Result<Ending, LimitError> {
        let moved = quadtree_moved_to_origin(&pattern.storage)?;
        let storage = moved.as_ref().unwrap_or(&pattern.storage);
        let cells = storage.as_list().ok_or(LimitError::Cells)?;

        // Marks and trails cannot affect the live cells of a History or Super pattern, so they do not count.
        if let Some(base_rule) = pattern.rule().base_rule()
            && !marks::has_walls(cells)
        {
            let storage = CellStorage::List(marks::live_cells(cells)?);
            let generation = pattern.generation().clone();
            return self.try_classify(&Pattern {
                storage,
                rule: base_rule,
                generation,
                metadata: Metadata::default(),
            });
        }

        self.cache.take_if(|cache| !cache.is_valid_for(pattern, cells));
        let cache = self.cache.get_or_insert_with(|| RuleCache::new(pattern, cells));
        let catalogue = &mut cache.catalogue;
        match (&mut cache.bitboard, pattern.rule().grid()) {
            (Some(bitboard), _) => bitboard.classify(cells, self.limits, catalogue),
            (None, Grid::Infinite) => unbounded::classify(cells, self.limits, catalogue),
            (None, _) => bounded::classify(&cache.compiled_rule, cells, self.limits, catalogue),
        }
    }
}

/// Moves the cells of a quadtree to the origin, or returns `None` if `storage` is a list or is empty.
///
/// A small pattern may be a quadtree only because its coordinates are huge. Moving it does not change its ending,
/// and lets it be stored as a list.
fn quadtree_moved_to_origin(storage: &CellStorage) -> Result<Option<CellStorage>, LimitError> {
    let CellStorage::Quadtree(quadtree) = storage else { return Ok(None) };
    let Some(bounds) = &quadtree.bounds else { return Ok(None) };
    // The shift is even, because some rules depend on the parity of a cell's coordinates.
    let shift = [bounds.x(), bounds.y()].map(|coordinate| -(coordinate >> 1_u8 << 1_u8));
    Ok(Some(CellStorage::from_quadtree(quadtree.moved(&shift)?)?))
}

#[cfg(test)]
mod tests;
