//! `W110`: a flat rule that draws the history of one of Wolfram's elementary automata downward.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::all_consuming;
use nom::sequence::preceded;

use super::{Parsed, invalid, number, within};
use crate::rule::definition::{Definition, any_of};
use crate::rule::family::Family;
use crate::rule::transition::MooreTable;

pub(super) fn parse(text: &str) -> Parsed {
    let (_, code) = all_consuming(preceded(one_of("Ww"), number)).parse(text)?;
    if within("the number", code, 0..=255)? % 2 == 1 {
        return invalid(format!(
            "an odd number would fill the plane; on one row, it is 1d-binary:R1,W{code:X}"
        ));
    }
    let block = MooreTable::new(2, |index| index & MooreTable::CENTRE != 0 || code >> (index >> 6) & 1 == 1);
    let rows: Vec<_> = (0..8).filter(|row| code >> row & 1 == 1).map(|row| format!("{row:03b}")).collect();
    Ok(Definition::new(Family::Wolfram, format!("W{code}"), 2, block)
        .saying("neighbours", "the 3 cells in the row above")
        .saying_when(any_of(&rows).map(|rows| rows + " above it"), Some("any neighbours".into())))
}
