//! Assigns variables, works out what each assignment forces, and takes assignments back.
//!
//! Every gate keeps its [state](super::network) up to date, so one table look-up tells whether the gate is violated,
//! forces a value, or has nothing to say. Mispredicted branches would take most of the time, so propagation goes in
//! rounds of two plain loops: all new values update their gates, and then all those gates give new values.

use super::network::{FORCES, Literal, Network, VIOLATED};
use crate::model::{DEAD, LIVE, Model, Variable};

/// The bits of a variable's value.
const KNOWN: u8 = 2;
const IS_LIVE: u8 = 1;

/// A partial assignment in which no gate forces anything further.
#[derive(Clone)]
pub(super) struct Propagator<'a> {
    network: &'a Network,
    values: Vec<u8>,
    /// One bit for each variable, set if it is known to be live.
    live_bits: Vec<u64>,
    states: Vec<u64>,
    /// The first `assigned` entries are the assignments, oldest first. There is room for one more than all.
    trail: Vec<Literal>,
    assigned: usize,
    /// Room for the gates that may force a value in one round.
    pending: Vec<u32>,
    population: u32,
    max_population: u32,
}

impl<'a> Propagator<'a> {
    /// Assigns the constants and the given values. Returns `None` if they already contradict each other.
    pub(super) fn new(model: &Model, network: &'a Network) -> Option<Self> {
        let variables = model.variable_count as usize;
        let mut propagator = Self {
            network,
            values: vec![0; variables],
            live_bits: vec![0; variables / 64 + 2],
            states: network.blank_states.clone(),
            trail: vec![Literal::default(); variables + 1],
            assigned: 0,
            pending: vec![0; network.watches.len() / 2 + 1],
            population: 0,
            max_population: model.max_population.unwrap_or(u32::MAX),
        };
        for &(variable, is_live) in [(DEAD, false), (LIVE, true)].iter().chain(&model.fixed) {
            propagator.push_if_unknown(Literal::new(variable, is_live));
            if propagator.value(variable) != Some(is_live) {
                return None;
            }
        }
        propagator.propagate_from(0).then_some(propagator)
    }

    #[inline]
    pub(super) fn value(&self, variable: Variable) -> Option<bool> {
        let value = self.values[variable as usize];
        (value != 0).then_some(value & IS_LIVE != 0)
    }

    /// One bit for each variable, set if it is known to be live, and then at least one spare word.
    pub(super) fn live_bits(&self) -> &[u64] {
        &self.live_bits
    }

    pub(super) fn population(&self) -> u32 {
        self.population
    }

    /// The number of assigned variables, which [`undo_to`](Self::undo_to) can return to.
    pub(super) fn assigned(&self) -> usize {
        self.assigned
    }

    /// Assigns an unknown variable and all that follows. After a result of false, the caller must undo.
    #[inline]
    pub(super) fn assign(&mut self, variable: Variable, is_live: bool) -> bool {
        let first = self.assigned;
        self.push_if_unknown(Literal::new(variable, is_live));
        self.propagate_from(first)
    }

    /// A known variable keeps its value. If that is the other value, the gate that forced it will be found violated.
    #[inline(always)]
    fn push_if_unknown(&mut self, literal: Literal) {
        let value = &mut self.values[literal.variable()];
        let is_unknown = *value == 0;
        *value |= u8::from(is_unknown) * (KNOWN | u8::from(literal.is_live()));
        self.trail[self.assigned] = literal;
        self.assigned += usize::from(is_unknown);
    }

    /// Follows up the assignments from `first` on. Returns false if they lead to a contradiction.
    #[inline]
    fn propagate_from(&mut self, mut first: usize) -> bool {
        let network = self.network;
        while first < self.assigned {
            let Some(pending_len) = self.update_gates(first) else { return false };
            first = self.assigned;
            for index in 0..pending_len {
                let gate = self.pending[index] as usize;
                network.forced(gate, self.states[gate]).for_each(|literal| self.push_if_unknown(literal));
            }
        }
        true
    }

    /// Adds the assignments from `first` on to their gates, and returns how many gates are pending. Returns `None`
    /// if one is violated, or the population is too large.
    #[inline(always)]
    fn update_gates(&mut self, first: usize) -> Option<usize> {
        let network = self.network;
        let states = &mut self.states[..];
        let pending = &mut self.pending[..];
        let mut pending_len = 0;
        let mut all_statuses = 0;
        for &literal in &self.trail[first..self.assigned] {
            self.live_bits[literal.variable() / 64] |=
                u64::from(literal.is_live()) << (literal.variable() % 64);
            self.population += network.weight(literal);
            for watch in network.watches_of(literal) {
                let state = &mut states[watch.gate as usize];
                *state += watch.step;
                let status = network.status(*state);
                // Every gate is written and only some are kept, which needs no branch.
                pending[pending_len] = watch.gate;
                pending_len += usize::from(status & FORCES);
                all_statuses |= status;
            }
        }
        (all_statuses & VIOLATED == 0 && self.population <= self.max_population).then_some(pending_len)
    }

    /// Takes back the latest assignments, until `assigned` remain.
    #[inline]
    pub(super) fn undo_to(&mut self, assigned: usize) {
        let network = self.network;
        let states = &mut self.states[..];
        for &literal in &self.trail[assigned..self.assigned] {
            self.values[literal.variable()] = 0;
            self.live_bits[literal.variable() / 64] &= !(1 << (literal.variable() % 64));
            self.population -= network.weight(literal);
            for watch in network.watches_of(literal) {
                states[watch.gate as usize] -= watch.step;
            }
        }
        self.assigned = assigned;
    }
}
