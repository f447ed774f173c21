//! MCell's Vote for Life, such as `vote:56789`. A cell is live in the next generation if the number of live
//! cells in its 3x3 block, including itself, is one of the digits.

use nom::character::complete::digit1;
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::Parsed;
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{BirthSurvival, CountSet, Neighbourhood, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let digits: IResult<_, _> = all_consuming(digit1).parse(text);
    let totals: CountSet = digits?.1.bytes().map(|digit| i64::from(digit - b'0')).collect();
    let sorted_digits: String = totals.members().map(|total| total.to_string()).collect();
    let rulestring = format!("vote:{sorted_digits}");
    let counts = BirthSurvival { birth: totals.clone(), survival: totals, states: 2 };
    let transition =
        WeightedSum::counting_state_one(Neighbourhood::moore(1).add_centre_weight(1), counts.clone());
    Ok(Definition::new(RuleFamily::Vote, rulestring, 2, transition)
        .with_explanation("neighbours", "the 9 cells of the 3x3 block, the cell itself among them")
        .describe_counts(&counts, ["live cell in its block", "live cells in its block"]))
}
