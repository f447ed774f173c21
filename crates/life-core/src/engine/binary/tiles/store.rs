//! The two stores behind one face, and what a pass costs in each.

use fearless_simd::Level;

use super::axis::TiledAxis;
use super::dense::Dense;
use super::sparse::Sparse;
use crate::cells::Cells;
use crate::engine::binary::envelope::{Box2, bounding_box};
use crate::engine::kernel::circuit::Circuit;
use crate::engine::kernel::pass::{Pass, WIDTH};
use crate::engine::kernel::tile;
use crate::limits::{LimitError, MAX_BOARD_CELLS};
use crate::rule::Boundary;
use crate::rule::Grid;

/// The generations between two looks at the choice of store.
pub(super) const BURST: u64 = 48;

/// The dense store runs this many cells in the time that the sparse one runs a tile.
const TILE_COST: u128 = 2000;

#[derive(Clone)]
pub(super) enum Store {
    Sparse(Box<Sparse>),
    Dense(Box<Dense>),
}

impl Store {
    pub(super) fn new(dense: bool, level: Level, grid: Grid, cells: &Cells) -> Result<Self, LimitError> {
        // On the infinite plane the board is kept so wide that no cell reaches its walls.
        let ends = if matches!(grid, Grid::Torus(_)) { Boundary::Joined } else { Boundary::Walled };
        Ok(match bounding_box(cells) {
            Some(live) if dense => Self::Dense(Box::new(Dense::new(level, board(grid, live), ends, cells))),
            _ => Self::Sparse(Box::new(Sparse::new(grid, cells)?)),
        })
    }

    /// Whether the dense store is the cheaper, if every occupied word turns out to be busy.
    pub(super) fn looks_dense(grid: Grid, cells: &Cells) -> bool {
        let sparse_cost = (cells.words().len() * 64 / (tile::SIDE * tile::SIDE)) as u128 * TILE_COST;
        bounding_box(cells).is_some_and(|live| dense_cost(&board(grid, live)) < sparse_cost)
    }

    pub(super) fn check_size(&self) -> Result<(), LimitError> {
        match self {
            Self::Sparse(sparse) => sparse.check_size(),
            Self::Dense(dense) if dense_cost(&dense.extent()) > MAX_BOARD_CELLS => Err(LimitError::Area),
            Self::Dense(_) => Ok(()),
        }
    }

    /// About the most that it holds, with the copy that is made when it grows.
    pub(super) fn bytes(&self) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.len() as u128 * 500,
            Self::Dense(dense) => dense_cost(&dense.extent()) / 2,
        }
    }

    /// What [`cost`](Self::cost) would be in the other store, if that can be told and may be less.
    pub(super) fn cost_in_other(&self, grid: Grid) -> Option<u128> {
        match self {
            // The extent takes a walk over every tile, which a few gliders do not justify.
            Self::Sparse(sparse) if sparse.awake() * 8 < sparse.len() => None,
            Self::Sparse(sparse) => sparse.extent().map(|live| dense_cost(&board(grid, live))),
            Self::Dense(dense) => dense.busy_tiles().map(|busy| busy as u128 * TILE_COST),
        }
    }

    /// The time that the next pass will take, in cells of the dense store.
    pub(super) fn cost(&self) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.awake() as u128 * TILE_COST,
            Self::Dense(dense) => dense_cost(&dense.extent()),
        }
    }

    pub(super) fn advance<C: Circuit>(&mut self, mut pass: Pass<C>, mut generations: u64) {
        while generations > 0 {
            pass.generations = pass.generations.min(generations as usize);
            match self {
                Self::Sparse(sparse) => sparse.advance(pass),
                Self::Dense(dense) => dense.advance(pass),
            }
            generations -= pass.generations as u64;
        }
    }
}

/// The rectangle that a dense store would hold, for live cells within `live`. On the infinite plane
/// it has room for a burst on every side, and whole strips.
fn board(grid: Grid, live: Box2) -> Box2 {
    match grid {
        Grid::Infinite => live.map(|side| {
            let length = ((side.end - side.start) as u64 + 2 * BURST).next_multiple_of(WIDTH as u64);
            let start = side.start - BURST as i64;
            start..start + length as i64
        }),
        _ => TiledAxis::<1>::pair(grid).map(TiledAxis::cells),
    }
}

/// The cells that a dense pass computes, with the waste at the edges of strips.
fn dense_cost([columns, rows]: &Box2) -> u128 {
    const ROWS_OF_OVERHEAD: u128 = 64;
    let width = ((columns.end - columns.start) as u128).next_multiple_of(WIDTH as u128);
    width * ((rows.end - rows.start) as u128 + ROWS_OF_OVERHEAD)
}
