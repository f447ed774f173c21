//! Wolfram's elementary automata as in Golly, such as `W110`: a 2D rule that draws each generation of the 1D
//! automaton in the row below the previous one.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::all_consuming;
use nom::sequence::preceded;

use super::{Parsed, check_range, invalid, number};
use crate::rule::definition::{Definition, join_with_or};
use crate::rule::family::RuleFamily;
use crate::rule::transition::MooreTable;

pub(super) fn parse(text: &str) -> Parsed {
    let (_, code) = all_consuming(preceded(one_of("Ww"), number)).parse(text)?;
    if check_range("the number", code, 0..=255)? % 2 == 1 {
        return invalid(format!(
            "an odd number would fill the plane; on one row, it is 1d-binary:R1,W{code:X}"
        ));
    }
    // A live cell always survives. The top three bits of an index are the cells above, which select a bit of `code`.
    let table = MooreTable::new(2, |index| index & MooreTable::CENTRE != 0 || code >> (index >> 6) & 1 == 1);
    let rows: Vec<_> = (0..8).filter(|row| code >> row & 1 == 1).map(|row| format!("{row:03b}")).collect();
    Ok(Definition::new(RuleFamily::Wolfram, format!("W{code}"), 2, table)
        .with_explanation("neighbours", "the 3 cells in the row above")
        .describe_conditions(
            join_with_or(&rows).map(|rows| rows + " above it"),
            Some("any neighbours".into()),
        ))
}
