//! A rule as logic gates, so that one instruction works on as many cells as a vector has bits.
//!
//! A vector holds one stretch of a row in each lane, a cell to a bit. Numbers are *bit-sliced*: a
//! count from 0 to 3 for every cell is two vectors, one of low bits and one of high bits.
//!
//! The total of a 3x3 block is the sum of three row sums, and each row sum serves three rows of
//! results. Results are made two rows at a time, because they share the sum of the middle pair:
//!
//! ```text
//!   a  ─┐
//!   b  ─┼─ next b  ─┐
//!   c  ─┘           ├─ next c
//!   d  ─────────────┘
//! ```

use std::sync::Arc;

use fearless_simd::{Simd, SimdInt};

use crate::rule::transition::{MooreTable, Totalistic};

/// A row, the cells on each side of its cells, and the number of live cells among the three. What a circuit
/// does not read is never computed.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    pub(crate) before: V,
    pub(crate) cells: V,
    pub(crate) after: V,
    pub(crate) low: V,
    pub(crate) high: V,
}

impl<V> Row<V> {
    /// The cell at each end of a lane lacks a neighbour, so it comes out wrong.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(cells: V) -> Self
    where
        V: SimdInt<S>,
    {
        Self::of_three(cells + cells, cells, cells >> 1)
    }

    #[inline(always)]
    pub(crate) fn of_three<S: Simd>(before: V, cells: V, after: V) -> Self
    where
        V: SimdInt<S>,
    {
        let (low, high) = add3(before, after, cells);
        Self { before, cells, after, low, high }
    }

    /// The row after a move that takes each cell's lane or bit to another's.
    #[inline(always)]
    pub(crate) fn moved(self, motion: impl Fn(V) -> V) -> Self {
        Self {
            before: motion(self.before),
            cells: motion(self.cells),
            after: motion(self.after),
            low: motion(self.low),
            high: motion(self.high),
        }
    }
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add3<S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> (V, V) {
    let odd = a ^ b;
    (odd ^ c, (a & b) | (odd & c))
}

/// Space for a circuit's tables, one for each row of results. A loop makes it once, so that the
/// entries that never change are stored once.
pub(crate) struct Scratch<V>([[V; 4]; 2]);

impl<V> Scratch<V> {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(simd: S) -> Self
    where
        V: SimdInt<S>,
    {
        let none = V::splat(simd, Default::default());
        Self([[none, none, none, !none]; 2])
    }
}

pub(crate) trait Circuit: Copy + Send + Sync {
    /// The next generation of the middle two of four rows.
    fn next<S: Simd, V: SimdInt<S>>(self, rows: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2];
}

/// The shortest circuit for a rule of two states under which empty space stays empty.
#[derive(Clone)]
pub(crate) enum AnyCircuit {
    Conway,
    Moderate(LifeLike<false>),
    Extreme(LifeLike<true>),
    PartialMoore(PartialMoore),
    /// The nearest Life-like rule, and the indexes of the blocks where that is wrong.
    NonTotalistic(LifeLike<true>, Arc<[u16]>),
}

impl AnyCircuit {
    pub(crate) fn new(block: &MooreTable) -> Self {
        let nearest = block.nearest_totalistic(MooreTable::MOORE);
        let is_exception =
            |&index: &u16| block.lives(index.into()) != nearest.lives(index.into(), MooreTable::MOORE);
        let (polynomial, exceptions) =
            (LifeLike::new(nearest), (0..512).filter(is_exception).collect::<Arc<[_]>>());
        match exceptions[..] {
            [] if nearest == Totalistic::CONWAY => Self::Conway,
            [] => polynomial.without_extremes().map_or(Self::Extreme(polynomial), Self::Moderate),
            _ => PartialMoore::new(block)
                .map_or(Self::NonTotalistic(polynomial, exceptions), Self::PartialMoore),
        }
    }
}

/// Evaluates `$body` with `$circuit` bound to the circuit of a `&AnyCircuit`. It is a macro because each
/// circuit has its own type, which is what keeps the choice out of the inner loops.
macro_rules! with_circuit {
    ($logic:expr, $circuit:ident => $body:expr) => {{
        use $crate::engine::kernel::circuit::{AnyCircuit, Conway, NonTotalistic};
        match $logic {
            AnyCircuit::Conway => {
                let $circuit = Conway;
                $body
            }
            &AnyCircuit::Moderate($circuit) => $body,
            &AnyCircuit::Extreme($circuit) => $body,
            &AnyCircuit::PartialMoore($circuit) => $body,
            AnyCircuit::NonTotalistic(nearest, exceptions) => {
                let $circuit = NonTotalistic { nearest: *nearest, exceptions };
                $body
            }
        }
    }};
}
pub(crate) use with_circuit;

/// B3/S23 in 12 gates a row. It never forms the total: it only has to tell 3 and 4 from the rest.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Conway {
    /// `odd`, `q` and `r` are three bits that say enough about the sum of the two middle rows.
    #[inline(always)]
    fn finish<S: Simd, V: SimdInt<S>>([odd, q, r]: [V; 3], outer: Row<V>, cells: V) -> V {
        let total_is_odd = outer.low ^ odd;
        let k = outer.low & total_is_odd;
        (total_is_odd | cells) & !(q ^ k ^ outer.high) & (r ^ (outer.high & k))
    }
}

impl Circuit for Conway {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, [a, b, c, d]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        let t = (b.low | c.low) ^ b.high;
        let middle = [b.low ^ c.low, t ^ c.high, (b.high ^ c.high) | t];
        [Self::finish(middle, a, b.cells), Self::finish(middle, d, c.cells)]
    }
}

/// Any Life-like rule, as data.
///
/// For each total of the 3x3 block, the next state is one of four functions of the cell: never,
/// if dead, if alive, always. So the rule is a polynomial over XOR in the bits of the total, with
/// those functions as its coefficients. A coefficient is then a load from a table of four and no
/// gate at all, which halves the cost of a tree of multiplexers.
///
/// `EXTREMES` is false for the many rules under which totals of 0, 1, 8 and 9 always mean death.
#[derive(Clone, Copy)]
pub(crate) struct LifeLike<const EXTREMES: bool> {
    /// Entry `i` goes with the product of the total's bits that are set in `i`.
    /// Its bit 0 is its value for a dead cell, and its bit 1 for a live one.
    coefficients: [u8; 10],
}

impl LifeLike<true> {
    fn new(rule: Totalistic) -> Self {
        let mut coefficients: [u8; 10] = std::array::from_fn(|total| {
            let (if_dead, if_alive) = (rule.next(false, total), total > 0 && rule.next(true, total - 1));
            u8::from(if_dead) | u8::from(if_alive) << 1
        });
        // From values to coefficients: the Möbius transform.
        for bit in [1, 2, 4, 8] {
            for total in (0..10).filter(|total| total & bit != 0) {
                coefficients[total] ^= coefficients[total ^ bit];
            }
        }
        Self { coefficients }
    }

    /// The same rule in fewer gates, if it has no use for extreme totals.
    fn without_extremes(self) -> Option<LifeLike<false>> {
        // The coefficients of these totals are all 0 exactly when their values are.
        let coefficients = self.coefficients;
        ([1, 8, 9].map(|total| coefficients[total]) == [0; 3]).then_some(LifeLike { coefficients })
    }
}

impl<const EXTREMES: bool> LifeLike<EXTREMES> {
    /// The middle rows add up to `odd` and 0 to 3 pairs: 1 or 3 if `one_pair`, 1 or 2 if `some_pairs`.
    #[inline(always)]
    fn finish<S: Simd, V: SimdInt<S>>(
        self,
        [odd, one_pair, some_pairs]: [V; 3],
        outer: Row<V>,
        functions: &[V; 4],
    ) -> V {
        let (ones, carry) = (odd ^ outer.low, odd & outer.low);
        let uneven = one_pair ^ outer.high;
        let twos = uneven ^ carry;
        let fours = (uneven & (one_pair ^ carry)) ^ some_pairs;

        let term = |i: usize| functions[usize::from(self.coefficients[i] & 3)];
        let below_four = twos & (term(2) ^ (ones & term(3)));
        let from_four = term(4) ^ (ones & term(5)) ^ (twos & (term(6) ^ (ones & term(7))));
        let next = below_four ^ (fours & from_four);
        if !EXTREMES {
            return next;
        }
        let eights = (one_pair ^ some_pairs) & !fours;
        // Term 0 is always 0, since empty space stays empty.
        next ^ (ones & term(1)) ^ (eights & (term(8) ^ (ones & term(9))))
    }
}

impl<const EXTREMES: bool> Circuit for LifeLike<EXTREMES> {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, [a, b, c, d]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let Scratch([upper, lower]) = scratch;
        (upper[1], upper[2], lower[1], lower[2]) = (!b.cells, b.cells, !c.cells, c.cells);
        let middle = pair_sum(b, c);
        [self.finish(middle, a, upper), self.finish(middle, d, lower)]
    }
}

/// A rule that counts the four cells at the sides and only some of those at the corners: hexagonal and
/// von Neumann rules. The outer rows are summed anew without the others.
#[derive(Clone, Copy)]
pub(crate) struct PartialMoore {
    counts: LifeLike<true>,
    /// Whether the north-west and south-east cells count. The other two never do.
    has_diagonal: bool,
}

impl PartialMoore {
    fn new(block: &MooreTable) -> Option<Self> {
        [MooreTable::HEXAGONAL, MooreTable::VON_NEUMANN].into_iter().find_map(|mask| {
            Some(Self {
                counts: LifeLike::new(block.totalistic(mask)?),
                has_diagonal: mask == MooreTable::HEXAGONAL,
            })
        })
    }

    #[inline(always)]
    fn middle<S: Simd, V: SimdInt<S>>(self, [above, own, below]: [Row<V>; 3], functions: &mut [V; 4]) -> V {
        (functions[1], functions[2]) = (!own.cells, own.cells);
        let diagonal = functions[3 * usize::from(self.has_diagonal)];
        let (first, second) = (above.before & diagonal, below.after & diagonal);
        let (low, high) = (above.cells ^ first, above.cells & first);
        let outer = Row { low: below.cells ^ second, high: below.cells & second, ..below };
        self.counts.finish(pair_sum(Row { low, high, ..above }, own), outer, functions)
    }
}

impl Circuit for PartialMoore {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(
        self,
        [a, b, c, d]: [Row<V>; 4],
        Scratch([upper, lower]): &mut Scratch<V>,
    ) -> [V; 2] {
        [self.middle([a, b, c], upper), self.middle([b, c, d], lower)]
    }
}

/// Any function of the 3x3 block: a Life-like rule, and a list of the blocks for which it is wrong. Most
/// isotropic rules that people run are a few letters away from one, and each exception costs three gates.
#[derive(Clone, Copy)]
pub(crate) struct NonTotalistic<'a> {
    pub(crate) nearest: LifeLike<true>,
    pub(crate) exceptions: &'a [u16],
}

impl Circuit for NonTotalistic<'_> {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, rows: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let [mut upper, mut lower] = self.nearest.next(rows, scratch);
        let [a, b, c, d] = [cases(rows[0]), cases(rows[1]), cases(rows[2]), cases(rows[3])];
        for &index in self.exceptions {
            let (top, middle, bottom) =
                (usize::from(index >> 6 & 7), usize::from(index >> 3 & 7), usize::from(index & 7));
            upper ^= a[top] & b[middle] & c[bottom];
            lower ^= b[top] & c[middle] & d[bottom];
        }
        [upper, lower]
    }
}

/// For each way that three cells in a row can be, the places where they are so.
#[inline(always)]
fn cases<S: Simd, V: SimdInt<S>>(Row { before, cells, after, .. }: Row<V>) -> [V; 8] {
    let (neither, second, first, both) =
        (!(before | cells), !before & cells, before & !cells, before & cells);
    [
        neither & !after,
        neither & after,
        second & !after,
        second & after,
        first & !after,
        first & after,
        both & !after,
        both & after,
    ]
}

/// The sum of two rows, in the form that [`LifeLike::finish`] takes.
#[inline(always)]
fn pair_sum<S: Simd, V: SimdInt<S>>(b: Row<V>, c: Row<V>) -> [V; 3] {
    let (carry, uneven) = (b.low & c.low, b.high ^ c.high);
    [b.low ^ c.low, uneven ^ carry, uneven | (b.high ^ carry)]
}
