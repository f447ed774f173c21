//! Weighted sums over any neighbourhood, at a cost that follows its outline and not its area.
//!
//! A *running sum* along some direction replaces each value with itself plus the running sum one step back.
//! The sum of a stretch of values is then the difference of two running sums. In general, a weighted sum of
//! values is a weighted sum of running sums, whose weights are the *differences* of the first ones along that
//! direction; and most of those are 0. So directions are chosen for as long as each saves work:
//!
//! | Neighbourhood | Cells | Running sums | Terms left |
//! |---|--:|---|--:|
//! | Moore, range 5 | 121 | down | 22 |
//! | Moore, range 100 | 40,401 | down, across | 4 |
//! | von Neumann, range 100 | 20,201 | both diagonals | 8 |
//!
//! A window is one flat array, so a direction is only a distance in it. Arithmetic wraps, which is harmless:
//! the final sums fit, so they are right however the running sums overflowed.

use std::ops::Range;

use crate::rule::transition::Neighbourhood;

/// Results are made this many at a time, in registers.
pub(super) const BATCH: usize = 64;
/// Each direction of a running sum, and its cost in terms. Across a row it cannot use vectors.
const DIRECTIONS: [([i64; 2], usize); 5] =
    [([0, 1], 3), ([1, 1], 3), ([-1, 1], 3), ([0, 2], 3), ([1, 0], 40)];
/// The most running sums, which also bounds how far the terms reach past the neighbourhood.
const MOST_PASSES: usize = 4;

/// An unsigned integer that is wide enough for the sums of some rule.
pub(in crate::engine) trait Sum:
    Copy + Default + Ord + From<u8> + Send + Sync + 'static
{
    /// The low bits of a number.
    fn wrapped(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn index(self) -> usize;
}

macro_rules! sums {
    ($($integer:ty),*) => {$(
        impl Sum for $integer {
            #[inline(always)]
            fn wrapped(number: i64) -> Self { number as Self }
            #[inline(always)]
            fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            #[inline(always)]
            fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
            #[inline(always)]
            fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
            #[inline(always)]
            fn index(self) -> usize { self as usize }
        }
    )*};
}
sums!(u8, u16, u32);

/// How to sum over the neighbourhood of one class of cell.
pub(super) struct Recipe {
    passes: Vec<[i64; 2]>,
    /// Offsets into the running sums, and their weights: first those of 1, then those of -1, then the rest.
    terms: [Vec<([i64; 2], i64)>; 3],
}

impl Recipe {
    pub(super) fn new(neighbourhood: &Neighbourhood, class: usize) -> Self {
        let [across, down, _] = neighbourhood.reach().map(|reach| reach + 2 * MOST_PASSES as i64);
        let stride = 2 * across + 1;
        let mut weights = vec![0; (stride * (2 * down + 1)) as usize];
        for &([x, y, _], weight) in neighbourhood.of_class(class) {
            weights[((y + down) * stride + x + across) as usize] = weight as i32;
        }
        let cost = |weights: &[i32]| weights.iter().map(|weight| weight.abs().min(2) as usize).sum::<usize>();
        let mut passes = Vec::new();
        // A single row has no rows above it to sum from.
        while passes.len() < MOST_PASSES && neighbourhood.reach()[1] > 0 {
            let differences = |&([x, y], price): &([i64; 2], usize)| {
                let ahead = weights.iter().skip((y * stride + x) as usize).chain(std::iter::repeat(&0));
                let differences: Vec<_> =
                    weights.iter().zip(ahead).map(|(here, ahead)| here - ahead).collect();
                (cost(&differences) + price, [x, y], differences)
            };
            let best = DIRECTIONS.iter().map(differences).min_by_key(|choice| choice.0);
            let Some((_, direction, differences)) = best.filter(|best| best.0 < cost(&weights)) else {
                break;
            };
            passes.push(direction);
            weights = differences;
        }
        let mut terms: [Vec<_>; 3] = Default::default();
        for (index, &weight) in (0..).zip(&weights).filter(|&(_, &weight)| weight != 0) {
            let kind = [1, -1].iter().position(|&plain| plain == weight).unwrap_or(2);
            terms[kind].push(([index % stride - across, index / stride - down], weight.into()));
        }
        Self { passes, terms }
    }

    /// The zeros that must come before the values of a window whose rows are `stride` long. After them there
    /// must be as many, and a batch.
    pub(super) fn padding(&self, stride: usize) -> usize {
        self.passes.iter().map(|&[x, y]| y as usize * stride + x.unsigned_abs() as usize).sum()
    }

    /// Writes `start` plus the sum around each of the places `wanted` of `values`, which it uses up.
    #[inline(always)]
    pub(super) fn sum<T: Sum>(
        &self,
        values: &mut [T],
        stride: usize,
        wanted: Range<usize>,
        start: T,
        sums: &mut Vec<T>,
    ) {
        let distance = |[x, y]: [i64; 2]| (y * stride as i64 + x) as isize;
        for &direction in &self.passes {
            match distance(direction) as usize {
                1 => {
                    _ = values.iter_mut().fold(T::default(), |sum, value| {
                        *value = value.plus(sum);
                        *value
                    })
                }
                lag => {
                    let mut stretches = values.chunks_mut(lag);
                    let mut before = stretches.next().unwrap_or_default();
                    for stretch in stretches {
                        stretch
                            .iter_mut()
                            .zip(&*before)
                            .for_each(|(value, &before)| *value = value.plus(before));
                        before = stretch;
                    }
                }
            }
        }
        sums.resize(wanted.len().next_multiple_of(BATCH), start);
        for (batch, at) in sums.as_chunks_mut::<BATCH>().0.iter_mut().zip(wanted.step_by(BATCH)) {
            let mut sums = [start; BATCH];
            let read = |offset| &values[at.wrapping_add_signed(distance(offset))..][..BATCH];
            for &(offset, _) in &self.terms[0] {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.plus(value));
            }
            for &(offset, _) in &self.terms[1] {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.minus(value));
            }
            for &(offset, weight) in &self.terms[2] {
                sums.iter_mut()
                    .zip(read(offset))
                    .for_each(|(sum, &value)| *sum = sum.plus(value.times(T::wrapped(weight))));
            }
            *batch = sums;
        }
    }
}
