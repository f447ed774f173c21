//! Partial totals from which a census can go on.
//!
//! They are ordinary interrupted totals whose first line starts with one more key, `resume`.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::soup::{Shard, SoupGenerator};
use crate::tally::{GameLimits, GroupedTally, Grouping, Tally, TallyError};

const KEY: &str = "{\"resume\":";

/// Where a census of one or more series has got to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The [fingerprint](Plan::fingerprint) of the census.
    pub census: String,
    /// The seed, so that a census which chose its own can go on with it.
    pub seed: u64,
    /// The index of the series that is being counted.
    pub series: usize,
    /// The number of the soup from which that series goes on. With symmetry, the totals hold the soups below this
    /// number and all their images.
    pub soup: u128,
    /// The number of games so far, which shows whether the file has lost a line.
    pub games: u64,
}

impl Checkpoint {
    /// The text of a file that holds this checkpoint and the `totals` up to it.
    pub fn to_text(&self, totals: &GroupedTally) -> String {
        let mut totals = totals.clone();
        totals.interrupt();
        let lines: String = totals.json_lines().map(|line| line + "\n").collect();
        // Serialising cannot fail, because every field is a string or a number.
        lines.replacen('{', &format!("{KEY}{},", serde_json::to_string(self).unwrap_or_default()), 1)
    }

    /// Splits what [`to_text`](Self::to_text) wrote into the checkpoint and the text of its totals, which are no longer
    /// marked as interrupted. Returns `None` for any other text.
    pub fn from_text(text: &str) -> Option<(Self, String)> {
        let (checkpoint, totals) = text.strip_prefix(KEY)?.split_once("},")?;
        let checkpoint = serde_json::from_str(&format!("{checkpoint}}}")).ok()?;
        // Quotes inside a JSON string are escaped, so this matches only the key.
        Some((checkpoint, format!("{{{totals}").replace("\"interrupted\":true", "\"interrupted\":false")))
    }
}

/// All that decides the totals of a census of one or more series. It tells which files belong to that census.
pub struct Plan {
    limits: GameLimits,
    grouping: Grouping,
    hash: Sha256,
    soups: u128,
    /// The hash of each series' entry in finished totals.
    searches: HashSet<[u8; 32]>,
}

impl Plan {
    /// A plan with no series yet.
    pub fn new(limits: GameLimits, grouping: Grouping) -> Self {
        let hash = Sha256::new_with_prefix(format!("{limits}\n{}\n", grouping.key().unwrap_or_default()));
        Self { limits, grouping, hash, soups: 0, searches: HashSet::new() }
    }

    /// Adds the next series.
    pub fn add(
        &mut self,
        generator: &SoupGenerator,
        numbers: Range<u128>,
        shard: Option<Shard>,
    ) -> Result<(), TallyError> {
        self.soups = self.soups.saturating_add(numbers.end - numbers.start);
        let mut tally = Tally::default();
        tally.record_soups(generator, numbers, shard, self.limits)?;
        let search: String = tally.stored_searches().collect();
        self.hash.update(format!("{search}\n{}\n", generator.rule().file().join("\n")));
        self.searches.extend(tally.stored_searches().map(|search| <[u8; 32]>::from(Sha256::digest(search))));
        Ok(())
    }

    /// A short text that differs between any two plans.
    pub fn fingerprint(&self) -> String {
        self.hash.clone().finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The totals that were saved with `checkpoint`, or `None` if they belong to another census or lack some lines.
    pub fn resume(&self, checkpoint: &Checkpoint, text: &str) -> Option<GroupedTally> {
        let totals = self.read(text).filter(|_| checkpoint.census == self.fingerprint())?;
        (totals.games() == checkpoint.games).then_some(totals)
    }

    /// Whether `text` is the finished totals of this census.
    pub fn is_finished_in(&self, text: &str) -> bool {
        self.read(text).is_some_and(|totals| {
            let searches = totals.tallies().flat_map(Tally::stored_searches);
            u128::from(totals.games()) == self.soups
                && totals
                    .tallies()
                    .all(|tally| tally.stored_searches().next().is_none() || tally.limits() == self.limits)
                && searches.map(|search| <[u8; 32]>::from(Sha256::digest(search))).collect::<HashSet<_>>()
                    == self.searches
                && totals.json_lines().eq(text.lines())
                && !text.contains("\"interrupted\":true")
        })
    }

    fn read(&self, text: &str) -> Option<GroupedTally> {
        let mut totals = GroupedTally::new(self.grouping);
        text.lines().try_for_each(|line| totals.merge_json(line)).ok().map(|()| totals)
    }
}
