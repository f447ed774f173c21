//! Reduces the part of a pattern that is in view to one byte for each *dot*, so that the size of a picture depends on
//! the window and not on the pattern. A dot is one cell or, when the view is zoomed out, a square of cells.

use num_bigint::{BigInt, BigUint};
use serde::Deserialize;

use super::Downsampler;
use crate::cells::Cells;
use crate::geometry::{BigRect, Rect};
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::{Rule, Tiling};

const MAX_SIDE_DOTS: u32 = 1 << 13;
const MAX_DOTS: u32 = 1 << 24;
const MAX_LEVEL: u32 = 1000;
/// The value of a dead cell next to a live one in the layer before or after. A 3D rule has no such state.
const ADJACENT_LAYER: u32 = 2;

/// A rectangle of dots.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct DotView {
    /// The first column, counted in dots from the origin.
    pub left: i64,
    /// The first row, counted in dots from the origin.
    pub top: i64,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// A dot is 2^`level` cells a side.
    pub level: u32,
    /// The layer of a 3D pattern.
    pub layer: i32,
}

/// The dots of a view, row by row.
pub struct Dots {
    view: DotView,
    /// For each dot, the number of its live cells if `counts_cells`, and otherwise its byte.
    values: Vec<u32>,
    counts_cells: bool,
    is_downsampled: bool,
}

impl Dots {
    /// Empty dots for patterns of `rule`, or `None` if the view is empty or too large.
    pub fn new(view: DotView, rule: &Rule) -> Option<Self> {
        let has_valid_sides = [view.width, view.height].iter().all(|side| (1..=MAX_SIDE_DOTS).contains(side));
        (has_valid_sides && view.width * view.height <= MAX_DOTS && view.level <= MAX_LEVEL).then(|| Self {
            view,
            values: vec![0; (view.width * view.height) as usize],
            counts_cells: view.level > 0 && rule.states() == 2,
            is_downsampled: false,
        })
    }

    /// Whether the bytes are densities from 0 to 255. If not, they are states.
    pub fn are_densities(&self) -> bool {
        self.counts_cells || self.is_downsampled
    }

    /// Adds the cells of `pattern`, moved up by `rows_up` rows.
    pub fn add(&mut self, pattern: &Pattern, rows_up: i64) -> Result<(), LimitError> {
        let DotView { left, top, width, height, level, .. } = self.view;
        let corner = [BigInt::from(left) << level, (BigInt::from(top) << level) + rows_up];
        let Some(window) = BigRect::new(corner, [width, height].map(|side| BigUint::from(side) << level))
        else {
            return Ok(());
        };
        match window.rect().filter(|_| !pattern.prefers_quadtree()) {
            Some(rect) => self.add_list(pattern.cells()?, rect, pattern.rule()),
            None => self.add_downsampled(pattern, &Downsampler::new(window, width.max(height))),
        }
    }

    /// One byte for each dot, row by row. In 3D, 2 is a dead cell that is next to a live one of an adjacent layer.
    pub fn into_bytes(self) -> Vec<u8> {
        if !self.counts_cells {
            return self.values.into_iter().map(|value| value as u8).collect();
        }
        // The density is rounded up, so that a dot with one live cell is never empty.
        let log2_cells = (2 * self.view.level).min(u64::BITS - 1);
        let round_up = (1_u64 << log2_cells) - 1;
        let density = |count: u32| ((u64::from(count) * 255 + round_up) >> log2_cells).min(255) as u8;
        self.values.into_iter().map(density).collect()
    }

    /// Adds the cells within `window`, which must be the whole view, in the fastest way that suits `rule`.
    fn add_list(&mut self, cells: &Cells, window: Rect, rule: &Rule) -> Result<(), LimitError> {
        let is_3d = rule.tiling() == Tiling::Cubic;
        let layer = if is_3d { self.view.layer.into() } else { 0 };
        if !is_3d && rule.states() == 2 {
            self.add_words(cells, window);
        } else if !is_3d && cells.bounds().is_none_or(|bounds| window.union(bounds) == window) {
            self.add_runs(cells, window, layer);
        } else {
            self.add_runs(&cells.cropped(&window.in_layers(layer - 1..layer + 2))?, window, layer);
        }
        Ok(())
    }

    /// Adds cells that all lie within `window`, and in `layer` or next to it.
    fn add_runs(&mut self, cells: &Cells, window: Rect, layer: i64) {
        let DotView { width, level, .. } = self.view;
        for run in cells.runs() {
            let start = run.start.minus(window.top_left());
            let last = start.x + run.length as i64 - 1;
            let dot = |x: i64| ((start.y >> level) * i64::from(width) + (x >> level)) as usize;
            let dots = dot(start.x)..=dot(last);
            match (run.start.z == layer, self.counts_cells) {
                (true, true) => (start.x..=last).for_each(|x| self.values[dot(x)] += 1),
                (true, false) => self.values[dots].fill(run.state.into()),
                (false, true) => {}
                (false, false) => self.values[dots]
                    .iter_mut()
                    .filter(|dot| **dot == 0)
                    .for_each(|dot| *dot = ADJACENT_LAYER),
            }
        }
    }

    /// Adds the two-state cells within `window`, which must be the whole view, a word at a time.
    fn add_words(&mut self, cells: &Cells, window: Rect) {
        let DotView { width, level, .. } = self.view;
        let corner = window.top_left();
        // A dot's side is a power of two, so a word is a whole number of dots, or lies within one.
        let bits_per_dot = 1 << level.min(u64::BITS.ilog2());
        let dot_mask = u64::MAX >> (u64::BITS - bits_per_dot);
        let dots_per_word = i64::from(u64::BITS / bits_per_dot);
        for (start, word) in cells.live_words(corner.y..window.bottom_right().y + 1) {
            let row = ((start.y - corner.y) >> level) as usize;
            let dots = &mut self.values[row * width as usize..][..width as usize];
            let first = (start.x - corner.x) >> level;
            for column in first.max(0)..(first + dots_per_word).min(width.into()) {
                let bits = word >> ((column - first) as u32 * bits_per_dot) & dot_mask;
                let count = if level == 0 { bits as u32 } else { bits.count_ones() };
                dots[column as usize] = dots[column as usize].saturating_add(count);
            }
        }
    }

    /// Adds a pattern that is too large to list, or a view that reaches beyond the coordinates of a list.
    fn add_downsampled(&mut self, pattern: &Pattern, downsampler: &Downsampler) -> Result<(), LimitError> {
        let DotView { width, level, .. } = self.view;
        let dots = downsampler.downsample(pattern)?;
        if !downsampler.is_zoomed_out() {
            return self.add_list(&dots, downsampler.area(), pattern.rule());
        }
        let corner = downsampler.area().top_left();
        self.counts_cells = false;
        self.is_downsampled = true;
        // The downsampler's dots may be larger than the view's. Its first row lies almost wholly above the window.
        let side = 1 << (downsampler.scale().bits() as u32 - 1).saturating_sub(level);
        for (point, density) in dots.states() {
            let left = (point.x - corner.x) as usize * side;
            let top = (point.y - corner.y - 1).max(0) as usize * side;
            for row in self.values.chunks_mut(width as usize).skip(top).take(side) {
                row.iter_mut().skip(left).take(side).for_each(|dot| *dot = density.into());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Edit, Point};

    fn bytes(pattern: &Pattern, [left, top]: [i64; 2], [width, height]: [u32; 2], level: u32) -> Vec<u8> {
        let mut dots =
            Dots::new(DotView { left, top, width, height, level, layer: 0 }, pattern.rule()).unwrap();
        dots.add(pattern, 0).unwrap();
        dots.into_bytes()
    }

    #[test]
    fn a_dot_is_a_state_or_a_density() {
        let states = "x = 3, y = 2, rule = //4\nABC$.CA!".parse().unwrap();
        assert_eq!(bytes(&states, [1, -1], [3, 3], 0), [0, 0, 0, 2, 3, 0, 3, 1, 0]);
        let life = "#CXRLE Pos=-2,0\n5o$2obo!".parse().unwrap();
        assert_eq!(bytes(&life, [-1, 0], [4, 1], 1), [255, 192, 64, 0]);
    }

    #[test]
    fn words_give_the_same_dots_as_runs() {
        let cells = (-300..300).flat_map(|x| (-9..9).map(move |y| Point::new(x, y)));
        let cells = Cells::from_points(cells.filter(|cell| (cell.x * cell.x + 3 * cell.y) % 7 < 3)).unwrap();
        let pattern = Pattern::try_new(cells.clone(), Rule::default()).unwrap();
        for level in 0..9 {
            let view = DotView { left: -3, top: -1, width: 70, height: 3, level, layer: 0 };
            let mut by_runs = Dots::new(view, pattern.rule()).unwrap();
            let window = Rect::spanning(
                Point::new(-3 << level, -1 << level),
                Point::new((67 << level) - 1, (2 << level) - 1),
            )
            .unwrap();
            by_runs.add_runs(&cells.cropped(&window.in_layers(0..1)).unwrap(), window, 0);
            assert_eq!(bytes(&pattern, [-3, -1], [70, 3], level), by_runs.into_bytes(), "level {level}");
        }
    }

    #[test]
    fn adjacent_layers_show_behind_the_chosen_one() {
        let cells =
            Cells::from_points([[0, 0, 0], [0, 0, 1], [1, 0, -1], [2, 0, 2]].map(Point::from)).unwrap();
        let pattern = Pattern::try_new(cells, "3D4555".parse().unwrap()).unwrap();
        assert_eq!(bytes(&pattern, [0, 0], [3, 1], 0), [1, 2, 0]);
    }

    #[test]
    fn a_pattern_beyond_the_coordinates_of_a_list_is_in_the_right_dot() {
        let far = BigInt::from(5) << 99_u32;
        let block: Pattern = "2o$2o!".parse().unwrap();
        let block = block.edited(&Edit::Move([far.clone(), far, BigInt::ZERO])).unwrap();
        let is_live: Vec<_> = bytes(&block, [1, 1], [3, 3], 100).iter().map(|&dot| dot > 0).collect();
        assert_eq!(is_live, [false, false, false, false, true, false, false, false, false]);
    }
}
