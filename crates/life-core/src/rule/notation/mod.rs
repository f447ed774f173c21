//! Rule notations. Each notation's `parse` function returns a [`Definition`] with the canonical rulestring.
//!
//! To add a notation, write its `parse` and list it in [`UNPREFIXED`] or [`PREFIXED`]. The modules
//! [`history`] and [`alternating`] instead make a rule out of others that are already parsed.

pub(super) mod alternating;
mod binary_1d;
pub(super) mod birth_survival;
mod cyclic;
pub(super) mod digits;
mod fields;
pub(super) mod general_binary;
mod hensel;
pub(super) mod history;
pub(super) mod larger_than_life;
pub(super) mod map;
mod margolus;
mod mcell;
mod neumann;
mod shape;
mod table;
pub(super) mod three_d;
mod totalistic_1d;
mod user;
mod vote;
mod weighted;
mod wolfram;

use std::ops::RangeInclusive;

use nom::character::complete::digit1;
use nom::{IResult, Parser};

use super::definition::Definition;
use super::family::RuleFamily;
use super::transition::block::BlockNeighbourhood;
use super::transition::{BirthSurvival, CountSet, MooreTable, Totalistic};

/// Why a notation did not accept a text.
#[derive(Debug)]
pub(super) enum ParseFailure {
    /// The text is not in this notation, so another notation may be tried.
    NoMatch,
    /// The text is in this notation but has an error, which the string describes.
    Invalid(String),
}

impl<E> From<nom::Err<E>> for ParseFailure {
    fn from(_: nom::Err<E>) -> Self {
        Self::NoMatch
    }
}

pub(super) type Parsed<T = Definition> = Result<T, ParseFailure>;
type Notation = fn(&str) -> Parsed;

/// The notations that can be recognised without a family prefix (the `vote:` of `vote:56789`), in the order
/// in which they are tried.
const UNPREFIXED: [Notation; 6] = [
    birth_survival::parse,
    map::parse,
    wolfram::parse,
    three_d::parse,
    larger_than_life::parse,
    margolus::parse_lifeviewer,
];

/// MCell's notations, which are selected by a family prefix. Each has an example for error messages.
const PREFIXED: [(RuleFamily, Notation, &str); 13] = [
    (RuleFamily::LifeLike, birth_survival::parse, "23/3"),
    (RuleFamily::Generations, birth_survival::parse, "345/2/4"),
    (RuleFamily::LargerThanLife, larger_than_life::parse_mcell, "R5,C0,M1,S34..58,B34..45,NM"),
    (RuleFamily::Vote, vote::parse, "56789"),
    (RuleFamily::WeightedLife, weighted::parse, "NW0,NN2,ME1,HI0,RS2,RS3,RB3"),
    (RuleFamily::MCellTable, table::parse, "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"),
    (RuleFamily::Cyclic, cyclic::parse, "R1/T3/C3/NM"),
    (RuleFamily::Totalistic1d, totalistic_1d::parse, "R2,C0,M1,S1,B2"),
    (RuleFamily::Binary1d, binary_1d::parse, "R1,W6E"),
    (RuleFamily::NeumannBinary, neumann::parse, "201101001100101101001011001101001"),
    (RuleFamily::GeneralBinary, general_binary::parse, "C0,NN,S16b,B4ab3ab7a"),
    (RuleFamily::Margolus, margolus::parse, "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"),
    (RuleFamily::User, user::parse, "RUG,C64,I1"),
];

/// Conway's Life.
pub(super) fn life() -> Definition {
    let counts = BirthSurvival { birth: CountSet::new([3..=3]), survival: CountSet::new([2..=3]), states: 2 };
    let table = MooreTable::new(2, |index| Totalistic::CONWAY.lives(index, MooreTable::MOORE));
    Definition::new(RuleFamily::LifeLike, "B3/S23".into(), 2, table)
        .with_3x3_table(BlockNeighbourhood::Moore, table)
        .with_explanation("neighbours", MOORE_IN_WORDS)
        .with_neighbours(8, "")
        .with_counts(counts)
}

/// Parses text that has no family prefix, in the first notation that recognises it.
pub(super) fn parse(text: &str) -> Parsed {
    UNPREFIXED.iter().map(|parse| parse(text)).find(is_match).unwrap_or(Err(ParseFailure::NoMatch))
}

/// Parses the text that follows a family prefix.
pub(super) fn parse_as(family: RuleFamily, text: &str) -> Parsed {
    let (_, parse, example) =
        PREFIXED.iter().find(|(known, ..)| *known == family).ok_or(ParseFailure::NoMatch)?;
    match parse(text) {
        Err(ParseFailure::NoMatch) => invalid(format!(
            "expected the name of a {} rule, or a rulestring such as {example}",
            family.name()
        )),
        result => result,
    }
}

/// Tries each of MCell's notations, and returns the results of those that recognise the text.
pub(super) fn guesses(text: &str) -> impl Iterator<Item = Parsed> {
    PREFIXED.iter().map(move |(_, parse, _)| parse(text)).filter(is_match)
}

fn is_match(parsed: &Parsed) -> bool {
    !matches!(parsed, Err(ParseFailure::NoMatch))
}

fn invalid<T>(why: impl Into<String>) -> Parsed<T> {
    Err(ParseFailure::Invalid(why.into()))
}

/// Parses a decimal number. Values are capped at 10^15, so that a huge number fails a range check and cannot overflow.
pub(super) fn number(input: &str) -> IResult<&str, i64> {
    const TOO_LARGE: i64 = 10_i64.pow(15);
    digit1
        .map(|digits: &str| digits.parse().map_or(TOO_LARGE, |number: i64| number.min(TOO_LARGE)))
        .parse(input)
}

/// Returns `value` if it is within `limits`, and otherwise an error that calls it `what`.
fn check_range(what: &str, value: i64, limits: RangeInclusive<i64>) -> Parsed<i64> {
    if limits.contains(&value) {
        return Ok(value);
    }
    invalid(format!("{what} must be from {} to {}", limits.start(), limits.end()))
}

/// Checks that the birth counts and the survival counts are within their limits.
fn check_counts(
    birth: &CountSet,
    birth_limits: RangeInclusive<i64>,
    survival: &CountSet,
    survival_limits: RangeInclusive<i64>,
) -> Parsed<()> {
    for count in [birth.smallest(), birth.largest()].into_iter().flatten() {
        check_range("a count for birth", count, birth_limits.clone())?;
    }
    for count in [survival.smallest(), survival.largest()].into_iter().flatten() {
        check_range("a count for survival", count, survival_limits.clone())?;
    }
    Ok(())
}

/// Converts the number of states in an MCell field such as `C0`, where 0 and 1 both mean two states.
fn state_count(written: i64) -> Parsed<u16> {
    Ok(check_range("the number of states", written, 0..=256)?.max(2) as u16)
}

/// The number of states as written in an MCell field, where two states are written as 0.
fn written_states(states: u16) -> u16 {
    if states == 2 { 0 } else { states }
}

const B0_NEEDS_TWO_STATES: &str = "birth on 0 neighbours needs a rule of two states";

// Descriptions of the standard neighbourhoods, for `Rule::explain`.
const MOORE_IN_WORDS: &str = "the 8 cells that share a side or a corner (Moore)";
const VON_NEUMANN_IN_WORDS: &str = "the 4 cells that share a side (von Neumann)";
const HEXAGONAL_IN_WORDS: &str = "the 6 hexagons that share a side";
