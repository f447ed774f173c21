//! The general-purpose engine for two-state rules on the 3x3 neighbourhood.
//!
//! A cell is one bit, and the rule is a [circuit](crate::engine::kernel::circuit) of a few dozen logic gates
//! that processes a whole SIMD vector of cells at once. The grid is divided into pieces. Each piece copies a
//! *halo* of four cells from its neighbours, and then runs a *pass* of four generations on its own. This
//! spreads the cost of copying over four generations, and lets threads run the pieces independently.
//!
//! No single shape of piece suits both a glider and a large active soup, so there are two *stores*:
//!
//! | Store | Kernel, with the bit layout | Pieces | Best for |
//! |---|---|---|---|
//! | [`sparse`] | [`tile`](crate::engine::kernel::tile) | 24x24 tiles near live cells, skipped unless changing | most patterns |
//! | [`dense`] | [`strip`](crate::engine::kernel::strip) | 56-column strips of one rectangle, none skipped | large soups |
//!
//! At regular intervals the engine *reviews* its choice, and moves the cells if the other store is faster.
//! The dense store is used only while much of its rectangle is changing, so in both stores memory is
//! proportional to the area that has live cells. [`spaceships`] removes escaped spaceships from the sparse
//! store.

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
use store::{REVIEW_INTERVAL, Store, StoreKind};

/// The cost of moving the cells to the other store, in review intervals of running in that store.
const SWITCH_COST_INTERVALS: u128 = 3;

/// A pass with a lower [cost](Store::cost) than this ends before a second thread could help.
const MIN_THREADED_COST: u128 = 600_000;

#[derive(Clone)]
pub(crate) struct Tiles {
    circuit: AnyCircuit,
    grid: Grid,
    level: Level,
    resources: Resources,
    /// [`MIN_THREADED_COST`], except in tests, which use threads on small patterns too.
    min_threaded_cost: u128,
    store: Store,
    generations_until_review: u64,
    /// The cost per pass of this store minus that of the other store, summed over reviews. Never below 0.
    excess_cost: u128,
}

impl Tiles {
    pub(crate) fn new(
        circuit: AnyCircuit,
        grid: Grid,
        cells: &Cells,
        resources: Resources,
    ) -> Result<Self, LimitError> {
        let level = Level::new();
        let store = Store::new(StoreKind::best_for(grid, cells), level, grid, cells)?;
        Ok(Self {
            circuit,
            grid,
            level,
            resources,
            min_threaded_cost: MIN_THREADED_COST,
            store,
            generations_until_review: 0,
            excess_cost: 0,
        })
    }

    fn run<C: Circuit>(&mut self, circuit: C, mut remaining: u64) -> Result<(), LimitError> {
        let [columns, rows] = TiledAxis::<1>::pair(self.grid);
        let pass_length = columns.max_pass_length().min(rows.max_pass_length());
        let mut ship_search = spaceships::SearchSchedule::new();
        while remaining > 0 {
            if let Store::Sparse(sparse) = &mut self.store {
                if matches!(self.grid, Grid::Infinite) {
                    let pass = Pass { circuit, level: self.level, generations: HALO, threaded: false };
                    remaining = ship_search.run_if_due(sparse, pass, remaining)?;
                }
                if sparse.is_settled(pass_length) {
                    remaining %= pass_length as u64;
                }
            }
            if self.generations_until_review < remaining.min(pass_length as u64) {
                self.review()?;
            }
            let mut generations = remaining.min(self.generations_until_review);
            if generations < remaining {
                // A shorter pass activates every tile, so only the last pass of a step may be short.
                generations -= generations % pass_length as u64;
            }
            self.advance_store(circuit, pass_length, generations);
            remaining -= generations;
            self.generations_until_review -= generations;
        }
        Ok(())
    }

    /// Advances the store by `generations`, on several threads if there is enough work.
    fn advance_store<C: Circuit>(&mut self, circuit: C, pass_length: usize, generations: u64) {
        let pool = if self.store.cost() >= self.min_threaded_cost { self.resources.pool() } else { None };
        let pass = Pass { circuit, level: self.level, generations: pass_length, threaded: pool.is_some() };
        match pool {
            Some(pool) => pool.install(|| self.store.advance(pass, generations)),
            None => self.store.advance(pass, generations),
        }
    }

    /// Prepares for the next [`REVIEW_INTERVAL`] generations: checks the limits, chooses the store, and
    /// leaves room for the pattern to grow.
    fn review(&mut self) -> Result<(), LimitError> {
        self.store.check_size()?;
        self.resources.check_memory(self.store.peak_bytes())?;
        self.switch_store_if_slower()?;
        if let Store::Dense(dense) = &mut self.store
            && matches!(self.grid, Grid::Infinite)
        {
            // A pattern grows by at most one cell per generation.
            dense.ensure_padding(REVIEW_INTERVAL as usize);
        }
        self.generations_until_review = REVIEW_INTERVAL;
        Ok(())
    }

    /// Moves the cells to the other store once the current store has lost as much time as the move takes.
    /// Waiting that long ensures that switching back and forth is never most of the work.
    fn switch_store_if_slower(&mut self) -> Result<(), LimitError> {
        let Some(other_cost) = self.store.cost_in_other_store(self.grid) else {
            self.excess_cost = 0;
            return Ok(());
        };
        self.excess_cost = (self.excess_cost + self.store.cost()).saturating_sub(other_cost);
        if self.excess_cost > SWITCH_COST_INTERVALS * other_cost {
            let other_kind = match self.store {
                Store::Sparse(_) => StoreKind::Dense,
                Store::Dense(_) => StoreKind::Sparse,
            };
            self.store = Store::new(other_kind, self.level, self.grid, &self.cells()?)?;
            self.excess_cost = 0;
        }
        Ok(())
    }
}

impl Engine for Tiles {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        with_circuit!(&self.circuit.clone(), circuit => self.run(circuit, generations))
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
