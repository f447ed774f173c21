//! Joins patterns into one, each where it lies.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{EditError, impossible};
use crate::cells::{Builder, Word};
use crate::limits::{LimitError, MAX_WORDS};
use crate::pattern::{Metadata, Pattern};
use crate::quadtree::Quadtree;
use crate::rule::Rule;
use crate::storage::CellStorage;
use crate::text::excerpt;

/// Patterns of one rule, laid one over another. Where two have a cell, that of the later stands.
///
/// The whole keeps the generation and the notes if all have the same, and otherwise starts anew.
pub struct Merger {
    rule: Rule,
    generation: BigUint,
    notes: Metadata,
    /// All that came up to the last pattern that was a tree.
    under: Option<Arc<Quadtree>>,
    /// The planes of each word of all that has come since, by layer, row and column.
    words: FxHashMap<(i32, i64, i64), [u64; 8]>,
}

impl Merger {
    /// Starts with one pattern.
    pub fn new(first: Pattern) -> Result<Self, EditError> {
        let Pattern { storage: body, rule, generation, metadata: notes } = first;
        let mut merger = Self { rule, generation, notes, under: None, words: FxHashMap::default() };
        merger.lay(body)?;
        Ok(merger)
    }

    /// Adds another.
    pub fn add(&mut self, pattern: Pattern) -> Result<(), EditError> {
        if pattern.rule != self.rule {
            let [own, other] = [&self.rule, &pattern.rule].map(|rule| excerpt(&rule.to_string()));
            let other = if own == other { format!("another {other}") } else { other };
            return impossible(format!(
                "cannot merge a pattern of {other} with one of {own}; --rule and --grid give them all the same"
            ));
        }
        let beat = self.rule.schedule().period();
        if &pattern.generation % beat != &self.generation % beat {
            return impossible(
                "under this rule odd and even generations differ, so they cannot be merged; step one of them once",
            );
        }
        if pattern.generation != self.generation {
            self.generation %= beat;
        }
        if pattern.metadata != self.notes {
            self.notes = Metadata::default();
        }
        Ok(self.lay(pattern.storage)?)
    }

    fn lay(&mut self, body: CellStorage) -> Result<(), LimitError> {
        let CellStorage::List(cells) = body else {
            self.under = Some(Arc::new(self.body()?.to_quadtree()?.under(&*body.to_quadtree()?)?));
            return Ok(());
        };
        for stack in cells.stacks() {
            let planes = self.words.entry((stack[0].z, stack[0].y, stack[0].x)).or_default();
            stack.iter().for_each(|word| planes.iter_mut().for_each(|plane| *plane &= !word.bits));
            stack.iter().for_each(|word| planes[usize::from(word.plane)] |= word.bits);
        }
        if self.words.len() > MAX_WORDS { Err(LimitError::Cells) } else { Ok(()) }
    }

    /// Takes all that there is so far.
    fn body(&mut self) -> Result<CellStorage, LimitError> {
        let mut cells = Builder::default();
        for ((z, y, x), planes) in self.words.drain() {
            (0..).zip(planes).for_each(|(plane, bits)| cells.put_word(Word { y, x, bits, z, plane }));
        }
        let over = CellStorage::List(cells.finish()?);
        match self.under.take() {
            Some(under) => CellStorage::from_quadtree(under.under(&*over.to_quadtree()?)?),
            None => Ok(over),
        }
    }

    /// The whole.
    pub fn finish(mut self) -> Result<Pattern, EditError> {
        Ok(Pattern {
            storage: self.body()?,
            rule: self.rule,
            generation: self.generation,
            metadata: self.notes,
        })
    }
}
