//! The neighbourhoods in which a rule differs from the nearest Life-like rule, as logic gates.
//!
//! The Life-like circuit has already counted the live cells. If the count is 2, then two live neighbours imply that
//! the other six are dead. So an exception needs one gate for each of its live neighbours, or for each dead one if
//! those are fewer, and the exceptions with the same count and the same centre share one test of that count.

use fearless_simd::prelude::*;

use crate::rule::transition::{MooreTable, Totalistic};

/// A neighbour, as its index in the 3x3 block in reading order. An enum needs no bounds check.
#[derive(Clone, Copy)]
enum Neighbour {
    NorthWest = 0,
    North = 1,
    NorthEast = 2,
    West = 3,
    East = 5,
    SouthWest = 6,
    South = 7,
    SouthEast = 8,
}

impl Neighbour {
    const ALL: [Self; 8] = {
        use Neighbour::*;
        [NorthWest, North, NorthEast, West, East, SouthWest, South, SouthEast]
    };

    fn is_live_in(self, index: usize) -> bool {
        index >> (8 - self as usize) & 1 == 1
    }
}

/// The gates that test a group's count and centre, and merge its result.
const GATES_PER_GROUP: usize = 8;

/// The exceptions with one state of the centre and one number of live neighbours.
#[repr(C, align(64))]
pub(crate) struct ExceptionGroup {
    /// The centre and the low three digits of the total, each as a vector of all zeros or all ones.
    wanted: [[u8; 64]; 4],
    /// From 1 to 7.
    live_neighbours: u8,
    /// For each exception its live neighbours, or above four its dead ones. A single one is listed twice.
    cells: Vec<Neighbour>,
}

impl ExceptionGroup {
    /// The groups of neighbourhoods in which `table` differs from its `nearest` rule.
    pub(crate) fn between(table: &MooreTable, nearest: Totalistic) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for index in (0..512).filter(|&index| table.lives(index) != nearest.lives(index, MooreTable::MOORE)) {
            let is_alive = index & MooreTable::CENTRE != 0;
            let live_neighbours = (index & MooreTable::MOORE).count_ones() as u8;
            let listed =
                Neighbour::ALL.into_iter().filter(|cell| cell.is_live_in(index) == (live_neighbours <= 4));
            let cells = listed.cycle().take(Self::cells_per_exception(live_neighbours));
            let total = live_neighbours + u8::from(is_alive);
            let wanted = [is_alive.into(), total, total >> 1, total >> 2]
                .map(|bit: u8| [(bit & 1).wrapping_neg(); 64]);
            match groups.iter_mut().find(|group| group.wanted == wanted) {
                Some(group) => group.cells.extend(cells),
                None => groups.push(Self { wanted, live_neighbours, cells: cells.collect() }),
            }
        }
        groups
    }

    const fn cells_per_exception(live_neighbours: u8) -> usize {
        match live_neighbours {
            ..=2 => 2,
            4 => 4,
            _ => 3,
        }
    }

    pub(crate) fn gate_count(&self) -> usize {
        GATES_PER_GROUP + self.cells.len()
    }

    /// The cells of two rows whose neighbourhood is in this group.
    ///
    /// `block` has the west neighbours, the cells and the east neighbours of four rows. `digits` has the low three
    /// digits of the totals of the middle two, which with the centre determine the count.
    #[inline(always)]
    pub(crate) fn matches<S: Simd, V: SimdInt<S>>(&self, block: &[V; 12], digits: [[V; 3]; 2]) -> [V; 2] {
        let simd = block[0].token();
        let zero = V::splat(simd, Default::default());
        let [upper, lower] = match self.live_neighbours {
            ..=2 => self.any_all_live::<2, S, V>(block, zero),
            3 => self.any_all_live::<3, S, V>(block, zero),
            4 => self.any_all_live::<4, S, V>(block, zero),
            _ => self.any_all_dead(block, zero),
        };
        let wanted = [
            load(simd, &self.wanted[0]),
            load(simd, &self.wanted[1]),
            load(simd, &self.wanted[2]),
            load(simd, &self.wanted[3]),
        ];
        [upper & !differs(block[4], digits[0], wanted), lower & !differs(block[7], digits[1], wanted)]
    }

    #[inline(always)]
    fn any_all_live<const CELLS: usize, S: Simd, V: SimdInt<S>>(&self, block: &[V; 12], zero: V) -> [V; 2] {
        let (mut upper, mut lower) = (zero, zero);
        for cells in self.cells.as_chunks::<CELLS>().0 {
            let mut all = (!zero, !zero);
            for &cell in cells {
                all = (all.0 & block[cell as usize], all.1 & block[cell as usize + 3]);
            }
            upper |= all.0;
            lower |= all.1;
        }
        [upper, lower]
    }

    #[inline(always)]
    fn any_all_dead<S: Simd, V: SimdInt<S>>(&self, block: &[V; 12], zero: V) -> [V; 2] {
        let (mut upper, mut lower) = (!zero, !zero);
        for &[a, b, c] in self.cells.as_chunks().0 {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            upper &= block[a] | block[b] | block[c];
            lower &= block[a + 3] | block[b + 3] | block[c + 3];
        }
        [!upper, !lower]
    }
}

/// The cells whose state or total is not the `wanted` one.
#[inline(always)]
fn differs<S: Simd, V: SimdInt<S>>(cells: V, [ones, twos, fours]: [V; 3], wanted: [V; 4]) -> V {
    (cells ^ wanted[0]) | (ones ^ wanted[1]) | (twos ^ wanted[2]) | (fours ^ wanted[3])
}

#[inline(always)]
fn load<S: Simd, V: SimdInt<S>>(simd: S, bytes: &[u8; 64]) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..V::ByteVector::LEN]))
}
