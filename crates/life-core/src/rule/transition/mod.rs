//! What a rule means, with its spelling forgotten. Engines know these and nothing else of rules.
//!
//! | Transition | A cell's next state comes from | Serves |
//! |---|---|---|
//! | [`MooreTable`] | a Boolean function of its 3x3 block, then decay | Life-like, isotropic, MAP, Generations, Vote |
//! | [`WeightedSum`] | a weighted sum over any offsets, then a table | Larger than Life, triangles, 3D, 1D, tables |
//! | [`Cyclic`] | the neighbours that are one state ahead of it | cyclic rules |
//! | [`Margolus`] | the substitution of its 2x2 block | Margolus rules |
//! | [`MultistateTable`] | any function of the states of its 3x3 block | `.rule` files, History, Super |
//!
//! Each has a `next` that is its definition, and is all that the reference engine runs.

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
pub(crate) use multistate_table::MultistateTable;
use neighbourhood::CLASSES;
pub(crate) use neighbourhood::{Neighbourhood, Offset};
pub(crate) use weighted_sum::{Decay, Outcome, Values, WeightedSum};

use crate::geometry::Point;

/// How a cell's next state follows from the cells around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    MooreTable(MooreTable),
    WeightedSum(Box<WeightedSum>),
    Cyclic(Cyclic),
    Margolus(Margolus),
    MultistateTable(Arc<MultistateTable>),
}

impl Transition {
    /// The next state of the cell at `place`. `cell` gives the state at an offset from it.
    #[inline]
    pub(crate) fn next(&self, place: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        match self {
            Self::MooreTable(block) => block.next(cell),
            Self::WeightedSum(count) => count.next(place, cell),
            Self::Cyclic(cyclic) => cyclic.next(place, cell),
            Self::Margolus(margolus) => margolus.next(place, cell),
            Self::MultistateTable(lookup) => {
                lookup.of_block(std::array::from_fn(|index| cell(in_block(index))))
            }
        }
    }

    /// The cells that matter, and how much.
    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::MooreTable(block) => block.neighbourhood(),
            Self::WeightedSum(count) => count.neighbourhood.clone(),
            Self::Cyclic(cyclic) => cyclic.neighbourhood.clone(),
            Self::Margolus(_) => Neighbourhood::moore(1),
            Self::MultistateTable(lookup) => Neighbourhood::chosen([1, 1, 0], |offset| {
                lookup.cells().into_iter().any(|index| in_block(index) == offset)
            }),
        }
    }

    /// Whether a 3x3 block around a cell gives the same when both have been moved.
    fn commutes(
        &self,
        motion: impl Fn(Point) -> Point,
        cell: Point,
        mut blocks: impl Iterator<Item = [u8; 9]>,
    ) -> bool {
        let offsets: [Offset; 9] = std::array::from_fn(in_block);
        let moved = offsets.map(|offset| motion(cell.plus(offset.into())).minus(motion(cell)).into());
        blocks.all(|block| {
            let next = |cell, offsets: [Offset; 9]| {
                self.next(cell, |offset| {
                    offsets.iter().position(|&known| known == offset).map_or(0, |index| block[index])
                })
            };
            next(cell, offsets) == next(motion(cell), moved)
        })
    }

    fn radii(&self) -> Offset {
        match self {
            Self::MooreTable(_) | Self::Margolus(_) | Self::MultistateTable(_) => [1, 1, 0],
            Self::WeightedSum(count) => count.neighbourhood.radii(),
            Self::Cyclic(cyclic) => cyclic.neighbourhood.radii(),
        }
    }
}

/// The offset of a cell of the 3x3 block, counted in reading order.
fn in_block(index: usize) -> Offset {
    [index as i64 % 3 - 1, index as i64 / 3 - 1, 0]
}

/// Rules are told apart by meaning, so a count that is a function of the 3x3 block becomes one.
impl From<WeightedSum> for Transition {
    fn from(count: WeightedSum) -> Self {
        count.as_block().map_or_else(|| Self::WeightedSum(Box::new(count)), Self::MooreTable)
    }
}

impl From<MooreTable> for Transition {
    fn from(block: MooreTable) -> Self {
        Self::MooreTable(block)
    }
}

/// The transition of a rule, or two that take turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TransitionSchedule {
    even: Transition,
    odd: Option<Transition>,
    keeps_space_empty: bool,
}

impl TransitionSchedule {
    /// `even` leads on from the even generations, and `odd` from the others.
    pub(crate) fn alternating(even: Transition, odd: Transition) -> Self {
        Self::new(even, Some(odd))
    }

    fn new(even: Transition, odd: Option<Transition>) -> Self {
        let keeps = |transition: &Transition| CLASSES.iter().all(|&place| transition.next(place, |_| 0) == 0);
        Self { keeps_space_empty: keeps(&even) && odd.iter().all(keeps), even, odd }
    }

    /// The transition that leads on from a generation.
    pub(crate) fn at(&self, generation: u64) -> &Transition {
        self.odd.as_ref().filter(|_| generation % 2 == 1).unwrap_or(&self.even)
    }

    /// The generations after which the same transition comes again: 1 or 2.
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

    /// The greatest of those.
    pub(crate) fn range(&self) -> i64 {
        self.radii().into_iter().fold(1, i64::max)
    }

    /// Whether cells are born, survive and decay by the cells around them that are in state 1.
    pub(crate) fn is_birth_and_survival(&self) -> bool {
        match &self.even {
            Transition::MooreTable(_) => true,
            Transition::WeightedSum(count) => matches!(count.outcome, Outcome::Decay(_)),
            Transition::Cyclic(_) | Transition::Margolus(_) | Transition::MultistateTable(_) => false,
        }
    }

    /// Whether a pattern that is turned or mirrored in this way does the same, turned or mirrored. A look-up has
    /// too many blocks to try, so it is judged by a sample of those of so many `states`.
    pub(crate) fn is_invariant_under(&self, motion: impl Fn(Point) -> Point + Copy, states: u16) -> bool {
        let of_two_states =
            || (0..512).map(|bits: u16| std::array::from_fn(|index| (bits >> index & 1) as u8));
        [&self.even].into_iter().chain(&self.odd).all(|transition| match transition {
            Transition::MooreTable(block) => {
                block.moved(|offset| motion(offset.into()).minus(motion(Point::default())).into())
                    == Some(*block)
            }
            Transition::WeightedSum(count) => count.neighbourhood.is_invariant_under(motion),
            Transition::Cyclic(cyclic) => cyclic.neighbourhood.is_invariant_under(motion),
            Transition::Margolus(_) => {
                CLASSES.into_iter().all(|cell| transition.commutes(motion, cell, of_two_states()))
            }
            Transition::MultistateTable(lookup) => {
                transition.commutes(motion, Point::default(), lookup.samples(states))
            }
        })
    }

    pub(crate) fn keeps_space_empty(&self) -> bool {
        self.keeps_space_empty
    }
}

impl<T: Into<Transition>> From<T> for TransitionSchedule {
    fn from(transition: T) -> Self {
        Self::new(transition.into(), None)
    }
}

/// The step of birth, survival and decay. `lives` is the birth test for state 0, and the survival test
/// for state 1. Any other state only ages, until it comes round to 0.
#[inline]
fn decay(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 => lives.into(),
        1 if lives => 1,
        _ => successor(state, states),
    }
}

#[inline]
fn successor(state: u8, states: u16) -> u8 {
    if u16::from(state) + 1 >= states { 0 } else { state + 1 }
}
