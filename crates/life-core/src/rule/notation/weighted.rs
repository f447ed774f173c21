//! MCell's Weighted Life, `weighted:NW0,NN2,...,HI0,RS2,RB3`: a weight for each cell of the 3x3 block.

use super::fields::{Case, Fields, listed};
use super::{Parsed, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{CountSet, Decay, Neighbourhood, WeightedSum};

/// The cells of the block in reading order, then the states, survival and birth.
const KEYS: [&str; 12] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"];

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &KEYS, Case::Any)?;
    let weight = |&key: &&str| fields.number(key, -256..=256, i64::from(key != "ME"));
    let weights: Vec<_> = KEYS[..9].iter().map(weight).collect::<Parsed<_>>()?;
    let states = state_count(fields.number("HI", 0..=256, 0)?)?;
    // MCell accepts birth on 0, and does nothing about it.
    let (survival, birth) = (fields.counts("RS", 0..=2048)?, fields.counts("RB", 0..=2048)?.within(1..=2048));

    let placed: String = KEYS.iter().zip(&weights).map(|(key, weight)| format!("{key}{weight},")).collect();
    let rulestring = format!(
        "weighted:{placed}HI{}{}{}",
        written_states(states),
        listed("RS", &survival),
        listed("RB", &birth)
    );
    let neighbourhood =
        Neighbourhood::weighted(Neighbourhood::offsets_within([1, 1, 0]).zip(weights.iter().copied()));
    // It also takes a sum below 0 as 0.
    let below_0 = survival.contains(0).then_some(neighbourhood.deficit()..=0);
    let decay =
        Decay { birth, survival: CountSet::new(survival.ranges().iter().cloned().chain(below_0)), states };
    let rows: Vec<_> = weights.chunks(3).map(|row| format!("{} {} {}", row[0], row[1], row[2])).collect();
    Ok(Definition::new(
        Family::Weighted,
        rulestring,
        states,
        WeightedSum::firing(neighbourhood, decay.clone()),
    )
    .saying("neighbours", format!("the 3x3 block, whose rows weigh {}", rows.join(", ")))
    .saying_counts(&decay, ["as the total weight"; 2]))
}
