//! A network of logic gates in which every wire carries one bit for each cell of a window.
//!
//! A [`Signal`] is the output of a gate, read at an offset of some rows. The offset only changes an
//! address, so it is free, and gates are deduplicated by the offsets *between* their inputs. For example, the sum of
//! three cells in a row is built once, and also serves the cells in the rows above and below.

use rustc_hash::FxHashMap;

/// One bit for each cell: the output of a gate for the cell at a fixed offset in y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Signal {
    /// An index into [`Network::gates`].
    pub(super) gate: usize,
    /// The offset in rows.
    pub(super) offset: i64,
}

impl Signal {
    // `Network::new` adds these two gates first.
    pub(super) const ZERO: Self = Self { gate: 0, offset: 0 };
    pub(super) const ONE: Self = Self { gate: 1, offset: 0 };

    fn is_constant(self) -> bool {
        self.gate <= Self::ONE.gate
    }

    /// This signal's value for the cell that is `rows` further along y.
    fn offset_by(self, rows: i64) -> Self {
        if self.is_constant() { self } else { Self { offset: self.offset + rows, ..self } }
    }
}

/// What a gate computes from its inputs `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// The same bit for every cell.
    Constant(bool),
    /// One of the program's two input planes.
    Plane(usize),
    /// 1 for each cell whose parity class, `x % 2 + 2 * (y % 2)`, has its bit set in this mask.
    Classes(u8),
    /// The value of `a` for the cell this many columns to the right.
    Shift(i64),
    And,
    Or,
    /// `a & !b`.
    AndNot,
    Xor,
    /// `a ^ b ^ c`: the sum bit of a full adder.
    Xor3,
    /// 1 if at least two of the three inputs are 1: the carry bit of a full adder.
    Majority,
    /// `if a { b } else { c }`.
    Select,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gate {
    pub(super) operation: Operation,
    /// Inputs that the operation does not use are [`Signal::ZERO`].
    pub(super) inputs: [Signal; 3],
}

impl Gate {
    pub(super) fn used_inputs(&self) -> &[Signal] {
        let count = match self.operation {
            Operation::Constant(_) | Operation::Plane(_) | Operation::Classes(_) => 0,
            Operation::Shift(_) => 1,
            Operation::And | Operation::Or | Operation::AndNot | Operation::Xor => 2,
            Operation::Xor3 | Operation::Majority | Operation::Select => 3,
        };
        &self.inputs[..count]
    }
}

/// A network under construction. It reuses identical gates, and simplifies those that have constant inputs.
pub(super) struct Network {
    gates: Vec<Gate>,
    indices: FxHashMap<Gate, usize>,
}

impl Network {
    pub(super) fn new() -> Self {
        let mut network = Self { gates: Vec::new(), indices: FxHashMap::default() };
        for value in [false, true] {
            network.gate(Operation::Constant(value), []);
        }
        network
    }

    /// All the gates. Each comes after the gates that feed it.
    pub(super) fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// Returns the output of a gate, adding the gate only if the network has no equivalent.
    pub(super) fn gate<const N: usize>(&mut self, operation: Operation, mut inputs: [Signal; N]) -> Signal {
        let is_commutative = !matches!(operation, Operation::AndNot | Operation::Select);
        if is_commutative {
            inputs.sort_unstable();
        }
        // Moving the first input's offset to the output makes gates equal if they differ only by a translation.
        let offset = inputs.iter().find(|input| !input.is_constant()).map_or(0, |input| input.offset);
        let mut gate = Gate { operation, inputs: [Signal::ZERO; 3] };
        for (slot, input) in gate.inputs.iter_mut().zip(inputs) {
            *slot = input.offset_by(-offset);
        }
        let index = *self.indices.entry(gate).or_insert(self.gates.len());
        if index == self.gates.len() {
            self.gates.push(gate);
        }
        Signal { gate: index, offset }
    }

    /// The value of `signal` for the neighbour at an offset. Only an offset in x needs a gate.
    pub(super) fn neighbour(&mut self, signal: Signal, [x, y, _]: [i64; 3]) -> Signal {
        let shifted =
            if x == 0 || signal.is_constant() { signal } else { self.gate(Operation::Shift(x), [signal]) };
        shifted.offset_by(y)
    }

    pub(super) fn not(&mut self, a: Signal) -> Signal {
        self.select(a, Signal::ZERO, Signal::ONE)
    }

    pub(super) fn and(&mut self, a: Signal, b: Signal) -> Signal {
        self.select(a, b, Signal::ZERO)
    }

    pub(super) fn or(&mut self, a: Signal, b: Signal) -> Signal {
        self.select(a, Signal::ONE, b)
    }

    /// The OR of all the signals, or [`Signal::ZERO`] if there are none.
    pub(super) fn any(&mut self, signals: &[Signal]) -> Signal {
        signals.iter().fold(Signal::ZERO, |any, &signal| self.or(any, signal))
    }

    pub(super) fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        match (a, b) {
            (Signal::ZERO, other) | (other, Signal::ZERO) => other,
            _ => self.gate(Operation::Xor, [a, b]),
        }
    }

    /// `if test { if_set } else { if_clear }`, with a simpler gate or no gate where an input is constant.
    pub(super) fn select(&mut self, test: Signal, if_set: Signal, if_clear: Signal) -> Signal {
        match (test, if_set, if_clear) {
            (Signal::ZERO, ..) => if_clear,
            (Signal::ONE, ..) => if_set,
            _ if if_set == if_clear => if_set,
            (_, Signal::ONE, Signal::ZERO) => test,
            (_, Signal::ONE, _) => self.gate(Operation::Or, [test, if_clear]),
            (_, _, Signal::ZERO) => self.gate(Operation::And, [test, if_set]),
            (_, Signal::ZERO, _) => self.gate(Operation::AndNot, [if_clear, test]),
            _ => self.gate(Operation::Select, [test, if_set, if_clear]),
        }
    }
}
