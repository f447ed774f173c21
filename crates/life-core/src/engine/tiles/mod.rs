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
//! area in both. Spaceships that have escaped from the sparse store are left to [`flight`].

mod axis;
mod circuit;
mod dense;
mod flight;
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
const TILE_COST: u128 = 2000;

/// Moving the cells to the other store takes about as long as this many bursts there.
const MOVE_COST: u128 = 3;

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
    /// What the other store would have saved on a pass, summed over the latest reviews.
    wasted: u128,
}

impl Tiles {
    pub(super) fn new(transition: Transition, grid: Grid, cells: &Cells, workers: Workers) -> Self {
        let Transition::Totalistic(rule) = transition;
        let level = Level::new();
        // Nothing has run yet, so guess that every occupied word is busy.
        let sparse_cost = (cells.words().len() * 64 / (tile::SIDE * tile::SIDE)) as u128 * TILE_COST;
        let dense = extent_of(cells).is_some_and(|live| dense_cost(&board(grid, live)) < sparse_cost);
        let store = Store::new(dense, level, grid, cells);
        Self { rule, grid, level, workers, worth_threads: WORTH_THREADS, store, until_review: 0, wasted: 0 }
    }

    fn run<C: Circuit>(&mut self, circuit: C, mut generations: u64) -> Result<(), LimitError> {
        let stride = Axis::<1>::pair(self.grid).map(Axis::stride).into_iter().fold(MARGIN, usize::min);
        // Ships are looked for when this many generations are left, and ever less often while there are none.
        let (mut next_flight, mut patience) = (generations, flight::LEG * MARGIN as u64);
        while generations > 0 {
            if let (Store::Sparse(sparse), Grid::Infinite) = (&mut self.store, self.grid)
                && (flight::LEG * MARGIN as u64..=next_flight).contains(&generations)
            {
                let pass = Pass { circuit, level: self.level, generations: MARGIN, threaded: false };
                generations -= flight::run(sparse, pass, generations / MARGIN as u64)? * MARGIN as u64;
                next_flight = generations.saturating_sub(patience);
                patience = patience.saturating_add(patience / 4);
            }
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

    /// Makes ready for a burst. It moves to the other store once staying has wasted as much time as a
    /// move takes, so moves can never be most of the work.
    fn review(&mut self) -> Result<(), LimitError> {
        let cost = self.store.cost();
        let other_cost = match &self.store {
            // The extent takes a walk over every tile, which a few gliders do not justify.
            Store::Sparse(sparse) if sparse.awake() * 8 < sparse.len() => None,
            Store::Sparse(sparse) => sparse.extent().map(|live| dense_cost(&board(self.grid, live))),
            Store::Dense(dense) => dense.busy_tiles().map(|busy| busy as u128 * TILE_COST),
        };
        self.wasted = other_cost.map_or(0, |other| (self.wasted + cost).saturating_sub(other));
        if other_cost.is_some_and(|other| self.wasted > MOVE_COST * other) {
            self.store =
                Store::new(matches!(self.store, Store::Sparse(_)), self.level, self.grid, &self.cells()?);
            self.wasted = 0;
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
        match polynomial.without_extremes() {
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
    fn new(dense: bool, level: Level, grid: Grid, cells: &Cells) -> Self {
        let ends = if matches!(grid, Grid::Torus(_)) { Ends::Joined } else { Ends::Walled };
        match extent_of(cells) {
            Some(live) if dense => Self::Dense(Box::new(Dense::new(level, board(grid, live), ends, cells))),
            _ => Self::Sparse(Box::new(Sparse::new(grid, cells))),
        }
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

fn extent_of(cells: &Cells) -> Option<Extent> {
    cells.bounds().map(|rect| [rect.corner().x..rect.last().x + 1, rect.corner().y..rect.last().y + 1])
}

fn union(a: Extent, b: Extent) -> Extent {
    [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
}

/// The cells that a dense pass computes, with the waste at the edges of strips.
fn dense_cost([columns, rows]: &Extent) -> u128 {
    const ROWS_OF_OVERHEAD: u128 = 64;
    let width = ((columns.end - columns.start) as u128).next_multiple_of(strip::WIDTH as u128);
    width * ((rows.end - rows.start) as u128 + ROWS_OF_OVERHEAD)
}

#[cfg(test)]
mod tests;
