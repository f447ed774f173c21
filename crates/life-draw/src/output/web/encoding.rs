//! Encodes the cells of a frame as a compact string. `forEachRun` in `page.js` decodes it.
//!
//! The string is a list of numbers in base 32, lowest digit first. Each digit is one base64url character, whose
//! sixth bit is set if more digits follow. The low two bits of a number are an opcode, and the rest is its operand:
//!
//! | Opcode | Operand |
//! |---|---|
//! | 0 | dead cells to skip; the next number, which has no opcode, is the length of a run of live cells |
//! | 1 | rows to move down, returning to the first column |
//! | 2 | layers to move on, returning to the first row and column |
//! | 3 | the state of the runs that follow, which is 1 at the start |

use life_core::Run;

use crate::render::viewport::{BoundingBox, Viewport};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BITS_PER_DIGIT: u32 = 5;
/// Set in every digit of a number except the last.
const MORE_DIGITS: u64 = 1 << BITS_PER_DIGIT;
const OPCODE_BITS: u32 = 2;

enum Opcode {
    Run = 0,
    NextRow = 1,
    NextLayer = 2,
    SetState = 3,
}

/// Encodes the parts of `runs` that are inside `bounds`, with positions measured from its lowest corner.
pub(super) fn encode_runs(bounds: &BoundingBox, runs: impl Iterator<Item = Run>) -> String {
    let viewport = Viewport::unscaled(bounds.rect);
    let mut text = String::new();
    // The position and the state that the decoder has reached.
    let mut x = 0;
    let mut y = 0;
    let mut z = 0;
    let mut state = 1;
    for run in runs.filter(|run| bounds.layers.contains(&run.start.z)) {
        let layer = run.start.z.abs_diff(*bounds.layers.start());
        let Some(run) = viewport.clip(&run) else { continue };
        if layer != z {
            push_instruction(&mut text, Opcode::NextLayer, layer - z);
            x = 0;
            y = 0;
            z = layer;
        }
        if run.y != y {
            push_instruction(&mut text, Opcode::NextRow, run.y - y);
            x = 0;
            y = run.y;
        }
        if run.state != state {
            push_instruction(&mut text, Opcode::SetState, run.state.into());
            state = run.state;
        }
        push_instruction(&mut text, Opcode::Run, run.x - x);
        push_number(&mut text, run.length);
        x = run.x + run.length;
    }
    text
}

fn push_instruction(text: &mut String, opcode: Opcode, operand: u64) {
    push_number(text, operand << OPCODE_BITS | opcode as u64);
}

fn push_number(text: &mut String, mut number: u64) {
    while number >= MORE_DIGITS {
        text.push(DIGITS[((number % MORE_DIGITS) | MORE_DIGITS) as usize].into());
        number >>= BITS_PER_DIGIT;
    }
    text.push(DIGITS[number as usize].into());
}
