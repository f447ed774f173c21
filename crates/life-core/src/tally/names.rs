//! Tracks which objects of a census are not the objects that their apgcodes stand for in Life.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::apgcode::common_name;
use crate::ending::common_name_under;
use crate::rule::{Rule, split_suffix};

/// The cache is emptied at this size, so that a stream of many rules runs in bounded memory.
const MAX_CACHED_RULES: usize = 1 << 12;

thread_local! {
    /// Parsed rulestrings, since every game repeats its rule. `None` is a rule that needs a file.
    static RULES: RefCell<FxHashMap<String, Option<Rule>>> = RefCell::default();
}

/// The apgcodes that have a name in Life, but were counted under a rule in which they are other objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Unnamed(BTreeSet<String>);

impl Unnamed {
    /// Records the objects of a game under `rule`.
    #[inline]
    pub(super) fn add_game(&mut self, rule: &str, objects: &[(&str, u64)]) {
        if objects.is_empty() || is_life(rule) {
            return;
        }
        with_rule(rule, |rule| {
            for &(apgcode, _) in objects {
                if !self.0.contains(apgcode) && is_another_object(apgcode, rule) {
                    self.0.insert(apgcode.to_owned());
                }
            }
        });
    }

    /// Records an object of stored totals, whose games are known to include those of `rules`.
    ///
    /// If `is_complete`, the games had no other rule. A stored name alone proves nothing, because some totals have
    /// Life's names under every rule.
    pub(super) fn add_stored(&mut self, apgcode: &str, has_name: bool, rules: &[&str], is_complete: bool) {
        let differs =
            |rule: &&str| !is_life(rule) && with_rule(rule, |rule| is_another_object(apgcode, rule));
        let differs_in_all = !rules.is_empty() && rules.iter().all(differs);
        if differs_in_all || !has_name && !is_complete && common_name(apgcode).is_some() {
            self.0.insert(apgcode.to_owned());
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    pub(super) fn name_of(&self, apgcode: &str) -> Option<&'static str> {
        common_name(apgcode).filter(|_| !self.0.contains(apgcode))
    }
}

/// A game that gives no rule is taken to be Life, as a pattern is.
#[inline]
fn is_life(rule: &str) -> bool {
    matches!(split_suffix(rule).0, "B3/S23" | "")
}

fn is_another_object(apgcode: &str, rule: Option<&Rule>) -> bool {
    common_name(apgcode).is_some() && rule.and_then(|rule| common_name_under(apgcode, rule)).is_none()
}

fn with_rule<T>(text: &str, action: impl FnOnce(Option<&Rule>) -> T) -> T {
    RULES.with_borrow_mut(|rules| {
        if let Some(rule) = rules.get(text) {
            return action(rule.as_ref());
        }
        if rules.len() >= MAX_CACHED_RULES {
            rules.clear();
        }
        action(rules.entry(text.to_owned()).or_insert(text.parse().ok()).as_ref())
    })
}

#[cfg(test)]
mod tests {
    use crate::EndingKind;
    use crate::tally::{GameRecord, Tally};

    fn tally(name: &str, rules: &[&str]) -> Tally {
        let mut tally = Tally::default();
        for rule in rules {
            let game = GameRecord::new(EndingKind::Stable);
            tally.add(GameRecord { name: Some(name), rule, objects: &[("xs4_33", 1)], ..game }).unwrap();
        }
        tally
    }

    #[test]
    fn a_name_needs_every_game_to_agree_and_survives_storing() {
        for (rules, name) in [
            (&["B3/S23", "B36/S23", ""][..], Some("block")),
            (&["B2/S23H"], None),
            (&["B3/S23", "B2/S23H"], None),
            (&["FromAFile"], None),
        ] {
            for game in ["soup-1-0", "drawing"] {
                let tally = tally(game, rules);
                assert_eq!(tally.object_name("xs4_33"), name, "{rules:?}");
                let mut merged = Tally::default();
                merged.merge(Tally::from_json(&tally.to_json()).unwrap()).unwrap();
                assert_eq!(merged.to_json(), tally.to_json());
            }
        }
    }

    #[test]
    fn a_stored_name_is_corrected_by_the_stored_rule() {
        let name = |json: String| Tally::from_json(&json).unwrap().object_name("xs4_33");
        let stored = |rule| tally("soup-1-0", &[rule]).to_json();
        assert_eq!(name(stored("B3/S23").replace("B3/S23", "B2/S23H")), None);
        assert_eq!(name(stored("B2/S23H").replace("B2/S23H", "B3/S23")), Some("block"));
    }
}
