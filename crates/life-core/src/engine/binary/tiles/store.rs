//! A common interface to the sparse and dense stores, and estimates of their speed.
//!
//! A *cost* is the time that one pass takes. Its unit is the time that the dense store spends on one cell.

use fearless_simd::Level;

use super::axis::TiledAxis;
use super::dense::DenseStore;
use super::sparse::SparseStore;
use super::topology::Topology;
use crate::cells::Cells;
use crate::engine::kernel::pass::{Pass, STRIP_WIDTH};
use crate::engine::kernel::tile::TILE_SIDE;
use crate::geometry::Box2;
use crate::limits::{LimitError, MAX_BOARD_CELLS};
use crate::rule::{Boundary, Grid};

/// The generations between two reviews of which store is faster.
pub(super) const REVIEW_INTERVAL: u64 = 48;

/// The cost of one active tile in the sparse store.
const TILE_COST: u128 = 2000;

/// The fixed cost of a strip in the dense store, as a number of extra rows.
const STRIP_OVERHEAD_ROWS: u128 = 64;

/// The memory for one tile of the sparse store, including the copy made when the arena grows.
const PEAK_BYTES_PER_TILE: u128 = 500;

/// The dense store holds two generations at one bit per cell, and up to twice that while it grows.
const DENSE_CELLS_PER_PEAK_BYTE: u128 = 2;

/// If fewer than one tile in this many is active, the sparse store is assumed to be the faster one.
const MAX_TILES_PER_ACTIVE_TILE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) enum StoreKind {
    Sparse,
    Dense,
}

impl StoreKind {
    /// The faster store for `cells`, assuming that every word with a live cell will keep changing.
    pub(super) fn best_for(grid: Grid, cells: &Cells) -> Self {
        let tiles = cells.words().len() * u64::BITS as usize / (TILE_SIDE * TILE_SIDE);
        let sparse_cost = tiles as u128 * TILE_COST;
        let is_dense_faster =
            cells.bounds_2d().is_some_and(|bounds| dense_cost(&dense_extent(grid, bounds)) < sparse_cost);
        if is_dense_faster { Self::Dense } else { Self::Sparse }
    }
}

#[derive(Clone)]
pub(super) enum Store {
    Sparse(Box<SparseStore>),
    Dense(Box<DenseStore>),
}

impl Store {
    /// A store of the given kind that holds `cells`. An empty pattern always gets a sparse store.
    pub(super) fn new(
        kind: StoreKind,
        level: Level,
        topology: Topology,
        cells: &Cells,
    ) -> Result<Self, LimitError> {
        let grid = topology.grid;
        // The infinite plane is stored as a bounded plane that grows before any cell reaches its edge.
        let boundary = if matches!(grid, Grid::Torus(_)) { Boundary::Periodic } else { Boundary::Dead };
        Ok(match (kind, cells.bounds_2d()) {
            (StoreKind::Dense, Some(bounds)) => {
                let dense = DenseStore::new(level, dense_extent(grid, bounds), boundary, cells);
                Self::Dense(Box::new(dense.with_seam(topology.seam)))
            }
            _ => Self::Sparse(Box::new(SparseStore::new(topology, cells)?)),
        })
    }

    /// Fails if the store has grown past its fixed limit.
    pub(super) fn check_size(&self) -> Result<(), LimitError> {
        match self {
            Self::Sparse(sparse) => sparse.check_size(),
            Self::Dense(dense) if dense_cost(&dense.extent()) > MAX_BOARD_CELLS => Err(LimitError::Area),
            Self::Dense(_) => Ok(()),
        }
    }

    /// An estimate of the store's peak memory, including the copy that it makes when it grows.
    pub(super) fn peak_bytes(&self) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.tile_count() as u128 * PEAK_BYTES_PER_TILE + sparse.seam_bytes(),
            Self::Dense(dense) => {
                dense_cost(&dense.extent()) / DENSE_CELLS_PER_PEAK_BYTE + dense.seam_bytes()
            }
        }
    }

    /// The estimated cost of a pass in the other store. `None` if it is unknown or unlikely to be lower.
    pub(super) fn cost_in_other_store(&self, grid: Grid) -> Option<u128> {
        match self {
            // Finding the extent visits every tile, which is too slow when only a few gliders are active.
            Self::Sparse(sparse)
                if sparse.active_count() * MAX_TILES_PER_ACTIVE_TILE < sparse.tile_count() =>
            {
                None
            }
            Self::Sparse(sparse) => sparse.extent().map(|bounds| dense_cost(&dense_extent(grid, bounds))),
            Self::Dense(dense) => dense.estimate_active_tiles().map(|tiles| tiles as u128 * TILE_COST),
        }
    }

    /// The estimated cost of the next pass.
    pub(super) fn cost(&self) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.active_count() as u128 * TILE_COST,
            Self::Dense(dense) => dense_cost(&dense.extent()),
        }
    }

    /// Runs `generations` generations by repeating `pass`. The last pass is shortened if necessary.
    pub(super) fn advance(&mut self, mut pass: Pass<'_>, mut generations: u64) {
        while generations > 0 {
            pass.generations = pass.generations.min(generations as usize);
            match self {
                Self::Sparse(sparse) => sparse.advance(pass),
                Self::Dense(dense) => dense.advance(pass),
            }
            pass.parity = pass.final_parity();
            generations -= pass.generations as u64;
        }
    }
}

/// The rectangle that a dense store needs for live cells within `bounds`. On a bounded grid this is the whole
/// grid. On the infinite plane it has room to grow until the next review, rounded up to whole strips.
fn dense_extent(grid: Grid, bounds: Box2) -> Box2 {
    match grid {
        Grid::Infinite => bounds.map(|side| {
            let padded_length = (side.end - side.start) as u64 + 2 * REVIEW_INTERVAL;
            let start = side.start - REVIEW_INTERVAL as i64;
            start..start + padded_length.next_multiple_of(STRIP_WIDTH as u64) as i64
        }),
        _ => TiledAxis::<1>::pair(grid).map(TiledAxis::cells),
    }
}

/// The cost of a pass over a rectangle in the dense store. A narrow last strip costs as much as a full one.
fn dense_cost([columns, rows]: &Box2) -> u128 {
    let width = ((columns.end - columns.start) as u128).next_multiple_of(STRIP_WIDTH as u128);
    width * ((rows.end - rows.start) as u128 + STRIP_OVERHEAD_ROWS)
}
