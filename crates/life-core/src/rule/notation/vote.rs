//! MCell's Vote for Life, `vote:56789`: the counts of the whole 3x3 block that give life.

use nom::character::complete::digit1;
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::Parsed;
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{CountSet, Decay, Neighbourhood, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let digits: IResult<_, _> = all_consuming(digit1).parse(text);
    let totals: CountSet = digits?.1.bytes().map(|digit| i64::from(digit - b'0')).collect();
    let rulestring = format!("vote:{}", totals.pieces("", 11).concat());
    let decay = Decay { birth: totals.clone(), survival: totals, states: 2 };
    Ok(Definition::new(
        Family::Vote,
        rulestring,
        2,
        WeightedSum::firing(Neighbourhood::moore(1).plus_centre(1), decay.clone()),
    )
    .saying("neighbours", "the 9 cells of the 3x3 block, the cell itself among them")
    .saying_counts(&decay, ["live cell in its block", "live cells in its block"]))
}
