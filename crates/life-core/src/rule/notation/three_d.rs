//! Life in three dimensions. These three forms are the same rule:
//!
//! | Form | |
//! |---|---|
//! | `3D5..7/6` | Golly's: survival, then birth, then an optional neighbourhood letter |
//! | `3D5766` | Carter Bays's: the minimum and maximum for survival, then for birth |
//! | `3D(6,6,7,5)` or `R(6,6,7,5)` | the minimum and maximum for birth, then the maximum and minimum for survival |

use std::ops::RangeInclusive;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, satisfy, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::{count, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::{ParseFailure, Parsed, check_counts, invalid, number};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::{BirthSurvival, CountSet, Neighbourhood, Offset, WeightedSum};
use crate::text::strip_prefix_any_case;

type CountRanges = Vec<RangeInclusive<i64>>;

/// The counts of a rulestring, before they are validated.
struct RawCounts {
    survival: CountRanges,
    birth: CountRanges,
}

/// Parses a list of counts and ranges such as `4,6..9`.
fn list(input: &str) -> IResult<&str, CountRanges> {
    let range = (number, opt(preceded(tag(".."), number))).map(|(min, max)| min..=max.unwrap_or(min));
    separated_list0(char(','), range).parse(input)
}

fn golly_form(input: &str) -> IResult<&str, RawCounts> {
    separated_pair(list, char('/'), list).map(|(survival, birth)| RawCounts { survival, birth }).parse(input)
}

fn bays_form(input: &str) -> IResult<&str, RawCounts> {
    let digit = satisfy(|c| c.is_ascii_digit()).map(|digit| i64::from(digit as u8 - b'0'));
    let (input, digits) = count(digit, 4).parse(input)?;
    Ok((input, RawCounts { survival: vec![digits[0]..=digits[1]], birth: vec![digits[2]..=digits[3]] }))
}

fn parenthesised_form(input: &str) -> IResult<&str, RawCounts> {
    let numbers = separated_list1(char(','), delimited(space0, number, space0));
    let to_counts = |numbers: Vec<i64>| {
        let [min_birth, max_birth, max_survival, min_survival] = numbers.try_into().ok()?;
        Some(RawCounts { survival: vec![min_survival..=max_survival], birth: vec![min_birth..=max_birth] })
    };
    delimited(char('('), numbers, char(')')).map_opt(to_counts).parse(input)
}

pub(super) fn parse(text: &str) -> Parsed {
    strip_prefix_any_case(text, "3D").or(strip_prefix_any_case(text, "R(")).ok_or(ParseFailure::NoMatch)?;
    let counts = preceded(
        alt((tag_no_case("3D"), tag_no_case("R"))),
        alt((golly_form, bays_form, parenthesised_form)),
    );
    let letter = opt(satisfy(|c| "FVECHfvech".contains(c)).map(|c| c.to_ascii_uppercase()));
    let Ok((_, (raw, letter))) = all_consuming((counts, letter)).parse(text) else {
        return invalid(
            "expected a rule such as 3D4,5/5, 3D4555 or 3D(5,5,5,4), and then perhaps F, E, C or H",
        );
    };
    if raw.survival.iter().chain(&raw.birth).any(|range| range.is_empty()) {
        return invalid("a range of counts must start with the smaller number");
    }

    let (suffix, description, is_neighbour): (_, _, fn(Offset) -> bool) = match letter {
        None => ("", "the 26 cubes that share a face, an edge or a corner", |_| true),
        Some('F' | 'V') => ("F", "the 6 cubes that share a face", |offset| manhattan_length(offset) == 1),
        Some('E') => ("E", "the 12 cubes that share only an edge", |offset| manhattan_length(offset) == 2),
        Some('C') => ("C", "the 8 cubes that share only a corner", |offset| manhattan_length(offset) == 3),
        Some(_) => ("H", "the 12 packed spheres that touch", |offset| {
            manhattan_length(offset) == 1 || offset.iter().sum::<i64>() == 0
        }),
    };
    let neighbourhood = Neighbourhood::filtered([1; 3], is_neighbour);
    let counts =
        BirthSurvival { birth: CountSet::new(raw.birth), survival: CountSet::new(raw.survival), states: 2 };
    let size = neighbourhood.size();
    check_counts(&counts.birth, 1..=size, &counts.survival, 0..=size)?;
    let rulestring = format_counts(&counts) + suffix;
    let transition = WeightedSum::counting_state_one(neighbourhood, counts.clone());
    Ok(Definition::new(RuleFamily::ThreeD, rulestring, 2, transition)
        .with_tiling(Tiling::Cubic)
        .with_explanation("neighbours", description)
        .with_neighbours(size, suffix)
        .with_counts(counts))
}

/// The canonical rulestring without a neighbourhood suffix.
pub(in crate::rule) fn format_counts(counts: &BirthSurvival) -> String {
    let [survival, birth] = [&counts.survival, &counts.birth].map(|set| set.format_ranges("..", 3).join(","));
    format!("3D{survival}/{birth}")
}

fn manhattan_length(offset: Offset) -> i64 {
    offset.iter().map(|component| component.abs()).sum()
}
