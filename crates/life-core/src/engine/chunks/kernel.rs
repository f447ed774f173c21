//! The interface between the general engine, which manages chunks, and the kernels that apply a rule to them.

use fearless_simd::Simd;

use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::Builder;
use crate::engine::kernel::aligned::AlignedVec;
use crate::geometry::{Box3, Point};

/// A kernel's input: a copy of the region to update, and of the halo of neighbouring cells around that region.
#[derive(Default)]
pub(crate) struct Window<U> {
    /// The cells, in a layout that the kernel chooses.
    pub(super) units: AlignedVec<U>,
    /// The grid position of the first cell, which may lie beyond an edge of the grid.
    pub(super) origin: Point,
    /// The size in cells, halo included.
    pub(super) size: Dim3,
    /// The generation of the cells, modulo 2.
    pub(super) parity: usize,
    /// The length of the pass. The halo is this many times the rule's range.
    pub(super) generations: usize,
    /// The part of the window that is on the grid, if the rest lies beyond a dead edge.
    pub(super) on_grid: Option<Region>,
}

impl<U: Copy + Default> Window<U> {
    /// Moves the window to `bounds` and fills it with dead cells. `unit_count` gives the storage for a size.
    #[inline(always)]
    pub(super) fn reset(&mut self, bounds: &Box3, unit_count: impl FnOnce(Dim3) -> usize) {
        self.origin = [0, 1, 2].map(|axis| bounds[axis].start).into();
        self.size = [0, 1, 2].map(|axis| (bounds[axis].end - bounds[axis].start) as usize);
        self.units.resize_for_overwrite(unit_count(self.size)).fill(U::default());
    }
}

/// A way to store the cells of a chunk and to compute their next generation.
///
/// Implementations mark the methods that loop over cells `#[inline(always)]`, so that those loops are compiled
/// for each SIMD instruction set.
pub(crate) trait Kernel: Send + Sync + 'static {
    /// The integer type in which cells are stored. The default value means dead cells.
    type Unit: Copy + Default + PartialEq + Send + Sync;
    /// Buffers that [`step`](Self::step) reuses from call to call.
    type Scratch: Default + Send + Sync;

    /// The most generations that [`step`](Self::step) can run: 1, 2 or 4.
    fn max_pass_length(&self) -> usize;

    /// The chunk size in cells. Chunks are smaller only if the grid is.
    fn preferred_chunk_size(&self) -> Dim3;

    /// The number of units that store a box of cells of this size.
    fn unit_count(&self, size: Dim3) -> usize;

    /// Sets bit `plane` of the state of the cell `i` columns right of `start`, for each set bit `i` of `bits`.
    fn set_bits(&self, chunk: &mut [Self::Unit], chunk_size: Dim3, start: Dim3, plane: u8, bits: u64);

    /// Appends row `y` of layer `z` of a chunk to `cells`. `start` is the grid position of the row's first cell.
    fn export_row(
        &self,
        chunk: &[Self::Unit],
        chunk_size: Dim3,
        yz: [usize; 2],
        start: Point,
        cells: &mut Builder,
    );

    /// The number of cells in a chunk that are not in state 0. All of them lie in `occupied`.
    fn population(&self, chunk: &[Self::Unit], chunk_size: Dim3, occupied: Region) -> u64;

    /// Widens a dirty region to the columns that the kernel updates together, but not past `size_on_grid`.
    fn align_region(&self, region: Region, size_on_grid: Dim3) -> Region;

    /// Moves the window to `bounds` and fills it with dead cells.
    fn reset_window(&self, window: &mut Window<Self::Unit>, bounds: &Box3);

    /// Copies a box of cells from a chunk into the window.
    fn copy_to_window<S: Simd>(
        &self,
        simd: S,
        chunk: &[Self::Unit],
        chunk_size: Dim3,
        copy: &CopyRegion,
        window: &mut Window<Self::Unit>,
    );

    /// Advances the cells inside the window's halo by one pass, and writes them to `region` of `chunk`.
    /// Returns a region that contains every cell of `chunk` that changed, or `None` if no cell did.
    fn step<S: Simd>(
        &self,
        simd: S,
        window: &mut Window<Self::Unit>,
        scratch: &mut Self::Scratch,
        chunk: &mut [Self::Unit],
        chunk_size: Dim3,
        region: Region,
    ) -> Option<Region>;
}
