//! A tally as JSON. Users keep these, so every later version must read every earlier one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::{CountWithExample, Tally, TallyError};
use crate::ending::{EndingKind, common_name};
use crate::soup::Shard;

const VERSION: u32 = 1;

/// Fields that follow from the others are written for the reader's sake, and not read back.
#[derive(Serialize, Deserialize)]
struct Stored {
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
    searches: Vec<Search>,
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
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    example: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Search {
    series: String,
    rule: String,
    /// The first and the last number of each range.
    soups: Vec<(u128, u128)>,
    /// Left out once every shard is in, so that the whole is the same as a search with no shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    awaiting: Option<Plan>,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    shards: u64,
    soups: u128,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn in_report_order<S: serde::Serializer>(
    ends: &BTreeMap<String, u64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(EndingKind::ALL.iter().map(|end| (end.as_str(), ends.get(end.as_str()).unwrap_or(&0))))
}

impl Tally {
    /// The totals as one line of JSON, from which nothing is lost.
    pub fn to_json(&self) -> String {
        let object = |(apgcode, entry): (&String, &CountWithExample)| {
            (
                apgcode.clone(),
                Object { count: entry.number, name: common_name(apgcode), example: entry.example.clone() },
            )
        };
        let searches = self.coverage.searches.iter().map(|search| Search {
            series: search.series.clone(),
            rule: search.rule.clone(),
            soups: search.numbers.iter().map(|range| (range.start, range.end - 1)).collect(),
            awaiting: search
                .plan
                .filter(|_| !search.gaps().is_empty())
                .map(|plan| Plan { shards: plan.count, soups: plan.total }),
        });
        let stored = Stored {
            games: self.games(),
            partial: !self.gaps().is_empty(),
            ends: self.ends.iter().map(|(end, &games)| (end.to_string(), games)).collect(),
            total_steps: self.total_steps,
            average_steps: self.average_steps(),
            longest: self
                .longest
                .clone()
                .map(|longest| Longest { name: longest.example, steps: longest.number }),
            periods: self.periods.clone(),
            lengths: self.lengths.clone(),
            objects: self.objects.iter().map(object).collect(),
            searches: searches.collect(),
            repeats: self.coverage.repeats,
            interrupted: self.is_interrupted,
            version: VERSION,
        };
        // Only a map whose keys are neither text nor numbers could fail.
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this version or an earlier one.
    pub fn from_json(json: &str) -> Result<Self, TallyError> {
        let refuse = |why: &dyn ToString| TallyError::Stored(why.to_string());
        let Versioned { version } = serde_json::from_str(json).map_err(|error| refuse(&error))?;
        if version > VERSION {
            return Err(refuse(&format!("they are in format {version}, from a later version")));
        }
        let stored: Stored = serde_json::from_str(json).map_err(|error| refuse(&error))?;

        let mut coverage = Coverage { repeats: stored.repeats, ..Coverage::default() };
        for Search { series, rule, soups, awaiting } in stored.searches {
            let plan = awaiting.and_then(|plan| Shard::new(1, plan.shards, plan.soups));
            for (first, last) in soups {
                let end = last
                    .checked_add(1)
                    .filter(|&end| first < end)
                    .ok_or_else(|| refuse(&"a range of soups is backward"))?;
                coverage.cover(&series, &rule, plan, first..end)?;
            }
        }
        let ends = stored
            .ends
            .into_iter()
            .filter(|&(_, games)| games > 0)
            .map(|(end, games)| Ok((end.parse().map_err(|error| refuse(&error))?, games)));
        let object =
            |(apgcode, Object { count, example, .. })| (apgcode, CountWithExample { number: count, example });
        let tally = Self {
            ends: ends.collect::<Result<_, TallyError>>()?,
            total_steps: stored.total_steps,
            longest: stored
                .longest
                .map(|longest| CountWithExample { number: longest.steps, example: longest.name }),
            periods: stored.periods,
            lengths: stored.lengths,
            objects: stored.objects.into_iter().map(object).collect(),
            coverage,
            is_interrupted: stored.interrupted,
        };
        if tally.games() == stored.games {
            Ok(tally)
        } else {
            Err(refuse(&"the ends do not add up to the games"))
        }
    }
}
