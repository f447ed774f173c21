//! A weighted sum over any offsets, and then birth and survival or a table.

use std::ops::RangeInclusive;

use super::{CountSet, MooreTable, Neighbourhood, Offset, TransitionSchedule, decay};
use crate::geometry::Point;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WeightedSum {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) values: Values,
    pub(crate) outcome: Outcome,
}

/// What a neighbour in each state adds to the sum, before its weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    /// 1 for state 1, and otherwise 0.
    Firing,
    /// The state's own number.
    State,
    /// 1 if these bits of the state are 1 as a number: so 1 picks the odd states.
    LowBits(u8),
    /// An entry for each state; those past the end are 0.
    Listed(Vec<u8>),
}

impl Values {
    #[inline]
    pub(crate) fn of(&self, state: u8) -> u8 {
        match self {
            Self::Firing => (state == 1).into(),
            Self::State => state,
            Self::LowBits(mask) => (state & mask == 1).into(),
            Self::Listed(values) => values.get(usize::from(state)).copied().unwrap_or(0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Decay(Decay),
    Table(Table),
}

/// The sums that give birth and survival. With more than two states, a cell that dies takes time to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decay {
    pub(crate) birth: CountSet,
    pub(crate) survival: CountSet,
    pub(crate) states: u16,
}

/// The next state for each state and each sum from 0. Equal rows are held once, to stay in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub(crate) entries: Vec<u8>,
    /// Where the row of each state starts.
    pub(crate) rows: Box<[u32; 256]>,
    states: u16,
}

impl WeightedSum {
    /// Counts the cells in state 1.
    pub(crate) fn firing(neighbourhood: Neighbourhood, decay: Decay) -> Self {
        Self { neighbourhood, values: Values::Firing, outcome: Outcome::Decay(decay) }
    }

    /// Takes the next state from `next` of the state and the sum. No weight may be below 0.
    pub(crate) fn tabled(
        neighbourhood: Neighbourhood,
        values: Values,
        states: u16,
        next: impl Fn(u8, usize) -> u8,
    ) -> Self {
        let each_state = || (0..=u8::MAX).take(states.into());
        let sums = neighbourhood.size() as usize
            * usize::from(each_state().map(|state| values.of(state)).fold(0, u8::max))
            + 1;
        let mut table = Table { entries: Vec::new(), rows: Box::new([0; 256]), states };
        for state in each_state() {
            let row: Vec<u8> = (0..sums).map(|sum| next(state, sum)).collect();
            if !table.entries.ends_with(&row) {
                table.entries.extend(row);
            }
            table.rows[usize::from(state)] = (table.entries.len() - sums) as u32;
        }
        Self { neighbourhood, values, outcome: Outcome::Table(table) }
    }

    pub(crate) fn states(&self) -> u16 {
        match &self.outcome {
            Outcome::Decay(decay) => decay.states,
            Outcome::Table(table) => table.states,
        }
    }

    /// The least and the most that the sum can be.
    pub(crate) fn sums(&self) -> RangeInclusive<i64> {
        let most = (0..=u8::MAX)
            .take(self.states().into())
            .map(|state| i64::from(self.values.of(state)))
            .fold(0, i64::max);
        self.neighbourhood.deficit() * most..=self.neighbourhood.size() * most
    }

    /// Birth and survival, if they go by the cells in state 1 alone.
    pub(crate) fn firing_decay(&self) -> Option<&Decay> {
        match (&self.values, &self.outcome) {
            (Values::Firing, Outcome::Decay(decay)) => Some(decay),
            _ => None,
        }
    }

    /// The same rule with the cell among those that it counts, if that fills a hole in its neighbourhood. Rows
    /// are then more alike, and sums of them can be shared.
    pub(crate) fn counting_itself(&self) -> Self {
        let weights = [[0, 0, 0], [0, 1, 0], [1, 0, 0]].map(|offset| self.neighbourhood.weight(0, offset));
        match self.firing_decay().filter(|_| weights == [0, 1, 1]) {
            Some(decay) => Self::firing(
                self.neighbourhood.clone().plus_centre(1),
                Decay { survival: decay.survival.plus(1), ..decay.clone() },
            ),
            None => self.clone(),
        }
    }

    #[inline]
    pub(super) fn next(&self, place: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let value = |offset| i64::from(self.values.of(cell(offset)));
        let sum = self.neighbourhood.at(place).iter().map(|&(offset, weight)| weight * value(offset)).sum();
        let state = cell([0; 3]);
        match &self.outcome {
            Outcome::Decay(Decay { birth, survival, states }) => {
                decay(state, if state == 0 { birth } else { survival }.contains(sum), *states)
            }
            Outcome::Table(table) => table.entries[table.rows[usize::from(state)] as usize + sum as usize],
        }
    }

    pub(super) fn as_block(&self) -> Option<MooreTable> {
        let is_boolean = self.firing_decay().is_some() || self.states() == 2;
        let fits = self.neighbourhood.classes() == 1 && self.neighbourhood.radii() == [1, 1, 0];
        (is_boolean && fits).then(|| {
            MooreTable::new(self.states(), |index| {
                self.next(Point::default(), |offset| {
                    MooreTable::bit(offset).map_or(0, |bit| (index >> bit & 1) as u8)
                }) == 1
            })
        })
    }
}

impl Decay {
    /// The law of these counts over neighbours that each weigh 1. With birth on 0 it is kept finite as in
    /// [`MooreTable::kept_finite`], which needs two states.
    pub(crate) fn kept_finite(self, neighbourhood: Neighbourhood) -> TransitionSchedule {
        let all = neighbourhood.size();
        let count = |birth: &dyn Fn(i64) -> bool, survival: &dyn Fn(i64) -> bool| {
            let [birth, survival] =
                [birth, survival].map(|test| (0..=all).filter(|&count| test(count)).collect());
            WeightedSum::firing(neighbourhood.clone(), Self { birth, survival, states: 2 })
        };
        let (born, stays) = (|count| self.birth.contains(count), |count| self.survival.contains(count));
        match (born(0), stays(all)) {
            (false, _) => WeightedSum::firing(neighbourhood, self).into(),
            (true, true) => count(&|live| !stays(all - live), &|live| !born(all - live)).into(),
            (true, false) => TransitionSchedule::alternating(
                count(&|live| !born(live), &|live| !stays(live)).into(),
                count(&|live| stays(all - live), &|live| born(all - live)).into(),
            ),
        }
    }
}
