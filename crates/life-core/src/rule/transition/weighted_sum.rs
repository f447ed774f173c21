//! Transitions that depend on a weighted sum over a neighbourhood of any size.

use std::ops::RangeInclusive;

use super::{CountSet, MooreTable, Neighbourhood, Offset, TransitionSchedule, decay};
use crate::geometry::Point;

/// Sums each neighbour's weight times the value of its state, and finds the next state from that sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WeightedSum {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) values: Values,
    pub(crate) outcome: SumRule,
}

/// The value of each state, which is multiplied by the neighbour's weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    /// 1 for state 1, and otherwise 0.
    StateOne,
    /// The state's own number.
    State,
    /// 1 if `state & mask == 1`, and otherwise 0. A mask of 1 counts the odd states.
    LowBits(u8),
    /// A value for each state. States beyond the end of the list have value 0.
    Listed(Vec<u8>),
}

impl Values {
    #[inline]
    pub(crate) fn of(&self, state: u8) -> u8 {
        match self {
            Self::StateOne => (state == 1).into(),
            Self::State => state,
            Self::LowBits(mask) => (state & mask == 1).into(),
            Self::Listed(values) => values.get(usize::from(state)).copied().unwrap_or(0),
        }
    }
}

/// How the next state follows from the cell's state and the sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SumRule {
    BirthSurvival(BirthSurvival),
    Table(SumTable),
}

/// The sums that cause birth and survival. With more than two states, dying cells decay as in Generations rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BirthSurvival {
    pub(crate) birth: CountSet,
    pub(crate) survival: CountSet,
    pub(crate) states: u16,
}

/// The next state for each state (row) and sum (column). Consecutive equal rows are stored once, so that the
/// table stays in the CPU cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SumTable {
    pub(crate) entries: Vec<u8>,
    /// For each state, the index in `entries` at which its row starts.
    pub(crate) rows: Box<[u32; 256]>,
    states: u16,
}

impl WeightedSum {
    /// A birth and survival rule that sums the weights of the cells in state 1.
    pub(crate) fn counting_state_one(neighbourhood: Neighbourhood, decay: BirthSurvival) -> Self {
        Self { neighbourhood, values: Values::StateOne, outcome: SumRule::BirthSurvival(decay) }
    }

    /// A rule whose next state is `next(state, sum)`, computed in advance. No weight may be negative.
    pub(crate) fn with_table(
        neighbourhood: Neighbourhood,
        values: Values,
        states: u16,
        next: impl Fn(u8, usize) -> u8,
    ) -> Self {
        let each_state = || (0..=u8::MAX).take(states.into());
        let max_value = each_state().map(|state| values.of(state)).fold(0, u8::max);
        let row_len = neighbourhood.size() as usize * usize::from(max_value) + 1;
        let mut table = SumTable { entries: Vec::new(), rows: Box::new([0; 256]), states };
        for state in each_state() {
            let row: Vec<u8> = (0..row_len).map(|sum| next(state, sum)).collect();
            if !table.entries.ends_with(&row) {
                table.entries.extend(row);
            }
            table.rows[usize::from(state)] = (table.entries.len() - row_len) as u32;
        }
        Self { neighbourhood, values, outcome: SumRule::Table(table) }
    }

    pub(crate) fn states(&self) -> u16 {
        match &self.outcome {
            SumRule::BirthSurvival(decay) => decay.states,
            SumRule::Table(table) => table.states,
        }
    }

    /// The range of possible sums.
    pub(crate) fn sums(&self) -> RangeInclusive<i64> {
        let max_value = (0..=u8::MAX)
            .take(self.states().into())
            .map(|state| i64::from(self.values.of(state)))
            .fold(0, i64::max);
        self.neighbourhood.negative_weight_sum() * max_value..=self.neighbourhood.size() * max_value
    }

    /// The birth and survival conditions, if the rule has them and counts only the cells in state 1.
    pub(crate) fn state_one_conditions(&self) -> Option<&BirthSurvival> {
        match (&self.values, &self.outcome) {
            (Values::StateOne, SumRule::BirthSurvival(decay)) => Some(decay),
            _ => None,
        }
    }

    /// An equivalent rule that also counts the centre cell, if the centre is a gap in the neighbourhood. The rows
    /// of the neighbourhood then resemble each other more, so a kernel can reuse their partial sums.
    pub(crate) fn with_centre_counted(&self) -> Self {
        let weights = [[0, 0, 0], [0, 1, 0], [1, 0, 0]].map(|offset| self.neighbourhood.weight(0, offset));
        match self.state_one_conditions().filter(|_| weights == [0, 1, 1]) {
            Some(decay) => Self::counting_state_one(
                self.neighbourhood.clone().add_centre_weight(1),
                BirthSurvival { survival: decay.survival.plus(1), ..decay.clone() },
            ),
            None => self.clone(),
        }
    }

    #[inline]
    pub(super) fn next(&self, position: Point, cell: impl Fn(Offset) -> u8) -> u8 {
        let value = |offset| i64::from(self.values.of(cell(offset)));
        let sum =
            self.neighbourhood.at(position).iter().map(|&(offset, weight)| weight * value(offset)).sum();
        let state = cell([0; 3]);
        match &self.outcome {
            SumRule::BirthSurvival(BirthSurvival { birth, survival, states }) => {
                decay(state, if state == 0 { birth } else { survival }.contains(sum), *states)
            }
            SumRule::Table(table) => table.entries[table.rows[usize::from(state)] as usize + sum as usize],
        }
    }

    /// The equivalent [`MooreTable`], if the rule has range 1 and distinguishes only state 1 from other states.
    pub(super) fn to_moore_table(&self) -> Option<MooreTable> {
        let is_boolean = self.state_one_conditions().is_some() || self.states() == 2;
        let fits = self.neighbourhood.classes() == 1 && self.neighbourhood.radii() == [1, 1, 0];
        (is_boolean && fits).then(|| {
            MooreTable::new(self.states(), |index| {
                let cell = |offset| MooreTable::bit(offset).map_or(0, |bit| (index >> bit & 1) as u8);
                self.next(Point::default(), cell) == 1
            })
        })
    }
}

impl BirthSurvival {
    /// The transitions for these counts over an unweighted neighbourhood. B0, which needs a two-state rule, is
    /// emulated as in [`MooreTable::emulate_b0`].
    pub(crate) fn emulate_b0(self, neighbourhood: Neighbourhood) -> TransitionSchedule {
        if !self.birth.contains(0) {
            return WeightedSum::counting_state_one(neighbourhood, self).into();
        }
        let size = neighbourhood.size();
        let rule = |birth: &dyn Fn(i64) -> bool, survival: &dyn Fn(i64) -> bool| {
            let birth = (0..=size).filter(|&count| birth(count)).collect();
            let survival = (0..=size).filter(|&count| survival(count)).collect();
            WeightedSum::counting_state_one(neighbourhood.clone(), Self { birth, survival, states: 2 })
        };
        let is_born = |count| self.birth.contains(count);
        let survives = |count| self.survival.contains(count);
        if survives(size) {
            // The background stays live, so both the input and the output are complemented.
            return rule(&|count| !survives(size - count), &|count| !is_born(size - count)).into();
        }
        // The background is live in odd generations only.
        let complement_output = rule(&|count| !is_born(count), &|count| !survives(count));
        let complement_input = rule(&|count| survives(size - count), &|count| is_born(size - count));
        TransitionSchedule::alternating(complement_output.into(), complement_input.into())
    }
}
