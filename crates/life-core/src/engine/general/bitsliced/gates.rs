//! A network of logic gates over a whole window, built once for a rule and then run as a short program.
//!
//! A *signal* is one bit for every cell: the output of a gate, read some rows and layers away. Reading it
//! elsewhere costs nothing, so a gate is looked up by the offsets *between* its inputs. The sum of three cells in
//! a row is thus made once, and serves the rows above and below.
//!
//! Each instruction of the program is one gate, looped over every word of the window. The loop is long
//! enough that choosing it costs little, and the registers stay in the first-level cache.

use std::mem;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rustc_hash::FxHashMap;

/// Registers are run this many words at a time.
pub(crate) const STEP: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Signal {
    gate: usize,
    /// Layers, then rows.
    offset: [i64; 2],
}

impl Signal {
    pub(crate) const ZERO: Self = Self { gate: 0, offset: [0; 2] };
    pub(crate) const ONE: Self = Self { gate: 1, offset: [0; 2] };

    fn is_constant(self) -> bool {
        self.gate < 2
    }

    /// The same signal, of the cell so many rows down and layers on.
    pub(crate) fn at(self, rows: i64, layers: i64) -> Self {
        if self.is_constant() {
            self
        } else {
            Self { offset: [self.offset[0] + layers, self.offset[1] + rows], ..self }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    /// The same bit for every cell.
    Constant(bool),
    /// One bit of each cell's state.
    Plane(usize),
    /// The cells whose class, `x mod 2 + 2 (y mod 2)`, has its bit set here.
    Classes(u8),
    /// The input, of the cell so many columns to the right.
    Shift(i64),
    And,
    Or,
    /// The first and not the second.
    AndNot,
    Xor,
    Xor3,
    Majority,
    /// The second where the first is set, and elsewhere the third.
    Choose,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gate {
    operation: Operation,
    /// Those that it has no use for are zero.
    inputs: [Signal; 3],
}

/// Makes gates, never the same one twice, and none whose output is plain from its inputs.
pub(crate) struct Network {
    gates: Vec<Gate>,
    known: FxHashMap<Gate, usize>,
}

impl Network {
    pub(crate) fn new() -> Self {
        let mut network = Self { gates: Vec::new(), known: FxHashMap::default() };
        for value in [false, true] {
            network.gate(Operation::Constant(value), []);
        }
        network
    }

    pub(crate) fn gate<const N: usize>(&mut self, operation: Operation, mut inputs: [Signal; N]) -> Signal {
        if !matches!(operation, Operation::AndNot | Operation::Choose) {
            inputs.sort_unstable();
        }
        let [layers, rows] =
            inputs.iter().find(|input| !input.is_constant()).map_or([0; 2], |input| input.offset);
        let inputs = std::array::from_fn(|index| {
            inputs.get(index).map_or(Signal::ZERO, |input| input.at(-rows, -layers))
        });
        let gate = *self.known.entry(Gate { operation, inputs }).or_insert(self.gates.len());
        if gate == self.gates.len() {
            self.gates.push(Gate { operation, inputs });
        }
        Signal { gate, offset: [layers, rows] }
    }

    /// A signal, of the cell at an offset.
    pub(crate) fn beside(&mut self, signal: Signal, [x, y, z]: [i64; 3]) -> Signal {
        if x == 0 || signal.is_constant() { signal } else { self.gate(Operation::Shift(x), [signal]) }
            .at(y, z)
    }

    pub(crate) fn not(&mut self, a: Signal) -> Signal {
        self.choose(a, Signal::ZERO, Signal::ONE)
    }

    pub(crate) fn and(&mut self, a: Signal, b: Signal) -> Signal {
        self.choose(a, b, Signal::ZERO)
    }

    pub(crate) fn or(&mut self, a: Signal, b: Signal) -> Signal {
        self.choose(a, Signal::ONE, b)
    }

    pub(crate) fn and_not(&mut self, a: Signal, b: Signal) -> Signal {
        self.choose(b, Signal::ZERO, a)
    }

    pub(crate) fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        match (a, b) {
            (Signal::ZERO, other) | (other, Signal::ZERO) => other,
            _ => self.gate(Operation::Xor, [a, b]),
        }
    }

    pub(crate) fn choose(&mut self, test: Signal, if_set: Signal, if_clear: Signal) -> Signal {
        match (test, if_set, if_clear) {
            (Signal::ZERO, ..) => if_clear,
            (Signal::ONE, ..) => if_set,
            _ if if_set == if_clear => if_set,
            (_, Signal::ONE, Signal::ZERO) => test,
            (_, Signal::ONE, _) => self.gate(Operation::Or, [test, if_clear]),
            (_, _, Signal::ZERO) => self.gate(Operation::And, [test, if_set]),
            (_, Signal::ZERO, _) => self.gate(Operation::AndNot, [if_clear, test]),
            _ => self.gate(Operation::Choose, [test, if_set, if_clear]),
        }
    }

    /// The gates that lead to `outputs`, in order, each with a register that is free for as long as it is needed.
    pub(crate) fn program(&self, outputs: &[Signal]) -> Program {
        let mut last_use = vec![None; self.gates.len()];
        outputs.iter().for_each(|output| last_use[output.gate] = Some(usize::MAX));
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if last_use[index].is_some() {
                gate.used_inputs().iter().for_each(|input| _ = last_use[input.gate].get_or_insert(index));
            }
        }
        let (mut homes, mut free) = (vec![0; self.gates.len()], Vec::new());
        let mut program = Program { instructions: Vec::new(), outputs: Vec::new(), registers: 0 };
        for (index, gate) in self.gates.iter().enumerate() {
            if last_use[index].is_none() {
                continue;
            }
            homes[index] = free.pop().unwrap_or(program.registers);
            program.registers = program.registers.max(homes[index] + 1);
            let inputs = gate.inputs.map(|input| Signal { gate: homes[input.gate], ..input });
            program.instructions.push((Gate { inputs, ..*gate }, homes[index]));
            for input in gate.used_inputs() {
                if last_use[input.gate].take_if(|last| *last == index).is_some() {
                    free.push(homes[input.gate]);
                }
            }
        }
        program.outputs =
            outputs.iter().map(|&output| Signal { gate: homes[output.gate], ..output }).collect();
        program
    }
}

impl Gate {
    fn used_inputs(&self) -> &[Signal] {
        &self.inputs[..match self.operation {
            Operation::Constant(_) | Operation::Plane(_) | Operation::Classes(_) => 0,
            Operation::Shift(_) => 1,
            Operation::And | Operation::Or | Operation::AndNot | Operation::Xor => 2,
            Operation::Xor3 | Operation::Majority | Operation::Choose => 3,
        }]
    }
}

/// Gates whose signals name registers.
pub(crate) struct Program {
    instructions: Vec<(Gate, usize)>,
    outputs: Vec<Signal>,
    registers: usize,
}

/// The shape of the words that a program runs on: a word to a row, layer after layer.
#[derive(Clone, Copy)]
pub(crate) struct WindowShape {
    /// The words of one plane, a multiple of [`STEP`].
    pub(crate) words: usize,
    pub(crate) rows: usize,
    /// More words than any offset spans, a multiple of [`STEP`].
    pub(crate) padding: usize,
    /// The class of the cell at bit 0 of the first word.
    pub(crate) first_class: usize,
}

/// Each has padding at both ends, whose rubbish only ever reaches the margins of the window.
#[derive(Default)]
pub(crate) struct Registers(Vec<Vec<u64>>);

impl Registers {
    #[inline(always)]
    fn start(register: &[u64], frame: WindowShape) -> usize {
        register.as_ptr().align_offset(STEP * size_of::<u64>()) % STEP + frame.padding
    }

    #[inline(always)]
    fn read(&self, signal: Signal, frame: WindowShape) -> &[u64] {
        let (register, [layers, rows]) = (&self.0[signal.gate], signal.offset);
        let start =
            Self::start(register, frame).wrapping_add_signed((layers * frame.rows as i64 + rows) as isize);
        &register[start..][..frame.words]
    }
}

impl Program {
    /// `planes` is the window's planes end to end.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &self,
        simd: S,
        planes: &[u64],
        frame: WindowShape,
        registers: &mut Registers,
    ) {
        let length = frame.words + 2 * frame.padding + STEP;
        if registers.0.len() < self.registers
            || registers.0.first().is_some_and(|register| register.len() < length)
        {
            registers.0 = vec![vec![0; length + length / 2]; self.registers.max(registers.0.len())];
        }
        for &(Gate { operation, inputs: [a, b, c] }, target) in &self.instructions {
            let mut register = mem::take(&mut registers.0[target]);
            let start = Registers::start(&register, frame);
            let output = &mut register[start..][..frame.words];
            macro_rules! apply {
                ($($input:ident),+ => $value:expr) => {{
                    $(let $input = &registers.read($input, frame).as_chunks::<STEP>().0[..frame.words / STEP];)+
                    for (index, output) in output.as_chunks_mut::<STEP>().0[..frame.words / STEP].iter_mut().enumerate() {
                        $(let $input = u64x8::from_slice(simd, &$input[index]);)+
                        ($value).store_slice(output);
                    }
                }};
            }
            match operation {
                Operation::Constant(is_set) => output.fill(u64::from(is_set).wrapping_neg()),
                Operation::Plane(plane) => {
                    output.copy_from_slice(&planes[plane * frame.words..][..frame.words])
                }
                Operation::Classes(classes) => {
                    let column =
                        |class: usize| u64::from(classes >> (class ^ frame.first_class) & 1) * (u64::MAX / 3);
                    let rows = [0, 2].map(|row| column(row) | column(row + 1) << 1);
                    output.as_chunks_mut().0.fill(rows);
                }
                Operation::Shift(columns @ 0..) => apply!(a => a >> columns as u32),
                Operation::Shift(columns) => apply!(a => a << -columns as u32),
                Operation::And => apply!(a, b => a & b),
                Operation::Or => apply!(a, b => a | b),
                Operation::AndNot => apply!(a, b => a & !b),
                Operation::Xor => apply!(a, b => a ^ b),
                Operation::Xor3 => apply!(a, b, c => a ^ b ^ c),
                Operation::Majority => apply!(a, b, c => a & b | (a | b) & c),
                Operation::Choose => apply!(a, b, c => c ^ a & (b ^ c)),
            }
            registers.0[target] = register;
        }
    }

    /// The outputs after a run.
    #[inline(always)]
    pub(crate) fn outputs<'a>(
        &'a self,
        frame: WindowShape,
        registers: &'a Registers,
    ) -> impl Iterator<Item = &'a [u64]> {
        self.outputs.iter().map(move |&output| registers.read(output, frame))
    }
}
