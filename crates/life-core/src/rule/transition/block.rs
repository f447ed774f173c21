//! The three standard neighbourhoods that fit in the 3x3 block, and their symmetries.

use std::sync::LazyLock;

use super::MooreTable;

/// A standard neighbourhood of range 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rule) enum BlockNeighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
}

/// A rule on a standard neighbourhood, as it was written.
#[derive(Clone, Copy, Debug)]
pub(in crate::rule) struct BlockRule {
    pub(in crate::rule) neighbourhood: BlockNeighbourhood,
    /// The table before B0 emulation.
    pub(in crate::rule) table: MooreTable,
}

impl BlockNeighbourhood {
    pub(in crate::rule) const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// The [`MooreTable`] index bit of each neighbour, clockwise from north.
    fn ring(self) -> &'static [usize] {
        match self {
            Self::Moore => &[128, 64, 8, 1, 2, 4, 32, 256],
            Self::Hexagonal => &[128, 8, 1, 2, 32, 256],
            Self::VonNeumann => &[128, 8, 2, 32],
        }
    }

    /// The number of neighbours.
    pub(in crate::rule) fn size(self) -> usize {
        self.ring().len()
    }

    /// The index bits of all the neighbours.
    pub(in crate::rule) fn mask(self) -> usize {
        self.ring().iter().sum()
    }

    /// The number of live neighbours in the block `index`.
    pub(in crate::rule) fn count(self, index: usize) -> usize {
        (index & self.mask()).count_ones() as usize
    }

    /// The greatest index among the rotations and reflections of a block, without the cells that are not
    /// neighbours. The centre cell is kept.
    pub(in crate::rule) fn canonical_index(self, index: usize) -> usize {
        // Parsing one isotropic rule needs all 512, and a stream may change its rule with every record.
        static TABLES: LazyLock<[[usize; 512]; 3]> = LazyLock::new(|| {
            BlockNeighbourhood::ALL
                .map(|neighbourhood| std::array::from_fn(|index| neighbourhood.greatest_image(index)))
        });
        TABLES[self as usize][index]
    }

    fn greatest_image(self, index: usize) -> usize {
        let ring = self.ring();
        // A square turns by two places of the Moore ring, from side to side.
        let places_per_turn = if self == Self::Moore { 2 } else { 1 };
        let live_places = || (0..ring.len()).filter(|&place| index & ring[place] != 0);
        let images = (0..ring.len()).step_by(places_per_turn).map(|turn| {
            let rotated: usize = live_places().map(|place| ring[(turn + place) % ring.len()]).sum();
            let reflected: usize =
                live_places().map(|place| ring[(turn + ring.len() - place) % ring.len()]).sum();
            rotated.max(reflected)
        });
        images.fold(0, usize::max) | index & MooreTable::CENTRE
    }

    /// The suffix that selects this neighbourhood in B/S notation.
    pub(in crate::rule) fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}
