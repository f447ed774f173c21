//! Rulespaces: families of rules on the 3x3 block in which a rule is a free choice of births and survivals.
//!
//! A rulespace divides the 512 blocks into *classes*, and each of its rules treats all the blocks of a class
//! alike. Life-like rules have 18 classes, isotropic rules 102 and MAP rules 512.

mod range;

pub use range::RuleRange;

use super::Rule;
use super::notation::{self, birth_survival, map};
use super::transition::block::BlockNeighbourhood;
use super::transition::{MooreTable, Transition};

/// Which blocks a rule must treat alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Granularity {
    /// Blocks with the same centre and the same number of live neighbours.
    Totalistic,
    /// Blocks that are rotations or reflections of each other.
    Isotropic,
    /// Only blocks with the same centre and the same live neighbours.
    Anisotropic,
}

/// A family of rules with one neighbourhood and one number of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rulespace {
    pub(super) neighbourhood: BlockNeighbourhood,
    pub(super) granularity: Granularity,
    pub(super) states: u16,
}

impl Rulespace {
    /// A number below 512 that the blocks of one class share.
    pub(super) fn class_of(self, index: usize) -> usize {
        let centre = index & MooreTable::CENTRE;
        match self.granularity {
            Granularity::Totalistic => centre | self.neighbourhood.count(index),
            Granularity::Isotropic => self.neighbourhood.canonical_index(index),
            Granularity::Anisotropic => centre | index & self.neighbourhood.mask(),
        }
    }

    /// Whether `table` treats the blocks of each class alike.
    pub(super) fn contains(self, table: &MooreTable) -> bool {
        let mut outcomes = [None; 512];
        (0..512).all(|index| {
            let lives = table.lives(index);
            *outcomes[self.class_of(index)].get_or_insert(lives) == lives
        })
    }

    /// The rule with this table, which must belong to the rulespace, on the infinite plane.
    pub(super) fn rule(self, table: &MooreTable) -> Option<Rule> {
        let rulestring = match self.granularity {
            Granularity::Totalistic => birth_survival::format(table, self.neighbourhood),
            // The von Neumann neighbourhood has no letters for its arrangements.
            Granularity::Isotropic if self.neighbourhood != BlockNeighbourhood::VonNeumann => {
                birth_survival::format(table, self.neighbourhood)
            }
            _ => map::format(table, self.neighbourhood),
        };
        notation::parse(&rulestring).ok().map(Rule::unbounded)
    }
}

impl Rule {
    /// The least and the greatest rule that agree with this one on the [`MooreTable`] indexes for which
    /// `is_used` holds, and on index 0. Both have this rule's neighbourhood, states and grid.
    ///
    /// They are isotropic rules if this one is, and MAP rules otherwise. The von Neumann neighbourhood has no
    /// isotropic notation, so there they are outer-totalistic or MAP rules. Returns `None` for a rule with B0
    /// and for one that is not on the 3x3 block.
    pub(crate) fn range_preserving(&self, is_used: impl Fn(usize) -> bool) -> Option<[Self; 2]> {
        let Some(Transition::MooreTable(table)) = self.schedule().single() else { return None };
        let neighbourhood = self.definition.block.filter(|block| !block.table.lives(0))?.neighbourhood;
        let granularity = match neighbourhood {
            BlockNeighbourhood::VonNeumann => Granularity::Totalistic,
            _ => Granularity::Isotropic,
        };
        let mut space = Rulespace { neighbourhood, granularity, states: table.states };
        if !space.contains(table) {
            space.granularity = Granularity::Anisotropic;
        }
        let classes: [usize; 512] = std::array::from_fn(|index| space.class_of(index));
        let mut is_class_used = [false; 512];
        for index in (0..512).filter(|&index| index == 0 || is_used(index)) {
            is_class_used[classes[index]] = true;
        }
        let bound = |unused_lives: bool| {
            let lives =
                |index: usize| if is_class_used[classes[index]] { table.lives(index) } else { unused_lives };
            Some(space.rule(&MooreTable::new(space.states, lives))?.with_grid_unchecked(self.grid))
        };
        Some([bound(false)?, bound(true)?])
    }
}
