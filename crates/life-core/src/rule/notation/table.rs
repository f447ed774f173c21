//! MCell's rule tables, `table:N,M,F,t0,t1,...`. Each state has a row of ten next states, indexed by the number
//! of counted neighbours.
//!
//! N is 1 for the Moore neighbourhood and 2 for von Neumann. M is 1 if a cell counts itself. F is 1 if every
//! odd state is counted, and 0 if only state 1 is.

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, terminated};

use super::{MOORE_IN_WORDS, ParseFailure, Parsed, VON_NEUMANN_IN_WORDS, check_range, invalid, number};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

/// A row has an entry for each count from 0 to 9.
const ROW_LEN: usize = 10;

pub(super) fn parse(text: &str) -> Parsed {
    let numbers = separated_list1(char(','), delimited(space0, number, space0));
    let (_, numbers) = all_consuming(terminated(numbers, opt(char(',')))).parse(text)?;
    let &[shape, middle, counts_odd_states, ref written @ ..] = &numbers[..] else {
        return Err(ParseFailure::NoMatch);
    };
    check_range("the first number", shape, 1..=2)?;
    check_range("the second number", middle, 0..=1)?;
    check_range("the third number", counts_odd_states, 0..=1)?;
    if written.len() > 256 * ROW_LEN {
        return invalid("a table has at most 256 rows of 10");
    }
    let mut table: Vec<u8> = written
        .iter()
        .map(|&state| Ok(check_range("a state", state, 0..=255)? as u8))
        .collect::<Parsed<_>>()?;
    // As in MCell, empty space stays empty whatever the first entry says.
    if let Some(first) = table.first_mut() {
        *first = 0;
    }

    let rows_written = table.len().div_ceil(ROW_LEN);
    let highest_state = table.iter().copied().fold(1, u8::max);
    let states = rows_written.max(highest_state.into()) + 1;
    let entries: String = table.iter().map(|state| format!(",{state}")).collect();
    let (neighbourhood, description) = if shape == 1 {
        (Neighbourhood::moore(1), MOORE_IN_WORDS)
    } else {
        (Neighbourhood::von_neumann(1), VON_NEUMANN_IN_WORDS)
    };
    let (values, counted) = if counts_odd_states == 1 {
        (Values::LowBits(1), "an odd state")
    } else {
        (Values::StateOne, "state 1")
    };
    let next =
        |state: u8, count: usize| table.get(ROW_LEN * usize::from(state) + count).copied().unwrap_or(0);
    // A pattern may hold states that the table has no row for.
    let transition = WeightedSum::with_table(neighbourhood.add_centre_weight(middle), values, 256, next);

    let rulestring = format!("table:{shape},{middle},{counts_odd_states}{entries}");
    let rows: Vec<_> =
        table.chunks(ROW_LEN).enumerate().map(|(state, row)| format!("state {state}: {row:?}")).collect();
    Ok(Definition::new(RuleFamily::MCellTable, rulestring, states.min(256) as u16, transition)
        .with_explanation("neighbours", format!("{description}{}", if middle == 1 { ", and the cell itself" } else { "" }))
        .with_explanation("change", format!("the next state is listed below, for 0, 1, 2 or more of those in {counted}; past a list it is 0"))
        .with_explanation("table", rows.join("\n")))
}
