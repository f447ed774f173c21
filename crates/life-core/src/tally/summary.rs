//! What totals say in brief: shares with their margins of error, a rule's character, and what was run.

use std::collections::BTreeSet;

use super::coverage::Search;
use super::{GroupedTally, Grouping, Tally};
use crate::ending::EndingKind;
use crate::rule::{Character, Grid, Rule, split_suffix};
use crate::soup::SoupSpec;
use crate::text::excerpt;

/// Games that average this many steps or more are chaotic.
const CHAOTIC_STEPS: f64 = 200.0;
/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z_95: f64 = 1.959_964;

/// Some of the games of a tally, as a part of all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    games: f64,
    total: f64,
}

impl Share {
    /// The share, from 0 to 1.
    pub fn fraction(self) -> f64 {
        self.games / self.total
    }

    /// The Wilson score interval, which holds the true share of 95% of random samples. Unlike the normal
    /// approximation, it has a width at shares of 0 and 1.
    pub fn interval(self) -> [f64; 2] {
        let Self { games, total } = self;
        let squared = Z_95 * Z_95;
        let spread = Z_95 * (games * (1.0 - self.fraction()) + squared / 4.0).sqrt();
        [-spread, spread].map(|offset| ((games + squared / 2.0 + offset) / (total + squared)).clamp(0.0, 1.0))
    }

    /// The distance from the share to the farther end of its [`interval`](Self::interval).
    pub fn margin(self) -> f64 {
        let [low, high] = self.interval();
        (self.fraction() - low).max(high - self.fraction())
    }
}

impl Tally {
    /// `games` as a share of all the games.
    pub fn share(&self, games: u64) -> Share {
        let total = self.games().max(1);
        Share { games: games.min(total) as f64, total: total as f64 }
    }

    /// The number of games that grow or are undecided. They have no length and no final objects.
    pub fn unsettled_games(&self) -> u64 {
        self.games_ending(EndingKind::Growth).saturating_add(self.games_ending(EndingKind::Undecided))
    }

    /// Exploding if more than half of the games grow or are undecided, else chaotic if they average 200 steps or more,
    /// else stable. This is meant for 16x16 soups on the infinite plane. `None` if there are no games.
    pub fn character(&self) -> Option<Character> {
        if self.unsettled_games() > self.games() / 2 {
            Some(Character::Exploding)
        } else if self.average_steps().is_some_and(|steps| steps >= CHAOTIC_STEPS) {
            Some(Character::Chaotic)
        } else {
            (self.games() > 0).then_some(Character::Stable)
        }
    }
}

impl GroupedTally {
    /// The searches that `group` was counted from, unless some of its games are not their soups.
    fn searches_of<'a>(&'a self, group: &'a Tally) -> Option<&'a [Search]> {
        let games = if self.grouping() == Grouping::Population { self.games() } else { group.games() };
        let coverage = &self.coverage_of(group).coverage;
        coverage.accounts_for(games).then_some(&coverage.searches)
    }

    /// Whether the games of `group` are a random sample, so that its shares have margins of error.
    ///
    /// Soups with gaps in their numbers may have been picked for their endings, and the points of a sweep share their
    /// random numbers, so neither is a sample.
    pub fn is_sample(&self, group: &Tally) -> bool {
        let Some(searches @ [first, ..]) = self.searches_of(group) else { return false };
        let kind = |search: &Search| {
            let spec = search.spec()?;
            Some((search.rule.clone(), spec.size_text(), spec.density()?, spec.symmetry()))
        };
        let is_unpicked = |search: &Search| search.first_shard.is_some() || search.numbers.len() == 1;
        let first = kind(first);
        first.is_some()
            && group.games() > 1
            && self.coverage_of(group).duplicates() == 0
            && searches.iter().all(|search| is_unpicked(search) && kind(search) == first)
    }

    /// What was run, such as `random 16x16 soups (density 50%, seed 1) under B3/S23`. `None` unless every game is a soup.
    pub fn describe(&self) -> Option<String> {
        let mut searches = Vec::new();
        let groups = if self.grouping() == Grouping::Population { 1 } else { usize::MAX };
        for (_, group) in self.groups().take(groups) {
            searches.extend(self.searches_of(group)?);
        }
        let specs: Vec<_> = searches.iter().map(|search| search.spec()).collect::<Option<_>>()?;
        let sizes = span(specs.iter().map(|spec| ((spec.size().area(), spec.depth()), spec.size_text())))?;
        let soups = if specs.iter().all(|spec| spec.count().is_none()) {
            format!("random {sizes} soups")
        } else if self.tallies().all(|tally| tally.coverage.is_complete())
            && specs.iter().all(|spec| spec.count().is_some())
        {
            format!("every {sizes} board")
        } else {
            format!("some {sizes} boards")
        };
        let percentage = |density: f64| (density.to_bits(), format!("{}%", (density * 1e6).round() / 1e4));
        let symmetries = specs.iter().map(SoupSpec::symmetry).filter(|symmetry| !symmetry.is_trivial());
        let settings = [
            ("density", span(specs.iter().filter_map(SoupSpec::density).map(percentage))),
            ("symmetry", span(symmetries.map(|symmetry| ((), symmetry.to_string())))),
            ("seed", span(specs.iter().filter_map(SoupSpec::seed).map(|seed| (seed, seed.to_string())))),
        ];
        let settings: Vec<_> =
            settings.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?))).collect();
        let settings =
            if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(", ")) };
        Some(format!("{soups}{settings} under {}", describe_rules(&searches)))
    }
}

/// The text of the only value, or `LOW to HIGH`.
fn span<K: Ord>(values: impl Iterator<Item = (K, String)>) -> Option<String> {
    let mut values: BTreeSet<_> = values.collect();
    let (_, low) = values.pop_first()?;
    Some(values.last().map_or(low.clone(), |(_, high)| format!("{low} to {high}")))
}

/// The rule or the number of rules, and their grid if it is bounded.
fn describe_rules(searches: &[&Search]) -> String {
    let (rules, grids): (BTreeSet<_>, BTreeSet<_>) =
        searches.iter().map(|search| search.rule.split_at(split_suffix(&search.rule).0.len())).unzip();
    let rule = match Vec::from_iter(rules)[..] {
        [rule] => excerpt(rule),
        ref rules => format!("{} rules", rules.len()),
    };
    let all_start = |prefix| grids.iter().all(|grid| grid.starts_with(prefix));
    let grid = match Vec::from_iter(grids.iter().copied())[..] {
        [""] => return rule,
        [suffix] => match searches[0].rule.parse().map(|rule: Rule| rule.grid()) {
            Ok(Grid::Plane(size)) => format!("on a bounded plane ({size})"),
            Ok(Grid::Torus(size)) => format!("on a torus ({size})"),
            Ok(grid) => grid.in_words(),
            Err(_) => format!("on the grid {}", excerpt(suffix)),
        },
        _ if all_start(":T") => "on tori".to_owned(),
        _ if all_start(":P") => "on bounded planes".to_owned(),
        _ => "on several grids".to_owned(),
    };
    format!("{rule} {grid}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::GameRecord;

    fn tally(games: &[(EndingKind, Option<u64>)]) -> Tally {
        let mut tally = Tally::default();
        for &(end, steps) in games {
            tally.add(GameRecord { steps, ..GameRecord::new(end) }).unwrap();
        }
        tally
    }

    #[test]
    fn character_changes_at_its_thresholds() {
        let (short, long) = ((EndingKind::Death, Some(199)), (EndingKind::Death, Some(200)));
        let (growth, undecided) = ((EndingKind::Growth, None), (EndingKind::Undecided, None));
        assert_eq!(tally(&[]).character(), None);
        assert_eq!(tally(&[short, long]).character(), Some(Character::Stable));
        assert_eq!(tally(&[long, growth]).character(), Some(Character::Chaotic));
        assert_eq!(tally(&[long, growth, undecided]).character(), Some(Character::Exploding));
    }

    #[test]
    fn the_interval_is_wilsons() {
        for (games, total, want) in [(50.0, 100.0, [4038.0, 5962.0]), (0.0, 20.0, [0.0, 1611.0])] {
            assert_eq!(Share { games, total }.interval().map(|end| (end * 1e4).round()), want);
        }
    }

    #[test]
    fn only_unpicked_random_soups_of_one_kind_are_a_sample() {
        for (names, want) in [
            (["soup-1-0", "soup-1-1"], true),
            (["soup-1-0", "soup-2-0"], true),
            (["soup-1-0", "soup-1-5"], false),
            (["soup-1-0", "soup-1-0"], false),
            (["soup-1-0", "soup-d0.3-1-0"], false),
            (["soup-1-0", "glider"], false),
            (["all-2x2-0", "all-2x2-1"], false),
        ] {
            let mut totals = GroupedTally::default();
            for name in names {
                totals.add(GameRecord { name: Some(name), ..GameRecord::new(EndingKind::Death) }).unwrap();
            }
            assert_eq!(totals.groups().all(|(_, group)| totals.is_sample(group)), want, "{names:?}");
        }
    }
}
