//! The joined edges of a twisted grid: a shifted torus, a Klein bottle, a cross-surface or a sphere.
//!
//! The stores hold such a grid as a bounded plane. Before each pass they fill the halo beyond the edge with the
//! cells that appear there, which are a shifted, mirrored or rotated copy of cells near another edge. The ordinary
//! kernels then run the pass, and the halo evolves along with the grid.
//!
//! A mirrored or rotated copy evolves like its original only if the rule has that symmetry. Under any other rule a
//! pass is one generation long, so that nothing computed in the halo is ever used.

use std::ops::Range;

use crate::engine::kernel::pass::HALO;
use crate::geometry::Point;
use crate::rule::transition::TransitionSchedule;
use crate::rule::{Grid, TwistedGrid};

/// Tells which cell of a twisted grid appears at each position just beyond its edge.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    twist: TwistedGrid,
    /// How many cells beyond the edge are filled in, which is also the most generations in a pass.
    depth: usize,
}

impl Seam {
    /// Returns `None` if the grid is not twisted.
    pub(super) fn new(grid: Grid, schedule: &TransitionSchedule) -> Option<Self> {
        let twist = grid.twist()?;
        let size = grid.size()?;
        let is_only_shifted = twist.allows_translation([true; 2]);
        // These two reflections generate all the symmetries of a square.
        let is_isotropic = || {
            schedule.is_invariant_under(|point| Point::new(-point.x, point.y), 2)
                && schedule.is_invariant_under(|point| Point::new(point.y, point.x), 2)
        };
        let can_fill_halo = size.width().min(size.height()) >= HALO as u64;
        let depth = if can_fill_halo && (is_only_shifted || is_isotropic()) { HALO } else { 1 };
        Some(Self { twist, depth })
    }

    pub(super) fn depth(self) -> usize {
        self.depth
    }

    /// Extends a range of columns or rows at both ends, by as many cells as a pass reads.
    pub(super) fn widen(self, side: &Range<i64>) -> Range<i64> {
        side.start - self.depth as i64..side.end + self.depth as i64
    }

    /// Calls `visit` for each cell of row `y` that is in `columns` and off the grid, from west to east. The
    /// arguments are its x, and the cell of the grid that appears there.
    pub(super) fn for_each_source(
        self,
        [grid_columns, grid_rows]: &[Range<i64>; 2],
        columns: Range<i64>,
        y: i64,
        mut visit: impl FnMut(i64, Point),
    ) {
        let on_grid = if grid_rows.contains(&y) { grid_columns.clone() } else { columns.end..columns.end };
        for x in (columns.start..on_grid.start).chain(on_grid.end..columns.end) {
            visit(x, self.twist.locate(Point::new(x, y)));
        }
    }
}

/// The place of a cell in an array of rows.
#[derive(Clone, Copy)]
pub(super) struct BitAddress {
    pub(super) word: usize,
    pub(super) bit: u32,
}

/// Copies some cells from one word to another.
#[derive(Clone, Copy)]
pub(super) struct BitCopy {
    pub(super) source: usize,
    pub(super) target: usize,
    /// The bits of the target that are written.
    mask: u64,
    /// Whether the source is reversed before it is rotated.
    is_mirrored: bool,
    /// How far the source is rotated to the left, in bits.
    rotation: u8,
}

impl BitCopy {
    fn of_cell(source: BitAddress, target: BitAddress, is_mirrored: bool) -> Self {
        let source_bit = if is_mirrored { u64::BITS - 1 - source.bit } else { source.bit };
        let rotation = (target.bit.wrapping_sub(source_bit) % u64::BITS) as u8;
        Self { source: source.word, target: target.word, mask: 1 << target.bit, is_mirrored, rotation }
    }

    /// The same copy with `is_mirrored` set. It must copy only one cell.
    fn mirrored(self) -> Self {
        let target = BitAddress { word: self.target, bit: self.mask.trailing_zeros() };
        let bit = target.bit.wrapping_sub(self.rotation.into()) % u64::BITS;
        Self::of_cell(BitAddress { word: self.source, bit }, target, true)
    }

    /// One copy that does the work of both, if there is one.
    fn merged_with(self, other: Self) -> Option<Self> {
        let movement = |copy: Self| (copy.source, copy.target, copy.is_mirrored, copy.rotation);
        (movement(self) == movement(other)).then_some(Self { mask: self.mask | other.mask, ..self })
    }

    /// The new value of the target word.
    #[inline(always)]
    pub(super) fn apply(&self, source: u64, target: u64) -> u64 {
        let cells = if self.is_mirrored { source.reverse_bits() } else { source };
        target & !self.mask | cells.rotate_left(self.rotation.into()) & self.mask
    }
}

/// Adds the copy of one cell to `copies`, as a part of the last copy if possible.
pub(super) fn push_cell(copies: &mut Vec<BitCopy>, source: BitAddress, target: BitAddress) {
    if let Some(last) = copies.last_mut() {
        let merged = last.merged_with(BitCopy::of_cell(source, target, last.is_mirrored)).or_else(|| {
            // One cell alone does not show whether its row is mirrored.
            let mirrored = last.mask.is_power_of_two().then(|| last.mirrored())?;
            mirrored.merged_with(BitCopy::of_cell(source, target, true))
        });
        if let Some(merged) = merged {
            *last = merged;
            return;
        }
    }
    copies.push(BitCopy::of_cell(source, target, false));
}
