//! Compares a census with the classifier, and the bit-sliced engine with the reference engine.

use proptest::prelude::*;

use super::*;
use crate::engine::Lanes;
use crate::engine::testing::{as_rule, config, levels, reference, rules_with_b0};
use crate::{Grid, Point, Rule, Size, SoupSpec};

fn grids(max_side: u64) -> impl Strategy<Value = Grid> {
    (1..=max_side, 1..=max_side, 0..8_usize).prop_map(|(width, height, kind)| {
        let kinds =
            ["P{w},{h}", "P{w},{h}", "T{w},{h}", "T{w},{h}", "T{w}+1,{h}", "K{w}*,{h}", "C{w},{h}", "S{w}"];
        let suffix = kinds[kind].replace("{w}", &width.to_string()).replace("{h}", &height.to_string());
        Grid::from_suffix(&suffix).unwrap()
    })
}

fn json(totals: &GroupedTally) -> Vec<String> {
    totals.json_lines().collect()
}

/// The totals of classifying the soups one by one.
fn expected(census: &Census, grouping: Grouping) -> Vec<String> {
    let (mut totals, mut classifier) = (GroupedTally::new(grouping), census.limits.classifier());
    for number in census.numbers.clone() {
        let soup = census.generator.soup(number).unwrap();
        let ending = classifier.classify(&soup);
        let objects = Vec::from_iter(ending.objects.iter().map(|(code, count)| (code.as_str(), *count)));
        let mut game = GameRecord::new(ending.end);
        (game.name, game.rule, game.objects) = (soup.name(), &census.rulestring, &objects);
        (game.steps, game.period) = (ending.steps(), ending.period);
        (game.shard, game.limits) = (census.shard, census.limits);
        totals.add(game).unwrap();
    }
    json(&totals)
}

/// The totals of the census, which is saved and resumed after every task.
fn actual(census: Census, grouping: Grouping) -> Vec<String> {
    let mut plan = Plan::new(census.limits, grouping);
    plan.add(&census.generator, census.numbers.clone(), census.shard).unwrap();
    let (mut totals, mut classifier) = (GroupedTally::new(grouping), census.limits.classifier());
    for task in census.tasks(0) {
        let checkpoint =
            Checkpoint { census: plan.fingerprint(), games: totals.games(), ..Checkpoint::default() };
        let text = checkpoint.to_text(&totals);
        assert!(!plan.is_finished_in(&text));
        let (checkpoint, text) = Checkpoint::from_text(&text).unwrap();
        totals = plan.resume(&checkpoint, &text).unwrap();
        task.run(&mut classifier).unwrap().add_to(&mut totals).unwrap();
    }
    assert!(plan.is_finished_in(&json(&totals).join("\n")));
    json(&totals)
}

#[test]
fn soups_of_the_classifier_have_the_same_examples() {
    let spec = SoupSpec::random(Size::square(6), Default::default(), None, 1).unwrap();
    let generator = SoupGenerator::new(Rule::default(), spec).unwrap();
    for grouping in [Grouping::Pooled, Grouping::Population] {
        let census = Census::new(generator.clone(), 0..60, None, GameLimits::default(), grouping);
        assert_eq!(expected(&census, grouping), actual(census, grouping));
    }
}

#[test]
fn the_symmetries_are_those_of_the_rule_and_the_grid() {
    for (rule, order) in [("B3/S23:P4,4", 8), ("B3/S23:T4,4", 128), ("B2/S34H:P4,4", 4), ("B3/S23:K4*,4", 1)]
    {
        let spec = SoupSpec::all(Size::square(4), Default::default()).unwrap();
        let generator = SoupGenerator::new(rule.parse().unwrap(), spec).unwrap();
        let boards = Boards::new(&generator, &(0..1 << 16), GameLimits::default()).unwrap();
        assert_eq!(boards.symmetries.order(), order, "{rule}");
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn boards_step_as_in_the_reference(table in rules_with_b0(), grid in grids(7), seed in any::<u64>()) {
        let spec = SoupSpec::random(grid.size().unwrap(), Default::default(), None, seed).unwrap();
        let generator = SoupGenerator::new(as_rule(table, grid), spec).unwrap();
        let mut boards = Boards::new(&generator, &(0..1), GameLimits::default()).unwrap();
        let lanes = (0..Lanes::COUNT).step_by(73);
        let (corner, width) = (boards.grid.bounds.top_left(), boards.grid.bounds.size().width() as i64);
        for level in levels() {
            boards.grid.level = level;
            let mut now = vec![Lanes::NONE; boards.grid.vectors];
            let mut before = now.clone();
            lanes.clone().for_each(|lane| boards.load(lane as u64, lane, &mut now).unwrap());
            for generation in 0..3 {
                boards.grid.step(generation, &mut now, &mut before);
                std::mem::swap(&mut now, &mut before);
            }
            for lane in lanes.clone() {
                let cells = reference(table, grid, &generator.cells(lane as u128).unwrap(), &[3]).remove(0);
                let live = (0..).zip(&boards.grid.cells).filter(|&(_, &index)| now[index].get(lane) == 1);
                let live = live.map(|(cell, _)| corner.plus(Point::new(cell % width, cell / width)));
                prop_assert_eq!(Vec::from_iter(live), Vec::from_iter(cells.states().map(|(point, _)| point)));
            }
        }
    }

    #[test]
    fn totals_are_those_of_the_classifier(
        table in rules_with_b0(),
        grid in grids(4),
        seed in prop::option::weighted(0.3, any::<u64>()),
        symmetry in prop::sample::select(&["C1", "C1", "C1", "D2_+1"]),
        shard in prop::option::weighted(0.3, 1_u64..=3),
        generations in prop::option::weighted(0.3, 0_u64..20),
        grouping in prop::sample::select(&[Grouping::Pooled, Grouping::Population]),
        level in prop::sample::select(levels()),
    ) {
        let size = grid.size().unwrap();
        let size = Size::new(size.width(), size.height().min(10 / size.width())).unwrap();
        let spec = match seed {
            Some(seed) => SoupSpec::random(size, symmetry.parse().unwrap(), None, seed),
            None => SoupSpec::all(size, symmetry.parse().unwrap()),
        };
        let generator = SoupGenerator::new(as_rule(table, grid), spec.unwrap()).unwrap();
        let total = generator.spec().count().unwrap_or(600);
        let shard = shard.and_then(|index| Shard::new(index, 3, total)).filter(|_| total > 3);
        let limits = GameLimits::new(generations, None, None);
        let mut census = Census::new(generator, shard.map_or(0..total, Shard::numbers), shard, limits, grouping);
        census.boards.iter_mut().for_each(|boards| boards.grid.level = level);
        prop_assert_eq!(expected(&census, grouping), actual(census, grouping));
    }
}
