//! Soups: starting patterns that can be regenerated from their names.
//!
//! Users store soup names, so the cells for a given name must never change. Golden tests check that.

mod bits;
mod catagolue;
mod collision;
mod error;
mod shard;
mod spec;
mod states;
mod symmetry;

pub use collision::{CollisionError, CollisionGenerator, CollisionSpec};
pub use error::SoupError;
pub use shard::Shard;
pub use spec::SoupSpec;
pub(crate) use spec::split_name;
pub use symmetry::Symmetry;

use crate::cells::Cells;
use crate::geometry::{Cuboid, Point};
use crate::pattern::CellStorage;
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Grid, Rule, Tiling};
use crate::text::excerpt;

/// Makes the numbered soups of a [`SoupSpec`] as patterns of one rule.
///
/// ```
/// use life_core::{Rule, SoupSpec, Size, SoupGenerator, Symmetry};
///
/// let spec = SoupSpec::random(Size::new(16, 16).unwrap(), Symmetry::default(), 0.5, 42)?;
/// let soups = SoupGenerator::new(Rule::default(), spec)?;
/// assert_eq!(soups.soup(7)?.name(), Some("soup-42-7"));
/// assert_eq!(soups.soup(7)?, soups.soup(7)?);
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoupGenerator {
    rule: Rule,
    spec: SoupSpec,
    /// One more than the highest soup number.
    count: u128,
    /// A soup's name without its number.
    name_prefix: String,
    /// The position of a soup's top-left cell, in its first layer.
    corner: Point,
}

impl SoupGenerator {
    /// Fails if the soups do not suit the rule or its grid.
    ///
    /// Soups are centred on a bounded grid, and otherwise have their top-left cell at the origin.
    pub fn new(rule: Rule, spec: SoupSpec) -> Result<Self, SoupError> {
        let rule = rule.clone().with_grid(rule.grid())?;
        let spec = spec.oriented_for(&rule);
        check_dimensions_and_states(&spec, &rule)?;
        let corner = centred_corner(&spec, rule.grid())?;
        check_symmetry(&spec, &rule, corner)?;
        let count = spec.count().unwrap_or(1 << u64::BITS);
        Ok(Self { rule, count, name_prefix: format!("{spec}-"), spec, corner })
    }

    /// The series that it makes.
    pub fn spec(&self) -> &SoupSpec {
        &self.spec
    }

    /// The rule of the soups, with their grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The box that every soup fills.
    pub fn area(&self) -> Cuboid {
        let sides =
            [self.spec.size.width(), self.spec.size.height(), self.spec.depth].map(|side| side as i64);
        Cuboid { start: self.corner.into(), end: self.corner.plus(sides.into()).into() }
    }

    /// Soup `number`, counted from 0. Each soup is made independently, so soups can be made in any order.
    pub fn soup(&self, number: u128) -> Result<Pattern, SoupError> {
        let mut soup = self.unnamed_soup(number)?;
        soup.metadata.name = Some(self.name(number));
        Ok(soup)
    }

    pub(crate) fn name(&self, number: u128) -> String {
        [&self.name_prefix, decimal(&mut itoa::Buffer::new(), number)].concat()
    }

    #[inline]
    pub(crate) fn unnamed_soup(&self, number: u128) -> Result<Pattern, SoupError> {
        Ok(Pattern {
            storage: CellStorage::List(self.cells(number)?),
            rule: self.rule.clone(),
            generation: Default::default(),
            metadata: Metadata::default(),
        })
    }

    #[inline]
    pub(crate) fn cells(&self, number: u128) -> Result<Cells, SoupError> {
        if number >= self.count {
            return Err(SoupError::Number);
        }
        let cells = match self.spec.states {
            2 => bits::fill(&self.spec, number, decimal(&mut itoa::Buffer::new(), number), self.corner),
            _ => states::fill(&self.spec, number, self.corner),
        };
        Ok(cells.finish()?)
    }
}

#[inline]
fn decimal(digits: &mut itoa::Buffer, number: u128) -> &str {
    // Formatting a `u64` is faster than formatting a `u128`.
    match u64::try_from(number) {
        Ok(number) => digits.format(number),
        Err(_) => digits.format(number),
    }
}

impl SoupSpec {
    /// The number of live cells in soup `number`, or `None` if there is no such soup.
    pub(crate) fn population(&self, number: u128) -> Option<u64> {
        if self.count().is_some_and(|count| number >= count) {
            return None;
        }
        let cells = match self.states {
            2 => bits::fill(self, number, itoa::Buffer::new().format(number), Point::default()),
            _ => states::fill(self, number, Point::default()),
        };
        Some(cells.finish().ok()?.population())
    }
}

fn unsuitable(spec: &SoupSpec, rule: &Rule, reason: &str) -> SoupError {
    let rulestring = excerpt(rule.rulestring());
    SoupError::Unsuitable(format!("a {} soup does not suit {rulestring}, {reason}", spec.size_text()))
}

fn check_dimensions_and_states(spec: &SoupSpec, rule: &Rule) -> Result<(), SoupError> {
    let reason = match rule.tiling() {
        Tiling::Cubic => return Ok(()),
        _ if spec.depth > 1 => "which is two-dimensional; use a 3D rule such as 3D4555",
        Tiling::Line if spec.size.height() > 1 => "which runs on one row",
        _ if spec.states > rule.states() => "which has fewer states",
        _ => return Ok(()),
    };
    Err(unsuitable(spec, rule, reason))
}

/// The corner that centres a soup along each bounded axis of `grid`. It is 0 along an unbounded axis.
fn centred_corner(spec: &SoupSpec, grid: Grid) -> Result<Point, SoupError> {
    let sides = [spec.size.width(), spec.size.height(), spec.depth];
    let mut corner = [0; 3];
    for (index, axis) in grid.axes().into_iter().enumerate() {
        let Some(cells) = axis.cells() else { continue };
        let side = sides[index] as i64;
        if side > axis.length {
            return Err(SoupError::OffGrid { soup: spec.size_text(), grid: grid.in_words() });
        }
        corner[index] = cells.start + axis.length / 2 - side / 2;
    }
    Ok(corner.into())
}

/// Checks that every symmetry of a soup placed at `corner` is also a symmetry of the rule's tiling.
fn check_symmetry(spec: &SoupSpec, rule: &Rule, corner: Point) -> Result<(), SoupError> {
    if rule.tiling() == Tiling::Line {
        return Ok(());
    }
    let width = spec.size.width() as i64;
    let height = spec.size.height() as i64;
    for transform in spec.symmetry.transforms() {
        let image = |point: Point| transform.apply_within(point.minus(corner), width, height).plus(corner);
        if !rule.tiling().is_invariant_under(image) {
            let reason = format!("whose cells do not have the symmetry {} there", spec.symmetry);
            return Err(unsuitable(spec, rule, &reason));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
