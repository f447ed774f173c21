//! A run: which engine has the cells, and how far it goes at a time.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycle::CycleDetector;
use super::resources::Resources;
use super::selector::EngineSelector;
use crate::engine::hashlife::HashLifeEngine;
use crate::engine::reference::Reference;
use crate::engine::{CompiledRule, Engine, SAMPLE_INTERVAL};
use crate::limits::{LimitError, MAX_COORDINATE, MAX_GENERATION_BITS};
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Grid, Rule};
use crate::storage::CellStorage;

/// A run is cut into slices of about this many seconds.
const SLICE: f64 = 0.05;
/// With fewer generations to go, looking for a cycle is not worth its cost.
const LONG_RUN: u64 = 1 << 16;
const DEFAULT_MEMORY: u64 = 1 << 32;

/// The way to compute generations. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever of the next two is seen to be faster as the run goes on.
    #[default]
    Auto,
    /// SIMD on pieces of the grid, on several threads, which skips what does not change.
    Tiles,
    /// HashLife, which leaps through whatever repeats. It runs rules of range 1 on the infinite plane, and leaves
    /// any other to `Tiles`.
    HashLife,
    /// Two arrays and a loop: slow, and plainly right.
    Reference,
}

/// Starts universes. They share its threads, which begin only when needed.
#[derive(Clone)]
pub struct UniverseBuilder {
    kind: EngineKind,
    resources: Resources,
    memory: u64,
    stop: Arc<AtomicBool>,
    /// The last one, since a stream of patterns mostly has one rule.
    plan: Arc<Mutex<Option<CompiledRule>>>,
}

impl Default for UniverseBuilder {
    fn default() -> Self {
        Self {
            kind: EngineKind::Auto,
            resources: Resources::default(),
            memory: DEFAULT_MEMORY,
            stop: Arc::default(),
            plan: Arc::default(),
        }
    }
}

impl UniverseBuilder {
    /// Uses this engine and not the automatic choice.
    #[must_use]
    pub fn engine(self, kind: EngineKind) -> Self {
        Self { kind, ..self }
    }

    /// Uses at most this many threads and not one for each core.
    #[must_use]
    pub fn threads(self, count: NonZeroUsize) -> Self {
        Self { resources: Resources::new(count), ..self }
    }

    /// Keeps an engine to about this many bytes, and not 4 GiB. HashLife forgets what it knows to stay within
    /// them. A pattern that needs more is [`LimitError::Memory`]. The reference engine has a fixed limit instead.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// While this is set, [`Universe::step_toward`] comes back soon, even from a long leap.
    #[must_use]
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// A universe that holds `pattern`.
    pub fn start(&self, pattern: Pattern) -> Result<Universe, LimitError> {
        let Pattern { storage: body, rule, generation, metadata: notes } = pattern;
        let plan = {
            let mut last = self.plan.lock().unwrap_or_else(PoisonError::into_inner);
            last.take_if(|plan| !plan.suits(&rule, body.planes()));
            last.get_or_insert_with(|| CompiledRule::new(&rule, body.planes())).clone()
        };
        let is_hashed = plan.supports_hashlife()
            && (self.kind == EngineKind::HashLife
                || self.kind == EngineKind::Auto && matches!(body, CellStorage::Quadtree(_)));
        let state = self.state(&plan, &rule, &body, &generation, is_hashed)?;
        Ok(Universe {
            runner: self.clone(),
            plan,
            state,
            selector: EngineSelector::default(),
            rule,
            generation,
            notes,
        })
    }

    fn state(
        &self,
        plan: &CompiledRule,
        rule: &Rule,
        body: &CellStorage,
        generation: &BigUint,
        is_hashed: bool,
    ) -> Result<Backend, LimitError> {
        if is_hashed {
            let engine = plan.start_hashlife(&*body.to_quadtree()?, self.memory, self.stop.clone());
            return Ok(Backend::Hashed(Hashed { engine, power: 3, seconds: 0.0 }));
        }
        let (cells, parity) = (body.cells()?, generation.bit(0).into());
        let engine = match self.kind {
            EngineKind::Reference => Box::new(Reference::new(rule, parity, cells)?),
            _ => plan.start(parity, cells, self.resources.clone().with_memory_limit(self.memory))?,
        };
        let furthest = cells
            .bounds_3d()
            .into_iter()
            .flatten()
            .map(|side| side.start.abs().max(side.end.abs()))
            .fold(0, i64::max);
        Ok(Backend::Stepped(Stepped {
            engine,
            slice: SAMPLE_INTERVAL,
            room: (MAX_COORDINATE - furthest).max(0) as u64,
            cycle: CycleDetector::default(),
        }))
    }
}

/// A pattern that is being run.
pub struct Universe {
    runner: UniverseBuilder,
    plan: CompiledRule,
    state: Backend,
    selector: EngineSelector,
    rule: Rule,
    generation: BigUint,
    notes: Metadata,
}

enum Backend {
    Stepped(Stepped),
    Hashed(Hashed),
}

struct Stepped {
    engine: Box<dyn Engine>,
    /// The most generations to run at once.
    slice: u64,
    /// The generations for which no cell of a rule of range 1 can pass the limit on coordinates.
    room: u64,
    cycle: CycleDetector,
}

/// Leaps double, which costs little more than one of the whole length, since they need the same results. The low
/// bits of a count go first: a short leap costs a pass over the whole pattern, and that is smallest at the start.
struct Hashed {
    engine: Box<dyn HashLifeEngine>,
    /// The longest leap that may be taken is 2 to this power.
    power: u32,
    seconds: f64,
}

impl Universe {
    /// Goes forward by exactly this many generations, unless it is [stopped](UniverseBuilder::stopped_by) on the way.
    ///
    /// After an error the universe may be at any generation on the way, and should be dropped.
    pub fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        let goal = &self.generation + generations;
        while self.generation < goal
            && !self.runner.stop.load(Ordering::Relaxed)
            && self.step_toward(&goal)?
        {}
        Ok(())
    }

    /// Goes some of the way to a later generation, mostly within a tenth of a second. False if it was
    /// [stopped](UniverseBuilder::stopped_by) before it got any further.
    pub fn step_toward(&mut self, goal: &BigUint) -> Result<bool, LimitError> {
        if goal.bits() > MAX_GENERATION_BITS {
            return Err(LimitError::Generation);
        }
        if *goal <= self.generation {
            return Ok(true);
        }
        let (left, started) = (goal - &self.generation, Instant::now());
        let has_choice = self.runner.kind == EngineKind::Auto && self.plan.supports_hashlife();
        let as_float = |number: &BigUint| number.to_f64().unwrap_or(f64::MAX).min(1e300);
        let switch = match &mut self.state {
            Backend::Stepped(stepped) if has_choice && stepped.room < stepped.slice => {
                Some(CellStorage::List(stepped.engine.cells()?))
            }
            Backend::Stepped(stepped) => {
                let may_cycle = self.runner.kind != EngineKind::Reference
                    && (self.rule.grid() != Grid::Infinite || !self.plan.supports_hashlife());
                let done = stepped.run(&left, may_cycle)?;
                let seconds = started.elapsed().as_secs_f64();
                stepped.slice = match seconds {
                    ..SLICE if done == stepped.slice.into() => {
                        stepped.slice.checked_mul(2).unwrap_or(stepped.slice)
                    }
                    _ if seconds > 3.0 * SLICE => SAMPLE_INTERVAL.max(stepped.slice / 2),
                    _ => stepped.slice,
                };
                let population = || stepped.engine.population() as f64;
                let leaves = has_choice
                    && self.selector.leaves_tiles(
                        seconds,
                        as_float(&done),
                        as_float(&(&left - &done)),
                        population,
                    );
                self.generation += done;
                leaves.then(|| stepped.engine.cells()).transpose()?.map(CellStorage::List)
            }
            Backend::Hashed(hashed) => {
                let power = hashed.power.min(left.trailing_zeros().unwrap_or(0) as u32);
                let parity = u64::from(self.generation.bit(0)) % self.rule.schedule().period();
                if !hashed.engine.step_pow2(power, parity)? {
                    return Ok(false);
                }
                let (done, seconds) = (BigUint::from(1_u8) << power, started.elapsed().as_secs_f64());
                hashed.pace(power, seconds);
                self.generation += &done;
                let is_behind =
                    has_choice && done < left && self.selector.is_behind(seconds, as_float(&done));
                let body =
                    is_behind.then(|| CellStorage::from_quadtree(hashed.engine.tree()?)).transpose()?;
                body.filter(|body| {
                    self.selector.leaves_hashlife(body.as_list().map(|cells| cells.population() as f64))
                })
            }
        };
        if let Some(body) = switch {
            let is_hashed = matches!(self.state, Backend::Stepped(_));
            self.state = self.runner.state(&self.plan, &self.rule, &body, &self.generation, is_hashed)?;
        }
        Ok(true)
    }

    /// The engine that has the cells just now.
    pub fn engine(&self) -> EngineKind {
        match (&self.state, self.runner.kind) {
            (Backend::Hashed(_), _) => EngineKind::HashLife,
            (_, EngineKind::Reference) => EngineKind::Reference,
            _ => EngineKind::Tiles,
        }
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The pattern as it is now, with the name and comments that it started with.
    pub fn pattern(&self) -> Result<Pattern, LimitError> {
        let body = match &self.state {
            Backend::Stepped(stepped) => CellStorage::List(stepped.engine.cells()?),
            Backend::Hashed(hashed) => CellStorage::from_quadtree(hashed.engine.tree()?)?,
        };
        Ok(Pattern {
            storage: body,
            rule: self.rule.clone(),
            generation: self.generation.clone(),
            metadata: self.notes.clone(),
        })
    }
}

impl Stepped {
    /// Runs or skips some of the generations that are left, and gives their number.
    fn run(&mut self, left: &BigUint, may_cycle: bool) -> Result<BigUint, LimitError> {
        if let Some(length) = self.cycle.length.filter(|&length| *left >= length.into()) {
            return Ok(left - left % length);
        }
        let few = left.to_u64().unwrap_or(u64::MAX);
        let is_looking = may_cycle && few >= LONG_RUN && self.cycle.length.is_none();
        let generations =
            few.min(self.slice).min(if is_looking { self.cycle.until_look() } else { u64::MAX });
        self.engine.step(generations)?;
        self.room = self.room.saturating_sub(generations);
        if is_looking {
            self.cycle.follow(&*self.engine, generations)?;
        } else if self.cycle.length.is_none() {
            self.cycle = CycleDetector::default();
        }
        Ok(generations.into())
    }
}

impl Hashed {
    fn pace(&mut self, power: u32, seconds: f64) {
        self.seconds += seconds;
        // An interrupt loses the leap in hand, so a slow one is not doubled.
        if power == self.power && seconds < (40.0 * SLICE).max(self.seconds / 2.0) {
            self.power += 1;
        }
    }
}
