//! Lays patterns out in rows and columns, as one pattern.

use std::num::NonZeroUsize;

use num_bigint::BigInt;

use crate::edit::{Edit, EditError, Merger, floor_to_lattice};
use crate::ending::{Classifier, EndingKind};
use crate::engine::UniverseBuilder;
use crate::geometry::Rect;
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::{Grid, Tiling};

/// An oscillator is followed for at most this many generations, to find the cells that it uses.
const MAX_GENERATIONS: u64 = 1 << 14;

/// Collects patterns of one rule, and gives each a place in a table, in reading order.
///
/// A column is as wide as its widest pattern, and a row as high as its highest. An oscillator counts with all its
/// phases, so still lifes and oscillators never touch.
///
/// ```
/// use std::num::NonZeroUsize;
///
/// let mut arranger = life_core::Arranger::default();
/// arranger.add("2o$2o!".parse()?)?;
/// arranger.add("2o$2o!".parse()?)?;
/// assert_eq!(arranger.finish(NonZeroUsize::MIN)?, Some("2o$2o6$2o$2o!".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Arranger {
    classifier: Classifier,
    builder: UniverseBuilder,
    /// Each pattern, and the rectangle that it needs.
    parts: Vec<(Pattern, Rect)>,
}

impl Default for Arranger {
    fn default() -> Self {
        let classifier = Classifier::default().max_generations(MAX_GENERATIONS);
        Self { classifier, builder: UniverseBuilder::default(), parts: Vec::new() }
    }
}

impl Arranger {
    /// Gives `pattern` the next place. Fails if it is on a bounded grid, or lies too far from the origin.
    pub fn add(&mut self, pattern: Pattern) -> Result<(), EditError> {
        if pattern.rule.grid() != Grid::Infinite {
            return Err(EditError::Impossible("patterns can be arranged only on the infinite grid".into()));
        }
        let rect_of = |pattern: &Pattern| match pattern.bounds() {
            Some(bounds) => bounds.rect().ok_or(LimitError::Coordinate),
            None => Ok(Rect::default()),
        };
        let mut area = rect_of(&pattern)?;
        let ending = self.classifier.classify(&pattern);
        if let (EndingKind::Oscillation, 0) = (ending.end, ending.generation) {
            let mut universe = self.builder.start(pattern.clone())?;
            for _ in 1..ending.period.unwrap_or(u64::MAX).min(MAX_GENERATIONS) {
                universe.step(1)?;
                area = universe.pattern()?.display_rect().into_iter().fold(area, Rect::union);
            }
        }
        self.parts.push((pattern, area));
        Ok(())
    }

    /// All the patterns as one, with `columns` in each row, or `None` if there are none. A 1D rule has only one row.
    /// Fails as a [`Merger`] does.
    pub fn finish(self, columns: NonZeroUsize) -> Result<Option<Pattern>, EditError> {
        let Some(rule) = self.parts.first().map(|(first, _)| first.rule.clone()) else { return Ok(None) };
        let columns =
            if rule.tiling() == Tiling::Line { usize::MAX } else { columns.get() }.min(self.parts.len());
        let mut widths = vec![0; columns];
        let mut heights = vec![0; self.parts.len().div_ceil(columns)];
        for (index, (_, area)) in self.parts.iter().enumerate() {
            widths[index % columns] = area.size().width().max(widths[index % columns]);
            heights[index / columns] = area.size().height().max(heights[index / columns]);
        }
        // Twice the range keeps patterns from sharing a neighbour, and two more cells allow for a move of the right
        // parity. The rest lets the eye tell where one pattern ends.
        let smallest = widths.iter().min().max(heights.iter().min()).map_or(0, |side| side / 2);
        let gap = 2 * rule.schedule().range() as u64 + 2 + smallest;
        let [lefts, tops] = [&widths, &heights].map(|sides| starts(sides, gap));

        let mut merger: Option<Merger> = None;
        for (index, (pattern, area)) in self.parts.into_iter().enumerate() {
            let (column, row) = (index % columns, index / columns);
            let x: BigInt = &lefts[column] + (widths[column] - area.size().width()) / 2 - area.top_left().x;
            let y: BigInt = &tops[row] + (heights[row] - area.size().height()) / 2 - area.top_left().y;
            let placed = pattern.force_edit(&Edit::Move(floor_to_lattice([x, y, BigInt::ZERO], &rule)))?;
            match &mut merger {
                Some(merger) => merger.add(placed)?,
                None => merger = Some(Merger::new(placed)?),
            }
        }
        merger.map(Merger::finish).transpose()
    }
}

/// Where each of these lengths starts, when they are laid from 0 with `gap` between them.
fn starts(lengths: &[u64], gap: u64) -> Vec<BigInt> {
    let mut next = BigInt::ZERO;
    let start = |&length: &u64| {
        let following = &next + length + gap;
        std::mem::replace(&mut next, following)
    };
    lengths.iter().map(start).collect()
}
