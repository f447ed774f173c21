//! Which cells a picture shows, and at what scale.

use std::io;

use life_core::{Cells, Pattern, Rect, Run, Size};

/// A rectangle of the grid, and the side of the square of cells that each dot stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    area: Rect,
    scale: u64,
}

impl View {
    /// This rectangle, a dot to a cell.
    pub fn new(area: Rect) -> Self {
        Self { area, scale: 1 }
    }

    /// A bounded grid whole, or else the box around the live cells, or else the cell at the origin.
    pub fn of(pattern: &Pattern) -> Self {
        Self::new(pattern.area().unwrap_or_default())
    }

    /// The same rectangle, scaled down no more than it takes to fit in this many dots.
    #[must_use]
    pub fn fitted(self, dots: Size) -> Self {
        let cells = self.area.size();
        Self {
            scale: cells.width().div_ceil(dots.width()).max(cells.height().div_ceil(dots.height())),
            ..self
        }
    }

    /// The rectangle.
    pub fn area(self) -> Rect {
        self.area
    }

    /// The number of cells along the side of a dot.
    pub fn scale(self) -> u64 {
        self.scale
    }

    /// The width and height in dots.
    pub(crate) fn dots(self) -> (u64, u64) {
        (self.area.size().width().div_ceil(self.scale), self.area.size().height().div_ceil(self.scale))
    }

    /// Gives `each` every row of dots from the top, as the number of live cells in each dot.
    /// The time follows the dots and the live cells, and not the area.
    pub(crate) fn for_each_row(
        self,
        cells: &Cells,
        mut each: impl FnMut(&[u64]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (first, last) = (self.area.corner(), self.area.last());
        let (width, height) = self.dots();
        let mut runs = cells.runs().skip_while(|run| run.start.y < first.y).peekable();
        let mut row = vec![0; width as usize];
        for index in 1..=height {
            let end = (first.y + (index * self.scale) as i64).min(last.y + 1);
            row.fill(0);
            while let Some(Run { start, length, .. }) = runs.next_if(|run| run.start.y < end) {
                let column = |x: i64| (x.clamp(first.x, last.x + 1) - first.x) as u64;
                let (mut from, to) = (column(start.x), column(start.x + length as i64));
                while from < to {
                    let dot = from / self.scale;
                    let until = to.min((dot + 1) * self.scale);
                    row[dot as usize] += until - from;
                    from = until;
                }
            }
            each(&row)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use life_core::Point;

    use super::*;

    fn rows(rle: &str, view: impl Fn(&Pattern) -> View) -> Vec<Vec<u64>> {
        let (pattern, mut rows) = (rle.parse().unwrap(), Vec::new());
        let keep = |row: &[u64]| {
            rows.push(row.to_vec());
            Ok(())
        };
        view(&pattern).for_each_row(pattern.cells(), keep).unwrap();
        rows
    }

    #[test]
    fn a_dot_counts_the_cells_under_it() {
        let fitted = |pattern: &Pattern| View::of(pattern).fitted(Size::new(3, 3).unwrap());
        assert_eq!(rows("5o$b4o$o!", fitted), [[3, 4, 2], [1, 0, 0]]);
    }

    #[test]
    fn a_view_cuts_runs_on_every_side() {
        let inner = Rect::new(Point::new(1, 1), Size::new(3, 2).unwrap()).unwrap();
        assert_eq!(rows("5o$2o2bo$3b2o$5o!", |_| View::new(inner)), [[1, 0, 0], [0, 0, 1]]);
    }
}
