//! The byte kernel: a cell is its state, row after row, and every step is a plain loop that the compiler
//! turns into vector code.
//!
//! A window is run as one long row from its first own cell to its last, so the loops are long. What comes
//! out for the margins between is never used.

pub(crate) mod sums;

use std::ops::Range;

use fearless_simd::Simd;

use super::kernel::{Kernel, Window};
use super::layout::{CopyRegion, Dim3, Region};
use crate::cells::Builder;
use crate::engine::kernel::transition_cache::TransitionCache;
use crate::geometry::{Box3, Point};
use crate::rule::transition::{Cyclic, Decay, Outcome, Transition, TransitionSchedule, Values, WeightedSum};
use sums::{BATCH, PrefixSumPlan, Sum};

/// Rows are run in multiples of this many cells, so that loops have no odd end.
const VECTOR: usize = 32;
/// Up to this many ranges of counts are compared with. More are looked up, if there are not too many sums.
const FEW_RANGES: usize = 8;
const LARGEST_LOOKUP: i64 = 1 << 16;

/// `T` is wide enough for every sum.
pub(crate) struct ByteKernel<T> {
    /// For even generations, and for odd ones if that is another.
    methods: Vec<CompiledKernel<T>>,
    margin: Dim3,
}

enum CompiledKernel<T> {
    WeightedSum(Box<Counting<T>>),
    Cyclic(Cyclic),
    MultistateTable(TransitionCache),
}

struct Counting<T> {
    count: WeightedSum,
    /// One for all cells, or one for each class.
    recipes: Vec<PrefixSumPlan>,
    /// What is added to every sum so that none is below 0.
    bias: i64,
    /// The start of each range of biased sums, how far it goes, and 1 for birth or 2 for survival.
    ranges: Vec<(T, T, u8)>,
    /// Or else those bits for each biased sum.
    lookup: Option<Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Scratch<T> {
    values: Vec<T>,
    sums: Vec<T>,
    other_sums: Vec<T>,
    spare: Vec<T>,
    next: Vec<u8>,
    changes: Vec<u8>,
}

/// The greatest sum of a law, counted from the least.
pub(crate) fn span_of_sums(schedule: &TransitionSchedule) -> i64 {
    match schedule.at(0) {
        Transition::WeightedSum(count) => count.sums().end() - count.sums().start(),
        other => other.neighbourhood().size(),
    }
}

impl<T: Sum> ByteKernel<T> {
    /// `None` for the transitions that are always [sliced](super::sliced).
    pub(crate) fn new(schedule: &TransitionSchedule) -> Option<Self> {
        let method = |parity| match schedule.at(parity) {
            Transition::WeightedSum(count) => {
                Some(CompiledKernel::WeightedSum(Box::new(Counting::new(count.counting_itself()))))
            }
            Transition::Cyclic(cyclic) => Some(CompiledKernel::Cyclic(cyclic.clone())),
            Transition::MultistateTable(lookup) => {
                Some(CompiledKernel::MultistateTable(TransitionCache::new(lookup.clone())))
            }
            Transition::MooreTable(_) | Transition::Margolus(_) => None,
        };
        Some(Self {
            methods: (0..schedule.period()).map(method).collect::<Option<_>>()?,
            margin: schedule.radii().map(|reach| reach as usize),
        })
    }
}

impl<T: Sum> Counting<T> {
    fn new(count: WeightedSum) -> Self {
        let recipes = (0..count.neighbourhood.classes())
            .map(|class| PrefixSumPlan::new(&count.neighbourhood, class))
            .collect();
        let (sums, bias) = (count.sums(), -count.sums().start());
        let (mut ranges, mut lookup) = (Vec::new(), None);
        if let Outcome::Decay(Decay { birth, survival, .. }) = &count.outcome {
            if birth.ranges().len() + survival.ranges().len() > FEW_RANGES
                && sums.end() + bias < LARGEST_LOOKUP
            {
                lookup = Some(
                    sums.map(|sum| u8::from(birth.contains(sum)) | u8::from(survival.contains(sum)) << 1)
                        .collect(),
                );
            } else {
                for (counts, bit) in [(birth, 1), (survival, 2)] {
                    let biased = counts.within(sums.clone()).plus(bias);
                    ranges.extend(biased.ranges().iter().map(|range| {
                        (T::wrapped(*range.start()), T::wrapped(range.end() - range.start()), bit)
                    }));
                }
            }
        }
        Self { count, recipes, bias, ranges, lookup }
    }

    /// Leaves the sums around the cells `wanted` in `scratch.sums`.
    #[inline(always)]
    fn sum(&self, window: &Window<u8>, wanted: &Range<usize>, scratch: &mut Scratch<T>) {
        let (cells, stride) = (&window.units[..], window.size[0]);
        for (class, recipe) in self.recipes.iter().enumerate() {
            let padding = recipe.padding(stride);
            scratch.values.clear();
            scratch.values.resize(padding, T::default());
            match &self.count.values {
                Values::Firing => {
                    scratch.values.extend(cells.iter().map(|&state| T::from((state == 1).into())))
                }
                Values::State => scratch.values.extend(cells.iter().map(|&state| T::from(state))),
                &Values::LowBits(mask) => {
                    scratch.values.extend(cells.iter().map(|&state| T::from((state & mask == 1).into())))
                }
                listed => scratch.values.extend(cells.iter().map(|&state| T::from(listed.of(state)))),
            }
            scratch.values.resize(cells.len() + 2 * padding, T::default());
            let sums = if class == 0 { &mut scratch.sums } else { &mut scratch.other_sums };
            recipe.sum(
                &mut scratch.values,
                stride,
                wanted.start + padding..wanted.end + padding,
                T::wrapped(self.bias),
                [sums, &mut scratch.spare],
            );
            if class > 0 {
                let corner = window
                    .corner
                    .plus(Point::new((wanted.start % stride) as i64, (wanted.start / stride) as i64));
                let [first_column, first_row] =
                    [corner.x as usize ^ class, corner.y as usize ^ class >> 1].map(|parity| parity & 1);
                for (row, others) in scratch
                    .sums
                    .chunks_mut(stride)
                    .zip(scratch.other_sums.chunks(stride))
                    .skip(first_row)
                    .step_by(2)
                {
                    row.iter_mut()
                        .zip(others)
                        .skip(first_column)
                        .step_by(2)
                        .for_each(|(sum, &other)| *sum = other);
                }
            }
        }
    }

    #[inline(always)]
    fn run(&self, window: &Window<u8>, wanted: Range<usize>, scratch: &mut Scratch<T>) {
        self.sum(window, &wanted, scratch);
        let (states, sums, next) = (&window.units[wanted.start..], &scratch.sums[..], &mut scratch.next[..]);
        let last = match &self.count.outcome {
            Outcome::Table(table) => {
                let (entries, rows) = (&table.entries[..], &*table.rows);
                for ((next, &state), sum) in next.iter_mut().zip(states).zip(sums) {
                    *next =
                        entries.get(rows[usize::from(state)] as usize + sum.index()).copied().unwrap_or(0);
                }
                return;
            }
            Outcome::Decay(decay) => (decay.states - 1) as u8,
        };
        let batches = next
            .as_chunks_mut::<BATCH>()
            .0
            .iter_mut()
            .zip(states.as_chunks::<BATCH>().0)
            .zip(sums.as_chunks::<BATCH>().0);
        for ((next, states), sums) in batches {
            // Bit 0 is whether the sum gives birth, and bit 1 survival.
            let mut tests = [0; BATCH];
            if let Some(lookup) = &self.lookup {
                tests
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(test, sum)| *test = lookup.get(sum.index()).copied().unwrap_or(0));
            }
            for &(start, length, bit) in &self.ranges {
                tests
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(test, sum)| *test |= if sum.minus(start) <= length { bit } else { 0 });
            }
            for ((next, &state), test) in next.iter_mut().zip(states).zip(tests) {
                let aged = state.wrapping_add(1);
                let lives = (state <= 1) & (test & aged != 0);
                *next = if lives {
                    1
                } else if (state == 0) | (state == last) {
                    0
                } else {
                    aged
                };
            }
        }
    }
}

#[inline(always)]
fn run_cyclic<T: Sum>(cyclic: &Cyclic, window: &Window<u8>, wanted: Range<usize>, next: &mut [u8]) {
    let (last, threshold) =
        ((cyclic.states - 1) as u8, cyclic.threshold.min(cyclic.neighbourhood.size() as u16 + 1));
    for (next, at) in next.as_chunks_mut::<BATCH>().0.iter_mut().zip(wanted.step_by(BATCH)) {
        let read = |distance: i64| &window.units[at.wrapping_add_signed(distance as isize)..][..BATCH];
        let (mut ahead, mut counts) = ([0; BATCH], [T::default(); BATCH]);
        ahead
            .iter_mut()
            .zip(read(0))
            .for_each(|(ahead, &state)| *ahead = if state == last { 0 } else { state.wrapping_add(1) });
        for &([x, y, _], _) in cyclic.neighbourhood.of_class(0) {
            for ((count, state), ahead) in
                counts.iter_mut().zip(read(y * window.size[0] as i64 + x)).zip(&ahead)
            {
                *count = count.plus(T::from((state == ahead).into()));
            }
        }
        for (((next, &state), ahead), count) in next.iter_mut().zip(read(0)).zip(ahead).zip(counts) {
            *next = if count >= T::wrapped(threshold.into()) { ahead } else { state };
        }
    }
}

impl<T: Sum> Kernel for ByteKernel<T> {
    type Unit = u8;
    type Scratch = Scratch<T>;

    fn chunk(&self) -> Dim3 {
        match self.margin {
            [across, 0, _] => [(2 * across).max(4096), 1, 1],
            [across, down, _] => [(4 * across).max(256), (4 * down).max(40), 1],
        }
    }

    fn units(&self, [width, height, _]: Dim3) -> usize {
        width * height
    }

    fn put(&self, chunk: &mut [u8], [width, ..]: Dim3, [x, y, _]: Dim3, plane: u8, bits: u64) {
        let row = &mut chunk[y * width + x..][..=bits.ilog2() as usize];
        row.iter_mut().enumerate().for_each(|(bit, state)| *state |= ((bits >> bit) as u8 & 1) << plane);
    }

    fn take(&self, chunk: &[u8], [width, ..]: Dim3, [y, _]: [usize; 2], start: Point, cells: &mut Builder) {
        let row = &chunk[y * width..][..width];
        if row.iter().fold(0, |any, state| any | state) != 0 {
            cells.put_states(start, row);
        }
    }

    #[inline(always)]
    fn population(&self, chunk: &[u8]) -> u64 {
        let mut total = 0;
        for some in chunk.chunks(128) {
            total +=
                u64::from(some.iter().fold(0_u8, |count, &state| count.wrapping_add((state != 0).into())));
        }
        total
    }

    fn widened(&self, mut part: Region, on_grid: Dim3) -> Region {
        (part.from[0], part.to[0]) =
            (part.from[0] / VECTOR * VECTOR, part.to[0].next_multiple_of(VECTOR).min(on_grid[0]));
        part
    }

    fn open(&self, window: &mut Window<u8>, volume: &Box3) {
        let mut padded = volume.clone();
        padded[0].end = volume[0].start
            + (volume[0].end.abs_diff(volume[0].start) as usize).next_multiple_of(VECTOR) as i64;
        window.clear(&padded, |size| self.units(size) + BATCH);
    }

    #[inline(always)]
    fn copy(&self, chunk: &[u8], [width, ..]: Dim3, piece: &CopyRegion, window: &mut Window<u8>) {
        let CopyRegion { from, seen_at, size, .. } = *piece;
        for row in 0..size[1] {
            let source = &chunk[(from[1] + row) * width + from[0]..][..size[0]];
            let target = &mut window.units[(seen_at[1] + row) * window.size[0] + seen_at[0]..][..size[0]];
            match (target, source) {
                ([target], [source]) => *target = *source,
                // A margin is too short to be worth a call to `memcpy`.
                (target, source) if (4..=8).contains(&size[0]) => {
                    target[..4].copy_from_slice(&source[..4]);
                    target[size[0] - 4..][..4].copy_from_slice(&source[size[0] - 4..][..4]);
                }
                (target, source) => target.copy_from_slice(source),
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        _: S,
        window: &Window<u8>,
        scratch: &mut Scratch<T>,
        chunk: &mut [u8],
        size: Dim3,
        part: Region,
    ) -> Option<Region> {
        let (method, margin) = (&self.methods[window.parity & (self.methods.len() - 1)], self.margin);
        let ([width, height, _], stride) = (part.size(), window.size[0]);
        let first = margin[1] * stride + margin[0];
        let wanted = first..first + (height - 1) * stride + width;
        scratch.next.resize(wanted.len().next_multiple_of(BATCH), 0);
        match method {
            CompiledKernel::WeightedSum(counting) => counting.run(window, wanted, scratch),
            CompiledKernel::MultistateTable(memo) => scratch
                .next
                .iter_mut()
                .zip(wanted)
                .for_each(|(next, at)| *next = memo.next(&window.units, at, stride)),
            CompiledKernel::Cyclic(cyclic) => run_cyclic::<T>(cyclic, window, wanted, &mut scratch.next),
        }

        scratch.changes.clear();
        scratch.changes.resize(width, 0);
        let mut rows = None;
        for (y, new) in (part.from[1]..part.to[1]).zip(scratch.next.chunks(stride)) {
            let mut any = 0;
            for ((old, &new), change) in
                chunk[y * size[0] + part.from[0]..][..width].iter_mut().zip(new).zip(&mut scratch.changes)
            {
                (any, *change, *old) = (any | *old ^ new, *change | *old ^ new, new);
            }
            if any != 0 {
                rows.get_or_insert(y..y).end = y + 1;
            }
        }
        let rows = rows?;
        let left = part.from[0] + scratch.changes.iter().position(|&change| change != 0)?;
        let right = part.from[0] + scratch.changes.iter().rposition(|&change| change != 0)?;
        Some(Region { from: [left, rows.start, 0], to: [right + 1, rows.end, 1] })
    }
}
