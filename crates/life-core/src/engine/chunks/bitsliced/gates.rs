//! A network of logic gates in which every wire carries one bit for each cell of a window.
//!
//! A [`Signal`] is the output of a gate, read at an offset of some rows and layers. The offset only changes an
//! address, so it is free, and gates are deduplicated by the offsets *between* their inputs. For example, the sum of
//! three cells in a row is built once, and also serves the cells in the rows above and below.

use rustc_hash::FxHashMap;

use crate::rule::transition::MooreTable;

/// One bit for each cell: the output of a gate for the cell at a fixed offset in y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Signal {
    /// An index into [`Network::gates`].
    pub(super) gate: usize,
    /// The offset as `[layers, rows]`.
    pub(super) offset: [i64; 2],
}

impl Signal {
    // `Network::new` adds these two gates first.
    pub(super) const ZERO: Self = Self { gate: 0, offset: [0; 2] };
    pub(super) const ONE: Self = Self { gate: 1, offset: [0; 2] };

    fn is_constant(self) -> bool {
        self.gate <= Self::ONE.gate
    }

    /// This signal's value for the cell that is `rows` further along y and `layers` further along z.
    fn offset_by(self, rows: i64, layers: i64) -> Self {
        if self.is_constant() {
            self
        } else {
            Self { offset: [self.offset[0] + layers, self.offset[1] + rows], ..self }
        }
    }
}

/// What a gate computes from its inputs `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// The same bit for every cell.
    Constant(bool),
    /// The given bit of each cell's state.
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
    /// The result of the network's [table](Network::look_up) for the 3x3 block around each cell, where `a`, `b`
    /// and `c` are one signal at the rows above, of and below the cell.
    LookUp,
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
            Operation::Xor3 | Operation::Majority | Operation::Select | Operation::LookUp => 3,
        };
        &self.inputs[..count]
    }
}

/// A network under construction. It reuses identical gates, and simplifies those that have constant inputs.
pub(super) struct Network {
    gates: Vec<Gate>,
    indices: FxHashMap<Gate, usize>,
    table: Option<MooreTable>,
}

impl Network {
    pub(super) fn new() -> Self {
        let mut network = Self { gates: Vec::new(), indices: FxHashMap::default(), table: None };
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
        let is_commutative = !matches!(operation, Operation::AndNot | Operation::Select | Operation::LookUp);
        if is_commutative {
            inputs.sort_unstable();
        }
        // Moving the first input's offset to the output makes gates equal if they differ only by a translation.
        let [layers, rows] =
            inputs.iter().find(|input| !input.is_constant()).map_or([0; 2], |input| input.offset);
        let mut gate = Gate { operation, inputs: [Signal::ZERO; 3] };
        for (slot, input) in gate.inputs.iter_mut().zip(inputs) {
            *slot = input.offset_by(-rows, -layers);
        }
        let index = *self.indices.entry(gate).or_insert(self.gates.len());
        if index == self.gates.len() {
            self.gates.push(gate);
        }
        Signal { gate: index, offset: [layers, rows] }
    }

    /// The value of `signal` for the neighbour at an offset. Only an offset in x needs a gate.
    pub(super) fn neighbour(&mut self, signal: Signal, [x, y, z]: [i64; 3]) -> Signal {
        let shifted =
            if x == 0 || signal.is_constant() { signal } else { self.gate(Operation::Shift(x), [signal]) };
        shifted.offset_by(y, z)
    }

    /// Applies `table` to the 3x3 block of `signal` around each cell. A network has at most one table.
    pub(super) fn look_up(&mut self, table: &MooreTable, signal: Signal) -> Signal {
        self.table = Some(*table);
        self.gate(Operation::LookUp, [-1, 0, 1].map(|rows| signal.offset_by(rows, 0)))
    }

    pub(super) fn table(&self) -> Option<&MooreTable> {
        self.table.as_ref()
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

    /// `a & !b`.
    pub(super) fn and_not(&mut self, a: Signal, b: Signal) -> Signal {
        self.select(b, Signal::ZERO, a)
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
