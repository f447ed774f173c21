//! Compiled adders for the rules that count their neighbours on triangles, pentagons and cubes.
//!
//! A count is bit-sliced: one vector for each binary digit. The cells above and below are plain loads, and so are
//! those in the adjacent layers. So each adder first sums the cells that share a column, and then shifts that sum
//! left and right, which serves three cells for the price of one. Everything stays in registers.
//!
//! Only the last step, from the count to the next state, depends on the rule. It is the rule's
//! [algebraic normal form](normal_form), at two gates for each possible count.
//!
//! | Neighbourhood | Gates and shifts to count | With ternary gates |
//! |---|--:|--:|
//! | 7 pentagons | 33 | 19 |
//! | any of the 12 triangles | 60 | 32 |
//! | 26 cubes | 72 | 34 |

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::rows::{ODD_COLUMNS, ODD_ROWS, Shape, load, load_three};
use crate::Tiling;
use crate::engine::kernel::circuit::{Scratch, normal_form};
use crate::engine::kernel::ternary::add3;
use crate::rule::transition::{Neighbourhood, Offset, WeightedSum};

/// The coefficients of a function of the cell and of four binary digits.
type Coefficients = [u8; 16];

/// A rule of birth and survival by the number of live cells in a neighbourhood that has a compiled adder.
pub(super) struct CountingRule {
    adder: Adder,
    /// For the counts below 16.
    low: Coefficients,
    /// For the counts from 16, unless they all give a dead cell.
    high: Option<Coefficients>,
}

enum Adder {
    Pentagons,
    /// For the columns at a distance of 0, 1 and 2, and their cells above, alongside and below: the parity classes
    /// of the column for which that cell counts.
    Triangles([[u8; 3]; 3]),
    /// The 3x3x3 block, centre included.
    Cubes,
    /// Any 6, 8 or 12 cells, as in the smaller 3D neighbourhoods.
    Listed(Vec<Offset>),
}

impl Adder {
    fn new(neighbourhood: &Neighbourhood) -> Option<Self> {
        if (0..4).any(|class| neighbourhood.of_class(class).iter().any(|&(_, weight)| weight != 1)) {
            return None;
        }
        let offsets: Vec<_> = neighbourhood.of_class(0).iter().map(|&(offset, _)| offset).collect();
        match (neighbourhood.classes(), neighbourhood.radii(), offsets.len()) {
            (1, [1, 1, 1], 27) => Some(Self::Cubes),
            (1, _, 6 | 8 | 12) => Some(Self::Listed(offsets)),
            _ if *neighbourhood == Tiling::Pentagonal.adjacent_cells() => Some(Self::Pentagons),
            (4, [..=2, 1, 0], _) => Self::triangles(neighbourhood),
            _ => None,
        }
    }

    /// Returns `None` unless left and right are alike, and no cell counts both ends of an outermost column.
    fn triangles(neighbourhood: &Neighbourhood) -> Option<Self> {
        let classes = |x: i64, y: i64| -> u8 {
            let counts = |class: &usize| neighbourhood.weight(class ^ (x & 1) as usize, [x, y, 0]) == 1;
            (0..4).filter(counts).map(|class| 1 << class).sum()
        };
        let [east, west] = [1, -1].map(|side| [0, 1, 2].map(|x| [-1, 0, 1].map(|y| classes(side * x, y))));
        (east == west && east[2][0] & east[2][2] == 0).then_some(Self::Triangles(east))
    }
}

impl CountingRule {
    pub(super) fn new(rule: &WeightedSum) -> Option<Self> {
        let (adder, rule) = match Adder::new(&rule.neighbourhood) {
            Some(adder) => (adder, rule.clone()),
            None => {
                let rule = rule.with_centre_counted();
                (Adder::new(&rule.neighbourhood)?, rule)
            }
        };
        let conditions = rule.state_one_conditions()?;
        let from = |first: usize| -> Coefficients {
            normal_form(|is_alive, count| {
                let counts = if is_alive { &conditions.survival } else { &conditions.birth };
                counts.contains((first + count) as i64)
            })
        };
        Some(Self { adder, low: from(0), high: Some(from(16)).filter(|&high| high != [0; 16]) })
    }

    /// Sets `lives` to the cells that meet the birth or the survival condition.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&self, simd: S, shape: &Shape, cells: &[u64], lives: &mut [u64]) {
        match &self.adder {
            Adder::Pentagons => step_pentagons(simd, self.low, shape, cells, lives),
            &Adder::Triangles(classes) => step_triangles(simd, classes, self.low, shape, cells, lives),
            Adder::Cubes => step_cubes(simd, self.low, self.high, shape, cells, lives),
            Adder::Listed(offsets) => step_listed(simd, offsets, self.low, shape, cells, lives),
        }
    }
}

/// Evaluates a normal form for counts below `COUNTS`, by Horner's method. `digits` has the lowest first.
#[inline(always)]
fn evaluate<const COUNTS: usize, S: Simd, V: SimdInt<S>>(
    coefficients: &Coefficients,
    functions: &[V; 4],
    digits: [V; 4],
) -> V {
    // The terms from `$first` on, of which the lower half lack the digit and the upper half have it.
    macro_rules! terms {
        ($first:expr) => {
            // Masking the index removes the bounds check.
            functions[usize::from(coefficients[$first] & 3)]
        };
        ($first:expr, $digit:literal $(, $lower:literal)*) => {{
            let without = terms!($first $(, $lower)*);
            if $first + (1 << $digit) < COUNTS {
                without ^ (digits[$digit] & terms!($first + (1 << $digit) $(, $lower)*))
            } else {
                without
            }
        }};
    }
    terms!(0, 3, 2, 1, 0)
}

/// The digits of the sum of seven bits.
#[inline(always)]
fn add7<S: Simd, V: SimdInt<S>>([a, b, c, d, e, f, g]: [V; 7]) -> [V; 3] {
    let (first, first_carry) = add3(a, b, c);
    let (second, second_carry) = add3(d, e, f);
    let (ones, carry) = add3(first, second, g);
    let (twos, fours) = add3(first_carry, second_carry, carry);
    [ones, twos, fours]
}

/// Adds one digit of each cell's column to the same digit of the columns on both sides. Returns the sum and the carry.
#[inline(always)]
fn add_across<S: Simd, V: SimdInt<S>>(digit: V) -> (V, V) {
    add3(digit + digit, digit >> 1, digit)
}

/// A pentagon touches the 3x3 block except one corner: the lower one if x is even, and the western one if y is even.
#[simd]
fn step_pentagons<S: Simd>(simd: S, rule: Coefficients, shape: &Shape, cells: &[u64], lives: &mut [u64]) {
    let (odd_columns, odd_rows) = (shape.class_mask(simd, ODD_COLUMNS), shape.class_mask(simd, ODD_ROWS));
    let mut scratch = Scratch::new(simd);
    shape.fill::<S>(
        lives,
        #[inline(always)]
        |at| {
            let [above, own, below] = load_three(simd, cells, at);
            // Both adjacent cells count the corner `both`, and only one of them counts `one`.
            let swap = (above ^ below) & odd_columns;
            let (both, one) = (below ^ swap, above ^ swap);
            let single = one >> 1 ^ ((one >> 1 ^ (one + one)) & odd_rows);
            let [ones, twos, fours] =
                add7([above, below, own + own, own >> 1, both + both, both >> 1, single]);
            evaluate::<8, S, _>(&rule, scratch.functions_of(own), [ones, twos, fours, fours])
        },
    );
}

/// The neighbours of a triangle lie in five columns. Masks choose the cells that count, by the triangle's direction.
#[simd]
fn step_triangles<S: Simd>(
    simd: S,
    classes: [[u8; 3]; 3],
    rule: Coefficients,
    shape: &Shape,
    cells: &[u64],
    lives: &mut [u64],
) {
    let mut masks = [[S::u64s::splat(simd, 0); 3]; 3];
    for (mask, &classes) in masks.as_flattened_mut().iter_mut().zip(classes.as_flattened()) {
        *mask = shape.class_mask(simd, classes);
    }
    let [middle, inner, outer] = &masks;
    let mut scratch = Scratch::new(simd);
    shape.fill::<S>(
        lives,
        #[inline(always)]
        |at| {
            let [above, own, below] = load_three(simd, cells, at);
            let (middle_1, middle_2) = add3(above & middle[0], own & middle[1], below & middle[2]);
            let (inner_1, inner_2) = add3(above & inner[0], own & inner[1], below & inner[2]);
            let (corner, side) = (above & outer[0] | below & outer[2], own & outer[1]);
            let (outer_1, outer_2) = (corner ^ side, corner & side);
            let (near, near_carry) = add3(inner_1 + inner_1, inner_1 >> 1, middle_1);
            let (ones, carry) = add3(outer_1 << 2, outer_1 >> 2, near);
            let [twos, fours, eights] = add7([
                inner_2 + inner_2,
                inner_2 >> 1,
                middle_2,
                outer_2 << 2,
                outer_2 >> 2,
                near_carry,
                carry,
            ]);
            evaluate::<14, S, _>(&rule, scratch.functions_of(own), [ones, twos, fours, eights])
        },
    );
}

/// Sums the nine cells of the block that have the same x, and then three such sums.
#[simd]
fn step_cubes<S: Simd>(
    simd: S,
    low: Coefficients,
    high: Option<Coefficients>,
    shape: &Shape,
    cells: &[u64],
    lives: &mut [u64],
) {
    let mut scratch = Scratch::new(simd);
    shape.fill::<S>(
        lives,
        #[inline(always)]
        |at| {
            let [a, b, c] = load_three(simd, cells, at - shape.rows);
            let [d, own, e] = load_three(simd, cells, at);
            let [f, g, h] = load_three(simd, cells, at + shape.rows);
            let [(front_1, front_2), (own_1, own_2), (back_1, back_2)] =
                [add3(a, b, c), add3(d, own, e), add3(f, g, h)];
            // The nine cells sum to `one + 2 * two + 4 * four + 8 * eight`.
            let (one, carry) = add3(front_1, own_1, back_1);
            let (pairs, pairs_carry) = add3(front_2, own_2, back_2);
            let (two, carry) = (pairs ^ carry, pairs & carry);
            let (four, eight) = (pairs_carry ^ carry, pairs_carry & carry);

            let (ones, from_ones) = add_across(one);
            let (sum, from_twos) = add_across(two);
            let (twos, carry) = (sum ^ from_ones, sum & from_ones);
            let (sum, from_fours) = add_across(four);
            let (fours, carry) = add3(sum, from_twos, carry);
            let (sum, from_eights) = add_across(eight);
            let (eights, carry) = add3(sum, from_fours, carry);
            let sixteens = from_eights | carry;

            let functions = scratch.functions_of(own);
            let digits = [ones, twos, fours, eights];
            let lives = evaluate::<16, S, _>(&low, functions, digits) & !sixteens;
            match &high {
                Some(high) => lives | evaluate::<12, S, _>(high, functions, digits) & sixteens,
                None => lives,
            }
        },
    );
}

/// Loads and shifts each neighbour by itself, since these neighbourhoods have few partial sums in common.
#[simd]
fn step_listed<S: Simd>(
    simd: S,
    offsets: &[Offset],
    rule: Coefficients,
    shape: &Shape,
    cells: &[u64],
    lives: &mut [u64],
) {
    // Every neighbour is shifted right, and the count is therefore `range` columns too far right.
    let range = offsets.iter().map(|offset| -offset[0]).fold(0, i64::max);
    let mut sources = [(&cells[..0], 0); 12];
    for (source, &[x, y, z]) in sources.iter_mut().zip(offsets) {
        let start = shape.needed.start.wrapping_add_signed((z * shape.rows as i64 + y) as isize);
        *source = (&cells[start..][..shape.needed.len()], (x + range) as u32);
    }
    let mut scratch = Scratch::new(simd);
    let zero = S::u64s::splat(simd, 0);
    shape.fill::<S>(
        lives,
        #[inline(always)]
        |at| {
            macro_rules! cell {
                ($index:expr) => {
                    load(simd, sources[$index].0, at - shape.needed.start) >> sources[$index].1
                };
            }
            let functions = scratch.functions_of(load(simd, cells, at) >> range as u32);
            let (odd, pair) = add3(cell!(0), cell!(1), cell!(2));
            let (odd, other_pair) = add3(cell!(3), cell!(4), odd);
            if offsets.len() == 6 {
                let (twos, fours) = add3(pair, other_pair, odd & cell!(5));
                return evaluate::<7, S, _>(&rule, functions, [odd ^ cell!(5), twos, fours, zero])
                    << range as u32;
            }
            let (mut odd, third_pair) = add3(cell!(5), cell!(6), odd);
            let (mut two, four) = add3(pair, other_pair, third_pair);
            let mut other_four = zero;
            if offsets.len() == 12 {
                let (sum, pair) = add3(cell!(8), cell!(9), odd);
                let (sum, other_pair) = add3(cell!(10), cell!(11), sum);
                odd = sum;
                (two, other_four) = add3(pair, other_pair, two);
            }
            let (ones, carry) = (odd ^ cell!(7), odd & cell!(7));
            let (fours, eights) = add3(four, other_four, two & carry);
            evaluate::<13, S, _>(&rule, functions, [ones, two ^ carry, fours, eights]) << range as u32
        },
    );
}
