//! Which cells a picture shows, and at what scale.

use std::io;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use life_core::{Cells, Grid, Pattern, Point, Rect, Run, Size, Tiling};

/// The cells of a pattern. A vast one has none to list, and is drawn from an overview.
pub(crate) fn listed(pattern: &Pattern) -> &Cells {
    static NONE: LazyLock<Cells> = LazyLock::new(Cells::default);
    (!pattern.prefers_quadtree()).then(|| pattern.cells().ok()).flatten().unwrap_or(&NONE)
}

/// A box of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) area: Rect,
    pub(crate) layers: RangeInclusive<i64>,
}

impl Default for Extent {
    fn default() -> Self {
        Self { area: Rect::default(), layers: 0..=0 }
    }
}

impl Extent {
    /// A bounded grid whole, or else the box around the live cells.
    pub(crate) fn of(pattern: &Pattern) -> Option<Self> {
        let layers = match pattern.rule().grid() {
            Grid::Cube { side, .. } => 0..=side as i64 - 1,
            _ => listed(pattern).layers().unwrap_or(0..=0),
        };
        Some(Self { area: pattern.display_rect()?, layers })
    }

    pub(crate) fn of_live_cells(pattern: &Pattern) -> Option<Self> {
        Some(Self { area: listed(pattern).bounds()?, layers: listed(pattern).layers()? })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let layers =
            *self.layers.start().min(other.layers.start())..=*self.layers.end().max(other.layers.end());
        Self { area: self.area.union(other.area), layers }
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.clone().union(other.clone()) == *self
    }

    pub(crate) fn sides(&self) -> [u64; 3] {
        [
            self.area.size().width(),
            self.area.size().height(),
            self.layers.end().abs_diff(*self.layers.start()) + 1,
        ]
    }

    /// The box with these sides and the same middle, or as near to that as looks the same on the tiling.
    pub(crate) fn resized(&self, sides: [u64; 3], tiling: Tiling) -> Self {
        let (own, corner) = (self.sides(), self.area.top_left());
        let start = |axis: usize, start: i64| start + (own[axis] as i64 - sides[axis] as i64).div_euclid(2);
        let even = if matches!(tiling, Tiling::Triangular | Tiling::Pentagonal) { !1 } else { !0 };
        let corner = Point::new(start(0, corner.x) & even, start(1, corner.y) & even);
        let (area, front) = (
            Size::new(sides[0], sides[1]).and_then(|size| Rect::new(corner, size)),
            start(2, *self.layers.start()),
        );
        Self { area: area.unwrap_or(self.area), layers: front..=front + sides[2] as i64 - 1 }
    }
}

/// The cells under one dot: how many are live, and the state of one of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dot {
    pub(crate) live: u64,
    pub(crate) state: u8,
}

/// A rectangle of the grid, and the side of the square of cells that each dot stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub(crate) area: Rect,
    pub(crate) scale: u64,
}

impl View {
    /// A rectangle, scaled down no more than it takes to fit in this many dots.
    pub(crate) fn fitted(area: Rect, [across, down]: [u64; 2]) -> Self {
        Self {
            area,
            scale: area
                .size()
                .width()
                .div_ceil(across.max(1))
                .max(area.size().height().div_ceil(down.max(1))),
        }
    }

    /// The width and height in dots.
    pub(crate) fn dots(self) -> [u64; 2] {
        [self.area.size().width(), self.area.size().height()].map(|cells| cells.div_ceil(self.scale))
    }

    /// The part of a run that is in view: its first column and its row, from the corner, and its length.
    #[inline]
    pub(crate) fn clip(self, run: &Run) -> Option<[u64; 3]> {
        let (first, last) = (self.area.top_left(), self.area.bottom_right());
        let (from, to) = (run.start.x.max(first.x), (run.start.x + run.length as i64).min(last.x + 1));
        let is_in_view = from < to && (first.y..=last.y).contains(&run.start.y);
        is_in_view.then(|| [from - first.x, run.start.y - first.y, to - from].map(|cells| cells as u64))
    }

    /// Gives `each` every row of dots from the top, after its number. `runs` are those of one layer. The time
    /// follows the dots and the live cells, and not the area.
    pub(crate) fn for_each_row(
        self,
        runs: impl Iterator<Item = Run>,
        mut each: impl FnMut(u64, &[Dot]) -> io::Result<()>,
    ) -> io::Result<()> {
        let [width, height] = self.dots();
        let mut runs = runs.filter_map(|run| Some((self.clip(&run)?, run.state))).peekable();
        let mut row = vec![Dot::default(); width as usize];
        for index in 0..height {
            row.fill(Dot::default());
            while let Some(([mut from, _, length], state)) =
                runs.next_if(|([_, y, _], _)| y / self.scale == index)
            {
                let to = from + length;
                while from < to {
                    let until = to.min((from / self.scale + 1) * self.scale);
                    let dot = &mut row[(from / self.scale) as usize];
                    *dot = Dot { live: dot.live + until - from, state };
                    from = until;
                }
            }
            each(index, &row)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(rle: &str, view: impl Fn(&Pattern) -> View) -> Vec<Vec<u64>> {
        let (pattern, mut rows) = (rle.parse().unwrap(), Vec::new());
        let keep = |_, row: &[Dot]| {
            rows.push(row.iter().map(|dot| dot.live).collect());
            Ok(())
        };
        view(&pattern).for_each_row(listed(&pattern).runs(), keep).unwrap();
        rows
    }

    #[test]
    fn a_dot_counts_the_cells_under_it() {
        assert_eq!(
            rows("5o$b4o$o!", |pattern| View::fitted(pattern.display_rect().unwrap(), [3, 3])),
            [[3, 4, 2], [1, 0, 0]]
        );
    }

    #[test]
    fn a_view_cuts_runs_on_every_side() {
        let area = Rect::new(Point::new(1, 1), Size::new(3, 2).unwrap()).unwrap();
        assert_eq!(rows("5o$2o2bo$3b2o$5o!", |_| View { area, scale: 1 }), [[1, 0, 0], [0, 0, 1]]);
    }
}
