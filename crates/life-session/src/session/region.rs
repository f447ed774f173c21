//! The shape of a selection.

use life_core::{Cells, Pattern, Point, Rect, Rule, Tiling};

use crate::cells::{self, listed, rebuilt, rect_at, shifted};
use crate::error::Result;

/// The cells, in every layer, that look like a rectangle on the screen.
///
/// Each row of hexagons lies half a cell to the left of the one above, so there every second row of the region
/// starts one column further right.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    /// The region as it would be if no row were shifted.
    pub(crate) rect: Rect,
    is_staggered: bool,
}

impl Region {
    pub(crate) fn new(rect: Rect, rule: &Rule) -> Self {
        Self { rect, is_staggered: rule.tiling() == Tiling::Hexagonal }
    }

    /// The smallest region that holds `cells`, or `None` if there are none.
    pub(super) fn around(cells: &Cells, rule: &Rule) -> Option<Self> {
        let region = Self::new(cells.bounds()?, rule);
        if !region.is_staggered {
            return Some(region);
        }
        let columns = || cells.points().map(|point| point.x - region.indent(point.y));
        let (left, right) = (columns().min()?, columns().max()?);
        let corner = Point::new(left, region.rect.top_left().y);
        Some(Self::new(rect_at(corner, [right.abs_diff(left) + 1, region.rect.size().height()]).ok()?, rule))
    }

    pub(super) fn moved(self, offset: Point) -> Result<Self> {
        let size = self.rect.size();
        Ok(Self {
            rect: rect_at(shifted(self.rect.top_left(), offset), [size.width(), size.height()])?,
            ..self
        })
    }

    /// The part of `pattern` that is in the region.
    pub(super) fn inside(self, pattern: &Pattern) -> Result<Pattern> {
        if self.is_staggered { self.filtered(pattern, true) } else { cells::inside(pattern, self.rect) }
    }

    /// The rest of `pattern`.
    pub(super) fn outside(self, pattern: &Pattern) -> Result<Pattern> {
        if self.is_staggered { self.filtered(pattern, false) } else { cells::outside(pattern, self.rect) }
    }

    /// Shifts the rows of `cells`, which lie in [`rect`](Self::rect), so that they lie in the region.
    pub(super) fn staggered(self, cells: Cells) -> Result<Cells> {
        if !self.is_staggered {
            return Ok(cells);
        }
        let indented = |point: Point| shifted(point, Point::new(self.indent(point.y), 0));
        Ok(Cells::from_states(cells.states().map(|(point, state)| (indented(point), state)))?)
    }

    fn indent(self, y: i64) -> i64 {
        (y - self.rect.top_left().y).div_euclid(2)
    }

    fn filtered(self, pattern: &Pattern, keeps_inside: bool) -> Result<Pattern> {
        let [columns, rows, _] = self.rect.in_layers(0..1);
        let is_inside =
            |point: Point| rows.contains(&point.y) && columns.contains(&(point.x - self.indent(point.y)));
        let kept = listed(pattern)?.states().filter(|&(point, _)| is_inside(point) == keeps_inside);
        rebuilt(pattern, Cells::from_states(kept)?, pattern.rule().clone())
    }
}
