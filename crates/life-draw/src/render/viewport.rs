//! Which cells a picture shows, and at what scale.
//!
//! A *dot* is the smallest unit of a picture. It is one cell, or a square of cells when the picture is scaled down.

use std::io;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use life_core::geometry::Cuboid;
use life_core::{Cells, Grid, Pattern, Point, Rect, Run, Size, Tiling};

use crate::options::RenderOptions;

/// The cells of a pattern as a list. Empty for a pattern too large to list, which is drawn downsampled instead.
pub(crate) fn listed_cells(pattern: &Pattern) -> &Cells {
    static EMPTY: LazyLock<Cells> = LazyLock::new(Cells::default);
    if pattern.prefers_quadtree() { &EMPTY } else { pattern.cells().unwrap_or(&EMPTY) }
}

/// Whether the shape of a cell depends on the parity of its coordinates.
pub(crate) fn shape_depends_on_parity(tiling: Tiling) -> bool {
    matches!(tiling, Tiling::Triangular | Tiling::Pentagonal)
}

/// A box that can be drawn: a [`Cuboid`] that has cells and lies within the coordinate limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BoundingBox {
    pub(crate) rect: Rect,
    /// The range of z coordinates, which is `0..=0` for a 1D or 2D pattern.
    pub(crate) layers: RangeInclusive<i64>,
}

impl Default for BoundingBox {
    fn default() -> Self {
        Self::flat(Rect::default())
    }
}

impl BoundingBox {
    /// A box with only layer 0.
    pub(crate) fn flat(rect: Rect) -> Self {
        Self { rect, layers: 0..=0 }
    }

    /// The whole grid if it is bounded, and otherwise the box around the live cells.
    pub(crate) fn of_pattern(pattern: &Pattern) -> Option<Self> {
        let layers = match pattern.rule().grid() {
            Grid::Cube { side, .. } => 0..=side as i64 - 1,
            _ => listed_cells(pattern).layers().unwrap_or(0..=0),
        };
        Some(Self { rect: pattern.display_rect()?, layers })
    }

    pub(crate) fn of_live_cells(pattern: &Pattern) -> Option<Self> {
        let cells = listed_cells(pattern);
        Some(Self { rect: cells.bounds()?, layers: cells.layers()? })
    }

    pub(crate) fn cuboid(&self) -> Cuboid {
        self.rect.in_layers(*self.layers.start()..self.layers.end() + 1).into()
    }

    /// The box of `cuboid`, or this one if that cannot be drawn.
    pub(crate) fn replaced_by(&self, cuboid: Cuboid) -> Self {
        cuboid
            .rect()
            .map_or_else(|| self.clone(), |rect| Self { rect, layers: cuboid.start[2]..=cuboid.end[2] - 1 })
    }

    /// The box with cells added on both sides of each axis, or unchanged if that would pass the coordinate limit.
    pub(crate) fn widened(&self, cells: [u64; 3]) -> Self {
        self.replaced_by(self.cuboid().widened(cells.map(|count| count as i64)))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        self.replaced_by(self.cuboid().union(other.cuboid()))
    }

    /// Whether some live cells of `pattern` lie outside the box.
    pub(crate) fn leaves_out_cells_of(&self, pattern: &Pattern) -> bool {
        listed_cells(pattern).cuboid().is_some_and(|live| self.cuboid().intersection(live) != live)
    }

    /// The width, height and depth in cells.
    pub(crate) fn sides(&self) -> [u64; 3] {
        self.cuboid().sides().map(|side| side as u64)
    }

    /// The box to show instead of this one, if the options give a view or follow the live cells of `pattern`.
    pub(crate) fn viewed(mut self, pattern: &Pattern, options: &RenderOptions) -> Self {
        self.rect = options.view.unwrap_or(self.rect);
        match Self::of_live_cells(pattern) {
            Some(live) if options.follow => live.resized(self.sides(), pattern.rule().tiling()),
            _ => self,
        }
    }

    /// A box with the given sides and the same centre.
    ///
    /// For triangles and pentagons the corner is rounded down to even coordinates, so that the cell shapes stay
    /// in the same places in the picture while the box moves.
    pub(crate) fn resized(&self, sides: [u64; 3], tiling: Tiling) -> Self {
        let old_sides = self.sides();
        let shift = |axis: usize| (old_sides[axis] as i64 - sides[axis] as i64).div_euclid(2);
        let align =
            |coordinate: i64| if shape_depends_on_parity(tiling) { coordinate & !1 } else { coordinate };
        let old_corner = self.rect.top_left();
        let corner = Point::new(align(old_corner.x + shift(0)), align(old_corner.y + shift(1)));
        let rect = Size::new(sides[0], sides[1]).and_then(|size| Rect::new(corner, size));
        let first_layer = self.layers.start() + shift(2);
        Self { rect: rect.unwrap_or(self.rect), layers: first_layer..=first_layer + sides[2] as i64 - 1 }
    }
}

/// A summary of the cells that one dot covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dot {
    /// The number of live cells.
    pub(crate) population: u64,
    /// The state of the last live cell, or 0 if there is none.
    pub(crate) state: u8,
}

/// The visible part of a run of cells. The position is in cells from the top-left corner of the viewport.
#[derive(Clone, Copy)]
pub(crate) struct VisibleRun {
    pub(crate) x: u64,
    pub(crate) y: u64,
    pub(crate) length: u64,
    pub(crate) state: u8,
}

/// The visible rectangle of the grid, and its scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Viewport {
    pub(crate) rect: Rect,
    /// The number of cells along the side of a dot.
    pub(crate) scale: u64,
}

impl Viewport {
    /// A viewport with one cell per dot.
    pub(crate) fn unscaled(rect: Rect) -> Self {
        Self { rect, scale: 1 }
    }

    /// A viewport with the smallest scale at which `rect` fits in the given width and height in dots.
    pub(crate) fn fitted(rect: Rect, [max_width, max_height]: [u64; 2]) -> Self {
        let scale_x = rect.size().width().div_ceil(max_width.max(1));
        let scale_y = rect.size().height().div_ceil(max_height.max(1));
        Self { rect, scale: scale_x.max(scale_y) }
    }

    pub(crate) fn size_in_dots(self) -> [u64; 2] {
        [self.rect.size().width(), self.rect.size().height()].map(|cells| cells.div_ceil(self.scale))
    }

    /// The part of a run that is inside the viewport, if any.
    #[inline]
    pub(crate) fn clip(self, run: &Run) -> Option<VisibleRun> {
        let top_left = self.rect.top_left();
        let bottom_right = self.rect.bottom_right();
        let start = run.start.x.max(top_left.x);
        let end = (run.start.x + run.length as i64).min(bottom_right.x + 1);
        let is_visible = start < end && (top_left.y..=bottom_right.y).contains(&run.start.y);
        is_visible.then(|| VisibleRun {
            x: (start - top_left.x) as u64,
            y: (run.start.y - top_left.y) as u64,
            length: (end - start) as u64,
            state: run.state,
        })
    }

    /// Calls `each` with the index and the dots of every row, from the top. `runs` must be from one layer.
    ///
    /// The time taken is proportional to the number of dots and runs, however many dead cells the viewport covers.
    pub(crate) fn for_each_row(
        self,
        runs: impl Iterator<Item = Run>,
        mut each: impl FnMut(u64, &[Dot]) -> io::Result<()>,
    ) -> io::Result<()> {
        let [width, height] = self.size_in_dots();
        let mut runs = runs.filter_map(|run| self.clip(&run)).peekable();
        let mut dots = vec![Dot::default(); width as usize];
        for row in 0..height {
            dots.fill(Dot::default());
            while let Some(run) = runs.next_if(|run| run.y / self.scale == row) {
                let run_end = run.x + run.length;
                let mut x = run.x;
                while x < run_end {
                    let column = x / self.scale;
                    let next_x = run_end.min((column + 1) * self.scale);
                    let dot = &mut dots[column as usize];
                    dot.population += next_x - x;
                    dot.state = run.state;
                    x = next_x;
                }
            }
            each(row, &dots)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The population of every dot, row by row.
    fn dot_populations(pattern: &Pattern, viewport: Viewport) -> Vec<Vec<u64>> {
        let mut rows = Vec::new();
        let push_row = |_, dots: &[Dot]| {
            rows.push(dots.iter().map(|dot| dot.population).collect());
            Ok(())
        };
        viewport.for_each_row(listed_cells(pattern).runs(), push_row).unwrap();
        rows
    }

    #[test]
    fn a_dot_counts_the_live_cells_that_it_covers() {
        let pattern: Pattern = "5o$b4o$o!".parse().unwrap();
        let viewport = Viewport::fitted(pattern.display_rect().unwrap(), [3, 3]);
        assert_eq!(dot_populations(&pattern, viewport), [[3, 4, 2], [1, 0, 0]]);
    }

    #[test]
    fn a_viewport_clips_runs_on_every_side() {
        let pattern = "5o$2o2bo$3b2o$5o!".parse().unwrap();
        let rect = Rect::new(Point::new(1, 1), Size::new(3, 2).unwrap()).unwrap();
        assert_eq!(dot_populations(&pattern, Viewport::unscaled(rect)), [[1, 0, 0], [0, 0, 1]]);
    }
}
