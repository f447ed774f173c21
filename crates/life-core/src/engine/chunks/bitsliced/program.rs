//! Turns a network of gates into a list of instructions, and interprets that list.
//!
//! A *register* is an array with one word for each row of a window. An instruction applies one gate to whole
//! registers. That loop is long enough to hide the cost of interpreting the instruction, and the registers are
//! small enough to stay in the L1 cache.

use std::mem;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::gates::{Gate, Network, Operation, Signal};
use crate::engine::kernel::table::ShuffleTable;

/// The number of words in a SIMD vector (`u64x8`).
pub(super) const LANES: usize = 8;
/// A word with bits 0, 2, 4 and so on set.
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// A register, read at an offset of `[layers, rows]`.
#[derive(Clone, Copy)]
struct Operand {
    register: usize,
    offset: [i64; 2],
}

struct Instruction {
    operation: Operation,
    inputs: [Operand; 3],
    /// The register that receives the result. It is never one of the inputs in use.
    target: usize,
}

/// The instructions that compute the next state of every cell in a window.
pub(super) struct Program {
    instructions: Vec<Instruction>,
    /// Where each bit plane of the next state is found after a run.
    outputs: Vec<Operand>,
    register_count: usize,
    /// The table of [`Operation::LookUp`].
    table: Option<ShuffleTable>,
}

/// The dimensions of a window, in which each row is one word and the layers follow one another.
#[derive(Clone, Copy)]
pub(super) struct WindowShape {
    /// The words in one bit plane: a multiple of [`LANES`].
    pub(super) words: usize,
    /// The rows in one layer.
    pub(super) rows: usize,
    /// The spare words at each end of a register: a multiple of [`LANES`] that covers every operand's offset.
    pub(super) padding: usize,
    /// The parity class, `x % 2 + 2 * (y % 2)`, of the cell at bit 0 of the first word.
    pub(super) first_class: usize,
}

/// The working memory of a program. Each register has padding at both ends, so that it can be read at an offset.
/// The padding holds arbitrary bits, but they affect only the results for the halo, which are discarded.
#[derive(Default)]
pub(crate) struct Registers(Vec<Vec<u64>>);

impl Registers {
    /// Makes sure that there are at least `count` registers, each long enough for a window of this shape.
    #[inline(always)]
    fn reserve(&mut self, count: usize, shape: WindowShape) {
        // The extra vector leaves room to align the data.
        let length = shape.words + 2 * shape.padding + LANES;
        if self.0.len() < count || self.0.first().is_some_and(|register| register.len() < length) {
            // Half as much again, so that a slowly growing window seldom reallocates.
            self.0 = vec![vec![0; length + length / 2]; count.max(self.0.len())];
        }
    }

    /// The index in `register` of the window's first row: past the padding, and aligned to a vector.
    #[inline(always)]
    fn data_start(register: &[u64], shape: WindowShape) -> usize {
        register.as_ptr().align_offset(LANES * size_of::<u64>()) % LANES + shape.padding
    }

    #[inline(always)]
    fn read(&self, operand: Operand, shape: WindowShape) -> &[u64] {
        let register = &self.0[operand.register];
        let [layers, rows] = operand.offset;
        let distance = (layers * shape.rows as i64 + rows) as isize;
        &register[Self::data_start(register, shape).wrapping_add_signed(distance)..][..shape.words]
    }
}

/// For each gate, the index of the last gate that reads it: `usize::MAX` for an output, and `None` for a gate on
/// which no output depends.
fn last_readers(gates: &[Gate], outputs: &[Signal]) -> Vec<Option<usize>> {
    let mut last_reader = vec![None; gates.len()];
    for output in outputs {
        last_reader[output.gate] = Some(usize::MAX);
    }
    for (index, gate) in gates.iter().enumerate().rev() {
        if last_reader[index].is_some() {
            for input in gate.used_inputs() {
                last_reader[input.gate].get_or_insert(index);
            }
        }
    }
    last_reader
}

impl Program {
    /// Makes an instruction of each gate on which `outputs` depend. A register is reused after its last read.
    pub(super) fn new(network: &Network, outputs: &[Signal]) -> Self {
        let gates = network.gates();
        let mut last_reader = last_readers(gates, outputs);
        let mut register_of = vec![0; gates.len()];
        let mut free_registers = Vec::new();
        let mut register_count = 0;
        let mut instructions = Vec::new();
        let operand = |signal: Signal, register_of: &[usize]| Operand {
            register: register_of[signal.gate],
            offset: signal.offset,
        };
        for (index, gate) in gates.iter().enumerate() {
            if last_reader[index].is_none() {
                continue;
            }
            let target = free_registers.pop().unwrap_or(register_count);
            register_of[index] = target;
            register_count = register_count.max(target + 1);
            let inputs = gate.inputs.map(|input| operand(input, &register_of));
            instructions.push(Instruction { operation: gate.operation, inputs, target });
            for input in gate.used_inputs() {
                if last_reader[input.gate] == Some(index) {
                    // Cleared so that a gate which reads the same register twice frees it only once.
                    last_reader[input.gate] = None;
                    free_registers.push(register_of[input.gate]);
                }
            }
        }
        let outputs = outputs.iter().map(|&output| operand(output, &register_of)).collect();
        Self { instructions, outputs, register_count, table: network.table().map(ShuffleTable::new) }
    }

    /// Runs the program on a window. `planes` holds the window's bit planes, one after another.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &self,
        simd: S,
        planes: &[u64],
        shape: WindowShape,
        registers: &mut Registers,
    ) {
        registers.reserve(self.register_count, shape);
        for &Instruction { operation, inputs: [a, b, c], target } in &self.instructions {
            // The target is moved out, so that it can be written while the other registers are borrowed.
            let mut register = mem::take(&mut registers.0[target]);
            let start = Registers::data_start(&register, shape);
            let output = &mut register[start..][..shape.words];
            // Evaluates an expression of the named operands, one vector at a time, into `output`.
            macro_rules! apply {
                ($($input:ident),+ => $value:expr) => {{
                    let vectors = shape.words / LANES;
                    $(let $input = &registers.read($input, shape).as_chunks::<LANES>().0[..vectors];)+
                    for (index, output) in output.as_chunks_mut::<LANES>().0[..vectors].iter_mut().enumerate() {
                        $(let $input = u64x8::from_slice(simd, &$input[index]);)+
                        ($value).store_slice(output);
                    }
                }};
            }
            match operation {
                Operation::Constant(is_set) => output.fill(if is_set { u64::MAX } else { 0 }),
                Operation::Plane(plane) => {
                    output.copy_from_slice(&planes[plane * shape.words..][..shape.words])
                }
                Operation::Classes(classes) => {
                    output.as_chunks_mut().0.fill(class_mask_rows(classes, shape.first_class))
                }
                Operation::Shift(columns @ 0..) => apply!(a => a >> columns as u32),
                Operation::Shift(columns) => apply!(a => a << -columns as u32),
                Operation::And => apply!(a, b => a & b),
                Operation::Or => apply!(a, b => a | b),
                Operation::AndNot => apply!(a, b => a & !b),
                Operation::Xor => apply!(a, b => a ^ b),
                Operation::Xor3 => apply!(a, b, c => a ^ b ^ c),
                Operation::Majority => apply!(a, b, c => (a & b) | ((a | b) & c)),
                Operation::Select => apply!(a, b, c => c ^ (a & (b ^ c))),
                Operation::LookUp => {
                    if let Some(table) = &self.table {
                        look_up(simd, table, [a, b, c].map(|operand| registers.read(operand, shape)), output);
                    }
                }
            }
            registers.0[target] = register;
        }
    }

    /// The bit planes of the next state, after [`run`](Self::run).
    #[inline(always)]
    pub(super) fn outputs<'a>(
        &'a self,
        shape: WindowShape,
        registers: &'a Registers,
    ) -> impl Iterator<Item = &'a [u64]> {
        self.outputs.iter().map(move |&output| registers.read(output, shape))
    }
}

/// Computes [`Operation::LookUp`].
#[simd]
fn look_up<S: Simd>(simd: S, table: &ShuffleTable, [above, middle, below]: [&[u64]; 3], output: &mut [u64]) {
    for (index, output) in output.chunks_exact_mut(S::u64s::LEN).enumerate() {
        let words = index * S::u64s::LEN..(index + 1) * S::u64s::LEN;
        let above = S::u64s::from_slice(simd, &above[words.clone()]);
        let middle = S::u64s::from_slice(simd, &middle[words.clone()]);
        let below = S::u64s::from_slice(simd, &below[words]);
        table.next_row(simd, [above, middle, below]).store_slice(output);
    }
}

/// The result of [`Operation::Classes`] for the first two rows of a window. Later rows repeat these two.
#[inline(always)]
fn class_mask_rows(classes: u8, first_class: usize) -> [u64; 2] {
    let columns = |class: usize| u64::from((classes >> (class ^ first_class)) & 1) * EVEN_BITS;
    [columns(0) | (columns(1) << 1), columns(2) | (columns(3) << 1)]
}
