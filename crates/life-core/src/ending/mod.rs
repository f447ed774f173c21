//! Finds how a pattern ends: whether it dies, repeats, settles into separate objects or keeps growing.
//!
//! Populations only suggest when to examine the cells; every ending is confirmed on the cells themselves.
//!
//! - [`bounded`]: on a bounded grid the only ending is an exact repeat. [`bitboard`] is a fast path for tiny grids.
//! - [`unbounded`]: on the infinite plane the pattern runs until it is [`ash`], a set of periodic objects that
//!   can never collide. Extrapolating the objects backward then gives the generation at which it settled.
//! - [`growth`]: or it is proved to be a gun, rake or puffer that nothing can stop.
//! - [`identity`]: measures the pattern once its ending is known.
//!
//! This module uses engines only to step and to read populations and cells. [`context`] holds all that it needs
//! to know about a rule.

mod ash;
mod bitboard;
mod bounded;
mod context;
mod growth;
mod identity;
mod object_names;
mod periodicity;
mod remains;
mod unbounded;
mod verdict;

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ash::census_of;
use ash::object::ObjectCache;
use bitboard::BitboardClassifier;
use context::RuleContext;
pub use identity::{Identity, Measurements, Rotor};
pub use object_names::common_name_under;
pub use remains::Piece;
use remains::{Classification, Remains};
use unbounded::CommonAshClassifier;
use verdict::Budget;
pub(crate) use verdict::CONFIRMATION_GENERATIONS;
pub use verdict::{Ending, EndingKind, Growth, ObjectKind, ParseEndingKindError, UndecidedReason};

use crate::BigInt;
use crate::cells::Cells;
use crate::engine::CompiledRule;
use crate::geometry::Cuboid;
use crate::limits::LimitError;
use crate::pattern::CellStorage;
use crate::pattern::history;
use crate::pattern::{Metadata, Pattern};
use crate::rule::Grid;

/// The default work limit for two-state 3x3 rules, in cells times generations. It takes under a second, and is
/// above the work of the longest-lived 16x16 soups known in Life.
const DEFAULT_BINARY_WORK: u64 = 200_000_000;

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
#[derive(Default)]
pub struct Classifier {
    max_generations: Option<u64>,
    max_growth: Option<u64>,
    max_work: Option<u64>,
    lists_partial: bool,
    stop: Option<Arc<AtomicBool>>,
    cache: Option<RuleCache>,
}

/// How much of a classification the caller needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// The ending, except the apgcode of the whole.
    Census,
    Ending,
    /// The ending, and where its objects lie.
    Remains,
}

/// What a classifier keeps from one pattern to the next while the rule stays the same.
struct RuleCache {
    /// The rule, compiled for the pattern's own grid.
    compiled_rule: CompiledRule,
    object_cache: ObjectCache,
    /// The fast path, if the grid fits in a `u64`.
    bitboard: Option<BitboardClassifier>,
    /// The fast path for soups on the infinite plane.
    common_ash: Option<CommonAshClassifier>,
}

impl RuleCache {
    fn new(pattern: &Pattern, cells: &Cells) -> Self {
        let rule = pattern.rule();
        let object_cache = ObjectCache::new(RuleContext::new(rule, pattern.parity(), cells));
        Self {
            compiled_rule: CompiledRule::new(rule, cells.planes()),
            bitboard: BitboardClassifier::new(rule),
            common_ash: (rule.grid() == Grid::Infinite)
                .then(|| CommonAshClassifier::new(&object_cache))
                .flatten(),
            object_cache,
        }
    }

    /// The cache in `slot`, which is replaced first if it was made for another rule.
    fn get<'a>(slot: &'a mut Option<Self>, pattern: &Pattern, cells: &Cells) -> &'a mut Self {
        slot.take_if(|cache| !cache.is_valid_for(pattern, cells));
        slot.get_or_insert_with(|| Self::new(pattern, cells))
    }

    fn is_valid_for(&self, pattern: &Pattern, cells: &Cells) -> bool {
        self.compiled_rule.suits(pattern.rule(), cells.planes())
            && self.object_cache.context.matches_parity(pattern.parity())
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
        Self { max_generations: Some(generations), ..self }
    }

    /// Sets the growth limit. A pattern that gains more cells than this is [`EndingKind::Undecided`].
    #[must_use]
    pub fn max_growth(self, cells: u64) -> Self {
        Self { max_growth: Some(cells), ..self }
    }

    /// Sets the work limit, which keeps a pattern that grows slowly and never settles from taking long. The work
    /// of a run on the infinite plane is the number of cells that it has gained, summed over its generations.
    ///
    /// The default is 2 * 10^8 for two-state rules on the 3x3 neighbourhood, and a tenth of that for other rules,
    /// which are slower to run. If either of the other limits has been raised, the default is no limit.
    #[must_use]
    pub fn max_work(self, cell_generations: u64) -> Self {
        Self { max_work: Some(cell_generations), ..self }
    }

    /// Whether a growing or undecided pattern gets a census, of the objects that have settled or escaped so far.
    #[must_use]
    pub fn partial_census(self, is_wanted: bool) -> Self {
        Self { lists_partial: is_wanted, ..self }
    }

    /// Sets a flag that another thread can raise to make the classifier give up soon, with [`UndecidedReason::Stopped`].
    #[must_use]
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Finds how `pattern` ends. The pattern as given counts as generation 0.
    ///
    /// A run that meets one of the library's own limits is [`EndingKind::Undecided`] at the generation that it had
    /// reached, and [`Ending::error`] names the limit. The population is capped at `u64::MAX`.
    pub fn classify(&mut self, pattern: &Pattern) -> Ending {
        self.classify_in(pattern, Detail::Ending)
    }

    /// As [`classify`](Self::classify), but the ending may lack the apgcode of the whole final pattern.
    pub(crate) fn classify_for_census(&mut self, pattern: &Pattern) -> Ending {
        self.classify_in(pattern, Detail::Census)
    }

    #[inline]
    fn classify_in(&mut self, pattern: &Pattern, detail: Detail) -> Ending {
        // Passing a pattern back from `simplified` is a large copy, which shows in a search of small boards.
        let is_simple = pattern.storage.as_list().is_some() && pattern.rule().base_rule().is_none();
        let outcome = if is_simple {
            self.run(pattern, detail)
        } else {
            simplified(pattern).and_then(|(simple, _)| self.run(&simple, detail))
        };
        match outcome {
            Ok(outcome) => outcome.ending,
            Err(error) => Ending::cut_short(error, 0, pattern.population().try_into().unwrap_or(u64::MAX)),
        }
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
        let ending = self.classify(pattern);
        if let Some(error) = ending.error { Err(error) } else { Ok(ending) }
    }

    /// Finds how `pattern` ends, and measures what it has become.
    pub fn identify(&mut self, pattern: &Pattern) -> Identity {
        let ending = self.classify(pattern);
        self.measure(pattern, ending)
    }

    /// Measures what `pattern` has become, given the `ending` that was found for it.
    pub fn measure(&self, pattern: &Pattern, ending: Ending) -> Identity {
        let simple = simplified(pattern).map_or(Cow::Borrowed(pattern), |(simple, _)| simple);
        Identity::new(&simple, ending)
    }

    /// Finds how `pattern` ends, and cuts the ending into its objects, each where it lies.
    ///
    /// A growing pattern gives its sources. With [`partial_census`](Self::partial_census), a growing or undecided
    /// pattern also gives what it has made so far. On a bounded grid the whole final board is one piece.
    ///
    /// ```
    /// use life_core::Classifier;
    ///
    /// let (_, pieces) = Classifier::default().split(&"3o$bo!".parse()?)?;
    /// let names: Vec<_> = pieces.iter().map(|piece| piece.apgcode.as_ref()?.common_name()).collect();
    /// assert_eq!(names, [Some("blinker"); 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn split(&mut self, pattern: &Pattern) -> Result<(Ending, Vec<Piece>), LimitError> {
        let (simple, move_back) = simplified(pattern)?;
        let Classification { ending, mut remains } = self.run(&simple, Detail::Remains)?;
        if let Some(error) = ending.error {
            return Err(error);
        }
        let cache = RuleCache::get(&mut self.cache, &simple, simple.cells()?);
        let is_board = simple.rule().grid() != Grid::Infinite && ending.period.is_some();
        if is_board {
            let mut engine = cache.compiled_rule.start_low_latency(simple.parity(), simple.cells()?)?;
            engine.step(ending.generation)?;
            remains =
                Some(Remains { generation: ending.generation, ash: None, others: vec![engine.cells()?] });
        }
        let Some(remains) = remains else { return Ok((ending, Vec::new())) };
        let generation = pattern.generation() + remains.generation;
        let mut pieces = Vec::new();
        for (cells, apgcode) in remains.pieces(&cache.object_cache.context)? {
            let mut storage = CellStorage::List(cells);
            if let Some(shift) = &move_back {
                storage = CellStorage::from_quadtree(storage.to_quadtree()?.moved(shift)?)?;
            }
            let rule = simple.rule().clone();
            let pattern =
                Pattern { storage, rule, generation: generation.clone(), metadata: Metadata::default() };
            pieces.push(Piece { pattern, apgcode: if is_board { ending.apgcode.clone() } else { apgcode } });
        }
        Ok((ending, pieces))
    }

    /// The box around the cells of `pattern` as it is now, less any small spaceships that are flying away from them.
    ///
    /// Returns `None` if the pattern is empty, holds only spaceships or is stored as a quadtree. Nothing escapes
    /// from a bounded grid. A spaceship that is not recognised only makes the box larger.
    pub fn bounds_without_escapes(&mut self, pattern: &Pattern) -> Option<Cuboid> {
        let cells = pattern.storage.as_list()?;
        if pattern.rule().grid() != Grid::Infinite {
            return cells.cuboid();
        }
        let object_cache = &mut RuleCache::get(&mut self.cache, pattern, cells).object_cache;
        ash::escapes::bounds_without_escapes(cells, pattern.rule().tiling(), object_cache)
            .unwrap_or(cells.cuboid())
    }

    /// Classifies a pattern that has been [`simplified`]. A limit that is met in the run is in [`Ending::error`].
    fn run(&mut self, pattern: &Pattern, detail: Detail) -> Result<Classification, LimitError> {
        let cells = pattern.storage.as_list().ok_or(LimitError::Quadtree)?;
        let cache = RuleCache::get(&mut self.cache, pattern, cells);
        let generations = self.max_generations.unwrap_or(Self::MAX_GENERATIONS);
        let growth = self.max_growth.unwrap_or(Self::MAX_GROWTH);
        let is_raised = generations > Self::MAX_GENERATIONS || growth > Self::MAX_GROWTH;
        let work = self.max_work.unwrap_or(if is_raised {
            u64::MAX
        } else {
            DEFAULT_BINARY_WORK / cache.object_cache.context.slowdown
        });
        let limits = Budget { generations, growth, work, stop: self.stop.as_deref() };

        let object_cache = &mut cache.object_cache;
        if detail != Detail::Remains
            && let Some(common_ash) = &mut cache.common_ash
            && let Some(ending) = common_ash.classify(cells, limits, detail == Detail::Ending, object_cache)
        {
            return Ok(ending.into());
        }
        let mut outcome = match (&mut cache.bitboard, pattern.rule().grid()) {
            (Some(bitboard), _) => return Ok(bitboard.classify(cells, limits, object_cache)?.into()),
            (None, Grid::Infinite) => unbounded::classify(cells, limits, self.lists_partial, object_cache)?,
            (None, _) => bounded::classify(&cache.compiled_rule, cells, limits, object_cache)?.into(),
        };
        if let (EndingKind::Growth | EndingKind::Undecided, Some(remains)) =
            (outcome.ending.end, &mut outcome.remains)
        {
            remains.ash.take_if(|_| !self.lists_partial);
            outcome.ending.objects =
                remains.ash.as_ref().map(|(ash, _)| census_of(ash.objects())).unwrap_or_default();
        }
        Ok(outcome)
    }
}

/// A pattern with the same ending that is easier to run, and the move that undoes any that was made.
///
/// - A small pattern may be a quadtree only because its coordinates are huge. Near the origin it can be a list.
/// - The marks and trails of a History or Super pattern are dropped, unless a wall can affect the live cells.
fn simplified(pattern: &Pattern) -> Result<(Cow<'_, Pattern>, Option<[BigInt; 2]>), LimitError> {
    let mut simple = Cow::Borrowed(pattern);
    let mut move_back = None;
    if let CellStorage::Quadtree(quadtree) = &pattern.storage
        && let Some(bounds) = &quadtree.bounds
    {
        // The shift is even, because some rules depend on the parity of a cell's coordinates.
        let corner = [bounds.x(), bounds.y()].map(|coordinate| coordinate >> 1_u8 << 1_u8);
        simple.to_mut().storage =
            CellStorage::from_quadtree(quadtree.moved(&corner.clone().map(|coordinate| -coordinate))?)?;
        move_back = Some(corner);
    }
    if let Some(base_rule) = pattern.rule().base_rule()
        && let Some(cells) = simple.storage.as_list().filter(|cells| !history::has_walls(cells))
    {
        let storage = CellStorage::List(history::live_cells(cells)?);
        simple = Cow::Owned(Pattern {
            storage,
            rule: base_rule,
            generation: pattern.generation().clone(),
            metadata: Metadata::default(),
        });
    }
    Ok((simple, move_back))
}

#[cfg(test)]
mod tests;
