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
use super::rows::{LANES, Shape};
use crate::engine::kernel::aligned::AlignedVec;

/// A register, read at an offset of some rows.
#[derive(Clone, Copy)]
struct Operand {
    register: usize,
    offset: i64,
}

struct Instruction {
    operation: Operation,
    inputs: [Operand; 3],
    /// The register that receives the result. It is never one of the inputs in use.
    target: usize,
}

/// The instructions that compute one bit for every cell in a window.
pub(super) struct Program {
    instructions: Vec<Instruction>,
    output: Operand,
    register_count: usize,
}

/// The working memory of a program. A register has the [`Shape`] of a plane, whose spare words cover any offset.
/// They hold arbitrary bits, but those affect only the results for the halo, which are discarded.
#[derive(Default)]
pub(crate) struct Registers(Vec<AlignedVec<u64>>);

impl Registers {
    #[inline(always)]
    fn read(&self, operand: Operand, shape: &Shape) -> &[u64] {
        &self.0[operand.register][LANES.wrapping_add_signed(operand.offset as isize)..][..shape.words]
    }
}

/// For each gate, the index of the last gate that reads it: `usize::MAX` for the output, and `None` for a gate on
/// which the output does not depend.
fn last_readers(gates: &[Gate], output: Signal) -> Vec<Option<usize>> {
    let mut last_reader = vec![None; gates.len()];
    last_reader[output.gate] = Some(usize::MAX);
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
    /// Makes an instruction of each gate on which `output` depends. A register is reused after its last read.
    pub(super) fn new(network: &Network, output: Signal) -> Self {
        let gates = network.gates();
        let mut last_reader = last_readers(gates, output);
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
        Self { instructions, output: operand(output, &register_of), register_count }
    }

    /// Computes the plane `next` from the `inputs`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &self,
        simd: S,
        shape: &Shape,
        inputs: [&[u64]; 2],
        next: &mut [u64],
        registers: &mut Registers,
    ) {
        if registers.0.len() < self.register_count {
            registers.0.resize(self.register_count, AlignedVec::default());
        }
        execute(simd, &self.instructions, shape, inputs, registers);
        next[LANES..][..shape.words].copy_from_slice(registers.read(self.output, shape));
    }
}

#[simd]
fn execute<S: Simd>(
    simd: S,
    instructions: &[Instruction],
    shape: &Shape,
    planes: [&[u64]; 2],
    registers: &mut Registers,
) {
    for &Instruction { operation, inputs: [a, b, c], target } in instructions {
        // The target is moved out, so that it can be written while the other registers are borrowed.
        let mut register = mem::take(&mut registers.0[target]);
        let output = &mut register.resize_for_overwrite(shape.words + 2 * LANES)[LANES..][..shape.words];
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
            Operation::Plane(plane) => output.copy_from_slice(&planes[plane][LANES..][..shape.words]),
            Operation::Classes(classes) => output.as_chunks_mut().0.fill(shape.class_rows(classes)),
            Operation::Shift(columns @ 0..) => apply!(a => a >> columns as u32),
            Operation::Shift(columns) => apply!(a => a << -columns as u32),
            Operation::And => apply!(a, b => a & b),
            Operation::Or => apply!(a, b => a | b),
            Operation::AndNot => apply!(a, b => a & !b),
            Operation::Xor => apply!(a, b => a ^ b),
            Operation::Xor3 => apply!(a, b, c => a ^ b ^ c),
            Operation::Majority => apply!(a, b, c => (a & b) | ((a | b) & c)),
            Operation::Select => apply!(a, b, c => c ^ (a & (b ^ c))),
        }
        registers.0[target] = register;
    }
}
