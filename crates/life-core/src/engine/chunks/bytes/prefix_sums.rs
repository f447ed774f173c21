//! Weighted sums over any neighbourhood, at a cost that depends on its outline and not on its area.
//!
//! A *prefix sum* along a direction replaces each value with the total of itself and all earlier values on its line.
//! The sum of a run of values is then the difference of two prefix sums. More generally, any weighted sum of values
//! equals a weighted sum of prefix sums, in which each weight is the difference between two adjacent original
//! weights. Most of those differences are 0, so few terms remain. A plan adds directions while each one saves work:
//!
//! | Neighbourhood | Cells | Prefix sums | Terms left |
//! |---|--:|---|--:|
//! | Moore, range 10 | 441 | down | 42, computed as a column of 2 and then a row of 21 |
//! | Moore, range 100 | 40,401 | down, across | 4 |
//! | von Neumann, range 100 | 20,201 | both diagonals | 8 |
//!
//! A window is one flat array with rows of `stride` cells, so a direction is just a distance between indices.
//! Prefix sums may overflow, which is harmless: arithmetic wraps, and the final sums fit their type.

use std::ops::Range;

use super::batch::{BATCH, LANES, Sum};
use crate::rule::transition::Neighbourhood;

/// An offset or a direction, as `[x, y]` in cells.
type Offset2 = [i64; 2];

// Costs are relative to adding one term of weight 1 or -1.
/// The cost of a term that needs a multiplication.
const WEIGHTED_TERM_COST: i32 = 2;
/// The cost of an extra pass over the window with SIMD.
const VECTOR_PASS_COST: usize = 3;
/// The cost of a prefix sum along a row, where each value depends on the one before and SIMD cannot help.
const SCALAR_PASS_COST: usize = 40;

/// The directions in which a prefix sum may be taken, each with its cost.
const DIRECTIONS: [(Offset2, usize); 5] = [
    ([0, 1], VECTOR_PASS_COST),
    ([1, 1], VECTOR_PASS_COST),
    ([-1, 1], VECTOR_PASS_COST),
    ([0, 2], VECTOR_PASS_COST),
    ([1, 0], SCALAR_PASS_COST),
];
/// The most prefix sums in a plan.
const MAX_PASSES: usize = 4;
/// How far outside the neighbourhood a term can lie: each pass moves the outline by at most two cells.
const MAX_TERM_OVERHANG: i64 = 2 * MAX_PASSES as i64;

/// The distance in a flat array that corresponds to an offset.
#[inline(always)]
fn distance([x, y]: Offset2, stride: usize) -> isize {
    (y * stride as i64 + x) as isize
}

/// The value at an offset from a cell, times a weight.
#[derive(Clone, Copy)]
struct Term {
    offset: Offset2,
    weight: i64,
}

/// The terms of a sum, grouped so that weights of 1 and -1 need no multiplication.
#[derive(Default)]
struct Terms {
    added: Vec<Term>,
    subtracted: Vec<Term>,
    multiplied: Vec<Term>,
}

impl Terms {
    fn new(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut groups = Self::default();
        for term in terms {
            match term.weight {
                1 => groups.added.push(term),
                -1 => groups.subtracted.push(term),
                _ => groups.multiplied.push(term),
            }
        }
        groups
    }

    /// How many columns the terms extend to the left of a cell, and how many to the right.
    #[inline(always)]
    fn horizontal_extent(&self) -> (usize, usize) {
        let mut left = 0;
        let mut right = 0;
        for term in self.added.iter().chain(&self.subtracted).chain(&self.multiplied) {
            left = left.max(-term.offset[0]);
            right = right.max(term.offset[0]);
        }
        (left as usize, right as usize)
    }

    /// For each of the `indices` of `values`, writes `bias` plus the sum of the terms to `output`, from index 0.
    #[inline(always)]
    fn sum<T: Sum>(&self, values: &[T], stride: usize, indices: Range<usize>, bias: T, output: &mut Vec<T>) {
        output.resize(output.len().max(indices.len().next_multiple_of(BATCH)), bias);
        for (batch, start) in output.as_chunks_mut::<BATCH>().0.iter_mut().zip(indices.step_by(BATCH)) {
            let mut sums = [bias; BATCH];
            let read = |offset| &values[start.wrapping_add_signed(distance(offset, stride))..][..BATCH];
            for &Term { offset, .. } in &self.added {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.wrapping_add(value));
            }
            for &Term { offset, .. } in &self.subtracted {
                sums.iter_mut().zip(read(offset)).for_each(|(sum, &value)| *sum = sum.wrapping_sub(value));
            }
            for &Term { offset, weight } in &self.multiplied {
                let weight = T::truncate(weight);
                sums.iter_mut()
                    .zip(read(offset))
                    .for_each(|(sum, &value)| *sum = sum.wrapping_add(value.wrapping_mul(weight)));
            }
            *batch = sums;
        }
    }
}

/// Factors terms, given in reading order, into a column and a row, as for a separable image filter.
/// Returns `None` if the rows are not all multiples of the top row, or if two passes would cost more than one.
fn factor_into_column_and_row(terms: &[Term]) -> Option<(Terms, Terms)> {
    let rows = || terms.chunk_by(|a, b| a.offset[1] == b.offset[1]);
    let top_row = rows().next()?;
    let mut column = Vec::new();
    for row in rows() {
        let factor = row[0].weight / top_row[0].weight;
        let scaled_top_row = top_row.iter().map(|term| (term.offset[0], factor * term.weight));
        if !row.iter().map(|term| (term.offset[0], term.weight)).eq(scaled_top_row) {
            return None;
        }
        column.push(Term { offset: [0, row[0].offset[1]], weight: factor });
    }
    if column.len() + top_row.len() + VECTOR_PASS_COST >= terms.len() {
        return None;
    }
    let row = top_row.iter().map(|term| Term { offset: [term.offset[0], 0], weight: term.weight });
    Some((Terms::new(column), Terms::new(row)))
}

/// The weights of a sum as a dense array, row by row, centred on the cell whose sum it is.
struct WeightGrid {
    weights: Vec<i32>,
    radius_x: i64,
    radius_y: i64,
}

impl WeightGrid {
    fn new(neighbourhood: &Neighbourhood, class: usize) -> Self {
        let [radius_x, radius_y, _] = neighbourhood.radii().map(|radius| radius + MAX_TERM_OVERHANG);
        let width = 2 * radius_x + 1;
        let mut weights = vec![0; (width * (2 * radius_y + 1)) as usize];
        for &([x, y, _], weight) in neighbourhood.of_class(class) {
            weights[((y + radius_y) * width + x + radius_x) as usize] = weight as i32;
        }
        Self { weights, radius_x, radius_y }
    }

    fn width(&self) -> i64 {
        2 * self.radius_x + 1
    }

    /// The cost of adding up the terms one by one.
    fn cost(&self) -> usize {
        self.weights.iter().map(|weight| weight.abs().min(WEIGHTED_TERM_COST) as usize).sum()
    }

    /// The weights that give the same sum when applied to prefix sums along `direction`.
    fn differences(&self, direction: Offset2) -> Self {
        let lag = distance(direction, self.width() as usize) as usize;
        let ahead = self.weights.iter().skip(lag).chain(std::iter::repeat(&0));
        let weights = self.weights.iter().zip(ahead).map(|(here, ahead)| here - ahead).collect();
        Self { weights, ..*self }
    }

    /// The direction whose prefix sum saves most work, with the weights that result. `None` if no direction saves any.
    fn best_pass(&self) -> Option<(Offset2, Self)> {
        let mut best = None;
        let mut best_cost = self.cost();
        for (direction, pass_cost) in DIRECTIONS {
            let differences = self.differences(direction);
            let cost = differences.cost() + pass_cost;
            if cost < best_cost {
                best_cost = cost;
                best = Some((direction, differences));
            }
        }
        best
    }

    /// The terms whose weight is not 0, in reading order.
    fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        for (index, &weight) in (0..).zip(&self.weights) {
            if weight != 0 {
                let offset = [index % self.width() - self.radius_x, index / self.width() - self.radius_y];
                terms.push(Term { offset, weight: weight.into() });
            }
        }
        terms
    }
}

/// The steps that compute the weighted sum over one neighbourhood.
pub(super) struct PrefixSumPlan {
    /// The directions of the prefix sums to take first.
    passes: Vec<Offset2>,
    /// The terms to add up from the prefix sums. If the terms were factored, this is their column.
    terms: Terms,
    /// If the terms were factored, their row, which is applied to the results of the column.
    row_terms: Option<Terms>,
}

impl PrefixSumPlan {
    /// Plans the sum for the cells of one parity class, `x % 2 + 2 * (y % 2)`.
    pub(super) fn new(neighbourhood: &Neighbourhood, class: usize) -> Self {
        let mut weights = WeightGrid::new(neighbourhood, class);
        let mut passes = Vec::new();
        // The window of a 1D rule has no earlier rows to sum from.
        let is_one_dimensional = neighbourhood.radii()[1] == 0;
        while !is_one_dimensional
            && passes.len() < MAX_PASSES
            && let Some((direction, differences)) = weights.best_pass()
        {
            passes.push(direction);
            weights = differences;
        }
        let terms = weights.terms();
        match factor_into_column_and_row(&terms) {
            Some((column, row)) => Self { passes, terms: column, row_terms: Some(row) },
            None => Self { passes, terms: Terms::new(terms), row_terms: None },
        }
    }

    /// The number of zeros that [`sum`](Self::sum) needs before a window's values. After the values it needs the
    /// same number plus [`BATCH`].
    pub(super) fn padding(&self, stride: usize) -> usize {
        let for_passes: usize =
            self.passes.iter().map(|&[x, y]| y as usize * stride + x.unsigned_abs() as usize).sum();
        let for_row_terms = if self.row_terms.is_some() { BATCH + MAX_PASSES } else { 0 };
        for_passes + for_row_terms
    }

    /// For each of the `indices` of `values`, writes `bias` plus the neighbourhood sum to `output`, from index 0.
    /// Overwrites `values` with prefix sums, and uses `column_sums` as scratch space.
    #[inline(always)]
    pub(super) fn sum<T: Sum>(
        &self,
        values: &mut [T],
        stride: usize,
        indices: Range<usize>,
        bias: T,
        output: &mut Vec<T>,
        column_sums: &mut Vec<T>,
    ) {
        for &direction in &self.passes {
            match distance(direction, stride) as usize {
                1 => prefix_sum(values),
                lag => lagged_prefix_sum(values, lag),
            }
        }
        let Some(row_terms) = &self.row_terms else {
            return self.terms.sum(values, stride, indices, bias, output);
        };
        let (left, right) = row_terms.horizontal_extent();
        let count = indices.len();
        let widened = indices.start - left..indices.start + count.next_multiple_of(BATCH) + right;
        self.terms.sum(values, stride, widened, T::default(), column_sums);
        row_terms.sum(column_sums, stride, left..left + count, bias, output);
    }
}

/// Does `values[i] += values[i - 1]` for each `i` in increasing order.
#[inline(always)]
fn prefix_sum<T: Sum>(values: &mut [T]) {
    let mut total = T::default();
    for value in values {
        total = value.wrapping_add(total);
        *value = total;
    }
}

/// Does `values[i] += values[i - lag]` for each `i` in increasing order, in a form that compiles to SIMD.
#[inline(always)]
fn lagged_prefix_sum<T: Sum>(values: &mut [T], lag: usize) {
    let mut slices = values.chunks_mut(lag);
    let mut previous = slices.next().unwrap_or_default();
    for current in slices {
        let (vectors, remainder) = current.as_chunks_mut::<LANES>();
        for (vector, previous) in vectors.iter_mut().zip(previous.as_chunks::<LANES>().0) {
            let mut sum = *previous;
            for lane in 0..LANES {
                sum[lane] = sum[lane].wrapping_add(vector[lane]);
            }
            *vector = sum;
        }
        for (value, &previous) in remainder.iter_mut().zip(&previous[LANES * vectors.len()..]) {
            *value = value.wrapping_add(previous);
        }
        previous = current;
    }
}
