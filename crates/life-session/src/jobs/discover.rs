//! A short census of one rule, which gives the library patterns for any rule.
//!
//! Soups of several sizes are run on the infinite plane, because a rule that explodes leaves objects only from the
//! smallest. If they leave none, or the rule cannot run there, the finds are small tori that have begun to repeat.

use std::collections::BTreeMap;
use std::time::Duration;

use life_core::{
    Apgcode, Classifier, Ending, EndingKind, Grid, GridSpec, Pattern, Rule, RuleFamily, Tiling,
    common_name_under,
};
use serde_json::{Value, json};
use web_time::Instant;

use crate::error::Result;
use crate::start::{random_spec, soup};

/// The sides of the soups, which are taken in turn. They are even, as some tori must be.
const SIDES: [u64; 7] = [16, 4, 16, 6, 10, 2, 16];
const SIDES_3D: [u64; 7] = [4, 6, 4, 8, 6, 2, 4];
/// A Larger than Life object is some times wider than the rule's range.
const SIDES_LONG_RANGE: [u64; 7] = [16, 24, 12, 32, 20, 4, 48];
const DENSITIES: [Option<f64>; 3] = [None, Some(0.3), Some(0.7)];
/// These limits are far below the usual ones, so that soups which never settle take little of the time.
const MAX_GENERATIONS: u64 = 4000;
const MAX_GROWTH: u64 = 1500;
const MAX_WORK: u64 = 2_000_000;
const MAX_MILLISECONDS: u64 = 10_000;

/// The objects of some soups, each with its count, and the number of soups.
pub(super) fn census(classifier: Classifier, rule: &Rule, seed: u64, milliseconds: u64) -> Result<Value> {
    let mut classifier = classifier
        .max_generations(MAX_GENERATIONS)
        .max_growth(MAX_GROWTH)
        .max_work(MAX_WORK)
        .partial_census(true);
    let mut soups =
        Soups { rule, seed, time: Duration::from_millis(milliseconds.min(MAX_MILLISECONDS)), count: 0 };
    let mut finds = match rule.clone().with_grid(Grid::Infinite) {
        Ok(unbounded) => objects_on_the_plane(&mut classifier, &mut soups, &unbounded)?,
        Err(_) => Vec::new(),
    };
    if finds.is_empty() {
        finds = repeating_tori(&mut classifier, &mut soups)?;
    }
    Ok(json!({ "rule": rule.rulestring(), "soups": soups.count, "finds": finds }))
}

struct Soups<'a> {
    rule: &'a Rule,
    seed: u64,
    /// How long each kind of search goes on.
    time: Duration,
    count: usize,
}

impl Soups<'_> {
    /// Gives soups on `grid` to `visit` until the time is up, but at least one.
    fn for_each(&mut self, grid: GridSpec, mut visit: impl FnMut(Pattern) -> Result<()>) -> Result<()> {
        let started = Instant::now();
        loop {
            let turn = self.count + (self.seed % 1000) as usize;
            let side = |sides: &[u64]| sides[turn % sides.len()];
            let sides = match self.rule.tiling() {
                Tiling::Line => [2 * side(&SIDES), 1, 1],
                Tiling::Cubic => [side(&SIDES_3D); 3],
                _ if self.rule.family_kind() == RuleFamily::LargerThanLife => {
                    [side(&SIDES_LONG_RANGE), side(&SIDES_LONG_RANGE), 1]
                }
                _ => [side(&SIDES), side(&SIDES), 1],
            };
            let spec = random_spec(self.rule, sides, DENSITIES[turn % DENSITIES.len()], self.seed)?;
            visit(soup(self.rule, grid, spec, self.count as u128)?)?;
            self.count += 1;
            if started.elapsed() >= self.time {
                return Ok(());
            }
        }
    }
}

fn objects_on_the_plane(classifier: &mut Classifier, soups: &mut Soups, rule: &Rule) -> Result<Vec<Value>> {
    let mut counts = BTreeMap::<String, (Apgcode, u64)>::new();
    soups.for_each(GridSpec::Exactly(Grid::Infinite), |soup| {
        for (code, count) in classifier.classify(&soup).objects {
            counts.entry(code.to_string()).or_insert((code, 0)).1 += count;
        }
        Ok(())
    })?;
    // Each object is run alone, which both checks it and gives its period and speed.
    let describe = |(code, count): (Apgcode, u64)| {
        let object = Pattern::try_new(code.to_cells(rule).ok()?, rule.clone()).ok()?;
        let ending = classifier.classify(&object);
        let name = common_name_under(code.as_str(), rule);
        find(object, &ending, code.as_str(), name, count).filter(|_| ending.generation == 0)
    };
    Ok(counts.into_values().filter_map(describe).collect())
}

fn repeating_tori(classifier: &mut Classifier, soups: &mut Soups) -> Result<Vec<Value>> {
    // Nearly every board is different, so those of one size and period count as one.
    let mut boards = BTreeMap::new();
    soups.for_each(GridSpec::Torus, |soup| {
        let (ending, mut pieces) = classifier.split(&soup)?;
        if let (Some(period), Some(piece), Some(size)) =
            (ending.period, pieces.pop(), soup.rule().grid().size())
        {
            boards.entry(format!("{size} p{period}")).or_insert((piece.pattern, ending, 0)).2 += 1;
        }
        Ok(())
    })?;
    let describe = |(key, (board, ending, count)): (String, _)| find(board, &ending, &key, None, count);
    Ok(boards.into_iter().filter_map(describe).collect())
}

/// The library's entry for something that repeats. Finds with the same `key` are the same thing.
fn find(mut pattern: Pattern, ending: &Ending, key: &str, name: Option<&str>, count: u64) -> Option<Value> {
    let (period, rule) = (ending.period?, pattern.rule().clone());
    let kind = match ending.end {
        EndingKind::Stable => "still life".to_owned(),
        EndingKind::Oscillation => format!("p{period} oscillator"),
        EndingKind::Spaceship => format!("p{period} spaceship"),
        _ => return None,
    };
    let mut about = format!("{kind}, {} cells", pattern.population());
    if let Some(displacement) = ending.displacement.filter(|_| ending.end == EndingKind::Spaceship) {
        about += &format!(", moving {}", rule.tiling().describe_movement(displacement, period));
    }
    about += &rule.grid().size().map_or(format!(": {key}"), |size| format!(", on a {size} torus"));
    pattern.set_name(name.unwrap_or(&kind));
    pattern.set_comments([about]);
    let mut entry = library_entry(name.unwrap_or(&kind), &pattern)?;
    entry["key"] = key.into();
    entry["count"] = count.into();
    entry["kind"] = ending.end.as_str().into();
    entry["rle"] = pattern.to_string().into();
    Some(entry)
}

/// What the library shows of a pattern, with the cells for its thumbnail as runs of `[x, y, z, length, state]`.
pub(crate) fn library_entry(name: &str, pattern: &Pattern) -> Option<Value> {
    let runs = pattern.cells().ok()?.runs();
    let runs: Vec<_> =
        runs.map(|run| (run.start.x, run.start.y, run.start.z, run.length, run.state)).collect();
    Some(json!({
        "name": name,
        "about": pattern.comments().collect::<Vec<_>>().join(" "),
        "rule": pattern.rule().rulestring(),
        "hasOwnGrid": pattern.rule().grid() != Grid::Infinite,
        "tiling": life_draw::web::tiling_name(pattern.rule().tiling()),
        "runs": runs,
    }))
}

#[cfg(test)]
mod tests {
    use life_core::RuleSpec;

    use super::*;

    #[test]
    fn every_kind_of_rule_gets_patterns_that_repeat_as_they_say() {
        let rules = [
            "Life",
            "B2/S35H",
            "B4/S456L",
            "B346/S23P",
            "3D4555",
            "StarWars",
            "Seeds",
            "Cyclic spirals",
            "Critters",
            "Rug",
            "Rule 110",
            "Bugs",
            "Career",
            "B0123478/S01234678",
        ];
        for text in rules {
            let rule = text.parse::<RuleSpec>().unwrap().rule().clone();
            let finds = (0..300).find_map(|seed| {
                let census = census(Classifier::default(), &rule, seed, 0).unwrap();
                census["finds"].as_array().filter(|finds| !finds.is_empty()).cloned()
            });
            for find in finds.unwrap_or_else(|| panic!("{text} has no pattern")) {
                let ending = Classifier::default().classify(&find["rle"].as_str().unwrap().parse().unwrap());
                assert_eq!(
                    (ending.end.as_str(), ending.generation),
                    (find["kind"].as_str().unwrap(), 0),
                    "{find}"
                );
            }
        }
    }
}
