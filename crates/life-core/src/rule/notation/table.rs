//! MCell's rule tables, `table:N,M,F,t0,t1,...`: a row of ten next states for each state, by its count.
//!
//! N is 1 for Moore's neighbours and 2 for von Neumann's. M is 1 if a cell counts itself. F is 1 if every
//! odd state is counted, and not only state 1.

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, terminated};

use super::{MOORE, ParseFailure, Parsed, VON_NEUMANN, invalid, number, within};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

const ROW: usize = 10;

pub(super) fn parse(text: &str) -> Parsed {
    let numbers = separated_list1(char(','), delimited(space0, number, space0));
    let (_, numbers) = all_consuming(terminated(numbers, opt(char(',')))).parse(text)?;
    let &[shape, middle, odd_fire, ref written @ ..] = &numbers[..] else {
        return Err(ParseFailure::NoMatch);
    };
    within("the first number", shape, 1..=2)?;
    within("the second number", middle, 0..=1)?;
    within("the third number", odd_fire, 0..=1)?;
    if written.len() > 256 * ROW {
        return invalid("a table has at most 256 rows of 10");
    }
    let mut table: Vec<u8> =
        written.iter().map(|&state| Ok(within("a state", state, 0..=255)? as u8)).collect::<Parsed<_>>()?;
    // Empty space stays empty, whatever is written.
    table.iter_mut().take(1).for_each(|first| *first = 0);

    let states = (table.len().div_ceil(ROW) + 1)
        .max(table.iter().map(|&state| usize::from(state) + 1).fold(2, usize::max));
    let entries: String = table.iter().map(|state| format!(",{state}")).collect();
    let (neighbourhood, in_words) = if shape == 1 {
        (Neighbourhood::moore(1), MOORE)
    } else {
        (Neighbourhood::von_neumann(1), VON_NEUMANN)
    };
    let (values, counted) =
        if odd_fire == 1 { (Values::LowBits(1), "an odd state") } else { (Values::Firing, "state 1") };
    let next = |state: u8, count: usize| table.get(ROW * usize::from(state) + count).copied().unwrap_or(0);
    // A pattern may hold states that the table has no row for.
    let count = WeightedSum::tabled(neighbourhood.plus_centre(middle), values, 256, next);

    let rulestring = format!("table:{shape},{middle},{odd_fire}{entries}");
    let rows: Vec<_> =
        table.chunks(ROW).enumerate().map(|(state, row)| format!("state {state}: {row:?}")).collect();
    Ok(Definition::new(Family::Table, rulestring, states.min(256) as u16, count)
        .saying("neighbours", format!("{in_words}{}", if middle == 1 { ", and the cell itself" } else { "" }))
        .saying("change", format!("the next state is listed below, for 0, 1, 2 or more of those in {counted}; past a list it is 0"))
        .saying("table", rows.join("\n")))
}
