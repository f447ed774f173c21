//! A common interface to the sparse and dense stores, and estimates of their speed.
//!
//! A *cost* is the time that one pass takes. Its unit is the time that the dense store spends on one cell.

use fearless_simd::Level;

use super::axis::TiledAxis;
use super::dense::DenseStore;
use super::sparse::SparseStore;
use super::topology::Topology;
use crate::cells::Cells;
use crate::engine::kernel::binary_rule::BinaryRule;
use crate::engine::kernel::pass::{Pass, STRIP_WIDTH};
use crate::engine::kernel::tile::TILE_SIDE;
use crate::geometry::Box2;
use crate::limits::{LimitError, MAX_BOARD_CELLS};
use crate::rule::{Boundary, Grid};

/// The settings that depend on how much a rule costs to compute, compared with the bookkeeping of the stores.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The cost of one active tile in the sparse store.
    tile_cost: u128,
    /// The generations between two reviews of which store is faster.
    pub(super) review_interval: u64,
    /// The cost of moving the cells to the other store, in review intervals of running in that store.
    pub(super) switch_intervals: u128,
    /// A tile sleeps if it repeats after this many passes. Three catch periods 3, 6 and 12, which are common under
    /// isotropic rules, but keep a tile awake for longer after a change and take three times the memory.
    pub(super) sleep_period: usize,
}

impl Tuning {
    pub(super) fn of(rule: &BinaryRule) -> Self {
        if rule.is_totalistic() {
            Self { tile_cost: 2000, review_interval: 48, switch_intervals: 3, sleep_period: 1 }
        } else {
            Self { tile_cost: 1200, review_interval: 24, switch_intervals: 1, sleep_period: 3 }
        }
    }
}

/// The fixed cost of a strip in the dense store, as a number of extra rows.
const STRIP_OVERHEAD_ROWS: u128 = 64;

/// The memory for one tile of the sparse store and each pass that it remembers, including the copy made when the
/// arena grows.
const PEAK_BYTES_PER_TILE: u128 = 500;

/// The dense store holds two or three generations at one bit per cell, with room to grow.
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
    pub(super) fn best_for(grid: Grid, tuning: Tuning, cells: &Cells) -> Self {
        let tiles = cells.words().len() * u64::BITS as usize / (TILE_SIDE * TILE_SIDE);
        let sparse_cost = tiles as u128 * tuning.tile_cost;
        let is_dense_faster = cells
            .bounds_2d()
            .is_some_and(|bounds| dense_cost(&dense_extent(grid, tuning, bounds)) < sparse_cost);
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
        tuning: Tuning,
        cells: &Cells,
    ) -> Result<Self, LimitError> {
        let grid = topology.grid;
        // The infinite plane is stored as a bounded plane that grows before any cell reaches its edge.
        let boundary = if matches!(grid, Grid::Torus(_)) { Boundary::Periodic } else { Boundary::Dead };
        Ok(match (kind, cells.bounds_2d()) {
            (StoreKind::Dense, Some(bounds)) => {
                let dense = DenseStore::new(
                    level,
                    dense_extent(grid, tuning, bounds),
                    boundary,
                    tuning.sleep_period,
                    cells,
                );
                Self::Dense(Box::new(dense.with_seam(topology.seam)))
            }
            _ => Self::Sparse(Box::new(SparseStore::new(topology, tuning.sleep_period, cells)?)),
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
            Self::Sparse(sparse) => {
                (sparse.tile_count() * sparse.sleep_period()) as u128 * PEAK_BYTES_PER_TILE
                    + sparse.seam_bytes()
            }
            Self::Dense(dense) => {
                dense_cost(&dense.extent()) / DENSE_CELLS_PER_PEAK_BYTE + dense.seam_bytes()
            }
        }
    }

    /// The estimated cost of a pass in the other store. `None` if it is unknown or unlikely to be lower.
    pub(super) fn cost_in_other_store(&self, grid: Grid, tuning: Tuning) -> Option<u128> {
        match self {
            // Finding the extent visits every tile, which is too slow when only a few gliders are active.
            Self::Sparse(sparse)
                if sparse.active_count() * MAX_TILES_PER_ACTIVE_TILE < sparse.tile_count() =>
            {
                None
            }
            Self::Sparse(sparse) => {
                sparse.extent().map(|bounds| dense_cost(&dense_extent(grid, tuning, bounds)))
            }
            Self::Dense(dense) => dense.estimate_active_tiles().map(|tiles| tiles as u128 * tuning.tile_cost),
        }
    }

    /// The estimated cost of the next pass.
    pub(super) fn cost(&self, tuning: Tuning) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.active_count() as u128 * tuning.tile_cost,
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
fn dense_extent(grid: Grid, tuning: Tuning, bounds: Box2) -> Box2 {
    match grid {
        Grid::Infinite => bounds.map(|side| {
            let padded_length = (side.end - side.start) as u64 + 2 * tuning.review_interval;
            let start = side.start - tuning.review_interval as i64;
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
