//! Ranges of rules, such as `B3/S23..B36/S238`.

use std::str::FromStr;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::{Granularity, Rulespace};
use crate::rule::transition::MooreTable;
use crate::rule::transition::block::BlockRule;
use crate::rule::{Grid, Rule, RuleError};

/// One bit for each free transition of a range, set if a rule has that transition.
type Choices = [u64; 8];

/// The rules that have all the births and survivals of a least rule, and none that a greatest rule lacks.
///
/// The rules are outer-totalistic if both ends are, isotropic if both ends are, and otherwise MAP rules.
///
/// ```
/// let range: life_core::RuleRange = "B3/S23..B36/S238".parse()?;
/// let rules: Vec<_> = range.rules().map(|rule| rule.to_string()).collect();
/// assert_eq!(rules, ["B3/S23", "B36/S23", "B3/S238", "B36/S238"]);
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct RuleRange {
    space: Rulespace,
    least: MooreTable,
    /// For each [`MooreTable`] index, the number of the free transition that it belongs to, if any.
    transitions: Vec<Option<usize>>,
    free_transitions: usize,
}

impl RuleRange {
    /// The rules from `least` to `greatest`, which must be Life-like, isotropic, MAP or Generations rules with the
    /// same neighbourhood of range 1 and the same number of states. Their grids are ignored.
    pub fn new(least: &Rule, greatest: &Rule) -> Result<Self, RuleError> {
        let invalid = |why: &str| RuleError::invalid(&format!("{least}..{greatest}"), why);
        let Some((low, high)) = least.definition.block.zip(greatest.definition.block) else {
            return Err(invalid(
                "the ends of a range are Life-like, isotropic, MAP or Generations rules on squares or hexagons",
            ));
        };
        if low.neighbourhood != high.neighbourhood || low.table.states != high.table.states {
            return Err(invalid("the ends of a range must have the same neighbourhood and number of states"));
        }
        if (0..512).any(|index| low.table.lives(index) && !high.table.lives(index)) {
            return Err(invalid("the second rule must have every birth and survival of the first"));
        }
        let space = smallest_rulespace(low, high);
        let is_free = |index: usize| high.table.lives(index) && !low.table.lives(index);
        // Births come before survivals, and fewer neighbours before more.
        let key = |index: usize| {
            (index & MooreTable::CENTRE, space.neighbourhood.count(index), space.class_of(index))
        };
        let mut free: Vec<_> = (0..512).filter(|&index| is_free(index)).map(key).collect();
        free.sort_unstable();
        free.dedup();
        let transitions = (0..512).map(|index| free.binary_search(&key(index)).ok()).collect();
        Ok(Self { space, least: low.table, transitions, free_transitions: free.len() })
    }

    /// The number of births and survivals that a rule of the range may have or lack.
    pub fn free_transitions(&self) -> usize {
        self.free_transitions
    }

    /// The number of rules, which is 2 to the power of the free transitions, or `None` if that is 2^64 or more.
    pub fn count(&self) -> Option<u64> {
        1_u64.checked_shl(self.free_transitions as u32)
    }

    /// The rules on the infinite plane, from the least to the greatest as if counting in binary.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.sample(u64::MAX, 0)
    }

    /// `size` different rules, chosen at random. The same seed always gives the same rules. If the range has no more
    /// than `size` rules, the result is [`rules`](Self::rules).
    pub fn sample(&self, size: u64, seed: u64) -> impl Iterator<Item = Rule> {
        let count = self.count().unwrap_or(u64::MAX);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut seen = FxHashSet::default();
        (0..size.min(count)).filter_map(move |number| {
            let choices = if size >= count {
                [number, 0, 0, 0, 0, 0, 0, 0]
            } else {
                std::iter::repeat_with(|| self.random_choices(&mut rng))
                    .find(|&choices| seen.insert(choices))?
            };
            self.rule(&choices)
        })
    }

    fn random_choices(&self, rng: &mut Xoshiro256PlusPlus) -> Choices {
        let mut choices = Choices::default();
        for transition in 0..self.free_transitions {
            choices[transition / 64] |= (rng.next_u64() >> 63) << (transition % 64);
        }
        choices
    }

    fn rule(&self, choices: &Choices) -> Option<Rule> {
        self.space.rule(&MooreTable::new(self.space.states, |index| match self.transitions[index] {
            Some(transition) => choices[transition / 64] >> (transition % 64) & 1 == 1,
            None => self.least.lives(index),
        }))
    }
}

/// The rulespace with the fewest rules that has both `low` and `high`.
fn smallest_rulespace(low: BlockRule, high: BlockRule) -> Rulespace {
    let space =
        |granularity| Rulespace { neighbourhood: low.neighbourhood, granularity, states: low.table.states };
    [Granularity::Totalistic, Granularity::Isotropic]
        .map(space)
        .into_iter()
        .find(|space| space.contains(&low.table) && space.contains(&high.table))
        .unwrap_or(space(Granularity::Anisotropic))
}

/// Parses `LOW..HIGH`, where each end is a rulestring or a name.
impl FromStr for RuleRange {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let [least, greatest] = text.splitn(3, "..").collect::<Vec<_>>()[..] else {
            return Err(RuleError::invalid(
                text,
                "a range is two rules with .. between them, as in B3/S23..B36/S238",
            ));
        };
        let least: Rule = least.parse()?;
        let greatest: Rule = greatest.parse()?;
        if least.grid != Grid::Infinite || greatest.grid != Grid::Infinite {
            return Err(RuleError::invalid(text, "the ends of a range have no grid suffix"));
        }
        Self::new(&least, &greatest)
    }
}
