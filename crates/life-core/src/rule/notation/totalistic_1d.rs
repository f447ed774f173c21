//! MCell's 1D totalistic rules, such as `1d-totalistic:R2,C0,M1,S1,S3,B2`: range, number of states, whether a cell
//! counts itself, and one field for each survival and birth count.

use super::fields::{Case, Fields, format_counts};
use super::{Parsed, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::{BirthSurvival, Neighbourhood, WeightedSum};

/// MCell's limit on the range, in cells.
const MAX_RANGE: i64 = 10;
const MAX_COUNT: i64 = 2 * MAX_RANGE + 1;

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["R", "C", "M", "S", "B"], Case::Any)?;
    let survival = fields.counts("S", 0..=MAX_COUNT)?;
    let birth = fields.counts("B", 0..=MAX_COUNT)?;
    let range = fields.number("R", 1..=MAX_RANGE, 2)?;
    let middle = fields.number("M", 0..=1, 1)?;
    let states = state_count(fields.number("C", 0..=256, 0)?)?;
    let rulestring = format!(
        "1d-totalistic:R{range},C{},M{middle}{}{}",
        written_states(states),
        format_counts("S", &survival),
        format_counts("B", &birth)
    );
    let neighbourhood = Neighbourhood::filtered([range, 0, 0], |_| true);
    let counts = BirthSurvival { birth, survival, states };
    let transition = WeightedSum::counting_state_one(neighbourhood.add_centre_weight(middle), counts.clone());
    Ok(Definition::new(RuleFamily::Totalistic1d, rulestring, states, transition)
        .with_tiling(Tiling::Line)
        .with_explanation(
            "neighbours",
            format!("{range} on each side{}", if middle == 1 { ", and the cell itself" } else { "" }),
        )
        .describe_counts(&counts, ["of those live"; 2]))
}
