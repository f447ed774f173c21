//! The model's gates, as flat tables for the [propagator](super::propagator). All threads share one set.
//!
//! What is known about a gate is one word, its *state*:
//!
//! ```text
//!   bits 63 to 21                      bits 20 to 0
//!   one bit for each known slot        where its function's table starts, plus its descriptor
//! ```
//!
//! Learning a variable's value adds a constant to the state of each gate that involves it.

use std::ops::Range;

use crate::function::Implication;
use crate::model::{Model, Variable};

/// The tables of all the functions together have fewer than 2 to this power entries.
const INDEX_BITS: u32 = 21;

/// The bits of a state's status.
pub(super) const FORCES: u8 = 1;
pub(super) const VIOLATED: u8 = 2;

/// A variable and a value for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Literal(u32);

impl Literal {
    #[inline]
    pub(super) fn new(variable: Variable, is_live: bool) -> Self {
        Self(2 * variable + u32::from(is_live))
    }

    #[inline]
    pub(super) fn variable(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub(super) fn is_live(self) -> bool {
        self.0 % 2 == 1
    }
}

/// A gate that involves a variable, and what the gate's state gains from one value of that variable.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub(super) gate: u32,
    pub(super) step: u64,
}

#[derive(Default)]
pub(super) struct Network {
    /// The tables of all the functions, one after another.
    statuses: Vec<u8>,
    implications: Vec<Implication>,
    /// The state of each gate while nothing is known.
    pub(super) blank_states: Vec<u64>,
    /// The variables of each gate, at a stride of `max_slots`.
    slots: Vec<Variable>,
    max_slots: usize,
    pub(super) watches: Vec<Watch>,
    /// For each literal, its part of `watches`.
    watch_ranges: Vec<Range<u32>>,
    /// How much each variable adds to the population. All are 0 if the population has no limit.
    weights: Vec<u32>,
}

impl Network {
    pub(super) fn new(model: &Model) -> Self {
        let variables = model.variable_count as usize;
        let max_slots = model.gates.iter().map(|gate| gate.slots.len()).max().unwrap_or(0);
        let mut network = Self { max_slots, weights: vec![0; variables], ..Self::default() };
        let table_starts: Vec<_> =
            model.functions.iter().map(|function| network.add_table(&function.implications())).collect();
        let mut watches = vec![Vec::new(); 2 * variables];
        for (index, gate) in model.gates.iter().enumerate() {
            network.blank_states.push(table_starts[gate.function]);
            network.slots.extend(&gate.slots);
            network.slots.resize((index + 1) * max_slots, 0);
            for (slot, &variable) in gate.slots.iter().enumerate() {
                // A slot beyond the word has no bit, and so always seems unknown.
                let known_bit = 1_u64.unbounded_shl(INDEX_BITS + slot as u32);
                for is_live in [false, true] {
                    let step = known_bit + model.functions[gate.function].step(slot, is_live) as u64;
                    let literal = Literal::new(variable, is_live);
                    add_watch(&mut watches[literal.0 as usize], Watch { gate: index as u32, step });
                }
            }
        }
        for own in watches {
            let start = network.watches.len() as u32;
            network.watches.extend(own);
            network.watch_ranges.push(start..network.watches.len() as u32);
        }
        for &variable in model.population.iter().filter(|_| model.max_population.is_some()) {
            network.weights[variable as usize] += 1;
        }
        network
    }

    /// Appends a function's table, and returns the index at which it starts.
    fn add_table(&mut self, table: &[Option<Implication>]) -> u64 {
        let start = self.statuses.len() as u64;
        self.statuses.extend(table.iter().map(|entry| match entry {
            None => VIOLATED,
            Some(Implication { dead: 0, live: 0 }) => 0,
            Some(_) => FORCES,
        }));
        self.implications.extend(table.iter().map(|entry| entry.unwrap_or_default()));
        start
    }

    #[inline]
    pub(super) fn watches_of(&self, literal: Literal) -> &[Watch] {
        let Range { start, end } = self.watch_ranges[literal.0 as usize];
        &self.watches[start as usize..end as usize]
    }

    /// What a literal adds to the population.
    #[inline]
    pub(super) fn weight(&self, literal: Literal) -> u32 {
        u32::from(literal.is_live()) * self.weights[literal.variable()]
    }

    #[inline]
    pub(super) fn status(&self, state: u64) -> u8 {
        self.statuses[table_index(state)]
    }

    /// The values that a gate forces. Some of their variables may be known already.
    #[inline]
    pub(super) fn forced(&self, gate: usize, state: u64) -> impl Iterator<Item = Literal> {
        let implied = self.implications[table_index(state)];
        let mut slots = (implied.dead | implied.live) & !(state >> INDEX_BITS);
        std::iter::from_fn(move || {
            let slot = (slots != 0).then(|| slots.trailing_zeros() as usize)?;
            slots &= slots - 1;
            Some(Literal::new(self.slots[gate * self.max_slots + slot], implied.live >> slot & 1 == 1))
        })
    }
}

#[inline]
fn table_index(state: u64) -> usize {
    state as usize % (1 << INDEX_BITS)
}

/// A variable that fills several slots of a gate, as under a symmetry, gets one watch for them all.
fn add_watch(watches: &mut Vec<Watch>, watch: Watch) {
    match watches.last_mut() {
        Some(last) if last.gate == watch.gate => last.step += watch.step,
        _ => watches.push(watch),
    }
}
