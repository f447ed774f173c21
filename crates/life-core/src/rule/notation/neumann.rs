//! MCell's Neumann binary rules: the number of states, then the next state for every case of five cells.
//!
//! The cell itself and those to its north, east, south and west are the digits of the case's number.

use nom::character::complete::{digit1, one_of};
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::{ParseFailure, Parsed, VON_NEUMANN, invalid};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let parsed: IResult<_, _> = all_consuming((one_of("234"), digit1)).parse(text);
    let (_, (first, digits)) = parsed?;
    let states = first as u8 - b'0';
    let (table, base) = (digits.bytes().map(|digit| digit - b'0').collect::<Vec<_>>(), i64::from(states));
    if table.len() as i64 != base.pow(5) || table.iter().any(|&state| state >= states) {
        let why =
            format!("with {states} states, {} digits follow the first, each below {states}", base.pow(5));
        return if table.len() < 16 { Err(ParseFailure::NoMatch) } else { invalid(why) };
    }
    let weights = [[0, -1, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0]]
        .into_iter()
        .zip([3, 2, 1, 0].map(|power| base.pow(power)));
    let next = |state: u8, others: usize| table[usize::from(state) * base.pow(4) as usize + others];
    let count = WeightedSum::tabled(Neighbourhood::weighted(weights), Values::State, states.into(), next);
    Ok(Definition::new(Family::Neumann, format!("neumann:{text}"), states.into(), count)
        .saying("neighbours", VON_NEUMANN)
        .saying(
            "change",
            format!(
                "a table gives the next state for each of the {} cases of the cell and its neighbours",
                table.len()
            ),
        ))
}
