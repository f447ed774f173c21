//! A two-state rule as logic gates, so that one instruction processes as many cells as a vector has bits.
//!
//! Each lane of a vector holds part of a row, one cell per bit. Numbers are *bit-sliced*: a count from 0
//! to 3 for every cell takes two vectors, one for the low bits and one for the high bits.
//!
//! The *total* of a cell is the number of live cells in its 3x3 neighbourhood, the cell itself included.
//! The total is the sum of three row sums, and each row sum is used for three rows of output. A circuit
//! reads four rows `a` to `d` and computes two at once, because both need the sum of `b` and `c`:
//!
//! ```text
//!   a  ─┐
//!   b  ─┼─ next b  ─┐
//!   c  ─┘           ├─ next c
//!   d  ─────────────┘
//! ```

use std::sync::Arc;

use fearless_simd::{Simd, SimdInt};

use super::exceptions::ExceptionGroup;
use super::ternary::{add3, ternary};
use crate::rule::transition::{MooreTable, Totalistic};

/// A row of cells, with the two neighbours of each cell along the row and the sum of all three.
/// After inlining, the compiler removes the fields that a circuit does not read.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    /// The west neighbour of each cell (the north neighbour, in a transposed kernel).
    before: V,
    cells: V,
    /// The east neighbour of each cell (the south neighbour, in a transposed kernel).
    after: V,
    /// Bit 0 of `before + cells + after`.
    low: V,
    /// Bit 1 of `before + cells + after`.
    high: V,
}

impl<V> Row<V> {
    /// Finds the neighbours by shifting each lane. The first and last cells of a lane lack a neighbour, so
    /// their results are wrong.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(cells: V) -> Self
    where
        V: SimdInt<S>,
    {
        // Adding a vector to itself shifts it left by one bit.
        Self::of_three(cells + cells, cells, cells >> 1)
    }

    /// A row whose neighbours the caller has already aligned with its cells.
    #[inline(always)]
    pub(crate) fn of_three<S: Simd>(before: V, cells: V, after: V) -> Self
    where
        V: SimdInt<S>,
    {
        let (low, high) = add3(before, after, cells);
        Self { before, cells, after, low, high }
    }

    /// Applies `shift`, which moves bits or lanes, to every field. This reuses the sums of the row.
    #[inline(always)]
    pub(crate) fn map(self, shift: impl Fn(V) -> V) -> Self {
        Self {
            before: shift(self.before),
            cells: shift(self.cells),
            after: shift(self.after),
            low: shift(self.low),
            high: shift(self.high),
        }
    }
}

/// One table for each of a circuit's two output rows, holding the four Boolean functions of a cell: never,
/// if dead, if alive and always. Create it outside the loop, so that the constant entries are stored once.
pub(crate) struct Scratch<V>([[V; 4]; 2]);

// Indexes into a table of `Scratch`.
const IF_DEAD: usize = 1;
const IF_ALIVE: usize = 2;
const ALWAYS: usize = 3;

impl<V> Scratch<V> {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(simd: S) -> Self
    where
        V: SimdInt<S>,
    {
        let never = V::splat(simd, Default::default());
        Self([[never, never, never, !never]; 2])
    }

    /// The four functions of `cells`, for a circuit with one output row.
    #[inline(always)]
    pub(crate) fn functions_of<S: Simd>(&mut self, cells: V) -> &[V; 4]
    where
        V: SimdInt<S>,
    {
        let functions = &mut self.0[0];
        functions[IF_DEAD] = !cells;
        functions[IF_ALIVE] = cells;
        functions
    }
}

/// A two-state rule on the 3x3 neighbourhood, as operations on bit-sliced rows.
pub(crate) trait Circuit: Copy + Send + Sync {
    /// The next generation of the middle two of four rows.
    fn next<S: Simd, V: SimdInt<S>>(self, rows: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2];

    /// The next generation of the middle one of three rows, if `self` is the circuit of the transposed rule (x and y
    /// exchanged). Summing the columns first saves shifts where the rows above and below are plain loads.
    #[inline(always)]
    fn next_transposed<S: Simd, V: SimdInt<S>>(self, rows: [V; 3], scratch: &mut Scratch<V>) -> V {
        let middle = Row::of_three(rows[0], rows[1], rows[2]);
        let west = middle.map(
            #[inline(always)]
            |cells| cells + cells,
        );
        let east = middle.map(
            #[inline(always)]
            |cells| cells >> 1,
        );
        // Only the first of the two results is needed; the compiler removes the second.
        self.next([west, middle, east, east], scratch)[0]
    }
}

/// The smallest circuit for a given two-state rule without B0.
#[derive(Clone)]
pub(crate) enum AnyCircuit {
    Conway,
    /// A Life-like rule under which totals of 0, 1, 8 and 9 always give a dead cell.
    ReducedLifeLike(LifeLike<false>),
    /// Any other Life-like rule.
    FullLifeLike(LifeLike<true>),
    PartialMoore(PartialMoore),
    /// The fields of a [`NonTotalistic`] circuit: the nearest Life-like rule and the exceptions to it.
    NonTotalistic(LifeLike<true>, Arc<[ExceptionGroup]>),
}

impl AnyCircuit {
    pub(crate) fn new(table: &MooreTable) -> Self {
        let nearest = table.nearest_totalistic(MooreTable::MOORE);
        let exceptions = ExceptionGroup::between(table, nearest);
        let life_like = LifeLike::new(nearest);
        if !exceptions.is_empty() {
            return match PartialMoore::new(table) {
                Some(circuit) => Self::PartialMoore(circuit),
                None => Self::NonTotalistic(life_like, exceptions.into()),
            };
        }
        if nearest == Totalistic::CONWAY {
            return Self::Conway;
        }
        match life_like.without_extremes() {
            Some(circuit) => Self::ReducedLifeLike(circuit),
            None => Self::FullLifeLike(life_like),
        }
    }

    /// The gates that the circuit spends on exceptions to a totalistic rule.
    pub(crate) fn exception_gates(&self) -> usize {
        match self {
            Self::NonTotalistic(_, exceptions) => exceptions.iter().map(ExceptionGroup::gate_count).sum(),
            _ => 0,
        }
    }
}

/// Evaluates `$body` with `$circuit` bound to the concrete circuit inside a `&AnyCircuit`.
///
/// A closure cannot be generic, so this is a macro. `$body` is compiled once for each type of circuit,
/// which keeps the choice of circuit out of the inner loops.
macro_rules! with_circuit {
    ($any_circuit:expr, $circuit:ident => $body:expr) => {{
        use $crate::engine::kernel::circuit::{AnyCircuit, Conway, NonTotalistic};
        match $any_circuit {
            AnyCircuit::Conway => {
                let $circuit = Conway;
                $body
            }
            &AnyCircuit::ReducedLifeLike($circuit) => $body,
            &AnyCircuit::FullLifeLike($circuit) => $body,
            &AnyCircuit::PartialMoore($circuit) => $body,
            AnyCircuit::NonTotalistic(nearest, exceptions) => {
                let $circuit = NonTotalistic { nearest: *nearest, exceptions };
                $body
            }
        }
    }};
}
pub(crate) use with_circuit;

/// B3/S23 in 12 gates per row. The circuit never computes the total, because it only has to distinguish
/// totals of 3 and 4 from all others. With [ternary] gates it takes 6, and a row sum takes 2 in place of 5.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Conway {
    /// The next state of `cells`, given the two middle rows and the `outer` row on the other side of `cells`.
    ///
    /// `odd` is the parity of the sum of the middle rows. `q` and `r` encode as much of the rest of that sum
    /// as B3/S23 needs. Like `k` and `t`, they are intermediate gates, not binary digits.
    #[inline(always)]
    fn finish<S: Simd, V: SimdInt<S>>([odd, q, r]: [V; 3], outer: Row<V>, cells: V) -> V {
        let total_is_odd = outer.low ^ odd;
        let k = outer.low & total_is_odd;
        (total_is_odd | cells) & !(q ^ k ^ outer.high) & (r ^ (outer.high & k))
    }

    /// The next state of the middle row by ternary gates. binary-banter found this circuit with a SAT solver.
    #[inline(always)]
    fn by_ternary_gates<S: Simd, V: SimdInt<S>>([above, own, below]: [Row<V>; 3]) -> Option<V> {
        let (odd, carry) = add3(above.low, own.before, own.after);
        let first = ternary::<0x3e, S, V>(below.low, odd, own.cells)?;
        let second = ternary::<0x5b, S, V>(first, own.cells, carry)?;
        let third = ternary::<0x91, S, V>(second, below.high, above.high)?;
        ternary::<0x58, S, V>(third, first, second)
    }
}

impl Circuit for Conway {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, [a, b, c, d]: [Row<V>; 4], _: &mut Scratch<V>) -> [V; 2] {
        if let Some(upper) = Self::by_ternary_gates([a, b, c])
            && let Some(lower) = Self::by_ternary_gates([b, c, d])
        {
            return [upper, lower];
        }
        let t = (b.low | c.low) ^ b.high;
        let middle = [b.low ^ c.low, t ^ c.high, (b.high ^ c.high) | t];
        [Self::finish(middle, a, b.cells), Self::finish(middle, d, c.cells)]
    }
}

/// Any Life-like rule without B0, in one circuit whose coefficients are chosen at run time.
///
/// For each total, the next state is one of four functions of the cell: never, if dead, if alive or always.
/// The rule is written in algebraic normal form: an XOR of products of the total's bits, with those
/// functions as the coefficients. A coefficient is then a load from [`Scratch`] and needs no gate, which
/// halves the cost compared with a tree of multiplexers.
///
/// `EXTREMES` is false if totals of 0, 1, 8 and 9 always give a dead cell, as they do in many rules. The
/// gates for those totals are then left out.
#[derive(Clone, Copy)]
pub(crate) struct LifeLike<const EXTREMES: bool> {
    /// See [`normal_form`].
    coefficients: [u8; 10],
}

/// The algebraic normal form of `next(is_alive, total)`, for totals below `N`.
///
/// Entry `i` is the coefficient of the product of the total's bits that are set in `i`. Bit 0 of an entry is its
/// value for a dead cell and bit 1 for a live cell, so the entry is an index into a table of [`Scratch`].
pub(crate) fn normal_form<const N: usize>(next: impl Fn(bool, usize) -> bool) -> [u8; N] {
    let mut coefficients: [u8; N] =
        std::array::from_fn(|total| u8::from(next(false, total)) | u8::from(next(true, total)) << 1);
    // The Möbius transform turns a truth table into the coefficients.
    for bit in (0..=N.ilog2()).map(|digit| 1 << digit) {
        for total in (0..N).filter(|total| total & bit != 0) {
            coefficients[total] ^= coefficients[total ^ bit];
        }
    }
    coefficients
}

impl LifeLike<true> {
    fn new(rule: Totalistic) -> Self {
        let next = |is_alive: bool, total: usize| {
            total.checked_sub(is_alive.into()).is_some_and(|neighbours| rule.next(is_alive, neighbours))
        };
        Self { coefficients: normal_form(next) }
    }

    /// The smaller circuit for this rule, if totals of 1, 8 and 9 always give a dead cell.
    #[inline(always)]
    fn without_extremes(self) -> Option<LifeLike<false>> {
        // These three coefficients are all 0 exactly when the truth table is 0 for the same three totals.
        let coefficients = self.coefficients;
        (coefficients[1] | coefficients[8] | coefficients[9] == 0).then_some(LifeLike { coefficients })
    }
}

impl<const EXTREMES: bool> LifeLike<EXTREMES> {
    /// The next state of one row, given the [`pair_sum`] of the two middle rows, the third (`outer`) row
    /// of its neighbourhood, and its table from [`Scratch`].
    #[inline(always)]
    fn finish<S: Simd, V: SimdInt<S>>(
        self,
        [odd, odd_pairs, one_or_two_pairs]: [V; 3],
        outer: Row<V>,
        functions: &[V; 4],
    ) -> V {
        let [ones, twos, fours] = low_digits([odd, odd_pairs, one_or_two_pairs], outer);
        // Masking the index removes the bounds check.
        let term = |i: usize| functions[usize::from(self.coefficients[i] & 3)];
        let below_four = twos & (term(2) ^ (ones & term(3)));
        let from_four = term(4) ^ (ones & term(5)) ^ (twos & (term(6) ^ (ones & term(7))));
        let next = below_four ^ (fours & from_four);
        if !EXTREMES {
            return next;
        }
        let eights = (odd_pairs ^ one_or_two_pairs) & !fours;
        // Term 0 is always 0, because the rule has no B0.
        next ^ (ones & term(1)) ^ (eights & (term(8) ^ (ones & term(9))))
    }
}

impl<const EXTREMES: bool> Circuit for LifeLike<EXTREMES> {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, [a, b, c, d]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let Scratch([upper, lower]) = scratch;
        upper[IF_DEAD] = !b.cells;
        upper[IF_ALIVE] = b.cells;
        lower[IF_DEAD] = !c.cells;
        lower[IF_ALIVE] = c.cells;
        let middle = pair_sum(b, c);
        [self.finish(middle, a, upper), self.finish(middle, d, lower)]
    }
}

/// A totalistic rule on the hexagonal or the von Neumann neighbourhood. The rows above and below are
/// summed again without the corner cells that do not count, and the total goes to a [`LifeLike`] circuit.
#[derive(Clone, Copy)]
pub(crate) struct PartialMoore {
    life_like: LifeLike<true>,
    /// Whether the north-west and south-east cells count. The other two corners never do.
    is_hexagonal: bool,
}

impl PartialMoore {
    fn new(table: &MooreTable) -> Option<Self> {
        [MooreTable::HEXAGONAL, MooreTable::VON_NEUMANN].into_iter().find_map(|mask| {
            Some(Self {
                life_like: LifeLike::new(table.totalistic(mask)?),
                is_hexagonal: mask == MooreTable::HEXAGONAL,
            })
        })
    }

    /// The next generation of the middle one of three rows.
    #[inline(always)]
    fn next_row<S: Simd, V: SimdInt<S>>(self, [above, own, below]: [Row<V>; 3], functions: &mut [V; 4]) -> V {
        functions[IF_DEAD] = !own.cells;
        functions[IF_ALIVE] = own.cells;
        // All ones or all zeros, chosen without a branch.
        let corner_mask = functions[ALWAYS * usize::from(self.is_hexagonal)];
        let north_west = above.before & corner_mask;
        let south_east = below.after & corner_mask;
        let above = Row { low: above.cells ^ north_west, high: above.cells & north_west, ..above };
        let below = Row { low: below.cells ^ south_east, high: below.cells & south_east, ..below };
        self.life_like.finish(pair_sum(above, own), below, functions)
    }
}

impl Circuit for PartialMoore {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(
        self,
        [a, b, c, d]: [Row<V>; 4],
        Scratch([upper, lower]): &mut Scratch<V>,
    ) -> [V; 2] {
        [self.next_row([a, b, c], upper), self.next_row([b, c, d], lower)]
    }
}

/// Any function of the 3x3 neighbourhood: a Life-like rule, and the [neighbourhoods](super::exceptions) for which its
/// result is inverted. A rule with many of those is faster as a [table](super::table).
#[derive(Clone, Copy)]
pub(crate) struct NonTotalistic<'a> {
    pub(crate) nearest: LifeLike<true>,
    pub(crate) exceptions: &'a [ExceptionGroup],
}

impl Circuit for NonTotalistic<'_> {
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(self, [a, b, c, d]: [Row<V>; 4], scratch: &mut Scratch<V>) -> [V; 2] {
        let block = [
            a.before, a.cells, a.after, b.before, b.cells, b.after, c.before, c.cells, c.after, d.before,
            d.cells, d.after,
        ];
        let [mut upper, mut lower] = match self.nearest.without_extremes() {
            Some(reduced) => reduced.next([a, b, c, d], scratch),
            None => self.nearest.next([a, b, c, d], scratch),
        };
        let digits = [low_digits(pair_sum(b, c), a), low_digits(pair_sum(b, c), d)];
        for group in self.exceptions {
            let matches = group.matches(&block, digits);
            upper ^= matches[0];
            lower ^= matches[1];
        }
        [upper, lower]
    }
}

/// The ones, twos and fours of the total, given the [`pair_sum`] of two rows and the third.
#[inline(always)]
fn low_digits<S: Simd, V: SimdInt<S>>([odd, odd_pairs, one_or_two_pairs]: [V; 3], outer: Row<V>) -> [V; 3] {
    let carry = odd & outer.low;
    let twos_before_carry = odd_pairs ^ outer.high;
    let fours = (twos_before_carry & (odd_pairs ^ carry)) ^ one_or_two_pairs;
    [odd ^ outer.low, twos_before_carry ^ carry, fours]
}

/// Adds the sums of two rows. The result, 0 to 6, is a remainder and 0 to 3 pairs, encoded in three bits:
/// whether the sum is odd, whether there are 1 or 3 pairs, and whether there are 1 or 2 pairs.
#[inline(always)]
fn pair_sum<S: Simd, V: SimdInt<S>>(b: Row<V>, c: Row<V>) -> [V; 3] {
    let carry = b.low & c.low;
    let highs_differ = b.high ^ c.high;
    [b.low ^ c.low, highs_differ ^ carry, highs_differ | (b.high ^ carry)]
}
