//! MCell's binary rules on one row, `1d-binary:R1,W6E`: Wolfram's code for any range, in hexadecimal.
//!
//! The cells within range, from the left, are the binary digits of a number. That bit of the code is the
//! next state. `H` is a number of states to decay through.

use super::fields::{Case, Fields};
use super::{ParseFailure, Parsed, invalid, state_count};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{CountSet, Decay, Neighbourhood, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["R", "W", "H"], Case::Any)?;
    let written = fields.text("W").unwrap_or("6E").to_ascii_uppercase();
    let digits: Option<Vec<u32>> = written.chars().rev().map(|digit| digit.to_digit(16)).collect();
    let digits = digits.filter(|digits| !digits.is_empty()).ok_or(ParseFailure::NoMatch)?;
    let (range, states) = (fields.number("R", 1..=4, 1)?, state_count(fields.number("H", 0..=256, 0)?)?);
    let bits = digits.iter().flat_map(|digit| [1, 2, 4, 8].map(|bit| digit & bit != 0));
    let live: CountSet = (0..).zip(bits).filter_map(|(number, is_set)| is_set.then_some(number)).collect();
    let rows = 2 << (2 * range);
    if live.most() >= Some(rows) {
        return invalid(format!("with range {range}, W has at most {} hexadecimal digits", rows / 4));
    }

    let code = Some(written.trim_start_matches('0')).filter(|code| !code.is_empty()).unwrap_or("0");
    let rulestring = format!(
        "1d-binary:R{range},W{code}{}",
        if states > 2 { format!(",H{states}") } else { String::new() }
    );
    let neighbourhood = Neighbourhood::weighted((-range..=range).map(|x| ([x, 0, 0], 1 << (range - x))));
    let centre = 1 << range;
    let having = |own: i64| live.members().filter(|number| number & centre == own).collect();
    let decay = Decay { birth: having(0), survival: having(centre), states };
    Ok(Definition::new(
        Family::LineBinary,
        rulestring,
        states,
        WeightedSum::firing(neighbourhood, decay.clone()),
    )
    .on(Tiling::Line)
    .saying("neighbours", format!("{range} on each side and the cell itself, read as a binary number"))
    .saying_counts(&decay, ["as that number"; 2]))
}
