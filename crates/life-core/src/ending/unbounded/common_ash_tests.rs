//! Compares the fast path for ordinary soups with the general path, and with the reference engine.

use super::CommonAshClassifier;
use crate::ending::ash::object::ObjectCache;
use crate::ending::context::RuleContext;
use crate::ending::verdict::Budget;
use crate::engine::testing::soup;
use crate::{Cells, EngineKind, Pattern, Point, Rule, UniverseBuilder};

#[test]
fn an_ordinary_soup_ends_as_the_general_path_says() {
    let budget = Budget { generations: 1500, growth: 100_000, work: u64::MAX, stop: None };
    let rules = [
        ("B3/S23", 400),
        ("B36/S23", 60),
        ("B3/S2-i34q", 60),
        ("B2/S34H", 60),
        ("B2-a/S12", 30),
        ("B36/S125", 60),
    ];
    for (rulestring, soups) in rules {
        let rule: Rule = rulestring.parse().unwrap();
        let object_cache = &mut ObjectCache::new(RuleContext::new(&rule, 0, &Cells::default()));
        let mut fast = CommonAshClassifier::new(object_cache).unwrap();
        let mut compared = 0;
        for seed in 0..soups {
            let corner = Point::new(seed as i64 % 30 * 40, -(seed as i64));
            let cells = soup(3 + seed % 20, 3 + seed % 13, 0.45, seed, corner);
            let Some(ending) = fast.classify(&cells, budget, true, object_cache) else { continue };
            assert_eq!(
                ending,
                super::classify(&cells, budget, false, object_cache).unwrap().ending,
                "{rule} {seed}"
            );
            compared += 1;
            if ending.generation < 40 {
                let pattern = Pattern::try_new(cells, rule.clone()).unwrap();
                let mut reference =
                    UniverseBuilder::default().engine(EngineKind::Reference).start(pattern).unwrap();
                reference.step(ending.generation).unwrap();
                assert_eq!(reference.pattern().unwrap().population(), ending.population.into());
            }
        }
        assert!(compared > soups / 5, "only {compared} soups of {rule} took the fast path");
    }
}
