//! The fast engine: bit-sliced SIMD on pieces of the grid that run four generations at a time.
//!
//! A cell is a bit, and the rule is a [`circuit`] of a few dozen logic gates that works on a whole
//! vector of cells. Each piece of the grid borrows a margin of four cells from its neighbours and
//! can then run a *pass* of four generations with no further word from them. That pays for the
//! borrowing, and makes the pieces independent, so threads can share them out.
//!
//! No one shape of piece suits both a glider and a boiling soup, so there are two stores:
//!
//! | Store | Kernel | Pieces | Good for |
//! |---|---|---|---|
//! | [`sparse`] | [`tile`] | 24x24 cells, only where there is life, asleep unless changing | most patterns |
//! | [`dense`] | [`strip`] | 56 columns of one rectangle, all run every pass | large soups |
//!
//! This module runs them in bursts and, between bursts, moves the cells to whichever is cheaper.
//! The dense store is used only while much of its rectangle is changing, so memory follows the live
//! area in both.

mod axis;
mod circuit;
mod dense;
mod sparse;
mod strip;
mod tile;

use std::ops::Range;

use fearless_simd::Level;

use super::Engine;
use super::workers::Workers;
use crate::cells::Cells;
use crate::limits::LimitError;
use crate::rule::{Grid, Totalistic, Transition};
use axis::{Axis, Ends, MARGIN};
use circuit::{Circuit, Conway, Polynomial};
use dense::Dense;
use sparse::Sparse;

/// The generations between two looks at the choice of store.
const BURST: u64 = 48;

/// The dense store runs this many cells in the time that the sparse one runs a tile.
const TILE_COST: u128 = 1600;

/// A pass that costs fewer cells than this is over before a second thread could help.
const WORTH_THREADS: u128 = 600_000;

/// The columns and rows of a rectangle. Unlike a `Rect`, it may reach past the limit on coordinates.
type Extent = [Range<i64>; 2];

/// How to run one pass.
#[derive(Clone, Copy)]
struct Pass<C> {
    circuit: C,
    level: Level,
    /// From 1 to [`MARGIN`].
    generations: usize,
    /// Whether the pass runs inside a thread pool that it should use.
    threaded: bool,
}

enum Store {
    Sparse(Box<Sparse>),
    Dense(Box<Dense>),
}

pub(super) struct Tiles {
    rule: Totalistic,
    grid: Grid,
    level: Level,
    workers: Workers,
    /// The least cost of a pass that is shared among threads.
    worth_threads: u128,
    store: Store,
    /// The generations left until the store is next looked at.
    until_review: u64,
}

impl Tiles {
    pub(super) fn new(transition: Transition, grid: Grid, cells: &Cells, workers: Workers) -> Self {
        let Transition::Totalistic(rule) = transition;
        let level = Level::new();
        // Nothing has run yet, so guess that every occupied word is busy.
        let guess = cells.words().len() * 64 / (tile::SIDE * tile::SIDE);
        let store = Store::new(level, grid, cells, guess);
        Self { rule, grid, level, workers, worth_threads: WORTH_THREADS, store, until_review: 0 }
    }

    fn run<C: Circuit>(&mut self, circuit: C, mut generations: u64) -> Result<(), LimitError> {
        let stride = Axis::<1>::pair(self.grid).map(Axis::stride).into_iter().fold(MARGIN, usize::min);
        while generations > 0 {
            if matches!(&self.store, Store::Sparse(sparse) if sparse.is_settled(stride)) {
                generations %= stride as u64;
            }
            if self.until_review < generations.min(stride as u64) {
                self.review()?;
            }
            let burst = generations.min(self.until_review);
            let pool = (self.store.cost() >= self.worth_threads).then(|| self.workers.pool()).flatten();
            let pass = Pass { circuit, level: self.level, generations: stride, threaded: pool.is_some() };
            // A short pass wakes every tile, so there is one only at the very end.
            let burst = if burst < generations { burst - burst % stride as u64 } else { burst };
            match pool {
                Some(pool) => pool.install(|| self.store.advance(pass, burst)),
                None => self.store.advance(pass, burst),
            }
            generations -= burst;
            self.until_review -= burst;
        }
        Ok(())
    }

    /// Moves to the other store if that is better, and makes ready for a burst.
    fn review(&mut self) -> Result<(), LimitError> {
        let busy = match &self.store {
            // The extent takes a walk over every tile, which a few gliders do not justify.
            Store::Sparse(sparse) => Some(sparse.awake()).filter(|&busy| {
                busy * 8 >= sparse.len() && sparse.extent().is_some_and(|live| prefers_dense(&board(self.grid, live), busy))
            }),
            Store::Dense(dense) => dense.busy_tiles().filter(|&busy| prefers_sparse(&dense.extent(), busy)),
        };
        if let Some(busy) = busy {
            self.store = Store::new(self.level, self.grid, &self.cells()?, busy);
        }
        if let (Store::Dense(dense), Grid::Infinite) = (&mut self.store, self.grid) {
            // Nothing is faster than one cell a generation.
            dense.keep_clear(BURST as usize);
        }
        self.until_review = BURST;
        Ok(())
    }
}

impl Engine for Tiles {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        if self.rule == Totalistic::CONWAY {
            return self.run(Conway, generations);
        }
        let polynomial = Polynomial::new(self.rule);
        match polynomial.without_eights() {
            Some(shorter) => self.run(shorter, generations),
            None => self.run(polynomial, generations),
        }
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        match &self.store {
            Store::Sparse(sparse) => sparse.cells(),
            Store::Dense(dense) => dense.cells(),
        }
    }
}

impl Store {
    /// The cheaper store for these cells, if `busy` tiles' worth of them are changing.
    fn new(level: Level, grid: Grid, cells: &Cells, busy: usize) -> Self {
        match board_for(grid, cells) {
            Some(board) if prefers_dense(&board, busy) => Self::dense(level, grid, board, cells),
            _ => Self::Sparse(Box::new(Sparse::new(grid, cells))),
        }
    }

    fn dense(level: Level, grid: Grid, board: Extent, cells: &Cells) -> Self {
        let ends = if matches!(grid, Grid::Torus(_)) { Ends::Joined } else { Ends::Walled };
        Self::Dense(Box::new(Dense::new(level, board, ends, cells)))
    }

    /// The time that the next pass will take, in cells of the dense store.
    fn cost(&self) -> u128 {
        match self {
            Self::Sparse(sparse) => sparse.awake() as u128 * TILE_COST,
            Self::Dense(dense) => dense_cost(&dense.extent()),
        }
    }

    fn advance<C: Circuit>(&mut self, mut pass: Pass<C>, mut generations: u64) {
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
fn board(grid: Grid, live: Extent) -> Extent {
    match grid {
        Grid::Infinite => live.map(|side| {
            let length = ((side.end - side.start) as u64 + 2 * BURST).next_multiple_of(strip::WIDTH as u64);
            let start = side.start - BURST as i64;
            start..start + length as i64
        }),
        _ => Axis::<1>::pair(grid).map(Axis::cells),
    }
}

fn board_for(grid: Grid, cells: &Cells) -> Option<Extent> {
    let (first, last) = cells.bounds().map(|rect| (rect.corner(), rect.last()))?;
    Some(board(grid, [first.x..last.x + 1, first.y..last.y + 1]))
}

/// The cells that a dense pass computes, with the waste at the edges of strips.
fn dense_cost([columns, rows]: &Extent) -> u128 {
    const ROWS_OF_OVERHEAD: u128 = 64;
    let width = ((columns.end - columns.start) as u128).next_multiple_of(strip::WIDTH as u128);
    width * ((rows.end - rows.start) as u128 + ROWS_OF_OVERHEAD)
}

/// Moving costs time, so the dense store must be clearly cheaper, as it must be clearly dearer to leave.
fn prefers_dense(board: &Extent, busy: usize) -> bool {
    busy as u128 * TILE_COST > dense_cost(board) * 5 / 4
}

fn prefers_sparse(board: &Extent, busy: usize) -> bool {
    busy as u128 * TILE_COST < dense_cost(board) * 3 / 4
}

#[cfg(test)]
mod tests;
