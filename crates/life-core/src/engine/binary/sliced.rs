//! The engine for many boards of one bounded grid at once: each board is one bit, or *lane*, of a vector.
//!
//! A cell has one vector, which holds its state on every board. Its neighbours are other vectors, so a generation
//! needs no shifts, and a question about all the boards is answered by one mask. The vectors lie column by column,
//! inside a border that stays dead or, where edges are joined, is copied from the cells before each step:
//!
//! ```text
//!   vector:   0   4   8  12        bit i of vector 5 is the top-left cell of board i
//!             1  [5] [9] 13
//!             2  [6][10] 14
//!             3   7  11  15
//! ```
//!
//! A circuit computes two cells of a column at once, so a column is padded to an even length, and the board is
//! transposed if that avoids the padding.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x4};

use crate::engine::kernel::circuit::{AnyCircuit, Circuit, Row, Scratch, with_circuit};
use crate::engine::simd::{self, dispatch};
use crate::geometry::{Point, Rect};
use crate::rule::transition::Transition;
use crate::rule::{Grid, Rule};

const WORDS: usize = 8;

/// The most cells of a grid. The vectors of a larger one do not stay in the cache.
const MAX_CELLS: u128 = 1024;

/// One bit for each of 512 boards.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes([u64; WORDS]);

impl Lanes {
    pub(crate) const COUNT: usize = 64 * WORDS;
    pub(crate) const NONE: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub(crate) fn splat(is_set: bool) -> Self {
        Self([u64::from(is_set).wrapping_neg(); WORDS])
    }

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> usize {
        self.0.iter().fold(0, |count, word| count + word.count_ones() as usize)
    }

    /// The bit of one lane, as 0 or 1.
    #[inline]
    pub(crate) fn get(&self, lane: usize) -> u64 {
        self.0[lane / 64] >> (lane % 64) & 1
    }

    /// Sets one lane if the lowest bit of `bit` is 1.
    #[inline]
    pub(crate) fn put(&mut self, lane: usize, bit: u64) {
        self.0[lane / 64] |= (bit & 1) << (lane % 64);
    }

    /// The lanes that are set, in order.
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }

    /// Whether all the lanes of some word are set.
    pub(crate) fn has_full_word(&self) -> bool {
        self.0.contains(&u64::MAX)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// The geometry and the rule of a grid. The boards are slices of [`Lanes`] that the caller keeps.
pub(crate) struct SlicedGrid {
    pub(crate) level: Level,
    /// One circuit, or two that alternate.
    circuits: Vec<AnyCircuit>,
    pub(crate) bounds: Rect,
    /// The cells in a column, and the vectors in a column with its border and padding.
    height: usize,
    stride: usize,
    /// The number of vectors, border included.
    pub(crate) vectors: usize,
    /// The index of each cell's vector, row by row.
    pub(crate) cells: Vec<usize>,
    /// Each vector of the border that is not dead, and the vector that it copies.
    border: Vec<(usize, usize)>,
}

impl SlicedGrid {
    /// Returns `None` unless the rule is a two-state 3x3 rule, on a bounded 2D grid that is small enough.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let (grid, schedule) = (rule.grid(), rule.schedule());
        let bounds = grid.bounds().filter(|bounds| bounds.size().area() <= MAX_CELLS)?;
        if rule.states() != 2 || matches!(grid, Grid::Cube { .. }) {
            return None;
        }
        let [width, height] = [bounds.size().width(), bounds.size().height()].map(|side| side as i64);
        let is_transposed = height % 2 == 1 && (width % 2 == 0 || width > height);
        let circuit = |parity| match schedule.at(parity) {
            Transition::MooreTable(table) if !table.lives(0) => {
                let table = if is_transposed { table.transformed(|[x, y, z]| [y, x, z])? } else { *table };
                Some(AnyCircuit::new(&table))
            }
            _ => None,
        };
        let (columns, rows) = if is_transposed { (height, width) } else { (width, height) };
        let stride = (rows as usize + 2).next_multiple_of(2);
        let corner = bounds.top_left();
        let index = |point: Point| {
            let (x, y) = ((point.x - corner.x + 1) as usize, (point.y - corner.y + 1) as usize);
            if is_transposed { y * stride + x } else { x * stride + y }
        };
        let points = |margin: i64| {
            (-margin..height + margin)
                .flat_map(move |y| (-margin..width + margin).map(move |x| corner.plus(Point::new(x, y))))
        };
        let locate = |point| grid.twist().map_or(grid.locate(point), |twist| Some(twist.locate(point)));
        let copies = points(1).filter_map(|point| Some((index(point), index(locate(point)?))));
        Some(Self {
            level: simd::level(),
            circuits: (0..schedule.period()).map(circuit).collect::<Option<_>>()?,
            bounds,
            height: rows as usize,
            stride,
            vectors: (columns as usize + 2) * stride,
            cells: points(0).map(index).collect(),
            border: copies.filter(|(target, source)| target != source).collect(),
        })
    }

    /// Runs `action` with the engine's instruction set. Mark it `#[inline(always)]`, or it will not benefit.
    #[inline(always)]
    pub(crate) fn vectorised<T>(&self, action: impl FnOnce() -> T) -> T {
        dispatch!(self.level, _simd => action())
    }

    /// Writes the successors of the boards `old`, which are at `generation`, over the boards `new`. Returns the lanes
    /// in which that changed `new`.
    #[inline(never)]
    pub(crate) fn step(&self, generation: u64, old: &mut [Lanes], new: &mut [Lanes]) -> Lanes {
        dispatch!(self.level, simd => {
            for &(target, source) in &self.border {
                old[target] = old[source];
            }
            let circuit = &self.circuits[generation as usize & (self.circuits.len() - 1)];
            with_circuit!(circuit, circuit => self.step_with(simd, circuit, old, new))
        })
    }

    #[inline(always)]
    fn step_with<S: Simd>(&self, simd: S, circuit: impl Circuit, old: &[Lanes], new: &mut [Lanes]) -> Lanes {
        let Self { height, stride, .. } = *self;
        let mut changed = Lanes::NONE;
        let mut scratch = Scratch::new(simd);
        for part in 0..WORDS / S::u64s::LEN {
            let words = part * S::u64s::LEN..(part + 1) * S::u64s::LEN;
            let mut differences = S::u64s::splat(simd, 0);
            macro_rules! load {
                ($lanes:expr) => {
                    S::u64s::from_slice(simd, &$lanes.0[words.clone()])
                };
            }
            macro_rules! store {
                ($value:expr, $lanes:expr) => {{
                    differences |= $value ^ load!($lanes);
                    $value.store_slice(&mut $lanes.0[words.clone()]);
                }};
            }
            for start in (stride..self.vectors - stride).step_by(stride) {
                let [west, own, east] = [start - stride, start, start + stride];
                let west = &old[west..].as_chunks::<2>().0[..stride / 2];
                let own = &old[own..].as_chunks::<2>().0[..stride / 2];
                let east = &old[east..].as_chunks::<2>().0[..stride / 2];
                let out = &mut new[start + 1..].as_chunks_mut::<2>().0[..stride / 2];
                macro_rules! row {
                    ($pair:expr, $half:expr) => {
                        Row::of_three(
                            load!(west[$pair][$half]),
                            load!(own[$pair][$half]),
                            load!(east[$pair][$half]),
                        )
                    };
                }
                let (mut a, mut b) = (row!(0, 0), row!(0, 1));
                for pair in 1..stride / 2 {
                    let (c, d) = (row!(pair, 0), row!(pair, 1));
                    let [upper, lower] = circuit.next([a, b, c, d], &mut scratch);
                    store!(upper, out[pair - 1][0]);
                    if 2 * pair <= height {
                        store!(lower, out[pair - 1][1]);
                    }
                    (a, b) = (c, d);
                }
            }
            differences.store_slice(&mut changed.0[words]);
        }
        changed
    }

    /// The lanes in which two sets of boards differ, and the lanes in which the first has a live cell.
    pub(crate) fn compare(&self, first: &[Lanes], second: &[Lanes]) -> (Lanes, Lanes) {
        self.vectorised(
            #[inline(always)]
            || {
                let (mut different, mut alive) = (Lanes::NONE, Lanes::NONE);
                for &cell in &self.cells {
                    different = different | (first[cell] ^ second[cell]);
                    alive = alive | first[cell];
                }
                (different, alive)
            },
        )
    }

    /// Moves the `active` lanes of the vectors with these `indices` from `source` to the free lanes of `target`.
    ///
    /// Lanes stay in their word, and fill it from its lowest bit. `filled` is the lanes in use in `target`, whose other
    /// lanes must be 0, and no word of it may be full. Those that do not fit go to the start of their word in `source`.
    /// Returns the lanes that are then in use in `source` and in `target`.
    pub(crate) fn pack(
        &self,
        indices: &[usize],
        (source, active): (&mut [Lanes], Lanes),
        (target, filled): (&mut [Lanes], Lanes),
    ) -> (Lanes, Lanes) {
        dispatch!(self.level, simd => {
            let used = filled.0.map(|word| u64::from(word.count_ones()));
            for part in 0..WORDS / 4 {
                pack_words(simd, 4 * part, indices, (&mut *source, &active), (&mut *target, &used));
            }
            let (mut left, mut packed) = (Lanes::NONE, Lanes::NONE);
            for (word, used) in used.into_iter().enumerate() {
                let lanes = (1_u128 << (used + u64::from(active.0[word].count_ones()))) - 1;
                (left.0[word], packed.0[word]) = ((lanes >> 64) as u64, lanes as u64);
            }
            (left, packed)
        })
    }
}

/// [`SlicedGrid::pack`] for four words, starting at `first`.
///
/// Each active bit must move down by the number of inactive bits below it. It does so in six rounds, one for each binary
/// digit of that distance. Which bits move in a round depends only on `active`, so it is worked out once for all vectors.
#[inline(always)]
fn pack_words<S: Simd>(
    simd: S,
    first: usize,
    indices: &[usize],
    (source, active): (&mut [Lanes], &Lanes),
    (target, used): (&mut [Lanes], &[u64; WORDS]),
) {
    let words = first..first + 4;
    let active = u64x4::from_slice(simd, &active.0[words.clone()]);
    let used = u64x4::from_slice(simd, &used[words.clone()]);
    let free_less_one = used ^ u64x4::splat(simd, 63);
    let (mut places, mut gaps) = (active, !active << 1_u32);
    let mut rounds = [active; 6];
    for (round, moving) in rounds.iter_mut().enumerate() {
        let mut is_odd = gaps;
        for doubling in 0..6 {
            is_odd ^= is_odd << (1_u32 << doubling);
        }
        *moving = is_odd & places;
        places = (places ^ *moving) | (*moving >> (1_u32 << round));
        gaps &= !is_odd;
    }
    for &index in indices {
        let (source, target) = (&mut source[index].0[words.clone()], &mut target[index].0[words.clone()]);
        let mut bits = u64x4::from_slice(simd, source) & active;
        for (round, &moving) in rounds.iter().enumerate() {
            bits = (bits & !moving) | ((bits & moving) >> (1_u32 << round));
        }
        (u64x4::from_slice(simd, target) | (bits << used)).store_slice(target);
        (bits >> 1_u32 >> free_less_one).store_slice(source);
    }
}
