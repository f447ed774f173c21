//! Assigns variables, works out what each assignment forces, and takes assignments back.
//!
//! Every gate keeps its [descriptor](crate::function) up to date, so one table look-up tells whether the gate is
//! violated, forces a value, or has nothing to say.

use crate::function::Implication;
use crate::model::{DEAD, LIVE, Model, Variable};

/// The bits of a descriptor's status.
const FORCES: u8 = 1;
const VIOLATED: u8 = 2;

/// A gate that involves a variable, and what the gate's descriptor gains from one value of that variable.
#[derive(Clone, Copy)]
struct Watch {
    gate: u32,
    step: u32,
}

/// The model's gates, arranged for propagation. All threads share one.
pub(crate) struct Network<'a> {
    model: &'a Model,
    /// The tables of all the functions, one after another, indexed by descriptor.
    statuses: Vec<u8>,
    implications: Vec<Implication>,
    /// For each gate, the index at which its function's table starts.
    blank_descriptors: Vec<u32>,
    /// For each variable, its watches when it is dead and when it is live.
    watches: Vec<[Vec<Watch>; 2]>,
    /// How much each variable adds to the population. All are 0 if the population has no limit.
    weights: Vec<u32>,
}

impl<'a> Network<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let variables = model.variable_count as usize;
        let mut network = Self {
            model,
            statuses: Vec::new(),
            implications: Vec::new(),
            blank_descriptors: Vec::new(),
            watches: vec![Default::default(); variables],
            weights: vec![0; variables],
        };
        let table_starts: Vec<_> =
            model.functions.iter().map(|function| network.add_table(&function.implications())).collect();
        for (index, gate) in model.gates.iter().enumerate() {
            network.blank_descriptors.push(table_starts[gate.function]);
            for (slot, &variable) in gate.slots.iter().enumerate() {
                for is_live in [false, true] {
                    let step = model.functions[gate.function].step(slot, is_live) as u32;
                    network.add_watch(variable, is_live, Watch { gate: index as u32, step });
                }
            }
        }
        for &variable in model.population.iter().filter(|_| model.max_population.is_some()) {
            network.weights[variable as usize] += 1;
        }
        network
    }

    /// Appends a function's table, and returns the index at which it starts.
    fn add_table(&mut self, table: &[Option<Implication>]) -> u32 {
        let start = self.statuses.len() as u32;
        self.statuses.extend(table.iter().map(|entry| match entry {
            None => VIOLATED,
            Some(Implication { dead: 0, live: 0 }) => 0,
            Some(_) => FORCES,
        }));
        self.implications.extend(table.iter().map(|entry| entry.unwrap_or_default()));
        start
    }

    /// A variable that fills several slots of a gate, as under a symmetry, gets one watch for them all.
    fn add_watch(&mut self, variable: Variable, is_live: bool, watch: Watch) {
        let watches = &mut self.watches[variable as usize][usize::from(is_live)];
        match watches.last_mut() {
            Some(last) if last.gate == watch.gate => last.step += watch.step,
            _ => watches.push(watch),
        }
    }
}

/// A partial assignment in which no gate forces anything further.
#[derive(Clone)]
pub(crate) struct Propagator<'a> {
    network: &'a Network<'a>,
    values: Vec<Option<bool>>,
    /// One bit for each variable, set if it is known to be live.
    live_bits: Vec<u64>,
    descriptors: Vec<u32>,
    /// The assigned variables, oldest first.
    trail: Vec<Variable>,
    /// The first `pending_len` entries are gates that may force a value. There is room for every watch.
    pending: Vec<u32>,
    pending_len: usize,
    population: u32,
    max_population: u32,
}

impl<'a> Propagator<'a> {
    /// Assigns the constants and the given values. Returns `None` if they already contradict each other.
    pub(crate) fn new(network: &'a Network<'a>) -> Option<Self> {
        let model = network.model;
        let variables = model.variable_count as usize;
        let watch_count: usize = network.watches.iter().map(|[dead, _]| dead.len()).sum();
        let mut propagator = Self {
            network,
            values: vec![None; variables],
            live_bits: vec![0; variables / 64 + 2],
            descriptors: network.blank_descriptors.clone(),
            trail: Vec::with_capacity(variables),
            pending: vec![0; watch_count + 1],
            pending_len: 0,
            population: 0,
            max_population: model.max_population.unwrap_or(u32::MAX),
        };
        // Both constants are set before any propagation, which could otherwise give one of them the wrong value.
        let is_consistent = propagator.set(DEAD, false)
            && propagator.set(LIVE, true)
            && propagator.propagate()
            && model.fixed.iter().all(|&(variable, is_live)| propagator.require(variable, is_live));
        is_consistent.then_some(propagator)
    }

    #[inline]
    pub(crate) fn value(&self, variable: Variable) -> Option<bool> {
        self.values[variable as usize]
    }

    /// One bit for each variable, set if it is known to be live, and then at least one spare word.
    pub(crate) fn live_bits(&self) -> &[u64] {
        &self.live_bits
    }

    pub(crate) fn population(&self) -> u32 {
        self.population
    }

    /// The number of assigned variables, which [`undo_to`](Self::undo_to) can return to.
    pub(crate) fn assigned(&self) -> usize {
        self.trail.len()
    }

    /// Assigns an unknown variable and all that follows. After a result of false, the caller must undo.
    #[inline]
    pub(crate) fn assign(&mut self, variable: Variable, is_live: bool) -> bool {
        self.pending_len = 0;
        self.set(variable, is_live) && self.propagate()
    }

    /// Like [`assign`](Self::assign), for a variable that may already have a value.
    #[inline]
    pub(crate) fn require(&mut self, variable: Variable, is_live: bool) -> bool {
        self.value(variable).map_or_else(|| self.assign(variable, is_live), |value| value == is_live)
    }

    #[inline(always)]
    fn set(&mut self, variable: Variable, is_live: bool) -> bool {
        let network = self.network;
        let index = variable as usize;
        self.values[index] = Some(is_live);
        self.live_bits[index / 64] |= u64::from(is_live) << (index % 64);
        self.population += u32::from(is_live) * network.weights[index];
        self.trail.push(variable);

        let statuses = &network.statuses[..];
        let descriptors = &mut self.descriptors[..];
        let pending = &mut self.pending[..];
        let mut pending_len = self.pending_len;
        let mut all_statuses = 0;
        for watch in &network.watches[index][usize::from(is_live)] {
            let descriptor = &mut descriptors[watch.gate as usize];
            *descriptor += watch.step;
            let status = statuses[*descriptor as usize];
            // Every gate is written and only some are kept, because a branch here would often be mispredicted.
            pending[pending_len] = watch.gate;
            pending_len += usize::from(status & FORCES);
            all_statuses |= status;
        }
        self.pending_len = pending_len;
        all_statuses & VIOLATED == 0 && self.population <= self.max_population
    }

    #[inline]
    fn propagate(&mut self) -> bool {
        let network = self.network;
        let mut done = 0;
        while done < self.pending_len {
            let gate = self.pending[done] as usize;
            done += 1;
            let implied = network.implications[self.descriptors[gate] as usize];
            let slots = &network.model.gates[gate].slots;
            let mut forced = implied.dead | implied.live;
            while forced != 0 {
                let slot = forced.trailing_zeros();
                forced &= forced - 1;
                let variable = slots[slot as usize];
                if self.value(variable).is_none() && !self.set(variable, implied.live >> slot & 1 == 1) {
                    return false;
                }
            }
        }
        true
    }

    /// Takes back the latest assignments, until `assigned` remain.
    #[inline]
    pub(crate) fn undo_to(&mut self, assigned: usize) {
        let network = self.network;
        let descriptors = &mut self.descriptors[..];
        for &variable in &self.trail[assigned..] {
            let index = variable as usize;
            let is_live = self.values[index].take() == Some(true);
            self.live_bits[index / 64] &= !(1 << (index % 64));
            self.population -= u32::from(is_live) * network.weights[index];
            for watch in &network.watches[index][usize::from(is_live)] {
                descriptors[watch.gate as usize] -= watch.step;
            }
        }
        self.trail.truncate(assigned);
    }
}
