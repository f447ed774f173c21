//! MCell's Weighted Life, `weighted:NW0,NN2,...,HI0,RS2,RB3`: a weight for each cell of the 3x3 block.

use super::fields::{Case, Fields, format_counts};
use super::{Parsed, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{BirthSurvival, CountSet, Neighbourhood, WeightedSum};

/// The keys for the nine weights in reading order, then for the number of states, survival and birth.
const KEYS: [&str; 12] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"];

/// MCell's limits on the magnitude of a weight, and on a sum in a birth or survival condition.
const MAX_WEIGHT: i64 = 256;
const MAX_SUM: i64 = 2048;

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &KEYS, Case::Any)?;
    // By default the centre (`ME`) has weight 0 and every neighbour has weight 1.
    let weight = |&key: &&str| fields.number(key, -MAX_WEIGHT..=MAX_WEIGHT, i64::from(key != "ME"));
    let weights: Vec<_> = KEYS[..9].iter().map(weight).collect::<Parsed<_>>()?;
    let states = state_count(fields.number("HI", 0..=256, 0)?)?;
    let survival = fields.counts("RS", 0..=MAX_SUM)?;
    // MCell accepts `RB0` but ignores it.
    let birth = fields.counts("RB", 0..=MAX_SUM)?.within(1..=MAX_SUM);

    let weight_fields: String =
        KEYS.iter().zip(&weights).map(|(key, weight)| format!("{key}{weight},")).collect();
    let rulestring = format!(
        "weighted:{weight_fields}HI{}{}{}",
        written_states(states),
        format_counts("RS", &survival),
        format_counts("RB", &birth)
    );
    let neighbourhood =
        Neighbourhood::weighted(Neighbourhood::offsets_within([1, 1, 0]).zip(weights.iter().copied()));
    // MCell treats a negative sum as 0, so `RS0` also covers every negative sum.
    let negative_sums = survival.contains(0).then_some(neighbourhood.negative_weight_sum()..=0);
    let counts = BirthSurvival {
        birth,
        survival: CountSet::new(survival.ranges().iter().cloned().chain(negative_sums)),
        states,
    };
    let rows: Vec<_> = weights.chunks(3).map(|row| format!("{} {} {}", row[0], row[1], row[2])).collect();
    let transition = WeightedSum::counting_state_one(neighbourhood, counts.clone());
    Ok(Definition::new(RuleFamily::WeightedLife, rulestring, states, transition)
        .with_explanation("neighbours", format!("the 3x3 block, whose rows weigh {}", rows.join(", ")))
        .describe_counts(&counts, ["as the total weight"; 2]))
}
