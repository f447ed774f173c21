//! The general-purpose engine for two-state rules on the 3x3 neighbourhood.
//!
//! A cell is one bit, and the rule is a [circuit](crate::engine::kernel::circuit) or a
//! [table](crate::engine::kernel::table) that processes a whole SIMD vector of cells at once. The grid is divided
//! into pieces. Each piece copies a *halo* of four cells from its neighbours, and then runs a *pass* of four
//! generations on its own. This spreads the cost of copying over four generations, and lets threads run the
//! pieces independently. On a twisted grid, the halo beyond the edge comes from across the [`seam`].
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
mod seam;
mod spaceships;
mod sparse;
mod store;
mod topology;

use fearless_simd::Level;

use crate::cells::Cells;
use crate::engine::kernel::binary_rule::BinaryRule;
use crate::engine::kernel::pass::Pass;
use crate::engine::run::resources::Resources;
use crate::engine::{Engine, simd};
use crate::limits::LimitError;
use store::{Store, StoreKind, Tuning};
pub(crate) use topology::Topology;

/// A pass with a lower [cost](Store::cost) than this ends before a second thread could help.
const MIN_THREADED_COST: u128 = 600_000;

#[derive(Clone)]
pub(crate) struct Tiles {
    rule: BinaryRule,
    /// The [parity](BinaryRule::parity) of the current generation.
    parity: u64,
    topology: Topology,
    level: Level,
    tuning: Tuning,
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
        rule: BinaryRule,
        topology: Topology,
        generation: u64,
        cells: &Cells,
        resources: Resources,
    ) -> Result<Self, LimitError> {
        let level = simd::level();
        let tuning = Tuning::of(&rule);
        let store =
            Store::new(StoreKind::best_for(topology.grid, tuning, cells), level, topology, tuning, cells)?;
        Ok(Self {
            parity: rule.parity(generation),
            rule,
            topology,
            level,
            tuning,
            resources,
            min_threaded_cost: MIN_THREADED_COST,
            store,
            generations_until_review: 0,
            excess_cost: 0,
        })
    }

    /// Advances the store by `generations`, on several threads if there is enough work.
    fn advance_store(&mut self, pass_length: usize, generations: u64) {
        let pool =
            if self.store.cost(self.tuning) >= self.min_threaded_cost { self.resources.pool() } else { None };
        let full_pass = Pass::full(&self.rule, self.parity, self.level);
        let pass = Pass { generations: pass_length, threaded: pool.is_some(), ..full_pass };
        match pool {
            Some(pool) => pool.install(|| self.store.advance(pass, generations)),
            None => self.store.advance(pass, generations),
        }
        self.parity = self.rule.parity(self.parity + generations);
    }

    /// Prepares for the generations until the next review: checks the limits, chooses the store, and
    /// leaves room for the pattern to grow.
    fn review(&mut self) -> Result<(), LimitError> {
        self.store.check_size()?;
        self.resources.check_memory(self.store.peak_bytes())?;
        self.switch_store_if_slower()?;
        if let Store::Dense(dense) = &mut self.store
            && self.topology.is_infinite()
        {
            // A pattern grows by at most one cell per generation.
            dense.ensure_padding(self.tuning.review_interval as usize);
        }
        self.generations_until_review = self.tuning.review_interval;
        Ok(())
    }

    /// Moves the cells to the other store once the current store has lost as much time as the move takes.
    /// Waiting that long ensures that switching back and forth is never most of the work.
    fn switch_store_if_slower(&mut self) -> Result<(), LimitError> {
        let Some(other_cost) = self.store.cost_in_other_store(self.topology.grid, self.tuning) else {
            self.excess_cost = 0;
            return Ok(());
        };
        self.excess_cost = (self.excess_cost + self.store.cost(self.tuning)).saturating_sub(other_cost);
        if self.excess_cost > self.tuning.switch_intervals * other_cost {
            let other_kind = match self.store {
                Store::Sparse(_) => StoreKind::Dense,
                Store::Dense(_) => StoreKind::Sparse,
            };
            self.store = Store::new(other_kind, self.level, self.topology, self.tuning, &self.cells()?)?;
            self.excess_cost = 0;
        }
        Ok(())
    }
}

impl Engine for Tiles {
    fn step(&mut self, mut remaining: u64) -> Result<(), LimitError> {
        let pass_length = self.topology.max_pass_length();
        let mut ship_search = spaceships::SearchSchedule::new();
        while remaining > 0 {
            if let Store::Sparse(sparse) = &mut self.store {
                // Both shortcuts skip only passes that leave the parity as it is.
                let pass =
                    Pass { generations: pass_length, ..Pass::full(&self.rule, self.parity, self.level) };
                if self.topology.is_infinite() {
                    remaining = ship_search.run_if_due(sparse, pass, remaining)?;
                }
                if sparse.is_settled(pass) {
                    remaining %= (pass_length * sparse.sleep_period()) as u64;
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
            self.advance_store(pass_length, generations);
            remaining -= generations;
            self.generations_until_review -= generations;
        }
        Ok(())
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
