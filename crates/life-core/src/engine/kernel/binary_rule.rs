//! A two-state 3x3 rule in the form that the kernels run: a circuit or a table for each of its transitions.
//!
//! The kernels branch on the form around their innermost loops. Nothing else is compiled once per circuit.

use std::sync::Arc;

use fearless_simd::Level;

use super::circuit::AnyCircuit;
use super::table::{Shuffle, ShuffleTable};
use crate::rule::transition::{MooreTable, Transition, TransitionSchedule};

/// The most gates for exceptions with which a circuit is faster than a table read by narrow shuffles.
/// A table read by wide shuffles is faster than any circuit with exceptions.
const MAX_EXCEPTION_GATES_FOR_NARROW_SHUFFLE: usize = 64;

/// How one transition is computed.
#[derive(Clone)]
pub(crate) enum Logic {
    Circuit {
        circuit: AnyCircuit,
        /// The circuit with x and y exchanged, which [`active_rows`](super::active_rows) needs.
        transposed: AnyCircuit,
    },
    Table(Arc<ShuffleTable>),
}

impl Logic {
    /// The faster form for an instruction set with this `shuffle`. Both forms are correct on every instruction set.
    pub(crate) fn new(table: &MooreTable, shuffle: Shuffle) -> Self {
        let max_gates = match shuffle {
            Shuffle::Wide => 0,
            Shuffle::Narrow => MAX_EXCEPTION_GATES_FOR_NARROW_SHUFFLE,
            Shuffle::Scalar => usize::MAX,
        };
        let circuit = AnyCircuit::new(table);
        if circuit.exception_gates() <= max_gates
            && let Some(transposed) = table.transformed(|[x, y, z]| [y, x, z])
        {
            let transposed =
                if transposed == *table { circuit.clone() } else { AnyCircuit::new(&transposed) };
            return Self::Circuit { circuit, transposed };
        }
        Self::Table(Arc::new(ShuffleTable::new(table)))
    }
}

/// One transition, or two that alternate as in the emulation of B0. Each keeps empty space empty.
#[derive(Clone)]
pub(crate) struct BinaryRule {
    even: Logic,
    odd: Option<Logic>,
}

impl BinaryRule {
    /// Compiles a rule with two states. Returns `None` unless it is a 3x3 rule that keeps empty space empty.
    pub(crate) fn new(schedule: &TransitionSchedule, level: Level) -> Option<Self> {
        let logic = |parity| match schedule.at(parity) {
            Transition::MooreTable(table) if !table.lives(0) => Some(Logic::new(table, Shuffle::of(level))),
            _ => None,
        };
        let odd = if schedule.period() == 2 { Some(logic(1)?) } else { None };
        Some(Self { even: logic(0)?, odd })
    }

    /// The generation modulo the number of transitions, so always 0 unless the rule alternates.
    #[inline(always)]
    pub(crate) fn parity(&self, generation: u64) -> u64 {
        generation & u64::from(self.odd.is_some())
    }

    /// The logic that leads from `generation` to the next generation.
    #[inline(always)]
    pub(crate) fn at(&self, generation: u64) -> &Logic {
        match &self.odd {
            Some(odd) if generation % 2 == 1 => odd,
            _ => &self.even,
        }
    }

    /// Whether the rule has the short circuit of a rule that only counts neighbours. Any other costs several times as much.
    pub(crate) fn is_totalistic(&self) -> bool {
        matches!(&self.even, Logic::Circuit { circuit, .. } if circuit.exception_gates() == 0)
    }

    /// The logic of every generation, unless the rule alternates.
    #[inline(always)]
    pub(crate) fn single(&self) -> Option<&Logic> {
        self.odd.is_none().then_some(&self.even)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    fn is_table(rulestring: &str, shuffle: Shuffle) -> bool {
        let rule: Rule = rulestring.parse().unwrap();
        let Transition::MooreTable(table) = rule.schedule().at(0) else { panic!("{rule} is not a 3x3 rule") };
        matches!(Logic::new(table, shuffle), Logic::Table(_))
    }

    #[test]
    fn the_table_is_chosen_where_a_circuit_would_be_long() {
        let shuffles = [Shuffle::Wide, Shuffle::Narrow, Shuffle::Scalar];
        let choices = |rulestring| shuffles.map(|shuffle| is_table(rulestring, shuffle));
        assert_eq!(choices("B36/S23"), [false; 3]);
        assert_eq!(choices("B2/S34H"), [false; 3]);
        assert_eq!(choices("B3/S2-i34q"), [true, false, false]);
        assert_eq!(choices("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"), [true, true, false]);
    }
}
