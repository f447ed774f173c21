//! A pattern that is being run, in whichever engine is faster for it at the time.

use std::fmt;
use std::sync::atomic::Ordering;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::backend::{Backend, DirectRun, HashLifeRun};
use super::builder::{EngineKind, UniverseBuilder};
use super::compiled_rule::CompiledRule;
use super::selector::{Batch, EngineSelector};
use crate::cells::Cells;
use crate::engine::reference::Reference;
use crate::geometry::BigRect;
use crate::limits::{LimitError, MAX_GENERATION_BITS};
use crate::pattern::{CellStorage, Metadata, Pattern};
use crate::rule::Rule;

/// A pattern that is being run. [`UniverseBuilder::start`] makes one.
///
/// ```
/// use life_core::UniverseBuilder;
///
/// let mut universe = UniverseBuilder::default().start("b2o$2o$bo!".parse()?)?;
/// let copy = universe.clone();
/// universe.step(1103)?;
/// assert_eq!(universe.population()?, 116_u8.into());
/// assert_eq!(copy.population()?, 5_u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    settings: UniverseBuilder,
    compiled: CompiledRule,
    backend: Backend,
    selector: EngineSelector,
    rule: Rule,
    generation: BigUint,
    metadata: Metadata,
}

impl UniverseBuilder {
    /// A universe that holds `pattern`.
    pub fn start(&self, pattern: Pattern) -> Result<Universe, LimitError> {
        let Pattern { storage, rule, generation, metadata } = pattern;
        let compiled = self.compile(&rule, storage.planes());
        let is_quadtree = storage.as_list().is_none();
        let wants_hashlife =
            self.kind == EngineKind::HashLife || self.kind == EngineKind::Auto && is_quadtree;
        let uses_hashlife = wants_hashlife && compiled.supports_hashlife();
        let mut universe = Universe {
            settings: self.clone(),
            compiled,
            backend: Backend::Stored(CellStorage::List(Cells::default())),
            selector: EngineSelector::new(self.memory, storage.as_list().map_or(0, Cells::population)),
            rule,
            generation,
            metadata,
        };
        universe.load(storage, uses_hashlife)?;
        Ok(universe)
    }
}

impl Universe {
    /// Advances by exactly this many generations, unless the [stop flag](UniverseBuilder::stop_flag) is raised.
    ///
    /// After an error the universe may be at any generation on the way, and should be dropped.
    pub fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        let goal = &self.generation + generations;
        while self.generation < goal && !self.settings.stop.load(Ordering::Relaxed) {
            self.step_toward(&goal)?;
        }
        Ok(())
    }

    /// Advances part of the way to generation `goal`, usually within a tenth of a second.
    ///
    /// Returns false if the [stop flag](UniverseBuilder::stop_flag) was raised before any progress was made.
    pub fn step_toward(&mut self, goal: &BigUint) -> Result<bool, LimitError> {
        if goal.bits() > MAX_GENERATION_BITS {
            return Err(LimitError::Generation);
        }
        if *goal <= self.generation {
            return Ok(true);
        }
        self.switch_if_near_coordinate_limit()?;
        let remaining = goal - &self.generation;
        let started = (self.settings.clock)();
        let generations = match self.run_batch(&remaining) {
            Ok(Some(generations)) => generations,
            Ok(None) => return Ok(false),
            Err(LimitError::Memory) => return self.leave_full_hashlife().map(|()| true),
            Err(error) => return Err(error),
        };
        let secs = (self.settings.clock)() - started;
        self.generation += &generations;
        match &mut self.backend {
            Backend::Direct(run) => run.adjust_batch_size(&generations, secs),
            Backend::HashLife(run) => run.adjust_batch_size(&generations, secs),
            Backend::Stored(_) => {}
        }
        if self.may_switch() {
            let remaining = as_float(&(remaining - &generations));
            self.switch_if_other_engine_is_faster(Batch {
                secs,
                generations: as_float(&generations),
                remaining,
            })?;
        }
        Ok(true)
    }

    /// The engine that holds the cells now. It is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        match (&self.backend, self.settings.kind) {
            (Backend::HashLife(_), _) => EngineKind::HashLife,
            (_, EngineKind::Reference) => EngineKind::Reference,
            _ => EngineKind::Tiles,
        }
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Result<BigUint, LimitError> {
        match &self.backend {
            Backend::Direct(run) => Ok(run.engine.population().into()),
            backend => Ok(backend.storage()?.population()),
        }
    }

    /// The bounding box of those cells, if there are any. It costs about as much as [`pattern`](Self::pattern).
    pub fn bounds(&self) -> Result<Option<BigRect>, LimitError> {
        Ok(self.backend.storage()?.bounds())
    }

    /// The pattern as it is now, with the name and comments that it started with.
    pub fn pattern(&self) -> Result<Pattern, LimitError> {
        Ok(Pattern {
            storage: self.backend.storage()?,
            rule: self.rule.clone(),
            generation: self.generation.clone(),
            metadata: self.metadata.clone(),
        })
    }

    fn may_switch(&self) -> bool {
        self.settings.kind == EngineKind::Auto && self.compiled.supports_hashlife()
    }

    fn parity(&self) -> u64 {
        u64::from(self.generation.bit(0)) % self.rule.schedule().period()
    }

    /// Returns the generations run, or `None` if the stop flag was raised.
    fn run_batch(&mut self, remaining: &BigUint) -> Result<Option<BigUint>, LimitError> {
        // Where HashLife can run, it is the better way to skip whatever repeats.
        let may_cycle = self.settings.kind != EngineKind::Reference && !self.compiled.supports_hashlife();
        let parity = self.parity();
        match &mut self.backend {
            Backend::Direct(run) => run.run_batch(remaining, may_cycle).map(Some),
            Backend::HashLife(run) => run.run_batch(remaining, parity),
            // Only a switch that hit a limit leaves the universe without an engine.
            Backend::Stored(_) => Err(LimitError::Memory),
        }
    }

    /// Moves to HashLife, whose coordinates are big integers, before a cell can leave the range of an `i64`.
    fn switch_if_near_coordinate_limit(&mut self) -> Result<(), LimitError> {
        match &self.backend {
            Backend::Direct(run) if self.may_switch() && run.is_near_coordinate_limit() => {
                self.load(self.backend.storage()?, true)
            }
            _ => Ok(()),
        }
    }

    /// Handles a batch that ran out of memory. A failed HashLife step changes nothing, so tiles can take over.
    fn leave_full_hashlife(&mut self) -> Result<(), LimitError> {
        if self.may_switch()
            && self.engine() == EngineKind::HashLife
            && let storage @ CellStorage::List(_) = self.backend.storage()?
            && self.selector.give_up_hashlife()
        {
            return self.load(storage, false);
        }
        Err(LimitError::Memory)
    }

    fn switch_if_other_engine_is_faster(&mut self, batch: Batch) -> Result<(), LimitError> {
        if let Backend::Direct(run) = &self.backend {
            if self.selector.should_try_hashlife(batch, || run.engine.population() as f64) {
                self.load(self.backend.storage()?, true)?;
            }
        } else if let Backend::HashLife(run) = &self.backend
            && batch.remaining > 0.0
            && self.selector.is_hashlife_over_budget(batch)
        {
            // Listing the cells of a pattern that has grown can take far longer than the trial, so it comes last.
            let quadtree = run.engine.to_quadtree()?;
            let population = quadtree.population.to_u32().map(f64::from);
            if self.selector.should_return_to_tiles(population)
                && let storage @ CellStorage::List(_) = CellStorage::from_quadtree(quadtree)?
            {
                self.load(storage, false)?;
            }
        }
        Ok(())
    }

    /// Replaces the engine with a new one that holds `storage`.
    fn load(&mut self, storage: CellStorage, uses_hashlife: bool) -> Result<(), LimitError> {
        self.backend = Backend::Stored(storage);
        if let Backend::Stored(storage) = &self.backend {
            self.backend = self.new_backend(storage, uses_hashlife)?;
        }
        Ok(())
    }

    fn new_backend(&self, storage: &CellStorage, uses_hashlife: bool) -> Result<Backend, LimitError> {
        let UniverseBuilder { kind, resources, memory, stop, .. } = &self.settings;
        if uses_hashlife {
            let engine = self.compiled.start_hashlife(&*storage.to_quadtree()?, memory.bytes(), stop.clone());
            return Ok(Backend::HashLife(HashLifeRun::new(engine)));
        }
        let cells = storage.cells()?;
        let engine = match kind {
            EngineKind::Reference => Box::new(Reference::new(&self.rule, self.parity(), cells)?),
            _ => self.compiled.start(self.parity(), cells, resources.clone().with_memory_limit(*memory))?,
        };
        Ok(Backend::Direct(DirectRun::new(engine, cells)))
    }
}

#[cfg(test)]
impl Universe {
    /// Moves the cells to a HashLife engine that has only `bytes` of memory.
    pub(super) fn start_in_hashlife_with_memory(&mut self, bytes: u64) {
        let quadtree = self.backend.storage().unwrap().to_quadtree().unwrap();
        let engine = self.compiled.start_hashlife(&quadtree, bytes, self.settings.stop.clone());
        self.backend = Backend::HashLife(HashLifeRun::new(engine));
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}

/// A count as a float, capped so that products of it stay finite.
fn as_float(count: &BigUint) -> f64 {
    const CAP: f64 = 1e300;
    count.to_f64().unwrap_or(CAP).min(CAP)
}
