//! The dying states of Generations rules, as a bit-sliced counter.
//!
//! A cell is *firing* if it is in state 1, the only state that counts as a live neighbour. A cell in state 0 or 1
//! fires next if it meets the birth or the survival condition. Otherwise state 0 stays 0, and any other state
//! increases by 1, wrapping from the last state to 0.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::rows::{Shape, load};

/// Advances the `planes` of the states, each as long as `lives`. `lives` has the cells that meet their condition,
/// and becomes the firing cells.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, last_state: u8, shape: &Shape, planes: &mut [u64], lives: &mut [u64]) {
    match planes.len() / lives.len() {
        2 => step_planes::<S, 2>(simd, last_state, shape, planes, lives),
        3 => step_planes::<S, 3>(simd, last_state, shape, planes, lives),
        4 => step_planes::<S, 4>(simd, last_state, shape, planes, lives),
        5 => step_planes::<S, 5>(simd, last_state, shape, planes, lives),
        6 => step_planes::<S, 6>(simd, last_state, shape, planes, lives),
        7 => step_planes::<S, 7>(simd, last_state, shape, planes, lives),
        _ => step_planes::<S, 8>(simd, last_state, shape, planes, lives),
    }
}

#[simd]
fn step_planes<S: Simd, const PLANES: usize>(
    simd: S,
    last_state: u8,
    shape: &Shape,
    planes: &mut [u64],
    lives: &mut [u64],
) {
    let mut each_plane = planes.chunks_exact_mut(lives.len());
    let lives = &mut lives[shape.needed.clone()];
    let planes: [&mut [u64]; PLANES] = std::array::from_fn(
        #[inline(always)]
        |_| &mut each_plane.next().unwrap_or_default()[shape.needed.start..][..lives.len()],
    );
    let zero = S::u64s::splat(simd, 0);
    let mut is_clear_in_last = [zero; PLANES];
    for (plane, mask) in is_clear_in_last.iter_mut().enumerate() {
        *mask = S::u64s::splat(simd, u64::from(last_state >> plane & 1).wrapping_sub(1));
    }
    let mut at = 0;
    while at + S::u64s::LEN <= lives.len() {
        let mut state = [zero; PLANES];
        let mut is_dying = zero;
        // No state is above the last, so a state that has all the 1 bits of the last state is the last state.
        let mut is_last = !zero;
        for plane in 0..PLANES {
            state[plane] = load(simd, planes[plane], at);
            is_last &= state[plane] | is_clear_in_last[plane];
            is_dying |= if plane > 0 { state[plane] } else { zero };
        }
        let fires = load(simd, lives, at) & !is_dying;
        let increases = (state[0] | is_dying) & !(fires | is_last);
        let mut carry = !zero;
        for plane in 0..PLANES {
            let next = (state[plane] ^ carry) & increases | if plane == 0 { fires } else { zero };
            next.store_slice(&mut planes[plane][at..at + S::u64s::LEN]);
            carry &= state[plane];
        }
        fires.store_slice(&mut lives[at..at + S::u64s::LEN]);
        at += S::u64s::LEN;
    }
}
