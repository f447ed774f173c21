//! Starting patterns that can be made again from their names.
//!
//! Users store those names, so how cells follow from one never changes. Golden tests pin it.

mod bits;
mod error;
mod shard;
mod spec;
mod states;
mod symmetry;

pub use error::SoupError;

pub use spec::SoupSpec;
pub(crate) use spec::split_name;

pub use shard::Shard;
pub use symmetry::Symmetry;

use crate::geometry::Point;
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Rule, Tiling};
use crate::storage::CellStorage;
use crate::text::excerpt;

/// The soups of a series, under a rule.
///
/// ```
/// use life_core::{Rule, SoupSpec, Size, SoupGenerator, Symmetry};
///
/// let series = SoupSpec::random(Size::new(16, 16).unwrap(), Symmetry::default(), 0.5, 42)?;
/// let soups = SoupGenerator::new(Rule::default(), series)?;
/// assert_eq!(soups.soup(7)?.name(), Some("soup-42-7"));
/// assert_eq!(soups.soup(7)?, soups.soup(7)?);
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoupGenerator {
    rule: Rule,
    series: SoupSpec,
    name_start: String,
    corner: Point,
}

impl SoupGenerator {
    /// The soups are centred on a bounded grid, and otherwise have their top-left cell at the origin.
    pub fn new(rule: Rule, series: SoupSpec) -> Result<Self, SoupError> {
        let (rule, size) = (rule.clone().with_grid(rule.grid())?, series.size);
        let (spans, sides) =
            (rule.grid().axes(), [size.width(), size.height(), series.depth].map(|side| side as i64));
        let unsuitable = |why: &str| {
            Err(SoupError::Unsuitable(format!(
                "a {} soup does not suit {}, {why}",
                series.sides(),
                excerpt(rule.rulestring())
            )))
        };
        match rule.tiling() {
            Tiling::Cubic => {}
            _ if series.depth > 1 => return unsuitable("which is flat; 3D rules are such as 3D4555"),
            Tiling::Line if size.height() > 1 => return unsuitable("which runs on one row"),
            _ if series.states > rule.states() => return unsuitable("which has fewer states"),
            _ => {}
        }
        if spans.iter().zip(sides).any(|(span, side)| span.cells().is_some() && side > span.length) {
            return Err(SoupError::OffGrid { soup: series.sides(), grid: rule.grid().in_words() });
        }
        let corner: Point = [0, 1, 2]
            .map(|axis| {
                spans[axis].cells().map_or(0, |cells| cells.start + spans[axis].length / 2 - sides[axis] / 2)
            })
            .into();
        let image = |index: usize, point: Point| {
            series
                .symmetry
                .images(size, point.minus(corner))
                .nth(index)
                .map_or(point, |image| Point { z: point.z, ..image.plus(corner) })
        };
        if rule.tiling() != Tiling::Line
            && !(0..series.symmetry.order() as usize)
                .all(|index| rule.tiling().is_invariant_under(|point| image(index, point)))
        {
            return unsuitable(&format!("whose cells do not have the symmetry {} there", series.symmetry));
        }
        Ok(Self { rule, name_start: format!("{series}-"), series, corner })
    }

    /// The soup of this number. It does not depend on any other soup.
    pub fn soup(&self, number: u128) -> Result<Pattern, SoupError> {
        if number >= self.series.count().unwrap_or(1 << u64::BITS) {
            return Err(SoupError::Number);
        }
        let mut digits = itoa::Buffer::new();
        let digits = match u64::try_from(number) {
            Ok(number) => digits.format(number),
            Err(_) => digits.format(number),
        };
        let cells = match self.series.states {
            2 => bits::fill(&self.series, number, digits, self.corner),
            _ => states::fill(&self.series, number, self.corner),
        };
        let mut name = String::with_capacity(self.name_start.len() + digits.len());
        name.extend([&self.name_start, digits]);
        let notes = Metadata { name: Some(name), ..Metadata::default() };
        Ok(Pattern {
            storage: CellStorage::List(cells.finish()?),
            rule: self.rule.clone(),
            generation: Default::default(),
            metadata: notes,
        })
    }
}

#[cfg(test)]
mod tests;
