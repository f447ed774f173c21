//! Weighted sums over any neighbourhood, at a cost that follows its outline and not its area.
//!
//! A *running sum* along some direction replaces each value with itself plus the running sum one step back.
//! The sum of a stretch of values is then the difference of two running sums. In general, a weighted sum of
//! values is a weighted sum of running sums, whose weights are the *differences* of the first ones along that
//! direction; and most of those are 0. So directions are chosen for as long as each saves work:
//!
//! | Neighbourhood | Cells | Running sums | Terms left |
//! |---|--:|---|--:|
//! | Moore, range 10 | 441 | down | 42, run as a column of 2 and a row of 21 |
//! | Moore, range 100 | 40,401 | down, across | 4 |
//! | von Neumann, range 100 | 20,201 | both diagonals | 8 |
//!
//! A window is one flat array, so a direction is only a distance in it. Arithmetic wraps, which is harmless:
//! the final sums fit, so they are right however the running sums overflowed.

use std::ops::Range;

use crate::rule::transition::Neighbourhood;

/// Results are made this many at a time, in registers.
pub(crate) const BATCH: usize = 128;
/// Each direction of a running sum, and its cost in terms. Across a row it cannot use vectors.
const DIRECTIONS: [([i64; 2], usize); 5] =
    [([0, 1], 3), ([1, 1], 3), ([-1, 1], 3), ([0, 2], 3), ([1, 0], 40)];
/// The most running sums, which also bounds how far the terms reach past the neighbourhood.
const MOST_PASSES: usize = 4;

/// An unsigned integer that is wide enough for the sums of some rule.
pub(crate) trait Sum: Copy + Default + Ord + From<u8> + Send + Sync + 'static {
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
pub(crate) struct PrefixSumPlan {
    passes: Vec<[i64; 2]>,
    /// The terms, or if they are the product of a column and a row, that column.
    first: Terms,
    /// And then that row, to be summed over what the column gave.
    second: Option<Terms>,
}

/// Offsets and their weights: first those of 1, then those of -1, then the rest.
#[derive(Default)]
struct Terms([Vec<([i64; 2], i64)>; 3]);

impl Terms {
    fn new(weights: impl Iterator<Item = ([i64; 2], i64)>) -> Self {
        let mut terms = Self::default();
        weights.for_each(|term| {
            terms.0[[1, -1].iter().position(|&plain| plain == term.1).unwrap_or(2)].push(term)
        });
        terms
    }

    /// Writes `start` plus the sum around each of the places `wanted` of `values`.
    #[inline(always)]
    fn sum<T: Sum>(&self, values: &[T], stride: usize, wanted: Range<usize>, start: T, sums: &mut Vec<T>) {
        sums.resize(sums.len().max(wanted.len().next_multiple_of(BATCH)), start);
        for (batch, at) in sums.as_chunks_mut::<BATCH>().0.iter_mut().zip(wanted.step_by(BATCH)) {
            let mut sums = [start; BATCH];
            let read = |[x, y]: [i64; 2]| {
                &values[at.wrapping_add_signed((y * stride as i64 + x) as isize)..][..BATCH]
            };
            for &(offset, _) in &self.0[0] {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.plus(value));
            }
            for &(offset, _) in &self.0[1] {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.minus(value));
            }
            for &(offset, weight) in &self.0[2] {
                sums.iter_mut()
                    .zip(read(offset))
                    .for_each(|(sum, &value)| *sum = sum.plus(value.times(T::wrapped(weight))));
            }
            *batch = sums;
        }
    }
}

/// A column and a row whose product is these terms, which are in reading order, if that saves work.
fn factors(terms: &[([i64; 2], i64)]) -> Option<[Terms; 2]> {
    let rows = || terms.chunk_by(|a, b| a.0[1] == b.0[1]);
    let top = rows().next()?;
    let multiple = |row: &[([i64; 2], i64)]| {
        let factor = row[0].1 / top[0].1;
        row.iter()
            .map(|&([x, _], weight)| (x, weight))
            .eq(top.iter().map(|&([x, _], weight)| (x, factor * weight)))
            .then_some(([0, row[0].0[1]], factor))
    };
    let column: Vec<_> = rows().map(multiple).collect::<Option<_>>()?;
    (column.len() + top.len() + 3 < terms.len()).then(|| {
        [Terms::new(column.into_iter()), Terms::new(top.iter().map(|&([x, _], weight)| ([x, 0], weight)))]
    })
}

impl PrefixSumPlan {
    pub(crate) fn new(neighbourhood: &Neighbourhood, class: usize) -> Self {
        let [across, down, _] = neighbourhood.radii().map(|reach| reach + 2 * MOST_PASSES as i64);
        let stride = 2 * across + 1;
        let mut weights = vec![0; (stride * (2 * down + 1)) as usize];
        for &([x, y, _], weight) in neighbourhood.of_class(class) {
            weights[((y + down) * stride + x + across) as usize] = weight as i32;
        }
        let cost = |weights: &[i32]| weights.iter().map(|weight| weight.abs().min(2) as usize).sum::<usize>();
        let mut passes = Vec::new();
        // A single row has no rows above it to sum from.
        while passes.len() < MOST_PASSES && neighbourhood.radii()[1] > 0 {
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
        let terms = (0..).zip(&weights).filter(|&(_, &weight)| weight != 0);
        let terms: Vec<_> = terms
            .map(|(index, &weight)| ([index % stride - across, index / stride - down], weight.into()))
            .collect();
        match factors(&terms) {
            Some([first, second]) => Self { passes, first, second: Some(second) },
            None => Self { passes, first: Terms::new(terms.into_iter()), second: None },
        }
    }

    /// The zeros that must come before the values of a window whose rows are `stride` long. After them there
    /// must be as many, and a batch.
    pub(crate) fn padding(&self, stride: usize) -> usize {
        self.passes.iter().map(|&[x, y]| y as usize * stride + x.unsigned_abs() as usize).sum::<usize>()
            + self.second.as_ref().map_or(0, |_| BATCH + MOST_PASSES)
    }

    /// Writes `start` plus the sum around each of the places `wanted` of `values`, which it uses up.
    #[inline(always)]
    pub(crate) fn sum<T: Sum>(
        &self,
        values: &mut [T],
        stride: usize,
        wanted: Range<usize>,
        start: T,
        [sums, spare]: [&mut Vec<T>; 2],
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
                        let (vectors, rest) = stretch.as_chunks_mut::<32>();
                        for (values, before) in vectors.iter_mut().zip(before.as_chunks::<32>().0) {
                            let mut sum = *before;
                            for lane in 0..32 {
                                sum[lane] = sum[lane].plus(values[lane]);
                            }
                            *values = sum;
                        }
                        for (value, &before) in rest.iter_mut().zip(&before[32 * vectors.len()..]) {
                            *value = value.plus(before);
                        }
                        before = stretch;
                    }
                }
            }
        }
        let Some(second) = &self.second else { return self.first.sum(values, stride, wanted, start, sums) };
        let (left, right) = second
            .0
            .iter()
            .flatten()
            .fold((0, 0), |(left, right), &([x, _], _)| (left.max(-x), right.max(x)));
        let (left, length) = (left as usize, wanted.len());
        self.first.sum(
            values,
            stride,
            wanted.start - left..wanted.start + length.next_multiple_of(BATCH) + right as usize,
            T::default(),
            spare,
        );
        second.sum(spare, stride, left..left + length, start, sums);
    }
}
