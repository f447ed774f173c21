//! Life in three dimensions. These are one rule:
//!
//! | Form | |
//! |---|---|
//! | `3D5..7/6` | Golly's: survival, then birth, then perhaps a letter for the neighbours |
//! | `3D5766` | Carter Bays's: the least and most for survival, then for birth |
//! | `3D(6,6,7,5)` | born on the first to the second; dies above the third or below the fourth |

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, satisfy, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::{count, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair};

use super::{ParseFailure, Parsed, invalid, number, within};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{CountSet, Decay, Neighbourhood, Offset, WeightedSum};
use crate::text::strip_prefix_any_case;

pub(super) fn parse(text: &str) -> Parsed {
    strip_prefix_any_case(text, "3D").ok_or(ParseFailure::NoMatch)?;
    let span =
        || (number, opt(preceded(tag(".."), number))).map(|(least, most)| least..=most.unwrap_or(least));
    let list = || separated_list0(char(','), span());
    let golly = separated_pair(list(), char('/'), list());
    let digit = satisfy(|c| c.is_ascii_digit()).map(|digit| i64::from(digit as u8 - b'0'));
    let bays = count(digit, 4).map(|digits| (vec![digits[0]..=digits[1]], vec![digits[2]..=digits[3]]));
    let limits =
        delimited(char('('), separated_list1(char(','), delimited(space0, number, space0)), char(')'))
            .map_opt(|limits| {
                let [born_from, born_to, most, least] = limits.try_into().ok()?;
                Some((vec![least..=most], vec![born_from..=born_to]))
            });
    let ending = opt(satisfy(|c| "FVECHfvech".contains(c)).map(|c| c.to_ascii_uppercase()));
    let Ok((_, (_, (survival, birth), ending))) =
        all_consuming((tag_no_case("3D"), alt((golly, bays, limits)), ending)).parse(text)
    else {
        return invalid(
            "expected a rule such as 3D4,5/5, 3D4555 or 3D(5,5,5,4), and then perhaps F, E, C or H",
        );
    };
    if survival.iter().chain(&birth).any(|span| span.is_empty()) {
        return invalid("the least count of a range is more than the most");
    }

    fn axes(offset: Offset) -> i64 {
        offset.iter().map(|part| part.abs()).sum()
    }
    let (ending, in_words, test): (_, _, fn(Offset) -> bool) = match ending {
        None => ("", "the 26 cubes that share a face, an edge or a corner", |_| true),
        Some('F' | 'V') => ("F", "the 6 cubes that share a face", |offset| axes(offset) == 1),
        Some('E') => ("E", "the 12 cubes that share only an edge", |offset| axes(offset) == 2),
        Some('C') => ("C", "the 8 cubes that share only a corner", |offset| axes(offset) == 3),
        Some(_) => ("H", "the 12 packed spheres that touch", |offset| {
            axes(offset) == 1 || offset.iter().sum::<i64>() == 0
        }),
    };
    let neighbourhood = Neighbourhood::chosen([1; 3], test);
    let decay = Decay { birth: CountSet::new(birth), survival: CountSet::new(survival), states: 2 };
    for (what, counts, least) in
        [("a count for birth", &decay.birth, 1), ("a count for survival", &decay.survival, 0)]
    {
        for count in counts.least().into_iter().chain(counts.most()) {
            within(what, count, least..=neighbourhood.size())?;
        }
    }
    let [survival, birth] = [&decay.survival, &decay.birth].map(|counts| counts.pieces("..", 3).join(","));
    Ok(Definition::new(
        Family::Space,
        format!("3D{survival}/{birth}{ending}"),
        2,
        WeightedSum::firing(neighbourhood, decay.clone()),
    )
    .on(Tiling::Cubic)
    .saying("neighbours", in_words)
    .counting(decay))
}
