//! Decides whether an object has its name under a rule other than its home rule, which for most is Conway's Life.
//!
//! An apgcode gives one phase and no rule, so the same code can stand for different objects. The name holds if the
//! cells have the same tiling and go through the same phases as in the home rule.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::apgcode::{Apgcode, common_name, home_rule};
use crate::engine::UniverseBuilder;
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};

/// The cache is emptied at this size, so that a stream of many rules runs in bounded memory.
const MAX_CACHED: usize = 1 << 14;

thread_local! {
    /// Whether a name holds under a rule. A census asks about the same few objects in every game.
    static CACHE: RefCell<FxHashMap<(Rule, &'static str), bool>> = RefCell::default();
}

/// The [name](common_name) of the object with this apgcode, if it is the same object under `rule`.
///
/// ```
/// use life_core::common_name_under;
///
/// assert_eq!(common_name_under("xq4_153", &"B36/S23".parse()?), Some("glider"));
/// assert_eq!(common_name_under("xs4_33", &"B2/S23H".parse()?), None);
/// # Ok::<(), life_core::RuleError>(())
/// ```
pub fn common_name_under(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let name = common_name(apgcode)?;
    if rule.is_life() && !apgcode.contains(char::is_uppercase) {
        return Some(name);
    }
    let holds = CACHE.with_borrow_mut(|cache| {
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        let check = || evolves_as_at_home(apgcode, rule).unwrap_or(false);
        *cache.entry((rule.clone(), name)).or_insert_with(check)
    });
    holds.then_some(name)
}

/// `None` if the object cannot be run under `rule` on the infinite plane.
fn evolves_as_at_home(apgcode: &str, rule: &Rule) -> Option<bool> {
    let home: Rule = home_rule(apgcode).parse().ok()?;
    if home.tiling() != rule.tiling() {
        return Some(false);
    }
    let cells = apgcode.parse::<Apgcode>().ok()?.to_cells(&home).ok()?;
    let rule = rule.base_rule().unwrap_or_else(|| rule.clone()).with_grid(Grid::Infinite).ok()?;
    let (prefix, _) = apgcode.split_once('_')?;
    let period: u64 = if prefix.starts_with("xs") { 1 } else { prefix.get(2..)?.parse().ok()? };
    // A rule that alternates must give each phase in both even and odd generations.
    let generations = period * rule.schedule().period();
    let start = |rule| UniverseBuilder::default().start(Pattern::try_new(cells.clone(), rule).ok()?).ok();
    let mut at_home = start(home)?;
    let mut in_rule = start(rule)?;
    for _ in 0..generations {
        at_home.step(1_u64).ok()?;
        in_rule.step(1_u64).ok()?;
        if at_home.pattern().ok()?.cells().ok()? != in_rule.pattern().ok()?.cells().ok()? {
            return Some(false);
        }
    }
    Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::apgcode::common_names;

    #[test]
    fn every_name_holds_under_a_rule_that_only_adds_marks_to_life() {
        let rule = "LifeHistory".parse().unwrap();
        for (apgcode, name) in common_names() {
            assert_eq!(common_name_under(apgcode, &rule), Some(name));
        }
    }

    #[test]
    fn a_name_holds_only_where_every_phase_is_the_same() {
        for (apgcode, rule, name) in [
            ("xp2_7", "B36/S23:T20,20", Some("blinker")),
            ("xs4_33", "B2/S2V", Some("block")),
            ("xs4_33", "B2/S23H", None),
            ("xs4_33", "B346/S23P", None),
            // Without survival the row of three loses its centre.
            ("xp2_7", "B3/S3", None),
            // The beacon's two inner cells die with four neighbours in Life.
            ("xp2_318c", "B3/S234", None),
        ] {
            assert_eq!(common_name_under(apgcode, &rule.parse().unwrap()), name, "{apgcode} {rule}");
        }
    }
}
