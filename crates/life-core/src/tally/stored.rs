//! The JSON form of a tally. Users keep these files, so every earlier version of the format must stay readable.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::coverage::{Coverage, Search};
use super::{CountWithExample, GameLimits, Interruption, Tally, TallyError};
use crate::ending::EndingKind;
use crate::soup::Shard;

const VERSION: u32 = 1;

/// The JSON object. Fields marked `skip_deserializing` are derived from the others, and are only for its readers.
#[derive(Serialize, Deserialize)]
struct StoredTally {
    /// Present in the totals that a census saves as it goes. Only that census can complete them.
    #[serde(default, skip_serializing)]
    resume: Option<IgnoredAny>,
    /// Present only in the totals of one rule, and null if their games did not say which.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule: Option<Option<String>>,
    games: u64,
    #[serde(skip_deserializing)]
    partial: bool,
    #[serde(serialize_with = "in_report_order")]
    ends: BTreeMap<String, u64>,
    total_steps: u128,
    #[serde(skip_deserializing)]
    average_steps: Option<f64>,
    longest: Option<Longest>,
    periods: BTreeMap<u64, u64>,
    lengths: BTreeMap<u64, u64>,
    objects: BTreeMap<String, Object>,
    searches: Vec<StoredSearch>,
    #[serde(default, skip_serializing_if = "GameLimits::is_default")]
    limits: GameLimits,
    repeats: u64,
    interrupted: bool,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Longest {
    name: Option<String>,
    steps: u64,
}

#[derive(Serialize, Deserialize)]
struct Object {
    count: u64,
    name: Option<String>,
    example: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredSearch {
    series: String,
    rule: String,
    /// The first and the last number of each range.
    soups: Vec<(u128, u128)>,
    /// Omitted once every shard is counted, so that a complete search has the same JSON whether or not it was sharded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    awaiting: Option<Sharding>,
}

/// The total numbers of shards and soups in a sharded search.
#[derive(Serialize, Deserialize)]
struct Sharding {
    shards: u64,
    soups: u128,
}

/// Reads only the version, so that a newer format is reported as such and not as a syntax error.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Writes every kind of ending, including those with no games, in the order of [`EndingKind::ALL`].
fn in_report_order<S: serde::Serializer>(
    ends: &BTreeMap<String, u64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(EndingKind::ALL.iter().map(|end| (end.as_str(), ends.get(end.as_str()).unwrap_or(&0))))
}

impl From<&Search> for StoredSearch {
    fn from(search: &Search) -> Self {
        let incomplete = search.first_shard.filter(|_| !search.gaps().is_empty());
        Self {
            series: search.series.clone(),
            rule: search.rule.clone(),
            soups: search.numbers.iter().map(|range| (range.start, range.end - 1)).collect(),
            awaiting: incomplete.map(|shard| Sharding { shards: shard.count, soups: shard.total }),
        }
    }
}

fn invalid(reason: impl ToString) -> TallyError {
    TallyError::Stored(reason.to_string())
}

fn read_coverage(searches: Vec<StoredSearch>, duplicates: u64) -> Result<Coverage, TallyError> {
    let mut coverage = Coverage { duplicates, ..Coverage::default() };
    for search in searches {
        let first_shard = search.awaiting.and_then(|sharding| Shard::new(1, sharding.shards, sharding.soups));
        for (first, last) in search.soups {
            if last < first || last == u128::MAX {
                return Err(invalid("a range of soups is backward"));
            }
            coverage.add_range(&search.series, &search.rule, first_shard, first..last + 1)?;
        }
    }
    Ok(coverage)
}

impl Tally {
    /// The totals as one line of JSON, which [`from_json`](Self::from_json) reads back.
    pub fn to_json(&self) -> String {
        self.to_labelled_json(None)
    }

    /// The JSON, with the key `rule` first if there is a label. An empty label is written as null.
    pub(super) fn to_labelled_json(&self, rule: Option<&str>) -> String {
        let mut objects = BTreeMap::new();
        for (apgcode, entry) in &self.objects {
            let name = self.object_name(apgcode).map(str::to_owned);
            let object = Object { count: entry.number, name, example: entry.example.clone() };
            objects.insert(apgcode.clone(), object);
        }
        let longest = self.longest.clone().map(|game| Longest { name: game.example, steps: game.number });
        let stored = StoredTally {
            resume: None,
            rule: rule.map(|rule| (!rule.is_empty()).then(|| rule.to_owned())),
            games: self.games(),
            partial: !self.gaps().is_empty(),
            ends: self.ends.iter().map(|(end, &games)| (end.to_string(), games)).collect(),
            total_steps: self.total_steps,
            average_steps: self.average_steps(),
            longest,
            periods: self.periods.clone(),
            lengths: self.lengths.clone(),
            objects,
            searches: self.coverage.searches.iter().map(StoredSearch::from).collect(),
            repeats: self.coverage.duplicates,
            limits: self.limits(),
            interrupted: self.is_interrupted(),
            version: VERSION,
        };
        // Serialising cannot fail, because every map key is a string or a number.
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// The JSON of each entry of `searches`.
    pub(crate) fn stored_searches(&self) -> impl Iterator<Item = String> {
        let searches = self.coverage.searches.iter().map(StoredSearch::from);
        searches.map(|search| serde_json::to_string(&search).unwrap_or_default())
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this version or an earlier one.
    pub fn from_json(json: &str) -> Result<Self, TallyError> {
        Ok(Self::from_labelled_json(json)?.0)
    }

    /// Reads a tally, and the value of its key `rule`.
    pub(super) fn from_labelled_json(json: &str) -> Result<(Self, Option<String>), TallyError> {
        let Versioned { version } = serde_json::from_str(json).map_err(invalid)?;
        if version > VERSION {
            return Err(invalid(format!("they are in format {version}, from a later version")));
        }
        let stored: StoredTally = serde_json::from_str(json).map_err(invalid)?;
        let mut tally = Self {
            total_steps: stored.total_steps,
            longest: stored.longest.map(|game| CountWithExample { number: game.steps, example: game.name }),
            periods: stored.periods,
            lengths: stored.lengths,
            coverage: Coverage { limits: stored.limits, ..read_coverage(stored.searches, stored.repeats)? },
            ..Self::default()
        };
        for (end, games) in stored.ends {
            if games > 0 {
                tally.ends.insert(end.parse().map_err(invalid)?, games);
            }
        }
        let only_rule =
            stored.rule.as_ref().and_then(Option::as_deref).or(tally.coverage.only_rule(stored.games));
        let rules = match only_rule {
            Some(rule) => vec![rule],
            None => tally.coverage.searches.iter().map(|search| search.rule.as_str()).collect(),
        };
        for (apgcode, object) in stored.objects {
            tally.unnamed.add_stored(&apgcode, object.name.is_some(), &rules, only_rule.is_some());
            tally.objects.insert(apgcode, CountWithExample { number: object.count, example: object.example });
        }
        if tally.games() != stored.games {
            return Err(invalid("the counts of endings do not add up to the number of games"));
        }
        if stored.interrupted {
            tally.interrupt();
        }
        if stored.resume.is_some() {
            tally.interruption = Interruption::Anywhere;
        }
        Ok((tally, stored.rule.flatten()))
    }
}
