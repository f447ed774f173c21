//! Reduces the part of a pattern that is in view to one byte for each *dot*, so that the size of a frame depends on
//! the window and not on the pattern. A dot is one cell or, when the page is zoomed out, a square of cells.

use life_core::{BigInt, BigRect, BigUint, Cells, Downsampler, Pattern, Point, Rect, Rule, Tiling};
use serde::Deserialize;

use crate::error::{Result, SessionError};
use crate::session::cells::inside;

const MAX_SIDE_DOTS: u32 = 1 << 13;
const MAX_DOTS: u32 = 1 << 24;
const MAX_LEVEL: u32 = 1000;
/// The value of a dead cell next to a live one in the layer before or after. A 3D rule has no such state.
const ADJACENT_LAYER: u32 = 2;
/// Cropping costs about a tenth as much as reading every run, so it is done if the view holds less than this share
/// of the pattern's box.
const MAX_CROPPED_SHARE: f64 = 0.8;

/// A rectangle of dots.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct View {
    /// The first column and row, counted in dots from the origin.
    left: i64,
    top: i64,
    width: u32,
    height: u32,
    /// A dot is 2^`level` cells a side.
    level: u32,
    /// The layer of a 3D pattern.
    layer: i32,
}

/// The dots of a view, row by row.
pub(super) struct Dots {
    view: View,
    /// For each dot, the number of its live cells if `counts_cells`, and otherwise the byte to send.
    values: Vec<u32>,
    counts_cells: bool,
    is_downsampled: bool,
}

impl Dots {
    pub(super) fn new(view: &View, rule: &Rule) -> Result<Self> {
        let has_valid_sides = [view.width, view.height].iter().all(|side| (1..=MAX_SIDE_DOTS).contains(side));
        if !has_valid_sides || view.width * view.height > MAX_DOTS || view.level > MAX_LEVEL {
            return Err(SessionError::Refused("the view is empty or too large"));
        }
        Ok(Self {
            view: *view,
            values: vec![0; (view.width * view.height) as usize],
            counts_cells: view.level > 0 && rule.states() == 2,
            is_downsampled: false,
        })
    }

    /// Whether the bytes are densities from 0 to 255. If not, they are states.
    pub(super) fn are_densities(&self) -> bool {
        self.counts_cells || self.is_downsampled
    }

    /// Adds the cells of `pattern`, moved up by `rows_up` rows.
    pub(super) fn add(&mut self, pattern: &Pattern, rows_up: i64) -> Result<()> {
        let Some(window) = self.window(rows_up) else { return Ok(()) };
        let Some(rect) = window.rect().filter(|_| !pattern.prefers_quadtree()) else {
            return self.add_downsampled(pattern, window);
        };
        let bounds = pattern.cells()?.bounds().unwrap_or_default();
        let is_3d = pattern.rule().tiling() == Tiling::Cubic;
        if !is_3d && pattern.rule().states() == 2 {
            self.add_words(pattern.cells()?, rect);
        } else if (rect.size().area() as f64) < MAX_CROPPED_SHARE * bounds.size().area() as f64 {
            self.add_cells(inside(pattern, rect)?.cells()?, rect.top_left(), is_3d);
        } else {
            self.add_cells(pattern.cells()?, rect.top_left(), is_3d);
        }
        Ok(())
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        if !self.counts_cells {
            return self.values.into_iter().map(|value| value as u8).collect();
        }
        // The density is rounded up, so that a dot with one live cell is never empty.
        let log2_cells = (2 * self.view.level).min(u64::BITS - 1);
        let round_up = (1_u64 << log2_cells) - 1;
        let density = |count: u32| ((u64::from(count) * 255 + round_up) >> log2_cells).min(255) as u8;
        self.values.into_iter().map(density).collect()
    }

    /// The cells that the view covers, in the coordinates of a pattern that is drawn `rows_up` rows higher.
    fn window(&self, rows_up: i64) -> Option<BigRect> {
        let View { left, top, width, height, level, .. } = self.view;
        let corner = [BigInt::from(left) << level, (BigInt::from(top) << level) + rows_up];
        BigRect::new(corner, [width, height].map(|side| BigUint::from(side) << level))
    }

    /// Adds a list of cells, of which the one at `corner` is the first of the first dot.
    fn add_cells(&mut self, cells: &Cells, corner: Point, is_3d: bool) {
        let View { width, height, level, layer, .. } = self.view;
        let layer = if is_3d { layer.into() } else { 0 };
        let end_column = i64::from(width) << level;
        for run in cells.runs() {
            let row = (run.start.y - corner.y) >> level;
            let start = (run.start.x - corner.x).max(0);
            let end = (run.start.x - corner.x + run.length as i64).min(end_column);
            if !(0..height.into()).contains(&row) || start >= end {
                continue;
            }
            let dots = &mut self.values[row as usize * width as usize..];
            let dots = &mut dots[(start >> level) as usize..=((end - 1) >> level) as usize];
            match (run.start.z.abs_diff(layer), self.counts_cells) {
                (0, true) => count_run(dots, start, end, level),
                (0, false) => dots.fill(run.state.into()),
                (1, false) => dots.iter_mut().filter(|dot| **dot == 0).for_each(|dot| *dot = ADJACENT_LAYER),
                _ => {}
            }
        }
    }

    /// Adds the two-state cells within `window`, which must be the whole view, a word at a time.
    fn add_words(&mut self, cells: &Cells, window: Rect) {
        let View { width, level, .. } = self.view;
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
    fn add_downsampled(&mut self, pattern: &Pattern, window: BigRect) -> Result<()> {
        let View { width, height, level, .. } = self.view;
        let downsampler = Downsampler::new(window, width.max(height));
        let dots = downsampler.downsample(pattern)?;
        let corner = downsampler.area().top_left();
        if !downsampler.is_zoomed_out() {
            self.add_cells(&dots, corner, false);
            return Ok(());
        }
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

/// Adds the cells from column `start` up to `end` to the counts of `dots`, which are the dots that they touch.
#[inline]
fn count_run(dots: &mut [u32], start: i64, end: i64, level: u32) {
    if let [dot] = dots {
        *dot = dot.saturating_add((end - start) as u32);
        return;
    }
    for (dot, column) in dots.iter_mut().zip(start >> level..) {
        let cell_count = end.min((column + 1) << level) - start.max(column << level);
        *dot = dot.saturating_add(cell_count as u32);
    }
}

#[cfg(test)]
mod tests {
    use life_core::Edit;

    use super::*;

    fn bytes(pattern: &Pattern, [left, top]: [i64; 2], [width, height]: [u32; 2], level: u32) -> Vec<u8> {
        let mut dots =
            Dots::new(&View { left, top, width, height, level, layer: 0 }, pattern.rule()).unwrap();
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
            let view = View { left: -3, top: -1, width: 70, height: 3, level, layer: 0 };
            let mut by_runs = Dots::new(&view, pattern.rule()).unwrap();
            by_runs.add_cells(&cells, Point::new(-3 << level, -1 << level), false);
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
