//! MCell's Neumann binary rules: one digit for the number of states, then a full transition table.
//!
//! The table is indexed by five states read as one number: the cell itself (most significant), then its north,
//! east, south and west neighbours.

use nom::character::complete::{digit1, one_of};
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::{ParseFailure, Parsed, VON_NEUMANN_IN_WORDS, invalid};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

/// A text with fewer digits is not taken for a damaged table. The smallest table has 32 digits.
const MIN_RECOGNISED_DIGITS: usize = 16;

pub(super) fn parse(text: &str) -> Parsed {
    let parsed: IResult<_, _> = all_consuming((one_of("234"), digit1)).parse(text);
    let (_, (first, digits)) = parsed?;
    let states = first as u8 - b'0';
    let table: Vec<u8> = digits.bytes().map(|digit| digit - b'0').collect();
    let base = i64::from(states);
    if table.len() as i64 != base.pow(5) || table.iter().any(|&state| state >= states) {
        let why =
            format!("with {states} states, {} digits follow the first, each below {states}", base.pow(5));
        return if table.len() < MIN_RECOGNISED_DIGITS { Err(ParseFailure::NoMatch) } else { invalid(why) };
    }
    // Weights that are powers of the base make the sum equal to the four low digits of the table index.
    let weights = [([0, -1, 0], base.pow(3)), ([1, 0, 0], base.pow(2)), ([0, 1, 0], base), ([-1, 0, 0], 1)];
    let next = |state: u8, sum: usize| table[usize::from(state) * base.pow(4) as usize + sum];
    let transition =
        WeightedSum::with_table(Neighbourhood::weighted(weights), Values::State, states.into(), next);
    Ok(Definition::new(RuleFamily::NeumannBinary, format!("neumann:{text}"), states.into(), transition)
        .with_explanation("neighbours", VON_NEUMANN_IN_WORDS)
        .with_explanation(
            "change",
            format!(
                "a table gives the next state for each of the {} cases of the cell and its neighbours",
                table.len()
            ),
        ))
}
