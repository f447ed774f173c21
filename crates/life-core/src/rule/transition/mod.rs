//! Transition functions: what a rule does, independent of its notation. Engines work only with these.
//!
//! | Transition | A cell's next state depends on | Used for |
//! |---|---|---|
//! | [`MooreTable`] | a Boolean function of its 3x3 block, then decay | Life-like, isotropic, MAP, Generations, Vote |
//! | [`WeightedSum`] | a weighted sum over any neighbourhood | Larger than Life, triangles, 3D, 1D, MCell tables |
//! | [`Cyclic`] | how many neighbours are in its successor state | cyclic rules |
//! | [`Margolus`] | the replacement for its 2x2 block | Margolus rules |
//! | [`MultistateTable`] | any function of the states in its 3x3 block | `.rule` files, History, Super |
//!
//! [`Transition::next`] defines the behaviour of each kind, and the reference engine calls it for every cell.

pub(super) mod block;
mod count_set;
mod cyclic;
mod margolus;
mod moore_table;
mod multistate_table;
mod neighbourhood;
mod weighted_sum;

use std::sync::Arc;

pub(crate) use count_set::CountSet;
pub(crate) use cyclic::Cyclic;
pub(crate) use margolus::Margolus;
pub(crate) use moore_table::{MooreTable, Totalistic};
pub(crate) use multistate_table::{MultistateTable, next_history_state};
use neighbourhood::PARITY_CELLS;
pub(crate) use neighbourhood::{Neighbourhood, Offset};
pub(crate) use weighted_sum::{BirthSurvival, SumRule, Values, WeightedSum};

use crate::geometry::Point;

/// A function from the states around a cell to the cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    MooreTable(MooreTable),
    WeightedSum(Box<WeightedSum>),
    Cyclic(Cyclic),
    Margolus(Margolus),
    MultistateTable(Arc<MultistateTable>),
}

impl Transition {
    /// The next state of the cell at `position`. `cell` returns the state at an offset from that position.
    #[inline]
    pub(crate) fn next(&self, position: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        match self {
            Self::MooreTable(table) => table.next(cell),
            Self::WeightedSum(sum) => sum.next(position, cell),
            Self::Cyclic(cyclic) => cyclic.next(position, cell),
            Self::Margolus(margolus) => margolus.next(position, cell),
            Self::MultistateTable(table) => {
                table.next_state(std::array::from_fn(|index| cell(block_offset(index))))
            }
        }
    }

    /// The cells that the transition reads, with their weights.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::MooreTable(table) => table.neighbourhood(),
            Self::WeightedSum(sum) => sum.neighbourhood.clone(),
            Self::Cyclic(cyclic) => cyclic.neighbourhood.clone(),
            Self::Margolus(_) => Neighbourhood::moore(1),
            Self::MultistateTable(table) => Neighbourhood::filtered([1, 1, 0], |offset| {
                table.cells().into_iter().any(|index| block_offset(index) == offset)
            }),
        }
    }

    /// Whether each of `blocks`, centred on `centre`, gives the same next state before and after `transform`.
    fn commutes_with(
        &self,
        transform: impl Fn(Point) -> Point,
        centre: Point,
        mut blocks: impl Iterator<Item = [u8; 9]>,
    ) -> bool {
        let offsets: [Offset; 9] = std::array::from_fn(block_offset);
        let new_centre = transform(centre);
        let new_offsets =
            offsets.map(|offset| transform(centre.plus(offset.into())).minus(new_centre).into());
        let next_state = |block: [u8; 9], centre: Point, offsets: [Offset; 9]| {
            self.next(centre, |offset| {
                offsets.iter().position(|&known| known == offset).map_or(0, |index| block[index])
            })
        };
        blocks.all(|block| next_state(block, centre, offsets) == next_state(block, new_centre, new_offsets))
    }

    fn radii(&self) -> Offset {
        match self {
            Self::MooreTable(_) | Self::Margolus(_) | Self::MultistateTable(_) => [1, 1, 0],
            Self::WeightedSum(sum) => sum.neighbourhood.radii(),
            Self::Cyclic(cyclic) => cyclic.neighbourhood.radii(),
        }
    }
}

/// The offset from the centre to cell `index` of the 3x3 block, in reading order.
fn block_offset(index: usize) -> Offset {
    [index as i64 % 3 - 1, index as i64 / 3 - 1, 0]
}

/// Converts the sum to a [`MooreTable`] where possible, so that equivalent rules use the same fast engines.
impl From<WeightedSum> for Transition {
    fn from(sum: WeightedSum) -> Self {
        sum.to_moore_table().map_or_else(|| Self::WeightedSum(Box::new(sum)), Self::MooreTable)
    }
}

impl From<MooreTable> for Transition {
    fn from(table: MooreTable) -> Self {
        Self::MooreTable(table)
    }
}

/// A rule's single transition, or the two that take turns in alternating rules, Margolus rules and B0 emulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TransitionSchedule {
    even: Transition,
    odd: Option<Transition>,
    keeps_space_empty: bool,
}

impl TransitionSchedule {
    /// Applies `even` to the even generations and `odd` to the odd generations.
    pub(crate) fn alternating(even: Transition, odd: Transition) -> Self {
        Self::new(even, Some(odd))
    }

    fn new(even: Transition, odd: Option<Transition>) -> Self {
        let stays_dead = |transition: &Transition| {
            PARITY_CELLS.iter().all(|&position| transition.next(position, |_| 0) == 0)
        };
        Self { keeps_space_empty: stays_dead(&even) && odd.iter().all(stays_dead), even, odd }
    }

    /// The transition from `generation` to the next generation.
    pub(crate) fn at(&self, generation: u64) -> &Transition {
        self.odd.as_ref().filter(|_| generation % 2 == 1).unwrap_or(&self.even)
    }

    /// The number of transitions in the schedule: 1 or 2.
    pub(crate) fn period(&self) -> u64 {
        1 + u64::from(self.odd.is_some())
    }

    /// The transition, if there is only one.
    pub(crate) fn single(&self) -> Option<&Transition> {
        self.odd.is_none().then_some(&self.even)
    }

    /// How far a cell's furthest neighbour is, along each axis.
    pub(crate) fn radii(&self) -> Offset {
        let [even, odd] = [0, 1].map(|parity| self.at(parity).radii());
        [0, 1, 2].map(|axis| even[axis].max(odd[axis]))
    }

    /// The distance to the furthest neighbour along any axis, and at least 1.
    pub(crate) fn range(&self) -> i64 {
        self.radii().into_iter().fold(1, i64::max)
    }

    /// Whether the rule has birth and survival conditions, with any states above 1 used for decay.
    pub(crate) fn is_birth_and_survival(&self) -> bool {
        match &self.even {
            Transition::MooreTable(_) => true,
            Transition::WeightedSum(sum) => matches!(sum.outcome, SumRule::BirthSurvival(_)),
            Transition::Cyclic(_) | Transition::Margolus(_) | Transition::MultistateTable(_) => false,
        }
    }

    /// Whether a rotated or reflected pattern evolves like the original, rotated or reflected in the same way.
    ///
    /// A multistate table has too many inputs to try, so it is tested on a sample of blocks with `states` states.
    pub(crate) fn is_invariant_under(&self, transform: impl Fn(Point) -> Point + Copy, states: u16) -> bool {
        let two_state_blocks =
            || (0..512).map(|bits: u16| std::array::from_fn(|index| (bits >> index & 1) as u8));
        [&self.even].into_iter().chain(&self.odd).all(|transition| match transition {
            Transition::MooreTable(table) => {
                let origin = transform(Point::default());
                table.transformed(|offset| transform(offset.into()).minus(origin).into()) == Some(*table)
            }
            Transition::WeightedSum(sum) => sum.neighbourhood.is_invariant_under(transform),
            Transition::Cyclic(cyclic) => cyclic.neighbourhood.is_invariant_under(transform),
            Transition::Margolus(_) => PARITY_CELLS
                .into_iter()
                .all(|cell| transition.commutes_with(transform, cell, two_state_blocks())),
            Transition::MultistateTable(table) => {
                transition.commutes_with(transform, Point::default(), table.samples(states))
            }
        })
    }

    /// Whether a dead cell with only dead neighbours stays dead. If not, the rule needs a bounded grid.
    pub(crate) fn keeps_space_empty(&self) -> bool {
        self.keeps_space_empty
    }
}

impl<T: Into<Transition>> From<T> for TransitionSchedule {
    fn from(transition: T) -> Self {
        Self::new(transition.into(), None)
    }
}

/// The next state under a Generations rule. `lives` says whether the birth condition (in state 0) or the
/// survival condition (in state 1) holds. A cell in a higher state always advances, and finally returns to 0.
#[inline]
fn decay(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 => lives.into(),
        1 if lives => 1,
        _ => successor(state, states),
    }
}

/// `state + 1`, modulo `states`.
#[inline]
fn successor(state: u8, states: u16) -> u8 {
    if u16::from(state) + 1 >= states { 0 } else { state + 1 }
}
