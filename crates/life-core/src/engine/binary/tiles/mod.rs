//! The engine for two states and a 3x3 block: bit-sliced SIMD on pieces that run four generations at a time.
//!
//! A cell is a bit, and the rule is a [`circuit`](super::circuit) of a few dozen logic gates that works on a whole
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
//! area in both. Spaceships that have escaped from the sparse store are left to [`spaceships`].

mod axis;
mod dense;
mod spaceships;
mod sparse;
mod store;

use fearless_simd::Level;

use crate::cells::Cells;
use crate::engine::Engine;
use crate::engine::kernel::circuit::{AnyCircuit, Circuit, with_circuit};
use crate::engine::kernel::pass::{HALO, Pass};
use crate::engine::run::resources::Resources;
use crate::limits::LimitError;
use crate::rule::Grid;
use axis::TiledAxis;
use store::{BURST, Store};

/// Moving the cells to the other store takes about as long as this many bursts there.
const MOVE_COST: u128 = 3;

/// A pass that costs fewer cells than this is over before a second thread could help.
const WORTH_THREADS: u128 = 600_000;

#[derive(Clone)]
pub(crate) struct Tiles {
    logic: AnyCircuit,
    grid: Grid,
    level: Level,
    resources: Resources,
    /// The least cost of a pass that is shared among threads.
    worth_threads: u128,
    store: Store,
    /// The generations left until the store is next looked at.
    until_review: u64,
    /// What the other store would have saved on a pass, summed over the latest reviews.
    wasted: u128,
}

impl Tiles {
    pub(crate) fn new(
        logic: AnyCircuit,
        grid: Grid,
        cells: &Cells,
        resources: Resources,
    ) -> Result<Self, LimitError> {
        let level = Level::new();
        let store = Store::new(Store::looks_dense(grid, cells), level, grid, cells)?;
        Ok(Self {
            logic,
            grid,
            level,
            resources,
            worth_threads: WORTH_THREADS,
            store,
            until_review: 0,
            wasted: 0,
        })
    }

    fn run<C: Circuit>(&mut self, circuit: C, mut generations: u64) -> Result<(), LimitError> {
        let stride =
            TiledAxis::<1>::pair(self.grid).map(TiledAxis::stride).into_iter().fold(HALO, usize::min);
        let mut flights = spaceships::Schedule::new();
        while generations > 0 {
            if let (Store::Sparse(sparse), Grid::Infinite) = (&mut self.store, self.grid) {
                let pass = Pass { circuit, level: self.level, generations: HALO, threaded: false };
                generations = flights.fly(sparse, pass, generations)?;
            }
            if matches!(&self.store, Store::Sparse(sparse) if sparse.is_settled(stride)) {
                generations %= stride as u64;
            }
            if self.until_review < generations.min(stride as u64) {
                self.review()?;
            }
            let burst = generations.min(self.until_review);
            let pool = (self.store.cost() >= self.worth_threads).then(|| self.resources.pool()).flatten();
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
        self.store.check_size()?;
        self.resources.check_memory(self.store.bytes())?;
        let cost = self.store.cost();
        let other_cost = self.store.cost_in_other(self.grid);
        self.wasted = other_cost.map_or(0, |other| (self.wasted + cost).saturating_sub(other));
        if other_cost.is_some_and(|other| self.wasted > MOVE_COST * other) {
            self.store =
                Store::new(matches!(self.store, Store::Sparse(_)), self.level, self.grid, &self.cells()?)?;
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
        with_circuit!(&self.logic.clone(), circuit => self.run(circuit, generations))
    }

    fn population(&self) -> u64 {
        match &self.store {
            Store::Sparse(sparse) => sparse.population(self.level),
            Store::Dense(dense) => dense.population(self.level),
        }
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        match &self.store {
            Store::Sparse(sparse) => sparse.cells(),
            Store::Dense(dense) => dense.cells(),
        }
    }
}

#[cfg(test)]
mod tests;
