//! MCell's 1D binary rules, such as `1d-binary:R1,W6E`: a range and a Wolfram code in hexadecimal.
//!
//! The cells within range, read from left to right as a binary number, select the bit of the code that gives
//! the next state. `H` is the number of states, of which those above 1 are decay states.

use super::fields::{Case, Fields};
use super::{ParseFailure, Parsed, invalid, state_count};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::{BirthSurvival, CountSet, Neighbourhood, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["R", "W", "H"], Case::Any)?;
    let written = fields.text("W").unwrap_or("6E").to_ascii_uppercase();
    let digits: Option<Vec<u32>> = written.chars().rev().map(|digit| digit.to_digit(16)).collect();
    let digits = digits.filter(|digits| !digits.is_empty()).ok_or(ParseFailure::NoMatch)?;
    let range = fields.number("R", 1..=4, 1)?;
    let states = state_count(fields.number("H", 0..=256, 0)?)?;
    let bits = digits.iter().flat_map(|digit| [1, 2, 4, 8].map(|bit| digit & bit != 0));
    let set_bits: CountSet =
        (0..).zip(bits).filter_map(|(number, is_set)| is_set.then_some(number)).collect();
    let code_bits = 2 << (2 * range);
    if set_bits.largest() >= Some(code_bits) {
        return invalid(format!("with range {range}, W has at most {} hexadecimal digits", code_bits / 4));
    }

    let code = Some(written.trim_start_matches('0')).filter(|code| !code.is_empty()).unwrap_or("0");
    let rulestring = format!(
        "1d-binary:R{range},W{code}{}",
        if states > 2 { format!(",H{states}") } else { String::new() }
    );
    // Weights that are powers of two make the sum equal to the cells read as a binary number.
    let neighbourhood = Neighbourhood::weighted((-range..=range).map(|x| ([x, 0, 0], 1 << (range - x))));
    let centre = 1 << range;
    let with_centre =
        |centre_bit: i64| set_bits.members().filter(|number| number & centre == centre_bit).collect();
    let counts = BirthSurvival { birth: with_centre(0), survival: with_centre(centre), states };
    let transition = WeightedSum::counting_state_one(neighbourhood, counts.clone());
    Ok(Definition::new(RuleFamily::Binary1d, rulestring, states, transition)
        .with_tiling(Tiling::Line)
        .with_explanation(
            "neighbours",
            format!("{range} on each side and the cell itself, read as a binary number"),
        )
        .describe_counts(&counts, ["as that number"; 2]))
}
