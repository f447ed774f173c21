//! Totals that are kept for each rule, or pooled with a record of whether their rules differed.

use std::collections::BTreeMap;

use super::{GameRecord, Tally, TallyError};
use crate::rule::split_suffix;

/// Which games a [`GroupedTally`] adds together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// All of them.
    #[default]
    Pooled,
    /// Those with the same rule and grid.
    Rule,
}

/// A [`Tally`] for each group of games.
///
/// ```
/// use life_core::tally::{GameRecord, GroupedTally, Grouping};
///
/// let mut tallies = GroupedTally::new(Grouping::Rule);
/// for rule in ["B36/S23", "B3/S23", "B36/S23"] {
///     let mut game = GameRecord::new(life_core::EndingKind::Death);
///     game.rule = rule;
///     tallies.add(game)?;
/// }
/// let games: Vec<_> = tallies.groups().map(|(rule, tally)| (rule, tally.games())).collect();
/// assert_eq!(games, [(Some("B3/S23"), 1), (Some("B36/S23"), 2)]);
/// # Ok::<(), life_core::tally::TallyError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GroupedTally {
    grouping: Grouping,
    /// The games whose rule is not known, or all the games if they are pooled.
    pool: Tally,
    by_rule: BTreeMap<String, Tally>,
    /// The first two rules in the pool that differ in more than their grids.
    pooled_rules: Vec<String>,
    /// The rule of the last pooled game, which spares the next game of that rule any further check.
    last_rule: String,
}

impl GroupedTally {
    /// Totals of no games.
    pub fn new(grouping: Grouping) -> Self {
        Self { grouping, ..Self::default() }
    }

    /// How the games are grouped.
    pub fn grouping(&self) -> Grouping {
        self.grouping
    }

    /// Adds one game to its group. Fails for the same reasons as [`Tally::add`].
    #[inline]
    pub fn add(&mut self, game: GameRecord<'_>) -> Result<(), TallyError> {
        self.group_for(game.rule).add(game)
    }

    /// Adds totals that [`Tally::to_json`] or [`json_lines`](Self::json_lines) wrote. Totals without the key `rule`
    /// belong to a rule only if they list all their games as soups of that rule.
    pub fn merge_json(&mut self, json: &str) -> Result<(), TallyError> {
        let (tally, label) = Tally::from_labelled_json(json)?;
        if self.grouping == Grouping::Pooled {
            for search in &tally.coverage.searches {
                self.record_pooled_rule(&search.rule);
            }
        }
        let rule = label.or_else(|| tally.coverage.only_rule(tally.games()).map(str::to_owned));
        self.group_for(&rule.unwrap_or_default()).merge(tally)
    }

    /// Records in every group that counting stopped early.
    pub fn interrupt(&mut self) {
        self.pool.interrupt();
        self.by_rule.values_mut().for_each(Tally::interrupt);
    }

    /// The number of games in all the groups.
    pub fn games(&self) -> u64 {
        self.groups().fold(0, |sum, (_, tally)| sum.saturating_add(tally.games()))
    }

    /// Each rule and its totals, in the order of the rulestrings' bytes. Pooled games, and games whose rule is not
    /// known, come last and have no rule.
    pub fn groups(&self) -> impl Iterator<Item = (Option<&str>, &Tally)> {
        let has_pool = self.by_rule.is_empty() || self.pool.games() > 0;
        let by_rule = self.by_rule.iter().map(|(rule, tally)| (Some(rule.as_str()), tally));
        by_rule.chain(has_pool.then_some((None, &self.pool)))
    }

    /// Two different rules, without their grids, whose games were added together, if there are any.
    pub fn pooled_rules(&self) -> Option<[&str; 2]> {
        let [first, second] = &self.pooled_rules[..] else { return None };
        Some([first, second])
    }

    /// One line of JSON for each group. It is that of [`Tally::to_json`], with the key `rule` unless games are pooled.
    pub fn json_lines(&self) -> impl Iterator<Item = String> {
        self.groups().map(|(rule, tally)| {
            tally.to_labelled_json((self.grouping == Grouping::Rule).then(|| rule.unwrap_or_default()))
        })
    }

    /// The totals that a game of `rule` goes to. An empty `rule` means that it is not known.
    #[inline]
    fn group_for(&mut self, rule: &str) -> &mut Tally {
        match self.grouping {
            Grouping::Rule if !rule.is_empty() => return self.by_rule.entry(rule.to_owned()).or_default(),
            Grouping::Pooled if rule != self.last_rule => self.record_pooled_rule(rule),
            _ => {}
        }
        &mut self.pool
    }

    fn record_pooled_rule(&mut self, rule: &str) {
        rule.clone_into(&mut self.last_rule);
        let (rule, _) = split_suffix(rule);
        if !rule.is_empty()
            && self.pooled_rules.len() < 2
            && self.pooled_rules.iter().all(|known| known != rule)
        {
            self.pooled_rules.push(rule.to_owned());
        }
    }
}
