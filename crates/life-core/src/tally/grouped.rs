//! Totals that are kept for each group of games, or pooled with a record of whether their rules differed.

use std::collections::BTreeMap;
use std::mem;

use serde::Deserialize;
use serde_json::Value;

use super::{CoverageGap, GameRecord, Interruption, Tally, TallyError};
use crate::rule::split_suffix;
use crate::soup::{SoupGenerator, SoupSpec, split_name};

/// Which games a [`GroupedTally`] adds together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// All of them.
    #[default]
    Pooled,
    /// Those with the same rule and grid.
    Rule,
    /// Soups with the same chance that a cell is live.
    Density,
    /// Soups of the same size.
    Size,
    /// Soups that start with the same number of live cells.
    Population,
}

impl Grouping {
    /// The name of the column or key that holds the group, or `None` if games are pooled.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::Pooled => None,
            Self::Rule => Some("rule"),
            Self::Density => Some("density"),
            Self::Size => Some("size"),
            Self::Population => Some("population"),
        }
    }

    /// The group with this label, or `None` if the label is not one of this grouping.
    fn group(self, label: &str) -> Option<Group> {
        let (rank, label) = match self {
            Self::Pooled => return None,
            Self::Rule => (0, Some(label).filter(|rule| !rule.is_empty())?.to_owned()),
            Self::Density => {
                let density =
                    label.parse::<f64>().ok().filter(|density| (0.0..=1.0).contains(density))?.abs();
                // The bits of numbers that are not negative are in the same order as the numbers.
                (density.to_bits(), density.to_string())
            }
            Self::Size => {
                let cells =
                    label.split('x').try_fold(1_u64, |cells, side| cells.checked_mul(side.parse().ok()?));
                (cells?, label.to_owned())
            }
            Self::Population => label.parse().ok().map(|cells: u64| (cells, cells.to_string()))?,
        };
        Some(Group { rank, label })
    }

    /// The group of all the soups of a series, if they have the same one.
    fn group_of_series(self, rule: &str, spec: Option<&SoupSpec>) -> Option<Group> {
        match self {
            Self::Rule => self.group(rule),
            Self::Density => self.group(&spec?.density()?.to_string()),
            Self::Size => self.group(&spec?.size_text()),
            Self::Pooled | Self::Population => None,
        }
    }
}

/// Groups sort by their number, if they have one, and then by their label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    rank: u64,
    label: String,
}

impl Group {
    fn of_population(cells: u64) -> Self {
        Self { rank: cells, label: cells.to_string() }
    }
}

/// The keys of stored totals that name their group, apart from `rule`.
#[derive(Deserialize)]
struct Labels {
    density: Option<Value>,
    size: Option<String>,
    population: Option<u64>,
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
    /// The games whose group is not known, or all the games if they are pooled. By population, it also records which
    /// soups all the groups have counted, because the soups of one population are scattered through their series.
    pool: Tally,
    groups: BTreeMap<Group, Tally>,
    /// The first two rules added together that differ in more than their grids.
    pooled_rules: Vec<String>,
    /// The rule of the last game, which spares the next game of that rule any further check.
    last_rule: String,
    /// The series of the last soup, which spares parsing the name of the next.
    last_series: (String, Option<SoupSpec>),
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

    /// Adds one game to its group. A soup's density, size and population follow from its name. Fails for the same
    /// reasons as [`Tally::add`].
    #[inline]
    pub fn add(&mut self, game: GameRecord<'_>) -> Result<(), TallyError> {
        self.record_rule(game.rule);
        let group = match self.grouping {
            Grouping::Pooled => return self.pool.add(game),
            Grouping::Rule => self.grouping.group(game.rule),
            _ => game.name.and_then(|name| self.group_of_soup(name)),
        };
        self.update(group, |tally| tally.add(game))
    }

    fn group_of_soup(&mut self, name: &str) -> Option<Group> {
        let (series, number) = split_name(name)?;
        if series != self.last_series.0 {
            self.last_series = (series.to_owned(), SoupSpec::of_soup(name).map(|(spec, _)| spec));
        }
        let spec = self.last_series.1.as_ref();
        match self.grouping {
            Grouping::Population => spec?.population(number).map(Group::of_population),
            grouping => grouping.group_of_series("", spec),
        }
    }

    /// Adds the totals of soups of one series. `population` is the number of cells that each of them starts with,
    /// and matters only by population. In that case the record of which soups were counted may be in any of the
    /// tallies, even one with no games. Fails for the same reasons as [`Tally::merge`].
    pub fn merge_series(
        &mut self,
        series: &SoupGenerator,
        population: Option<u64>,
        tally: Tally,
    ) -> Result<(), TallyError> {
        let rule = series.rule().to_string();
        self.record_rule(&rule);
        let group = match self.grouping {
            Grouping::Population => population.map(Group::of_population),
            grouping => grouping.group_of_series(&rule, Some(series.spec())),
        };
        self.update(group.filter(|_| tally.games() > 0), |totals| totals.merge(tally))
    }

    /// Adds totals that [`Tally::to_json`] or [`json_lines`](Self::json_lines) wrote. Totals without the key of this
    /// grouping belong to a group only if they list all their games as soups of that group.
    pub fn merge_json(&mut self, json: &str) -> Result<(), TallyError> {
        let (mut tally, rule) = Tally::from_labelled_json(json)?;
        let labels: Labels =
            serde_json::from_str(json).map_err(|error| TallyError::Stored(error.to_string()))?;
        let searches = &tally.coverage.searches;
        searches.iter().map(|search| &search.rule).chain(&rule).for_each(|rule| self.record_rule(rule));
        let label = match self.grouping {
            Grouping::Pooled => None,
            Grouping::Rule => rule,
            Grouping::Density => labels.density.map(|density| density.to_string()),
            Grouping::Size => labels.size,
            Grouping::Population => labels.population.map(|cells| cells.to_string()),
        };
        let group = label.and_then(|label| self.grouping.group(&label)).or_else(|| {
            let mut groups = searches
                .iter()
                .map(|search| self.grouping.group_of_series(&search.rule, search.spec().as_ref()));
            let first = groups.next()?;
            first
                .clone()
                .filter(|_| tally.coverage.accounts_for(tally.games()) && groups.all(|group| group == first))
        });
        // The first line by population lists the soups of all the lines, so its own games cannot account for them.
        if labels.population.is_some() && !tally.coverage.is_complete() {
            tally.interruption = tally.interruption.min(Interruption::WithinSearch);
        }
        self.update(group, |totals| totals.merge(tally))
    }

    /// Applies `change` to the totals of `group`, or to the pool.
    fn update(
        &mut self,
        group: Option<Group>,
        change: impl FnOnce(&mut Tally) -> Result<(), TallyError>,
    ) -> Result<(), TallyError> {
        let Some(group) = group else { return change(&mut self.pool) };
        let tally = self.groups.entry(group).or_default();
        if self.grouping != Grouping::Population {
            return change(tally);
        }
        swap_coverage(&mut self.pool, tally);
        let result = change(tally);
        swap_coverage(&mut self.pool, tally);
        result
    }

    /// Records that counting stopped early.
    pub fn interrupt(&mut self) {
        if self.grouping == Grouping::Population {
            return self.pool.interrupt_at(self.games());
        }
        if self.groups.is_empty() || self.pool.games() > 0 {
            self.pool.interrupt();
        }
        self.groups.values_mut().for_each(Tally::interrupt);
    }

    /// The number of games in all the groups.
    pub fn games(&self) -> u64 {
        self.tallies().fold(0, |sum, tally| sum.saturating_add(tally.games()))
    }

    /// The label and the totals of each group: rules in the order of their bytes, sizes by their number of cells, and
    /// the others in numerical order. Pooled games, and games whose group is not known, come last and have no label.
    pub fn groups(&self) -> impl Iterator<Item = (Option<&str>, &Tally)> {
        let has_pool = self.groups.is_empty() || self.pool.games() > 0;
        let groups = self.groups.iter().map(|(group, tally)| (Some(group.label.as_str()), tally));
        groups.chain(has_pool.then_some((None, &self.pool)))
    }

    /// Every tally that holds games or a record of which soups were counted. By population, only the last has that record.
    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.groups.values().chain([&self.pool])
    }

    /// The tally that records which soups `group` has counted, and what is missing from them.
    pub fn coverage_of<'a>(&'a self, group: &'a Tally) -> &'a Tally {
        if self.grouping == Grouping::Population { &self.pool } else { group }
    }

    /// The reasons why these totals do not cover a whole search.
    pub fn gaps(&self) -> Vec<CoverageGap> {
        let mut gaps: Vec<_> = self.tallies().flat_map(Tally::gaps).collect();
        gaps.dedup();
        gaps
    }

    /// Two different rules, without their grids, whose games were added together, if there are any.
    pub fn pooled_rules(&self) -> Option<[&str; 2]> {
        let [first, second] = &self.pooled_rules[..] else { return None };
        Some([first, second])
    }

    /// One line of JSON for each group. It is that of [`Tally::to_json`], after the key of the grouping. By population,
    /// the first line says which soups all the lines have counted.
    pub fn json_lines(&self) -> impl Iterator<Item = String> {
        self.groups().enumerate().map(|(index, (label, tally))| {
            let json = match self.grouping {
                Grouping::Pooled => return tally.to_json(),
                Grouping::Rule => return tally.to_labelled_json(Some(label.unwrap_or_default())),
                Grouping::Population => {
                    let (mut line, mut rest) = (tally.clone(), Tally::default());
                    if index == 0 {
                        rest.clone_from(&self.pool);
                    }
                    swap_coverage(&mut line, &mut rest);
                    line.to_json()
                }
                _ => tally.to_json(),
            };
            let value = match label {
                Some(size) if self.grouping == Grouping::Size => &format!("\"{size}\""),
                label => label.unwrap_or("null"),
            };
            json.replacen('{', &format!("{{\"{}\":{value},", self.grouping.key().unwrap_or_default()), 1)
        })
    }

    /// Notes a rule whose games are added to those of others.
    #[inline]
    fn record_rule(&mut self, rule: &str) {
        if self.grouping == Grouping::Rule || rule == self.last_rule {
            return;
        }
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

fn swap_coverage(first: &mut Tally, second: &mut Tally) {
    mem::swap(&mut first.coverage, &mut second.coverage);
    mem::swap(&mut first.interruption, &mut second.interruption);
}
