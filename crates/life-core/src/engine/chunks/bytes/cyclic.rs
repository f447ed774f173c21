//! The byte kernel's step for cyclic rules: a cell advances to the next state if enough neighbours are in that state.

use std::ops::Range;

use super::batch::{BATCH, Sum};
use crate::engine::chunks::kernel::Window;
use crate::rule::transition::Cyclic;

/// Writes the next states of the window's cells at `indices` to `next`, from index 0.
#[inline(always)]
pub(super) fn step<T: Sum>(rule: &Cyclic, window: &Window<u8>, indices: Range<usize>, next: &mut [u8]) {
    let states = &window.units[..];
    let last_state = (rule.states - 1) as u8;
    // A threshold that can never be reached is lowered to the least such value, so that it fits in `T`.
    let threshold = T::truncate(rule.threshold.min(rule.neighbourhood.size() as u16 + 1).into());
    for (next, start) in next.as_chunks_mut::<BATCH>().0.iter_mut().zip(indices.step_by(BATCH)) {
        let read = |distance: i64| &states[start.wrapping_add_signed(distance as isize)..][..BATCH];
        let mut successors = [0; BATCH];
        successors.iter_mut().zip(read(0)).for_each(|(successor, &state)| {
            *successor = if state == last_state { 0 } else { state.wrapping_add(1) }
        });
        let mut counts = [T::default(); BATCH];
        for &([x, y, _], _) in rule.neighbourhood.of_class(0) {
            let neighbours = read(y * window.size[0] as i64 + x);
            for ((count, neighbour), successor) in counts.iter_mut().zip(neighbours).zip(&successors) {
                *count = count.wrapping_add(T::from((neighbour == successor).into()));
            }
        }
        for (((next, &state), successor), count) in next.iter_mut().zip(read(0)).zip(successors).zip(counts) {
            *next = if count >= threshold { successor } else { state };
        }
    }
}
