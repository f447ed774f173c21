//! What the container of chunks asks of a kernel.

use fearless_simd::Simd;

use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::Builder;
use crate::geometry::{Box3, Point};

/// A box of cells with its margins, laid out as its kernel likes.
#[derive(Default)]
pub(crate) struct Window<U> {
    pub(super) units: Vec<U>,
    /// Its first cell, which may be past an edge of the grid.
    pub(super) corner: Point,
    pub(super) size: Dim3,
    /// That of its generation.
    pub(super) parity: usize,
}

impl<U: Copy + Default> Window<U> {
    /// Makes it the window on `volume`, with so many units, all empty.
    #[inline(always)]
    pub(super) fn clear(&mut self, volume: &Box3, units: impl FnOnce(Dim3) -> usize) {
        self.corner = [0, 1, 2].map(|axis| volume[axis].start).into();
        self.size = [0, 1, 2].map(|axis| (volume[axis].end - volume[axis].start) as usize);
        self.units.clear();
        self.units.resize(units(self.size), U::default());
    }
}

/// A way to store the cells of a chunk and to run them. `size` is always that of a whole chunk.
///
/// The methods that loop over cells are `#[inline(always)]`, so that they are compiled for each instruction set.
pub(crate) trait Kernel: Send + Sync + 'static {
    /// What cells are stored in. The default value is empty space.
    type Unit: Copy + Default + PartialEq + Send + Sync;
    type Scratch: Default + Send + Sync;

    /// The size of chunk that suits it.
    fn chunk(&self) -> Dim3;

    /// The units that hold a box of cells.
    fn units(&self, size: Dim3) -> usize;

    /// Sets one bit of the states of some cells, from the cell `at` rightward.
    fn put(&self, chunk: &mut [Self::Unit], size: Dim3, at: Dim3, plane: u8, bits: u64);

    /// Adds row `y` of layer `z` to `cells`, with its first cell at `start`.
    fn take(&self, chunk: &[Self::Unit], size: Dim3, yz: [usize; 2], start: Point, cells: &mut Builder);

    fn population(&self, chunk: &[Self::Unit]) -> u64;

    /// The part that is run when `part` has to be, of a chunk that has this much on the grid.
    fn widened(&self, part: Region, on_grid: Dim3) -> Region;

    /// Makes an empty window.
    fn open(&self, window: &mut Window<Self::Unit>, volume: &Box3);

    /// Copies a piece of a chunk into the window.
    fn copy(&self, chunk: &[Self::Unit], size: Dim3, piece: &CopyRegion, window: &mut Window<Self::Unit>);

    /// Writes the next generation of the window's middle over a part of a chunk. Gives a part that holds every
    /// cell that this changed.
    fn run<S: Simd>(
        &self,
        simd: S,
        window: &Window<Self::Unit>,
        scratch: &mut Self::Scratch,
        chunk: &mut [Self::Unit],
        size: Dim3,
        part: Region,
    ) -> Option<Region>;
}
