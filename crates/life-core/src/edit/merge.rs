//! Merges several patterns into one, keeping every cell at its position.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{EditError, impossible};
use crate::cells::{Builder, Word, occupied};
use crate::limits::{LimitError, MAX_WORDS};
use crate::pattern::{CellStorage, Metadata, Pattern};
use crate::quadtree::Quadtree;
use crate::rule::Rule;
use crate::text::excerpt;

/// Overlays patterns that have the same rule. Where two have a live cell, the later pattern's state wins.
///
/// The result keeps the generation if all the patterns agree on it, and otherwise restarts at 0 (or at 1, for odd
/// generations of a rule that alternates). The name, author and comments of a part do not describe the whole, so
/// they are kept only if there is just one pattern.
///
/// ```
/// let mut merger = life_core::Merger::new("2o!".parse()?)?;
/// merger.add("$2o!".parse()?)?;
/// assert_eq!(merger.finish()?, "2o$2o!".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Merger {
    rule: Rule,
    generation: BigUint,
    metadata: Metadata,
    /// The patterns up to and including the last one that was stored as a quadtree.
    earlier: Option<Arc<Quadtree>>,
    /// The patterns since then, as the eight bit planes of 64 cells at each (z, y, x).
    recent: FxHashMap<(i32, i64, i64), [u64; 8]>,
}

impl Merger {
    /// Starts with the pattern at the bottom.
    pub fn new(first: Pattern) -> Result<Self, EditError> {
        let Pattern { storage, rule, generation, metadata } = first;
        let mut merger = Self { rule, generation, metadata, earlier: None, recent: FxHashMap::default() };
        merger.overlay(storage)?;
        Ok(merger)
    }

    /// Adds `pattern` on top of the patterns so far.
    pub fn add(&mut self, pattern: Pattern) -> Result<(), EditError> {
        if pattern.rule != self.rule {
            let own = excerpt(&self.rule.to_string());
            let other = excerpt(&pattern.rule.to_string());
            // Two different rule files can have the same name.
            let other = if own == other { format!("another {other}") } else { other };
            return impossible(format!(
                "cannot merge a pattern of {other} with one of {own}; give them the same rule and grid"
            ));
        }
        let rule_period = self.rule.schedule().period();
        if &pattern.generation % rule_period != &self.generation % rule_period {
            return impossible(
                "under this rule odd and even generations differ, so they cannot be merged; step one of them once",
            );
        }
        if pattern.generation != self.generation {
            self.generation %= rule_period;
        }
        self.metadata = Metadata::default();
        Ok(self.overlay(pattern.storage)?)
    }

    fn overlay(&mut self, storage: CellStorage) -> Result<(), LimitError> {
        let cells = match storage {
            CellStorage::List(cells) => cells,
            CellStorage::Quadtree(tree) => {
                let merged = self.take_cells()?.to_quadtree()?.overlaid_with(&tree)?;
                self.earlier = Some(Arc::new(merged));
                return Ok(());
            }
        };
        for stack in cells.stacks() {
            let Word { x, y, z, .. } = stack[0];
            let planes = self.recent.entry((z, y, x)).or_default();
            let covered = occupied(stack);
            for plane in planes.iter_mut() {
                *plane &= !covered;
            }
            for word in stack {
                planes[usize::from(word.plane)] |= word.bits;
            }
        }
        if self.recent.len() > MAX_WORDS { Err(LimitError::Cells) } else { Ok(()) }
    }

    /// Removes and returns all the cells merged so far.
    fn take_cells(&mut self) -> Result<CellStorage, LimitError> {
        let mut builder = Builder::default();
        for ((z, y, x), planes) in self.recent.drain() {
            for (plane, bits) in (0..).zip(planes) {
                builder.put_word(Word { y, x, bits, z, plane });
            }
        }
        let recent = CellStorage::List(builder.finish()?);
        match self.earlier.take() {
            Some(earlier) => CellStorage::from_quadtree(earlier.overlaid_with(&*recent.to_quadtree()?)?),
            None => Ok(recent),
        }
    }

    /// The merged pattern.
    pub fn finish(mut self) -> Result<Pattern, EditError> {
        let storage = self.take_cells()?;
        Ok(Pattern { storage, rule: self.rule, generation: self.generation, metadata: self.metadata })
    }
}
